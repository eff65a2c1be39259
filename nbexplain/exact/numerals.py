"""Reading one number as it is typed in a file: 0.5, 0,5, 1.234,5, 25%, 9/14 or 2e-12."""

import re
from typing import Literal, NamedTuple, TypeAlias

from sympy import Rational

from nbexplain.base import limits
from nbexplain.base.errors import input_error, truncate
from nbexplain.exact.expr import Expr, Number

DecimalSign: TypeAlias = Literal[".", ","]


def _pattern(point: str, thousands: str) -> re.Pattern[str]:
    whole = rf"[1-9][0-9]{{0,2}}(?:[{thousands} \u00a0\u202f'][0-9]{{3}})+|[0-9]*"
    return re.compile(rf"([-+−]?)(?=[{point}]?[0-9])({whole})(?:[{point}]([0-9]*))?(?:[eE]([-+]?[0-9]+))?\s*(%?)")


NUMERAL_PATTERNS: dict[DecimalSign, re.Pattern[str]] = {".": _pattern(".", ","), ",": _pattern(",", ".")}
_LONGEST_EXPONENT = 6  # characters, beyond which it is not even converted
_SEPARATORS = re.compile("[^0-9]")


class Numeral(NamedTuple):
    """The number units × 10^exponent."""

    units: int
    exponent: int

    @property
    def value(self) -> Rational:
        return Rational(self.units * 10 ** max(self.exponent, 0), 10 ** max(-self.exponent, 0))


def read_numeral(text: str, decimal_sign: DecimalSign) -> Numeral | None:
    """The number in a text, or None if it is none with that decimal sign. InputError if it is past the limits."""
    match = NUMERAL_PATTERNS[decimal_sign].fullmatch(text)
    if match is None:
        return None
    sign, whole, decimals, exponent, percent = match.groups("")
    digits = (whole if whole.isdigit() else _SEPARATORS.sub("", whole)) + decimals
    if (
        len(digits) > limits.DIGITS
        or len(exponent) > _LONGEST_EXPONENT
        or abs(power := int(exponent or 0)) > limits.EXPONENT
    ):
        raise input_error("", "number_limits", text=truncate(text, 30), digits=limits.DIGITS, exponent=limits.EXPONENT)
    return Numeral(-int(digits) if sign in ("-", "−") else int(digits), power - len(decimals) - 2 * len(percent))


def read_number(text: str, decimal_sign: DecimalSign | None = None) -> Expr:
    """A number or a fraction, unreduced. An InputError with no place says why the text is neither."""
    top, slash, bottom = text.partition("/")
    if not slash:
        return Number(_read_decimal(text, text, decimal_sign))
    divisor = _read_decimal(bottom, text, decimal_sign)
    if divisor == 0:
        raise input_error("", "number_over_zero", text=truncate(text))
    return Number(_read_decimal(top, text, decimal_sign)) / Number(divisor)


def _read_decimal(part: str, text: str, decimal_sign: DecimalSign | None) -> Rational:
    part = part.strip()
    with_point, with_comma = read_numeral(part, "."), read_numeral(part, ",")
    if with_point and with_comma and with_point != with_comma and "," in part:
        if decimal_sign is None:
            plain, decimal = part.replace(",", ""), part.replace(",", ".").rstrip("0").rstrip(".")
            raise input_error("", "number_ambiguous", text=part, decimal=decimal, plain=plain)
        return (with_comma if decimal_sign == "," else with_point).value
    if reading := with_point or with_comma:
        return reading.value
    raise input_error("", "number_unreadable", text=truncate(text))
