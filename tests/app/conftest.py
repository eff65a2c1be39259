from pathlib import Path

import pytest
from workbench import App, lecturers

from nbexplain.app.errand import Errand
from nbexplain.app.wording import Wording
from nbexplain.app.work import Work


@pytest.fixture
def errand(tmp_path, monkeypatch):
    """For a task that is called with no server."""
    monkeypatch.chdir(tmp_path)
    return Errand(Work(Path()), Wording("en"))


@pytest.fixture(scope="session")
def app(tmp_path_factory):
    """One server for all the tests, to which each is another visitor."""
    with App(tmp_path_factory.mktemp("app")) as started:
        yield started


@pytest.fixture
def arriving(browser):
    with lecturers(browser) as arrive:
        yield arrive


@pytest.fixture
def lecturer(arriving, app):
    return arriving(app)
