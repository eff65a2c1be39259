"""What a problem says about a feature, and the kind that a column has when it says nothing."""

from collections.abc import Collection, Mapping
from itertools import pairwise
from typing import Any, Literal, TypeAlias

import msgspec
import numpy as np
from sympy import Rational

from nbexplain import limits
from nbexplain.errors import Note, Place, require
from nbexplain.exact.decimals import as_text
from nbexplain.problem.schema import Text, section, table_of
from nbexplain.problem.suspicions import amounts_note
from nbexplain.tables.frames import ArrayColumn
from nbexplain.tables.labels import Labels, fold, tidy
from nbexplain.tables.numbers import UNKNOWN_NUMBER, is_number, read_numbers, unknown_codes, without_codes
from nbexplain.tables.table import Column, Table
from nbexplain.toml_file import as_key

Kind: TypeAlias = Literal["categorical", "gaussian", "multinomial", "bernoulli"]
TEXT_KINDS = ("multinomial", "bernoulli")
MOST_CODES = 4  # whole numbers with no more distinct values than this are read as labels


class Feature(msgspec.Struct, frozen=True):
    kind: Kind | None = None
    values: list[Text] | None = None
    bins: list[Rational] | None = None
    binarize: Literal[False, True, "training"] = False
    columns: list[Text] | None = None
    case_sensitive: bool = False
    joint: list[Text] | None = None

    @property
    def query_columns(self) -> list[Text]:
        """Those that a query names in its place."""
        return self.columns or self.joint or []

    @property
    def is_numeric(self) -> bool:
        return self.kind == "gaussian" or bool(self.bins)

    def but(self, **changes: Any) -> "Feature":
        return msgspec.structs.replace(self, **changes)

    def declared_values(self) -> Labels:
        return Labels(intervals(self.bins) if self.bins else self.values or (), case_sensitive=self.case_sensitive)


def intervals(cuts: list[Rational]) -> list[str]:
    edges = [as_text(cut) for cut in cuts]
    return [f"< {edges[0]}", *(f"[{low}, {high})" for low, high in pairwise(edges)), f"≥ {edges[-1]}"]


def read_features(data: Mapping[str, Any], source: Place) -> dict[str, Feature]:
    tables = table_of(data, (source, "features"))
    return {tidy(name): _read_feature(value, (source, f"[features.{as_key(name)}]")) for name, value in tables.items()}


def _read_feature(data: object, place: Place) -> Feature:
    feature = section(Feature, data, place)
    implied = "multinomial" if feature.columns or feature.binarize else "categorical" if feature.bins else None
    kind = feature.kind or implied or ("categorical" if feature.values else None)
    if feature.bins is not None:
        require(kind == "categorical", place, "feature_bins_kind")
        require(feature.bins, place, "feature_bins_empty")
        require(all(a < b for a, b in pairwise(feature.bins)), place, "feature_bins_order")
        require(feature.values is None, place, "feature_bins_values")
    if feature.values is not None:
        require(kind != "gaussian", place, "feature_gaussian_values")
        require(len(feature.declared_values()) == len(feature.values) > 0, place, "feature_values_once")
    require(not feature.columns or kind in TEXT_KINDS, place, "feature_columns_kind")
    if feature.joint is not None:
        require(len(feature.joint) >= 2, place, "joint_size")
        limits.within(limits.JOINT_COLUMNS, len(feature.joint), "joint_columns", place)
        require(feature == Feature(feature.kind, joint=feature.joint) and kind not in TEXT_KINDS, place, "joint_alone")
    require(not feature.binarize or kind == "multinomial", place, "feature_binarize_kind")
    return feature.but(kind=kind)


def infer_kind(table: Table, column: Column, missing: Collection[str]) -> tuple[Kind, Note | None]:
    """Gaussian if every known cell is a number, unless they look like codes."""
    if isinstance(column, ArrayColumn):
        array = without_codes(column.array, missing)
        varied = _varied(array[:1000]) or _varied(array)
    else:
        unknown = unknown_codes(column, missing)
        numeric = np.array([code not in unknown and is_number(cell) for code, cell in enumerate(column.cells)], bool)
        words = [code for code in np.flatnonzero(~numeric).tolist() if code not in unknown]
        if not numeric.any():
            return "categorical", amounts_note(column)
        if words:
            return "categorical", _words_among_numbers(table, column, numeric, words, missing) or amounts_note(column)
        varied = _looks_measured(table, column, numeric, missing)
    kind: Kind = "gaussian" if varied else "categorical"
    return kind, Note(f"numbers_{kind}", feature=column.name)


def _varied(array: np.ndarray) -> bool:
    known = array[array == array]
    return bool((known != np.rint(known)).any()) or len(np.unique(known)) > MOST_CODES


def _looks_measured(table: Table, column: Column, numeric: np.ndarray, missing: Collection[str]) -> bool:
    if numeric.sum() > 100:
        return True
    # 25%, 50% and 75% are as likely to be labels as 1, 2 and 3 are.
    cells = [cell.rstrip("% ") if number else "" for cell, number in zip(column.cells, numeric, strict=True)]
    numbers = read_numbers(table, Column(column.name, column.codes, cells), missing)
    units = set(numbers.units[numbers.known].tolist())
    return len(units) > MOST_CODES or any(unit % numbers.denominator for unit in units)


def _words_among_numbers(
    table: Table, column: Column, numeric: np.ndarray, words: list[int], missing: Collection[str]
) -> Note | None:
    rows = np.bincount(column.codes, minlength=len(column.cells))
    if rows[numeric].sum() <= rows[words].sum() or numeric.sum() < 2:
        return None
    if not _looks_measured(table, column, numeric, missing):
        return None
    strays = [code for code in words if fold(column.cells[code]) not in UNKNOWN_NUMBER] or words
    if len({fold(column.cells[code]) for code in strays}) == 1:
        raise table.fault(column, strays[0], "cell_stray_word", feature=as_key(column.name))
    return Note("mostly_numbers", feature=column.name, place=table.place_in_note(column.first_row(strays[0])))
