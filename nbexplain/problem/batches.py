"""A caller's X and y as Counts, one batch at a time."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from nbexplain.base import limits
from nbexplain.base.errors import input_error, join_names, require
from nbexplain.problem.batch_checks import check_batch, check_first_batch
from nbexplain.problem.counting import ColumnRoles, count
from nbexplain.problem.counts import Counts
from nbexplain.problem.features import TEXT_KINDS, Feature, FeatureKind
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
    """What NaiveBayes has learnt: the counts, and how the caller's X and y map onto them."""

    counts: Counts
    classes: list[Any]  # the caller's own objects, in the order of the counts
    target: str
    columns: list[str]  # the names of X's columns
    named: bool  # whether X gave those names, or they are x0, x1, …


def learn(
    X: Any,
    y: Any,
    weights: Any,
    before: FittedCounts | None,
    *,
    features: Mapping[str, Feature],
    kind: FeatureKind | None,
    missing: Collection[str],
    incremental: bool,
) -> FittedCounts:
    """The counts of one batch, added to any from `before`. Only `partial_fit` is `incremental`."""
    require(not any(feature.joint for feature in features.values()), "features", "model_joint")
    if before:
        table = table_like(X, before)
        columns, named, target = before.columns, before.named, before.target
        stated = features
        features = {name: earlier.but(unit=None) for name, earlier in before.counts.features.items()}
        table = replace(table, decimal_sign="," if before.counts.decimal_comma else None)
        table = table.without([name for name in table.columns if name not in features and name not in columns])
    else:
        table, columns, named, features = _first_batch(X, features, kind)
        require(columns, "X", "model_no_features", rows=len(table))
        target = _unused_name(tidy(label_of(getattr(y, "name", None))) or "class", table)
        if incremental:
            check_first_batch(table, features, kind, missing)
    class_column, class_objects = _class_column(y, target, len(table))
    added_columns = {target: class_column}
    weight = None if weights is None else _unused_name("weight", table)
    if weight:
        added_columns[weight] = as_column(weight, _series(weights, "sample_weight", len(table)))
    if before and len(unknown_codes(class_column, missing)) == len(class_column.cells):  # no row has a class
        return before
    roles = ColumnRoles(target, features, weight, missing, kind, exact_classes=True, is_later_batch=before is not None)
    counts = count(replace(table, columns=table.columns | added_columns), roles)
    if before:
        require(counts.features.keys() == features.keys(), "X", "model_batch_lacks", columns=join_names(columns))
        check_batch(before.counts, counts, table, _by_column(stated, named), kind, missing)
        counts = before.counts.plus(counts)
        class_objects |= dict(zip(before.counts.classes, before.classes, strict=True))
    require(incremental or counts.sizes.any(), "sample_weight", "model_zero_weights")
    try:
        order = sorted(counts.classes, key=class_objects.__getitem__)
    except TypeError:  # classes of mixed types
        order = sorted(counts.classes)
    return FittedCounts(
        counts.with_classes(Labels(order, case_sensitive=True)),
        [class_objects[label] for label in order],
        target,
        columns,
        named,
    )


def table_like(X: Any, fitted: FittedCounts) -> Table:
    """X as a table, with the column names that the model was fitted with."""
    words = fitted.counts.features.get(WORDS)
    if is_sparse(X) and words and words.columns and len(fitted.counts.features) == 1:
        width = len(words.columns)
        require(X.shape[-1] == width, "", "frame_width", given=X.shape[-1], wanted=width, model="NaiveBayes", advice="")
        return _matrix_table(X, words.columns)
    frame = as_frame(X.toarray() if is_sparse(X) else X, fitted.columns)
    if not fitted.named and frame.shape[1] == len(fitted.columns) and set(frame.columns).isdisjoint(fitted.columns):
        frame = frame.set_axis(fitted.columns, axis=1)
    return frame_table(frame)


def _first_batch(
    X: Any, features: Mapping[str, Feature], kind: FeatureKind | None
) -> tuple[Table, list[str], bool, Mapping[str, Feature]]:
    """X as a table, its columns' names, whether those are X's own, and the features' settings by column."""
    if is_sparse(X) and kind in (None, *TEXT_KINDS):
        names = positional_names(X.shape[-1])
        return _matrix_table(X, names), names, False, {**features, WORDS: _word_counts_feature(features, kind, names)}
    table = frame_table(as_frame(X.toarray() if is_sparse(X) else X))
    names = list(table.columns)
    named = names != positional_names(len(names))
    features = _by_column(features, named)
    if kind in TEXT_KINDS:
        described = Labels([*features, *(column for feature in features.values() for column in feature.columns or ())])
        numeric = [name for name, column in table.columns.items() if name not in described and holds_counts(column)]
        if numeric:
            features[_unused_name(WORDS, table)] = _word_counts_feature(features, kind, numeric)
    return table, names, named, features


def _by_column(features: Mapping[str, Feature], named: bool) -> dict[str, Feature]:
    """The features under their columns' names. Those of an array may have been described by position."""
    return {f"x{name}" if not named and name.isdecimal() else name: feature for name, feature in features.items()}


def _word_counts_feature(features: Mapping[str, Feature], kind: FeatureKind | None, names: list[str]) -> Feature:
    stated = features.get(WORDS, Feature())
    return stated.but(kind=kind or stated.kind or "multinomial", columns=list(map(LabelText, names)))


def _matrix_table(X: Any, words: Any) -> Table:
    matrix = X.reshape(1, -1) if X.ndim == 1 else X
    return Table("X", {WORDS: MatrixColumn(WORDS, matrix, words)}, np.arange(matrix.shape[0]), unit="row")


def _class_column(y: Any, name: str, rows: int) -> tuple[Column, dict[str, Any]]:
    """y as a column, and the caller's own object for each of its labels."""
    series = _series(y, "y", rows)
    column = as_column(name, series)
    examined = min(len(column.cells), limits.CLASSES + 2)  # enough to pass the limit even if one cell is unknown
    distinct = series.iloc[[column.first_row(code) for code in range(examined)]].tolist()
    _refuse_measurements(distinct)
    class_objects: dict[str, Any] = {}
    for cell, value in zip(column.cells, distinct, strict=False):
        class_objects.setdefault(tidy(cell), value)
    return column, class_objects


def _refuse_measurements(distinct: list[Any]) -> None:
    """Refuse a class such as 0.5. Whole floats pass, since one NaN makes floats of a column of integers."""
    for value in distinct:
        if isinstance(value, float | np.floating) and value == value and not value.is_integer():
            raise input_error("y", "model_continuous", value=value)


def _series(values: Any, name: str, rows: int) -> Any:
    import pandas as pd

    values = as_array(values)
    if getattr(values, "ndim", 1) == 2 and values.shape[1] == 1:
        values = np.asarray(values)[:, 0]
    require(values is not None and getattr(values, "ndim", 1) == 1, name, "model_one_each", name=name)
    series = pd.Series(values)
    require(len(series) == rows, name, "model_length", given=len(series), rows=rows)
    return series


def _unused_name(name: str, table: Table) -> str:
    while name in Labels(table.columns):
        name += "_"
    return name
