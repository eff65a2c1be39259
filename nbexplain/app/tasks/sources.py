"""A work's problem, as the library takes it."""

import re
from dataclasses import replace
from pathlib import Path

from nbexplain.app.work import Work
from nbexplain.problem.draft import Draft
from nbexplain.results.opening import open_problem
from nbexplain.solver.workbook import Workbook, work

_TITLE = re.compile(r"""^\s*title\s*=\s*(?:"((?:[^"\\\n]|\\.)*)"|'(.*?)')""", re.IGNORECASE | re.MULTILINE)
_LONGEST_NAME = 50


def drafted(own: Work) -> Draft:
    """Without the file's text, an error in the table counts its lines from the header, as the grid does."""
    return replace(Draft.open(own.problem), text="")


def worked(problem: Draft | Path) -> Workbook:
    return work(open_problem(problem).load())


def title_of(own: Work) -> str:
    """The first in the file, even if that is not TOML at the moment."""
    found = _TITLE.search(own.text)
    return (found[2] or re.sub(r"\\(.)", r"\1", found[1] or "")) if found else ""


def file_name(own: Work, ending: str, kind: str = "") -> str:
    """For a download, as in do-we-play-tennis-slides.pdf."""
    title = "-".join(re.findall(r"\w+", title_of(own).lower()))[:_LONGEST_NAME] or "nbexplain"
    return "-".join([title, *re.findall(r"\w+", kind.lower())]) + ending
