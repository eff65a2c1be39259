"""Whether the winner of a problem with unknowns is the same for all their values."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import cycle

from sympy import Rational

from nbexplain.exact.cancelling import cancel_denominators
from nbexplain.exact.closed import rational, rational_or_none
from nbexplain.exact.decimals import to_significant
from nbexplain.exact.expr import Expr, InheritedStep, Product, Quotient, Step, Unknown, total
from nbexplain.exact.regions import find_regions, leaders_at
from nbexplain.exact.unknown import Point, corners, trial_points, unknowns_in
from nbexplain.problem.problem import Problem
from nbexplain.solver.factor import Factor
from nbexplain.solver.gaussian import GaussianFactor, Normal

# Distances from a mean, in standard deviations, one for each trial point. They are irregular, to avoid coincidences.
_DEVIATIONS = [Rational(*pair) for pair in [(3, 7), (-9, 11), (17, 13), (-5, 19), (-27, 17), (2, 23), (29, 31)]]


def weighed_costs(problem: Problem, scores: Sequence[Expr]) -> list[Expr]:
    """Each decision's risk times the evidence, which is the same for all of them."""
    paired = (zip(costs, scores, strict=True) for costs in problem.loss.values())
    return [total(cost * score for cost, score in pairs if rational_or_none(cost) != 0) for pairs in paired]


def points_of(unknowns: Sequence[Unknown], factors: Sequence[Factor]) -> list[Point]:
    """Where formulas are compared. A Gaussian's value is tried near the means: elsewhere every density is about 0."""
    points = trial_points(unknowns)
    for factor in factors:
        if isinstance(factor, GaussianFactor):
            for x in factor.points:
                if isinstance(x.formula, Unknown):
                    _move_near_means(points, x.formula, factor.normals)
    return points


def _move_near_means(points: list[Point], x: Unknown, normals: list[Normal]) -> None:
    """Give x a value near each class's mean in turn, where its range allows that."""
    for point, deviations, normal in zip(points, _DEVIATIONS, cycle(normals), strict=False):
        near = rational(normal.mean) + deviations * to_significant(normal.sd, 3).value
        near = Rational(round(near)) if x.whole else near
        if x in point and (x.low is None or x.low <= near) and (x.high is None or near <= x.high):
            point[x] = near


def constant_winners(rivals: list[Expr], factors: Sequence[Factor]) -> list[int]:
    """The positions of the greatest of some formulas, if that is shown never to change. Otherwise, none."""
    unknowns = unknowns_in(*rivals)
    leaders = list(_leaders(rivals, points_of(unknowns, factors)))
    if leaders and not set(leaders[0]).intersection(*leaders):
        return []
    if len(unknowns) == 1:
        with suppress(ArithmeticError):  # the equations may be too hard to solve
            return _winners_over_range(rivals, unknowns[0])
    leaders += _leaders(rivals, list(corners(unknowns)))
    if not leaders or not all(set(leaders[0]) <= set(at_point) for at_point in leaders):
        return []
    best = leaders[0]
    pairs = ((winner, other) for winner in best for other in range(len(rivals)) if other != winner)
    return best if all(_never_behind(rivals[winner], rivals[other]) for winner, other in pairs) else []


def _winners_over_range(rivals: list[Expr], unknown: Unknown) -> list[int]:
    """The winners if they never change, within the one unknown's range or at its ends."""
    solved = find_regions(rivals, unknown)
    best = solved.winners[0]
    ends = [{unknown: end} for end in (unknown.low, unknown.high) if end is not None]
    wins_at_ends = all(set(best) <= set(at_end) for at_end in _leaders(rivals, ends))
    return best if wins_at_ends and not solved.changes else []


def _never_behind(left: Expr, right: Expr) -> bool:
    """Whether `left` is shown to be at least `right` for all values of the unknowns.

    After an update, it is enough that this holds of the earlier scores and of the new likelihoods.
    """
    from nbexplain.exact.tidy import never_below

    memo = left.memo if isinstance(left, Step) else {}
    if ("never_behind", right) not in memo:
        updates = _update_of(left), _update_of(right)
        keeps_lead = all(updates) and all(map(_never_behind, *updates))
        memo["never_behind", right] = keeps_lead or never_below(left, right)
    return memo["never_behind", right]


def _update_of(score: Expr) -> tuple[Expr, ...]:
    """The class's score in the earlier part, and its new likelihood. Empty unless this is the score of an update."""
    match score:
        case Step(formula=Product((likelihood, InheritedStep(formula=Step(formula=Quotient(earlier_score)))))):
            return earlier_score, likelihood
    return ()


def _leaders(rivals: list[Expr], points: list[Point]) -> Iterator[list[int]]:
    """The greatest rivals at each point where they all have values."""
    rivals = list(map(cancel_denominators, rivals))
    for point in points:
        with suppress(ArithmeticError):
            yield leaders_at(rivals, point)
