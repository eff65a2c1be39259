"""What a column holds where the problem does not say: its kind, its unit, and whether letter case matters in it."""

import re
from collections.abc import Collection
from itertools import pairwise

import numpy as np
from sympy import Rational

from nbexplain.base.errors import Note, input_error
from nbexplain.base.toml_file import toml_key
from nbexplain.exact.decimals import rational_text
from nbexplain.problem.features import Feature, FeatureKind
from nbexplain.problem.spellings import case_is_the_only_difference
from nbexplain.problem.units import ColumnUnit
from nbexplain.tables.cells import (
    PERCENT,
    UNKNOWN_NUMBER,
    Amount,
    is_band,
    is_garbled_number,
    is_unknown,
    is_unread_measurement,
    read_amount,
    unit_key,
)
from nbexplain.tables.frames import ArrayColumn
from nbexplain.tables.labels import fold
from nbexplain.tables.numbers import missing_as_nan, read_numbers, unknown_codes
from nbexplain.tables.table import Column, Table, column_place

_MOST_CODES = 4  # whole numbers with more distinct values than this are measurements
_LARGEST_SMALL_CODE = 9
_LARGEST_COUNT_BESIDE_BANDS = 20  # as in 0, 1, 2, 5, "10+"
_LAST_ORDINAL = 12  # 1º to 12º are years at school, and 25º is a temperature
_SURELY_MEASURED = 100  # distinct numbers
_SAMPLE_SIZE = 1000  # rows of an array that usually show it to hold measurements
_PADDED = re.compile(r"0[0-9]+")  # 007
_LETTERED = re.compile(r"[0-9]+[º°]? ?([a-z]?)")  # 1a, 2º b
_ORDINAL = re.compile(r"([0-9]{1,2})\.?[º°]")  # 1º, 2.º
_PREFIXED = re.compile(r"[A-Z][A-Z./][\w./ ]*[ .][0-9]{3,}")  # PC 17599
_DECADE = re.compile(r"[0-9]+0'?s")  # 20s


def describe(table: Table, column: Column, stated: Feature, missing: Collection[str], notes: list[Note]) -> Feature:
    """The stated settings of a column's feature, completed from its cells."""
    feature = stated
    if feature.kind is None:
        kind, note = _infer_kind(table, column, missing)
        notes += filter(None, [note])
        feature = feature.but(kind=kind)
    if feature.is_numeric:
        feature = feature.but(unit=_checked_unit(table, column, feature.unit, missing))
        if feature.unit and feature.bins:
            _check_cuts(table, column, feature, missing)
        return feature
    if feature.kind == "categorical" and not feature.values and not isinstance(column, ArrayColumn):
        cells = _known_cells(column, missing).values()
        return feature.but(case_sensitive=feature.case_sensitive or case_is_the_only_difference(cells))
    return feature


def _checked_unit(table: Table, column: Column, stated: str | None, missing: Collection[str]) -> str | None:
    written = unit_of(column, missing)
    if stated and written and unit_key(stated) != unit_key(written):
        raise input_error(column_place(table.source, column.name), "column_other_unit", written=written, stated=stated)
    return stated or written


def _check_cuts(table: Table, column: Column, feature: Feature, missing: Collection[str]) -> None:
    """Refuse bins that are in another unit than the column, such as a cut at 50 among percentages."""
    numbers = read_numbers(table, column, missing)
    largest = Rational(numbers.largest, numbers.denominator)
    unit = ColumnUnit(column.name, feature.unit, largest**2, decimal_comma=False)
    for cut in feature.bins or ():
        unit.check(rational_text(cut), "", cut, (table.source, f"[features.{toml_key(column.name)}]", "bins"))


def unit_of(column: Column, missing: Collection[str]) -> str | None:
    """The unit of the column's first number that is not 0. `read_numbers` checks that the others agree."""
    if isinstance(column, ArrayColumn):
        return None
    if any(PERCENT in cell for cell in column.cells):
        return PERCENT
    cells = (cell for cell in column.cells if cell.strip("0., ") and not is_unknown(cell, missing))
    first = next(filter(None, map(read_amount, cells)), None)
    return first.unit if first and first.unit else None


def _known_cells(column: Column, missing: Collection[str]) -> dict[int, str]:
    """The distinct cells that hold a value, by code."""
    unknown = unknown_codes(column, missing)
    return {code: cell.strip() for code, cell in enumerate(column.cells) if code not in unknown}


def _infer_kind(table: Table, column: Column, missing: Collection[str]) -> tuple[FeatureKind, Note | None]:
    """Gaussian for measurements, and categorical for labels and codes. A typo among measurements is an error."""
    if column.holds_labels:
        return "categorical", None
    if isinstance(column, ArrayColumn):
        array = missing_as_nan(column.array, missing)
        top = array[:_SAMPLE_SIZE]
        is_varied = len(np.unique(top[~np.isnan(top)])) > _MOST_CODES
        return _kind_of_numbers(column, not is_varied and _are_codes(array[~np.isnan(array)]))

    cells = _known_cells(column, missing)
    amounts = {code: amount for code, cell in cells.items() if (amount := read_amount(cell))}
    unread = [code for code, cell in cells.items() if code not in amounts and is_unread_measurement(cell)]
    if 2 * len(unread) > len(cells):
        raise table.fault(column, unread[0], "cell_unread_measurement", feature=toml_key(column.name))
    if not amounts or _is_series_of_codes(list(cells.values())):
        return "categorical", None
    non_numbers = [code for code in cells if code not in amounts and fold(cells[code]) not in UNKNOWN_NUMBER]
    typos = [code for code in non_numbers if is_garbled_number(cells[code])]
    if len(amounts) == 1:  # the dash of "+", "0" and "-" is a label
        typos = [code for code in typos if any(map(str.isdigit, cells[code]))]
    if not _is_mostly_numbers(len(amounts) + len(typos), len(amounts) + len(non_numbers)):
        return "categorical", None
    if typos:
        raise table.fault(column, typos[0], "cell_stray_word", feature=toml_key(column.name))
    padded = [code for code, cell in cells.items() if _PADDED.fullmatch(cell)]
    if padded and all(map(str.isdecimal, cells.values())):
        raise table.fault(column, padded[0], "cell_leading_zero", feature=toml_key(column.name))
    if not non_numbers and len(amounts) > _SURELY_MEASURED:
        return _kind_of_numbers(column, are_codes=False)
    return _kind_by_values(table, column, cells, amounts, non_numbers)


def _kind_by_values(
    table: Table, column: Column, cells: dict[int, str], amounts: dict[int, Amount], non_numbers: list[int]
) -> tuple[FeatureKind, Note | None]:
    """The kind of a column that is mostly numbers. The dicts are by code, and `non_numbers` are the other codes."""
    values = _row_numbers(table, column, amounts)
    unit = next((amount.unit for amount in amounts.values() if amount.unit not in ("", PERCENT)), "")
    if not non_numbers:
        are_codes = _are_codes(values, may_be_small=not unit)
        if are_codes and unit:
            cell = cells[next(iter(amounts))]
            return "categorical", Note("numbers_with_units", feature=column.name, cell=cell, units=unit)
        return _kind_of_numbers(column, are_codes)
    words = [code for code in non_numbers if not is_band(cells[code])]
    if _are_small_codes(values) or (not words and _may_stand_beside_bands(values)):
        return "categorical", None
    raise table.fault(column, (words or non_numbers)[0], "cell_stray_word", feature=toml_key(column.name))


def _kind_of_numbers(column: Column, are_codes: bool) -> tuple[FeatureKind, Note]:
    kind: FeatureKind = "categorical" if are_codes else "gaussian"
    return kind, Note(f"numbers_{kind}", feature=column.name)


def _row_numbers(table: Table, column: Column, amounts: dict[int, Amount]) -> np.ndarray:
    """The number in each row that has one. 25% is 25 here, since 25%, 50% and 75% are as likely codes as 1, 2 and 3."""
    cells = [cell if code in amounts else "" for code, cell in enumerate(column.cells)]
    numbers = read_numbers(table, Column(column.name, column.codes, cells), {""})
    scale = 100 if any(amount.unit == PERCENT for amount in amounts.values()) else 1
    units = numbers.units[numbers.known].astype(object) * scale
    # A number that is not whole need only be known as such.
    return np.where(units % numbers.denominator == 0, units // numbers.denominator, 0.5)


def _is_mostly_numbers(numbers: int, cells: int) -> bool:
    """Whether numbers are a third of the distinct cells. A single number must be half, as it may be a label."""
    return numbers * (3 if numbers > 1 else 2) >= cells


def _is_series_of_codes(cells: list[str]) -> bool:
    """Whether the cells are codes that only look like numbers.

    Such are 01, 02, 10; 1A, 1B, 2A; 1º, 2º, 3º; 20s, 30s, 40s; and 113803 beside PC 17599 and A/5 21171.
    """
    padded = [cell for cell in cells if _PADDED.fullmatch(cell)]
    if padded and all(cell.isalnum() for cell in cells):
        return len(padded) > 1 or all(len(cell) >= len(padded[0]) or not cell.isdecimal() for cell in cells)
    lettered = [_LETTERED.fullmatch(cell.lower()) for cell in cells]
    if all(lettered) and {"a", "b"} <= {code[1] for code in lettered if code}:
        return True
    if all(ordinals := [_ORDINAL.fullmatch(cell) for cell in cells]):
        places = sorted({int(ordinal[1]) for ordinal in ordinals if ordinal})
        return places[-1] <= _LAST_ORDINAL and places[-1] - places[0] == len(places) - 1
    if sum(_PREFIXED.fullmatch(cell) is not None for cell in cells) > 1:
        return True
    return all(map(_DECADE.fullmatch, cells))


def _are_codes(values: np.ndarray, *, may_be_small: bool = True) -> bool:
    """Whether the rows hold a few whole numbers, which are single digits or else come twice each on average."""
    distinct = np.unique(values)
    are_repeated = len(values) >= 2 * len(distinct) or len(distinct) == 1
    if are_repeated and len(distinct) <= _MOST_CODES and _are_whole(distinct):
        return True
    return may_be_small and _are_small_codes(distinct)


def _are_small_codes(values: np.ndarray) -> bool:
    distinct = np.unique(values)
    return len(distinct) <= _MOST_CODES and _are_whole(distinct) and bool((abs(distinct) <= _LARGEST_SMALL_CODE).all())


def _may_stand_beside_bands(values: np.ndarray) -> bool:
    """Whether the numbers are the other steps of a scale that has bands, as 10, 20 and 30 are beside "40+"."""
    distinct = np.unique(values)
    is_evenly_spaced = len({after - before for before, after in pairwise(distinct)}) == 1
    are_small = bool((abs(distinct) <= _LARGEST_COUNT_BESIDE_BANDS).all())
    return _are_whole(distinct) and (len(distinct) == 1 or _are_codes(values) or is_evenly_spaced or are_small)


def _are_whole(values: np.ndarray) -> bool:
    with np.errstate(invalid="ignore"):
        return bool((values % 1 == 0).all())
