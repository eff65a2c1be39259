"""A class's responses, how they are to be read, and the library's grades for them."""

from functools import lru_cache
from pathlib import Path

import msgspec
from sympy import Rational

import nbexplain
from nbexplain.app.tasks.shortening import lenient, shortened
from nbexplain.app.tasks.sources import drafted, worked
from nbexplain.app.work import Work, stamp
from nbexplain.errors import InputError, fault
from nbexplain.marking.headings import Headings
from nbexplain.marking.markers import Markers
from nbexplain.marking.responses import read_responses, response_table
from nbexplain.problem.draft import Draft
from nbexplain.problem.schema import convert
from nbexplain.report.options import Options
from nbexplain.results.grades import Grades, _markers, _wordings
from nbexplain.tables.read import Reading


class Settings(msgspec.Struct, frozen=True):
    against_problem: bool = False  # although there is an exam
    id_column: str = ""
    variant_column: str = ""
    columns: dict[str, str] = {}  # a heading, and the step that it answers
    out_of: str = ""
    only_matched: bool = False  # the questions that have no column were not asked


def is_exam(work: Work) -> bool:
    return bool(work.variants) and not work.recall(Settings).against_problem


def key_of(work: Work) -> Path | Draft:
    return work.exam if is_exam(work) else drafted(work)


def still_asked(columns: dict[str, str], work: Work) -> dict[str, str]:
    """Less the matches to questions that the problem no longer has."""
    workbook = worked(work.variants[0] if is_exam(work) else drafted(work))
    return {heading: name for heading, name in columns.items() if workbook.find(name)}


def headings_of(markers: Markers, work: Work) -> Headings:
    mapped = {heading: name for marker in markers.values() for heading, name in marker.scheme.columns.items()}
    chosen = still_asked(work.recall(Settings).columns, work)
    return Headings(markers.first, _wordings(markers.first, Options()), mapped | chosen)


def inputs_stamp(work: Work) -> str:
    """Of all that the marks depend on, but for the decisions."""
    return stamp(*(work.variants if is_exam(work) else work.problem_files), work.responses, work.recall(Settings))


def grades_of(work: Work) -> Grades:
    """With no decisions applied yet."""
    return _graded(work, work.folder.resolve(), inputs_stamp(work))


@lru_cache(maxsize=1)  # while the queue is worked through, so that each decision does not read everything again
def _graded(work: Work, *_identity: object) -> Grades:
    settings = work.recall(Settings)
    if work.responses is None:
        raise fault("", "no_responses")
    try:
        return nbexplain.grade(
            key_of(work),
            work.responses,
            id_column=settings.id_column or None,
            variant_column=settings.variant_column or None,
            columns=still_asked(settings.columns, work),
            out_of=settings.out_of or None,
        )
    except InputError as error:
        if not (settings.only_matched and error.key == "no_column"):
            raise
    return _graded_in_part(work, work.responses, settings)


def _graded_in_part(work: Work, path: Path, settings: Settings) -> Grades:
    markers, id_column = _markers(key_of(work), {}), settings.id_column or None
    responses = read_responses(
        response_table(path, id_column, Reading()),
        lenient(markers),
        headings_of(markers, work),
        id_column=id_column,
        variant_column=settings.variant_column or None,
    )
    out_of = convert(settings.out_of or None, Rational | None, "out_of")
    return Grades(responses, shortened(markers, responses.names), options=Options(), out_of=out_of, inputs=[path])
