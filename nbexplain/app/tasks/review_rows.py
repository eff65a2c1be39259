"""The decisions of review.csv as rows that can be found, merged and taken back, even if the class cannot be marked."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import TypeVar

from nbexplain.app.project import Project, write_file
from nbexplain.app.task_context import TaskContext
from nbexplain.app.tasks.responses import open_class
from nbexplain.base.errors import InputError
from nbexplain.grading.reviewing.decisions import Decision
from nbexplain.grading.reviewing.review_file import ReviewFile
from nbexplain.report.feedback.spreadsheets import review_rows

RULING_COLUMNS = ("decision", "read_as")
_NO_DECISION = Decision("", {})
Value = TypeVar("Value")


def with_present_items(context: TaskContext, review: ReviewFile) -> ReviewFile:
    """The review as the next marking would write it, so that two decisions about one answer have the same item."""
    if not review.decisions:
        return review
    with suppress(InputError):
        grades = open_class(context).grades
        grades.apply_review(review)
        rows = (Decision("", cells) for cells in review_rows(grades.gradebook, grades.feedback_writer))
        return replace(review, decisions=[row for row in rows if row.written])
    return review


def review_text(review: ReviewFile) -> str:
    """The file with only the decided rows. The next marking adds the rest."""
    return review.text_with(decision.cells for decision in review.decisions)


def write_review(project: Project, review: ReviewFile) -> None:
    write_file(project.review, review_text(review))


def by_item(review: ReviewFile) -> dict[tuple[str, str, str], Decision]:
    """The rows by what they are about. A row that the lecturer has added may have only its student and step."""
    return {(row["item"], row["student"], row["step"]): row for row in review.decisions}


def ruling_of(row: Decision) -> tuple[str, str]:
    return row.ruling, row["read_as"]


def is_lacking(row: Decision, other: Decision | None) -> bool:
    """Whether another file's row about the same answer lacks a decision or a comment. Any decision counts as one."""
    other = other or _NO_DECISION
    remarks = (column for column in row.written if column not in RULING_COLUMNS)
    return (row.settles and not other.settles) or any(row[column] not in other[column] for column in remarks)


def merged(ours: ReviewFile, theirs: ReviewFile) -> ReviewFile:
    """The decisions of both. Where both have decided, theirs holds, and both comments are kept."""
    rows = by_item(ours)
    for about, row in by_item(theirs).items():
        earlier = rows.get(about, _NO_DECISION)
        ruling = {column: (row if row.settles else earlier)[column] for column in RULING_COLUMNS}
        comment = joined_comments(earlier["comment"], row["comment"])
        rows[about] = row.with_cells(**earlier.written | row.written | ruling | {"comment": comment})
    return replace(ours.with_notes_of(theirs), decisions=list(rows.values()))


def joined_comments(first: str, second: str) -> str:
    if first in second:
        return second
    return first if second in first else f"{first}\n{second}"


def undone(before: ReviewFile, after: ReviewFile, now: ReviewFile) -> ReviewFile:
    """The review without the change from `before` to `after`. What has been decided since then stays."""
    versions, decisions = [by_item(review) for review in (before, after, now)], []
    for about, row in (versions[0] | versions[2]).items():
        old, changed, present = (version.get(about, _NO_DECISION) for version in versions)
        cells = undone_fields(old.written, changed.written, present.written, "")
        decided = old if ruling_of(changed) == ruling_of(present) else present
        restored = row.with_cells(**cells | {column: decided[column] for column in RULING_COLUMNS})
        decisions += [restored] if restored.written else []
    return replace(now.with_notes_of(before), decisions=decisions)


def undone_fields(
    before: Mapping[str, Value], after: Mapping[str, Value], now: Mapping[str, Value], blank: Value
) -> dict[str, Value]:
    """Each field as it was `before`, unless it has changed again since `after`."""
    return {
        name: (before if now.get(name, blank) == after.get(name, blank) else now).get(name, blank)
        for name in {**before, **now}
    }
