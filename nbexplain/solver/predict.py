"""The classes of many rows. Floats settle the clear rows, and the exact solver those too close to call."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from sympy import Rational

from nbexplain.errors import fault, listing, require
from nbexplain.exact.expr import Call, Number
from nbexplain.exact.interval import enclose
from nbexplain.problem.rows import Queries
from nbexplain.solver.log_scores import LogScores, log_scores
from nbexplain.solver.products import Products, has_products
from nbexplain.solver.sheet import Sheet
from nbexplain.solver.solve import solve
from nbexplain.tables.frames import MatrixColumn

_CELLS_AT_ONCE = 4_000_000  # classes × rows
_NEGLIGIBLE = 40  # nats behind the winner, where a class no longer moves the posteriors
_CANCELLATION = 1e-9  # the most that may blur a posterior


@dataclass(frozen=True)
class Predictions:
    winners: np.ndarray  # by row: the first of the best classes, or −1 if every score is 0
    tied: np.ndarray
    log_posteriors: np.ndarray  # rows × classes


class _Settled(NamedTuple):
    """One row, exactly."""

    winners: list[int]
    log_posteriors: list[float]


def predict(queries: Queries) -> Predictions:
    problem, table = queries.problem, queries.table
    require(not problem.unknowns or not solve(problem).model_unknowns, problem.source, "question_needs_numbers")
    for name, feature in problem.model.features.items():
        needed = () if name in queries.columns else feature.query_columns or (name,)
        if lacking := [column for column in needed if not table.names.find(column)]:
            raise fault(table.source, "table_lacks_features", columns=listing(lacking))
    step = max(1, _CELLS_AT_ONCE // len(problem.model.classes))
    if len(table) <= step:
        return _predict(queries)
    parts = [_predict(queries.take(rows)) for rows in np.array_split(np.arange(len(table)), -(-len(table) // step))]
    return Predictions(
        *(np.concatenate([getattr(part, name) for part in parts]) for name in Predictions.__annotations__)
    )


def _predict(queries: Queries) -> Predictions:
    scores = log_scores(queries)
    with np.errstate(all="ignore"):
        best = scores.values.max(axis=0)
        behind = scores.values - best
        found = Predictions(
            np.where(best == -np.inf, -1, scores.values.argmax(axis=0)),
            np.zeros(len(best), bool),
            (behind - np.log(np.exp(behind).sum(axis=0))).T,
        )
        doubtful = np.flatnonzero(_is_doubtful(scores, behind))
    products = Products(queries) if len(doubtful) and has_products(queries.problem) else None
    for rows in _alike(queries, doubtful):
        exact = _of_scores(products.scores(rows[0])) if products else _of_sheet(solve(queries[rows[0]]))
        found.winners[rows] = exact.winners[0] if exact.winners else -1
        found.tied[rows] = len(exact.winners) > 1
        found.log_posteriors[rows] = exact.log_posteriors
    return found


def _is_doubtful(scores: LogScores, behind: np.ndarray) -> np.ndarray:
    error = scores.error
    contenders = (behind + error >= (behind - error).max(axis=0)).sum(axis=0)
    near = behind + error > -_NEGLIGIBLE
    blurred = (near.sum(axis=0) > 1) & (near & (scores.cancellation > _CANCELLATION)).any(axis=0)
    return (contenders > 1) | blurred | (np.isnan(scores.values) | ~np.isfinite(error)).any(axis=0)


def _alike(queries: Queries, rows: np.ndarray) -> Iterator[np.ndarray]:
    """The rows in groups of equal ones, first row first, since a table with ties repeats them."""
    if not len(rows):
        return
    groups = np.zeros(len(rows), np.int64)
    for column in queries.columns.values():
        codes = np.arange(len(rows)) if isinstance(column, MatrixColumn) else column.take(rows).codes
        if (int(groups.max()) + 1) * (int(codes.max()) + 1) >= 2**62:
            groups = np.unique(groups, return_inverse=True)[1]
        groups = groups * (int(codes.max()) + 1) + codes
    order = np.argsort(groups, kind="stable")
    yield from sorted(np.split(rows[order], np.flatnonzero(np.diff(groups[order])) + 1), key=lambda group: group[0])


def _of_scores(scores: list[Rational]) -> _Settled:
    best, evidence = max(scores), sum(scores)
    if not best:
        return _Settled([], [np.nan] * len(scores))
    logs = {score: float(enclose(Call("ln", Number(score / evidence)))) if score else -np.inf for score in set(scores)}
    return _Settled([at for at, score in enumerate(scores) if score == best], [logs[score] for score in scores])


def _of_sheet(sheet: Sheet) -> _Settled:
    if not sheet.posteriors:
        return _Settled([], [np.nan] * len(sheet.classes))
    logs = [
        float(enclose(Call("ln", step), sheet.bits)) if step.subject[0] in sheet.log_scores else -np.inf
        for step in sheet.posteriors
    ]
    return _Settled([at for at, label in enumerate(sheet.classes) if label in sheet.prediction], logs)
