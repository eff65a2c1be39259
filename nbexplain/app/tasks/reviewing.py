"""The lecturer's decisions. Each goes straight into review.csv, where the command would look for it."""

from dataclasses import replace

import msgspec

from nbexplain.api.grades import Grades
from nbexplain.app.project import Project, put
from nbexplain.app.task_context import TaskContext, TaskResult
from nbexplain.app.tasks.responses import grades_of, inputs_stamp
from nbexplain.app.tasks.review_queue import ReviewDecision, ReviewQueue, keep_queue, marks_stamp
from nbexplain.base.errors import InputError, fault, require
from nbexplain.grading.item_ids import ItemId
from nbexplain.grading.review import Decision
from nbexplain.grading.review_file import ReviewFile, read_review, review_content


def decide(context: TaskContext, ruling: ReviewDecision) -> TaskResult:
    """The class is marked with the decision first, so that one which the library refuses is never kept."""
    work = context.work
    inputs, grades = inputs_stamp(work), grades_of(work)
    queue = work.recall(ReviewQueue)
    if queue.stamp != marks_stamp(work, context.wording.code, inputs):  # the page may show an answer that has gone
        _apply(read_review(work.review), grades, work)
        queue = keep_queue(context, grades, inputs)
    item = ItemId.read(ruling.item)
    if item is None or all(entry.ruling.item != ruling.item for entry in queue.entries):
        raise fault("", "app_stale")
    review = read_review(work.review)
    earlier = next((row for row in review.decisions if row["item"] == ruling.item), Decision("", {}))
    cells = earlier.written | {"student": item.student, "step": item.step} | msgspec.structs.asdict(ruling)
    rows = [row for row in (*review.decisions, Decision("", cells)) if row is not earlier and row.written]
    grades._advance = context.stage("grading", len(grades))
    _apply(replace(review, decisions=rows), grades, work)
    queue = keep_queue(context, grades, inputs)
    return TaskResult("verifying.review", {"item": _following(queue, ruling.item)})


def discard_bad_decisions(context: TaskContext) -> None:
    """Discard the decisions that are refused, such as more points than the question is now worth."""
    work, grades = context.work, grades_of(context.work)
    review = read_review(work.review)
    while True:
        try:
            return _apply(review, grades, work)
        except InputError as error:
            if all(row.place != error.place for row in review.decisions):
                raise
            review = replace(review, decisions=[row for row in review.decisions if row.place != error.place])


def _apply(review: ReviewFile, grades: Grades, work: Project) -> None:
    grades._decide(review)
    text = grades._review_text()
    require(review_content(work.review) == review.content, str(work.review), "review_changed")
    put(work.review, text)


def _following(queue: ReviewQueue, item: str) -> str:
    """The next one that is open, which is the same one if its decision was taken back."""
    at = next((at for at, entry in enumerate(queue.entries) if entry.ruling.item == item), 0)
    return next((entry.ruling.item for entry in queue.entries[at:] + queue.entries[:at] if entry.is_open), "")
