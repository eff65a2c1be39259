"""A table of text, each column stored as codes into its distinct cells."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, count, islice
from typing import TypeAlias

import numpy as np

from nbexplain.base import limits
from nbexplain.base.errors import InputError, Note, Phrase, Place, clipped, fault, line_of, require, unknown_name
from nbexplain.exact.numerals import DecimalSign
from nbexplain.tables.cells import certain_decimal_sign, numbers_in
from nbexplain.tables.labels import Labels, fold, tidy

Line: TypeAlias = tuple[int, list[str]]  # its number in the file, and its cells
_CELLS_SAMPLED = 200


class Column:
    """`cells` are the distinct texts in order of first appearance; `codes` says which one each row holds."""

    holds_labels = False  # its source says that even its numbers are labels, as a pandas Categorical does

    def __init__(self, name: str, codes: np.ndarray, cells: list[str], *, holds_labels: bool = False) -> None:
        self.name = name
        self.holds_labels = holds_labels
        self.coded = codes, cells

    @property
    def codes(self) -> np.ndarray:
        return self.coded[0]

    @property
    def cells(self) -> list[str]:
        return self.coded[1]

    def cell(self, row: int) -> str:
        return self.cells[self.codes[row]]

    def first_row(self, code: int) -> int:
        return int(np.argmax(self.codes == code))

    def take(self, rows: np.ndarray) -> "Column":
        present, first, codes = np.unique(self.codes[rows], return_index=True, return_inverse=True)
        order = np.argsort(first)
        cells = [self.cells[code] for code in present[order]]
        return Column(self.name, np.argsort(order)[codes], cells, holds_labels=self.holds_labels)

    def decimal_sign(self) -> DecimalSign | None:
        """The decimal sign that the column's numbers show, if they are most of its first cells."""
        marked = list(islice((cell for cell in self.cells if "," in cell or "." in cell), _CELLS_SAMPLED))
        numbers = list(filter(None, map(numbers_in, marked)))
        return certain_decimal_sign(chain(*numbers)) if 2 * len(numbers) > len(marked) else None


Block: TypeAlias = tuple[np.ndarray, list[Column]]  # the numbers of some lines, and their cells


@dataclass(frozen=True)
class Table:
    source: Place
    columns: dict[str, Column]
    lines: np.ndarray  # where each row is in the source
    unit: str = "line"
    decimal_sign: DecimalSign | None = None  # if the user has named it
    points_may_group: bool = False  # a file with semicolons may write a thousand as 1.000
    declared: dict[str, list[str] | None] = field(default_factory=dict)  # by ARFF: the values, or None for numeric
    notes: tuple[Note, ...] = ()
    repeats: dict[str, str] = field(default_factory=dict)  # a column that we named "1.0 (2)" → its heading, "1.0"
    signs_shown: frozenset[DecimalSign] = frozenset()  # by its columns, those that are later left out included
    formulas: frozenset[str] = frozenset()  # the cells that are formulas for which a workbook holds no value

    def __len__(self) -> int:
        return len(self.lines)

    @cached_property
    def names(self) -> Labels:
        return Labels(self.columns, case_sensitive=len(Labels(self.columns)) < len(self.columns))

    def column(self, name: str) -> Column:
        found = self.names.find(name)
        if found is None:
            raise unknown_name(self.source, "column", name, self.names)
        return self.columns[found]

    def place(self, row: int) -> Place:
        return line_of(self.source, int(self.lines[row]), self.unit)

    def place_in_note(self, row: int) -> Phrase:
        """As one phrase, since a report takes a tuple for text that is already worded."""
        return Phrase("place.table_whole", place=self.place(row))

    def fault(self, column: Column, code: int, key: str, /, **details: object) -> InputError:
        """An error about a cell, placed where it first appears. Its phrase may use {cell} and {column}."""
        cell = clipped(tidy(column.cells[code]))
        return fault(self.place(column.first_row(code)), key, cell=cell, column=column.name, **details)

    def with_signs_shown(self) -> "Table":
        signs = (column.decimal_sign() for column in self.columns.values())
        return replace(self, signs_shown=frozenset(sign for sign in signs if sign))

    def without(self, names: Sequence[str]) -> "Table":
        dropped = {self.column(name).name for name in names}
        return replace(self, columns={name: column for name, column in self.columns.items() if name not in dropped})

    def take(self, rows: np.ndarray) -> "Table":
        columns = {name: column.take(rows) for name, column in self.columns.items()}
        return replace(self, columns=columns, lines=self.lines[rows])


@dataclass(frozen=True)
class HeaderRule:
    """How a table's header is found, and what it may hold."""

    wanted: Labels  # the header names one of these. If they are case-sensitive, so are the table's names
    may_repeat: bool = False  # a repeated heading is numbered, as in "1.0 (2)", where it would be an error


def column_of(place: Place, name: str) -> Place:
    return place, Phrase("place.column", name=name)


def build(
    source: Place,
    header: Line,
    body: Iterator[Line],
    rule: HeaderRule,
    unit: str = "line",
    blocks: Iterable[Block] = (),
) -> Table:
    """A table from its lines, after any `blocks` of them that are known to be regular.

    Empty rows and columns are dropped. A ragged row or a repeated header is an error.
    """
    header_line, names = header[0], [tidy(name) for name in header[1]]
    while not names[-1]:
        names.pop()
    limits.within(limits.COLUMNS, len(names), "columns", source)
    headings, names = names, _distinct_names(names, rule, line_of(source, header_line, unit))
    repeats = {name: heading for name, heading in zip(names, headings, strict=True) if name != heading}
    columns, lines = _encode(source, names, blocks, _rectangular(body, len(names), source, unit))
    table = Table(source, {column.name: column for column in columns if column.name}, lines, unit, repeats=repeats)
    for position, column in enumerate(columns):
        if not column.name and any(map(str.strip, column.cells)):
            if any(names[:position]) or not _may_be_an_index(column):
                raise fault(line_of(source, header_line, unit), "column_unnamed", number=position + 1)
            table = replace(table, notes=(Note("unnamed_column", source=source),))
    _check_single_header(table)
    return table


def _may_be_an_index(column: Column) -> bool:
    """Whether a column has a name or number for most rows, as the first that pandas and R write has."""
    return 2 * len(column.cells) > len(column.codes) or all(cell.strip().isdecimal() for cell in column.cells)


def _distinct_names(headings: list[str], rule: HeaderRule, place: Place) -> list[str]:
    """A name for each column: its heading, with a number after it if the heading is repeated."""
    taken = Labels(headings, case_sensitive=rule.wanted.case_sensitive)
    times: Counter[str] = Counter()
    names = []
    for heading in headings:
        key, name = taken.key(heading), heading
        times[key] += 1
        if heading and times[key] > 1:
            require(rule.may_repeat, place, "column_twice", name=clipped(heading))
            while (name := f"{heading} ({times[key]})") in taken:
                times[key] += 1
        names.append(name)
    return names


def _rectangular(body: Iterator[Line], width: int, source: Place, unit: str) -> Iterator[Line]:
    for line in body:
        cells = line[1]
        if not (cells and cells[0].strip()) and not "".join(cells).strip():
            continue
        if len(cells) != width:
            if cells[0].strip() == "```":  # the end of a Markdown code block round the table
                continue
            if len(cells) < width or "".join(cells[width:]).strip():
                raise fault(line_of(source, line[0], unit), "table_ragged", cells=len(cells), width=width)
            del cells[width:]
        yield line


def _encode(
    source: Place, names: list[str], blocks: Iterable[Block], body: Iterator[Line]
) -> tuple[list[Column], np.ndarray]:
    """Code the cells a few rows at a time, so that the text of the whole table is never held."""
    books: list[dict[str, int]] = [defaultdict(count().__next__) for _ in names]
    codes: list[list[np.ndarray]] = [[np.empty(0, np.int32)] for _ in names]
    lines, rows_read = [np.empty(0, np.int64)], 0
    for numbers, columns in chain(blocks, _blocks_of(body)):
        lines.append(numbers)
        for book, parts, column in zip(books, codes, columns, strict=True):
            parts.append(np.fromiter(map(book.__getitem__, column.cells), np.int32, len(column.cells))[column.codes])
        rows_read += len(numbers)
        limits.within(limits.CELLS, rows_read * len(names), "cells", source)
        limits.within(limits.DISTINCT_CELLS, sum(map(len, books)), "distinct_cells", source)
    columns = [Column(name, np.concatenate(codes.pop(0)), list(book)) for name, book in zip(names, books, strict=True)]
    return columns, np.concatenate(lines)


def _blocks_of(body: Iterator[Line]) -> Iterator[Block]:
    while chunk := list(islice(body, 256)):
        numbers, rows = zip(*chunk, strict=True)
        each = np.arange(len(rows))
        yield np.array(numbers), [Column("", each, list(cells)) for cells in zip(*rows, strict=True)]


def _check_single_header(table: Table) -> None:
    again = np.ones(len(table), bool)
    for name, column in table.columns.items():
        wanted = fold(table.repeats.get(name, name))
        codes = [code for code, cell in enumerate(column.cells) if len(cell) >= len(wanted) and fold(cell) == wanted]
        if not codes:
            return
        again &= np.isin(column.codes, codes)
    if again.any() and len(table.columns) > 1:
        raise fault(table.place(int(again.argmax())), "table_header_again")


def find_header(candidates: Sequence[Line], wanted: Labels) -> Line | None:
    """The first of the fullest rows that name a wanted column; a title may name it too."""
    holding = [line for line in candidates if any(wanted.find(cell) for cell in line[1])]
    fullest = min(holding, key=lambda line: (-filled(line), line[0]), default=None)
    if fullest is None:
        return None

    def shape(line: Line) -> tuple[int, int]:
        """Where the wanted name is, and where the last filled cell is."""
        positions = [position for position, cell in enumerate(line[1]) if cell.strip()]
        return next(position for position in positions if wanted.find(line[1][position])), positions[-1]

    # Below a header with a gap, such as ",word,spam", the row "1,win,spam" is fuller and is still no header.
    alike = (line for line in holding if line is fullest or (filled(line) > 1 and shape(line) == shape(fullest)))
    return min(alike, key=lambda line: (line[0], line is not fullest))


def filled(line: Line) -> int:
    return sum(bool(cell.strip()) for cell in line[1])


def no_header(source: Place, candidates: Sequence[Line], wanted: Labels) -> InputError:
    widest = max(candidates, key=filled, default=(0, []))
    if not filled(widest):
        return fault(source, "table_empty")
    if any("\0" in cell for _, cells in candidates for cell in cells):
        return fault(source, "not_text")
    advice = Phrase("advice.table_separators") if filled(widest) == 1 else None
    return unknown_name(source, "column", wanted[0], filter(None, map(tidy, widest[1])), advice)
