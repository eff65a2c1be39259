"""A worked problem: named steps, each a formula over earlier ones. Reports print it and marking re-evaluates it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Literal, TypeAlias

from nbexplain.errors import InputError, Note, unknown
from nbexplain.exact.expr import Step
from nbexplain.exact.interval import enclose, precisions
from nbexplain.problem.problem import Problem
from nbexplain.solver.discrete import DiscreteFactor
from nbexplain.solver.factor import Factor
from nbexplain.solver.gaussian import GaussianFactor
from nbexplain.solver.likelihoods import Likelihoods, likelihoods_of
from nbexplain.tables.labels import Labels, fold

Outcome: TypeAlias = Literal["winner", "tie", "undefined", "partial"]


@dataclass(frozen=True, eq=False)
class Sheet:
    """Lists are by class."""

    problem: Problem
    priors: list[Step]
    factors: list[Factor]
    likelihoods: list[Step]
    scores: list[Step]
    log_scores: dict[str, Step]  # of the classes that score above 0
    evidence: Step
    posteriors: list[Step]  # none if the outcome is undefined
    risks: list[Step]  # by decision
    outcome: Outcome
    prediction: list[str]
    decision: list[str]
    notes: list[Note]

    @property
    def classes(self) -> Labels:
        return self.problem.model.classes

    @cached_property
    def steps(self) -> dict[str, Step]:
        """Every step that has a public name, each after those that it uses."""
        steps: dict[str, Step] = {}
        for step in self._in_order():
            if steps.setdefault(step.name, step) is not step:
                raise InputError(
                    f'{self.problem.source}: two steps would both be named "{step.name}", because of the dots in '
                    "their labels. Rename one of the classes or features."
                )
        return steps

    def _in_order(self) -> Iterator[Step]:
        yield from self.priors
        for position in range(len(self.classes)):
            for factor in self.factors:
                if isinstance(factor, GaussianFactor):
                    normal = factor.normals[position]
                    yield from (normal.mean, normal.variance, normal.sd)
                yield from (*factor.cells[position], factor.likelihoods[position])
        for label, likelihood, score in zip(self.classes, self.likelihoods, self.scores, strict=True):
            yield from (likelihood, score)
            if label in self.log_scores:
                yield self.log_scores[label]
        yield from (self.evidence, *self.posteriors, *self.risks)

    @cached_property
    def tables(self) -> dict[str, Likelihoods]:
        """The likelihood table of every feature that has one, queried or not."""
        used = {factor.feature: factor.table for factor in self.factors if isinstance(factor, DiscreteFactor)}
        features = self.problem.model.features
        return {
            name: used.get(name) or likelihoods_of(self.problem, name)
            for name, feature in features.items()
            if feature.kind != "gaussian"
        }

    @cached_property
    def bits(self) -> int:
        """Enough for an interval to hold 50 digits of every score, however far out a density is."""
        *fewer, most = precisions()
        return next((bits for bits in fewer if all(enclose(score, bits).is_narrow(170) for score in self.scores)), most)

    def factor(self, feature: str) -> Factor | None:
        return self._factors.get(feature)

    @cached_property
    def _factors(self) -> dict[str, Factor]:
        return {factor.feature: factor for factor in self.factors}

    @cached_property
    def _names(self) -> Labels:
        return Labels(self.steps, case_sensitive=True)

    def find(self, name: str) -> Step | None:
        """A step by its name, however it is cased or padded; any cell of a likelihood table has one."""
        for spelling in dict.fromkeys([name, re.sub(r"\s*\.\s*", ".", name)]):
            found = self._names.find(spelling)
            if step := self._cell(spelling) if found is None else self.steps[found]:
                return step
        return None

    def matching(self, patterns: Sequence[str], place: str) -> list[Step]:
        """The steps that the patterns name. Only * is wild, since labels often hold ? and brackets."""
        found: list[Step] = []
        for pattern in patterns:
            wild = re.compile(".*".join(map(re.escape, re.split(r"\*+", fold(pattern)))))
            exact = self.find(pattern)
            steps = [exact] if exact else [step for name, step in self.steps.items() if wild.fullmatch(fold(name))]
            if not steps:
                raise InputError(f"{place}: {unknown('step', pattern, self.steps)}")
            found += steps
        return list(dict.fromkeys(found))

    def cell_name(self, name: str) -> str | None:
        """likelihood.C.F.V in our spelling, if `name` is that; the queried value's step has a shorter name too."""
        found = self._address(name)
        return found and ".".join(("likelihood", self.classes[found[0]], *found[1:]))

    def _cell(self, name: str) -> Step | None:
        found = self._address(name)
        return found and self.tables[found[1]].cell(found[0], found[2])

    def _address(self, name: str) -> tuple[int, str, str] | None:
        """Labels may hold dots, so each way to cut the name is looked up."""
        role, _, rest = name.partition(".")
        if fold(role) != "likelihood":
            return None
        features = Labels(self.tables, case_sensitive=True)
        dots = [at for at, character in enumerate(rest[:500]) if character == "."][:20]
        for first, second in combinations(dots, 2):
            position, feature = self.classes.position(rest[:first]), features.find(rest[first + 1 : second])
            value = feature and self.tables[feature].values.find(rest[second + 1 :])
            if position is not None and feature and value:
                return position, feature, value
        return None
