"""Rows of a table as queries."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np

from nbexplain.errors import fault, require
from nbexplain.problem.draft import Draft
from nbexplain.problem.load import load
from nbexplain.problem.problem import Problem
from nbexplain.problem.query import assigned, query_names, read_query, relevant
from nbexplain.tables.frames import ArrayColumn, MatrixColumn
from nbexplain.tables.numbers import Numbers, as_floats, column_floats, read_numbers, truths_as_counts
from nbexplain.tables.read import Reading, read_table
from nbexplain.tables.table import Column, Table


class Queries:
    """The rows of a table, each as a query of one problem. A feature with no column is unknown."""

    def __init__(self, problem: Problem, table: Table) -> None:
        self.problem = problem
        self.table = table
        found = {name: table.names.find(name) for name in query_names(problem.model.features)}
        self.columns: dict[str, Column] = {name: table.columns[own] for name, own in found.items() if own is not None}

    @cached_property
    def numbers(self) -> dict[str, Numbers]:
        """Numbers are read with their whole column, which settles its decimal sign."""
        features = self.problem.model.features | self.problem.model.joint_columns
        return {
            name: read_numbers(
                self.table, column if name in features else truths_as_counts(column), self.problem.missing
            )
            for name, column in self.columns.items()
            if not isinstance(column, ArrayColumn) and (name not in features or features[name].is_numeric)
        }

    def floats(self, name: str) -> np.ndarray:
        column = self.columns[name]
        if isinstance(column, ArrayColumn):
            return column_floats(self.table, column, self.problem.missing)
        return as_floats(self.numbers[name])

    def take(self, rows: np.ndarray) -> "Queries":
        part = Queries(self.problem, self.table.take(rows))
        part.numbers = {name: numbers.take(rows) for name, numbers in self.numbers.items()}
        return part

    def cells(self, row: int) -> dict[str, object]:
        cells: dict[str, object] = {}
        for name, column in self.columns.items():
            if name in self.numbers:
                cells[name] = self.numbers[name][row]
            else:
                cells[name] = column.counts(row) if isinstance(column, MatrixColumn) else column.cell(row)
        return cells

    def __getitem__(self, row: int) -> Problem:
        problem, place = self.problem, self.table.place(row)
        return replace(
            problem, source=place, query=read_query([self.cells(row)], problem.model, problem.missing, place)
        )


def read_rows(path: Path, problem: Problem, reading: Reading) -> Table:
    """A table of queries. It need not have the class column."""
    table = read_table(path, [*query_names(problem.model.features), problem.target], reading)
    return replace(table, points_may_group=table.points_may_group or problem.model.decimal_comma)


def load_with_row(draft: Draft, rows: Path | Table | None, row: int, assignments: Sequence[str]) -> Problem:
    """The problem whose query is a row, counted from 1, of `rows` or else of its own table."""
    file = draft.checked()
    draft = draft.without("query").with_table()
    problem = load(draft)
    inputs = problem.inputs
    if isinstance(rows, Path):
        inputs += (rows.absolute(),)
        rows = read_rows(rows, problem, replace(file.reading, sheet=None))
    table = draft.table if rows is None else rows
    if table is None:
        raise fault(draft.source, "row_needs_table")
    require(1 <= row <= len(table), table.source, "no_such_row", row=row, rows=len(table))
    features = problem.model.features
    layers = [Queries(problem, table).cells(row - 1), assigned(assignments, features)]
    query = read_query(layers, problem.model, problem.missing, table.place(row - 1))
    return replace(problem, query=query, notes=relevant(problem.notes, features, query), inputs=inputs)
