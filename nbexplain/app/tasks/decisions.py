"""The lecturer's decisions. Each goes straight into review.csv, where the command would look for it."""

from collections.abc import Callable
from dataclasses import replace

import msgspec

from nbexplain.api.grades import Grades
from nbexplain.app.project import Project, write_file
from nbexplain.app.task_context import TaskContext, TaskResult
from nbexplain.app.tasks.responses import grades_of, inputs_digest
from nbexplain.app.tasks.review_queue import ReviewDecision, ReviewQueue, marks_digest, save_queue
from nbexplain.base.errors import InputError, input_error, require
from nbexplain.grading.reviewing.decisions import Decision
from nbexplain.grading.reviewing.item_ids import ItemId
from nbexplain.grading.reviewing.review_file import ReviewFile, read_review, review_content


def decide(context: TaskContext, decision: ReviewDecision) -> TaskResult:
    """Save a decision, and go to the next open item."""
    project = context.project
    inputs, grades = inputs_digest(project), grades_of(project)
    queue = project.load(ReviewQueue)
    if queue.digest != marks_digest(project, context.phrases.code, inputs):  # the page may show an answer that has gone
        _apply(read_review(project.review), grades, project)
        queue = save_queue(context, grades, inputs)
    item = ItemId.read(decision.item)
    if item is None or queue.position_of(decision.item) is None:
        raise input_error("", "app_stale")
    review = read_review(project.review)
    earlier = next((row for row in review.decisions if row["item"] == decision.item), Decision("", {}))
    cells = earlier.written | {"student": item.student, "step": item.step} | msgspec.to_builtins(decision)
    rows = [row for row in (*review.decisions, Decision("", cells)) if row is not earlier and row.written]
    _apply(replace(review, decisions=rows), grades, project, context.stage("grading", len(grades)))
    queue = save_queue(context, grades, inputs)
    position = queue.next_open(queue.position_of(decision.item) or 0)  # the same item, if its decision was taken back
    return TaskResult("verify.review", {"item": "" if position is None else queue.entries[position].decision.item})


def discard_bad_decisions(context: TaskContext) -> None:
    """Discard the decisions that are refused, such as more points than the question is now worth."""
    project, grades = context.project, grades_of(context.project)
    review = read_review(project.review)
    while True:
        try:
            return _apply(review, grades, project)
        except InputError as error:
            if all(row.place != error.place for row in review.decisions):
                raise
            review = replace(review, decisions=[row for row in review.decisions if row.place != error.place])


def _apply(review: ReviewFile, grades: Grades, project: Project, advance: Callable[[], None] | None = None) -> None:
    """Mark the class with these decisions, and only then write them, so that a refused one is never saved."""
    grades.apply_review(review, advance)
    text = grades.review_text()
    require(review_content(project.review) == review.content, str(project.review), "review_changed")
    write_file(project.review, text)
