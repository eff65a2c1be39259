"""Which of several formulas is the greatest, over the whole range of their unknowns."""

from fractions import Fraction
from itertools import combinations, pairwise
from math import floor
from typing import NamedTuple

from mpmath import libmp
from sympy import Rational

from nbexplain.exact.cancelling import cancelled, numerators
from nbexplain.exact.closed import closed
from nbexplain.exact.expansion import Unsolvable, difference, form_of
from nbexplain.exact.expr import Crossing, Expr, Free, Unknown, number
from nbexplain.exact.interval import Interval, enclose, precisions
from nbexplain.exact.roots import EquationRoot, SolvedEquation, solved
from nbexplain.exact.unknown import Point, as_changes, substituted

MOST_RIVALS = 30
_SIMPLE = 10**9  # the largest denominator that a root is suspected of


class WinnerChange(NamedTuple):
    """A value of the unknown at which the winner changes."""

    pair: tuple[int, int]  # whose equation gives it
    root: EquationRoot
    formula: Expr
    exact: Rational | None  # if it is rational


class Regions(NamedTuple):
    winners: list[list[int]]  # in each stretch, from the lowest; several where their formulas are the same
    changes: list[WinnerChange]  # between the stretches
    equations: dict[tuple[int, int], SolvedEquation]  # of each pair that is not equal everywhere


def regions(rivals: list[Expr], unknown: Unknown) -> Regions:
    """ArithmeticError if they cannot be found."""
    if len(rivals) > MOST_RIVALS:
        raise Unsolvable
    sides, rivals = numerators(rivals), list(map(cancelled, rivals))
    forms = list(map(form_of, sides))
    gaps = {(i, j): difference(forms[i], forms[j]) for i, j in combinations(range(len(rivals)), 2)}
    equations = {pair: solved(gap, unknown) for pair, gap in gaps.items() if gap.terms}
    stops = _stops([root.value for equation in equations.values() for root in equation.roots], unknown)
    edges = [unknown.low, *(_rational(end) for stop in stops for end in stop), unknown.high]
    samples = [_between(low, high) for low, high in zip(edges[::2], edges[1::2], strict=True)]
    leaders = [_leader(rivals, {unknown: sample}, equations) for sample in samples]
    found = Regions([leaders[0]], [], equations)
    for stop, (before, after), bracket in zip(stops, pairwise(leaders), pairwise(samples), strict=True):
        if before != after:
            pair = min(before[0], after[0]), max(before[0], after[0])
            root = next((root for root in equations[pair].roots if root.value.meets(stop)), None)
            if root is None:  # they change places at a pole
                raise Unsolvable
            found.winners.append(after)
            found.changes.append(_change(sides[pair[0]] - sides[pair[1]], unknown, pair, root, bracket))
    return found


def leaders_at(rivals: list[Expr], point: Point) -> list[int]:
    """Those that no other is seen to beat."""
    return _unbeaten([enclose(rival, changes=as_changes(point)) for rival in rivals])


def _unbeaten(values: list[Interval]) -> list[int]:
    return [at for at, value in enumerate(values) if not any(map(value.below, values))]


def _leader(rivals: list[Expr], point: Point, equations: dict[tuple[int, int], SolvedEquation]) -> list[int]:
    """At a point that is no root, where only formulas that are the same can tie."""
    for bits in precisions():
        best = _unbeaten([enclose(rival, bits, as_changes(point)) for rival in rivals])
        if not any(pair in equations for pair in combinations(best, 2)):
            return best
    raise Unsolvable


def _stops(roots: list[Interval], unknown: Unknown) -> list[Interval]:
    """Those inside the range, in order. Where three formulas meet, their roots are one."""
    inside = [
        root
        for root in roots
        if (unknown.low is None or Interval.around(unknown.low).below(root))
        and (unknown.high is None or root.below(Interval.around(unknown.high)))
    ]
    stops: list[Interval] = []
    for root in sorted(inside, key=lambda root: _rational(root.low)):
        if stops and stops[-1].meets(root):
            stops[-1] = stops[-1].hull(root)
        else:
            stops.append(root)
    return stops


def _rational(end: object) -> Rational:
    return Rational(*libmp.to_rational(end))


def _between(low: Rational | None, high: Rational | None) -> Rational:
    """A short number well inside a stretch."""
    if low is None:
        return Rational(0) if high is None else Rational(floor(high - 1 - abs(high)))
    if high is None:
        return Rational(floor(low + 2 + abs(low)))
    grid = Rational(2) ** ((high - low).p.bit_length() - (high - low).q.bit_length() - 4)
    return floor((low + high) / 2 / grid) * grid


def _change(
    gap: Expr, unknown: Unknown, pair: tuple[int, int], root: EquationRoot, bracket: tuple[Rational, Rational]
) -> WinnerChange:
    variable = Free()
    formula = root.formula or Crossing(substituted(gap, {unknown: variable}), variable, *bracket)
    # ln 8 / ln 2 is 3, and so may be a root that has no formula. Putting it in the equation settles that.
    near = Rational(Fraction(*libmp.to_rational(root.value.low)).limit_denominator(_SIMPLE))
    is_exact = root.value.meets(Interval.around(near)) and closed(substituted(gap, {unknown: number(near)})) == 0
    return WinnerChange(pair, root, formula, near if is_exact else None)
