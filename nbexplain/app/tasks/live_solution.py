"""What the Write page shows: the form, and the solution that follows each edit."""

from dataclasses import dataclass
from typing import ClassVar

import msgspec

import nbexplain
from nbexplain.app.editing.error_places import FormError, locate_error
from nbexplain.app.editing.form import ProblemForm, form_of, is_prose
from nbexplain.app.editing.keys import KeyRef, problems_in
from nbexplain.app.editing.patterns import offered_patterns
from nbexplain.app.phrases import AppPhrases, with_app_phrases
from nbexplain.app.project import CachedResult, Project, digest_of, write_file
from nbexplain.app.task_context import TaskContext
from nbexplain.base.errors import InputError
from nbexplain.base.toml_file import parse_toml
from nbexplain.report.context import ReportContext
from nbexplain.report.options import ReportOptions
from nbexplain.solver.workbook import Workbook, WorkedExercise

LAST_ITEM = "last"  # in place of the id of the item to open
_ROUTINE_NOTES = ("numbers_gaussian", "merged_spacing", "encoding", "unnamed_column")
_SOLUTION_FILE = "solution.html"


class SolutionPreview(CachedResult):
    """The outcome of the last solve. After a fault, the other fields describe the last good solution."""

    FILE: ClassVar[str] = "solved.json"

    fault: FormError | None = None
    page_digest: str = msgspec.field(default="", name="page")  # empty until there has been a solution
    warnings: list[str] = msgspec.field(default_factory=list)  # the notes that bear on the answer
    notes: list[str] = msgspec.field(default_factory=list)  # the rest
    offers: dict[str, list[str]] = msgspec.field(
        default_factory=dict
    )  # the patterns that each part can be asked, by `offer_key`
    narrower: dict[str, list[str]] = msgspec.field(default_factory=dict)  # likewise, for one class or one feature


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
        warnings, notes = _notes(workbook, phrases)
        preview = SolutionPreview(preview.digest, page_digest=digest_of(page), warnings=warnings, notes=notes)
        for key, patterns in _offers(workbook).items():
            preview.offers[key] = list(patterns)
            preview.narrower[key] = [pattern for narrower in patterns.values() for pattern in narrower]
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


def load_editor(context: TaskContext, text: str, item: int, first_row: int) -> Editor:
    """The form for a version of the problem file, with the item at a position open."""
    root, folder = KeyRef(parse_toml(text, "")), context.project.problem.parent
    problem = problems_in(root)[item]
    if not problem.path:
        return Editor(root, None, form_of(root, folder, first_row))
    has_form = not (is_prose(problem) or problem["file"])
    return Editor(root, item, form_of(problem, folder, first_row) if has_form else None)


def _notes(workbook: Workbook, phrases: AppPhrases) -> tuple[list[str], list[str]]:
    """The notes that bear on the answer, and the routine ones. They are in the app's language, not the problem's."""
    options = ReportOptions(language=phrases.code)
    report = ReportContext(
        workbook, options, with_app_phrases(options.render_options(workbook.assignment.presentation))
    )
    notes = (note for part in workbook.parts for note in part.notes)
    routine = tuple(report.locale.plain_note(note) for note in notes if note.key in _ROUTINE_NOTES)
    texts = report.notes
    return [text for text in texts if not text.endswith(routine)], [text for text in texts if text.endswith(routine)]


def _offers(workbook: Workbook) -> dict[str, dict[str, list[str]]]:
    return {
        offer_key(position, part.part.label): offered_patterns(part)
        for position, item in enumerate(workbook.items)
        if isinstance(item, WorkedExercise)
        for part in item.parts
    }
