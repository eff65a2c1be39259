"""Whether what was typed matches a value: equal to it, or it rounded or cut off at the precision written."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from sympy import Rational

from nbexplain.answers.figures import LOGARITHMS, readings
from nbexplain.answers.grammar import ChainMember, RepeatingDecimal, TypedNumber
from nbexplain.exact.decimals import of_interval
from nbexplain.exact.expr import Expr, Step
from nbexplain.exact.interval import Interval, enclose, power_of_ten
from nbexplain.solver.roles import role_of

_NEARLY_ONE = 1 - Rational(1, 10**40)  # cutting off never reaches the next digit
_WITHIN_1, _WITHIN_5, _WITHIN_10 = (
    Interval.around(Rational(100, 100 + percent)).hull(Interval.around(Rational(100, 100 - percent)))
    for percent in (1, 5, 10)
)
_USUAL_DIGITS = 3
_LEAST_DIGITS = 2  # that a decimal needs, unless the course asks for more
_PASTED_DIGITS = 12  # a figure with so many was copied from a program, which worked in floating point
_FLOAT_ERROR = Rational(1, 10**11)  # relative; a subtraction, as in a variance, loses several of a float's 16 digits
_ZERO_IN_FLOATS = Interval.around(Rational(-1, 10**13)).hull(Interval.around(Rational(1, 10**13)))
_HUGE = Interval.around(Rational(10**1000)).hull(Interval.around(Rational(-(10**1000))))


class Fit(IntEnum):
    NONE = 0
    FEW_DIGITS = 1
    MATCH = 2


class Precision(NamedTuple):
    digits: int | None = None  # the significant digits that the course requires
    zero_rounds: bool = False  # a posterior may be written 0.00
    strict: bool = False  # to name a mistake, arithmetic on rough decimals is not evidence enough
    is_grounded: "Callable[[EvaluatedMember], bool] | None" = (
        None  # whether the numbers of some arithmetic are the problem's
    )
    is_signed: bool = False  # terms may cancel, as in a mean, so floating point may give 5.551115123125783e-17 for 0


def point(literal: TypedNumber) -> Interval:
    return Interval.around(Rational(literal.units)).times(power_of_ten(literal.exponent))


def window_of(literal: TypedNumber) -> Interval:
    """The values that round, or are cut off, to a literal. A long literal may also carry a float's error."""
    return _window_of_units(literal.units).times(power_of_ten(literal.exponent))


@lru_cache(maxsize=4096)
def _window_of_units(units: int) -> Interval:
    size = abs(units)
    if not size:
        return _between(Rational(-1, 2), Rational(1, 2))
    error = size * _FLOAT_ERROR if size >= 10 ** (_PASTED_DIGITS - 1) else 0
    low, high = size - Rational(1, 2) - error, size + _NEARLY_ONE + error
    return _between(low, high) if units > 0 else _between(-high, -low)


def _between(low: Rational, high: Rational) -> Interval:
    return Interval.around(low).hull(Interval.around(high))


@lru_cache(maxsize=4096)
def window_with_zeros(literal: TypedNumber, digits: int | None) -> Interval | None:
    """The values that round to a literal at the digits asked, if its zeros may not show how precise it is.

    At three digits, 0.66 stands for 0.660, and 2980 for 2.98e3. None for any other literal, such as 0.643.
    """
    asked = digits or _LEAST_DIGITS
    if not literal.units or (literal.digits >= asked and (literal.is_decimal or literal.units % 10)):
        return None
    significant = str(abs(literal.units)).rstrip("0").ljust(asked, "0")
    size, exponent = int(significant), literal.exponent + literal.digits - len(significant)
    is_power_of_ten = size == 10 ** (len(significant) - 1)  # 0.9995 rounds to 1.00, and 0.999 has three digits already
    low, high = size - Rational(1, 20 if is_power_of_ten else 2), size + Rational(1, 2)
    return (_between(low, high) if literal.units > 0 else _between(-high, -low)).times(power_of_ten(exponent))


class EvaluatedMember:
    """One member of a chain. ArithmeticError if it has no value."""

    def __init__(
        self, member: ChainMember, *, exact: bool = False, at: Mapping[Any, Expr | Interval] | None = None
    ) -> None:
        """An `exact` one is no rounding of anything. A formula in unknowns takes its value `at` a point."""
        self.member = member
        self.exact = exact
        self.literal = member.expr if isinstance(member.expr, TypedNumber) else None
        self.value = enclose(member.expr, changes={**(at or {}), **{n: point(n) for n in member.literals}})
        if not self.value.meets(_HUGE) or (self.value.sign and not self.value.is_narrow(64)):
            raise OverflowError
        decimals = [n for n in member.literals if n.is_decimal]
        if len(decimals) == 1 and all(n.units in (0, 1) for n in member.literals if not n.is_decimal):
            self.literal = decimals[0] if point(decimals[0]).meets(self.value) else None  # 0.6·1 shows no work

    @cached_property
    def window(self) -> Interval:
        """What it comes to with any values that round or cut to its decimals."""
        if self.exact:
            return self.value
        if self.literal:
            return window_of(self.literal)
        changes = {n: window_of(n) if n.is_decimal and n.units else point(n) for n in self.member.literals}
        try:
            return enclose(self.member.expr, changes=changes)
        except ArithmeticError:
            return self.value

    @cached_property
    def is_rough(self) -> bool:
        """Whether it is arithmetic on decimals."""
        return not self.exact and self.literal is None and any(n.is_decimal for n in self.member.literals)

    @property
    def is_working(self) -> bool:
        return self.literal is None and not isinstance(self.member.expr, RepeatingDecimal)

    def bare(self, digits: int | None) -> "EvaluatedMember":
        """Its value alone, as a student would write it: to three digits, unless the course asks for more."""
        if self.literal or not self.value.sign:
            return self
        units, exponent, _ = of_interval(self.value, max(_USUAL_DIGITS, digits or 0))
        if point(TypedNumber(units, exponent, is_decimal=True)).meets(self.value):
            while units % 10 == 0:
                units, exponent = units // 10, exponent + 1
        literal = TypedNumber(units, exponent, is_decimal=True)
        return EvaluatedMember(ChainMember(literal, (literal,)))

    def fit(self, value: Interval, precision: Precision) -> Fit:
        if self._is_right_as_a_program_writes_it(value, precision):
            return Fit.MATCH
        if self.literal and not self.window.meets(value):
            return Fit.NONE
        if self.value.meets(value):
            return Fit.MATCH
        if self.literal:
            return self._literal_fit(self.literal, value, precision)
        if not self.is_rough or not self.value.sign:
            return Fit.NONE
        coarse = any(n.is_decimal and n.digits < 2 for n in self.member.literals)
        margin = _WITHIN_10 if not precision.strict else _WITHIN_1 if coarse else _WITHIN_5
        is_near = self.value.times(margin).meets(value) and self.window.meets(value)
        if is_near and (precision.is_grounded is None or precision.is_grounded(self)):
            return Fit.MATCH
        return Fit.NONE if precision.strict else self.bare(precision.digits).fit(value, precision)

    def _is_right_as_a_program_writes_it(self, value: Interval, precision: Precision) -> bool:
        """A spreadsheet drops trailing zeros, and floating point leaves a tiny number in place of 0."""
        if self.literal is None or self.exact:
            return False
        if window := window_with_zeros(self.literal, precision.digits):
            return window.meets(value)
        is_pasted = self.literal.digits >= _PASTED_DIGITS
        return precision.is_signed and is_pasted and not value.sign and self.value.meets(_ZERO_IN_FLOATS)

    def follows(self, earlier: "EvaluatedMember", precision: Precision) -> bool:
        """Whether it is an earlier member of its chain, rounded however short, or worked further."""
        if self.literal:
            return self.window.meets(earlier.value)
        return earlier.is_working and self.fit(earlier.value, precision._replace(is_grounded=None)) is Fit.MATCH

    def _literal_fit(self, literal: TypedNumber, value: Interval, precision: Precision) -> Fit:
        if literal.units == 0:
            return (
                Fit.MATCH if precision.zero_rounds and -literal.exponent >= max(2, precision.digits or 0) else Fit.NONE
            )
        if literal.digits >= (precision.digits or _LEAST_DIGITS):
            return Fit.MATCH
        if precision.digits is None and literal.exponent <= -2 and self.value.times(_WITHIN_5).meets(value):
            return Fit.MATCH
        return Fit.NONE if (literal.units, literal.exponent) == (1, 0) else Fit.FEW_DIGITS


@dataclass(frozen=True, eq=False)
class TypedAnswer:
    """One reading of what was typed."""

    sides: tuple[EvaluatedMember, ...]

    def fit(self, value: Interval, precision: Precision) -> Fit:
        """Every member must fit the value, or follow from a member that does."""
        if len(self.sides) == 1:
            return self.sides[0].fit(value, precision)
        matched: list[EvaluatedMember] = []
        worst = Fit.MATCH
        for side in self.sides:
            found = side.fit(value, precision)
            if found is not Fit.MATCH and any(side.follows(earlier, precision) for earlier in matched):
                found = Fit.MATCH
            if found is not Fit.MATCH and side.is_rough and not precision.strict and self._gives_result(side):
                found = max(found, self.result.fit(value, precision))  # as if the working were not there
            if found is Fit.NONE:
                return found
            if found is Fit.MATCH:
                matched.append(side)
            worst = min(worst, found)
        return Fit.MATCH if matched else worst

    @property
    def result(self) -> EvaluatedMember:
        return self.sides[-1]

    def _gives_result(self, side: EvaluatedMember) -> bool:
        return self.result.literal is not None and self.result.window.meets(side.value)

    @cached_property
    def working(self) -> "TypedAnswer | None":
        """Its first member alone, if that is arithmetic and a result is written after it."""
        return TypedAnswer(self.sides[:1]) if len(self.sides) > 1 and self.sides[0].is_working else None

    @property
    def is_consistent(self) -> bool:
        """Whether its first member comes to its last, give or take the rounding of terms on the way."""
        first = self.sides[0]
        return first.window.hull(first.value.times(_WITHIN_1)).meets(self.result.window)

    @property
    def is_specific(self) -> bool:
        """Whether it has so many digits that it would not meet one of many candidates by chance."""
        return any(
            side.literal.digits >= 5
            if side.literal
            else not any(n.is_decimal for n in side.member.literals)
            and sum(n.digits for n in side.member.literals) >= 4
            for side in self.sides
        )


@lru_cache(maxsize=20_000)
def read_answer(
    typed: str, *, measured: bool = False, odds: bool = False, exact: bool = False
) -> tuple[TypedAnswer, ...]:
    """Each reading that has a value, the likeliest first; none if the answer is unreadable.

    A `measured` step has a unit, as a mean, a variance, a deviation and a risk do.
    A bare "log" is the natural logarithm, unless the result after it is that of base 10 or 2.
    """

    def read_with(log: str) -> tuple[TypedAnswer, ...]:
        answers = []
        for reading in readings(typed, measured=measured, odds=odds, log=log):
            with suppress(ArithmeticError):
                answers.append(TypedAnswer(tuple(EvaluatedMember(member, exact=exact) for member in reading)))
        return tuple(answers)

    if "log" in typed.lower():
        for answers in map(read_with, LOGARITHMS):
            if answers and answers[0].is_consistent:
                return answers
    return read_with("log")


def answers_to(step: Step, typed: str) -> tuple[TypedAnswer, ...]:
    role = role_of(step)
    return read_answer(typed, measured=role.has_unit, odds=role.odds, exact=role.whole)
