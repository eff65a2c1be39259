"""How many free parameters naive Bayes has, and how many the full joint table would."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from nbexplain.base.errors import fault
from nbexplain.base.toml_file import as_key
from nbexplain.exact.expr import ONE, Expr, Step, number, product, total
from nbexplain.solver.question_steps import Mistakes, QuestionSteps, Subject
from nbexplain.solver.questions.values import all_values

_MOST_LISTED = 8  # features; of more, those of one size are taken together


class FeatureSize(NamedTuple):
    """Of one feature, within one class."""

    values: int | None  # None for a Gaussian
    free: int
    entries: int  # that its table has, free or not


class Parameters(QuestionSteps):
    uses_every_feature = True

    def subjects(self, role: str) -> list[Subject]:
        return [("naive",), ("joint",)]

    @cached_property
    def sizes(self) -> dict[str, FeatureSize]:
        return {name: self._size(name) for name in self.model.features}

    def _size(self, name: str) -> FeatureSize:
        feature = self.model.features[name]
        if feature.kind == "gaussian":
            means = len(feature.joint or [name])
            free = means + means * (means + 1) // 2
            return FeatureSize(None, free, free)
        values = len(all_values(self.sheet, name, self.place("parameters")))
        if feature.kind == "bernoulli":
            return FeatureSize(values, values, 2 * values)
        return FeatureSize(values, max(values - 1, 0), values)

    def work(self, role: str, subject: Subject) -> Step:
        classes = number(len(self.model.classes))
        if subject == ("naive",):
            return self.derived(role, subject, classes - ONE + classes * self._of_a_class())
        return self.derived(role, subject, product([classes, *self._table_sides()]) - ONE)

    def _of_a_class(self) -> Expr:
        frees = [size.free for size in self.sizes.values()]
        if len(frees) <= _MOST_LISTED:
            return total(map(number, frees))
        return total(number(alike) * number(free) for free, alike in Counter(frees).items())

    def _table_sides(self) -> Iterator[Expr]:
        sides = []
        for name, size in self.sizes.items():
            kind = self.model.features[name].kind
            if size.values is None or kind == "multinomial":
                key = "joint_table_gaussian" if size.values is None else "question_multinomial"
                raise fault(self.place("parameters", "joint"), key, feature=as_key(name))
            sides += [2] * size.values if kind == "bernoulli" else [size.values]
        if len(sides) <= _MOST_LISTED:
            yield from map(number, sides)
        else:
            for side, alike in Counter(sides).items():
                yield number(side) ** number(alike) if alike > 1 else number(side)

    def mistakes(self, step: Step) -> Mistakes:
        classes = number(len(self.model.classes))
        if step.subject == ("joint",):
            cells = product(self._table_sides())
            return {
                "all-entries": {0: classes * cells},
                "one-class-parameters": {0: cells - ONE},
                "no-prior-parameters": {0: classes * (cells - ONE)},
            }
        entries = classes * number(sum(size.entries for size in self.sizes.values()))
        return {
            "all-entries": {0: classes + entries, "of the features": classes - ONE + entries},
            "one-class-parameters": {0: classes - ONE + self._of_a_class()},
            "no-prior-parameters": {0: classes * self._of_a_class()},
        }


KIND = Parameters
