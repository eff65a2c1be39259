"""Rows of totals or averages under a table, which are neither examples nor students.

A label alone proves nothing: Media is a temperature, and Total may be a class. So a row also needs figures that
sum up the rows above, or a shape that those rows do not have.
"""

import re
from dataclasses import replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from nbexplain.base.errors import InputError, Note, fault, listing
from nbexplain.exact.closed import rational
from nbexplain.exact.numerals import read_number
from nbexplain.tables.frames import ArrayColumn
from nbexplain.tables.labels import tidy, unaccented
from nbexplain.tables.table import Column, Table

_LAST_ROWS = 200  # that are looked at
_LONGEST_LABEL = 60
_FEWEST_MEASUREMENTS = 5  # distinct numbers; fewer may be codes, beside which a word is one more code
_SUMMARY = re.compile(
    r"((grand?|overall|column|class|group|sub)[ -]?)?"
    r"(total(s|es)?|sum(s|as?|atori[ao])?|σ|∑|promedios?|averages?|avg|means?|medias?)"
    r"( (general(es)?|global|total|final|result|resultado|(of|del?) .+|\(.+\)|=? ?\d+))?"
)
# These count only below a row that is sure, since Max is more often a student.
_STATISTIC = re.compile(r"m(ax|in)(imum|imo)?|mediana?|mod[ae]|count|n|recuento|cuenta|sd|std.*|desv.*|varian(ce|za)")
_ALSO_NAMES = ("media", "suma")
_MIDDLES = ("media", "average", "mean", "promedio")
_SCALE = re.compile(r"(muy |very )?(alt[ao]|baj[ao]|high|low|good|bad|poor|buen[ao]|mal[ao]|larga|corta|grande)")
_FIGURE = re.compile(r"=.*|#.*[!?]|(n ?= ?)?[-+−$€£( ]*[.,]?\d[^@]*")
_BLANK = ("", "-", "–", "—")


def without_totals(table: Table) -> Table:
    """The table less its last rows of totals, with a note. A row that may be either gets a note or an error."""
    suspects = _suspects(table)
    is_body = np.ones(len(table), bool)
    is_body[list(suspects)] = False
    if not suspects or not is_body.any():
        return table
    body = {name: _ColumnAbove(column.take(is_body)) for name, column in table.columns.items()}
    last_of_body = np.flatnonzero(is_body)[-1]
    totals: list[int] = []
    notes = []
    for at, labelled in suspects.items():
        row = _SuspectRow(table, at, labelled, body)
        if totals or (at > last_of_body and row.is_totals):
            totals.append(at)
        elif not row.is_summary or row.is_value:
            continue
        elif row.is_misshapen and (at > last_of_body or row.label not in _ALSO_NAMES):
            raise fault(table.place(at), "table_totals", label=row.typed)
        elif at > last_of_body:
            notes.append(Note("totals_kept", place=table.place_in_note(at), label=row.typed))
    if totals:
        labels = listing(tidy(suspects[at].cell(at)) for at in totals)
        notes.append(Note("totals_left_out", count=len(totals), place=table.place_in_note(totals[0]), labels=labels))
        table = table.take(np.delete(np.arange(len(table)), totals))
    return replace(table, notes=(*table.notes, *notes))


def _suspects(table: Table) -> dict[int, Column]:
    """The rows that have a label such as Total and no other word, each with the column of its label."""
    suspects = _labelled(table, _SUMMARY, first=max(0, len(table) - _LAST_ROWS))
    if suspects:
        below = _labelled(table, _STATISTIC, first=min(suspects))
        suspects |= {row: column for row, column in below.items() if not _is_repeated(column, row)}
    return dict(sorted(suspects.items()))


def _labelled(table: Table, labels: re.Pattern[str], first: int) -> dict[int, Column]:
    texts = [column for column in table.columns.values() if not isinstance(column, ArrayColumn)]
    found: dict[int, Column] = {}
    for column in texts:
        codes = column.codes[first:]
        if matching := [code for code in set(codes.tolist()) if _is_label(column.cells[code], labels)]:
            for row in (first + np.flatnonzero(np.isin(codes, matching))).tolist():
                found.setdefault(row, column)
    return {
        row: labelled
        for row, labelled in found.items()
        if all(_is_label(column.cell(row), labels) or not _is_word(column.cell(row)) for column in texts)
    }


class _ColumnAbove:
    """A column, over the rows that are surely data."""

    def __init__(self, column: Column) -> None:
        self.column = column

    @cached_property
    def spellings(self) -> set[str]:
        return set(map(_plain, self.column.cells))

    @cached_property
    def is_full(self) -> bool:
        return self.spellings.isdisjoint(_BLANK)

    @cached_property
    def is_words(self) -> bool:
        return all(map(_is_word, self.column.cells))

    @cached_property
    def numbers(self) -> list[Fraction]:
        values = [_number(cell) for cell in self.column.cells]
        return [value for code in self.column.codes.tolist() if (value := values[code]) is not None]

    def is_summed_up_by(self, cell: str) -> bool:
        """Whether the cell is the sum or the mean to its own decimals, and is more than an ordinary value."""
        figure, numbers = _number(cell), self.numbers
        if figure is None or len(numbers) < 2:
            return False
        decimals = re.search(r"[.,](\d+)", cell)
        slack = Fraction(1, 2 * 10 ** (len(decimals[1]) if decimals else 0)) / (100 if "%" in cell else 1)
        added, low, high = sum(numbers, Fraction()), min(numbers), max(numbers)
        is_sum = abs(figure - added) <= slack and not low - slack <= figure <= high + slack
        return is_sum or (abs(figure - added / len(numbers)) <= slack and low + slack < figure < high - slack)

    def is_dwarfed_by(self, cell: str) -> bool:
        figure = _number(cell)
        return figure is not None and bool(self.numbers) and figure >= 2 * max(self.numbers) > 0


class _SuspectRow:
    """A suspect, beside the rows above it."""

    def __init__(self, table: Table, at: int, labelled: Column, body: dict[str, _ColumnAbove]) -> None:
        self.typed = tidy(labelled.cell(at))
        self.label = _plain(self.typed)
        self.is_summary = _SUMMARY.fullmatch(self.label) is not None
        self.is_repeated = _is_repeated(labelled, at)
        self.own = body[labelled.name]
        cells = [(column.cell(at).strip(), body[name]) for name, column in table.columns.items()]
        self.others = [(cell, above) for cell, above in cells if not _is_label(cell)]
        self.figures = [(cell, above) for cell, above in self.others if cell not in _BLANK]

    @property
    def is_totals(self) -> bool:
        if not self.is_summary or not self.others:
            return False
        if self.is_value:
            return self.is_misshapen and self.adds_up
        if self.adds_up:
            return True
        if self.label in _ALSO_NAMES:
            return False
        has_gap = any(cell in _BLANK and above.is_full for cell, above in self.others)
        return self.is_misshapen or has_gap or all(above.is_dwarfed_by(cell) for cell, above in self.figures)

    @property
    def is_value(self) -> bool:
        """Whether the label is an ordinary value of its column."""
        on_a_scale = self.label in _MIDDLES and any(map(_SCALE.fullmatch, self.own.spellings))
        return on_a_scale or self.label in self.own.spellings or (self.is_repeated and not self.is_misshapen)

    @property
    def is_misshapen(self) -> bool:
        """It has no word where every other row has one, or its label stands among numbers."""
        among_numbers = len(self.own.spellings) >= _FEWEST_MEASUREMENTS and not any(
            map(_is_word, self.own.column.cells)
        )
        return among_numbers or any(above.is_words for _, above in self.others)

    @property
    def adds_up(self) -> bool:
        """Most of its figures do: a column may be constant, or hold a count of rows."""
        agreeing = sum(above.is_summed_up_by(cell) for cell, above in self.figures)
        return agreeing > 0 and 2 * agreeing >= len(self.figures)


def _plain(cell: str) -> str:
    return unaccented(cell).strip("*_:. ")


def _is_label(cell: str, labels: re.Pattern[str] = _SUMMARY) -> bool:
    return len(cell) < _LONGEST_LABEL and not cell[:1].isdigit() and labels.fullmatch(_plain(cell)) is not None


def _is_repeated(column: Column, row: int) -> bool:
    return int(np.count_nonzero(column.codes == column.codes[row])) > 1


def _is_word(cell: str) -> bool:
    bare = cell.strip("*_ ")
    return bare not in _BLANK and not _FIGURE.fullmatch(bare)


def _number(cell: str) -> Fraction | None:
    try:
        value = rational(read_number(cell.strip("*_$€£ "), ","))
    except InputError:
        return None
    return Fraction(value.p, value.q)
