"""Signs and comparisons that no rounding can upset."""

from collections.abc import Sequence
from itertools import count

from sympy import Rational

from nbexplain.exact.closed import closed_form, rational_or_none
from nbexplain.exact.expr import ZERO, Expr, is_symbolic
from nbexplain.exact.interval import BITS, MOST_BITS, enclose

_MOST_BITS_IF_CLOSED = 16 * MOST_BITS  # a closed form that is not rational is not 0, so more bits will tell


def compare(left: Expr, right: Expr) -> int:
    """−1, 0 or 1, as `left` is less than, equal to or greater than `right`."""
    a, b = rational_or_none(left), rational_or_none(right)
    if a is not None and b is not None:
        return _sign(a.p * b.q - b.p * a.q)
    difference = left - right
    if direction := enclose(difference).sign:
        return direction
    # Narrowing an interval never ends on an equality, so look for one first.
    exact = closed_form(difference)
    if isinstance(exact, Rational):
        return _sign(exact.p)
    for doublings in count(1):
        bits = BITS << doublings
        if direction := enclose(difference, bits).sign:
            return direction
        if bits >= (MOST_BITS if exact is None else _MOST_BITS_IF_CLOSED):
            break  # fractional powers have no closed form: 3,600 equal digits count as a tie
    return 0


def sign(expr: Expr) -> int:
    if (value := rational_or_none(expr)) is not None:
        return _sign(value.p)
    return enclose(expr).sign or compare(expr, ZERO)


def is_zero(expr: Expr) -> bool:
    """Whether the value is 0. A formula with unknowns is 0 if one of its factors is."""
    if (value := rational_or_none(expr)) is not None:
        return value.p == 0
    return not is_symbolic(expr) and sign(expr) == 0


def greatest(values: Sequence[Expr]) -> list[int]:
    """The positions of the greatest value: several in a tie."""
    return _extreme(values, 1)


def least(values: Sequence[Expr]) -> list[int]:
    return _extreme(values, -1)


def _extreme(values: Sequence[Expr], direction: int) -> list[int]:
    best = [0]
    for position in range(1, len(values)):
        order = direction * compare(values[position], values[best[0]])
        if order > 0:
            best = [position]
        elif order == 0:
            best.append(position)
    return best


def _sign(value: int) -> int:
    return (value > 0) - (value < 0)
