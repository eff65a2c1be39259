"""The README and the manual, followed as a reader would: each page's commands in order, from the top of a clone."""

import ast
import json
import os
import re
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

import nbexplain
from nbexplain.cli import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=[str(page.relative_to(ROOT)) for page in PAGES])


def tokens(page):
    for token in MarkdownIt("commonmark").enable("table").parse(page.read_text("utf-8")):
        yield token
        yield from token.children or ()


def run(command):
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    if command.startswith("python3 -m venv"):  # it would install over the running tests, so CI runs it
        assert command in (ROOT / ".ci/run").read_text("utf-8")
    elif command.startswith("nbexplain app"):  # it serves until it is stopped
        environment |= {"BROWSER": "true", "XDG_DATA_HOME": str(Path("kept").resolve())}
        arguments = shlex.split(command, comments=True)
        with subprocess.Popen(arguments, env=environment, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert any("http://" in line for line in server.stdout), command
            finally:
                server.terminate()
    else:
        done = subprocess.run(["bash", "-c", command], env=environment, capture_output=True, text=True)
        assert done.returncode == (1 if "# exits with 1" in command else 0), f"{command}\n{done.stderr}"


def run_python(code, names):
    """A comment that starts with a figure or a bracket gives the value of its line."""
    for statement in ast.parse(code).body:
        comment = re.search(r"  # ([\[{].*|\d[\d/]*)", code.splitlines()[statement.end_lineno - 1])
        if comment:
            assert str(eval(ast.unparse(statement), names)) == comment[1]
        else:
            exec(ast.unparse(statement), names)


def take_file(text, language):
    """A block whose first line is a file's name is one for the reader to save. A whole problem must solve."""
    if named := re.match(r"# (\S+\.\w+)\n", text):
        Path(named[1]).write_text(text[named.end() :], "utf-8")
    if language == "toml" and tomllib.loads(text).keys() & {"data", "classes", "items"}:
        assert nbexplain.solve(tomllib.loads(text)).steps


@pytest.mark.slow
@each_page
def test_its_commands_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder in ("examples", "nbexplain"):
        Path(folder).symlink_to(ROOT / folder)
    names = {}
    for token in tokens(page):
        if token.type == "code_inline" and token.content.startswith("nbexplain "):
            run(token.content)
        elif token.info == "sh":
            for command in token.content.splitlines():
                run(command)
        elif token.info == "python":
            run_python(token.content, names)
        elif token.info in ("toml", "csv"):
            take_file(token.content, token.info)
        elif token.info == "json":
            assert json.loads(token.content)["format"] == 1


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_its_links_lead_somewhere(page):
    for token in tokens(page):
        if link := token.attrs.get("href") or token.attrs.get("src"):
            name, _, anchor = link.partition("#")
            target = page.parent / name if name else page
            assert target.exists(), link
            assert not anchor or anchor in anchors(target), link


@each_page
def test_its_flags_exist(page):
    options = [option for command in main.commands.values() for option in command.params]
    flags = {
        "--help",
        "--flag",
        "--all",
        *(flag for option in options for flag in (*option.opts, *option.secondary_opts)),
    }
    if page.name == "speed.md":
        flags |= set(re.findall(r'add_argument\("(--[a-z-]+)"', (ROOT / "benchmarks/run.py").read_text("utf-8")))
    spans = (token.content for token in tokens(page) if token.type == "code_inline")
    assert {flag for span in spans for flag in re.findall(r"--[a-z][a-z-]*", span)} <= flags


def test_the_readme_lists_every_page():
    linked = {ROOT / token.attrs["href"] for token in tokens(PAGES[0]) if token.type == "link_open"}
    assert set(PAGES[1:]) <= linked
