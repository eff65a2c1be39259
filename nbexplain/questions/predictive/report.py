"""The probability of the next observation, as it is printed."""

from collections.abc import Iterator

from nbexplain.questions.predictive.steps import PredictiveSteps
from nbexplain.report.question_report import QuestionReport
from nbexplain.report.solution.shown_steps import ShownSteps
from nbexplain.typeset.document import Section


class PredictiveReport(QuestionReport[PredictiveSteps]):
    """One section: the law of total probability, and each step."""

    def sections(self, shown: ShownSteps) -> Iterator[Section]:
        if steps := shown.take(shown.of_roles("next")):
            lead = "next.lead" if self.sheet.factors else "next.unobserved"
            yield shown.section("heading.next", *shown.theory(lead), *map(shown.equation, steps))
