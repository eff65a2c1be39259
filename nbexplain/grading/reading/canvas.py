"""The Student Analysis file of a Canvas quiz.

A question has two columns, headed "48211: its text" and "1.0", which is its points. The columns before the first
question describe the student and the attempt, and those after the last are totals. Canvas translates their headings.
"""

import re
from dataclasses import dataclass
from itertools import pairwise

from nbexplain.tables.labels import fold
from nbexplain.tables.table import Column, Table

_QUESTION = re.compile(r"([0-9]+): ?(.*)", re.DOTALL)
_POINTS = re.compile(r"[0-9]+([.,][0-9]+)*")  # pandas reads a second 1.0 as 1.0.1
_SHORTEST_ID = 3  # digits; a shorter number may be the lecturer's own numbering
_TOTALS = 3  # columns: the numbers of right and of wrong answers, and the score


@dataclass(frozen=True)
class CanvasColumns:
    """What each column of the file holds."""

    questions: dict[str, str]  # the text of each question, by its heading
    bookkeeping: set[str]  # the headings of the columns that hold no answers
    students: Column | None  # Canvas's own id, by which it imports grades. An anonymous survey has none
    names: Column | None


def canvas_columns(table: Table) -> CanvasColumns | None:
    """None if the table is not one of Canvas's."""
    headings = list(table.columns)
    as_written = [table.repeats.get(heading, heading) for heading in headings]
    positions = [position for position, pair in enumerate(pairwise(as_written)) if _is_question(*pair)]
    if not positions:
        return None
    before, after = headings[: positions[0]], headings[positions[-1] + 2 :]
    has_ids = len(before) > 1 and fold(before[1]) == "id"
    return CanvasColumns(
        questions={headings[position]: as_written[position].partition(":")[2].strip() for position in positions},
        bookkeeping={*before, *(headings[position + 1] for position in positions), *after[:_TOTALS]},
        students=table.columns[before[1]] if has_ids else None,
        names=table.columns[before[0]] if has_ids else None,
    )


def without_question_id(heading: str) -> str:
    """The heading less Canvas's number. This serves a file from which the columns of points have been deleted."""
    question = _QUESTION.fullmatch(heading)
    return question[2] if question and len(question[1]) >= _SHORTEST_ID else heading


def _is_question(heading: str, following: str) -> bool:
    """Whether two headings are those of a question and its points. A spreadsheet saves the heading 1.0 as 1."""
    if not (_QUESTION.fullmatch(heading) and _POINTS.fullmatch(following)):
        return False
    return without_question_id(heading) != heading or following.endswith(".0")
