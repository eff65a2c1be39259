"""One query on one model, whether it came from a file, a part of one, a table or a fitted model."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, TypeAlias

import numpy as np
from sympy import Rational

from nbexplain.base.errors import Note, Place
from nbexplain.base.toml_file import as_key
from nbexplain.exact.expr import Expr, Step, Unknown
from nbexplain.exact.numerals import DecimalSign
from nbexplain.exact.shared_steps import AnyStep, SharedSteps
from nbexplain.problem.conventions import Conventions
from nbexplain.problem.counts import Combinations, Comoments, Counts, DataRow, Moments
from nbexplain.problem.features import Feature
from nbexplain.problem.stated import Statement
from nbexplain.problem.units import ColumnUnit
from nbexplain.tables.cells import UNKNOWN
from nbexplain.tables.labels import Labels
from nbexplain.tables.table import Table


@dataclass(frozen=True)
class JointObservation:
    """What a query says of the columns of a joint feature."""

    values: dict[str, str]  # of those that it knows


# One value or document, several, a count for each (which may be a formula in unknowns), or a value for each column.
Asked: TypeAlias = str | list[str] | dict[str, Rational] | JointObservation
Detail: TypeAlias = Literal["brief", "full"]
Topic: TypeAlias = Literal[
    "question", "data", "rule", "priors", "likelihoods", "scores", "posteriors", "decision", "charts", "remarks"
]


@dataclass(frozen=True)
class Model:
    """What is known before any query. Everything by class is in the order of `classes`."""

    classes: Labels
    sizes: np.ndarray | None
    features: dict[str, Feature]
    knowledge: dict[str, Statement | Moments | Comoments]  # by feature
    priors: dict[str, Expr] = field(default_factory=dict)  # those that are stated
    rows: tuple[DataRow, ...] | None = None
    from_table: bool = False
    decimal_comma: bool = False
    identifiers: tuple[str, ...] = ()  # the features that are row numbers or ids

    @staticmethod
    def counted(counts: Counts, priors: dict[str, Expr] | None = None) -> "Model":
        return Model(
            counts.classes,
            counts.sizes,
            counts.features,
            counts.tallies,
            priors or {},
            counts.rows,
            True,
            counts.decimal_comma,
            counts.identifiers,
        )

    @cached_property
    def largest_variance(self) -> Rational:
        """Of any Gaussian column over all its rows, dividing by n."""
        columns = [known for known in self.knowledge.values() if isinstance(known, Moments)]
        sums = [[Rational(sum(part.tolist())) for part in (m.totals, m.sums, m.squares)] for m in columns]
        for known in (known for known in self.knowledge.values() if isinstance(known, Comoments)):
            added = zip(known.sums.sum(axis=0), known.products.sum(axis=0).diagonal(), strict=True)
            sums += [[Rational(sum(known.totals.tolist())), x, squares] for x, squares in added]
        return max((squares / n - (x / n) ** 2 for n, x, squares in sums if n), default=Rational(0))

    @cached_property
    def joint_columns(self) -> dict[str, Feature]:
        together = (known for known in self.knowledge.values() if isinstance(known, Combinations | Comoments))
        return {column: feature for known in together for column, feature in known.columns.items()}

    def scale(self, column: str) -> ColumnUnit:
        """How a numeric feature, or a column of a joint one, writes its numbers."""
        feature = self.features.get(column) or self.joint_columns[column]
        known, mean_square = self.knowledge[self.feature_with(column)], None
        if feature.bins:
            mean_square = max(cut**2 for cut in feature.bins)
        elif isinstance(known, Moments | Comoments) and (rows := Rational(sum(known.totals.tolist()))):
            at = list(known.columns).index(column) if isinstance(known, Comoments) else 0
            squares = known.products[:, at, at] if isinstance(known, Comoments) else known.squares
            mean_square = Rational(sum(squares.tolist())) / rows
        return ColumnUnit(column, feature.unit, mean_square, self.decimal_comma)

    def feature_with(self, column: str) -> str:
        """The feature of that name, or the joint one that has that column."""
        if column in self.features:
            return column
        return next(name for name, feature in self.features.items() if column in (feature.joint or ()))


@dataclass(eq=False)
class TableSource:
    """A table that has been read."""

    table: Table
    weight: str | None = None
    is_used: bool = False  # by a question that counts its rows; if not, a pickle leaves it out


@dataclass(frozen=True)
class EvaluationRequest:
    way: Literal["training", "leave-one-out", "test"]
    rows: TableSource | None


@dataclass(frozen=True)
class Presentation:
    """How the problem wants to be told."""

    title: str | None = None
    statement: str | None = None
    author: str | None = None
    course: str | None = None
    language: str = "en"
    decimal_sign: DecimalSign | None = None
    digits: int = 4
    text: str | None = None  # Markdown
    detail: Detail | None = None
    questions: bool = False
    show: tuple[Topic, ...] = ()


@dataclass(frozen=True)
class Problem:
    source: Place
    target: str
    model: Model
    query: dict[str, Asked]
    conventions: Conventions
    evidence: Expr | None = None
    loss: dict[str, list[Expr]] = field(default_factory=dict)  # by decision, then by true class
    wording: Presentation = field(default_factory=Presentation)
    notes: tuple[Note, ...] = ()
    missing: frozenset[str] = UNKNOWN  # the cells that stand for no value, folded
    marking: dict[str, Any] = field(default_factory=dict)  # read by the marking layer
    inputs: tuple[Path, ...] = ()  # the files that it was read from, which no output may replace
    pool: SharedSteps | None = None  # of the steps that it shares with the other parts of its exercise
    updates: tuple[Step, ...] = ()  # an earlier part's posteriors, which are its priors
    unknowns: tuple[Unknown, ...] = ()
    training: TableSource | None = None
    evaluation: EvaluationRequest | None = None

    def shared(self, step: AnyStep, model: str | None = None) -> AnyStep:
        return self.pool.shared(step, model) if self.pool else step

    def without_identifiers(self) -> "Problem":
        """The problem for classifying whole rows, where a row's number or id must not count as evidence."""
        model, names = self.model, self.model.identifiers
        if not names:
            return self
        features = {name: feature for name, feature in model.features.items() if name not in names}
        knowledge = {name: model.knowledge[name] for name in features}
        notes = [note for note in self.notes if note.details.get("feature") not in names]
        notes += [Note("id_left_out", column=name, key=as_key(name)) for name in names]
        return replace(
            self, model=replace(model, features=features, knowledge=knowledge, identifiers=()), notes=tuple(notes)
        )
