"""The classifier tried on rows whose class is known: its predictions, the confusion matrix and the usual measures."""

from nbexplain.problem.problem import Problem
from nbexplain.report.question_report import PrintedQuestionType, QuestionReport
from nbexplain.solver.question_steps import QuestionSteps
from nbexplain.solver.question_type import Mistake
from nbexplain.solver.roles import Role

PRECISION_FOR_RECALL = Mistake("precision-for-recall")
CONFUSION_TRANSPOSED = Mistake("confusion-transposed")
ARITHMETIC_MEAN = Mistake("arithmetic-mean")
ERROR_FOR_ACCURACY = Mistake("error-for-accuracy")

_ROLES = {
    "predicted": Role("", ("number",), needs_query=False),
    "confusion": Role("n({class}→{rival})", ("class", "rival"), "count", needs_query=False, has_unit=True),
    "accuracy": Role("{accuracy}", (), "probability", needs_query=False, word_lists=("names_accuracy",)),
    "precision": Role(
        "{precision}({class})", ("class",), "probability", needs_query=False, word_lists=("names_precision",)
    ),
    "recall": Role("{recall}({class})", ("class",), "probability", needs_query=False, word_lists=("names_recall",)),
    "f1": Role("F_1({class})", ("class",), "probability", needs_query=False, word_lists=("names_f1",)),
}


def _default_ask(problem: Problem) -> tuple[str, ...]:
    return ("confusion.*", "accuracy") if problem.evaluation and not problem.query else ()


def _load_steps() -> type[QuestionSteps]:
    from nbexplain.questions.evaluation.steps import EvaluationSteps

    return EvaluationSteps


def _load_report() -> type[QuestionReport]:
    from nbexplain.questions.evaluation.report import EvaluationReport

    return EvaluationReport


QUESTION_TYPE = PrintedQuestionType(
    name="evaluation",
    roles=_ROLES,
    mistakes=(PRECISION_FOR_RECALL, CONFUSION_TRANSPOSED, ARITHMETIC_MEAN, ERROR_FOR_ACCURACY),
    uses_every_feature=True,
    default_ask=_default_ask,
    offered=("predicted.*", "confusion.*", "accuracy", "precision.*", "recall.*", "f1.*"),
    family="evaluation",
    load_steps=_load_steps,
    load_report=_load_report,
)
