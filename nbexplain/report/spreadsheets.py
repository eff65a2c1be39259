"""CSV files that a spreadsheet opens as they are meant, whatever users typed."""

import csv
import io
import re
from collections.abc import Iterable, Iterator

from nbexplain.errors import clipped
from nbexplain.marking.grading import Gradebook, totals
from nbexplain.marking.review import OURS, THEIRS
from nbexplain.report.marked.feedback import points_text
from nbexplain.typeset.language import Language

_NUMBER = re.compile(r"-[0-9]+(\.[0-9]+)?")


def as_csv(rows: Iterable[Iterable[str]], separator: str = ",", *, numbers: bool = False) -> str:
    """With the byte order mark by which Excel knows UTF-8. `numbers` leaves a class such as -1 as it is."""
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(
        [_inert(cell, numbers) for cell in row] for row in rows
    )
    return "\ufeff" + text.getvalue()


def _inert(cell: str, numbers: bool) -> str:
    """An apostrophe stops a spreadsheet from running a cell as a formula."""
    runs = cell.lstrip().startswith(("=", "+", "-", "@")) and not (numbers and _NUMBER.fullmatch(cell))
    return "'" + cell if runs else cell


def grade_rows(book: Gradebook, decimal_sign: str) -> Iterator[list[str]]:
    is_exam = any(script.variant != "" for script in book.scripts)
    yield ["student", "points", "out_of", *book.names, *["variant"] * is_exam]
    for script in book.scripts:
        points = [*totals(script.marks), *(script.marks[name].points for name in book.names)] if script.marks else []
        cells = [points_text(value).replace(".", decimal_sign) for value in points] or [""] * (2 + len(book.names))
        yield [script.student, *cells, *[script.variant or ""] * is_exam]


def review_rows(book: Gradebook, language: Language) -> Iterator[list[str]]:
    """Whatever the lecturer wrote goes back in, also in columns of their own."""
    decisions = [*(item.decision for item in book.items if item.decision), *book.orphans]
    columns = list(dict.fromkeys([*OURS[:-1], *THEIRS, OURS[-1], *(name for d in decisions for name in d.cells)]))
    rows = {}  # a repeated student may have typed the same thing twice, and that is one item
    for item in book.items:
        ours = [
            item.student,
            item.step,
            clipped(item.typed, 1000),
            language.word(f"review.{item.reason}", **item.details),
            item.id,
        ]
        theirs = item.decision.cells if item.decision else {}
        rows[item.id] = theirs | dict(zip(OURS, ours, strict=True))
        if item.reason == "added" and not item.step:  # it goes on by its student, whatever they answer
            rows[item.id] |= {"student": theirs["student"], "item": ""}
    orphans = [orphan.cells | {"reason": language.word("review.orphan")} for orphan in book.orphans]
    yield columns
    yield from ([row.get(column, "") for column in columns] for row in [*rows.values(), *orphans])
