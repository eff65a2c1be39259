"""Marking a class into its grades folder."""

from contextlib import suppress
from typing import Any, ClassVar

import msgspec

from nbexplain.api import grades_folder
from nbexplain.app.phrases import place_parts, with_app_phrases
from nbexplain.app.project import EXAM, GRADES, PROBLEM, RESPONSES, CachedResult, write_file
from nbexplain.app.task_context import TaskContext, TaskResult
from nbexplain.app.tasks import folders
from nbexplain.app.tasks.column_matches import ColumnMatches, match_columns
from nbexplain.app.tasks.responses import GradingSettings, grades_of, inputs_digest
from nbexplain.app.tasks.review_queue import marks_digest, save_queue
from nbexplain.app.uploads import Upload, unpack
from nbexplain.base.errors import InputError, require
from nbexplain.marking.scheme import read_scheme
from nbexplain.typeset.csv_output import as_csv

_COLUMN_ERRORS = (
    "unknown",
    "no_column",
    "no_step_columns",
    "vague_column",
    "same_column",
    "no_students",
    "no_id_column",
    "several_id_columns",
    "no_variant_column",
)


class GradingRecord(CachedResult):
    """How the last marking of the class went."""

    FILE: ClassVar[str] = "marked.json"

    fault: str = ""
    needs_matching: bool = False  # the fault is one that choosing columns may mend
    has_unused_columns: bool = False
    has_bad_decision: bool = False
    columns: ColumnMatches = msgspec.field(default_factory=ColumnMatches)
    notes: list[str] = msgspec.field(default_factory=list)


def empty_sheet(context: TaskContext) -> str:
    """A CSV header for responses to the problem itself. An exam's folder has its own."""
    return as_csv([["student", *read_scheme(context.project.workbook()).numbers]])


def upload_responses(context: TaskContext, uploads: list[Upload]) -> None:
    """Save the responses, with any exam or grades folder that comes with them, and mark the class."""
    project = context.project
    rest = folders.extract_folders(context, unpack(uploads))
    if rest:
        require(not rest[0].is_problem, rest[0].path.name, "app_not_responses")
        folders.save_responses(project, rest[0])
    if project.responses:
        _forget_missing_columns(context)
        grade(context)


def change_settings(context: TaskContext, changes: dict[str, Any]) -> TaskResult:
    """Change these fields of the GradingSettings, and mark the class again."""
    context.project.save(msgspec.structs.replace(context.project.load(GradingSettings), **changes))
    grade(context)
    return TaskResult("verify.marks")


def grade(context: TaskContext) -> None:
    """Mark the class. An error is not raised, since the Class page shows it."""
    with suppress(InputError):
        _mark(context)


def download(context: TaskContext, kind: str, semicolons: bool) -> TaskResult:
    """Download the "table", the "printout" or the "folder". The class is marked first, with every decision."""
    project = context.project
    _mark(context, semicolons=semicolons, pdf=kind == "printout")
    if kind == "folder":
        return folders.download_folders(context, [GRADES])
    if kind == "table":
        path, label = project.grades / grades_folder.GRADES, context.phrases.text("file.grades")
    else:
        path, label = project.grades / grades_folder.PRINTOUT, context.phrases.text("file.feedback")
    require(path.exists(), "", "no_responses")
    return folders.offer_download(project, path.read_bytes(), project.download_name(path.suffix, label))


def download_everything(context: TaskContext) -> TaskResult:
    if context.project.responses:
        grade(context)
    return folders.download_folders(context, [PROBLEM, EXAM, RESPONSES, GRADES, folders.SETTINGS])


def _mark(context: TaskContext, *, semicolons: bool = False, pdf: bool = False) -> None:
    """Write the grades folder and the records of the Class and Review pages. An error is recorded, then raised."""
    project, phrases = context.project, context.phrases
    inputs = inputs_digest(project)
    context.stage("opening")
    record = GradingRecord(columns=match_columns(context))
    refusal = None
    try:
        grades = grades_of(project)
        grades.load_review(project.review)
        grades.save(project.grades, semicolons=semicolons, pdf=pdf, advance=context.stage("grading", 2 * len(grades)))
    except InputError as error:
        refusal, record.fault = error, phrases.error(error)
        record.has_bad_decision = str(project.review) in place_parts(error.place) and error.key != "review_changed"
        record.needs_matching = error.key in _COLUMN_ERRORS and str(project.responses) in place_parts(error.place)
    else:
        save_queue(context, grades, inputs)
        summary = grades.summary_page(with_app_phrases(grades.render_options))  # the folder's points to review.csv
        write_file(project.previews / grades_folder.SUMMARY, summary)
        record.notes = list(map(phrases.note, grades.all_notes()))
        record.has_unused_columns = bool(grades.gradebook.unused_columns)
    record.digest = marks_digest(project, phrases.code, inputs)
    project.save(record)
    if refusal:
        raise refusal


def _forget_missing_columns(context: TaskContext) -> None:
    """Drop the settings that name columns which the new responses do not have."""
    settings, headings = context.project.load(GradingSettings), match_columns(context).samples
    context.project.save(
        msgspec.structs.replace(
            settings,
            id_column=settings.id_column if settings.id_column in headings else "",
            variant_column=settings.variant_column if settings.variant_column in headings else "",
            columns={heading: name for heading, name in settings.columns.items() if heading in headings},
        )
    )
