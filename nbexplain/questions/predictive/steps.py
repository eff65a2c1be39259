"""The step next.F.V: the probability that the next observation of feature F is V."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import permutations

from nbexplain.base.errors import InputError, require
from nbexplain.exact.expr import ONE, Expr, Step, total
from nbexplain.questions import odds
from nbexplain.questions.predictive import BEST_CLASS_ONLY, PRIORS_AS_WEIGHTS
from nbexplain.solver.question_steps import MistakenFormulas, QuestionSteps
from nbexplain.solver.question_type import Subject
from nbexplain.solver.roles import Role


class PredictiveSteps(QuestionSteps):
    """The likelihoods of a value, weighted by the posteriors; or by the priors, if nothing has been observed."""

    def subjects(self, role: str) -> Iterator[Subject]:
        require(self.sheet.tables, self.place(role), "next_needs_values")
        for feature, table in self.sheet.tables.items():
            yield from ((feature, value) for value in table.values)

    def role(self, name: str, subject: Subject) -> Role:
        """With nothing observed, the symbol has no "given X"."""
        role = super().role(name, subject)
        return role if self.sheet.factors else replace(role, symbol="P({observed})")

    def work(self, role: str, subject: Subject) -> Step:
        require(self.sheet.outcome != "partial", self.place(role, *subject), "question_needs_classes")
        require(self.sheet.posteriors, self.place(role, *subject), "question_undefined")
        if not self.sheet.factors:
            return self.derived(role, subject, self._weighted(self.sheet.priors, subject))
        formula = self._weighted(self.sheet.posteriors, subject)
        return self.derived(role, subject, formula, others=self._by_odds(subject))

    def _weighted(self, weights: list[Step], subject: Subject) -> Expr:
        return total(weight * self._likelihood(weight.subject[0], subject) for weight in weights)

    def _likelihood(self, label: str, subject: Subject) -> Step:
        feature, value = subject
        return self.sheet.tables[feature].cell(self.sheet.position(label), value)

    def _by_odds(self, subject: Subject) -> Iterator[Expr]:
        """With two classes, the odds of either give both posteriors."""
        if len(self.model.classes) != 2:
            return
        odds_steps = self.sheet.question_steps(odds.QUESTION_TYPE)
        for label, rival in permutations(self.model.classes):
            for odds_subject in [(label,), (label, rival)]:
                with suppress(InputError):  # odds that are infinite
                    ratio = odds_steps.step("odds", *odds_subject)
                    of_label = ratio / (ONE + ratio) * self._likelihood(label, subject)
                    yield total([of_label, self._likelihood(rival, subject) / (ONE + ratio)])

    def mistaken_formulas(self, step: Step) -> MistakenFormulas:
        if not self.sheet.factors:
            return {}
        return {
            PRIORS_AS_WEIGHTS: {0: self._weighted(self.sheet.priors, step.subject)},
            BEST_CLASS_ONLY: {label: self._likelihood(label, step.subject) for label in self.sheet.prediction},
        }
