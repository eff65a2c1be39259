"""Rows of totals or averages under a table, which are neither examples nor students.

A label alone proves nothing: Average may be a grade, and Total a class. So a row also needs figures that sum up the
rows above, or a shape that those rows do not have. docs/data.md lists the cases.
"""

import re
from dataclasses import replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from nbexplain.base import words
from nbexplain.base.errors import InputError, Note, input_error, join_names
from nbexplain.exact.closed import rational
from nbexplain.exact.numerals import read_number
from nbexplain.tables.cells import pattern_with_words
from nbexplain.tables.frames import ArrayColumn
from nbexplain.tables.labels import tidy, unaccented
from nbexplain.tables.table import Column, Table

_ROWS_EXAMINED = 200  # from the end
_LONGEST_LABEL = 60
_FEWEST_MEASUREMENTS = 5  # distinct numbers; fewer may be codes, beside which a word is one more code
_TOTALS_LABEL = (
    r"(<table_before_totals>[ -]?)?(<table_totals>|σ|∑)( (<table_after_totals>|<table_of> .+|\(.+\)|=? ?\d+))?"
)
_STATISTIC_LABEL = "<table_statistics>|<table_statistic_stems>.*"
_END_OF_SCALE = "(<table_very> )?<table_scale_ends>"
_FIGURE = re.compile(r"=.*|#.*[!?]|(n ?= ?)?[-+−$€£( ]*[.,]?\d[^@]*")  # a formula, an error, or a number and any text
_BLANKS = ("", "-", "–", "—")


def without_totals(table: Table) -> Table:
    """The table less its last rows of totals, with a note. A row that may be data or totals gets a note or an error."""
    suspects = _suspect_rows(table)
    is_data = np.ones(len(table), bool)
    is_data[list(suspects)] = False
    if not suspects or not is_data.any():
        return table
    data = {name: _DataColumn(column.take(is_data)) for name, column in table.columns.items()}
    last_data_row = np.flatnonzero(is_data)[-1]
    totals: list[int] = []
    notes = []
    for row, label_column in suspects.items():
        suspect, is_at_end = _SuspectRow(table, row, label_column, data), row > last_data_row
        if totals or (is_at_end and suspect.is_totals):
            totals.append(row)
        elif not suspect.has_totals_label or suspect.label_is_a_value:
            continue
        elif suspect.is_misshapen and (is_at_end or not suspect.label_may_be_a_name):
            raise input_error(table.place(row), "table_totals", label=suspect.typed_label)
        elif is_at_end:
            notes.append(Note("totals_kept", place=table.place_in_note(row), label=suspect.typed_label))
    if totals:
        labels = join_names(tidy(suspects[row].cell(row)) for row in totals)
        notes.append(Note("totals_left_out", count=len(totals), place=table.place_in_note(totals[0]), labels=labels))
        table = table.take(np.delete(np.arange(len(table)), totals))
    return replace(table, notes=(*table.notes, *notes))


def _suspect_rows(table: Table) -> dict[int, Column]:
    """The rows that have a label such as Total and no other word, in order, each with the column of its label."""
    suspects = _rows_labelled(table, _TOTALS_LABEL, first_row=max(0, len(table) - _ROWS_EXAMINED))
    if suspects:  # a statistic counts only below totals, since Max is more often a student
        statistics = _rows_labelled(table, _STATISTIC_LABEL, first_row=min(suspects))
        suspects |= {row: column for row, column in statistics.items() if not _is_repeated(column, row)}
    return dict(sorted(suspects.items()))


def _rows_labelled(table: Table, template: str, first_row: int) -> dict[int, Column]:
    pattern = pattern_with_words(template)
    text_columns = [column for column in table.columns.values() if not isinstance(column, ArrayColumn)]
    label_columns: dict[int, Column] = {}
    for column in text_columns:
        codes = column.codes[first_row:]
        if matching := [code for code in set(codes.tolist()) if _is_label(column.cells[code], pattern)]:
            for row in (first_row + np.flatnonzero(np.isin(codes, matching))).tolist():
                label_columns.setdefault(row, column)

    def has_other_word(row: int) -> bool:
        cells = (column.cell(row) for column in text_columns)
        return any(_is_word(cell) and not _is_label(cell, pattern) for cell in cells)

    return {row: column for row, column in label_columns.items() if not has_other_word(row)}


class _DataColumn:
    """A column, over just the rows that are surely data."""

    def __init__(self, column: Column) -> None:
        self.column = column

    @cached_property
    def plain_cells(self) -> set[str]:
        return set(map(_plain, self.column.cells))

    @cached_property
    def has_no_blank(self) -> bool:
        return self.plain_cells.isdisjoint(_BLANKS)

    @cached_property
    def is_all_words(self) -> bool:
        return all(map(_is_word, self.column.cells))

    @cached_property
    def is_measurements(self) -> bool:
        return len(self.plain_cells) >= _FEWEST_MEASUREMENTS and not any(map(_is_word, self.column.cells))

    @cached_property
    def numbers(self) -> list[Fraction]:
        values = [_number(cell) for cell in self.column.cells]
        return [value for code in self.column.codes.tolist() if (value := values[code]) is not None]

    def has_sum_or_mean(self, cell: str) -> bool:
        """Whether the cell is the column's sum or mean, to the cell's decimals.

        A sum within the column's range does not count, nor a mean at its edge: either could be an ordinary value.
        """
        figure, numbers = _number(cell), self.numbers
        if figure is None or len(numbers) < 2:
            return False
        decimals = re.search(r"[.,](\d+)", cell)
        places = (len(decimals[1]) if decimals else 0) + (2 if "%" in cell else 0)
        tolerance = Fraction(1, 2 * 10**places)
        total, low, high = sum(numbers, Fraction()), min(numbers), max(numbers)
        is_sum = abs(figure - total) <= tolerance and not low - tolerance <= figure <= high + tolerance
        is_mean = abs(figure - total / len(numbers)) <= tolerance and low + tolerance < figure < high - tolerance
        return is_sum or is_mean

    def is_far_below(self, cell: str) -> bool:
        figure = _number(cell)
        return figure is not None and bool(self.numbers) and figure >= 2 * max(self.numbers) > 0


class _SuspectRow:
    """A row with a label such as Total or Max, compared with the rows that are surely data."""

    def __init__(self, table: Table, row: int, label_column: Column, data: dict[str, _DataColumn]) -> None:
        totals_label = pattern_with_words(_TOTALS_LABEL)
        self.typed_label = tidy(label_column.cell(row))
        self.label = _plain(self.typed_label)
        self.label_column = data[label_column.name]
        self.has_totals_label = totals_label.fullmatch(self.label) is not None
        self.label_is_repeated = _is_repeated(label_column, row)
        self.label_may_be_a_name = self.label in words.entries("table_totals_or_names")
        cells = [(column.cell(row).strip(), data[name]) for name, column in table.columns.items()]
        self.other_cells = [(cell, column) for cell, column in cells if not _is_label(cell, totals_label)]
        self.figures = [(cell, column) for cell, column in self.other_cells if cell not in _BLANKS]

    @property
    def is_totals(self) -> bool:
        if not self.has_totals_label or not self.other_cells:
            return False
        if self.label_is_a_value:
            return self.is_misshapen and self.adds_up
        if self.adds_up:
            return True
        if self.label_may_be_a_name:
            return False
        has_unusual_blank = any(cell in _BLANKS and column.has_no_blank for cell, column in self.other_cells)
        return self.is_misshapen or has_unusual_blank or all(column.is_far_below(cell) for cell, column in self.figures)

    @property
    def label_is_a_value(self) -> bool:
        """Whether the label is an ordinary value: other rows have it, or it is Average beside High or Low."""
        values = self.label_column.plain_cells
        is_middle = self.label in words.entries("table_scale_middles")
        if is_middle and any(map(pattern_with_words(_END_OF_SCALE).fullmatch, values)):
            return True
        return self.label in values or (self.label_is_repeated and not self.is_misshapen)

    @property
    def is_misshapen(self) -> bool:
        """Whether the row's label stands among measurements, or the row lacks a word where every other row has one."""
        return self.label_column.is_measurements or any(column.is_all_words for _, column in self.other_cells)

    @property
    def adds_up(self) -> bool:
        """Whether half of the row's figures, at least, are sums or means. Another may be a count of rows."""
        agreeing = sum(column.has_sum_or_mean(cell) for cell, column in self.figures)
        return agreeing > 0 and 2 * agreeing >= len(self.figures)


def _plain(cell: str) -> str:
    """The cell without case, accents or decoration: "**Total:**" is "total"."""
    return unaccented(cell).strip("*_:. ")


def _is_label(cell: str, pattern: re.Pattern[str]) -> bool:
    return len(cell) < _LONGEST_LABEL and not cell[:1].isdigit() and pattern.fullmatch(_plain(cell)) is not None


def _is_repeated(column: Column, row: int) -> bool:
    return int(np.count_nonzero(column.codes == column.codes[row])) > 1


def _is_word(cell: str) -> bool:
    text = cell.strip("*_ ")
    return text not in _BLANKS and not _FIGURE.fullmatch(text)


def _number(cell: str) -> Fraction | None:
    try:
        value = rational(read_number(cell.strip("*_$€£ "), ","))
    except InputError:
        return None
    return Fraction(value.p, value.q)
