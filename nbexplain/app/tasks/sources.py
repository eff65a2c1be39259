"""A work's problem, as the library takes it."""

import re
from dataclasses import replace
from pathlib import Path

from nbexplain.api.opening import open_problem
from nbexplain.app.editing.keys import KeyRef
from nbexplain.app.project import Project
from nbexplain.base.toml_file import parse_toml
from nbexplain.problem.draft import Draft
from nbexplain.solver.workbook import Workbook, work

_TEXT_OF = r"""(?im)^[ \t]*{key}[ \t]*=[ \t]*(?:"((?:[^"\\\n]|\\.)*)"|'(.*?)')"""
_LONGEST_NAME = 50


def read_keys(own: Project) -> KeyRef:
    return KeyRef(parse_toml(own.text, str(own.problem)))


def drafted(own: Project) -> Draft:
    """Without the file's text, an error in the table counts its lines from the header, as the grid does."""
    return replace(Draft.open(own.problem), text="")


def worked(problem: Draft | Path) -> Workbook:
    return work(open_problem(problem).load())


def title_of(own: Project) -> str:
    """The first in the file, or else what is predicted, even if the file is not TOML at the moment."""
    text = own.text
    found = re.search(_TEXT_OF.format(key="title"), text) or re.search(_TEXT_OF.format(key="target"), text)
    return (found[2] or re.sub(r"\\(.)", r"\1", found[1] or "")) if found else ""


def file_name(own: Project, ending: str, kind: str = "") -> str:
    """For a download, as in do-we-play-tennis-slides.pdf."""
    title = "-".join(re.findall(r"\w+", title_of(own).lower()))[:_LONGEST_NAME] or "nbexplain"
    return "-".join([title, *re.findall(r"\w+", kind.lower())]) + ending
