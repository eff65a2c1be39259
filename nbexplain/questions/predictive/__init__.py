"""The probability of the next observation: each class's likelihood, weighted by its posterior."""

from nbexplain.report.question_report import PrintedQuestionType, QuestionReport
from nbexplain.solver.question_steps import QuestionSteps
from nbexplain.solver.question_type import Mistake
from nbexplain.solver.roles import Role

PRIORS_AS_WEIGHTS = Mistake("priors-as-weights")
BEST_CLASS_ONLY = Mistake("best-class-only")

# A student may write P(heads), like an evidence, since the earlier tosses go without saying.
_ROLES = {"next": Role("P({observed}∣X)", ("feature", "value"), "probability", also_named_as=("evidence",))}


def _load_steps() -> type[QuestionSteps]:
    from nbexplain.questions.predictive.steps import PredictiveSteps

    return PredictiveSteps


def _load_report() -> type[QuestionReport]:
    from nbexplain.questions.predictive.report import PredictiveReport

    return PredictiveReport


QUESTION_TYPE = PrintedQuestionType(
    name="predictive",
    roles=_ROLES,
    mistakes=(PRIORS_AS_WEIGHTS, BEST_CLASS_ONLY),
    offered=("next.*.*",),
    family="model",
    load_steps=_load_steps,
    load_report=_load_report,
)
