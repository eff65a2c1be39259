"""How predicted classes compare with the true ones."""

from dataclasses import dataclass

import numpy as np

from nbexplain.problem.labelled_rows import actual_classes
from nbexplain.problem.rows import QueryRows
from nbexplain.solver.predict import Predictions


@dataclass(frozen=True)
class Confusion:
    """The confusion matrix of `predict`."""

    actual: list[str]  # the model's classes, then any that only the test table has
    predicted: list[str]
    counts: np.ndarray  # actual × predicted; a last column counts the rows with no prediction

    @property
    def right(self) -> int:
        return int(np.trace(self.counts[:, :-1]))

    @property
    def rows(self) -> int:
        return int(self.counts.sum())


def confusion(queries: QueryRows, predictions: Predictions) -> Confusion | None:
    """The matrix of the rows whose class is known. None if there are no such rows."""
    problem = queries.problem
    classes, actual = actual_classes(problem, queries.table)
    is_labelled = actual >= 0
    counts = np.zeros((len(classes), len(problem.model.classes) + 1), int)
    np.add.at(counts, (actual[is_labelled], predictions.winners[is_labelled]), 1)
    return Confusion(list(classes), list(problem.model.classes), counts) if is_labelled.any() else None
