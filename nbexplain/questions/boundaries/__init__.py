"""The values of the one unknown at which the prediction changes, or the decision if there is a loss table."""

from nbexplain.report.question_report import PrintedQuestionType, QuestionReport
from nbexplain.solver.question_steps import QuestionSteps
from nbexplain.solver.question_type import Mistake
from nbexplain.solver.roles import Role

LOSS_IGNORED = Mistake("loss-ignored")
OTHER_BOUNDARY = Mistake("other-boundary")

_ROLES = {
    "boundaries": Role("{boundaries}", (), "count", has_unit=True, is_same_in_every_variant=True),
    "boundary": Role("{unknown}_{number}", ("number",), "real", may_be_absent=True, room="prose", has_unit=True),
}


def _load_steps() -> type[QuestionSteps]:
    from nbexplain.questions.boundaries.steps import BoundariesSteps

    return BoundariesSteps


def _load_report() -> type[QuestionReport]:
    from nbexplain.questions.boundaries.report import BoundariesReport

    return BoundariesReport


QUESTION_TYPE = PrintedQuestionType(
    name="boundaries",
    roles=_ROLES,
    mistakes=(LOSS_IGNORED, OTHER_BOUNDARY),
    offered=("boundaries", "boundary.*"),
    family="boundaries",
    load_steps=_load_steps,
    load_report=_load_report,
)
