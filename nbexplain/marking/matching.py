"""Whether what was typed matches a value: equal to it, or it rounded or cut off at the precision written."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property, lru_cache

from sympy import Rational

from nbexplain.exact.interval import Interval, enclose, power_of_ten
from nbexplain.exact.typed import Literal, Member, readings

_NEARLY_ONE = 1 - Rational(1, 10**40)  # cutting off never reaches the next digit
_WITHIN_1, _WITHIN_5, _WITHIN_10 = (
    Interval.around(Rational(100, 100 + percent)).hull(Interval.around(Rational(100, 100 - percent)))
    for percent in (1, 5, 10)
)
_HUGE = Interval.around(Rational(10**1000)).hull(Interval.around(Rational(-(10**1000))))


class Fit(IntEnum):
    NONE = 0
    FEW_DIGITS = 1
    MATCH = 2


@dataclass(frozen=True)
class Precision:
    digits: int | None = None  # the significant digits that the course requires
    zero_rounds: bool = False  # a posterior may be written 0.00
    strict: bool = False  # to name a mistake, arithmetic on rough decimals is not evidence enough


def _point(literal: Literal) -> Interval:
    return Interval.around(Rational(literal.units)).times(power_of_ten(literal.exponent))


def _window(literal: Literal) -> Interval:
    """The values that round, or are cut off, to a literal."""
    size = abs(literal.units)
    ends = (size - Rational(1, 2), size + _NEARLY_ONE) if size else (Rational(-1, 2), Rational(1, 2))
    low, high = (Interval.around(-end if literal.units < 0 else end) for end in ends)
    return low.hull(high).times(power_of_ten(literal.exponent))


class Side:
    """One member of a chain. ArithmeticError if it has no value."""

    def __init__(self, member: Member) -> None:
        self.member = member
        self.literal = member.expr if isinstance(member.expr, Literal) else None
        self.value = enclose(member.expr, changes={literal: _point(literal) for literal in member.literals})
        if not self.value.meets(_HUGE) or (self.value.sign and not self.value.is_narrow(64)):
            raise OverflowError
        decimals = [n for n in member.literals if n.is_decimal]
        if len(decimals) == 1 and all(n.units in (0, 1) for n in member.literals if not n.is_decimal):
            self.literal = decimals[0] if _point(decimals[0]).meets(self.value) else None  # 0.6·1 shows no work

    @cached_property
    def window(self) -> Interval:
        """What it comes to with any values that round or cut to its decimals."""
        if self.literal:
            return _window(self.literal)
        changes = {n: _window(n) if n.is_decimal and n.units else _point(n) for n in self.member.literals}
        try:
            return enclose(self.member.expr, changes=changes)
        except ArithmeticError:
            return self.value

    def fit(self, value: Interval, precision: Precision) -> Fit:
        if self.value.meets(value):
            return Fit.MATCH
        if not self.window.meets(value):
            return Fit.NONE
        literal = self.literal
        if literal is None:
            rough = any(n.is_decimal and n.digits < 2 for n in self.member.literals)
            margin = _WITHIN_10 if not precision.strict else _WITHIN_1 if rough else _WITHIN_5
            return Fit.MATCH if self.value.times(margin).meets(value) else Fit.NONE
        if literal.units == 0:
            return (
                Fit.MATCH if precision.zero_rounds and -literal.exponent >= max(2, precision.digits or 0) else Fit.NONE
            )
        if literal.digits >= (precision.digits or 2):
            return Fit.MATCH
        if precision.digits is None and literal.exponent <= -2 and self.value.times(_WITHIN_5).meets(value):
            return Fit.MATCH
        return Fit.NONE if (literal.units, literal.exponent) == (1, 0) else Fit.FEW_DIGITS


@dataclass(frozen=True, eq=False)
class Answer:
    """One reading of what was typed."""

    sides: tuple[Side, ...]

    def fit(self, value: Interval, precision: Precision) -> Fit:
        """Every member must fit the value, or else the result of arithmetic before it that does."""
        worst, results = Fit.MATCH, [value]
        for side in self.sides:
            found = max(side.fit(result, precision) for result in results)
            if found is Fit.NONE:
                return found
            worst = min(worst, found)
            results += [] if side.literal else [side.value]
        return worst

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
def read_answer(typed: str, *, measured: bool = False) -> tuple[Answer, ...]:
    """Each reading that has a value, the likeliest first; none if the answer is unreadable.

    A `measured` step has a unit, as a mean, a variance, a deviation and a risk do.
    """
    found = []
    for reading in readings(typed, measured=measured):
        try:
            found.append(Answer(tuple(map(Side, reading))))
        except ArithmeticError:
            continue
    return tuple(found)
