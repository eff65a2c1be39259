"""Finding the header among the first rows of a file, by the name of a column that the table must have."""

from collections.abc import Sequence
from dataclasses import dataclass

from nbexplain.base.errors import InputError, Phrase, Place, input_error, unknown_name_error
from nbexplain.tables.labels import Labels, tidy
from nbexplain.tables.table import NumberedRow

HEADER_WITHIN = 100  # lines from the top


@dataclass(frozen=True)
class HeaderRule:
    """How a table's header is recognised, and what it may hold."""

    wanted: Labels  # the header names one of these. If they are case-sensitive, so are the table's names
    may_repeat: bool = False  # whether a repeated heading is numbered, as in "1.0 (2)", instead of being an error


def find_header(candidates: Sequence[NumberedRow], wanted: Labels) -> NumberedRow | None:
    """Of the rows that name a wanted column, the first with the most filled cells. A title may name the column too."""
    naming = [row for row in candidates if any(wanted.find(cell) for cell in row[1])]
    fullest = min(naming, key=lambda row: (-_count_filled(row[1]), row[0]), default=None)
    if fullest is None:
        return None

    def shape(cells: list[str]) -> tuple[int, int]:
        """The positions of the wanted name and of the last filled cell."""
        filled = [position for position, cell in enumerate(cells) if cell.strip()]
        return next(position for position in filled if wanted.find(cells[position])), filled[-1]

    # A row of data can be fuller than the header and name the column too: "1,win,spam" under ",word,spam".
    # So an earlier row of the same shape wins.
    earlier = [row for row in naming if row[0] < fullest[0] and _count_filled(row[1]) > 1]
    return next((row for row in earlier if shape(row[1]) == shape(fullest[1])), fullest)


def no_header_error(source: Place, rows: Sequence[list[str]], wanted: Labels) -> InputError:
    """The error for a file in which no row names a wanted column. It lists the names of the fullest row."""
    fullest = max(rows, key=_count_filled, default=[])
    if not _count_filled(fullest):
        return input_error(source, "table_empty")
    if any("\0" in cell for cells in rows for cell in cells):
        return input_error(source, "not_text")
    advice = Phrase("advice.table_separators") if _count_filled(fullest) == 1 else None
    return unknown_name_error(source, "column", wanted[0], filter(None, map(tidy, fullest)), advice)


def _count_filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)
