from pathlib import Path

import pytest
from workbench import App, lecturers

from nbexplain.app.phrases import AppPhrases
from nbexplain.app.project import Project
from nbexplain.app.task_context import TaskContext


@pytest.fixture
def context(tmp_path, monkeypatch):
    """For a task that is called with no server."""
    monkeypatch.chdir(tmp_path)
    return TaskContext(Project(Path()), AppPhrases("en"))


@pytest.fixture(scope="session")
def app(tmp_path_factory):
    """One server for all the tests, to which each is another visitor."""
    with App(tmp_path_factory.mktemp("app")) as started:
        yield started


@pytest.fixture
def new_lecturer(browser):
    with lecturers(browser) as arrive:
        yield arrive


@pytest.fixture
def lecturer(new_lecturer, app):
    return new_lecturer(app)
