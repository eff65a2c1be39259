"""What one observed feature contributes to each class."""

from dataclasses import dataclass
from typing import NamedTuple

from sympy import Rational, S

from nbexplain.exact.expr import ONE, Expr, Step, number, product
from nbexplain.problem.problem import Problem


class Observation(NamedTuple):
    value: str
    times: Rational = S.One  # 0 for a Bernoulli word that the document lacks; or a formula in unknowns

    @property
    def is_repeated(self) -> bool:
        return isinstance(self.times, Expr) or self.times > 1

    def term(self, likelihood: Expr) -> Expr:
        if self.times == 1:
            return likelihood
        return ONE - likelihood if self.times == 0 else likelihood ** number(self.times)


@dataclass(frozen=True)
class Factor:
    feature: str
    kind: str
    observations: list[Observation]
    cells: list[list[Step]]  # by class, then by observation
    likelihoods: list[Step]  # by class: likelihood.C.F, which is the one cell if a single value was asked

    @property
    def is_single(self) -> bool:
        return self.cells[0] == self.likelihoods[:1]


def combined(problem: Problem, label: str, feature: str, observations: list[Observation], cells: list[Step]) -> Step:
    terms = (seen.term(cell) for seen, cell in zip(observations, cells, strict=True))
    return problem.shared(Step("likelihood", (label, feature), product(terms)))
