"""A problem's table as rows of text, for editing."""

import csv
import io
from dataclasses import dataclass, field
from pathlib import Path

from nbexplain.app.editing.keys import KeyRef
from nbexplain.base import limits
from nbexplain.base.errors import InputError, input_error, require
from nbexplain.tables.header_guess import guess_heading, guess_heading_in_text
from nbexplain.tables.labels import Labels, fold, tidy
from nbexplain.tables.read import ReadOptions, read_inline, read_table
from nbexplain.tables.table import Table

TABLE_KEYS = ("data", "table", "sheet", "encoding")  # which say where the cells are
_NO_NAME = "\N{OBJECT REPLACEMENT CHARACTER}"  # which no column has


@dataclass
class Grid:
    """A table's cells as they were typed. Unlike the library's Table, it may be ragged or otherwise wrong."""

    names: list[str]
    rows: list[list[str]]  # of a table that is too large to edit, only the first
    lines: list[int] = field(default_factory=list)  # where each row is, as errors count them
    separator: str = ","
    declared: dict[str, list[str] | None] = field(default_factory=dict)  # by an ARFF header
    left_out: int = 0  # the number of rows that are not in `rows`

    @staticmethod
    def of(table: Table) -> "Grid":
        columns = list(table.columns.values())
        shown = range(min(len(table), limits.GRID_CELLS // len(columns)))
        return Grid(
            list(table.columns),
            [[column.cell(row).strip() for column in columns] for row in shown],
            [int(table.lines[row]) for row in shown],
            separator=";" if table.points_may_group else ",",  # which bears on how 1.234 is read
            declared=table.declared,
            left_out=len(table) - len(shown),
        )

    def position(self, name: str) -> int | None:
        return Labels(self.names, case_sensitive=True).position(name)

    def values(self, column: int) -> list[str]:
        """A column's distinct values, apart from unknown ones."""
        return list(Labels(row[column] for row in self.rows if row[column].strip() not in ("", "?")))

    def filled_rows(self) -> list[list[str]]:
        return [row for row in self.rows if "".join(row).strip()]

    def write_to(self, problem: KeyRef) -> None:
        """Store the table as the key `table`, even if it was read from a file."""
        require(not self.left_out, "", "app_too_large_to_edit")
        limits.enforce(limits.GRID_CELLS, len(self.rows) * len(self.names), "app_cells", "")
        text = io.StringIO()
        csv.writer(text, delimiter=self.separator, lineterminator="\n").writerows([self.names, *self.rows])
        problem["data"].remove()
        problem["table"].set(text.getvalue())
        for name, values in self.declared.items():
            _declare(problem["features"][name], values)


def _declare(feature: KeyRef, values: list[str] | None) -> None:
    """Store what an ARFF header declares as the feature's keys, since CSV has no place for it."""
    if feature["kind"] or feature["values"] or feature["bins"]:
        return
    if values is None:
        feature["kind"].set("gaussian")
        return
    feature["values"].set(values)
    if len(Labels(values)) < len(values):
        feature["case_sensitive"].set(True)


def read_grid(problem: KeyRef, folder: Path) -> Grid | None:
    """The problem's table, or None if it has none. `folder` holds its files."""
    target, text = problem["target"].text, problem["table"].text
    options = ReadOptions(problem["encoding"].text or None, problem["sheet"].text or None)
    if problem["table"] and (plain := _split_plain_table(text, target)):
        return plain
    if not (problem["table"] or problem["data"]):
        return None
    path = folder / problem["data"].text
    try:
        return Grid.of(read_inline(text, "table", [target], options) if text else read_table(path, [target], options))
    except InputError as error:
        if error.key != "unknown":
            raise
    # The target names no column, so the header is found by another name.
    if text:
        return Grid.of(read_inline(text, "table", [guess_heading_in_text(text) or _NO_NAME], options))
    return Grid.of(read_any_table(path, options))


def grid_of(problem: KeyRef, folder: Path) -> Grid:
    """The table of a problem that had one when the edit was made."""
    if (grid := read_grid(problem, folder)) is None:
        raise input_error("", "app_stale")
    return grid


def read_any_table(path: Path, options: ReadOptions) -> Table:
    """Read a table whose class column is not known. The library finds a header by a name, so one is guessed."""
    try:
        return read_table(path, [_NO_NAME], options)  # ARFF needs no name, and any other file gets its checks
    except InputError as error:
        if error.key != "unknown":
            raise
    if (heading := guess_heading(path, options)) is None:
        raise input_error(str(path), "app_no_table")
    return read_table(path, [heading], options)


def _split_plain_table(text: str, target: str) -> Grid | None:
    """The grid of a table whose first line is its header, with its empty and ragged rows. None for any other."""
    for separator in ",;\t":
        reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        try:
            names = [tidy(name) for name in next(reader, [])]
            if len(names) < 2 or fold(target) not in map(fold, names) or not all(names):
                continue
            grid = Grid(names, [], separator=separator)
            line = reader.line_num + 1
            for row in reader:
                if row:
                    grid.rows.append(row + [""] * (len(names) - len(row)))
                    grid.lines.append(line)
                line = reader.line_num + 1
        except csv.Error:
            return None
        return grid
    return None
