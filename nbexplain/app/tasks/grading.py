"""Marking a class into its grades folder."""

from contextlib import suppress
from copy import copy
from typing import Any, ClassVar

import msgspec

from nbexplain.app.errand import Done, Errand
from nbexplain.app.tasks import folders
from nbexplain.app.tasks.cohort import Settings, grades_of, inputs_stamp
from nbexplain.app.tasks.matching import Matching, matching
from nbexplain.app.tasks.queue import keep_queue, marks_stamp
from nbexplain.app.tasks.sources import drafted, file_name, worked
from nbexplain.app.uploads import Upload, unpacked
from nbexplain.app.wording import reworded, steps_of
from nbexplain.app.work import EXAM, GRADES, PROBLEM, RESPONSES, put
from nbexplain.errors import InputError, require
from nbexplain.marking.scheme import read_scheme
from nbexplain.results import grades_folder
from nbexplain.results.grades import Grades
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


class Marked(msgspec.Struct):
    FILE: ClassVar[str] = "marked.json"

    stamp: str = ""
    fault: str = ""
    needs_matching: bool = False  # the fault is one that choosing columns may mend
    has_unused_columns: bool = False
    has_bad_decision: bool = False
    columns: Matching = msgspec.field(default_factory=Matching)
    notes: list[str] = []


def empty_sheet(errand: Errand) -> str:
    """The header of the responses to the problem as it is written. An exam's folder has its own."""
    return as_csv([["student", *read_scheme(worked(drafted(errand.work))).numbers]])


def take_responses(errand: Errand, given: list[Upload]) -> None:
    """A folder of grades or an exam may come with them."""
    work = errand.work
    rest = folders.take(errand, unpacked(given))
    if rest:
        require(not rest[0].is_problem, rest[0].path.name, "app_not_responses")
        folders.keep_responses(work, rest[0])
    if work.responses:
        _forget_lost_columns(errand)
        grade(errand)


def choose(errand: Errand, changes: dict[str, Any]) -> Done:
    """`changes` are fields of the Settings."""
    errand.work.keep(msgspec.structs.replace(errand.work.recall(Settings), **changes))
    grade(errand)
    return Done("verifying.marks")


def grade(errand: Errand) -> None:
    with suppress(InputError):  # the page shows it
        _mark(errand)


def download(errand: Errand, what: str, semicolons: bool) -> Done:
    """`what` is table, printout or folder. The files are written again first, so they have every decision."""
    work, say = errand.work, errand.wording.say
    _mark(errand, semicolons=semicolons, pdf=what == "printout")
    if what == "folder":
        return folders.download_folders(errand, [GRADES])
    name, kind = (grades_folder.GRADES, "grades") if what == "table" else (grades_folder.PRINTOUT, "feedback")
    require((path := work.grades / name).exists(), "", "no_responses")
    return folders.offer(work, path.read_bytes(), file_name(work, path.suffix, say(f"file.{kind}")))


def download_everything(errand: Errand) -> Done:
    if errand.work.responses:
        grade(errand)
    return folders.download_folders(errand, [PROBLEM, EXAM, RESPONSES, GRADES, folders.SETTINGS])


def _mark(errand: Errand, *, semicolons: bool = False, pdf: bool = False) -> None:
    """Write the grades folder, and keep how that went."""
    work, wording = errand.work, errand.wording
    inputs = inputs_stamp(work)
    errand.stage("opening")
    marked = Marked(columns=matching(errand))
    refusal = None
    try:
        grades = grades_of(work)
        grades._use(work.review)
        grades.save(work.grades, semicolons=semicolons, pdf=pdf, advance=errand.stage("grading", 2 * len(grades)))
    except InputError as error:
        refusal, marked.fault = error, wording.error(error)
        marked.has_bad_decision = str(work.review) in steps_of(error.place) and error.key != "review_changed"
        marked.needs_matching = error.key in _ABOUT_COLUMNS and str(work.responses) in steps_of(error.place)
    else:
        keep_queue(errand, grades, inputs)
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


def _forget_lost_columns(errand: Errand) -> None:
    """The choices for an earlier file hold for this one as far as it has the same columns."""
    old, present = errand.work.recall(Settings), matching(errand).samples
    errand.work.keep(
        msgspec.structs.replace(
            old,
            id_column=old.id_column if old.id_column in present else "",
            variant_column=old.variant_column if old.variant_column in present else "",
            columns={heading: name for heading, name in old.columns.items() if heading in present},
        )
    )
