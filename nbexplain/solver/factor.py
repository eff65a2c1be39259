"""What one observed feature contributes to each class."""

from dataclasses import dataclass
from typing import NamedTuple

from sympy import Rational, S

from nbexplain.exact.expr import ONE, Expr, Step, number, product
from nbexplain.problem.problem import Problem


class Observation(NamedTuple):
    """A value that the query gives a feature, and how often it occurs."""

    value: str
    times: Rational = S.One  # 0 for a Bernoulli word that the document lacks; or a formula in unknowns

    @property
    def is_repeated(self) -> bool:
        return isinstance(self.times, Expr) or self.times > 1

    def term(self, likelihood: Expr) -> Expr:
        """What the observation multiplies a score by: p, p to a power, or 1 − p for an absent word."""
        if self.times == 1:
            return likelihood
        return ONE - likelihood if self.times == 0 else likelihood ** number(self.times)


@dataclass(frozen=True)
class Factor:
    """The likelihood of one feature's observations, in each class."""

    feature: str
    kind: str
    observations: list[Observation]
    cells: list[list[Step]]  # by class, then by observation
    likelihoods: list[Step]  # by class: likelihood.C.F, which is the one cell if a single value was asked

    @property
    def is_single(self) -> bool:
        """Whether the query gives the feature one value, so that each class's likelihood is one cell."""
        return self.cells[0] == self.likelihoods[:1]


def feature_likelihood(
    problem: Problem, label: str, feature: str, observations: list[Observation], cells: list[Step]
) -> Step:
    """The step likelihood.C.F of several observations: the product of their terms."""
    terms = (observation.term(cell) for observation, cell in zip(observations, cells, strict=True))
    return problem.shared(Step("likelihood", (label, feature), product(terms)))
