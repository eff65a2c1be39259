"""A table of text. Each column stores its distinct cells once, and a code for each row."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, islice
from typing import TypeAlias

import numpy as np

from nbexplain.base.errors import InputError, Note, Phrase, Place, input_error, line_place, truncate, unknown_name_error
from nbexplain.exact.numerals import DecimalSign
from nbexplain.tables.cells import certain_decimal_sign, numbers_in
from nbexplain.tables.labels import Labels, tidy

_CELLS_SAMPLED = 200  # for a column's decimal sign


class Column:
    """A named column. The rows b, a, b are stored as `cells` = ["b", "a"] and `codes` = [0, 1, 0]."""

    holds_labels = False  # whether its source says that even its numbers are labels, as a pandas Categorical does

    def __init__(self, name: str, codes: np.ndarray, cells: list[str], *, holds_labels: bool = False) -> None:
        self.name = name
        self.holds_labels = holds_labels
        self._codes_and_cells = codes, cells

    @property
    def codes(self) -> np.ndarray:
        return self._codes_and_cells[0]

    @property
    def cells(self) -> list[str]:
        return self._codes_and_cells[1]

    def cell(self, row: int) -> str:
        return self.cells[self.codes[row]]

    def first_row(self, code: int) -> int:
        return int(np.argmax(self.codes == code))

    def take(self, rows: np.ndarray) -> "Column":
        """A column of just these rows, coded anew so that its cells are still in order of first appearance."""
        present, first_rows, codes = np.unique(self.codes[rows], return_index=True, return_inverse=True)
        order = np.argsort(first_rows)
        cells = [self.cells[code] for code in present[order]]
        return Column(self.name, np.argsort(order)[codes], cells, holds_labels=self.holds_labels)

    def decimal_sign(self) -> DecimalSign | None:
        """The decimal sign that the column shows, if most of its first cells with a point or comma are numbers."""
        sample = list(islice((cell for cell in self.cells if "," in cell or "." in cell), _CELLS_SAMPLED))
        numbers = list(filter(None, map(numbers_in, sample)))
        return certain_decimal_sign(chain(*numbers)) if 2 * len(numbers) > len(sample) else None


# What the readers of files give. A plain tuple is quicker to make, a million times, than a named one.
NumberedRow: TypeAlias = tuple[int, list[str]]  # a row's line in the file, and its cells
RowBlock: TypeAlias = tuple[np.ndarray, list[Column]]  # the lines of several rows, and their cells by column


@dataclass(frozen=True)
class Table:
    """Columns by name, with what their source said about them."""

    source: Place
    columns: dict[str, Column]
    lines: np.ndarray  # the number of each row in the source
    unit: str = "line"  # what those numbers count: "line" in text, and "row" in a workbook or a DataFrame
    decimal_sign: DecimalSign | None = None  # if the user has named it
    points_may_group: bool = False  # whether 1.000 may be a thousand, as in a file with semicolons
    declared: dict[str, list[str] | None] = field(default_factory=dict)  # by ARFF: the values, or None for numeric
    notes: tuple[Note, ...] = ()
    repeats: dict[str, str] = field(default_factory=dict)  # a column that we named "1.0 (2)" → its heading, "1.0"
    signs_shown: frozenset[DecimalSign] = frozenset()  # the decimal signs of all columns, even those later dropped
    formulas: frozenset[str] = frozenset()  # the cells that are formulas for which a workbook holds no value

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def is_from_text(self) -> bool:
        """Whether every cell was typed. Otherwise some may be stored numbers, which we write with a decimal point."""
        return self.unit == "line"

    @cached_property
    def names(self) -> Labels:
        """The names of the columns. Letter case counts only if two of them differ in nothing else."""
        return Labels(self.columns, case_sensitive=len(Labels(self.columns)) < len(self.columns))

    def column(self, name: str) -> Column:
        spelling = self.names.find(name)
        if spelling is None:
            raise unknown_name_error(self.source, "column", name, self.names)
        return self.columns[spelling]

    def place(self, row: int) -> Place:
        return line_place(self.source, int(self.lines[row]), self.unit)

    def place_in_note(self, row: int) -> Phrase:
        """The row's place as one phrase, since a report takes a tuple among a note's details for finished text."""
        return Phrase("place.table_whole", place=self.place(row))

    def fault(self, column: Column, code: int, key: str, /, **details: object) -> InputError:
        """An error about a cell, at the first row that holds it. Its phrase may use {cell} and {column}."""
        cell = truncate(tidy(column.cells[code]))
        return input_error(self.place(column.first_row(code)), key, cell=cell, column=column.name, **details)

    def with_signs_shown(self) -> "Table":
        signs = (column.decimal_sign() for column in self.columns.values())
        return replace(self, signs_shown=frozenset(sign for sign in signs if sign))

    def without(self, names: Sequence[str]) -> "Table":
        dropped = {self.column(name).name for name in names}
        return replace(self, columns={name: column for name, column in self.columns.items() if name not in dropped})

    def take(self, rows: np.ndarray) -> "Table":
        columns = {name: column.take(rows) for name, column in self.columns.items()}
        return replace(self, columns=columns, lines=self.lines[rows])


def column_place(place: Place, name: str) -> Place:
    """A place such as "data.csv, line 4, column Wind"."""
    return place, Phrase("place.column", name=name)
