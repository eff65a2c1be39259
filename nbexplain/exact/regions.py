"""Which of several formulas is the greatest, over the whole range of their unknowns."""

from fractions import Fraction
from itertools import combinations, pairwise
from math import floor
from typing import NamedTuple

from mpmath import libmp
from sympy import Rational

from nbexplain.exact.cancelling import cancel_denominators, numerators
from nbexplain.exact.closed import closed_form
from nbexplain.exact.expansion import Unsolvable, difference, expand
from nbexplain.exact.expr import Crossing, Expr, Free, Unknown, number
from nbexplain.exact.interval import Interval, enclose, precisions
from nbexplain.exact.roots import EquationRoot, SolvedEquation, solve_equation
from nbexplain.exact.unknown import Point, as_changes, substitute

_MOST_RIVALS = 30
_LARGEST_DENOMINATOR = 10**9  # of a fraction that is tried as an exact root
_GRID_BITS = 4  # a sample is a multiple of about 1/2⁴ of its stretch


class WinnerChange(NamedTuple):
    """A value of the unknown at which the winner changes."""

    pair: tuple[int, int]  # the two formulas that are equal there
    root: EquationRoot
    formula: Expr
    exact: Rational | None  # if it is rational


class Regions(NamedTuple):
    """The stretches of an unknown's range, each with the positions of its greatest formulas."""

    winners: list[list[int]]  # in each stretch, from the lowest; several where their formulas are the same
    changes: list[WinnerChange]  # between the stretches
    equations: dict[tuple[int, int], SolvedEquation]  # of each pair that is not equal everywhere


def find_regions(rivals: list[Expr], unknown: Unknown) -> Regions:
    """Where each formula is the greatest. Raises ArithmeticError if that cannot be found."""
    if len(rivals) > _MOST_RIVALS:
        raise Unsolvable
    sides, rivals = numerators(rivals), list(map(cancel_denominators, rivals))
    forms = list(map(expand, sides))
    gaps = {(i, j): difference(forms[i], forms[j]) for i, j in combinations(range(len(rivals)), 2)}
    equations = {pair: solve_equation(gap, unknown) for pair, gap in gaps.items() if gap.terms}
    distinct_roots = _distinct_roots(
        [root.value for equation in equations.values() for root in equation.roots], unknown
    )
    edges = [unknown.low, *(_as_rational(end) for location in distinct_roots for end in location), unknown.high]
    samples = [_sample_between(low, high) for low, high in zip(edges[::2], edges[1::2], strict=True)]
    leaders = [_winners_at(rivals, {unknown: sample}, equations) for sample in samples]
    result = Regions([leaders[0]], [], equations)
    for location, (before, after), bracket in zip(distinct_roots, pairwise(leaders), pairwise(samples), strict=True):
        if before != after:
            pair = min(before[0], after[0]), max(before[0], after[0])
            root = next((root for root in equations[pair].roots if root.value.meets(location)), None)
            if root is None:  # they change places at a pole
                raise Unsolvable
            result.winners.append(after)
            result.changes.append(_winner_change(sides[pair[0]] - sides[pair[1]], unknown, pair, root, bracket))
    return result


def leaders_at(rivals: list[Expr], point: Point) -> list[int]:
    """The positions of the formulas that no other certainly exceeds at a point."""
    return _unbeaten([enclose(rival, changes=as_changes(point)) for rival in rivals])


def _unbeaten(values: list[Interval]) -> list[int]:
    return [position for position, value in enumerate(values) if not any(map(value.below, values))]


def _winners_at(rivals: list[Expr], point: Point, equations: dict[tuple[int, int], SolvedEquation]) -> list[int]:
    """The positions of the greatest formulas at a point that is no root, where only identical ones can tie."""
    for bits in precisions():
        best = _unbeaten([enclose(rival, bits, as_changes(point)) for rival in rivals])
        if not any(pair in equations for pair in combinations(best, 2)):
            return best
    raise Unsolvable


def _distinct_roots(roots: list[Interval], unknown: Unknown) -> list[Interval]:
    """The roots inside the unknown's range, in order. Where three formulas meet, their roots are one."""
    inside = [
        root
        for root in roots
        if (unknown.low is None or Interval.around(unknown.low).below(root))
        and (unknown.high is None or root.below(Interval.around(unknown.high)))
    ]
    distinct_roots: list[Interval] = []
    for root in sorted(inside, key=lambda root: _as_rational(root.low)):
        if distinct_roots and distinct_roots[-1].meets(root):
            distinct_roots[-1] = distinct_roots[-1].hull(root)
        else:
            distinct_roots.append(root)
    return distinct_roots


def _as_rational(end: object) -> Rational:
    return Rational(*libmp.to_rational(end))


def _sample_between(low: Rational | None, high: Rational | None) -> Rational:
    """A short number well inside a stretch."""
    if low is None:
        return Rational(0) if high is None else Rational(floor(high - 1 - abs(high)))
    if high is None:
        return Rational(floor(low + 2 + abs(low)))
    grid = Rational(2) ** ((high - low).p.bit_length() - (high - low).q.bit_length() - _GRID_BITS)
    return floor((low + high) / 2 / grid) * grid


def _winner_change(
    gap: Expr, unknown: Unknown, pair: tuple[int, int], root: EquationRoot, bracket: tuple[Rational, Rational]
) -> WinnerChange:
    variable = Free()
    formula = root.formula or Crossing(substitute(gap, {unknown: variable}), variable, *bracket)
    # ln 8 / ln 2 is 3, and so may be a root that has no formula. Putting it in the equation settles that.
    near = Rational(Fraction(*libmp.to_rational(root.value.low)).limit_denominator(_LARGEST_DENOMINATOR))
    is_exact = root.value.meets(Interval.around(near)) and closed_form(substitute(gap, {unknown: number(near)})) == 0
    return WinnerChange(pair, root, formula, near if is_exact else None)
