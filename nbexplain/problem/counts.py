"""All that naive Bayes learns from a table. It is exact sums, so batches merge to the digit in any order."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np
from sympy import Rational

from nbexplain.base import limits
from nbexplain.base.errors import Note, Place
from nbexplain.problem.features import Feature
from nbexplain.tables.labels import Labels

MOST_ROWS_KEPT = 100


@dataclass(frozen=True)
class Frequencies:
    """k and n of a categorical or text feature. Arrays have a row per class, and hold integers or Rationals."""

    values: Labels
    counts: np.ndarray
    totals: np.ndarray

    def placed(self, classes: list[int], size: int) -> "Frequencies":
        return Frequencies(self.values, _placed(self.counts, classes, size), _placed(self.totals, classes, size))

    def plus(self, other: "Frequencies") -> "Frequencies":
        values = self.values.copy()
        theirs = [values.add(value) for value in other.values]
        check_size(len(self.totals), len(values), "X")
        own = _placed(self.counts.T, list(range(len(self.values))), len(values))
        return Frequencies(values, (own + _placed(other.counts.T, theirs, len(values))).T, self.totals + other.totals)


@dataclass(frozen=True)
class Moments:
    """n, Σx and Σx² of a Gaussian feature, by class."""

    totals: np.ndarray
    sums: np.ndarray
    squares: np.ndarray
    precision: Rational | None = None  # Weka's, where a class has no spread. It is no sum, so merging loses it

    def is_flat(self, position: int) -> bool:
        """Whether the class has values, and they are all the same."""
        n, x, squares = (Rational(part[position]) for part in (self.totals, self.sums, self.squares))
        return n != 0 and n * squares == x * x

    def placed(self, classes: list[int], size: int) -> "Moments":
        totals, sums, squares = (_placed(array, classes, size) for array in (self.totals, self.sums, self.squares))
        return Moments(totals, sums, squares, self.precision)

    def plus(self, other: "Moments") -> "Moments":
        return Moments(self.totals + other.totals, self.sums + other.sums, self.squares + other.squares)


@dataclass(frozen=True)
class Combinations(Frequencies):
    """Of categorical columns taken together. Its values are every combination of theirs, the last column's fastest."""

    columns: dict[str, Feature]


@dataclass(frozen=True)
class Comoments:
    """n, each Σx and each Σxy of Gaussian columns taken together, by class."""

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
    classes: Labels
    sizes: np.ndarray
    features: dict[str, Feature]  # each with its kind
    tallies: dict[str, Any]  # a Tally for each feature
    rows: tuple[DataRow, ...] | None = None
    notes: tuple[Note, ...] = ()
    decimal_comma: bool = False  # the table wrote its numbers so, and a query may too
    decimal_point: bool = False  # some number of the table was text with a decimal point
    identifiers: tuple[str, ...] = ()  # the features that are row numbers or ids, and that the user has not described

    def over(self, classes: Labels) -> "Counts":
        """The same counts, laid out for more classes or another order."""
        positions = [classes.add(label) for label in self.classes]
        tallies = {name: tally.placed(positions, len(classes)) for name, tally in self.tallies.items()}
        return replace(self, classes=classes, sizes=_placed(self.sizes, positions, len(classes)), tallies=tallies)

    def plus(self, other: "Counts") -> "Counts":
        classes = Labels([*self.classes, *other.classes], case_sensitive=self.classes.case_sensitive)
        limits.within(limits.CLASSES, len(classes), "classes", "y", target="y")
        own, theirs = self.over(classes), other.over(classes)
        rows = None if own.rows is None or theirs.rows is None else own.rows + theirs.rows
        return replace(
            own,
            sizes=own.sizes + theirs.sizes,
            tallies={name: tally.plus(theirs.tallies[name]) for name, tally in own.tallies.items()},
            decimal_comma=own.decimal_comma or theirs.decimal_comma,
            decimal_point=own.decimal_point or theirs.decimal_point,
            rows=rows if rows and len(rows) <= MOST_ROWS_KEPT else None,
        )


def exact_array(values: Iterable[Any]) -> np.ndarray:
    """Rationals as an array: of int64 while they are whole and small, since numpy is fast on those."""
    found = [int(value) if value.denominator == 1 else value for value in values]
    small = all(isinstance(value, int) and abs(value) < 2**40 for value in found)
    return np.array(found, np.int64 if small else object)


def check_size(classes: int, values: int, place: Place) -> None:
    limits.within(limits.COUNTS, classes * values, "counts", place)


def _placed(array: np.ndarray, positions: list[int], size: int) -> np.ndarray:
    wider = np.zeros((size, *array.shape[1:]), array.dtype)
    wider[positions] = array
    return wider
