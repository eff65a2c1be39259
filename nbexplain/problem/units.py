"""A number that is asked about a column, read in that column's unit and with its decimal sign."""

from dataclasses import dataclass
from decimal import Decimal

from sympy import Rational

from nbexplain.base.errors import InputError, Place, input_error, require, truncate
from nbexplain.exact.closed import rational
from nbexplain.exact.numerals import read_number, read_numeral
from nbexplain.tables.cells import PERCENT, read_amount, unit_key
from nbexplain.tables.labels import label_of

# A bare number that is this many times the column's usual size is in another unit: 85 beside 80%, or 120000 beside 95K.
_TOO_LARGE_FOR_PERCENTAGES = 10
_TOO_LARGE_FOR_A_UNIT = 100
_LONGEST_NUMBER = 200  # characters
_LONGEST_AMBIGUOUS = 19  # characters in a number whose point or comma might group thousands


@dataclass(frozen=True)
class ColumnUnit:
    """How the numbers of one column are written, and how large they are."""

    column: str
    unit: str | None
    mean_square: Rational | None  # of its numbers; None if there is no table
    decimal_comma: bool

    def read(self, value: object, place: Place) -> object:
        """A queried value without its unit. A value that is no number is returned as it is."""
        if isinstance(value, list | tuple):
            return [self.read(item, place) for item in value]
        if isinstance(value, Rational) or len(text := label_of(value).strip()) > _LONGEST_NUMBER:
            return value
        if (amount := read_amount(text)) is None or (amount.unit not in ("", PERCENT) and self.unit is None):
            return value
        number = self._with_decimal_sign(amount.number, place, is_toml_number=isinstance(value, Decimal))
        try:
            size = number if isinstance(number, Rational) else rational(read_number(number))
        except InputError:
            return number
        self.check(text, amount.unit, size, place)
        return number

    def check(self, typed: str, unit: str, value: Rational, place: Place) -> None:
        """Refuse a number that is in another unit than the column's, or whose size shows it to be."""
        details = {"typed": truncate(typed), "column": self.column, "unit": self.unit}
        if unit and self.unit:
            require(unit_key(unit) == unit_key(self.unit), place, "value_other_unit", **details)
        elif self.unit:
            most = _TOO_LARGE_FOR_PERCENTAGES if self.unit == PERCENT else _TOO_LARGE_FOR_A_UNIT
            require(not self.mean_square or value**2 <= most**2 * self.mean_square, place, "value_no_unit", **details)
        elif unit:
            holds_shares = self.mean_square is None or self.mean_square <= _TOO_LARGE_FOR_PERCENTAGES**2
            require(unit == PERCENT and holds_shares, place, "value_unwanted_unit", **details)

    def _with_decimal_sign(self, number: str, place: Place, *, is_toml_number: bool) -> str | Rational:
        """Settle a number's decimal sign. Beside a table with decimal commas, 3,125 is a decimal and 3.125 an error."""
        if not self.decimal_comma or len(number) > _LONGEST_AMBIGUOUS:
            return number
        with_point, with_comma = read_numeral(number, "."), read_numeral(number, ",")
        if not (with_point and with_comma) or with_point == with_comma:
            return number
        if "," in number:
            return with_comma.value
        # TOML's own numbers have points, so one is doubted only where the column's numbers are nearer to thousands.
        is_small = self.mean_square is None or self.mean_square < abs(with_point.value * with_comma.value)
        if is_toml_number and is_small:
            return number
        raise input_error(
            place, "query_ambiguous", typed=number, whole=with_comma.units, decimal=number.replace(".", ",")
        )
