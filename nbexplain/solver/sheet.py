"""A worked problem: named steps, each a formula over earlier ones. Reports print it and marking re-evaluates it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from itertools import combinations, combinations_with_replacement
from typing import TYPE_CHECKING, Literal, TypeAlias

from nbexplain.base.errors import Note, fault
from nbexplain.exact.expr import Step, Unknown, is_symbolic, number
from nbexplain.exact.interval import enclose, precisions
from nbexplain.exact.unknown import unknowns_in
from nbexplain.problem.problem import Problem
from nbexplain.problem.stated import Probabilities
from nbexplain.solver.choice import Choice
from nbexplain.solver.discrete import DiscreteFactor
from nbexplain.solver.factor import Factor
from nbexplain.solver.gaussian import GaussianFactor, Normal, normals
from nbexplain.solver.likelihoods import Likelihoods, likelihoods_of
from nbexplain.solver.multivariate import JointNormal, MultivariateFactor, joint_normals
from nbexplain.solver.roles import ROLES
from nbexplain.tables.labels import Labels, fold

if TYPE_CHECKING:
    from nbexplain.solver.question_steps import QuestionSteps

Outcome: TypeAlias = Literal["winner", "tie", "undefined", "partial", "depends"]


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
    after: "Sheet | None" = None  # the sheet whose posteriors are its priors

    @property
    def classes(self) -> Labels:
        return self.problem.model.classes

    @cached_property
    def steps(self) -> dict[str, Step]:
        """Every step that has a public name, each after those that it uses."""
        steps: dict[str, Step] = {}
        for step in self._in_order():
            if steps.setdefault(self.name_of(step), step) is not step:
                raise fault(self.problem.source, "same_step_name", name=self.name_of(step))
        return steps

    @cached_property
    def choices(self) -> dict[str, Choice]:
        """The answers that are labels, as far as this problem has them."""
        rivals = [self.posteriors, list(self.log_scores.values()), self.scores]
        decisions = Labels(self.problem.loss, case_sensitive=True)
        found = [
            Choice("prediction", self.classes, self.prediction, rivals),
            Choice("decision", decisions, self.decision, [self.risks], takes_least=True),
        ]
        return {choice.name: choice for choice in found if choice.winners}

    def name_of(self, step: Step) -> str:
        """The one value that the query gives a feature is left out of its step's name."""
        return ".".join((step.role, *step.subject[:2])) if step in self._lone_cells else step.name

    @cached_property
    def _lone_cells(self) -> set[Step]:
        return {cell for factor in self.factors if factor.is_single for cell in factor.likelihoods}

    @cached_property
    def cells(self) -> set[Step]:
        """The likelihood of each observation in each class."""
        return {cell for factor in self.factors for row in factor.cells for cell in row}

    def _in_order(self) -> Iterator[Step]:
        yield from self.priors
        for position in range(len(self.classes)):
            for factor in self.factors:
                if isinstance(factor, GaussianFactor | MultivariateFactor):
                    yield from factor.normals[position].steps
                if isinstance(factor, MultivariateFactor):
                    yield from factor.on_the_way[position]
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
        scores = [score for score in self.scores if not (self.problem.unknowns and score.symbolic)]
        return next((bits for bits in fewer if all(enclose(score, bits).is_narrow(170) for score in scores)), most)

    @cached_property
    def unknowns(self) -> list[Unknown]:
        """Those that its working has."""
        return unknowns_in(*self.scores, *self.risks) if self.problem.unknowns or self.after else []

    @cached_property
    def model_unknowns(self) -> bool:
        """Whether the priors or the likelihoods have any, whatever is queried."""
        known = (known for known in self.problem.model.knowledge.values() if isinstance(known, Probabilities))
        stated = (cell for own in known for listed in own.by_class for cell in listed.values())
        return any(map(is_symbolic, [*self.priors, *stated, number(self.problem.conventions.alpha)]))

    def factor(self, feature: str) -> Factor | None:
        return self._factors.get(feature)

    @cached_property
    def _factors(self) -> dict[str, Factor]:
        return {factor.feature: factor for factor in self.factors}

    @cached_property
    def _names(self) -> Labels:
        return Labels(self.steps, case_sensitive=True)

    def normals(self, feature: str) -> list[Normal]:
        """Of a Gaussian feature, queried or not."""
        if feature not in self.worked_normals:
            self.worked_normals[feature] = normals(self.problem, feature)
        return self.worked_normals[feature]

    @cached_property
    def worked_normals(self) -> dict[str, list[Normal]]:
        """Those of the query, and any that have been asked for since."""
        return {factor.feature: factor.normals for factor in self.factors if isinstance(factor, GaussianFactor)}

    def joint_normals(self, feature: str) -> list[JointNormal]:
        """Of a joint Gaussian feature, queried or not."""
        if feature not in self._joint_normals:
            self._joint_normals[feature] = joint_normals(self.problem, feature)
        return self._joint_normals[feature]

    @cached_property
    def _joint_normals(self) -> dict[str, list[JointNormal]]:
        return {factor.feature: factor.normals for factor in self.factors if isinstance(factor, MultivariateFactor)}

    def kind(self, module: str) -> "QuestionSteps":
        """The answers to one kind of further question."""
        if module not in self.kinds:
            self.kinds[module] = import_module(f"nbexplain.solver.questions.{module}").KIND(self)
        return self.kinds[module]

    @cached_property
    def kinds(self) -> dict[str, "QuestionSteps"]:
        """Those that have been asked."""
        return {}

    def look_up(self, name: str) -> Step | Choice | None:
        """By its name, however that is cased or padded. What the model estimates has one, queried or not.

        An InputError says what the problem lacks for a further question.
        """
        if choice := self.choices.get(fold(name)):
            return choice
        role = fold(name.partition(".")[0])
        for spelling in dict.fromkeys([name, re.sub(r"\s*\.\s*", ".", name)]):
            if (known := self._names.find(spelling)) is not None:
                return self.steps[known]
            found: Step | Choice | None
            if role in ROLES and ROLES[role].kind:
                found = self.kind(ROLES[role].kind).find(role, spelling)
            else:
                found = self._cell(spelling) or self._parameter(spelling) or self._joint_parameter(spelling)
            if found:
                return found
        return None

    def find(self, name: str) -> Step | None:
        return found if isinstance(found := self.look_up(name), Step) else None

    def estimate_names(self) -> Iterator[str]:
        """Of every cell of every likelihood table, and of every Gaussian's parameters."""
        for feature in self.problem.model.features:
            for label in self.classes:
                if feature in self.tables:
                    yield from (f"likelihood.{label}.{feature}.{value}" for value in self.tables[feature].values)
                elif columns := self.problem.model.features[feature].joint:
                    yield from (f"mean.{label}.{column}" for column in columns)
                    yield from (f"covariance.{label}.{a}.{b}" for a, b in combinations_with_replacement(columns, 2))
                else:
                    yield from (f"{role}.{label}.{feature}" for role in ("mean", "variance", "sd"))

    def _cell(self, name: str) -> Step | None:
        role, _, rest = name.partition(".")
        for label, typed, typed_value in _cuts(rest, 3) if fold(role) == "likelihood" else ():
            position, feature = self.classes.position(label), self._features.find(typed)
            value = feature in self.tables and self.tables[feature].values.find(typed_value)
            if position is not None and feature and value:
                return self.tables[feature].cell(position, value)
        return None

    def _parameter(self, name: str) -> Step | None:
        role, _, rest = name.partition(".")
        for label, typed in _cuts(rest, 2) if fold(role) in ROLES and ROLES[fold(role)].is_parameter else ():
            position, feature = self.classes.position(label), self._features.find(typed)
            if position is not None and feature and self.has_normals(feature):
                return next((step for step in self.normals(feature)[position].steps if step.role == fold(role)), None)
        return None

    def has_normals(self, feature: str | None) -> bool:
        """Whether it is a Gaussian feature of one column."""
        described = self.problem.model.features.get(feature or "")
        return described is not None and described.kind == "gaussian" and not described.joint

    def _joint_parameter(self, name: str) -> Step | None:
        role, _, rest = name.partition(".")
        model, pieces = self.problem.model, {"mean": 2, "covariance": 3}.get(fold(role))
        measured = Labels(
            (own for own in model.joint_columns if model.joint_columns[own].kind == "gaussian"), case_sensitive=True
        )
        for label, *typed in _cuts(rest, pieces) if pieces and measured else ():
            position, columns = self.classes.position(label), list(filter(None, map(measured.find, typed)))
            features = set(map(model.feature_with, columns))
            if position is not None and len(columns) == len(typed) and len(features) == 1:
                normal = self.joint_normals(features.pop())[position]
                return normal.means[columns[0]] if len(columns) == 1 else normal.covariance(*columns)
        return None

    @cached_property
    def _features(self) -> Labels:
        return Labels(self.problem.model.features, case_sensitive=True)


def _cuts(name: str, pieces: int) -> Iterator[list[str]]:
    """Labels may hold dots, so each way to cut a name is tried."""
    dots = [at for at, character in enumerate(name[:500]) if character == "."][:20]
    for chosen in combinations(dots, pieces - 1):
        yield [name[start + 1 : end] for start, end in zip((-1, *chosen), (*chosen, len(name)), strict=True)]
