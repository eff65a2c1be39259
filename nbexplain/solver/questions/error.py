"""How often the rule is wrong, and what it is expected to cost, over all the inputs that the model can give."""

from collections.abc import Iterator
from functools import cached_property, reduce
from itertools import pairwise
from itertools import product as every_combination
from math import prod
from typing import NamedTuple

from nbexplain.base import limits
from nbexplain.base.errors import fault, listing, require
from nbexplain.base.toml_file import as_key
from nbexplain.exact.closed import fraction
from nbexplain.exact.expr import (
    ONE,
    ZERO,
    AtLeast,
    Call,
    Expr,
    Step,
    is_symbolic,
    number,
    product,
    shown_constant,
    total,
)
from nbexplain.exact.order import compare, least
from nbexplain.exact.unknown import unknown
from nbexplain.solver.gaussian import GaussianFactor, density
from nbexplain.solver.question_steps import Mistakes, QuestionSteps, Subject
from nbexplain.solver.questions.boundaries import Boundaries
from nbexplain.solver.questions.split import WinningRanges, split
from nbexplain.solver.questions.values import all_values

_MOST_TERMS = 16  # that are written out
_LONGEST_DENOMINATOR = 10**7
_MOST_CARRIED = 600  # inputs × classes; a longer sum does not follow a student's figures
_FAR_TAIL = number(8)  # past this z, 1 − Φ(z) is all cancellation
_OF_THE_RISK = ("bayes_risk", "risk_threshold", "risk_z")


class InputColumn(NamedTuple):
    """A discrete feature, or one word of a Bernoulli feature."""

    name: str
    values: dict[str, list[Expr]]  # each one's likelihood, by class


class Input(NamedTuple):
    values: tuple[str, ...]
    scores: list[Expr]  # by class
    losses: list[Expr]  # by choice: what it would add
    chosen: int


class ErrorRate(QuestionSteps):
    uses_every_feature = True

    def subjects(self, role: str) -> Iterator[Subject]:
        place, by_risk = self.place(role), role in _OF_THE_RISK
        require(self.sheet.outcome != "partial", place, "question_needs_classes")
        require(self.problem.loss or not by_risk, self.problem.source, "ask_needs_loss", pattern=role)
        costs = [cost for row in self.problem.loss.values() for cost in row] if by_risk else []
        require(not (self.sheet.model_unknowns or any(map(is_symbolic, costs))), place, "question_needs_numbers")
        if role in ("error", "bayes_risk"):
            yield ()
            yield from ((label,) for label in self.model.classes if self.measured)
        elif self.measured:
            numbers = [step.subject for step in self.split(by_risk=by_risk).steps]
            is_z = role.endswith("z")
            yield from ((label, *own) for label in self.model.classes for own in numbers) if is_z else numbers

    @cached_property
    def measured(self) -> str | None:
        """The one Gaussian feature; None if the features are discrete."""
        features, place = self.model.features, self.place("error")
        for name, feature in features.items():
            require(feature.kind != "multinomial", place, "question_multinomial", feature=as_key(name))
        numeric = [name for name, feature in features.items() if feature.kind == "gaussian"]
        if numeric and (len(features) > 1 or features[numeric[0]].joint):
            raise fault(place, "error_one_gaussian", features=listing(features))
        return numeric[0] if numeric else None

    def labels(self, *, by_risk: bool) -> list[str]:
        return list(self.problem.loss if by_risk else self.model.classes)

    def costs(self, *, by_risk: bool) -> list[list[Expr]]:
        """By choice, and then by true class. An error is a loss of 1."""
        positions = range(len(self.model.classes))
        mistaken = [[ZERO if chosen == true else ONE for true in positions] for chosen in positions]
        return list(self.problem.loss.values()) if by_risk else mistaken

    def work(self, role: str, subject: Subject) -> Step:
        by_risk = role in _OF_THE_RISK
        if not self.measured:
            return self._added_up(role, by_risk=by_risk)
        if role.endswith("threshold"):
            return self.split(by_risk=by_risk).steps[int(subject[0]) - 1]
        if role.endswith("z"):
            normal = self.sheet.normals(self.measured)[self.position(subject[0])]
            threshold = self.split(by_risk=by_risk).steps[int(subject[1]) - 1]
            return self.derived(role, subject, (threshold - normal.mean) / normal.sd)
        if subject:
            return self.derived(role, subject, self._within_class(subject[0], by_risk=by_risk))
        return self.derived(role, (), total(prior * self.step(role, *prior.subject) for prior in self.sheet.priors))

    def mistakes(self, step: Step) -> Mistakes:
        return {"error-for-accuracy": {0: ONE - step.formula}} if step.name == "error" else {}

    # Discrete features

    @cached_property
    def columns(self) -> list[InputColumn]:
        positions, found, size = range(len(self.model.classes)), list[InputColumn](), 1
        for name, table in self.sheet.tables.items():
            values = all_values(self.sheet, name, self.place("error"))
            size *= 2 ** len(values) if table.kind == "bernoulli" else len(values) or 1
            limits.within(limits.COMBINATIONS, size, "inputs", self.place("error"))
            cells: dict[str, list[Expr]] = {value: [table.cell(at, value) for at in positions] for value in values}
            if table.kind == "bernoulli":
                whose = f"{name}: " if len(self.model.features) > 1 else ""
                found += (
                    InputColumn(whose + w, {"1": own, "0": [ONE - cell for cell in own]}) for w, own in cells.items()
                )
            elif cells:
                found.append(InputColumn(name, cells))
        return found

    @property
    def size(self) -> int:
        """How many inputs there are."""
        return prod(len(column.values) for column in self.columns)

    def inputs(self, *, by_risk: bool) -> Iterator[Input]:
        costs = self.costs(by_risk=by_risk)
        for values in every_combination(*(column.values for column in self.columns)):
            cells = [column.values[value] for column, value in zip(self.columns, values, strict=True)]
            scores: list[Expr] = [shown_constant(product(own)) for own in zip(*cells, self.sheet.priors, strict=True)]
            losses: list[Expr] = [shown_constant(_expected(own, scores)) for own in costs]
            yield Input(values, scores, losses, least(losses)[0])

    def _added_up(self, role: str, *, by_risk: bool) -> Step:
        inputs = list(self.inputs(by_risk=by_risk))
        formula = total(one.losses[one.chosen] for one in inputs)
        shown, value = formula, fraction(formula)
        if len(inputs) > _MOST_TERMS:
            is_short = value is not None and value.q < _LONGEST_DENOMINATOR
            shown = number(value.p) / number(value.q) if value and is_short else shown_constant(formula)
        if value is not None and len(inputs) * len(self.model.classes) > _MOST_CARRIED:
            formula = number(value)
        elif all(fraction(prior) is not None for prior in self.sheet.priors):
            # With a student's own likelihoods, another choice may be the cheapest.
            formula = total(-reduce(AtLeast, (-loss for loss in one.losses)) for one in inputs)
        return self.derived(role, (), formula, shown=shown)

    # One Gaussian feature

    def split(self, *, by_risk: bool) -> WinningRanges:
        if by_risk not in self._splits:
            self._splits[by_risk] = self._boundaries(by_risk=by_risk) or self._thresholds(by_risk=by_risk)
        return self._splits[by_risk]

    @cached_property
    def _splits(self) -> dict[bool, WinningRanges]:
        return {}

    def _boundaries(self, *, by_risk: bool) -> WinningRanges | None:
        """The problem's own, if it leaves the feature's value open: then they are the same steps."""
        factor, unknowns = self.sheet.factor(self.measured or ""), self.sheet.unknowns
        if not isinstance(factor, GaussianFactor) or not factor.is_single or by_risk != bool(self.problem.loss):
            return None
        if unknowns != [factor.points[0].formula] or (unknowns[0].low, unknowns[0].high) != (None, None):
            return None
        boundaries = self.sheet.kind("boundaries")
        assert isinstance(boundaries, Boundaries)
        return boundaries.split

    def _thresholds(self, *, by_risk: bool) -> WinningRanges:
        x, normals = unknown("x"), self.sheet.normals(self.measured or "")
        scores = [density(x, own.mean, own.sd) * prior for own, prior in zip(normals, self.sheet.priors, strict=True)]
        role = "risk_threshold" if by_risk else "threshold"
        return split(self, role, x, scores, self.place("error"), by_risk=by_risk)

    def _within_class(self, label: str, *, by_risk: bool) -> Expr:
        found, costs = self.split(by_risk=by_risk), self.costs(by_risk=by_risk)
        zs = [self.step("risk_z" if by_risk else "z", label, *step.subject) for step in found.steps]
        chances = [_chance(low, high) for low, high in pairwise([None, *zs, None])]
        return _expected([costs[best[0]][self.position(label)] for best in found.regions.winners], chances)


def _expected(costs: list[Expr], chances: list[Expr]) -> Expr:
    pairs = ((cost, chance) for cost, chance in zip(costs, chances, strict=True) if fraction(cost) != 0)
    return total(chance if cost is ONE else cost * chance for cost, chance in pairs)


def _chance(low: Expr | None, high: Expr | None) -> Expr:
    """That a standard normal falls between two ends."""
    if low is None:
        return ONE if high is None else Call("phi", high)
    if compare(low, _FAR_TAIL) > 0:
        return _chance(None if high is None else -high, -low)
    return (ONE if high is None else Call("phi", high)) - Call("phi", low)


KIND = ErrorRate
