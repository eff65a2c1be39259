"""The solution beside the form, and the form itself."""

from dataclasses import dataclass
from typing import ClassVar

import msgspec

import nbexplain
from nbexplain.app.editing.asking import offered
from nbexplain.app.editing.form import Form, form_of, is_prose
from nbexplain.app.editing.keys import Key
from nbexplain.app.editing.places import Fault, fault_of
from nbexplain.app.errand import Errand
from nbexplain.app.tasks.sources import drafted, read_keys, worked
from nbexplain.app.work import Work, put, stamp
from nbexplain.errors import InputError
from nbexplain.results.result import notes_of
from nbexplain.solver.workbook import Workbook, WorkedExercise

SOLUTION = "solution.html"


class Solved(msgspec.Struct):
    """With a `fault`, the rest is of the last problem that had a solution."""

    FILE: ClassVar[str] = "solved.json"

    stamp: str = ""
    fault: Fault | None = None
    page: str = ""  # the stamp of SOLUTION, if there is one
    notes: list[str] = []
    offers: dict[str, list[str]] = {}  # by `offer_key`


@dataclass(frozen=True)
class Editor:
    top: Key
    item: int | None  # the one that is open, of an assignment
    form: Form | None  # a text has none, nor has an item that only names a file


def solved_stamp(work: Work, language: str) -> str:
    return stamp(*work.problem_files, language)


def offer_key(item: int | None, part: str = "") -> str:
    return f"{item or 0}/{part}"


def solve(errand: Errand) -> None:
    work, wording = errand.work, errand.wording
    solved, top = work.recall(Solved), Key({})
    solved.stamp = solved_stamp(work, wording.code)
    try:
        top = read_keys(work)
        workbook = worked(drafted(work))
        solution = nbexplain.Solution(workbook)
        put(work.shown / SOLUTION, page := solution.render("html"))
    except InputError as error:
        solved.fault = fault_of(error, top, work.problem.parent, wording)
    else:
        notes = notes_of(solution, language=wording.code)  # the app's, which may not be the problem's
        solved = Solved(solved.stamp, page=stamp(page), notes=notes, offers=_offers(workbook))
    work.keep(solved)


def trouble(errand: Errand, error: InputError) -> str:
    """Why another page has nothing to show. A fault of the problem itself is told in the form's words."""
    work, wording, top = errand.work, errand.wording, Key({})
    try:
        top = read_keys(work)
        worked(drafted(work))
    except InputError as own:
        fault = fault_of(own, top, work.problem.parent, wording)
        if fault.item is None or is_prose(top["items"][fault.item]):
            return fault.message
        number = sum(not is_prose(item) for item in list(top["items"])[: fault.item + 1])
        return f"{wording.say('write.problem_number', number=number)}. {fault.message}"
    return wording.error(error)


def editor(errand: Errand, item: int, first_row: int) -> Editor:
    top, folder = read_keys(errand.work), errand.work.problem.parent
    items = list(top["items"]) if isinstance(top["items"].value, list) else []
    if not items:
        return Editor(top, None, form_of(top, folder, first_row))
    position = max(0, min(item, len(items) - 1))
    chosen = items[position]
    return Editor(top, position, None if is_prose(chosen) or chosen["file"] else form_of(chosen, folder, first_row))


def _offers(workbook: Workbook) -> dict[str, list[str]]:
    exercises = ((at, item) for at, item in enumerate(workbook.items) if isinstance(item, WorkedExercise))
    return {offer_key(at, part.part.label): offered(part) for at, item in exercises for part in item.parts}
