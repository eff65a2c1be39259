"""Odds as they are printed, with the update as prior odds × Bayes factor."""

from collections.abc import Iterator
from dataclasses import replace

from nbexplain.exact.closed import rational_or_none
from nbexplain.exact.expr import Step
from nbexplain.questions.odds.steps import OddsSteps
from nbexplain.report.locale import sentences
from nbexplain.report.question_report import QuestionReport
from nbexplain.report.solution.shown_steps import ShownSteps
from nbexplain.report.symbols import C, role_symbol
from nbexplain.solver.choice import Choice
from nbexplain.typeset.document import Block, Equation, Section, Text
from nbexplain.typeset.maths.nodes import Symbol, row

_ORDER = ("prior_odds", "bayes_factor", "odds", "log_odds")
_LARGEST_IN_WORDS = 1000  # term of "7 to 5"


class OddsReport(QuestionReport[OddsSteps]):
    """One section, in which the steps of each class's update stand together."""

    def sections(self, shown: ShownSteps) -> Iterator[Section]:
        steps = shown.take(sorted(shown.of_roles(*_ORDER), key=self._rank))
        if not steps:
            return
        roles = {step.role for step in steps}
        blocks: list[Block] = shown.theory("odds.lead")
        if "bayes_factor" in roles:
            blocks += shown.theory("odds.update", self._update_rule())
        if "log_odds" in roles:
            blocks += shown.theory("odds.logarithm")
        yield shown.section("heading.odds", *blocks, *(self._equation(shown, step) for step in steps))

    def _rank(self, step: Step) -> tuple[int, list[int], int]:
        rivals = step.subject[1:] if len(self.sheet.classes) > 2 else ()
        return self.sheet.position(step.subject[0]), list(map(self.sheet.position, rivals)), _ORDER.index(step.role)

    def _update_rule(self) -> Equation:
        """O(C:D | X) = O(C:D) · B(C:D)."""
        roles = (self.steps.role(name, ("C", "D")) for name in ("odds", "prior_odds", "bayes_factor"))
        odds, prior, factor = (role_symbol(role, {"class": C, "rival": Symbol("D")}) for role in roles)
        return Equation((odds, row("=", prior, "·", factor)))

    def _equation(self, shown: ShownSteps, step: Step) -> Equation:
        """In a full solution, short odds are also given in words: "That is 7 to 5"."""
        equation, value = shown.equation(step), rational_or_none(step)
        if step.role not in ("odds", "prior_odds") or shown.is_brief or self.context.blank:
            return equation
        if not value or max(value.p, value.q) > _LARGEST_IN_WORDS:
            return equation
        in_words = self.context.say("odds.said", top=value.p, bottom=value.q)
        return replace(equation, reason=sentences(equation.reason, in_words))

    def method_hint(self, answer: Step | Choice) -> Text:
        return self.context.say("practice.method.log_odds") if answer.role == "log_odds" else ()
