"""The rows of grades.csv and review.csv."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeAlias

from sympy import Rational

from nbexplain.errors import clipped
from nbexplain.marking.grading import Gradebook
from nbexplain.marking.mark import added
from nbexplain.marking.review import OURS, THEIRS, Item
from nbexplain.report.marked.feedback import Tutor
from nbexplain.report.voice import points_text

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
            own = (added(script.marks[name].points for name in names) for names in groups.values())
            points = [value if scale == 1 else scale * value for value in (earned, possible, *own)]
        yield [script.student, *points, *(script.variant or "" for _ in variant), *script.contacts.values()]


def written(rows: Iterable[Row], decimal_sign: str) -> Iterator[list[str]]:
    for row in rows:
        yield [
            points_text(cell).replace(".", decimal_sign) if isinstance(cell, Rational) else cell or "" for cell in row
        ]


def review_rows(book: Gradebook, tutor: Callable[[str | None], Tutor]) -> Iterator[list[str]]:
    """Whatever the lecturer wrote goes back in, also in columns of their own. `tutor` gives that of a variant."""
    decisions = [*(item.decision for item in book.items if item.decision), *book.orphans]
    columns = list(dict.fromkeys([*OURS[:-1], *THEIRS, OURS[-1], *(name for d in decisions for name in d.cells)]))
    rows = {}  # a repeated student may have typed the same thing twice, and that is one item
    for item in book.items:
        ours = [
            item.student,
            item.step,
            clipped(item.typed, _LONGEST_CELL),
            reason(item, tutor(item.variant)),
            item.id,
        ]
        theirs = item.decision.cells if item.decision else {}
        rows[item.id] = theirs | dict(zip(OURS, ours, strict=True))
        if item.reason == "added" and not item.step:  # it goes on by its student, whatever they answer
            rows[item.id] |= {"student": theirs["student"], "item": ""}
    orphan = tutor(None).voice.language.word("review.orphan")
    yield columns
    for row in [*rows.values(), *(decision.cells | {"reason": orphan} for decision in book.orphans)]:
        yield [row.get(column, "") for column in columns]


def reason(item: Item, tutor: Tutor) -> str:
    """Why an item is in review."""
    word = tutor.voice.language.word
    if item.precedent:
        ruling = item.precedent["decision"] or item.precedent["read_as"]
        return word("review.precedent", student=item.precedent["student"], ruling=ruling)
    details = dict(item.details)
    if item.reason == "open":
        worth = tutor.marker.scheme.worth(item.step)
        details |= {"out_of": tutor.voice.points(worth), "answer": tutor.plain_answer(item.step) or "–"}
    why = word(f"review.{item.reason}", **details)
    return f"{why} ({word('review.alike', count=item.alike)})" if item.alike and item.is_open else why
