"""The chance of the next observation: each class's likelihood, weighted by its posterior."""

from collections.abc import Iterator

from nbexplain.errors import require
from nbexplain.exact.expr import Expr, Step, total
from nbexplain.solver.questions.kind import Kind, Mistakes, Subject


class Predictive(Kind):
    def subjects(self, role: str) -> Iterator[Subject]:
        require(self.sheet.tables, self.place(role), "next_needs_values")
        for feature, table in self.sheet.tables.items():
            yield from ((feature, value) for value in table.values)

    def work(self, role: str, subject: Subject) -> Step:
        require(self.sheet.outcome != "partial", self.place(role, *subject), "question_needs_classes")
        require(self.sheet.posteriors, self.place(role, *subject), "question_undefined")
        return self.derived(role, subject, self._weighted(self.sheet.posteriors, subject))

    def _cell(self, label: str, subject: Subject) -> Step:
        feature, value = subject
        return self.sheet.tables[feature].cell(self.position(label), value)

    def _weighted(self, weights: list[Step], subject: Subject) -> Expr:
        return total(weight * self._cell(weight.subject[0], subject) for weight in weights)

    def mistakes(self, step: Step) -> Mistakes:
        return {
            "priors-as-weights": {0: self._weighted(self.sheet.priors, step.subject)},
            "best-class-only": {label: self._cell(label, step.subject) for label in self.sheet.prediction},
        }


KIND = Predictive
