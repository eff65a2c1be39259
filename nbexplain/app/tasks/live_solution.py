"""What the Write page shows: the form, and the solution that follows each edit."""

from dataclasses import dataclass
from typing import ClassVar

import msgspec

import nbexplain
from nbexplain.api.result import notes_of
from nbexplain.app.editing.error_places import FormError, locate_error
from nbexplain.app.editing.form import ProblemForm, form_of, is_prose
from nbexplain.app.editing.keys import KeyRef
from nbexplain.app.editing.patterns import offered_patterns
from nbexplain.app.project import CachedResult, Project, digest_of, write_file
from nbexplain.app.task_context import TaskContext
from nbexplain.base.errors import InputError
from nbexplain.solver.workbook import Workbook, WorkedExercise

_SOLUTION_FILE = "solution.html"


class SolutionPreview(CachedResult):
    """The outcome of the last solve. After a fault, the other fields describe the last good solution."""

    FILE: ClassVar[str] = "solved.json"

    fault: FormError | None = None
    page_digest: str = msgspec.field(default="", name="page")  # empty until there has been a solution
    notes: list[str] = msgspec.field(default_factory=list)
    offers: dict[str, list[str]] = msgspec.field(
        default_factory=dict
    )  # the patterns that each part can be asked, by `offer_key`


@dataclass(frozen=True)
class Editor:
    """What the form edits: the whole file, and the problem that is open."""

    root: KeyRef
    item: int | None  # the position of the open item; None for a lone problem
    form: ProblemForm | None  # a text has none, nor has an item that only names a file


def solution_digest(project: Project, language: str) -> str:
    return digest_of(*project.problem_files, language)


def offer_key(item: int | None, part: str = "") -> str:
    return f"{item or 0}/{part}"


def solve(context: TaskContext) -> None:
    project, phrases = context.project, context.phrases
    preview, root = project.load(SolutionPreview), KeyRef({})
    preview.digest = solution_digest(project, phrases.code)
    try:
        root = project.read_keys()
        workbook = project.workbook()
        solution = nbexplain.Solution(workbook)
        page = solution.render("html")
        write_file(project.previews / _SOLUTION_FILE, page)
    except InputError as error:
        preview.fault = locate_error(error, root, project.problem.parent, phrases)
    else:
        notes = notes_of(solution, language=phrases.code)  # the app's, which may not be the problem's
        preview = SolutionPreview(preview.digest, page_digest=digest_of(page), notes=notes, offers=_offers(workbook))
    project.save(preview)


def explain_error(context: TaskContext, error: InputError) -> str:
    """The message for an error on another page. One in the problem itself is worded as on the Write page."""
    project, phrases, root = context.project, context.phrases, KeyRef({})
    try:
        root = project.read_keys()
        project.workbook()
    except InputError as problem_error:
        fault = locate_error(problem_error, root, project.problem.parent, phrases)
        if fault.item is None or is_prose(root["items"][fault.item]):
            return fault.message
        number = sum(not is_prose(item) for item in list(root["items"])[: fault.item + 1])
        return f"{phrases.text('write.problem_number', number=number)}. {fault.message}"
    return phrases.error(error)


def load_editor(context: TaskContext, item: int, first_row: int) -> Editor:
    root, folder = context.project.read_keys(), context.project.problem.parent
    items = list(root["items"]) if isinstance(root["items"].value, list) else []
    if not items:
        return Editor(root, None, form_of(root, folder, first_row))
    position = max(0, min(item, len(items) - 1))
    open_item = items[position]
    has_form = not (is_prose(open_item) or open_item["file"])
    return Editor(root, position, form_of(open_item, folder, first_row) if has_form else None)


def _offers(workbook: Workbook) -> dict[str, list[str]]:
    return {
        offer_key(position, part.part.label): offered_patterns(part)
        for position, item in enumerate(workbook.items)
        if isinstance(item, WorkedExercise)
        for part in item.parts
    }
