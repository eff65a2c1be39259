"""The chance of the next observation: each class's likelihood, weighted by its posterior."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import permutations

from nbexplain.base.errors import InputError, require
from nbexplain.exact.expr import ONE, Expr, Step, total
from nbexplain.solver.question_steps import Mistakes, QuestionSteps, Subject


class Predictive(QuestionSteps):
    def subjects(self, role: str) -> Iterator[Subject]:
        require(self.sheet.tables, self.place(role), "next_needs_values")
        for feature, table in self.sheet.tables.items():
            yield from ((feature, value) for value in table.values)

    def work(self, role: str, subject: Subject) -> Step:
        require(self.sheet.outcome != "partial", self.place(role, *subject), "question_needs_classes")
        require(self.sheet.posteriors, self.place(role, *subject), "question_undefined")
        if not self.sheet.factors:  # nothing has been observed yet
            return self.derived(role, subject, self._weighted(self.sheet.priors, subject))
        formula = self._weighted(self.sheet.posteriors, subject)
        return self.derived(role, subject, formula, others=self._by_odds(subject))

    def _by_odds(self, subject: Subject) -> Iterator[Expr]:
        """With two classes, the odds of either give both posteriors."""
        for own, rival in permutations(self.model.classes, 2) if len(self.model.classes) == 2 else ():
            for named in [(own,), (own, rival)]:
                with suppress(InputError):  # odds that are infinite
                    odds = self.sheet.kind("odds").step("odds", *named)
                    yield total(
                        [odds / (ONE + odds) * self._cell(own, subject), self._cell(rival, subject) / (ONE + odds)]
                    )

    def _cell(self, label: str, subject: Subject) -> Step:
        feature, value = subject
        return self.sheet.tables[feature].cell(self.position(label), value)

    def _weighted(self, weights: list[Step], subject: Subject) -> Expr:
        return total(weight * self._cell(weight.subject[0], subject) for weight in weights)

    def mistakes(self, step: Step) -> Mistakes:
        if not self.sheet.factors:
            return {}
        return {
            "priors-as-weights": {0: self._weighted(self.sheet.priors, step.subject)},
            "best-class-only": {label: self._cell(label, step.subject) for label in self.sheet.prediction},
        }


KIND = Predictive
