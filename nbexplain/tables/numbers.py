"""Columns of numbers, read exactly: integers over one denominator."""

import math
import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cached_property

import numpy as np
from sympy import Rational

from nbexplain.base import words
from nbexplain.base.errors import InputError, Place, input_error, line_place, truncate
from nbexplain.base.toml_file import toml_key
from nbexplain.exact.closed import rational
from nbexplain.exact.numerals import NUMERAL_PATTERNS, DecimalSign, read_number, read_numeral
from nbexplain.tables.cells import (
    PERCENT,
    UNKNOWN,
    UNKNOWN_NUMBER,
    Amount,
    certain_decimal_sign,
    is_number,
    is_unknown,
    read_amount,
    unit_key,
)
from nbexplain.tables.frames import ArrayColumn
from nbexplain.tables.labels import fold, unaccented
from nbexplain.tables.shortest_decimals import shortest_decimals
from nbexplain.tables.table import Column, Table, column_place

_EXACT_IN_A_FLOAT = 10**15
_EXACT_POWERS = np.array([float(10**places) for places in range(23)])  # the powers of ten that a float holds
_LARGEST_UNITS = 2**62  # in an int64
_QUICK_TRIAL = 200  # floats on which a scale is tried before the whole column
_STORED_NUMBER = re.compile(r"-?[0-9]+\.[0-9]*[1-9](e[-+][0-9]+)?%?")  # as `label_of` writes a float


@dataclass(frozen=True)
class Numbers:
    """A column of exact numbers. A row's value is digits · 10^shift / denominator."""

    digits: np.ndarray  # int64, or Python integers where those would overflow; 0 where unknown
    denominator: int
    known: np.ndarray  # whether each row has a value
    sign: DecimalSign | None = None  # the decimal sign of the typed cells, if any has a point or a comma
    shifts: np.ndarray | None = None  # these let the digits of floats of very different sizes stay in int64

    @cached_property
    def units(self) -> np.ndarray:
        """Each row's numerator: its value in units of 1 / denominator."""
        if self.shifts is None:
            return self.digits
        powers = np.array([10**shift for shift in range(self.shifts.max(initial=0) + 1)], object)
        units = self.digits * powers[self.shifts]
        return units.astype(np.int64) if abs(units).max(initial=0) < _LARGEST_UNITS else units

    def __getitem__(self, row: int) -> Rational | None:
        return Rational(int(self.units[row]), self.denominator) if self.known[row] else None

    @cached_property
    def largest(self) -> int:
        """The greatest absolute value of a numerator."""
        return max(int(self.units.max(initial=0)), -int(self.units.min(initial=0)))

    def take(self, rows: np.ndarray) -> "Numbers":
        return Numbers(self.units[rows], self.denominator, self.known[rows])

    def times(self, other: "Numbers | None") -> "Numbers":
        """The product of each row with the same row of `other`. None stands for a column of ones."""
        if other is None:
            return self
        units = self.units if self.largest * other.largest < 2**63 else self.units.astype(object)
        return Numbers(units * other.units, self.denominator * other.denominator, self.known)

    @staticmethod
    def joined(parts: "list[Numbers]") -> "Numbers":
        """The rows of all the parts, one part after another."""
        denominator = math.lcm(*(part.denominator for part in parts))
        units = []
        for part in parts:
            scale = denominator // part.denominator
            units.append(part.units if scale == 1 else part.units.astype(object) * scale)
        return Numbers(np.concatenate(units), denominator, np.concatenate([part.known for part in parts]))


def unknown_codes(column: Column, missing: Collection[str]) -> set[int]:
    """The codes of the cells that stand for no value. NA is such a cell only if all the others are numbers."""
    folded = [fold(cell) for cell in column.cells]
    unknown = {code for code, cell in enumerate(folded) if is_unknown(cell, missing)}
    not_available = {code for code, cell in enumerate(folded) if cell in UNKNOWN_NUMBER}
    if not not_available:
        return unknown
    others = [cell for code, cell in enumerate(folded) if code not in unknown and code not in not_available]
    return unknown | not_available if others and all(map(read_amount, others)) else unknown


def read_numbers(table: Table, column: Column, missing: Collection[str]) -> Numbers:
    """The column's numbers, without the unit that they share."""
    if isinstance(column, ArrayColumn):
        return array_numbers(missing_as_nan(column.array, missing), column_place(table.source, column.name))
    amounts = {
        code: read_amount(cell) or Amount(cell, "")
        for code, cell in enumerate(map(str.strip, column.cells))
        if cell.casefold() not in UNKNOWN_NUMBER and not is_unknown(cell, missing)
    }
    # A workbook's stored numbers reach us with a point, whatever sign its typed cells have.
    typed = {code: amount.number for code, amount in amounts.items()}
    if not table.is_from_text:
        typed = {code: number for code, number in typed.items() if not _STORED_NUMBER.fullmatch(number)}
    sign = table.decimal_sign or _decimal_sign(table, column, typed)
    fractions = [(0, 1)] * len(column.cells)
    for code, (number, _) in amounts.items():
        try:
            fractions[code] = _numerator_and_denominator(number, sign if code in typed else ".")
        except InputError as error:
            place = column_place(table.place(column.first_row(code)), column.name)
            raise input_error(place, "column_number", cause=error.cause) from None
    if len({amount.unit for amount in amounts.values()}) > 1:
        _check_one_unit(table, column, amounts, [Fraction(*fraction) for fraction in fractions])
    known = np.zeros(len(column.cells), bool)
    known[list(amounts)] = True
    units, denominator = _over_one_denominator(fractions)
    shows_sign = any("." in number or "," in number for number in typed.values())
    return Numbers(units[column.codes], denominator, known[column.codes], sign if shows_sign else None)


def _check_one_unit(table: Table, column: Column, amounts: dict[int, Amount], values: list[Fraction]) -> None:
    """Refuse the first cell whose unit is not the commonest. 0 needs none, and 0.85 may stand among percentages."""
    units = {code: unit_key(amount.unit) for code, amount in amounts.items() if amount.unit or values[code]}
    percentages = [abs(values[code]) for code, unit in units.items() if unit == PERCENT]
    largest_share = min(1, 10 * max(percentages, default=0))  # a bare number below this is a percentage's share
    units = {code: unit for code, unit in units.items() if unit or abs(values[code]) >= largest_share}
    [(usual, _)] = Counter(units.values()).most_common(1)
    for code, unit in units.items():
        if unit != usual:
            other = next(column.cells[other_code].strip() for other_code in units if units[other_code] == usual)
            key = "cell_other_unit" if usual else "cell_not_plain"
            raise table.fault(column, code, key, other=truncate(other), feature=toml_key(column.name))


def missing_as_nan(array: np.ndarray, missing: Collection[str]) -> np.ndarray:
    """The array with NaN in place of the numbers, such as -999, that `missing` lists."""
    numbers = [
        float(cell) for cell in missing if NUMERAL_PATTERNS["."].fullmatch(cell) and cell[-1] != "%" and "," not in cell
    ]
    return np.where(np.isin(array, numbers), np.nan, array) if numbers else array


def _numerator_and_denominator(cell: str, sign: DecimalSign) -> tuple[int, int]:
    if decimal := read_numeral(cell, sign):
        return decimal.units * 10 ** max(decimal.exponent, 0), 10 ** max(-decimal.exponent, 0)
    if is_number(cell):
        raise input_error("", "number_other_sign", text=cell, sign=sign)
    value = rational(read_number(cell, sign))
    return value.p, value.q


def _decimal_sign(table: Table, column: Column, numbers: dict[int, str]) -> DecimalSign:
    """A column's decimal sign. 1,234 is an error, unless another cell, or another column's commas, settles it."""
    if sign := certain_decimal_sign(numbers.values()):
        return sign
    if table.signs_shown == {","}:
        return ","
    shows_points = "." in table.signs_shown and table.is_from_text
    points_may_group = "," in table.signs_shown or (table.points_may_group and not shows_points)
    for code, number in numbers.items():
        if ("," in number or ("." in number and points_may_group)) and is_number(number):
            raise table.fault(column, code, "cell_ambiguous")
    return "."


def _over_one_denominator(fractions: list[tuple[int, int]]) -> tuple[np.ndarray, int]:
    denominator = math.lcm(*{bottom for _, bottom in fractions})
    units = [top * (denominator // bottom) for top, bottom in fractions]
    return np.array(units, np.int64 if max(map(abs, units), default=0) < _LARGEST_UNITS else object), denominator


def array_numbers(array: np.ndarray, place: Place) -> Numbers:
    """Machine numbers as their shortest decimals."""
    if array.dtype.kind != "f":
        return Numbers(array.astype(object if array.dtype == np.uint64 else np.int64), 1, np.ones(len(array), bool))
    array = np.ascontiguousarray(array, np.float64 if array.itemsize >= 8 else array.dtype.type)
    known = np.isfinite(array)
    if not known.all():
        if np.isinf(array).any():
            raise input_error(line_place(place, int(np.isinf(array).argmax()), "row"), "number_infinite")
        array = np.where(known, array, 0)
    # Most data has a few decimals, so first look for one power of ten that makes every float whole. A decimal of up
    # to 15 digits (6 in a float32) that gives the float back is its shortest one.
    largest, sure_digits = float(max(array.max(initial=0), -array.min(initial=0))), np.finfo(array.dtype).precision
    for scale in (10**places for places in range(sure_digits + 1)):
        if largest >= 10**sure_digits / scale:
            break
        if _whole_units(array[:_QUICK_TRIAL], scale) is not None and (units := _whole_units(array, scale)) is not None:
            return Numbers(units, scale, known)
    digits, places = shortest_decimals(array)
    most_places = int(places.max(initial=0))
    return Numbers(digits, 10**most_places, known, shifts=most_places - places)


def _whole_units(array: np.ndarray, scale: int) -> np.ndarray | None:
    """The whole numbers that, over the scale, give the floats back; None if there are none."""
    units = np.rint(array * np.float64(scale))
    return units.astype(np.int64) if ((units / scale).astype(array.dtype, copy=False) == array).all() else None


def truths_as_counts(column: Column) -> Column:
    """The column with 1 and 0 in place of True and False, as a one-hot table has them."""
    if isinstance(column, ArrayColumn):
        return column
    truths = _truth_counts()
    return Column(column.name, column.codes, [truths.get(unaccented(cell), cell) for cell in column.cells])


def _truth_counts() -> dict[str, str]:
    return dict.fromkeys(words.entries("table_true"), "1") | dict.fromkeys(words.entries("table_false"), "0")


def holds_counts(column: Column) -> bool:
    """Whether every cell is a number, True, False or unknown."""
    if isinstance(column, ArrayColumn):
        return True
    other_cells = {*UNKNOWN, *_truth_counts()}
    return any(column.cells) and all(is_number(cell) or unaccented(cell) in other_cells for cell in column.cells)


def as_floats(numbers: Numbers) -> np.ndarray:
    """The nearest floats: NaN where unknown, and infinite past the range of a float."""
    if numbers.units.dtype == object or numbers.denominator > _EXACT_IN_A_FLOAT:
        floats = np.array([float(Decimal(units) / numbers.denominator) for units in numbers.units.tolist()])
    else:
        floats = numbers.units / numbers.denominator
    return np.where(numbers.known, floats, np.nan)


def column_floats(table: Table, column: ArrayColumn, missing: Collection[str]) -> np.ndarray:
    """A column of machine numbers as float64, with NaN where unknown. An infinite one is an error."""
    floats = as_float64(missing_as_nan(column.array, missing))
    if np.isinf(floats).any():
        raise input_error(column_place(table.place(int(np.isinf(floats).argmax())), column.name), "number_infinite")
    return floats


def as_float64(array: np.ndarray) -> np.ndarray:
    """The array as float64. A narrower float goes by its own shortest decimal, so that 0.1 stays 0.1."""
    if array.dtype.kind != "f" or array.itemsize >= 8:
        return array.astype(np.float64, copy=False)
    finite = np.isfinite(array)
    digits, places = shortest_decimals(np.where(finite, array, 0))
    floats = digits / _EXACT_POWERS.take(places, mode="clip")  # one exact float over another is rounded correctly
    is_extreme = ~finite | (places < 0) | (places >= len(_EXACT_POWERS))
    floats[is_extreme] = array[is_extreme].astype(str).astype(np.float64)
    return floats
