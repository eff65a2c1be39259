import os
import shutil

import pytest
from click.testing import CliRunner
from hypothesis import settings

from nbexplain.cli import main

pytest_plugins = ["browsing"]
pytest.register_assert_rewrite("support", "moodle_reader")
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="run the slow tests too, as CI does")


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: run the test only with --all")
    config.addinivalue_line("markers", "needs(*programs): skip the test where one of these is not installed")
    # The marker turns a bug into a warning and a review. Here that is an error, in subprocesses too.
    config.addinivalue_line("filterwarnings", "error::nbexplain.marking.marker.MarkerFailure")
    os.environ["PYTHONWARNINGS"] = "error:nbexplain failed on an answer"


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    """The quick tier leaves out the tests that are marked slow, and those that need TeX, Chromium or Node."""
    if config.getoption("--all"):
        return
    slow = {item for item in items if item.get_closest_marker("slow") or item.get_closest_marker("needs")}
    config.hook.pytest_deselected(items=list(slow))
    items[:] = [item for item in items if item not in slow]


def pytest_runtest_setup(item):
    for program in (program for mark in item.iter_markers("needs") for program in mark.args):
        if shutil.which(program) is None:
            (pytest.fail if os.environ.get("NBEXPLAIN_NO_SKIPS") else pytest.skip)(f"{program} is not installed")


@pytest.fixture
def run(tmp_path, monkeypatch):
    """The command, in an empty folder. A traceback fails the test."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LANGUAGE", "en")

    def invoke(*arguments, status=0, input=None):
        result = CliRunner().invoke(main, list(map(str, arguments)), input=input, catch_exceptions=False)
        assert result.exit_code in (status if isinstance(status, tuple) else [status]), result.stderr
        return result

    return invoke
