"""The lift as it is printed."""

from collections.abc import Iterator

from nbexplain.questions.lift.steps import LiftSteps
from nbexplain.report.question_report import QuestionReport
from nbexplain.report.solution.shown_steps import ShownSteps
from nbexplain.typeset.document import Section


class LiftReport(QuestionReport[LiftSteps]):
    """One section: what a lift is, and each step."""

    def sections(self, shown: ShownSteps) -> Iterator[Section]:
        if steps := shown.take(shown.of_roles("lift")):
            yield shown.section("heading.lift", *shown.theory("lift.lead"), *map(shown.equation, steps))
