"""Intervals that are certain to hold a value, however small it is, in mpmath's directed rounding."""

from collections.abc import Callable, Mapping
from functools import cache, lru_cache, reduce
from typing import Any, NamedTuple

from mpmath import libmp
from sympy import Rational

from nbexplain.exact.closed import fraction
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

BITS = 192
MOST_BITS = 12_288
_MOST_HALVED_BITS = 400  # of a root that is found by halving
_GUARD_BITS = 30
_LARGEST_EXPONENT_BITS = 6_000  # room for any density within the limits on numbers, and none for 9^9^9^9


class Interval(NamedTuple):
    """The ends are mpmath's raw binary numbers."""

    low: Any
    high: Any

    @staticmethod
    def around(value: Rational, bits: int = BITS) -> "Interval":
        return _around(value.p, value.q, bits)

    @property
    def sign(self) -> int:
        """0 if the interval holds 0."""
        return 1 if libmp.mpf_sign(self.low) > 0 else -1 if libmp.mpf_sign(self.high) < 0 else 0

    @property
    def ends(self) -> tuple["Interval", "Interval"]:
        return Interval(self.low, self.low), Interval(self.high, self.high)

    def below(self, other: "Interval") -> bool:
        return libmp.mpf_lt(self.high, other.low)

    def meets(self, other: "Interval") -> bool:
        return _at_most(self.low, other.high) and _at_most(other.low, self.high)

    def hull(self, other: "Interval") -> "Interval":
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
        return int(libmp.to_int(self.low, "f")), int(libmp.to_int(self.high, "f"))

    def __float__(self) -> float:
        return libmp.to_float(self.low, rnd="n")


def _at_most(a: Any, b: Any) -> bool:
    """mpmath subtracts two numbers of like size, where it is enough to line up their digits."""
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
    def __init__(self, bits: int, changes: Mapping[Any, Expr | Interval]) -> None:
        self.bits = bits
        self.changes = changes
        self.changed = frozenset(changes)
        self.known: dict[Step, Any] = {}
        self.under_way: set[Expr] = set()
        self.tried: dict[Expr, Any] = {}  # where the variable of a crossing is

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
                return libmp.mpi_div(self.of(expr.top), _nonzero(self.of(expr.bottom)), bits)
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
                return rounded(Interval(*self.of(inner)), places, bits=bits)
            case AtLeast(inner, floor):
                return [b if libmp.mpf_lt(a, b) else a for a, b in zip(self.of(inner), self.of(floor), strict=True)]
            case Crossing():
                return self.of_crossing(expr)
            case Free():
                if expr not in self.tried:
                    raise ArithmeticError("an unknown has no value")
                return self.tried[expr]
        raise TypeError(f"no interval for {expr!r}")

    def of_crossing(self, crossing: Crossing) -> Interval:
        def sign_at(x: Any) -> int:
            self.tried[crossing.variable] = x, x
            return Interval(*self.of(crossing.equation)).sign

        low, high = Interval.around(crossing.low).low, Interval.around(crossing.high).high
        if sign_at(low) * sign_at(high) >= 0:
            raise ArithmeticError("no change of sign")
        return bisected(sign_at, low, high, min(self.bits, _MOST_HALVED_BITS) - 16)

    def of_changed(self, expr: Expr) -> Any:
        change = self.changes[expr]
        if isinstance(change, Interval):
            return change
        if expr in self.under_way:  # the new formula uses the step itself, as 1 − P(A) does in place of P(A)
            return enclose(expr, self.bits)
        self.under_way.add(expr)
        value = self.of(change)
        self.under_way.remove(expr)
        return value

    def of_step(self, step: Step) -> Any:
        if self.changed and not self.changed.isdisjoint(step.sources):
            if step not in self.known:
                self.known[step] = self.of(step.formula)
            return self.known[step]
        if self.bits not in step.memo:
            value = fraction(step)
            step.memo[self.bits] = self.of(step.formula) if value is None else Interval.around(value, self.bits)
        return step.memo[self.bits]

    def power(self, base: Any, exponent: Any) -> Any:
        low, high = _modest(exponent)
        whole = libmp.to_int(low)
        if low == high == libmp.mpf_floor(low) and (abs(whole) < 2**64 or Interval(*base).sign <= 0):
            return libmp.mpi_pow_int(_nonzero(base) if whole < 0 else base, whole, self.bits)
        if tuple(base) == (libmp.fzero, libmp.fzero):
            return base
        return self.call("exp", libmp.mpi_mul(exponent, self.call("ln", base), self.bits))

    def call(self, function: str, argument: Any) -> Any:
        if function == "exp":
            return libmp.mpi_exp(_modest(argument), self.bits)
        if function == "phi":
            return _phi(_modest(argument), min(self.bits, _MOST_HALVED_BITS))
        if libmp.mpf_sign(argument[0]) < 0:
            raise ArithmeticError(f"{function} of a negative number")
        if function == "sqrt":
            return libmp.mpi_sqrt(argument, self.bits)
        return libmp.mpi_log(_nonzero(argument), self.bits)


def _phi(z: Any, bits: int) -> Any:
    """Φ(z) = erfc(−z/√2)/2. mpmath does not direct erfc's rounding, so it gets more bits and a margin."""
    more = bits + _GUARD_BITS
    low, high = libmp.mpi_div(libmp.mpi_neg(z), libmp.mpi_sqrt(_around(2, 1, more), more), more)
    if any(exponent + length > _GUARD_BITS for _, _, exponent, length in (low, high)):
        raise OverflowError
    margin = _around(2**bits - 1, 2 ** (bits + 1), more).hull(_around(2**bits + 1, 2 ** (bits + 1), more))
    return libmp.mpi_mul((libmp.mpf_erfc(high, more), libmp.mpf_erfc(low, more)), margin, bits)


def bisected(sign_at: Callable[[Any], int], low: Any, high: Any, bits: int) -> Interval:
    """Where a function changes sign between two ends: all that lies between its certain signs."""
    sign_at = cache(sign_at)
    first = sign_at(low)

    def edge(is_before: Callable[[int], bool]) -> Interval:
        found = Interval(low, high)
        for _ in range(2 * bits + 200):  # a root at 0 never has that many leading bits
            if found.is_narrow(bits):
                break
            middle = libmp.mpf_shift(libmp.mpf_add(*found), -1)
            found = Interval(middle, found.high) if is_before(sign_at(middle)) else Interval(found.low, middle)
        return found

    return Interval(edge(lambda sign: sign == first).low, edge(lambda sign: sign != -first).high)


@lru_cache(maxsize=4096)
def power_of_ten(exponent: int) -> Interval:
    return Interval(*libmp.mpi_pow_int(_around(10, 1, BITS), exponent, BITS))


def rounded(value: Interval, places: int, *, cut: bool = False, bits: int = BITS) -> Interval:
    """Rounded, or cut off, to decimal places. A value on a boundary goes away from zero."""
    if value.sign < 0:
        mirrored = rounded(Interval(*libmp.mpi_neg(value)), places, cut=cut, bits=bits)
        return Interval(*libmp.mpi_neg(mirrored))
    _, doubled = Interval(*_modest(value)).times(_around(2 * 10**places, 1, bits), bits).whole_parts()
    return _around((doubled + (not cut)) // 2, 10**places, bits)


def _nonzero(value: Any) -> Any:
    if Interval(*value).sign == 0:
        raise ZeroDivisionError
    return value


def _modest(value: Any) -> Any:
    if any(exponent + length > _LARGEST_EXPONENT_BITS for _, _, exponent, length in value):
        raise OverflowError
    return value


def precisions() -> list[int]:
    """The numbers of bits to try, until an interval is narrow enough."""
    return [BITS << doublings for doublings in range((MOST_BITS // BITS).bit_length())]
