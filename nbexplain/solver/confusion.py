"""How predicted classes compare with the true ones."""

from dataclasses import dataclass

import numpy as np

from nbexplain import limits
from nbexplain.problem.features import Feature
from nbexplain.problem.observations import categories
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


def confusion(queries: Queries, found: Predictions) -> Confusion | None:
    """Over the rows whose class is known, if there are any."""
    problem, table = queries.problem, queries.table
    if table.names.find(problem.target) is None:
        return None
    classes = problem.model.classes.copy()
    seen = categories(
        table, table.column(problem.target), Feature(case_sensitive=classes.case_sensitive), problem.missing
    )
    limits.within(limits.CLASSES, len(seen.values), "classes", table.source, target=problem.target)
    positions, known = np.array([classes.add(label) for label in seen.values], int), seen.codes >= 0
    counts = np.zeros((len(classes), len(problem.model.classes) + 1), int)
    np.add.at(counts, (positions[seen.codes[known]], found.winners[known]), 1)
    return Confusion(list(classes), list(problem.model.classes), counts) if known.any() else None
