"""The steps parameters.naive and parameters.joint."""

from collections import Counter
from functools import cached_property
from typing import NamedTuple

from nbexplain.base.errors import input_error
from nbexplain.base.toml_file import toml_key
from nbexplain.exact.expr import ONE, Expr, Step, number, product, total
from nbexplain.questions.parameters import ALL_ENTRIES, NO_PRIOR_PARAMETERS, ONE_CLASS_PARAMETERS
from nbexplain.solver.question_steps import MistakenFormulas, QuestionSteps
from nbexplain.solver.question_type import Subject

NAIVE, JOINT = ("naive",), ("joint",)
_MOST_LISTED = 8  # features; with more, those of one size are taken together


class FeatureSize(NamedTuple):
    """How many parameters one feature has within one class."""

    values: int | None  # None for a Gaussian
    free: int
    entries: int  # that its table has, free or not


class ParametersSteps(QuestionSteps):
    """Counts the free parameters: naive Bayes adds the features' sizes, and the joint table multiplies them."""

    def subjects(self, role: str) -> list[Subject]:
        return [NAIVE, JOINT]

    def work(self, role: str, subject: Subject) -> Step:
        classes = number(len(self.model.classes))
        if subject == NAIVE:
            return self.derived(role, subject, classes - ONE + classes * self._free_in_a_class())
        return self.derived(role, subject, product([classes, *self._joint_table_sides()]) - ONE)

    @cached_property
    def sizes(self) -> dict[str, FeatureSize]:
        return {name: self._size(name) for name in self.model.features}

    def _size(self, name: str) -> FeatureSize:
        feature = self.model.features[name]
        if feature.kind == "gaussian":
            means = len(feature.joint or [name])
            covariances = means * (means + 1) // 2
            return FeatureSize(None, free=means + covariances, entries=means + covariances)
        values = len(self.sheet.tables[name].all_values(self.place("parameters")))
        if feature.kind == "bernoulli":
            return FeatureSize(values, free=values, entries=2 * values)
        return FeatureSize(values, free=max(values - 1, 0), entries=values)

    def _free_in_a_class(self) -> Expr:
        counts = [size.free for size in self.sizes.values()]
        if len(counts) <= _MOST_LISTED:
            return total(map(number, counts))
        return total(number(features) * number(free) for free, features in Counter(counts).items())

    def _joint_table_sides(self) -> list[Expr]:
        """The number of values of each feature. Each Bernoulli word is a side of 2."""
        sides = []
        for name, size in self.sizes.items():
            kind = self.model.features[name].kind
            if size.values is None or kind == "multinomial":
                key = "joint_table_gaussian" if size.values is None else "question_multinomial"
                raise input_error(self.place("parameters", *JOINT), key, feature=toml_key(name))
            sides += [2] * size.values if kind == "bernoulli" else [size.values]
        if len(sides) <= _MOST_LISTED:
            return list(map(number, sides))
        return [number(side) ** number(times) if times > 1 else number(side) for side, times in Counter(sides).items()]

    def mistaken_formulas(self, step: Step) -> MistakenFormulas:
        classes = number(len(self.model.classes))
        if step.subject == JOINT:
            cells = product(self._joint_table_sides())
            return {
                ALL_ENTRIES: {0: classes * cells},
                ONE_CLASS_PARAMETERS: {0: cells - ONE},
                NO_PRIOR_PARAMETERS: {0: classes * (cells - ONE)},
            }
        entries = classes * number(sum(size.entries for size in self.sizes.values()))
        return {
            ALL_ENTRIES: {0: classes + entries, "of the features": classes - ONE + entries},
            ONE_CLASS_PARAMETERS: {0: classes - ONE + self._free_in_a_class()},
            NO_PRIOR_PARAMETERS: {0: classes * self._free_in_a_class()},
        }
