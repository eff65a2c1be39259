"""The rows behind a model, for the questions that its counts cannot answer."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from sympy import Rational, S

from nbexplain.base import limits
from nbexplain.problem.counting import read_weights
from nbexplain.problem.counts import Combinations, Comoments
from nbexplain.problem.features import Feature
from nbexplain.problem.joint import Vectors, observe_together
from nbexplain.problem.observations import Bags, Categories, categories, observe
from nbexplain.problem.problem import Problem, TableSource
from nbexplain.problem.spellings import check_not_misspelt, find_label
from nbexplain.tables.cell_checks import check_values
from nbexplain.tables.labels import Labels
from nbexplain.tables.numbers import Numbers
from nbexplain.tables.table import Table


def actual_classes(problem: Problem, table: Table) -> tuple[Labels, np.ndarray]:
    """The model's classes followed by any that only this table has, and each row's position in them (−1 if none)."""
    classes = problem.model.classes.copy()
    if table.names.find(problem.target) is None:
        return classes, np.full(len(table), -1)
    column = table.column(problem.target)
    check_values(table, [column], problem.missing)
    # Every spelling is kept apart here, and then looked up among the model's classes.
    observed = categories(table, column, Feature(case_sensitive=True), problem.missing)
    limits.enforce(limits.CLASSES, len(observed.values), "classes", table.source, target=problem.target)
    positions = []
    for code, label in enumerate(observed.values):
        if (model_class := find_label(label, classes)) is None:
            check_not_misspelt(label, classes, table.place(int((observed.codes == code).argmax())))
        positions.append(classes.add(model_class or label))
    return classes, np.array([*positions, -1])[observed.codes]


@dataclass(frozen=True, eq=False)
class LabelledRows:
    """A table as a problem's model reads it."""

    problem: Problem
    table: Table
    classes: Labels  # the model's, and then any that only this table has
    actual: np.ndarray  # each row's class, or −1
    weights: Numbers | None
    _observed: dict[str, Any] = field(default_factory=dict, init=False)  # by feature, read when first asked for

    @staticmethod
    def of(problem: Problem, source: TableSource, *, labelled_only: bool) -> "LabelledRows":
        """Read the rows, and record that the problem needs them. `labelled_only` drops the rows with no class."""
        source.is_used = True
        table = source.table
        classes, actual = actual_classes(problem, table)
        if labelled_only and (actual < 0).any():
            table, actual = table.take(actual >= 0), actual[actual >= 0]
        weight = source.weight if source.weight and table.names.find(source.weight) else None
        return LabelledRows(problem, table, classes, actual, read_weights(table, weight, problem.missing))

    def __len__(self) -> int:
        return len(self.table)

    def weight(self, row: int) -> Rational:
        return S.One if self.weights is None else self.weights[row]

    def total_weight(self, rows: np.ndarray) -> Rational:
        """The total weight of some rows. `rows` has a truth value for each row of the table."""
        if self.weights is None:
            return Rational(int(rows.sum()))
        return Rational(sum(self.weights.units[rows].tolist()), self.weights.denominator)

    def observed(self, name: str) -> Categories | Bags | Numbers | Vectors:
        """One feature's value in each row."""
        if name not in self._observed:
            model, missing = self.problem.model, self.problem.missing
            if isinstance(tally := model.statistics[name], Combinations | Comoments):
                self._observed[name] = observe_together(self.table, tally.columns, missing)
            else:
                self._observed[name] = observe(self.table, name, model.features[name], missing)
        return self._observed[name]
