"""Variants of a problem that has a table: new rows under the same columns, and a new query."""

import csv
import io
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
from sympy import Rational

from nbexplain.errors import require
from nbexplain.exact.closed import rational
from nbexplain.exact.decimals import as_text
from nbexplain.exact.numerals import read_number
from nbexplain.exams.columns import draw_categories, draw_documents, draw_measurements, spread_of
from nbexplain.exams.dice import Aim, Dice, resolution
from nbexplain.exams.original import Original
from nbexplain.exams.queries import as_stated, point_between, repeats_varied
from nbexplain.exams.settings import MOST_ROWS, Settings
from nbexplain.problem.observations import Bags, Categories
from nbexplain.solver.factor import Factor
from nbexplain.solver.sheet import Sheet
from nbexplain.tables.numbers import Numbers, as_floats

Cells = dict[str, list[str]]  # by column


@dataclass(frozen=True)
class _Plan:
    """What is settled before any cell is drawn. Classes and values go by their positions."""

    winner: int
    classes: list[int]  # by row
    asked: dict[str, int | None]  # by categorical feature; None for a value that the data lack
    zero: dict[str, int]  # a feature, and the class that must not have its asked value


class TableSampler:
    def __init__(self, sheet: Sheet, original: Original, settings: Settings, dice: Dice) -> None:
        self.sheet = sheet
        self.original = original
        self.settings = settings
        self.dice = dice
        self.place = sheet.problem.source, "[exam]"
        self.positions = range(len(sheet.classes))
        self.keeps_rows = "table" in settings.fixed or bool(original.weight)
        self.rows = settings.rows or len(original)
        require(self.rows <= MOST_ROWS, self.place, "too_many_rows", most=MOST_ROWS)
        fewest = 3 if any(factor.kind == "gaussian" for factor in sheet.factors) else 1  # in a class
        if self.rows != len(original):
            needed = fewest * len(self.positions)
            require(not self.keeps_rows, self.place, "rows_of_fixed_table")
            require(self.rows >= needed, self.place, "too_few_rows", least=needed)
        each = self.rows // len(self.positions)
        self.smallest_class = min(max(fewest, 2 if each >= 4 else 1), each)

    def sample(self, aim: Aim) -> dict[str, Any]:
        """The keys of a problem file that vary."""
        single = [factor for factor in self.sheet.factors if factor.kind == "categorical" and factor.is_single]
        asked = {factor.feature: self._value(factor) for factor in single}
        zero = {self.dice.choice(list(asked)): self.dice.choice(self.positions)} if aim.wants_zero and asked else {}
        plan = _Plan(aim.winner, self.original.classes if self.keeps_rows else self._classes(), asked, zero)
        if self.keeps_rows:
            cells = self.original.cells | self._weights(plan)
        else:
            cells = {self.sheet.problem.target: [self.sheet.classes[at] for at in plan.classes]}
            for name in self.original.seen:
                cells |= self._column(name, plan)
        columns = [[name, *cells[name]] for name in self.original.table.columns]
        csv.writer(text := io.StringIO(), lineterminator="\n").writerows(zip(*columns, strict=True))
        query = {name: self._asked(name, plan, cells) for name in self.sheet.problem.query}
        return {"table": text.getvalue(), "query": query}

    def _value(self, factor: Factor) -> int | None:
        known = self.original.tally(factor.feature)
        own = known.values.position(factor.observations[0].value)
        present = np.flatnonzero(known.counts.sum(axis=0)).tolist()
        return own if self.settings.keeps_query(factor.feature) or own not in present else self.dice.choice(present)

    def _classes(self) -> list[int]:
        sizes = [self.original.classes.count(at) for at in self.positions]
        if "priors" in self.settings.fixed:
            sizes = [size * self.rows // len(self.original) for size in sizes]
            require(sum(sizes) == self.rows, self.place, "rows_for_fixed_priors", rows=len(self.original))
        else:
            draws = [self.dice.shares(self.rows, self.dice.blend(sizes), self.smallest_class) for _ in range(3)]
            sizes = max(draws, key=lambda draw: len(set(draw)))  # equal priors would hide a forgotten prior
        classes = [at for at, size in enumerate(sizes) for _ in range(size)]
        self.dice.shuffle(classes)
        return classes

    def _weights(self, plan: _Plan) -> Cells:
        if not self.original.weight or "table" in self.settings.fixed:
            return {}
        old = np.array(self.original.numbers[self.original.weight], float)
        new = np.array([max(1, round(weight * self.dice.factor(2))) for weight in old])
        for name, position in plan.zero.items():
            seen = self.original.seen[name]
            assert isinstance(seen, Categories)
            new[(seen.codes == plan.asked[name]) & (np.array(plan.classes) == position)] = 0
        for rows in map(self.original.rows_of, self.positions) if "priors" in self.settings.fixed else ():
            new[rows] = self.dice.shares(round(old[rows].sum()), (new[rows] + 1e-9).tolist())
        return {self.original.weight: list(map(str, new))}

    def _column(self, name: str, plan: _Plan) -> Cells:
        original, seen = self.original, self.original.seen[name]
        if name in original.identifiers:
            numbered = [str(row + 1) for row in range(self.rows)]
            return {name: original.cells[name] if self.rows == len(original) else numbered}
        if isinstance(seen, Bags):
            return self._documents(name, seen, plan)
        known = seen.known if isinstance(seen, Numbers) else seen.codes >= 0
        unknown = set(self.dice.sample(range(self.rows), int((~known).sum()) * self.rows // len(known)))
        members = [
            [row for row, own in enumerate(plan.classes) if own == at and row not in unknown] for at in self.positions
        ]
        sizes = list(map(len, members))
        drawn: Iterable[str]
        if isinstance(seen, Numbers):
            column, by_class = self._known(original.numbers[name], original.classes)
            values = (
                draw_measurements(own, column, size, self.dice) for own, size in zip(by_class, sizes, strict=True)
            )
            drawn = map(as_text, chain(*values))
        else:
            counts, asked = original.tally(name).counts, plan.asked.get(name)
            codes = draw_categories(counts, sizes, asked, plan.winner, plan.zero.get(name), self.dice)
            drawn = (self._cell(name, code) for code in chain(*codes))
        cells = dict(zip(chain(*members), drawn, strict=False))
        return {name: [cells.get(row, "?") for row in range(self.rows)]}

    def _cell(self, name: str, code: int) -> str:
        """A value's label; for a bin, a number that falls in it."""
        seen, cuts = self.original.seen[name], self.sheet.problem.model.features[name].bins
        assert isinstance(seen, Categories)
        if not cuts:
            return seen.values[code]
        if members := np.flatnonzero(seen.codes == code).tolist():
            return self.original.cells[name][self.dice.choice(members)]
        return as_text(cuts[code - 1] if code else cuts[0] - 1)

    def _documents(self, name: str, bags: Bags, plan: _Plan) -> Cells:
        lengths = np.bincount(bags.rows, as_floats(bags.times), len(self.original))
        by_class = [lengths[self.original.rows_of(at)].tolist() for at in self.positions]
        documents = draw_documents(self.original.tally(name).counts, by_class, plan.classes, self.dice)
        if self.sheet.problem.model.features[name].columns:
            return {word: [str(document.count(at)) for document in documents] for at, word in enumerate(bags.values)}
        return {name: [" ".join(bags.values[word] for word in document) for document in documents]}

    def _asked(self, name: str, plan: _Plan, cells: Cells) -> Any:
        asked, factor = self.sheet.problem.query[name], self.sheet.factor(name)
        if factor is None or self.settings.keeps_query(name):
            return as_stated(asked)
        if not factor.is_single:
            return repeats_varied(asked, factor, self.dice)
        if factor.kind == "categorical":
            return asked if (value := plan.asked[name]) is None else self._cell(name, value)
        numbers = [None if cell == "?" else rational(read_number(cell)) for cell in cells[name]]
        column, by_class = self._known(numbers, plan.classes)
        means, spreads = [sum(own) / len(own) for own in by_class], list(map(spread_of, by_class))
        x = point_between(means, spreads, plan.winner, resolution(column, spread_of(column)), self.dice)
        return as_text(min(max(x, min(column)), max(column)))

    def _known(self, numbers: list[Any], classes: list[int]) -> tuple[list[Rational], list[list[Rational]]]:
        """A column's known numbers, and those of each class; a class with none borrows the column's."""
        pairs = [(x, own) for x, own in zip(numbers, classes, strict=True) if x is not None]
        column = [x for x, _ in pairs]
        return column, [[x for x, own in pairs if own == at] or column for at in self.positions]
