"""The numbers in a text, and how to write another value in the notation of each."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import zip_longest

from sympy import Rational

from nbexplain.base.words import pattern
from nbexplain.exact.closed import rational_or_none
from nbexplain.exact.decimals import in_full, to_places, to_significant
from nbexplain.exact.expr import Expr, number, terminates
from nbexplain.exams.settings import USUAL_DIGITS
from nbexplain.exams.text.number_words import spelled_numbers
from nbexplain.exams.text.passages import TextEdit, hidden
from nbexplain.exams.text.wording import any_word, folded_in_place

_MOST_EXACT_DIGITS = 6  # a longer value is rounded
_SUPERSCRIPTS = "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"
_FROM_SUPERSCRIPT = str.maketrans(_SUPERSCRIPTS + "−", "-0123456789-")
_TO_SUPERSCRIPT = str.maketrans("-0123456789", _SUPERSCRIPTS)

_SPACE = r"[ \u00a0\u202f\u2009]|\\[,;! ]|~"
_MARKUP = rf"(?:[*_$`{{}}]|{_SPACE}|\\text)*"
_GROUPED = rf"[1-9]\d{{0,2}}(?:(?:[.,']|\{{,\}}|{_SPACE})\d{{3}})+(?!\d)"
_WHOLE = rf"{_GROUPED}|\d{{1,30}}"
_DECIMAL_SIGN = r"[.,']|\{[.,]\}|(?<=\b0)·"
_MINUS = r"(?<![\w)}] )(?<![)}])[-−]|(?<=[^\W\d] )[-−]"  # and not a subtraction
_DIGITS = re.compile(
    rf"(?<![^\W_])(?<!\d\.)(?:{_MINUS})?(?:(?:{_WHOLE})(?:(?:{_DECIMAL_SIGN})\d{{1,30}})?|\.\d{{1,30}})"
)
_EXPONENT = rf"(?P<exponent>[-−+]?\d{{1,3}}|⁻?[{_SUPERSCRIPTS[1:]}]{{1,3}})"
_TEN_TO_THE = rf"10\s*(?:\^[{{(]?|(?=[{_SUPERSCRIPTS}]))"
_TIMES_TEN_TO_THE = rf"(?:e|\s*(?:[×x·*]|\\times|\\cdot)\s*{_TEN_TO_THE})"
_TEX_ARGUMENT = rf"\s*(?:\{{\s*({_WHOLE})\s*\}}|(\d))"
_TEX_FRACTION = re.compile(rf"\\[a-z]*frac{_TEX_ARGUMENT}{_TEX_ARGUMENT}")
_TEX_COMMAND = re.compile(r"\\[a-z]+(?=\d)")
_IN_THOUSANDS = re.compile(r"(?<![\w.,])([1-9]\d{0,2})k\b")
_FRACTION_SIGN = re.compile("[¼-¾⅐-⅞]")


@dataclass(frozen=True)
class WrittenValue:
    """One way to read some digits or number words: 1.200 is either 1200 or 1.2."""

    start: int
    end: int
    value: Rational
    places: int = 0
    decimal_sign: str = ""
    thousands_sign: str = ""
    is_spelled: bool = False  # as "ninety-five", ¼ and 10⁻⁵ are. These are never rewritten
    needs_braces: bool = False  # as the digits of \frac15 do, if they grow

    @property
    def is_whole(self) -> bool:
        return self.value.q == 1 and not self.places

    @property
    def significant_digits(self) -> int:
        return 0 if self.is_spelled else len(str(abs(self.value * 10**self.places)).lstrip("0"))

    def edit(self, plain: str, usual_decimal_sign: str) -> TextEdit:
        """The edit that puts a number such as 12345.6 here, with the same decimal and thousands signs."""
        whole, _, decimals = plain.partition(".")
        text = re.sub(r"(?<=\d)(?=(\d{3})+$)", lambda _: self.thousands_sign, whole)
        if decimals:
            text += (self.decimal_sign or usual_decimal_sign) + decimals
        return TextEdit(self.start, self.end, f"{{{text}}}" if self.needs_braces else text)


@dataclass(frozen=True)
class WrittenRatio:
    """9/14, \\frac{9}{14}, 1 in 50,000 or 1:4."""

    start: int
    end: int
    top: WrittenValue
    bottom: WrittenValue
    link: str = ""  # what stands between the two, without spaces

    @property
    def value(self) -> Rational:
        return self.top.value / self.bottom.value

    @property
    def terms(self) -> tuple[Rational, Rational]:
        return self.top.value, self.bottom.value

    @property
    def is_split(self) -> bool:
        """Whether it gives two percentages, as 20/80 does."""
        return self.link == "/" and sum(self.terms) == 100

    def separate_terms(self) -> list["WrittenDecimal"]:
        """The top and the bottom, each as a number of its own."""
        return [WrittenDecimal(term.start, term.end, term) for term in (self.top, self.bottom)]

    def edits(self, top: Rational, bottom: Rational) -> tuple[TextEdit, ...] | None:
        """None if a term that is spelled out would have to change."""
        changes = [(term, value) for term, value in [(self.top, top), (self.bottom, bottom)] if value != term.value]
        if any(term.is_spelled for term, _ in changes):
            return None
        return tuple(term.edit(str(value), "") for term, value in changes)


@dataclass(frozen=True)
class WrittenDecimal:
    """14, 0,64, 64%, 2 × 10^{-5} or "three quarters"."""

    start: int
    end: int
    digits: WrittenValue
    is_percentage: bool = False
    exponent: TextEdit | None = None  # where the power of ten is, and its text
    has_percent_unit: bool = False  # a humidity of 74% is 74, and not 0.74

    @property
    def scale(self) -> Rational:
        power = _exponent(self.exponent.text) if self.exponent else 0
        return Rational(10) ** (power - 2 * self.is_percentage)

    @property
    def value(self) -> Rational:
        return self.digits.value * self.scale

    @property
    def is_whole(self) -> bool:
        return self.scale == 1 and self.digits.is_whole

    def is_rounding_of(self, value: Expr) -> bool:
        """Whether it has two digits or more of a value. From three on, the last may be one out, as it is by hand."""
        if self.digits.significant_digits < 2:
            return False
        rounded = to_places(value / number(self.scale), self.digits.places).units
        tolerance = 1 if self.digits.significant_digits >= USUAL_DIGITS else 0
        return bool(abs(rounded - self.digits.value * 10**self.digits.places) <= tolerance)

    def edits(self, value: Expr, usual_decimal_sign: str, *, was_exact: bool) -> tuple[TextEdit, ...] | None:
        """A value that was given in full is so again if it is short. Any other keeps its number of digits."""
        if self.digits.is_spelled:
            return None
        edits, scale = [], self.scale
        if self.exponent:
            magnitude = to_significant(value, _MOST_EXACT_DIGITS).magnitude
            scale, power = Rational(10) ** magnitude, str(magnitude + 2 * self.is_percentage)
            is_raised = self.exponent.text[-1] in _SUPERSCRIPTS
            edits.append(self.exponent._replace(text=power.translate(_TO_SUPERSCRIPT) if is_raised else power))
        scaled = value / number(scale)
        exact = rational_or_none(scaled) if was_exact else None
        if exact is not None and terminates(exact) and len(str(in_full(exact).trimmed().units)) <= _MOST_EXACT_DIGITS:
            is_padded = self.digits.value * 10**self.digits.places % 10 == 0  # as 0.50 is
            decimals = to_places(scaled, max(self.digits.places if is_padded else 0, -in_full(exact).exponent))
        else:
            decimals = to_significant(scaled, max(self.digits.significant_digits, USUAL_DIGITS if was_exact else 0))
        return self.digits.edit(decimals.plain(), usual_decimal_sign), *edits


WrittenNumber = WrittenRatio | WrittenDecimal


def numbers_in(text: str) -> list[list[WrittenNumber]]:
    """For each number of the text, in order, the ways to read it."""
    text = folded_in_place(text)
    numbers: list[list[WrittenNumber]] = [[ratio] for ratio in _tex_fractions(text)]
    text = hidden(text, [(ratio.start, ratio.end) for (ratio,) in numbers])
    values, position = list(_values(text)), 0
    for readings, following in zip_longest(values, values[1:]):
        if readings[0].start >= position:
            ratio = _ratio(text, readings[0], following[0]) if following else None
            numbers.append([ratio] if ratio else list(_decimals(text, readings)))
            position = numbers[-1][0].end
    return sorted(numbers, key=lambda readings: readings[0].start)


def _tex_fractions(text: str) -> Iterator[WrittenRatio]:
    for match in _TEX_FRACTION.finditer(text):
        top, bottom = (
            _whole(match[group], *match.span(group))
            if match[group]
            else replace(_whole(match[group + 1], *match.span(group + 1)), needs_braces=True)
            for group in (1, 3)
        )
        if bottom.value:
            yield WrittenRatio(*match.span(), top, bottom)


def _values(text: str) -> Iterator[list[WrittenValue]]:
    """The readings of each run of digits or of number words, in order. Of two that overlap, the longer is taken."""
    spelled = [WrittenValue(*words, is_spelled=True) for words in spelled_numbers(text)]
    for match in _FRACTION_SIGN.finditer(text):
        value = Rational(unicodedata.normalize("NFKC", match[0]).replace("⁄", "/"))
        spelled.append(WrittenValue(*match.span(), value, is_spelled=True))
    for match in re.finditer(rf"(?<![\d.,]){_TEN_TO_THE}{_EXPONENT}", text):
        spelled.append(WrittenValue(*match.span(), Rational(10) ** _exponent(match["exponent"]), is_spelled=True))
    for match in _IN_THOUSANDS.finditer(text):
        spelled.append(WrittenValue(*match.span(), Rational(match[1]) * 1000, is_spelled=True))
    without_commands = hidden(text, [command.span() for command in _TEX_COMMAND.finditer(text)])
    values = [[value] for value in spelled] + [list(_readings(match)) for match in _DIGITS.finditer(without_commands)]
    position = 0
    for readings in sorted(filter(None, values), key=lambda readings: (readings[0].start, -readings[0].end)):
        if readings[0].start >= position:
            position = readings[0].end
            yield readings


def _readings(digits: re.Match[str]) -> Iterator[WrittenValue]:
    typed = digits[0].replace("−", "-")
    if re.fullmatch(rf"-?(?:{_WHOLE})", typed):
        yield _whole(typed, *digits.span())
    if decimal := re.fullmatch(rf"(.*?)({_DECIMAL_SIGN})(\d+)", typed):
        whole, sign, decimals = decimal.groups()
        if sign not in whole:
            value = Rational(_integer(whole + decimals), 10 ** len(decimals))
            yield WrittenValue(*digits.span(), value, len(decimals), sign, _thousands_sign(whole))


def _ratio(text: str, top: WrittenValue, bottom: WrittenValue) -> WrittenRatio | None:
    """The ratio that two neighbouring numbers make, if the text joins them as one."""
    link = text[top.end : bottom.start]
    links = pattern(rf":| : |{_MARKUP}(?:[/⁄∕÷]|\\over|\\div|-?{any_word('out_of')}-?){_MARKUP}")
    goes_on = pattern(rf"[/:]\d|{_percent()}").match(text, bottom.end)
    if top.is_whole and bottom.is_whole and top.value >= 0 and bottom.value > 0 and links.fullmatch(link):
        return None if goes_on else WrittenRatio(top.start, bottom.end, top, bottom, link.strip())
    return None


def _decimals(text: str, readings: list[WrittenValue]) -> Iterator[WrittenDecimal]:
    """Each reading, with the power of ten and the percent sign that follow it."""
    suffix = pattern(rf"(?:{_TIMES_TEN_TO_THE}{_EXPONENT})?(?P<percent>{_percent()})?").match(text, readings[0].end)
    assert suffix
    exponent = TextEdit(*suffix.span("exponent"), suffix["exponent"]) if suffix["exponent"] else None
    for digits in readings:
        yield WrittenDecimal(digits.start, suffix.end(), digits, bool(suffix["percent"]), exponent)
        if suffix["percent"]:
            yield WrittenDecimal(digits.start, suffix.end(), digits, exponent=exponent, has_percent_unit=True)


def _percent() -> str:
    return rf"{_MARKUP}(?:\\?[%％]|{any_word('percent')})"


def _whole(typed: str, start: int, end: int) -> WrittenValue:
    return WrittenValue(start, end, Rational(_integer(typed)), thousands_sign=_thousands_sign(typed))


def _integer(typed: str) -> int:
    return int(re.sub(r"[^\d-]", "", typed))


def _exponent(typed: str) -> int:
    return int(typed.translate(_FROM_SUPERSCRIPT))


def _thousands_sign(whole: str) -> str:
    separator = re.search(r"\d(\D+)\d", whole)
    return separator[1] if separator else ""
