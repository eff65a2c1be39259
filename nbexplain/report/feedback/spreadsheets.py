"""The rows of grades.csv and review.csv."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import TypeAlias

from sympy import Rational

from nbexplain.base.errors import Note, clipped, listing
from nbexplain.grading.gradebook import Gradebook
from nbexplain.grading.item_ids import exam_of_item
from nbexplain.grading.review import ReviewItem
from nbexplain.marking.mark import added
from nbexplain.report.feedback.writer import FeedbackWriter
from nbexplain.report.locale import points_text

Row: TypeAlias = list[str | Rational | None]
_LONGEST_CELL = 30_000  # characters; Excel takes little more


def grade_table(book: Gradebook, out_of: Rational | None) -> Iterator[Row]:
    """The total, each problem's and part's, and then each step's. `out_of` scales them all, so they still add up."""
    variant = ["variant"] if any(script.variant != "" for script in book.scripts) else []
    groups = book.subtotals | {name: [name] for name in book.names}
    contacts = list(book.scripts[0].contacts) if book.scripts else []
    yield ["student", "points", "out_of", *groups, *variant, *contacts]
    for script in book.scripts:
        points: Row = [None] * (2 + len(groups))
        if script.marks:
            earned, possible = script.totals
            scale = out_of / possible if out_of and possible else 1
            subtotals = (added(script.marks[name].points for name in names) for names in groups.values())
            points = [value if scale == 1 else scale * value for value in (earned, possible, *subtotals)]
        yield [script.student, *points, *(script.variant or "" for _ in variant), *script.contacts.values()]


def written(rows: Iterable[Row], decimal_sign: str) -> Iterator[list[str]]:
    for row in rows:
        yield [
            points_text(cell).replace(".", decimal_sign) if isinstance(cell, Rational) else cell or "" for cell in row
        ]


def review_rows(book: Gradebook, feedback_writer: Callable[[str | None], FeedbackWriter]) -> Iterator[dict[str, str]]:
    """The cells of each row, by column. `tutor` gives that of a variant."""
    for item in book.items:
        yield (item.decision.written if item.decision else {}) | {
            "student": item.student,
            "step": item.step,
            "typed": clipped(item.typed, _LONGEST_CELL),
            "reason": reason(item, feedback_writer(item.variant)),
            "item": str(item.id),
        }
    not_applied = feedback_writer(None).locale.language.word("review.orphan")
    for decision in book.not_applied:
        is_lecturers_text = decision["reason"] and exam_of_item(decision["item"]) and not decision["typed"]
        yield decision.cells if is_lecturers_text else decision.cells | {"reason": not_applied}


def not_applied_note(book: Gradebook) -> Note:
    """It names each student, with the steps."""
    steps: dict[str, list[str]] = defaultdict(list)
    for decision in book.not_applied:
        steps[decision["student"] or "–"] += filter(None, [decision["step"]])
    named = (f"{student} ({listing(dict.fromkeys(names))})" if names else student for student, names in steps.items())
    return Note("not_applied", count=len(book.not_applied), students="; ".join(named))


def reason(item: ReviewItem, feedback_writer: FeedbackWriter) -> str:
    """Why an item is in review."""
    word = feedback_writer.locale.language.word
    if item.precedent:
        ruling = item.precedent["decision"] or item.precedent["read_as"]
        return word("review.precedent", student=item.precedent["student"], ruling=ruling)
    details = dict(item.details)
    if item.is_open_question:
        worth = feedback_writer.marker.scheme.worth(item.step)
        details |= {
            "out_of": feedback_writer.locale.points(worth),
            "answer": feedback_writer.plain_answer(item.step) or "–",
        }
    why = word(f"review.{item.reason}", **details)
    return f"{why} ({word('review.alike', count=item.alike)})" if item.alike and item.is_open else why
