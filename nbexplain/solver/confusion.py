"""How predicted classes compare with the true ones."""

from dataclasses import dataclass

import numpy as np

from nbexplain.problem.records import actual_classes
from nbexplain.problem.rows import Queries
from nbexplain.solver.predict import Predictions


@dataclass(frozen=True)
class Confusion:
    actual: list[str]  # the model's classes, then any that only the test table has
    predicted: list[str]
    counts: np.ndarray  # actual × predicted; a last column counts the rows with no prediction

    @property
    def right(self) -> int:
        return int(np.trace(self.counts[:, :-1]))

    @property
    def rows(self) -> int:
        return int(self.counts.sum())


def confusion(queries: Queries, predictions: Predictions) -> Confusion | None:
    """Over the rows whose class is known, if there are any."""
    problem = queries.problem
    classes, actual = actual_classes(problem, queries.table)
    known = actual >= 0
    counts = np.zeros((len(classes), len(problem.model.classes) + 1), int)
    np.add.at(counts, (actual[known], predictions.winners[known]), 1)
    return Confusion(list(classes), list(problem.model.classes), counts) if known.any() else None
