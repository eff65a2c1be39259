"""The solution beside the form, and the form itself."""

from dataclasses import dataclass
from typing import ClassVar

import msgspec

import nbexplain
from nbexplain.api.result import notes_of
from nbexplain.app.editing.asking import offered
from nbexplain.app.editing.error_places import FormError, fault_of
from nbexplain.app.editing.form import ProblemForm, form_of, is_prose
from nbexplain.app.editing.keys import KeyRef
from nbexplain.app.project import Project, put, stamp
from nbexplain.app.task_context import TaskContext
from nbexplain.app.tasks.sources import drafted, read_keys, worked
from nbexplain.base.errors import InputError
from nbexplain.solver.workbook import Workbook, WorkedExercise

SOLUTION = "solution.html"


class SolutionPreview(msgspec.Struct):
    """With a `fault`, the rest is of the last problem that had a solution."""

    FILE: ClassVar[str] = "solved.json"

    stamp: str = ""
    fault: FormError | None = None
    page: str = ""  # the stamp of SOLUTION, if there is one
    notes: list[str] = []
    offers: dict[str, list[str]] = {}  # by `offer_key`


@dataclass(frozen=True)
class Editor:
    top: KeyRef
    item: int | None  # the one that is open, of an assignment
    form: ProblemForm | None  # a text has none, nor has an item that only names a file


def solved_stamp(work: Project, language: str) -> str:
    return stamp(*work.problem_files, language)


def offer_key(item: int | None, part: str = "") -> str:
    return f"{item or 0}/{part}"


def solve(context: TaskContext) -> None:
    work, wording = context.work, context.wording
    solved, top = work.recall(SolutionPreview), KeyRef({})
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
        solved = SolutionPreview(solved.stamp, page=stamp(page), notes=notes, offers=_offers(workbook))
    work.keep(solved)


def trouble(context: TaskContext, error: InputError) -> str:
    """Why another page has nothing to show. A fault of the problem itself is told in the form's words."""
    work, wording, top = context.work, context.wording, KeyRef({})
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


def editor(context: TaskContext, item: int, first_row: int) -> Editor:
    top, folder = read_keys(context.work), context.work.problem.parent
    items = list(top["items"]) if isinstance(top["items"].value, list) else []
    if not items:
        return Editor(top, None, form_of(top, folder, first_row))
    position = max(0, min(item, len(items) - 1))
    chosen = items[position]
    return Editor(top, position, None if is_prose(chosen) or chosen["file"] else form_of(chosen, folder, first_row))


def _offers(workbook: Workbook) -> dict[str, list[str]]:
    exercises = ((at, item) for at, item in enumerate(workbook.items) if isinstance(item, WorkedExercise))
    return {offer_key(at, part.part.label): offered(part) for at, item in exercises for part in item.parts}
