"""The rows behind a model, for the questions that its counts cannot answer."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from sympy import Rational, S

from nbexplain import limits
from nbexplain.problem.counting import read_weights
from nbexplain.problem.counts import Combinations, Comoments
from nbexplain.problem.features import Feature
from nbexplain.problem.joint import Vectors, observe_together
from nbexplain.problem.observations import Bags, Categories, categories, observe
from nbexplain.problem.problem import Problem, Source
from nbexplain.tables.labels import Labels
from nbexplain.tables.numbers import Numbers
from nbexplain.tables.table import Table


@dataclass(frozen=True, eq=False)
class Records:
    """A table as a problem's model reads it."""

    problem: Problem
    table: Table
    classes: Labels  # the model's, and then any that only this table has
    actual: np.ndarray  # each row's class, or −1
    weights: Numbers | None

    @staticmethod
    def of(problem: Problem, source: Source, *, labelled_only: bool) -> "Records":
        source.is_used = True
        table, classes = source.table, problem.model.classes.copy()
        actual = np.full(len(table), -1)
        if table.names.find(problem.target) is not None:
            target = Feature(case_sensitive=classes.case_sensitive)
            seen = categories(table, table.column(problem.target), target, problem.missing)
            limits.within(limits.CLASSES, len(seen.values), "classes", table.source, target=problem.target)
            actual = np.array([*map(classes.add, seen.values), -1])[seen.codes]
        if labelled_only and (actual < 0).any():
            table, actual = table.take(actual >= 0), actual[actual >= 0]
        weight = source.weight if source.weight and table.names.find(source.weight) else None
        return Records(problem, table, classes, actual, read_weights(table, weight, problem.missing))

    def __len__(self) -> int:
        return len(self.table)

    def weight(self, row: int) -> Rational:
        return S.One if self.weights is None else self.weights[row]

    def weighed(self, rows: np.ndarray) -> Rational:
        """How many rows some lines stand for. `rows` has a truth value for each."""
        if self.weights is None:
            return Rational(int(rows.sum()))
        return Rational(sum(self.weights.units[rows].tolist()), self.weights.denominator)

    def observed(self, name: str) -> Categories | Bags | Numbers | Vectors:
        if name not in self._observed:
            model, missing = self.problem.model, self.problem.missing
            if isinstance(known := model.knowledge[name], Combinations | Comoments):
                self._observed[name] = observe_together(self.table, known.columns, missing)
            else:
                self._observed[name] = observe(self.table, name, model.features[name], missing)
        return self._observed[name]

    @cached_property
    def _observed(self) -> dict[str, Any]:
        return {}
