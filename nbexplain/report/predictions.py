"""Many rows' predictions as CSV or JSON, and how they compare with the true classes."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from nbexplain.solver.confusion import Confusion
from nbexplain.solver.predict import Predictions
from nbexplain.typeset.document import Table, TableColumn, table_row
from nbexplain.typeset.language import Language
from nbexplain.typeset.terminal import grid

_MOST_CLASSES = 40  # in a printed confusion matrix


def _rows(classes: list[str], found: Predictions) -> Iterator[tuple[int, str, str, list[float]]]:
    for at, (winner, tied, logs) in enumerate(
        zip(found.winners, found.tied, np.exp(found.log_posteriors), strict=True), 1
    ):
        if winner < 0:
            yield at, "", "undefined", []
        else:
            yield at, classes[winner], "tie" if tied else "winner", logs.tolist()


def prediction_rows(classes: list[str], found: Predictions) -> Iterator[list[str]]:
    yield ["row", "prediction", *(f"posterior.{label}" for label in classes), "outcome"]
    for at, label, outcome, posteriors in _rows(classes, found):
        yield [str(at), label, *([f"{value:.10g}" for value in posteriors] or [""] * len(classes)), outcome]


def prediction_data(classes: list[str], found: Predictions, matrix: Confusion | None) -> dict[str, Any]:
    rows = [
        {"prediction": label or None, "outcome": outcome, "posterior": dict(zip(classes, posteriors, strict=False))}
        for _, label, outcome, posteriors in _rows(classes, found)
    ]
    if matrix is None:
        return {"rows": rows}
    counts = {
        label: dict(zip(classes, row, strict=False))
        for label, row in zip(matrix.actual, matrix.counts.tolist(), strict=True)
    }
    return {"accuracy": matrix.right / matrix.rows, "confusion": counts, "rows": rows}


def accuracy_report(matrix: Confusion, language: Language) -> str:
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
    return "\n".join([*lines, language.word("predict.confusion"), grid(Table(columns, tuple(rows))), ""])
