"""Columns that tell rows apart and say nothing of their class: row numbers, ids and dates."""

import re

import numpy as np

from nbexplain.errors import Note
from nbexplain.tables.cells import read_amount
from nbexplain.tables.frames import ArrayColumn
from nbexplain.tables.labels import unaccented
from nbexplain.tables.table import Column, Table

_DATE = re.compile(r"(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/. ](\d\d?|[^\W\d]{3,10})[-/. ]\d\d(\d\d)?)([ T]\d\d?:.*)?")
_ID_HEADING = re.compile(r"(.*[ _.-])?id([ _.-].*)?|[rt]id|#|n\.?[º°]|index|indice|row|fila|unnamed: 0")
_CAMEL_CASE_ID = re.compile(r".*[a-z](Id|ID)|(id|ID|Id)[A-Z][a-z].*")
_NUMBERED = re.compile(r"(\D*)(\d{1,18})")
_SAMPLE = 50  # cells that are looked at, to tell dates or words from numbers
_ROWS_FOR_A_COUNTER = 5  # 1, 2, 3, … in the first column, or D1, D2, D3, … in any
_ROWS_FOR_ANY_ID = 10  # distinct words, or consecutive numbers in any order


def is_identifier(table: Table, column: Column) -> bool:
    """Whether the column has another value in every row, and is headed or filled as ids are."""
    rows = len(table)
    if rows < 2 or not _is_distinct(column, rows):
        return False
    if _ID_HEADING.fullmatch(unaccented(column.name)) or _CAMEL_CASE_ID.fullmatch(column.name) or _holds_dates(column):
        return True
    prefix, numbers = _numbering(column)
    if len(numbers) and numbers.max() - numbers.min() == rows - 1:
        is_first = column is next(iter(table.columns.values()))
        counts_from_the_top = numbers[0] in (0, 1) and bool((np.diff(numbers) == 1).all())
        is_counter = bool(prefix) or (is_first and counts_from_the_top)
        return rows >= (_ROWS_FOR_A_COUNTER if is_counter else _ROWS_FOR_ANY_ID)
    return rows >= _ROWS_FOR_ANY_ID and not any(map(read_amount, _sample(column)))


def identifier_note(table: Table, column: Column) -> Note | None:
    """A note if the column looks like a date or an id, which make poor features."""
    if _holds_dates(column):
        return Note("looks_like_date", feature=column.name)
    return Note("looks_like_id", feature=column.name) if is_identifier(table, column) else None


def _is_distinct(column: Column, rows: int) -> bool:
    if not isinstance(column, ArrayColumn):
        return len(column.cells) == rows
    top = column.array[:_SAMPLE]
    return (
        bool((top == np.rint(top)).all()) and len(np.unique(top)) == len(top) and len(np.unique(column.array)) == rows
    )


def _sample(column: Column) -> list[str]:
    if isinstance(column, ArrayColumn):
        return [column.cell(row) for row in range(min(len(column.array), _SAMPLE))]
    return [cell.strip() for cell in column.cells[:_SAMPLE] if cell.strip()]


def _holds_dates(column: Column) -> bool:
    cells = _sample(column)
    return bool(cells) and all(map(_DATE.fullmatch, cells))


def _numbering(column: Column) -> tuple[str, np.ndarray]:
    """The "D" and the numbers of a column of D1, D2, D3. There are no numbers if it has other cells."""
    if isinstance(column, ArrayColumn):
        return "", column.array
    prefixes, numbers = set(), []
    for cell in column.cells:
        if (parts := _NUMBERED.fullmatch(cell.strip())) is None:
            return "", np.empty(0)
        prefixes.add(parts[1])
        numbers.append(int(parts[2]))
    prefix = prefixes.pop()
    is_currency = prefix and read_amount(column.cells[0])
    return prefix, np.empty(0) if prefixes or is_currency else np.array(numbers)
