"""Marking a class into its grades folder."""

from contextlib import suppress
from copy import copy
from typing import Any, ClassVar

import msgspec

from nbexplain.api import grades_folder
from nbexplain.api.grades import Grades
from nbexplain.app.phrases import reworded, steps_of
from nbexplain.app.project import EXAM, GRADES, PROBLEM, RESPONSES, put
from nbexplain.app.task_context import TaskContext, TaskResult
from nbexplain.app.tasks import folders
from nbexplain.app.tasks.matching import ColumnMatches, matching
from nbexplain.app.tasks.responses import GradingSettings, grades_of, inputs_stamp
from nbexplain.app.tasks.review_queue import keep_queue, marks_stamp
from nbexplain.app.tasks.sources import drafted, file_name, worked
from nbexplain.app.uploads import Upload, unpacked
from nbexplain.base.errors import InputError, require
from nbexplain.marking.scheme import read_scheme
from nbexplain.typeset.spreadsheet import as_csv

_ABOUT_COLUMNS = (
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


class GradingRecord(msgspec.Struct):
    FILE: ClassVar[str] = "marked.json"

    stamp: str = ""
    fault: str = ""
    needs_matching: bool = False  # the fault is one that choosing columns may mend
    has_unused_columns: bool = False
    has_bad_decision: bool = False
    columns: ColumnMatches = msgspec.field(default_factory=ColumnMatches)
    notes: list[str] = []


def empty_sheet(context: TaskContext) -> str:
    """The header of the responses to the problem as it is written. An exam's folder has its own."""
    return as_csv([["student", *read_scheme(worked(drafted(context.work))).numbers]])


def take_responses(context: TaskContext, given: list[Upload]) -> None:
    """A folder of grades or an exam may come with them."""
    work = context.work
    rest = folders.take(context, unpacked(given))
    if rest:
        require(not rest[0].is_problem, rest[0].path.name, "app_not_responses")
        folders.keep_responses(work, rest[0])
    if work.responses:
        _forget_lost_columns(context)
        grade(context)


def choose(context: TaskContext, changes: dict[str, Any]) -> TaskResult:
    """`changes` are fields of the Settings."""
    context.work.keep(msgspec.structs.replace(context.work.recall(GradingSettings), **changes))
    grade(context)
    return TaskResult("verifying.marks")


def grade(context: TaskContext) -> None:
    with suppress(InputError):  # the page shows it
        _mark(context)


def download(context: TaskContext, what: str, semicolons: bool) -> TaskResult:
    """`what` is table, printout or folder. The files are written again first, so they have every decision."""
    work, say = context.work, context.wording.say
    _mark(context, semicolons=semicolons, pdf=what == "printout")
    if what == "folder":
        return folders.download_folders(context, [GRADES])
    name, kind = (grades_folder.GRADES, "grades") if what == "table" else (grades_folder.PRINTOUT, "feedback")
    require((path := work.grades / name).exists(), "", "no_responses")
    return folders.offer(work, path.read_bytes(), file_name(work, path.suffix, say(f"file.{kind}")))


def download_everything(context: TaskContext) -> TaskResult:
    if context.work.responses:
        grade(context)
    return folders.download_folders(context, [PROBLEM, EXAM, RESPONSES, GRADES, folders.SETTINGS])


def _mark(context: TaskContext, *, semicolons: bool = False, pdf: bool = False) -> None:
    """Write the grades folder, and keep how that went."""
    work, wording = context.work, context.wording
    inputs = inputs_stamp(work)
    context.stage("opening")
    marked = GradingRecord(columns=matching(context))
    refusal = None
    try:
        grades = grades_of(work)
        grades._use(work.review)
        grades.save(work.grades, semicolons=semicolons, pdf=pdf, advance=context.stage("grading", 2 * len(grades)))
    except InputError as error:
        refusal, marked.fault = error, wording.error(error)
        marked.has_bad_decision = str(work.review) in steps_of(error.place) and error.key != "review_changed"
        marked.needs_matching = error.key in _ABOUT_COLUMNS and str(work.responses) in steps_of(error.place)
    else:
        keep_queue(context, grades, inputs)
        put(work.shown / grades_folder.SUMMARY, _summary(grades))
        marked.notes = list(map(wording.note, grades._notes()))
        marked.has_unused_columns = bool(grades._book.unused_columns)
    marked.stamp = marks_stamp(work, wording.code, inputs)
    work.keep(marked)
    if refusal:
        raise refusal


def _summary(grades: Grades) -> bytes:
    """The folder's own speaks of review.csv, for whoever carries on with the command."""
    shown = copy(grades)
    shown._look, shown._tutors = reworded(grades._look), {}
    return next(page for name, page in shown._files(semicolons=False, pdf=False) if name == grades_folder.SUMMARY)


def _forget_lost_columns(context: TaskContext) -> None:
    """The choices for an earlier file hold for this one as far as it has the same columns."""
    old, present = context.work.recall(GradingSettings), matching(context).samples
    context.work.keep(
        msgspec.structs.replace(
            old,
            id_column=old.id_column if old.id_column in present else "",
            variant_column=old.variant_column if old.variant_column in present else "",
            columns={heading: name for heading, name in old.columns.items() if heading in present},
        )
    )
