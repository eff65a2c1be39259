"""Variants of a problem that has a table: new rows under the same columns, and new queries."""

from collections import Counter
from itertools import chain
from math import lcm
from operator import itemgetter
from typing import Any, TypeAlias

import numpy as np
from sympy import Rational

from nbexplain.base.errors import require
from nbexplain.exact.decimals import rational_text
from nbexplain.exams.favoured_classes import mean_as_shares
from nbexplain.exams.original import OriginalProblem, OriginalRows
from nbexplain.exams.sampling.columns import (
    ColumnConstraints,
    draw_counts,
    draw_documents,
    draw_measurements,
    flaws,
    shows_smoothing,
    spread_of,
)
from nbexplain.exams.sampling.queries import Moves, draw_moves, new_points, new_values, point_between
from nbexplain.exams.sampling.round_random import RoundRandom, blend, resolution
from nbexplain.exams.sampling.sampler import NEGLIGIBLE_WEIGHT, Sampler, Shares, shares_of
from nbexplain.exams.settings import MOST_ROWS
from nbexplain.problem.observations import Bags, Categories
from nbexplain.tables.numbers import Numbers, as_floats

Cells: TypeAlias = dict[str, list[str]]  # by column

_TRIES = 40  # at a column of categories, before the best of them is taken
_EMPTIED_LINE = 1e-9  # the same, for a line of a weighted table
_DRAWS_OF_SIZES = 5  # of the classes, of which the best is taken
_FEWEST_MEASUREMENTS = 3  # in a class
_BOOST_PER_TRY = 1.05  # of the weight of a value that must favour a class
_WEIGHT_SPREAD = 2  # the factor by which a line's weight may move


class TableSampler(Sampler):
    """Draws a new table. One that is fixed or weighted keeps its lines, and gets new queries and weights."""

    def __init__(self, original: OriginalProblem, rng: RoundRandom) -> None:
        super().__init__(original, rng)
        self.old = OriginalRows(original)
        self.positions = range(len(original.classes))
        self.keeps_rows = self.keeps_figures or bool(self.old.weight)
        self.rows = self.settings.rows or len(self.old)
        require(self.rows <= MOST_ROWS, original.place, "too_many_rows", most=MOST_ROWS)
        sheets = original.worked.sheets
        has_gaussian = any(factor.kind == "gaussian" for sheet in sheets for factor in sheet.factors)
        fewest = _FEWEST_MEASUREMENTS if has_gaussian else 1
        if self.rows != len(self.old):
            needed = fewest * len(self.positions)
            require(not self.keeps_rows, original.place, "rows_of_fixed_table")
            require(self.rows >= needed, original.place, "too_few_rows", least=needed)
        rows_per_class = self.rows // len(self.positions)
        self.smallest_class = min(max(fewest, 2 if rows_per_class >= 4 or original.has_parts else 1), rows_per_class)
        if self.keeps_rows:
            self.features = []
        self.classes = self.old.classes  # by row
        self.cells: Cells = {}

    def data(self) -> dict[str, Any]:
        return {"table": self.old.as_csv(self.cells)}

    def draw(self) -> None:
        if self.keeps_rows:
            self._keep_lines()
            return
        self.classes = self._classes()
        self.cells = {
            self.original.sheet.problem.target: [self.original.classes[position] for position in self.classes]
        }
        for name in self.features:
            self.redraw(name)

    def redraw(self, name: str) -> None:
        observations = self.old.observations[name]
        if name in self.original.identifiers:
            numbered = [str(row + 1) for row in range(self.rows)]
            self.cells[name] = self.old.cells[name] if self.rows == len(self.old) else numbered
            return
        if isinstance(observations, Bags):
            self.cells |= self._documents(name, observations)
            self._draw_queried_values(name, {})
            return
        is_known = observations.known if isinstance(observations, Numbers) else observations.codes >= 0
        unknown = set(self.rng.sample(range(self.rows), int((~is_known).sum()) * self.rows // len(is_known)))
        members: list[list[int]] = [[] for _ in self.positions]
        for row, position in enumerate(self.classes):
            if row not in unknown:
                members[position].append(row)
        draw = self._measurements if isinstance(observations, Numbers) else self._categories
        cells = dict(zip(chain(*members), draw(name, list(map(len, members))), strict=False))
        self.cells[name] = [cells.get(row, "?") for row in range(self.rows)]

    def _classes(self) -> list[int]:
        """The class of each row."""
        sizes = [self.old.classes.count(position) for position in self.positions]
        if "priors" in self.settings.fixed:
            sizes = [size * self.rows // len(self.old) for size in sizes]
            require(sum(sizes) == self.rows, self.original.place, "rows_for_fixed_priors", rows=len(self.old))
        else:
            weights = self.class_weights(sizes)
            draws = [self.rng.shares(self.rows, weights, self.smallest_class) for _ in range(_DRAWS_OF_SIZES)]
            sizes = max(draws, key=_shows_mistakes)
        classes = [position for position, size in enumerate(sizes) for _ in range(size)]
        self.rng.shuffle(classes)
        return classes

    def _keep_lines(self) -> None:
        """Keep the original's lines, with new queries, and with new weights if they have any."""
        self.cells = dict(self.old.cells)
        is_emptied = np.zeros(len(self.old), bool)
        for name, observations in self.old.observations.items():
            if isinstance(observations, Numbers):
                self._draw_queried_points(name, self._old_numbers(name)[1])
                continue
            moves = draw_moves(self.original, name, self._present_values(name), self.rng)
            self._draw_queried_values(name, moves)
            if isinstance(observations, Categories):
                for position, value in self.zeros(name, moves):
                    is_emptied |= self._lines_with(observations, value, position)
        if self.old.weight and not self.keeps_figures:
            self.cells[self.old.weight] = self._line_weights(self.old.numbers[self.old.weight], is_emptied)

    def _line_weights(self, stated: list[Rational | None], is_emptied: np.ndarray) -> list[str]:
        weights = list(map(Rational, stated))
        step = Rational(1, lcm(*(weight.q for weight in weights)))  # below 1 where they are probabilities
        old = np.array([weight / step for weight in weights], float)
        new = np.maximum(1, np.rint(old * self._weight_factors())).astype(int) * ~is_emptied
        if "priors" in self.settings.fixed:
            with_fixed_totals = [self.old.rows_of_class(position) for position in self.positions]
        else:
            with_fixed_totals = [list(range(len(old)))] if step < 1 else []
        for rows in with_fixed_totals:
            new[rows] = self.rng.shares(round(old[rows].sum()), (new[rows] + _EMPTIED_LINE).tolist())
        return [rational_text(weight * step) for weight in new.tolist()]

    def _weight_factors(self) -> np.ndarray:
        """A factor for each line's weight, which is greater for the winner and where a value must favour the class."""
        factors = np.array([self.rng.factor(_WEIGHT_SPREAD) for _ in self.classes])
        factors[np.array(self.classes) == self.goal.winner] *= self.goal.boost
        for name, observations in self.old.observations.items():
            if isinstance(observations, Categories):
                for value, favoured in self.original.favoured_classes[name]:
                    factors[self._lines_with(observations, value, favoured)] *= self.rng.uniform(1, _WEIGHT_SPREAD)
        return np.asarray(factors / factors.mean())

    def _lines_with(self, observations: Categories, value: str, position: int) -> np.ndarray:
        """For each line, whether it has a value and is of the class at a position."""
        return np.asarray(
            (observations.codes == observations.values.position(value)) & (np.array(self.classes) == position)
        )

    def _present_values(self, name: str) -> list[str]:
        frequencies = self.original.frequencies(name)
        return [
            value
            for value, column in zip(frequencies.values, frequencies.counts.T.tolist(), strict=True)
            if any(column)
        ]

    def _categories(self, name: str, sizes: list[int]) -> list[str]:
        """The cells of a column of categories, class after class. The query is drawn with them."""
        frequencies, present = self.original.frequencies(name), self._present_values(name)
        if not present:
            return []
        columns = [position for position, value in enumerate(frequencies.values) if value in present]
        weights = [blend(row) for row in frequencies.counts[:, columns].tolist()]
        winner = self.rng.choice([self.goal.winner, None])
        tries = []
        for _ in range(_TRIES):
            moves = draw_moves(self.original, name, present, self.rng)
            constraints = self._column_constraints(name, present, moves, winner)
            counts = draw_counts(weights, sizes, constraints, self.rng)
            column_flaws = flaws(counts, sizes, constraints)
            tries.append((column_flaws, counts, moves))
            if not any(column_flaws):
                break
            if column_flaws.broken_constraints:
                for position, value in constraints.favoured_classes:
                    weights[position][value] *= _BOOST_PER_TRY
        _, counts, moves = min(tries, key=itemgetter(0))
        self._draw_queried_values(name, moves)
        by_class = [self.rng.sample(present, sum(row), counts=row) if any(row) else [] for row in counts]
        return [self._cell(name, value) for value in chain(*by_class)]

    def _column_constraints(self, name: str, present: list[str], moves: Moves, winner: int | None) -> ColumnConstraints:
        positions = {value: position for position, value in enumerate(present)}
        observed = (
            observation.value for _, factor in self.original.observed(name) for observation in factor.observations
        )
        asked = dict.fromkeys(moves.get(value, value) for value in observed)
        return ColumnConstraints(
            asked=[positions[value] for value in asked if value in positions],
            zeros={
                (class_position, positions[value])
                for class_position, value in self.zeros(name, moves)
                if value in positions
            },
            favoured_classes=[
                (class_position, positions[value]) for value, class_position in self.original.favoured_classes[name]
            ],
            winner=winner,
        )

    def _cell(self, name: str, value: str) -> str:
        """A value's label; for a bin, a number that falls in it."""
        observations = self.old.observations[name]
        if not (isinstance(observations, Categories) and self.old.features[name].bins):
            return value
        members = np.flatnonzero(observations.codes == observations.values.position(value)).tolist()
        return self.old.cells[name][self.rng.choice(members)]

    def _draw_queried_values(self, name: str, moves: Moves) -> None:
        self.queries[name] = new_values(self.original, name, moves, lambda value: self._cell(name, value), self.rng)

    def _measurements(self, name: str, sizes: list[int]) -> list[str]:
        """The cells of a column of numbers, class after class. The query is drawn with them."""
        column, old = self._old_numbers(name)
        new = self.draw_plausible(
            name,
            lambda _: [
                draw_measurements(numbers, column, size, self.rng) for numbers, size in zip(old, sizes, strict=True)
            ],
            lambda drawn: [mean_as_shares(sum(numbers) / len(numbers) if numbers else 0) for numbers in drawn],
        )
        self._draw_queried_points(name, [numbers or column for numbers in new])
        return list(map(rational_text, chain(*new)))

    def _draw_queried_points(self, name: str, by_class: list[list[Rational]]) -> None:
        if not (column := list(chain(*by_class))):
            return
        means, spreads = [sum(numbers) / len(numbers) for numbers in by_class], list(map(spread_of, by_class))
        low, high, step = min(column), max(column), resolution(column, spread_of(column))

        def point() -> Rational:
            return min(max(point_between(means, spreads, self.goal.winner, step, self.rng), low), high)

        self.queries[name] = new_points(self.original, name, point)

    def _old_numbers(self, name: str) -> tuple[list[Rational], list[list[Rational]]]:
        """An original column's known numbers, and those of each class; a class with none borrows the column's."""
        pairs = [
            (number, row_class)
            for number, row_class in zip(self.old.numbers[name], self.old.classes, strict=True)
            if number is not None
        ]
        column = [number for number, _ in pairs]
        return column, [
            [number for number, row_class in pairs if row_class == position] or column for position in self.positions
        ]

    def _documents(self, name: str, bags: Bags) -> Cells:
        lengths = np.bincount(bags.rows, as_floats(bags.times), len(self.old))
        by_class = [lengths[self.old.rows_of_class(position)].tolist() for position in self.positions]
        is_bernoulli = self.old.features[name].kind == "bernoulli"

        def draw(boost: float) -> list[list[str]]:
            weights = self.value_weights(name, boost)
            for position, word in self.zeros(name, {}):
                weights[position][word] = NEGLIGIBLE_WEIGHT
            return draw_documents(weights, by_class, self.classes, self.rng)

        def shares(documents: list[list[str]]) -> Shares:
            counts: list[Counter[str]] = [Counter() for _ in self.positions]
            for position, document in zip(self.classes, documents, strict=True):
                counts[position].update(set(document) if is_bernoulli else document)
            return [
                shares_of(words, self.classes.count(position) if is_bernoulli else None)
                for position, words in enumerate(counts)
            ]

        documents = self.draw_plausible(name, draw, shares)
        if self.old.features[name].columns:
            return {word: [str(document.count(word)) for document in documents] for word in bags.values}
        return {name: list(map(" ".join, documents))}


def _shows_mistakes(sizes: list[int]) -> tuple[int, int]:
    """How well some sizes of the classes show mistakes. Equal sizes hide a forgotten prior, and some hide smoothing."""
    return len(set(sizes)), sum(shows_smoothing(size, sum(sizes), len(sizes)) for size in sizes)
