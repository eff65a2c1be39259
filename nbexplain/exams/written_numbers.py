"""The numbers in a text, and how to write another value in the notation of each."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from sympy import Rational

from nbexplain.exact.closed import fraction
from nbexplain.exact.decimals import in_full, significant, to_places
from nbexplain.exact.expr import Expr, number, terminates
from nbexplain.exams.settings import USUAL_DIGITS
from nbexplain.exams.text_words import any_word, word_lists

_MOST_EXACT_DIGITS = 6  # a longer value is rounded
_SPACE = r"[ \u00a0\u202f\u2009]|\\[, ]|~"
_GROUPED = rf"[1-9]\d{{0,2}}(?:(?:[.,]|\{{,\}}|{_SPACE})\d{{3}})+(?!\d)"
_WHOLE = rf"{_GROUPED}|\d{{1,30}}"
_DECIMAL_SIGN = r"[.,]|\{,\}"
_SUPERSCRIPTS = "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"
_FROM_SUPERSCRIPT = str.maketrans(_SUPERSCRIPTS + "−", "-0123456789-")
_TO_SUPERSCRIPT = str.maketrans("-0123456789", _SUPERSCRIPTS)
_POWER_OF_TEN = (
    rf"(?:[eE]|\s*(?:[×x·*]|\\times|\\cdot)\s*10\s*(?:\^[{{(]?|(?=[{_SUPERSCRIPTS}])))"
    rf"(?P<exponent>[-−+]?\d{{1,3}}|⁻?[{_SUPERSCRIPTS[1:]}]{{1,3}})"
)
_FRACTION_SIGNS = {"½": (1, 2), "⅓": (1, 3), "⅔": (2, 3), "¼": (1, 4), "¾": (3, 4), "⅕": (1, 5), "⅛": (1, 8)}


class TextEdit(NamedTuple):
    start: int
    end: int
    text: str


@dataclass(frozen=True)
class WrittenDigits:
    """One way to read a number: 1.200 is either 1200 or 1.2."""

    start: int
    end: int
    value: Rational
    places: int = 0
    decimal_sign: str = ""
    thousands_sign: str = ""

    @property
    def significant_digits(self) -> int:
        return len(str(abs(self.value * 10**self.places)).lstrip("0"))

    def edit(self, plain: str, usual_decimal_sign: str) -> TextEdit:
        """Put a number such as 12345.6 in its place, with its signs."""
        whole, _, decimals = plain.partition(".")
        whole = re.sub(r"(?<=\d)(?=(\d{3})+$)", lambda _: self.thousands_sign, whole)
        sign = self.decimal_sign or usual_decimal_sign
        return TextEdit(self.start, self.end, whole + (sign + decimals if decimals else ""))


@dataclass(frozen=True)
class WrittenRatio:
    """9/14, \\frac{9}{14}, 1 in 50,000 or 1:4."""

    start: int
    end: int
    top: WrittenDigits
    bottom: WrittenDigits
    is_odds: bool = False

    @property
    def value(self) -> Rational:
        return self.top.value / self.bottom.value

    @property
    def terms(self) -> tuple[Rational, Rational]:
        return self.top.value, self.bottom.value

    def edits(self, top: Rational, bottom: Rational) -> list[TextEdit]:
        changes = [(self.top, top), (self.bottom, bottom)]
        return [digits.edit(str(value), "") for digits, value in changes if value != digits.value]


@dataclass(frozen=True)
class WrittenDecimal:
    """14, 0,64, 64% or 2 × 10^{-5}."""

    start: int
    end: int
    digits: WrittenDigits
    is_percentage: bool = False
    exponent: TextEdit | None = None  # where the power of ten is, and its text
    has_percent_unit: bool = False  # a humidity of 74% is 74, and not 0.74

    @property
    def scale(self) -> Rational:
        power = int(self.exponent.text.translate(_FROM_SUPERSCRIPT)) if self.exponent else 0
        return Rational(10) ** (power - 2 * self.is_percentage)

    @property
    def value(self) -> Rational:
        return self.digits.value * self.scale

    @property
    def is_whole(self) -> bool:
        return bool(self.scale == 1 and not self.digits.places)

    def is_rounding_of(self, value: Expr) -> bool:
        """To two digits or more. From three digits on, the last may be one out, as it often is by hand."""
        if self.digits.significant_digits < 2:
            return False
        rounded = to_places(value / number(self.scale), self.digits.places).units
        tolerance = self.digits.significant_digits >= USUAL_DIGITS
        return bool(abs(rounded - self.digits.value * 10**self.digits.places) <= int(tolerance))

    def edits(self, value: Expr, usual_decimal_sign: str, *, was_exact: bool) -> list[TextEdit]:
        """A value that was given in full is so again if it is short. Any other keeps its number of digits."""
        edits, scale = [], self.scale
        if self.exponent:
            power = significant(value, _MOST_EXACT_DIGITS).magnitude + 2 * self.is_percentage
            scale = Rational(10) ** (power - 2 * self.is_percentage)
            is_raised = self.exponent.text[-1] in _SUPERSCRIPTS
            edits.append(self.exponent._replace(text=str(power).translate(_TO_SUPERSCRIPT if is_raised else {})))
        scaled = value / number(scale)
        exact = fraction(scaled) if was_exact else None
        if exact is not None and terminates(exact) and len(str(in_full(exact).trimmed().units)) <= _MOST_EXACT_DIGITS:
            is_padded = self.digits.value * 10**self.digits.places % 10 == 0  # as 0.50 is
            written = to_places(scaled, max(self.digits.places if is_padded else 0, -in_full(exact).exponent))
        else:
            written = significant(scaled, max(self.digits.significant_digits, USUAL_DIGITS if was_exact else 0))
        return [self.digits.edit(written.plain(), usual_decimal_sign), *edits]


WrittenNumber = WrittenRatio | WrittenDecimal


def numbers_in(text: str) -> Iterator[list[WrittenNumber]]:
    """For each number, the ways to read it."""
    for match in _pattern().finditer(text):
        if readings := list(_decimals(match) if match["digits"] else _ratios(match)):
            yield readings


def terms_of(ratio: WrittenRatio) -> list[WrittenDecimal]:
    """Its two numbers, each on its own."""
    return [WrittenDecimal(digits.start, digits.end, digits) for digits in (ratio.top, ratio.bottom)]


def fractions_without_digits(text: str) -> Iterator[tuple[int, int, Rational]]:
    """Where the text has ¼ or "a third", and the value. Another value cannot be written in these ways."""
    for match in re.finditer("|".join(_FRACTION_SIGNS), text):
        yield *match.span(), Rational(*_FRACTION_SIGNS[match[0]])
    for words in word_lists("fractions"):
        for denominator, word in enumerate(words, 2):
            yield from ((*match.span(), Rational(1, denominator)) for match in re.finditer(rf"(?i)\b{word}\b", text))


@cache
def _pattern() -> re.Pattern[str]:
    word = rf"{any_word('numbers')}(?![\w-])"
    whole, ends = rf"{_WHOLE}|{word}", r"(?![.,/:]?\d)"
    between = rf"\s*[/⁄∕]\s*|(?P<colon>:| : )|[*_$]*(?:\s+|-){any_word('out_of')}(?:\s+|-)[*_$]*"
    decimal = rf"{_GROUPED}(?:(?:{_DECIMAL_SIGN})\d+)?|\d{{1,30}}(?:(?:{_DECIMAL_SIGN})\d{{1,30}})?|\.\d{{1,30}}"
    percent = rf"(?:{_SPACE})?(?:\\?%|{any_word('percent')}\b)"
    starts = r"(?:(?<![^\W_])|(?<=\\approx)|(?<=\\times)|(?<=\\cdot))(?<!\d[.:])"
    return re.compile(
        rf"\\[dtc]?frac\s*\{{\s*(?P<numerator>{_WHOLE})\s*\}}\s*\{{\s*(?P<denominator>{_WHOLE})\s*\}}"
        rf"|{starts}(?P<top>{whole})(?:{between})(?P<bottom>{whole}){ends}"
        rf"|{starts}(?P<digits>(?:(?<![\w)}}] )(?<![)}}])[-−]|(?<=[^\W\d] )[-−])?(?:{decimal})|{word})"
        rf"(?:{_POWER_OF_TEN})?(?P<percent>{percent})?",
        re.IGNORECASE,
    )


def _ratios(match: re.Match[str]) -> Iterator[WrittenNumber]:
    groups = ("top", "bottom") if match["top"] else ("numerator", "denominator")
    top, bottom = (_whole(match[group], *match.span(group)) for group in groups)
    if bottom.value:
        yield WrittenRatio(*match.span(), top, bottom, is_odds=bool(match["colon"]))


def _decimals(match: re.Match[str]) -> Iterator[WrittenNumber]:
    typed, (start, end) = match["digits"].replace("−", "-"), match.span("digits")
    exponent = TextEdit(*match.span("exponent"), match["exponent"]) if match["exponent"] else None
    readings = []
    if typed.isalpha() or re.fullmatch(rf"-?(?:{_WHOLE})", typed):
        readings.append(_whole(typed, start, end))
    if decimal := re.fullmatch(rf"(.*?)({_DECIMAL_SIGN})(\d+)", typed):
        whole, sign, decimals = decimal.groups()
        if sign not in whole:
            value = Rational(int(re.sub(r"[^\d-]", "", whole) + decimals), 10 ** len(decimals))
            readings.append(WrittenDigits(start, end, value, len(decimals), sign, _thousands_sign(whole)))
    for digits in readings:
        yield WrittenDecimal(*match.span(), digits, bool(match["percent"]), exponent)
        if match["percent"]:
            yield WrittenDecimal(*match.span(), digits, exponent=exponent, has_percent_unit=True)


def _whole(typed: str, start: int, end: int) -> WrittenDigits:
    if typed.isalpha():
        word = typed.casefold()
        value = next((words.index(word) + 1 for words in word_lists("numbers") if word in words), 0)
        return WrittenDigits(start, end, Rational(value))
    return WrittenDigits(start, end, Rational(int(re.sub(r"[^\d-]", "", typed))), thousands_sign=_thousands_sign(typed))


def _thousands_sign(whole: str) -> str:
    separator = re.search(r"\d(\D+)\d", whole)
    return separator[1] if separator else ""
