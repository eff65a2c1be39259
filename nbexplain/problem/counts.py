"""All that naive Bayes learns from a table. These are exact sums, so batches merge to the digit in any order."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np
from sympy import Rational

from nbexplain.base import limits
from nbexplain.base.errors import Note, Place
from nbexplain.problem.features import Feature
from nbexplain.tables.labels import Labels

MOST_ROWS_KEPT = 100  # a model keeps the rows of a table up to this size, so that reports can point at them
LARGEST_MACHINE_COUNT = 2**40  # int64 can add up millions of these without overflowing


@dataclass(frozen=True)
class Frequencies:
    """The counts of a categorical or text feature: k for each class and value, and n for each class.

    The arrays hold integers or Rationals.
    """

    values: Labels
    counts: np.ndarray
    totals: np.ndarray

    def with_class_positions(self, positions: list[int], size: int) -> "Frequencies":
        return Frequencies(self.values, _spread(self.counts, positions, size), _spread(self.totals, positions, size))

    def plus(self, other: "Frequencies") -> "Frequencies":
        values = self.values.copy()
        other_positions = [values.add(value) for value in other.values]
        check_size(len(self.totals), len(values), "X")
        first = _spread(self.counts.T, list(range(len(self.values))), len(values))
        second = _spread(other.counts.T, other_positions, len(values))
        return Frequencies(values, (first + second).T, self.totals + other.totals)


@dataclass(frozen=True)
class Moments:
    """n, Σx and Σx² of a Gaussian feature, by class."""

    totals: np.ndarray
    sums: np.ndarray
    squares: np.ndarray
    precision: Rational | None = (
        None  # Weka's mean gap between values, kept where a class has no spread. Merging loses it
    )

    def is_flat(self, position: int) -> bool:
        """Whether the class has values, and they are all the same."""
        n, x, squares = (Rational(part[position]) for part in (self.totals, self.sums, self.squares))
        return n != 0 and n * squares == x * x

    def with_class_positions(self, positions: list[int], size: int) -> "Moments":
        totals, sums, squares = (_spread(array, positions, size) for array in (self.totals, self.sums, self.squares))
        return Moments(totals, sums, squares, self.precision)

    def plus(self, other: "Moments") -> "Moments":
        return Moments(self.totals + other.totals, self.sums + other.sums, self.squares + other.squares)


@dataclass(frozen=True)
class Combinations(Frequencies):
    """The counts of a joint categorical feature. Its values are every combination, the last column's fastest."""

    columns: dict[str, Feature]


@dataclass(frozen=True)
class Comoments:
    """n, each Σx and each Σxy of a joint Gaussian feature, by class."""

    columns: dict[str, Feature]
    totals: np.ndarray
    sums: np.ndarray
    products: np.ndarray


Tally: TypeAlias = Frequencies | Moments


@dataclass(frozen=True)
class DataRow:
    """A row of a table small enough to print, kept so that a count can point at it."""

    cells: dict[str, str]
    label: str  # its class
    weight: Rational | int
    observed: dict[str, Any]  # by feature: a number, or how often it has each value (by look-up key); None if unknown


@dataclass(frozen=True)
class Counts:
    """A table, counted: the size of each class, and a tally for each feature."""

    classes: Labels
    sizes: np.ndarray
    features: dict[str, Feature]  # each with its kind
    tallies: dict[str, Any]  # a Tally for each feature
    rows: tuple[DataRow, ...] | None = None
    notes: tuple[Note, ...] = ()
    decimal_comma: bool = False  # the table wrote its numbers so, and a query may too
    decimal_point: bool = False  # some number of the table was text with a decimal point
    identifiers: tuple[str, ...] = ()  # the features that are row numbers or ids, and that the user has not described

    def with_classes(self, classes: Labels) -> "Counts":
        """The same counts, laid out for more classes or another order."""
        positions = [classes.add(label) for label in self.classes]
        tallies = {name: tally.with_class_positions(positions, len(classes)) for name, tally in self.tallies.items()}
        return replace(self, classes=classes, sizes=_spread(self.sizes, positions, len(classes)), tallies=tallies)

    def plus(self, other: "Counts") -> "Counts":
        classes = Labels([*self.classes, *other.classes], case_sensitive=self.classes.case_sensitive)
        limits.enforce(limits.CLASSES, len(classes), "classes", "y", target="y")
        first, second = self.with_classes(classes), other.with_classes(classes)
        rows = None if first.rows is None or second.rows is None else first.rows + second.rows
        return replace(
            first,
            sizes=first.sizes + second.sizes,
            tallies={name: tally.plus(second.tallies[name]) for name, tally in first.tallies.items()},
            decimal_comma=first.decimal_comma or second.decimal_comma,
            decimal_point=first.decimal_point or second.decimal_point,
            rows=rows if rows and len(rows) <= MOST_ROWS_KEPT else None,
        )


def exact_array(values: Iterable[Any]) -> np.ndarray:
    """Rationals as an array: of int64 while they are whole and small, since numpy is fast on those."""
    numbers = [int(value) if value.denominator == 1 else value for value in values]
    are_small = all(isinstance(value, int) and abs(value) < LARGEST_MACHINE_COUNT for value in numbers)
    return np.array(numbers, np.int64 if are_small else object)


def check_size(classes: int, values: int, place: Place) -> None:
    limits.enforce(limits.COUNTS, classes * values, "counts", place)


def _spread(array: np.ndarray, positions: list[int], size: int) -> np.ndarray:
    """The array's rows moved to `positions` in one of `size` rows, with zeros in the rest."""
    wider = np.zeros((size, *array.shape[1:]), array.dtype)
    wider[positions] = array
    return wider
