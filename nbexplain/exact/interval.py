"""Intervals that are certain to hold a value, however small it is, in mpmath's directed rounding."""

from collections.abc import Callable, Mapping
from functools import cache, lru_cache, reduce
from typing import Any, NamedTuple

from mpmath import libmp
from sympy import Rational

from nbexplain.exact.closed import rational_or_none
from nbexplain.exact.expr import (
    AtLeast,
    Call,
    Crossing,
    Expr,
    Free,
    Negative,
    Number,
    Pi,
    Power,
    Product,
    Quotient,
    Rounded,
    Step,
    Sum,
)

BITS = 192  # the precision that is tried first
MOST_BITS = 12_288
_MOST_HALVED_BITS = 400  # of a root that is found by halving
_GUARD_BITS = 30
_NOISY_BITS = 16  # at the end of an equation's value, so that halving stops before them
_SPARE_HALVINGS = 200  # for the width that a search starts from
_LARGEST_WHOLE_POWER = 2**64  # a greater one is taken through logarithms
_LARGEST_EXPONENT_BITS = 6_000  # room for any density within the limits on numbers, and none for 9^9^9^9


class Interval(NamedTuple):
    """A range of numbers. Its ends are mpmath's raw tuples: sign, digits, exponent and bit length."""

    low: Any
    high: Any

    @staticmethod
    def around(value: Rational, bits: int = BITS) -> "Interval":
        return _around(value.p, value.q, bits)

    @property
    def sign(self) -> int:
        """1 or −1 if the whole interval has that sign, and 0 if it holds 0."""
        return 1 if libmp.mpf_sign(self.low) > 0 else -1 if libmp.mpf_sign(self.high) < 0 else 0

    @property
    def ends(self) -> tuple["Interval", "Interval"]:
        return Interval(self.low, self.low), Interval(self.high, self.high)

    def below(self, other: "Interval") -> bool:
        return libmp.mpf_lt(self.high, other.low)

    def meets(self, other: "Interval") -> bool:
        """Whether the two have a value in common."""
        return _at_most(self.low, other.high) and _at_most(other.low, self.high)

    def hull(self, other: "Interval") -> "Interval":
        """The least interval that holds both."""
        return Interval(
            self.low if _at_most(self.low, other.low) else other.low,
            self.high if _at_most(other.high, self.high) else other.high,
        )

    def times(self, other: "Interval", bits: int = BITS) -> "Interval":
        return Interval(*libmp.mpi_mul(self, other, bits))

    def is_narrow(self, bits: int) -> bool:
        """Whether the ends agree in that many leading bits."""
        width = libmp.mpf_sub(self.high, self.low, 10, "u")
        return libmp.mpf_le(libmp.mpf_shift(width, bits), libmp.mpf_abs(self.low))

    def whole_parts(self) -> tuple[int, int]:
        """The floor of each end."""
        return int(libmp.to_int(self.low, "f")), int(libmp.to_int(self.high, "f"))

    def __float__(self) -> float:
        return libmp.to_float(self.low, rnd="n")


def _at_most(a: Any, b: Any) -> bool:
    """Whether a ≤ b. It is faster than mpmath, which subtracts two numbers of like size."""
    (a_negative, a_digits, a_exponent, a_length), (b_negative, b_digits, b_exponent, b_length) = a, b
    if a_negative or b_negative or not a_digits or not b_digits:
        return libmp.mpf_le(a, b)
    if a_exponent + a_length != b_exponent + b_length:
        return bool(a_exponent + a_length < b_exponent + b_length)
    return bool(a_digits << b_length <= b_digits << a_length)


@lru_cache(maxsize=4096)
def _around(p: int, q: int, bits: int) -> Interval:
    return Interval(libmp.from_rational(p, q, bits, "f"), libmp.from_rational(p, q, bits, "c"))


def enclose(expr: Expr, bits: int = BITS, changes: Mapping[Any, Expr | Interval] | None = None) -> Interval:
    """The value of an expression, with other formulas or values in place of the steps and numbers in `changes`.

    Raises ArithmeticError where there is none: 1/0, √−1, ln 0 or a power beyond all use.
    """
    if not changes and isinstance(expr, Step) and bits in expr.memo:
        return Interval(*expr.memo[bits])
    return Interval(*_IntervalEvaluator(bits, changes or {}).of(expr))


class _IntervalEvaluator:
    """One evaluation by `enclose`. Its methods return a pair of raw ends."""

    def __init__(self, bits: int, changes: Mapping[Any, Expr | Interval]) -> None:
        self.bits = bits
        self.changes = changes
        self.changed = frozenset(changes)
        self.changed_values: dict[Step, Any] = {}  # the values of the steps that depend on a change
        self.in_progress: set[Expr] = set()  # the changes that are being evaluated
        self.variables: dict[Expr, Any] = {}  # the value being tried for the variable of each crossing

    def of(self, expr: Expr) -> Any:
        bits = self.bits
        if expr in self.changed:
            return self.of_changed(expr)
        match expr:
            case Step():
                return self.of_step(expr)
            case Number():
                return _around(expr.value.p, expr.value.q, bits)
            case Product():
                return reduce(lambda a, b: libmp.mpi_mul(a, b, bits), map(self.of, expr.factors))
            case Quotient():
                return libmp.mpi_div(self.of(expr.top), _check_nonzero(self.of(expr.bottom)), bits)
            case Sum():
                return reduce(lambda a, b: libmp.mpi_add(a, b, bits), map(self.of, expr.terms))
            case Negative(inner):
                return libmp.mpi_neg(self.of(inner))
            case Power(base, exponent):
                return self.power(self.of(base), self.of(exponent))
            case Call(function, inner):
                return self.call(function, self.of(inner))
            case Pi():
                return libmp.mpf_pi(bits, "f"), libmp.mpf_pi(bits, "c")
            case Rounded(inner, places):
                return round_interval(Interval(*self.of(inner)), places, bits=bits)
            case AtLeast(inner, floor):
                return [b if libmp.mpf_lt(a, b) else a for a, b in zip(self.of(inner), self.of(floor), strict=True)]
            case Crossing():
                return self.of_crossing(expr)
            case Free():
                if expr not in self.variables:
                    raise ArithmeticError("an unknown has no value")
                return self.variables[expr]
        raise TypeError(f"no interval for {expr!r}")

    def of_crossing(self, crossing: Crossing) -> Interval:
        def sign_at(x: Any) -> int:
            self.variables[crossing.variable] = x, x
            return Interval(*self.of(crossing.equation)).sign

        low, high = Interval.around(crossing.low).low, Interval.around(crossing.high).high
        if sign_at(low) * sign_at(high) >= 0:
            raise ArithmeticError("no change of sign")
        return bisect(sign_at, low, high, min(self.bits, _MOST_HALVED_BITS) - _NOISY_BITS)

    def of_changed(self, expr: Expr) -> Any:
        change = self.changes[expr]
        if isinstance(change, Interval):
            return change
        if expr in self.in_progress:  # the new formula uses the step itself, as 1 − P(A) does in place of P(A)
            return enclose(expr, self.bits)
        self.in_progress.add(expr)
        value = self.of(change)
        self.in_progress.remove(expr)
        return value

    def of_step(self, step: Step) -> Any:
        if self.changed and not self.changed.isdisjoint(step.sources):
            if step not in self.changed_values:
                self.changed_values[step] = self.of(step.formula)
            return self.changed_values[step]
        if self.bits not in step.memo:
            value = rational_or_none(step)
            step.memo[self.bits] = self.of(step.formula) if value is None else Interval.around(value, self.bits)
        return step.memo[self.bits]

    def power(self, base: Any, exponent: Any) -> Any:
        low, high = _check_size(exponent)
        whole = libmp.to_int(low)
        if low == high == libmp.mpf_floor(low) and (abs(whole) < _LARGEST_WHOLE_POWER or Interval(*base).sign <= 0):
            return libmp.mpi_pow_int(_check_nonzero(base) if whole < 0 else base, whole, self.bits)
        if tuple(base) == (libmp.fzero, libmp.fzero):
            return base
        return self.call("exp", libmp.mpi_mul(exponent, self.call("ln", base), self.bits))

    def call(self, function: str, argument: Any) -> Any:
        if function == "exp":
            return libmp.mpi_exp(_check_size(argument), self.bits)
        if function == "phi":
            return _phi(_check_size(argument), min(self.bits, _MOST_HALVED_BITS))
        if libmp.mpf_sign(argument[0]) < 0:
            raise ArithmeticError(f"{function} of a negative number")
        if function == "sqrt":
            return libmp.mpi_sqrt(argument, self.bits)
        return libmp.mpi_log(_check_nonzero(argument), self.bits)


def _phi(z: Any, bits: int) -> Any:
    """Φ(z) = erfc(−z/√2)/2. mpmath does not direct erfc's rounding, so it gets more bits and a margin."""
    more = bits + _GUARD_BITS
    low, high = libmp.mpi_div(libmp.mpi_neg(z), libmp.mpi_sqrt(_around(2, 1, more), more), more)
    if any(exponent + length > _GUARD_BITS for _, _, exponent, length in (low, high)):
        raise OverflowError
    margin = _around(2**bits - 1, 2 ** (bits + 1), more).hull(_around(2**bits + 1, 2 ** (bits + 1), more))
    return libmp.mpi_mul((libmp.mpf_erfc(high, more), libmp.mpf_erfc(low, more)), margin, bits)


def bisect(sign_at: Callable[[Any], int], low: Any, high: Any, bits: int) -> Interval:
    """The interval in which a function changes sign: all that lies between its certain signs."""
    sign_at = cache(sign_at)
    first = sign_at(low)

    def edge(is_before: Callable[[int], bool]) -> Interval:
        bracket = Interval(low, high)
        for _ in range(2 * bits + _SPARE_HALVINGS):  # a root at 0 never has that many leading bits
            if bracket.is_narrow(bits):
                break
            middle = libmp.mpf_shift(libmp.mpf_add(*bracket), -1)
            bracket = Interval(middle, bracket.high) if is_before(sign_at(middle)) else Interval(bracket.low, middle)
        return bracket

    return Interval(edge(lambda sign: sign == first).low, edge(lambda sign: sign != -first).high)


@lru_cache(maxsize=4096)
def power_of_ten(exponent: int) -> Interval:
    return Interval(*libmp.mpi_pow_int(_around(10, 1, BITS), exponent, BITS))


def round_interval(value: Interval, places: int, *, cut: bool = False, bits: int = BITS) -> Interval:
    """An interval rounded, or cut off, to decimal places. A value on a boundary goes away from zero."""
    if value.sign < 0:
        mirrored = round_interval(Interval(*libmp.mpi_neg(value)), places, cut=cut, bits=bits)
        return Interval(*libmp.mpi_neg(mirrored))
    _, doubled = Interval(*_check_size(value)).times(_around(2 * 10**places, 1, bits), bits).whole_parts()
    return _around((doubled + (not cut)) // 2, 10**places, bits)


def _check_nonzero(value: Any) -> Any:
    if Interval(*value).sign == 0:
        raise ZeroDivisionError
    return value


def _check_size(value: Any) -> Any:
    if any(exponent + length > _LARGEST_EXPONENT_BITS for _, _, exponent, length in value):
        raise OverflowError
    return value


def precisions() -> list[int]:
    """The numbers of bits to try, until an interval is narrow enough."""
    return [BITS << doublings for doublings in range((MOST_BITS // BITS).bit_length())]
