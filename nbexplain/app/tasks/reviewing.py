"""The lecturer's decisions. Each goes straight into review.csv, where the command would look for it."""

import msgspec

from nbexplain.app.errand import Done, Errand
from nbexplain.app.tasks.cohort import grades_of, inputs_stamp
from nbexplain.app.tasks.queue import Queue, Ruling, keep_queue
from nbexplain.app.work import Work, put
from nbexplain.errors import InputError, require
from nbexplain.marking.review import Decision, read_decisions
from nbexplain.report.marked.spreadsheets import review_rows
from nbexplain.results.grades import Grades
from nbexplain.typeset.spreadsheet import as_csv


def decide(errand: Errand, ruling: Ruling) -> Done:
    """The class is marked with the decision first, so that one which the library refuses is never kept."""
    work = errand.work
    inputs, grades = inputs_stamp(work), grades_of(work)
    students = {entry.ruling.item: entry.student for entry in work.recall(Queue).entries}
    require(ruling.item in students, "", "app_stale")
    rows = read_decisions(work.review).rows
    old = next((row.cells for row in rows if row["item"] == ruling.item), {})
    cells = old | {"student": students[ruling.item]} | msgspec.structs.asdict(ruling)
    rows = [row for row in rows if row["item"] != ruling.item]
    if ruling != Ruling(ruling.item):
        rows.append(Decision("", cells))
    grades._advance = errand.stage("grading", len(grades))
    _apply(rows, grades, work)
    queue = keep_queue(errand, grades, inputs)
    return Done("verifying.review", {"item": _following(queue, ruling.item)})


def discard_bad_decisions(errand: Errand) -> None:
    """Those that no longer fit, as points do once the question is worth less."""
    work, grades = errand.work, grades_of(errand.work)
    rows = read_decisions(work.review).rows
    while True:
        try:
            return _apply(rows, grades, work)
        except InputError as error:
            if all(row.place != error.place for row in rows):
                raise
            rows = [row for row in rows if row.place != error.place]


def _apply(rows: list[Decision], grades: Grades, work: Work) -> None:
    grades._decide(rows)
    put(work.review, as_csv(review_rows(grades._book, grades._tutor)))


def _following(queue: Queue, item: str) -> str:
    """The next one that is open, which is the same one if its decision was taken back."""
    at = next((at for at, entry in enumerate(queue.entries) if entry.ruling.item == item), 0)
    return next((entry.ruling.item for entry in queue.entries[at:] + queue.entries[:at] if entry.is_open), "")
