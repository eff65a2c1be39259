"""How often the classifier is wrong, and what it is expected to cost, over all the inputs that the model can give."""

from nbexplain.questions.evaluation import ERROR_FOR_ACCURACY
from nbexplain.report.question_report import PrintedQuestionType, QuestionReport
from nbexplain.solver.question_steps import QuestionSteps
from nbexplain.solver.roles import Role

# With one Gaussian feature, each is worked through its own thresholds, standardised in each class as z.
_ROLES = {
    "error": Role("P({error})", (), "probability", needs_query=False, room="prose").or_longer(
        "P({error}∣{class})", "class"
    ),
    "threshold": Role("t_{number}", ("number",), "real", needs_query=False, has_unit=True),
    "z": Role("z_{number}({class})", ("class", "number"), "real", needs_query=False),
    "bayes_risk": Role(
        "R_B", (), "real", needs_query=False, room="prose", has_unit=True, also_named_as=("risk",)
    ).or_longer("R_B({class})", "class"),
    "risk_threshold": Role("r_{number}", ("number",), "real", needs_query=False, has_unit=True),
    "risk_z": Role("z_{number}({class})", ("class", "number"), "real", needs_query=False),
}


def _load_steps() -> type[QuestionSteps]:
    from nbexplain.questions.error.steps import ErrorSteps

    return ErrorSteps


def _load_report() -> type[QuestionReport]:
    from nbexplain.questions.error.report import ErrorReport

    return ErrorReport


QUESTION_TYPE = PrintedQuestionType(
    name="error",
    roles=_ROLES,
    mistakes=(ERROR_FOR_ACCURACY,),
    uses_every_feature=True,
    offered=("error", "bayes_risk"),
    family="model",
    load_steps=_load_steps,
    load_report=_load_report,
)
