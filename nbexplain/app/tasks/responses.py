"""A class's responses, how they are to be read, and the library's grades for them."""

from functools import lru_cache
from pathlib import Path
from typing import ClassVar

import msgspec

import nbexplain
from nbexplain.api.grades import Grades
from nbexplain.app.project import Project, Record, digest_of
from nbexplain.base.errors import input_error
from nbexplain.problem.draft import Draft


class GradingSettings(Record):
    """The choices on the Class page, which stand for the flags of `nbexplain grade`."""

    FILE: ClassVar[str] = "settings.json"

    against_problem: bool = False  # mark against the problem, although there is an exam
    id_column: str = ""
    variant_column: str = ""
    columns: dict[str, str] = msgspec.field(default_factory=dict)  # a heading, and the step that it answers
    out_of: str = ""
    skip_missing: bool = False  # the questions that have no column were not asked


def is_exam(project: Project) -> bool:
    """Whether the class is marked against the exam, and not against the problem."""
    return bool(project.variants) and not project.load(GradingSettings).against_problem


def marking_source(project: Project) -> Path | Draft:
    return project.exam if is_exam(project) else project.draft()


def matches_still_asked(columns: dict[str, str], project: Project) -> dict[str, str]:
    """The chosen columns, without those matched to questions that the problem no longer has."""
    workbook = project.workbook(project.variants[0] if is_exam(project) else None)
    return {heading: name for heading, name in columns.items() if workbook.find(name)}


def inputs_digest(project: Project) -> str:
    """The digest of all that the marks depend on, apart from the decisions."""
    problem_files = project.variants if is_exam(project) else project.problem_files
    return digest_of(*problem_files, project.responses, project.load(GradingSettings))


def grades_of(project: Project) -> Grades:
    """The class's grades. The object is cached, so the caller must apply the current decisions to it."""
    return _cached_grades(project, project.folder.resolve(), inputs_digest(project))


@lru_cache(maxsize=1)  # while the queue is worked through, so that each decision does not read everything again
def _cached_grades(project: Project, *_cache_key: object) -> Grades:
    settings = project.load(GradingSettings)
    if project.responses is None:
        raise input_error("", "no_responses")
    return nbexplain.grade(
        marking_source(project),
        project.responses,
        id_column=settings.id_column or None,
        variant_column=settings.variant_column or None,
        columns=matches_still_asked(settings.columns, project),
        skip_missing=settings.skip_missing,
        out_of=settings.out_of or None,
    )
