"""The lift of a class: how many times likelier the query has made it."""

from nbexplain.report.question_report import PrintedQuestionType, QuestionReport
from nbexplain.solver.question_steps import QuestionSteps
from nbexplain.solver.question_type import Mistake
from nbexplain.solver.roles import Role

LIFT_REVERSED = Mistake("lift-reversed")


def _load_steps() -> type[QuestionSteps]:
    from nbexplain.questions.lift.steps import LiftSteps

    return LiftSteps


def _load_report() -> type[QuestionReport]:
    from nbexplain.questions.lift.report import LiftReport

    return LiftReport


QUESTION_TYPE = PrintedQuestionType(
    name="lift",
    roles={"lift": Role("L({class})", ("class",), "positive")},
    mistakes=(LIFT_REVERSED,),
    offered=("lift.*",),
    family="lift",
    load_steps=_load_steps,
    load_report=_load_report,
)
