"""Building a Table from the header and rows that any of the readers gives."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, count, islice

import numpy as np

from nbexplain.base import limits
from nbexplain.base.errors import Note, Place, input_error, line_place, require, truncate
from nbexplain.tables.header import HeaderRule
from nbexplain.tables.labels import Labels, fold, tidy
from nbexplain.tables.table import Column, NumberedRow, RowBlock, Table

_ROWS_AT_ONCE = 256


def build_table(
    source: Place,
    header: NumberedRow,
    rows: Iterator[NumberedRow],
    rule: HeaderRule,
    unit: str = "line",
    blocks: Iterable[RowBlock] = (),
) -> Table:
    """A table of the `blocks`, which are known to be regular, and then the `rows`.

    Empty rows and columns are dropped. A ragged row or a repeated header is an error.
    """
    header_place, headings = line_place(source, header[0], unit), [tidy(heading) for heading in header[1]]
    while not headings[-1]:
        headings.pop()
    limits.enforce(limits.COLUMNS, len(headings), "columns", source)
    names = _distinct_names(headings, rule, header_place)
    repeats = {name: heading for name, heading in zip(names, headings, strict=True) if name != heading}
    rows = _rectangular_rows(rows, len(names), source, unit)
    columns, lines = _join_blocks(source, names, chain(blocks, _blocks_of(rows)))
    table = Table(source, {column.name: column for column in columns if column.name}, lines, unit, repeats=repeats)
    for position, column in enumerate(columns):
        if not column.name and any(map(str.strip, column.cells)):
            if any(names[:position]) or not _may_be_an_index(column):
                raise input_error(header_place, "column_unnamed", number=position + 1)
            table = replace(table, notes=(Note("unnamed_column", source=source),))
    _check_single_header(table)
    return table


def _may_be_an_index(column: Column) -> bool:
    """Whether a column holds row numbers or mostly distinct names, like the first that pandas and R write."""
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
            require(rule.may_repeat, place, "column_twice", name=truncate(heading))
            while (name := f"{heading} ({times[key]})") in taken:
                times[key] += 1
        names.append(name)
    return names


def _rectangular_rows(rows: Iterator[NumberedRow], width: int, source: Place, unit: str) -> Iterator[NumberedRow]:
    """The rows that are not blank, each with `width` cells. Blank cells past that width are dropped."""
    for row in rows:
        number, cells = row
        if not (cells and cells[0].strip()) and not "".join(cells).strip():  # the first cell is the quick test
            continue
        if len(cells) != width:
            if cells[0].strip() == "```":  # the end of a Markdown code block round the table
                continue
            if len(cells) < width or "".join(cells[width:]).strip():
                raise input_error(line_place(source, number, unit), "table_ragged", cells=len(cells), width=width)
            del cells[width:]
        yield row


def _blocks_of(rows: Iterator[NumberedRow]) -> Iterator[RowBlock]:
    while chunk := list(islice(rows, _ROWS_AT_ONCE)):
        numbers, cells_by_row = zip(*chunk, strict=True)
        codes = np.arange(len(chunk))
        yield np.array(numbers), [Column("", codes, list(cells)) for cells in zip(*cells_by_row, strict=True)]


def _join_blocks(source: Place, names: list[str], blocks: Iterable[RowBlock]) -> tuple[list[Column], np.ndarray]:
    """The whole columns, and the line of each row. Blocks are coded as they come, so the whole text is never held."""
    # Looking up a new cell gives it the next code.
    codebooks: list[dict[str, int]] = [defaultdict(count().__next__) for _ in names]
    code_parts: list[list[np.ndarray]] = [[np.empty(0, np.int32)] for _ in names]
    line_parts, rows_read = [np.empty(0, np.int64)], 0
    for lines, block_columns in blocks:
        line_parts.append(lines)
        for codebook, parts, column in zip(codebooks, code_parts, block_columns, strict=True):
            new_codes = np.fromiter(map(codebook.__getitem__, column.cells), np.int32, len(column.cells))
            parts.append(new_codes[column.codes])
        rows_read += len(lines)
        limits.enforce(limits.CELLS, rows_read * len(names), "cells", source)
        limits.enforce(limits.DISTINCT_CELLS, sum(map(len, codebooks)), "distinct_cells", source)
    columns = [
        Column(name, np.concatenate(code_parts.pop(0)), list(codebook))  # popped, to free each column's parts
        for name, codebook in zip(names, codebooks, strict=True)
    ]
    return columns, np.concatenate(line_parts)


def _check_single_header(table: Table) -> None:
    """Refuse a row that repeats the header, as when two files were joined."""
    is_header = np.ones(len(table), bool)
    for name, column in table.columns.items():
        heading = fold(table.repeats.get(name, name))
        codes = [code for code, cell in enumerate(column.cells) if len(cell) >= len(heading) and fold(cell) == heading]
        if not codes:
            return
        is_header &= np.isin(column.codes, codes)
    if is_header.any() and len(table.columns) > 1:
        raise input_error(table.place(int(is_header.argmax())), "table_header_again")
