"""The lecturer's decisions. Each goes straight into review.csv, where the command would look for it."""

from dataclasses import replace

import msgspec

from nbexplain.app.errand import Done, Errand
from nbexplain.app.tasks.cohort import grades_of, inputs_stamp
from nbexplain.app.tasks.queue import Queue, Ruling, keep_queue, marks_stamp
from nbexplain.app.work import Work, put
from nbexplain.errors import InputError, fault, require
from nbexplain.marking.item_ids import ItemId
from nbexplain.marking.review import Decision
from nbexplain.marking.review_file import ReviewFile, read_review, review_content
from nbexplain.results.grades import Grades


def decide(errand: Errand, ruling: Ruling) -> Done:
    """The class is marked with the decision first, so that one which the library refuses is never kept."""
    work = errand.work
    inputs, grades = inputs_stamp(work), grades_of(work)
    queue = work.recall(Queue)
    if queue.stamp != marks_stamp(work, errand.wording.code, inputs):  # the page may show an answer that has gone
        _apply(read_review(work.review), grades, work)
        queue = keep_queue(errand, grades, inputs)
    item = ItemId.read(ruling.item)
    if item is None or all(entry.ruling.item != ruling.item for entry in queue.entries):
        raise fault("", "app_stale")
    review = read_review(work.review)
    earlier = next((row for row in review.decisions if row["item"] == ruling.item), Decision("", {}))
    cells = earlier.written | {"student": item.student, "step": item.step} | msgspec.structs.asdict(ruling)
    rows = [row for row in (*review.decisions, Decision("", cells)) if row is not earlier and row.written]
    grades._advance = errand.stage("grading", len(grades))
    _apply(replace(review, decisions=rows), grades, work)
    queue = keep_queue(errand, grades, inputs)
    return Done("verifying.review", {"item": _following(queue, ruling.item)})


def discard_bad_decisions(errand: Errand) -> None:
    """Discard the decisions that are refused, such as more points than the question is now worth."""
    work, grades = errand.work, grades_of(errand.work)
    review = read_review(work.review)
    while True:
        try:
            return _apply(review, grades, work)
        except InputError as error:
            if all(row.place != error.place for row in review.decisions):
                raise
            review = replace(review, decisions=[row for row in review.decisions if row.place != error.place])


def _apply(review: ReviewFile, grades: Grades, work: Work) -> None:
    grades._decide(review)
    text = grades._review_text()
    require(review_content(work.review) == review.content, str(work.review), "review_changed")
    put(work.review, text)


def _following(queue: Queue, item: str) -> str:
    """The next one that is open, which is the same one if its decision was taken back."""
    at = next((at for at, entry in enumerate(queue.entries) if entry.ruling.item == item), 0)
    return next((entry.ruling.item for entry in queue.entries[at:] + queue.entries[:at] if entry.is_open), "")
