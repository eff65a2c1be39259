"""Many rows' predictions as CSV or JSON, and how they compare with the true classes."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from nbexplain.problem.problem import Problem
from nbexplain.solver.confusion import Confusion
from nbexplain.solver.predict import Predictions
from nbexplain.typeset.document import TableBlock, TableColumn, table_row
from nbexplain.typeset.language import Language
from nbexplain.typeset.terminal import grid

_MOST_CLASSES = 40  # in a printed confusion matrix


class _PredictedRow(NamedTuple):
    """The result for one row of the file that is classified."""

    prediction: str  # empty if every score is 0
    outcome: str
    posteriors: list[float]
    decision: str  # empty if there is none


def _rows(problem: Problem, predictions: Predictions) -> Iterator[_PredictedRow]:
    classes, decisions = list(problem.model.classes), [*problem.loss, ""]
    posteriors = np.exp(predictions.log_posteriors)
    for row, winner in enumerate(predictions.winners):
        if winner < 0:
            yield _PredictedRow("", "undefined", [], "")
        else:
            outcome = "tie" if predictions.tied[row] else "winner"
            decision = decisions[predictions.decisions[row]]
            yield _PredictedRow(classes[winner], outcome, posteriors[row].tolist(), decision)


def prediction_rows(problem: Problem, predictions: Predictions) -> Iterator[list[str]]:
    """The lines of the CSV file. It has a column of decisions only if the problem has a loss table."""
    classes, decides = problem.model.classes, bool(problem.loss)
    yield ["row", "prediction", *(f"posterior.{label}" for label in classes), "outcome", *["decision"] * decides]
    for number, row in enumerate(_rows(problem, predictions), 1):
        posteriors = [f"{value:.10g}" for value in row.posteriors] or [""] * len(classes)
        yield [str(number), row.prediction, *posteriors, row.outcome, *[row.decision] * decides]


def prediction_data(problem: Problem, predictions: Predictions, matrix: Confusion | None) -> dict[str, Any]:
    """The predictions' JSON. `matrix` adds the accuracy, where the rows' true classes are known."""
    classes = list(problem.model.classes)
    rows = [
        {
            "prediction": row.prediction or None,
            "outcome": row.outcome,
            "posterior": dict(zip(classes, row.posteriors, strict=False)),
            **({"decision": row.decision or None} if problem.loss else {}),
        }
        for row in _rows(problem, predictions)
    ]
    if matrix is None:
        return {"rows": rows}
    counts = {
        label: dict(zip(classes, row, strict=False))
        for label, row in zip(matrix.actual, matrix.counts.tolist(), strict=True)
    }
    return {"accuracy": matrix.right / matrix.rows, "confusion": counts, "rows": rows}


def accuracy_report(matrix: Confusion, language: Language) -> str:
    """The accuracy and the confusion matrix, as text for the terminal."""
    share = f"{matrix.right / matrix.rows:.4f}".replace(".", language.word("decimal_sign"))
    lines = [language.word("predict.accuracy", right=matrix.right, rows=matrix.rows, share=share)]
    if len(matrix.actual) > _MOST_CLASSES:
        return "\n".join([*lines, language.word("predict.many_classes"), ""])
    headings = matrix.predicted + [language.word("predict.none")] * bool(matrix.counts[:, -1].any())
    columns = (TableColumn(()), *(TableColumn((heading,), "right") for heading in headings))
    rows = (
        table_row(label, *map(str, row[: len(headings)]))
        for label, row in zip(matrix.actual, matrix.counts, strict=True)
    )
    return "\n".join([*lines, language.word("predict.confusion"), grid(TableBlock(columns, tuple(rows))), ""])
