"""A caller's X and y as Counts, one batch at a time."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from nbexplain.base import limits
from nbexplain.base.errors import fault, listing, require
from nbexplain.problem.batch_checks import check_batch, check_first_batch
from nbexplain.problem.counting import ColumnRoles, count
from nbexplain.problem.counts import Counts
from nbexplain.problem.features import TEXT_KINDS, Feature, Kind
from nbexplain.problem.schema import LabelText
from nbexplain.tables.frames import (
    MatrixColumn,
    as_array,
    as_column,
    as_frame,
    frame_table,
    is_sparse,
    positional_names,
)
from nbexplain.tables.labels import Labels, label_of, tidy
from nbexplain.tables.numbers import holds_counts, unknown_codes
from nbexplain.tables.table import Column, Table

WORDS = "words"  # the feature that columns of counts make together


@dataclass(frozen=True)
class FittedCounts:
    counts: Counts
    classes: list[Any]  # the caller's own objects, in the order of the counts
    target: str
    columns: list[str]  # of X
    named: bool  # X had names of its own for them


def learn(
    X: Any,
    y: Any,
    weights: Any,
    before: FittedCounts | None,
    *,
    features: Mapping[str, Feature],
    kind: Kind | None,
    missing: Collection[str],
    incremental: bool,
) -> FittedCounts:
    """What `before` knew, and the batch. `before` itself is never changed."""
    require(not any(feature.joint for feature in features.values()), "features", "model_joint")
    if before:
        table, columns, named, target = table_like(X, before), before.columns, before.named, before.target
        stated, features = features, {name: earlier.but(unit=None) for name, earlier in before.counts.features.items()}
        table = replace(table, decimal_sign="," if before.counts.decimal_comma else None)
        table = table.without([name for name in table.columns if name not in features and name not in columns])
    else:
        table, columns, named, features = _first_table(X, features, kind)
        require(columns, "X", "model_no_features", rows=len(table))
        target = _fresh(tidy(label_of(getattr(y, "name", None))) or "class", table)
        if incremental:
            check_first_batch(table, features, kind, missing)
    labels, objects = _classes(y, target, len(table))
    extra = {target: labels}
    weight = None if weights is None else _fresh("weight", table)
    if weight:
        extra[weight] = as_column(weight, _series(weights, "sample_weight", len(table)))
    if before and len(unknown_codes(labels, missing)) == len(labels.cells):
        return before
    layout = ColumnRoles(target, features, weight, missing, kind, exact_classes=True)
    counts = count(replace(table, columns=table.columns | extra), layout)
    if before:
        require(counts.features.keys() == features.keys(), "X", "model_batch_lacks", columns=listing(columns))
        check_batch(before.counts, counts, table, _by_column(stated, named), kind, missing)
        counts = before.counts.plus(counts)
        objects |= dict(zip(before.counts.classes, before.classes, strict=True))
    require(incremental or counts.sizes.any(), "sample_weight", "model_zero_weights")
    try:
        order = sorted(counts.classes, key=objects.__getitem__)
    except TypeError:  # classes of mixed types
        order = sorted(counts.classes)
    return FittedCounts(
        counts.over(Labels(order, case_sensitive=True)), [objects[label] for label in order], target, columns, named
    )


def table_like(X: Any, learned: FittedCounts) -> Table:
    """X with the columns that the model knows."""
    words = learned.counts.features.get(WORDS)
    if is_sparse(X) and words and words.columns and len(learned.counts.features) == 1:
        width = len(words.columns)
        require(X.shape[-1] == width, "", "frame_width", given=X.shape[-1], wanted=width, model="NaiveBayes", advice="")
        return _matrix_table(X, words.columns)
    frame = as_frame(X.toarray() if is_sparse(X) else X, learned.columns)
    if not learned.named and frame.shape[1] == len(learned.columns) and set(frame.columns).isdisjoint(learned.columns):
        frame = frame.set_axis(learned.columns, axis=1)
    return frame_table(frame)


def _first_table(
    X: Any, features: Mapping[str, Feature], kind: Kind | None
) -> tuple[Table, list[str], bool, Mapping[str, Feature]]:
    if is_sparse(X) and kind in (None, *TEXT_KINDS):
        names = positional_names(X.shape[-1])
        return _matrix_table(X, names), names, False, {**features, WORDS: _pooled(features, kind, names)}
    raw = as_frame(X.toarray() if is_sparse(X) else X)
    table = frame_table(raw)
    names = list(table.columns)
    named = names != positional_names(len(names))
    features = _by_column(features, named)
    if kind in TEXT_KINDS:
        described = Labels([*features, *(column for feature in features.values() for column in feature.columns or ())])
        if numeric := [
            name for name, column in table.columns.items() if name not in described and holds_counts(column)
        ]:
            features[_fresh(WORDS, table)] = _pooled(features, kind, numeric)
    return table, names, named, features


def _by_column(features: Mapping[str, Feature], named: bool) -> dict[str, Feature]:
    """The features under their columns' names. Those of an array may have been described by position."""
    return {f"x{name}" if not named and name.isdecimal() else name: feature for name, feature in features.items()}


def _pooled(features: Mapping[str, Feature], kind: Kind | None, names: list[str]) -> Feature:
    own = features.get(WORDS, Feature())
    return own.but(kind=kind or own.kind or "multinomial", columns=list(map(LabelText, names)))


def _matrix_table(X: Any, words: Any) -> Table:
    matrix = X.reshape(1, -1) if X.ndim == 1 else X
    return Table("X", {WORDS: MatrixColumn(WORDS, matrix, words)}, np.arange(matrix.shape[0]), unit="row")


def _classes(y: Any, name: str, rows: int) -> tuple[Column, dict[str, Any]]:
    series = _series(y, "y", rows)
    column = as_column(name, series)
    distinct = series.iloc[[column.first_row(code) for code in range(min(len(column.cells), limits.CLASSES + 2))]]
    _refuse_measurements(distinct.tolist())
    return column, dict(reversed(list(zip(map(tidy, column.cells), distinct.tolist(), strict=False))))


def _refuse_measurements(distinct: list[Any]) -> None:
    """Whole floats are classes, as NaN makes floats of a column of integers."""
    for value in distinct:
        if isinstance(value, float | np.floating) and value == value and not value.is_integer():
            raise fault("y", "model_continuous", value=value)


def _series(values: Any, name: str, rows: int) -> Any:
    import pandas as pd

    values = as_array(values)
    if getattr(values, "ndim", 1) == 2 and values.shape[1] == 1:
        values = np.asarray(values)[:, 0]
    require(values is not None and getattr(values, "ndim", 1) == 1, name, "model_one_each", name=name)
    series = pd.Series(values)
    require(len(series) == rows, name, "model_length", given=len(series), rows=rows)
    return series


def _fresh(name: str, table: Table) -> str:
    while name in Labels(table.columns):
        name += "_"
    return name
