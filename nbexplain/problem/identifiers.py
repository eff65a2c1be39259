"""Columns that tell rows apart and say nothing of their class: row numbers, ids and dates."""

import re
import unicodedata

import numpy as np

from nbexplain.base.errors import Note
from nbexplain.base.words import cached_by_vocabulary, in_each_language
from nbexplain.tables.cells import read_amount
from nbexplain.tables.frames import ArrayColumn
from nbexplain.tables.labels import unaccented
from nbexplain.tables.table import Column, Table

_DATE = re.compile(r"(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/. ](\d\d?|[^\W\d]{3,10})[-/. ]\d\d(\d\d)?)([ T]\d\d?:.*)?")
_WORD = re.compile(r"[A-Z]?[a-zº°]+|[A-Z]+(?![a-z])|#")  # "PassengerId" has two
_NUMBERED = re.compile(r"(\D*)(\d{1,18})")
_SAMPLE_SIZE = 50  # cells that are looked at, to tell dates or words from numbers
_ROWS_FOR_A_COUNTER = 5  # 1, 2, 3, … in the first column, or D1, D2, D3, … in any
_ROWS_FOR_ANY_ID = 10  # distinct words, consecutive numbers, or 1 to N in any order
_ROWS_FOR_EACH_REPEAT = 10  # a column that is headed as an id may have a few rows twice


def is_identifier(table: Table, column: Column) -> bool:
    """Whether the column has another value in every row, and is headed or filled as ids are."""
    rows, repeats = len(table), _repeats(column)
    if rows < 2 or repeats is None or repeats > max(1, rows // _ROWS_FOR_EACH_REPEAT):
        return False
    words = _words_of_heading(column.name)
    is_measure = not _heading_words("measure").isdisjoint(words)
    has_id_word = not _heading_words("id").isdisjoint(words)
    is_headed_as_id = (has_id_word and not is_measure) or (len(words) == 1 and words[0] in _heading_words("id_alone"))
    if is_headed_as_id and (not repeats or rows >= _ROWS_FOR_A_COUNTER):
        return True
    if repeats:
        return False
    prefix, numbers = _numbering(column)
    if _holds_dates(column) or (prefix and rows >= _ROWS_FOR_A_COUNTER):
        return True
    if not len(numbers) or prefix:
        return rows >= _ROWS_FOR_ANY_ID and not any(map(read_amount, _sample(column)))
    if is_measure or numbers.max() - numbers.min() != rows - 1:
        return False
    starts_at_one, is_in_order = numbers.min() in (0, 1), bool((np.diff(numbers) == 1).all())
    if starts_at_one and is_in_order and column is next(iter(table.columns.values())):
        return rows >= _ROWS_FOR_A_COUNTER
    return rows >= _ROWS_FOR_ANY_ID and (starts_at_one or is_in_order)


def _words_of_heading(heading: str) -> list[str]:
    """The words in lower case and without accents: "PassengerId" gives passenger and id."""
    letters = (character for character in unicodedata.normalize("NFD", heading) if not unicodedata.combining(character))
    return [word.lower() for word in _WORD.findall("".join(letters))]


@cached_by_vocabulary
def _heading_words(meaning: str) -> frozenset[str]:
    """One list under [heading_words], in every language."""
    lists = in_each_language(f"heading_words.{meaning}")
    return frozenset(unaccented(word) for words in lists for word in words.split(" | "))


def identifier_note(table: Table, column: Column) -> Note | None:
    """A note if the column looks like a date or an id, which make poor features."""
    if _holds_dates(column):
        return Note("looks_like_date", feature=column.name)
    return Note("looks_like_id", feature=column.name) if is_identifier(table, column) else None


def _repeats(column: Column) -> int | None:
    """How many rows repeat an earlier value. None for a column that is plainly no id, such as one of decimals."""
    if isinstance(column, ArrayColumn):
        top = column.array[:_SAMPLE_SIZE]
        may_be_id = (top == np.rint(top)).all() and 2 * len(np.unique(top)) > len(top)
        return len(column.array) - len(np.unique(column.array)) if may_be_id else None
    amounts = filter(None, map(read_amount, _sample(column)))
    is_measured = any(not amount.number.isdecimal() for amount in amounts)
    return None if is_measured else len(column.codes) - len(column.cells)


def _sample(column: Column) -> list[str]:
    if isinstance(column, ArrayColumn):
        return [column.cell(row) for row in range(min(len(column.array), _SAMPLE_SIZE))]
    return [cell.strip() for cell in column.cells[:_SAMPLE_SIZE] if cell.strip()]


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
