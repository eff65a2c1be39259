"""From a table to its Counts."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np
from sympy import Rational

from nbexplain.base import limits
from nbexplain.base.errors import Note, Place, fault, listing, require, unknown_name
from nbexplain.base.toml_file import quoted
from nbexplain.problem.counts import (
    MOST_ROWS_KEPT,
    Combinations,
    Comoments,
    Counts,
    DataRow,
    Frequencies,
    Moments,
    Tally,
    check_size,
    exact_array,
)
from nbexplain.problem.features import TEXT_KINDS, Feature, Kind
from nbexplain.problem.identifiers import identifier_note, is_identifier
from nbexplain.problem.joint import Vectors, comoments, members_of, observe_together
from nbexplain.problem.kinds import describe
from nbexplain.problem.observations import Bags, Categories, categories, checked_categories, observe
from nbexplain.problem.schema import LabelText
from nbexplain.problem.spellings import merge_notes
from nbexplain.tables.cells import UNKNOWN
from nbexplain.tables.checks import check_values
from nbexplain.tables.frames import MatrixColumn
from nbexplain.tables.labels import Labels, tidy
from nbexplain.tables.numbers import Numbers, holds_counts, read_numbers
from nbexplain.tables.power_sums import power_sums
from nbexplain.tables.table import Table, column_of


@dataclass(frozen=True)
class ColumnRoles:
    """What the columns of a table are for."""

    target: str
    features: Mapping[str, Feature]  # those that the user has described
    weight: str | None = None
    missing: Collection[str] = UNKNOWN
    kind: Kind | None = None  # for the features that have none of their own
    exact_classes: bool = False  # the classes are a program's own objects, so no two are merged or look alike


def count(table: Table, layout: ColumnRoles) -> Counts:
    missing, notes = layout.missing, list(table.notes)
    described = _described(table, layout)
    target = table.column(layout.target)
    unlisted = (column for name, column in table.columns.items() if not described.get(name, Feature()).values)
    check_values(table, unlisted, missing)
    if layout.exact_classes:
        classes = categories(table, target, Feature(case_sensitive=True), missing)
    else:
        stated = described.get(target.name, Feature()).but(kind="categorical", bins=None)
        classes = checked_categories(table, target, describe(table, target, stated, missing, notes), missing)
    limits.within(limits.CLASSES, len(classes.values), "classes", table.source, target=target.name)
    if (unlabelled := classes.codes < 0).all():
        raise fault(table.source, "table_no_class", target=target.name)
    if unlabelled.any():
        notes.append(Note("no_class", count=int(unlabelled.sum()), lines=listing(table.lines[unlabelled])))
        table, classes = table.take(~unlabelled), Categories(classes.values, classes.codes[~unlabelled])
    notes += merge_notes(target.name, classes.values)
    weights = read_weights(table, layout.weight, missing)
    features = _features(table, layout, described, notes)
    members = {name: members_of(table, name, described, missing, notes) for name in features if features[name].joint}
    for name, columns in members.items():
        features[name] = Feature(next(iter(columns.values())).kind, joint=list(map(LabelText, columns)))
    if any(feature.kind == "gaussian" for feature in features.values()):
        classes = _with_rows(classes, notes)

    keep = len(table) <= MOST_ROWS_KEPT and len(table.columns) <= MOST_ROWS_KEPT
    tallies: dict[str, Tally | Comoments] = {}
    observed, signs = {}, {table.decimal_sign} if table.decimal_sign else set(table.signs_shown)
    for name, feature in features.items():
        seen = (
            observe_together(table, members[name], missing) if feature.joint else observe(table, name, feature, missing)
        )
        if isinstance(seen, Vectors):
            tallies[name] = comoments(seen, members[name], classes, weights)
        else:
            tally = _tally(seen, feature, classes, weights, column_of(table.source, name))
            tallies[name] = Combinations(**vars(tally), columns=members[name]) if feature.joint else tally
        notes += merge_notes(name, seen.values) if isinstance(seen, Categories) else []
        for numbers in seen.columns if isinstance(seen, Vectors) else [seen] if isinstance(seen, Numbers) else ():
            signs.update(filter(None, [numbers.sign]))
        if keep:
            observed[name] = seen
    rows = tuple(
        DataRow(
            {name: tidy(column.cell(row)) for name, column in table.columns.items()},
            classes.values[classes.codes[row]],
            1 if weights is None else weights[row],
            {name: seen[row] for name, seen in observed.items()},
        )
        for row in range(len(table) if keep else 0)
    )
    sizes = _add_up(classes.codes, len(classes.values), weights)
    identifiers = _identifiers(table, layout, features)
    return Counts(
        classes.values, sizes, features, tallies, rows or None, tuple(notes), "," in signs, "." in signs, identifiers
    )


def _identifiers(table: Table, layout: ColumnRoles, features: dict[str, Feature]) -> tuple[str, ...]:
    """The row numbers and ids that the user has not made features. A table's only feature is never one."""
    named = {table.names.find(name) for name in layout.features}
    columns = (table.columns[name] for name in features if name in table.columns and name not in named)
    names = tuple(
        column.name
        for column in columns
        if features[column.name].kind not in TEXT_KINDS and is_identifier(table, column)
    )
    return names if len(names) < len(features) else names[:-1]


def _with_rows(classes: Categories, notes: list[Note]) -> Categories:
    """Without the classes that are declared and have no rows, for those have no mean."""
    present = np.bincount(classes.codes, minlength=len(classes.values)) > 0
    if present.all():
        return classes
    absent = list(compress(classes.values, ~present))
    notes.append(Note("class_without_rows", count=len(absent), classes=listing(absent)))
    kept = Labels(compress(classes.values, present), case_sensitive=classes.values.case_sensitive)
    return Categories(kept, (np.cumsum(present) - 1)[classes.codes])


def _described(table: Table, layout: ColumnRoles) -> dict[str, Feature]:
    """The features' settings under their columns' own spelling; the user's word goes before an ARFF header's."""
    described = {
        name: Feature("categorical", list(map(LabelText, values)), case_sensitive=len(Labels(values)) < len(values))
        if values
        else Feature("gaussian")
        for name, values in table.declared.items()
    }
    for name, feature in layout.features.items():
        found = name if feature.query_columns else table.names.find(name)
        if found is None:
            cause = unknown_name("", "column", name, table.names).cause
            raise fault(table.source, "feature_no_column", cause=cause)
        if feature.query_columns and name in table.names and not isinstance(table.column(name), MatrixColumn):
            raise fault(table.source, "feature_is_column", name=name)
        inherits = found in described and feature.kind in (None, described[found].kind) and not feature.bins
        described[found] = (
            feature.but(kind=described[found].kind, values=feature.values or described[found].values)
            if inherits
            else feature
        )
    return described


def _features(
    table: Table, layout: ColumnRoles, described: dict[str, Feature], notes: list[Note]
) -> dict[str, Feature]:
    pooled = {
        name: feature for name, feature in described.items() if feature.query_columns and name not in table.columns
    }
    taken = [layout.target, layout.weight, *(name for feature in pooled.values() for name in feature.query_columns)]
    for member in (member for feature in pooled.values() for member in feature.joint or ()):
        uses = [other for other in taken if other and table.column(other) is table.column(member)]
        require(len(uses) == 1, table.source, "joint_twice", columns=member)
    others = {table.column(name).name for name in taken if name}
    features, named = {}, {table.names.find(name) for name in layout.features}
    for name, column in table.columns.items():
        if name not in others:
            stated = described.get(name, Feature())
            features[name] = describe(table, column, stated.but(kind=stated.kind or layout.kind), layout.missing, notes)
            if (kind := features[name].kind) not in TEXT_KINDS:
                notes += filter(None, [None if name in named else identifier_note(table, column)])
            elif not stated.columns and len(table) > 3 and holds_counts(column):
                raise fault(table.source, "feature_not_documents", name=name, kind=kind, quoted=quoted(name))
    return features | pooled


def read_weights(table: Table, name: str | None, missing: Collection[str]) -> Numbers | None:
    if name is None:
        return None
    column = table.column(name)
    weights = read_numbers(table, column, missing)
    if (faulty := ~weights.known | (weights.units < 0)).any():
        raise table.fault(column, column.codes[faulty.argmax()], "cell_not_weight")
    return weights


def _tally(
    seen: Categories | Bags | Numbers, feature: Feature, classes: Categories, weights: Numbers | None, place: Place
) -> Tally:
    size = len(classes.values)
    if isinstance(seen, Numbers):
        if weights is None and seen.digits.dtype != object:
            sums, squares = map(exact_array, power_sums(seen, classes.codes, size))
        else:
            weighted = seen.times(weights)
            sums, squares = (_add_up(classes.codes, size, amounts) for amounts in (weighted, weighted.times(seen)))
        moments = Moments(_add_up(classes.codes, size, weights, seen.known), sums, squares)
        # It takes a sort, so it is found only where it can be needed.
        return replace(moments, precision=_precision(seen)) if any(map(moments.is_flat, range(size))) else moments
    width = len(seen.values)
    check_size(size, width, place)
    if isinstance(seen, Categories):
        pairs = classes.codes * (width + 1) + (seen.codes + 1)  # the first slot of each class takes the unknown cells
        counts = _add_up(pairs, size * (width + 1), weights).reshape(size, width + 1)[:, 1:]
        return Frequencies(seen.values, counts, counts.sum(axis=1))
    amounts = None if weights is None else weights.take(seen.rows)
    if feature.kind == "multinomial" and not feature.binarize:
        amounts = seen.times.times(amounts)
    counts = _add_up(classes.codes[seen.rows] * width + seen.words, size * width, amounts).reshape(size, width)
    totals = counts.sum(axis=1) if feature.kind == "multinomial" else _add_up(classes.codes, size, weights, seen.known)
    return Frequencies(seen.values, counts, totals)


def _precision(numbers: Numbers) -> Rational:
    """As Weka has it: the mean gap between the column's distinct values, or 0.01 if there is only one."""
    distinct = np.unique(numbers.units[numbers.known])
    if len(distinct) < 2:
        return Rational(1, 100)
    return Rational(int(distinct[-1]) - int(distinct[0]), numbers.denominator * (len(distinct) - 1))


def _add_up(slots: np.ndarray, size: int, amounts: Numbers | None, where: np.ndarray | None = None) -> np.ndarray:
    """The exact sum in each slot, of the amounts or else of ones."""
    if where is not None and not where.all():
        slots, amounts = slots[where], None if amounts is None else amounts.take(where)
    if amounts is None:
        return np.bincount(slots, minlength=size)
    units = amounts.units.astype(np.int64 if amounts.largest * len(slots) < 2**63 else object, copy=False)
    sums = np.zeros(size, units.dtype)
    np.add.at(sums, slots, units)
    if amounts.denominator == 1 and amounts.largest * len(slots) < 2**40:
        return sums
    return exact_array(Rational(amount, amounts.denominator) if amount else 0 for amount in sums.tolist())
