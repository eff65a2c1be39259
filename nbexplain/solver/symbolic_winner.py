"""Whether the winner of a problem with unknowns is the same for all their values."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from sympy import Rational

from nbexplain.exact.cancelling import cancelled
from nbexplain.exact.closed import fraction, rational
from nbexplain.exact.decimals import significant
from nbexplain.exact.expr import Expr, InheritedStep, Product, Quotient, Step, Unknown, total
from nbexplain.exact.regions import leaders_at, regions
from nbexplain.exact.unknown import Point, corners, trial_points, unknowns_in
from nbexplain.problem.problem import Problem
from nbexplain.solver.factor import Factor
from nbexplain.solver.gaussian import GaussianFactor

_DEVIATIONS = [Rational(*pair) for pair in [(3, 7), (-9, 11), (17, 13), (-5, 19), (-27, 17), (2, 23), (29, 31)]]


def weighed_costs(problem: Problem, scores: Sequence[Expr]) -> list[Expr]:
    """Each decision's risk times the evidence, which is the same for all of them."""
    paired = (zip(costs, scores, strict=True) for costs in problem.loss.values())
    return [total(cost * score for cost, score in pairs if fraction(cost) != 0) for pairs in paired]


def points_of(unknowns: Sequence[Unknown], factors: Sequence[Factor]) -> list[Point]:
    """Where formulas are compared. A Gaussian's value is tried near the means: elsewhere every density is about 0."""
    points = trial_points(unknowns)
    for factor in (factor for factor in factors if isinstance(factor, GaussianFactor)):
        for x in (step.formula for step in factor.points if isinstance(step.formula, Unknown)):
            assert isinstance(x, Unknown)
            for at, (point, deviations) in enumerate(zip(points, _DEVIATIONS, strict=True)):
                normal = factor.normals[at % len(factor.normals)]
                near = rational(normal.mean) + deviations * significant(normal.sd, 3).value
                near = Rational(round(near)) if x.whole else near
                if x in point and (x.low is None or x.low <= near) and (x.high is None or near <= x.high):
                    point[x] = near
    return points


def constant_winners(rivals: list[Expr], factors: Sequence[Factor]) -> list[int]:
    """The greatest of some formulas, if that is shown never to change; otherwise none."""
    unknowns = unknowns_in(*rivals)
    seen = list(_leaders(rivals, points_of(unknowns, factors)))
    if seen and not set(seen[0]).intersection(*seen):
        return []
    if len(unknowns) == 1:
        with suppress(ArithmeticError):
            found = regions(rivals, unknowns[0])
            ends = [{unknowns[0]: end} for end in (unknowns[0].low, unknowns[0].high) if end is not None]
            best = found.winners[0]
            is_kept = all(set(best) <= set(own) for own in _leaders(rivals, ends))
            return best if is_kept and not found.changes else []
    seen += _leaders(rivals, list(corners(unknowns)))
    if not seen or not all(set(seen[0]) <= set(own) for own in seen):
        return []
    best = seen[0]
    pairs = ((at, other) for at in best for other in range(len(rivals)) if other != at)
    return best if all(_never_behind(rivals[at], rivals[other]) for at, other in pairs) else []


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
    rivals = list(map(cancelled, rivals))
    for point in points:
        with suppress(ArithmeticError):
            yield leaders_at(rivals, point)
