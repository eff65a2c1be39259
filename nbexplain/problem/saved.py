"""Counts as JSON, exactly and with no pickle. docs/python.md describes the format."""

import re
from typing import Any

import msgspec
import numpy as np
from sympy import Rational

from nbexplain.base.errors import InputError, Phrase, clipped, fault
from nbexplain.problem.counts import Counts, DataRow, Frequencies, Moments, Tally, exact_array
from nbexplain.problem.features import Feature, read_features
from nbexplain.tables.labels import Labels, label_of

Exact = int | str  # a whole number, or "p/q"


class _SavedTally(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    totals: list[Exact]
    values: list[str] = []
    case_sensitive: bool = False
    counts: list[list[Exact]] = []
    sums: list[Exact] = []
    squares: list[Exact] = []
    precision: Exact | None = None


class _SavedRow(msgspec.Struct, forbid_unknown_fields=True):
    cells: dict[str, str]
    label: str
    weight: Exact
    observed: dict[str, Exact | dict[str, Exact] | None]


class SavedCounts(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    classes: list[str]
    sizes: list[Exact]
    features: dict[str, dict[str, Any]]
    tallies: dict[str, _SavedTally]
    rows: list[_SavedRow] | None
    decimal_comma: bool = False
    decimal_point: bool = False


def saved_counts(counts: Counts) -> SavedCounts:
    features = {name: feature_settings(feature) for name, feature in counts.features.items()}
    tallies = {name: _saved_tally(tally) for name, tally in counts.tallies.items()}
    rows = [_SavedRow(row.cells, row.label, _saved(row.weight), _saved(row.observed)) for row in counts.rows or ()]
    signs = counts.decimal_comma, counts.decimal_point
    return SavedCounts(list(counts.classes), _saved(counts.sizes), features, tallies, rows or None, *signs)


def restored_counts(saved: SavedCounts) -> Counts:
    """If the parts do not fit together: an InputError, or numpy's ValueError for an array of the wrong size."""
    classes, features = Labels(saved.classes, case_sensitive=True), read_features(saved.features, "")
    if len(classes) != len(saved.classes) or features.keys() != saved.tallies.keys():
        raise damaged("classes")
    tallies = {name: _restored_tally(tally, features[name], len(classes)) for name, tally in saved.tallies.items()}
    rows = tuple(
        DataRow(row.cells, row.label, _restored(row.weight), _restored(row.observed)) for row in saved.rows or ()
    )
    if any(row.observed.keys() != features.keys() or row.cells.keys() != rows[0].cells.keys() for row in rows):
        raise damaged("rows")
    sizes = _counts(saved.sizes, len(classes))
    return Counts(classes, sizes, features, tallies, rows or None, (), saved.decimal_comma, saved.decimal_point)


def restored_labels(names: list[str], *, case_sensitive: bool) -> Labels:
    """Labels that were stored as distinct stay distinct, even two that are now merged, such as İyi and iyi."""
    labels = Labels(names, case_sensitive=case_sensitive)
    return labels if len(labels) == len(names) else Labels(names, case_sensitive=True)


def damaged(part: str, **details: object) -> InputError:
    """`part` is a key under [model_damage]. Whoever opened the file adds the place."""
    return fault("", "model_damaged", damage=Phrase(f"model_damage.{part}", **details))


def feature_settings(feature: Feature) -> dict[str, Any]:
    """As a problem file states them."""
    settings = {key: value for key, value in msgspec.structs.asdict(feature).items() if value}
    return {key: list(map(label_of, value)) if isinstance(value, list) else value for key, value in settings.items()}


def _saved_tally(tally: Tally) -> _SavedTally:
    if isinstance(tally, Moments):
        sums, squares = _saved(tally.sums), _saved(tally.squares)
        return _SavedTally(_saved(tally.totals), sums=sums, squares=squares, precision=_saved(tally.precision))
    return _SavedTally(_saved(tally.totals), list(tally.values), tally.values.case_sensitive, _saved(tally.counts))


def _restored_tally(saved: _SavedTally, feature: Feature, classes: int) -> Tally:
    totals = _counts(saved.totals, classes)
    if feature.kind == "gaussian":
        sums = exact_array(_restored(saved.sums)).reshape(classes)
        moments = Moments(totals, sums, _counts(saved.squares, classes), _restored(saved.precision))
        if (moments.sums.astype(object) ** 2 > moments.squares.astype(object) * totals).any():
            raise damaged("variance")
        return moments
    values = restored_labels(saved.values, case_sensitive=saved.case_sensitive)
    counts = _counts([count for row in saved.counts for count in row], classes, len(values))
    fits = counts.max(axis=1, initial=0) <= totals if feature.kind == "bernoulli" else counts.sum(axis=1) == totals
    if feature.kind is None or not fits.all():
        raise damaged("totals")
    return Frequencies(values, counts, totals)


def _counts(saved: list[Exact], *shape: int) -> np.ndarray:
    counts = exact_array(_restored(saved)).reshape(shape)
    if (counts < 0).any():
        raise damaged("count")
    return counts


def _saved(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _saved(part) for key, part in value.items()}
    if isinstance(value, np.ndarray | list):
        return [_saved(part) for part in (value.tolist() if isinstance(value, np.ndarray) else value)]
    if value is None or (value.denominator == 1 and abs(value) < 2**53):
        return None if value is None else int(value)
    return f"{value.numerator}/{value.denominator}"


def _restored(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _restored(part) for key, part in value.items()}
    if isinstance(value, list):
        return [part if isinstance(part, int) else _restored(part) for part in value]
    if not isinstance(value, str):
        return None if value is None else Rational(value)
    if not (parts := re.fullmatch(r"(-?[0-9]+)/([1-9][0-9]*)", value)):
        raise damaged("fraction", text=clipped(value))
    return Rational(int(parts[1]), int(parts[2]))
