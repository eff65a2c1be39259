"""A count made into a probability, under each way of smoothing."""

from dataclasses import dataclass
from typing import Any

from nbexplain.exact.expr import ONE, ZERO, Expr, Step, number
from nbexplain.problem.conventions import Conventions


def given(role: str, value: Any, *subject: str, rows: tuple[int, ...] = ()) -> Step:
    """A step that the problem gives, such as a count. It has a symbol in formulas, and is never asked for."""
    return Step(role, subject, number(value), rows)


def lidstone(count: Expr, total: Expr, values: Expr, alpha: Expr) -> Expr:
    """(k + α)/(n + Mα)."""
    return (count + alpha) / (total + values * alpha)


class Smoothing:
    """A problem's way of smoothing its likelihoods: none, Lidstone's α, or the m-estimate."""

    def __init__(self, conventions: Conventions) -> None:
        self.alpha = given("alpha", conventions.alpha) if conventions.alpha and conventions.m is None else None
        self.m = given("m", conventions.m) if conventions.m else None
        self.p = None if conventions.p is None else given("p", conventions.p)

    def estimate(self, count: Expr, total: Expr, values: Expr) -> Expr:
        """k/n, (k + α)/(n + Mα) or (k + mp)/(n + m)."""
        if self.m:
            return (count + self.m * (self.p or given("p", ONE / values))) / (total + self.m)
        return lidstone(count, total, values, self.alpha) if self.alpha else count / total


@dataclass(eq=False, repr=False)
class Frequency(Step):
    """A probability that is estimated from k of n, among M values."""

    count: Expr = ZERO
    total: Expr = ONE
    values: Expr = ONE
    value: str = ""  # of the feature, that a likelihood counts
