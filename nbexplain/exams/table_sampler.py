"""Variants of a problem that has a table: new rows under the same columns, and new queries."""

import csv
import io
from collections import Counter
from itertools import chain
from math import lcm
from typing import Any, TypeAlias

import numpy as np
from sympy import Rational

from nbexplain.base.errors import require
from nbexplain.exact.decimals import as_text
from nbexplain.exams.columns import (
    ColumnConstraints,
    draw_counts,
    draw_documents,
    draw_measurements,
    flaws,
    shows_smoothing,
    spread_of,
)
from nbexplain.exams.favoured_classes import as_shares
from nbexplain.exams.original import OriginalProblem, OriginalRows
from nbexplain.exams.queries import Moves, new_points, new_values, permuted, point_between
from nbexplain.exams.round_random import RoundRandom, resolution
from nbexplain.exams.sampler import Sampler, Shares, shares_of
from nbexplain.exams.settings import MOST_ROWS
from nbexplain.problem.observations import Bags, Categories
from nbexplain.tables.numbers import Numbers, as_floats

Cells: TypeAlias = dict[str, list[str]]  # by column

_TRIES = 40  # at a column of categories, before the best of them is taken
_NEVER = 1e-12  # the weight of a word that a class is to lack; a class needs some weight above 0


def as_table(rows: OriginalRows, cells: Cells) -> str:
    columns = [[name, *rows.with_unit(name, cells[name])] for name in rows.table.columns]
    csv.writer(text := io.StringIO(), lineterminator="\n").writerows(zip(*columns, strict=True))
    return text.getvalue()


class TableSampler(Sampler):
    def __init__(self, original: OriginalProblem, rng: RoundRandom) -> None:
        super().__init__(original, rng)
        self.old = OriginalRows(original)
        self.positions = range(len(original.classes))
        self.keeps_rows = self.keeps_figures or bool(self.old.weight)
        self.rows = self.settings.rows or len(self.old)
        require(self.rows <= MOST_ROWS, original.place, "too_many_rows", most=MOST_ROWS)
        sheets = original.worked.sheets
        fewest = 3 if any(factor.kind == "gaussian" for sheet in sheets for factor in sheet.factors) else 1
        if self.rows != len(self.old):
            needed = fewest * len(self.positions)
            require(not self.keeps_rows, original.place, "rows_of_fixed_table")
            require(self.rows >= needed, original.place, "too_few_rows", least=needed)
        each = self.rows // len(self.positions)
        self.smallest_class = min(max(fewest, 2 if each >= 4 or original.has_parts else 1), each)
        if self.keeps_rows:
            self.features = []
        self.classes = self.old.classes  # by row
        self.cells: Cells = {}

    def data(self) -> dict[str, Any]:
        return {"table": as_table(self.old, self.cells)}

    def draw(self) -> None:
        if self.keeps_rows:
            self._reweigh()
            return
        self.classes = self._classes()
        self.cells = {self.original.sheet.problem.target: [self.original.classes[at] for at in self.classes]}
        for name in self.features:
            self.redraw(name)

    def redraw(self, name: str) -> None:
        seen = self.old.seen[name]
        if name in self.original.identifiers:
            numbered = [str(row + 1) for row in range(self.rows)]
            self.cells[name] = self.old.cells[name] if self.rows == len(self.old) else numbered
            return
        if isinstance(seen, Bags):
            self.cells |= self._documents(name, seen)
            self._ask_values(name, {})
            return
        known = seen.known if isinstance(seen, Numbers) else seen.codes >= 0
        unknown = set(self.rng.sample(range(self.rows), int((~known).sum()) * self.rows // len(known)))
        members: list[list[int]] = [[] for _ in self.positions]
        for row, own in enumerate(self.classes):
            if row not in unknown:
                members[own].append(row)
        draw = self._measurements if isinstance(seen, Numbers) else self._categories
        cells = dict(zip(chain(*members), draw(name, list(map(len, members))), strict=False))
        self.cells[name] = [cells.get(row, "?") for row in range(self.rows)]

    def _classes(self) -> list[int]:
        sizes = [self.old.classes.count(at) for at in self.positions]
        if "priors" in self.settings.fixed:
            sizes = [size * self.rows // len(self.old) for size in sizes]
            require(sum(sizes) == self.rows, self.original.place, "rows_for_fixed_priors", rows=len(self.old))
        else:
            weights = self.class_weights(sizes)
            draws = [self.rng.shares(self.rows, weights, self.smallest_class) for _ in range(5)]
            # Equal priors would hide a forgotten prior.
            sizes = max(
                draws, key=lambda draw: (len(set(draw)), sum(shows_smoothing(n, self.rows, len(draw)) for n in draw))
            )
        classes = [at for at, size in enumerate(sizes) for _ in range(size)]
        self.rng.shuffle(classes)
        return classes

    def _reweigh(self) -> None:
        """The same lines with new queries, and with new weights if they have any."""
        self.cells = dict(self.old.cells)
        emptied = np.zeros(len(self.old), bool)
        for name, seen in self.old.seen.items():
            if isinstance(seen, Numbers):
                self._ask_points(name, self._known(name)[1])
                continue
            moves = permuted(self.original, name, self._present(name), self.rng)
            self._ask_values(name, moves)
            for label, value in self.zeros(name, moves) if isinstance(seen, Categories) else ():
                assert isinstance(seen, Categories)
                emptied |= (seen.codes == seen.values.position(value)) & (np.array(self.classes) == label)
        if self.old.weight and not self.keeps_figures:
            weights = list(map(Rational, self.old.numbers[self.old.weight]))
            step = Rational(1, lcm(*(weight.q for weight in weights)))  # below 1 where they are probabilities
            old = np.array([weight / step for weight in weights], float)
            new = np.maximum(1, np.rint(old * self._factors())).astype(int) * ~emptied
            groups = [np.arange(len(old))] if step < 1 else []  # that keep their totals
            for rows in map(self.old.of_class, self.positions) if "priors" in self.settings.fixed else groups:
                new[rows] = self.rng.shares(round(old[rows].sum()), (new[rows] + 1e-9).tolist())
            self.cells[self.old.weight] = [as_text(weight * step) for weight in new.tolist()]

    def _factors(self) -> np.ndarray:
        """For each line's weight. They lean as the original does, and towards the winner."""
        classes = np.array(self.classes)
        factors = np.array([self.rng.factor(2) for _ in classes]) * np.where(
            classes == self.goal.winner, self.goal.help, 1
        )
        for name, seen in self.old.seen.items():
            for value, favoured in self.original.favoured_classes[name] if isinstance(seen, Categories) else ():
                assert isinstance(seen, Categories)
                factors[(seen.codes == seen.values.position(value)) & (classes == favoured)] *= self.rng.uniform(1, 2)
        return np.asarray(factors / factors.mean())

    def _present(self, name: str) -> list[str]:
        tally = self.original.tally(name)
        return [value for value, column in zip(tally.values, tally.counts.T.tolist(), strict=True) if any(column)]

    def _categories(self, name: str, sizes: list[int]) -> list[str]:
        tally, present = self.original.tally(name), self._present(name)
        if not present:
            return []
        columns = [at for at, value in enumerate(tally.values) if value in present]
        weights = [self.rng.blend(own) for own in tally.counts[:, columns].tolist()]
        winner = self.rng.choice([self.goal.winner, None])
        tries = []
        for _ in range(_TRIES):
            moves = permuted(self.original, name, present, self.rng)
            constraints = self._wishes(name, present, moves, winner)
            counts = draw_counts(weights, sizes, constraints, self.rng)
            tries.append((flaws(counts, sizes, len(present), constraints), counts, moves))
            if not any(tries[-1][0]):
                break
            for label, value in constraints.favoured_classes if tries[-1][0][0] else ():
                weights[label][value] *= 1.05
        _, counts, moves = min(tries, key=lambda found: found[0])
        self._ask_values(name, moves)
        by_class = [self.rng.sample(present, sum(own), counts=own) if any(own) else [] for own in counts]
        return [self._cell(name, value) for value in chain(*by_class)]

    def _wishes(self, name: str, present: list[str], moves: Moves, winner: int | None) -> ColumnConstraints:
        at = {value: position for position, value in enumerate(present)}
        observed = (seen.value for _, factor in self.original.observed(name) for seen in factor.observations)
        asked = dict.fromkeys(moves.get(value, value) for value in observed)
        return ColumnConstraints(
            asked=[at[value] for value in asked if value in at],
            zeros={(label, at[value]) for label, value in self.zeros(name, moves) if value in at},
            favoured_classes=[(label, at[value]) for value, label in self.original.favoured_classes[name]],
            winner=winner,
        )

    def _cell(self, name: str, value: str) -> str:
        """A value's label; for a bin, a number that falls in it."""
        seen = self.old.seen[name]
        if not (isinstance(seen, Categories) and self.old.features[name].bins):
            return value
        members = np.flatnonzero(seen.codes == seen.values.position(value)).tolist()
        return self.old.cells[name][self.rng.choice(members)]

    def _ask_values(self, name: str, moves: Moves) -> None:
        self.queries[name] = new_values(self.original, name, moves, lambda value: self._cell(name, value), self.rng)

    def _measurements(self, name: str, sizes: list[int]) -> list[str]:
        column, old = self._known(name)
        new = self.plausibly(
            name,
            lambda _: [draw_measurements(own, column, size, self.rng) for own, size in zip(old, sizes, strict=True)],
            lambda drawn: [as_shares(sum(own) / len(own) if own else 0) for own in drawn],
        )
        self._ask_points(name, [own or column for own in new])
        return list(map(as_text, chain(*new)))

    def _ask_points(self, name: str, by_class: list[list[Rational]]) -> None:
        if not (column := list(chain(*by_class))):
            return
        means, spreads = [sum(own) / len(own) for own in by_class], list(map(spread_of, by_class))
        low, high, step = min(column), max(column), resolution(column, spread_of(column))

        def point() -> Rational:
            return min(max(point_between(means, spreads, self.goal.winner, step, self.rng), low), high)

        self.queries[name] = new_points(self.original, name, point)

    def _known(self, name: str) -> tuple[list[Rational], list[list[Rational]]]:
        """An original column's known numbers, and those of each class; a class with none borrows the column's."""
        pairs = [(x, own) for x, own in zip(self.old.numbers[name], self.old.classes, strict=True) if x is not None]
        column = [x for x, _ in pairs]
        return column, [[x for x, own in pairs if own == at] or column for at in self.positions]

    def _documents(self, name: str, bags: Bags) -> Cells:
        lengths = np.bincount(bags.rows, as_floats(bags.times), len(self.old))
        by_class = [lengths[self.old.of_class(at)].tolist() for at in self.positions]
        is_bernoulli = self.old.features[name].kind == "bernoulli"

        def draw(boost: float) -> list[list[str]]:
            weights = self.weights(name, boost)
            for position, word in self.zeros(name, {}):
                weights[position][word] = _NEVER
            return draw_documents(weights, by_class, self.classes, self.rng)

        def shares(documents: list[list[str]]) -> Shares:
            counts: list[Counter[str]] = [Counter() for _ in self.positions]
            for label, document in zip(self.classes, documents, strict=True):
                counts[label].update(set(document) if is_bernoulli else document)
            return [shares_of(own, self.classes.count(at) if is_bernoulli else None) for at, own in enumerate(counts)]

        documents = self.plausibly(name, draw, shares)
        if self.old.features[name].columns:
            return {word: [str(document.count(word)) for document in documents] for word in bags.values}
        return {name: list(map(" ".join, documents))}
