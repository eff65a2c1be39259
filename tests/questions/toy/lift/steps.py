"""The step lift.C."""

from nbexplain.base.errors import require
from nbexplain.exact.expr import ONE, Step
from nbexplain.exact.order import is_zero
from nbexplain.questions.lift import LIFT_REVERSED
from nbexplain.solver.question_steps import MistakenFormulas, QuestionSteps
from nbexplain.solver.question_type import Subject


class LiftSteps(QuestionSteps):
    """A class's posterior over its prior."""

    def subjects(self, role: str) -> list[Subject]:
        require(self.sheet.posteriors, self.place(role), "question_undefined")
        return [(label,) for label in self.sheet.classes]

    def work(self, role: str, subject: Subject) -> Step:
        position = self.sheet.position(subject[0])
        prior, posterior = self.sheet.priors[position], self.sheet.posteriors[position]
        require(not is_zero(prior), self.place(role, *subject), "lift_needs_prior", label=subject[0])
        return self.derived(role, subject, posterior / prior)

    def mistaken_formulas(self, step: Step) -> MistakenFormulas:
        return {LIFT_REVERSED: {0: ONE / step.formula}}
