"""A class's responses, how they are to be read, and the library's grades for them."""

from functools import lru_cache
from pathlib import Path
from typing import ClassVar

import msgspec

import nbexplain
from nbexplain.api.grades import Grades
from nbexplain.app.project import Project, stamp
from nbexplain.app.tasks.sources import drafted, worked
from nbexplain.base.errors import fault
from nbexplain.problem.draft import Draft


class GradingSettings(msgspec.Struct, frozen=True):
    FILE: ClassVar[str] = "settings.json"

    against_problem: bool = False  # although there is an exam
    id_column: str = ""
    variant_column: str = ""
    columns: dict[str, str] = {}  # a heading, and the step that it answers
    out_of: str = ""
    skip_missing: bool = False  # the questions that have no column were not asked


def is_exam(work: Project) -> bool:
    return bool(work.variants) and not work.recall(GradingSettings).against_problem


def key_of(work: Project) -> Path | Draft:
    return work.exam if is_exam(work) else drafted(work)


def still_asked(columns: dict[str, str], work: Project) -> dict[str, str]:
    """Less the matches to questions that the problem no longer has."""
    workbook = worked(work.variants[0] if is_exam(work) else drafted(work))
    return {heading: name for heading, name in columns.items() if workbook.find(name)}


def inputs_stamp(work: Project) -> str:
    """Of all that the marks depend on, but for the decisions."""
    return stamp(
        *(work.variants if is_exam(work) else work.problem_files), work.responses, work.recall(GradingSettings)
    )


def grades_of(work: Project) -> Grades:
    """With no decisions applied yet."""
    return _graded(work, work.folder.resolve(), inputs_stamp(work))


@lru_cache(maxsize=1)  # while the queue is worked through, so that each decision does not read everything again
def _graded(work: Project, *_identity: object) -> Grades:
    settings = work.recall(GradingSettings)
    if work.responses is None:
        raise fault("", "no_responses")
    return nbexplain.grade(
        key_of(work),
        work.responses,
        id_column=settings.id_column or None,
        variant_column=settings.variant_column or None,
        columns=still_asked(settings.columns, work),
        skip_missing=settings.skip_missing,
        out_of=settings.out_of or None,
    )
