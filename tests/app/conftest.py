import pytest
from workbench import App, lecturers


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
