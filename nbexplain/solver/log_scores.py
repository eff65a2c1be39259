"""The log scores of many rows at once, in floats, with a bound on how wrong each can be."""

from dataclasses import dataclass

import numpy as np

from nbexplain.exact.expr import Call, Expr
from nbexplain.exact.floats import approximate
from nbexplain.exact.interval import enclose
from nbexplain.exact.order import sign
from nbexplain.problem.conventions import Conventions
from nbexplain.problem.counts import Frequencies
from nbexplain.problem.observations import Bags, Categories, observe
from nbexplain.problem.rows import Queries
from nbexplain.problem.stated import Probabilities
from nbexplain.solver.discrete import look_up, stands_for_unknown
from nbexplain.solver.estimates import Smoothing
from nbexplain.solver.gaussian import normals
from nbexplain.solver.priors import priors, shortfall
from nbexplain.tables.cells import is_unknown
from nbexplain.tables.numbers import as_floats

EPSILON = float(np.finfo(float).eps)


@dataclass
class LogScores:
    """Arrays are classes × rows. −∞ is a score of exactly 0, and NaN is for the exact solver to settle.

    Each term is within a few ulps of 1 + its size, and adding n terms loses at most n more. So the error is below
    EPSILON · (terms + 16) · size, plus what subtracting a mean can cancel in a Gaussian.
    """

    values: np.ndarray
    size: np.ndarray
    cancellation: np.ndarray
    terms: np.ndarray  # by row

    @property
    def error(self) -> np.ndarray:
        return EPSILON * (self.terms + 16) * self.size + self.cancellation


def log_scores(queries: Queries) -> LogScores:
    problem, rows = queries.problem, len(queries.table)
    steps = priors(problem)
    shortfall(problem, steps)
    start = np.array([[float(enclose(Call("ln", step))) if sign(step) else -np.inf] for step in steps])
    values = np.repeat(start, rows, axis=1)
    is_stated = any(isinstance(known, Probabilities) for known in problem.model.knowledge.values())
    if is_stated or any(feature.joint for feature in problem.model.features.values()):  # left to the exact solver
        return LogScores(values * np.nan, np.zeros_like(values), np.zeros_like(values), np.ones(rows))
    scores = LogScores(values, np.zeros_like(values) + term_sizes(start), np.zeros_like(values), np.ones(rows))
    with np.errstate(all="ignore"):
        categorical = [name for name, feature in problem.model.features.items() if feature.kind == "categorical"]
        scores.size += sum(_add_categories(scores, queries, name) for name in categorical)
        scores.terms += len(categorical)
        for name, feature in problem.model.features.items():
            if feature.kind == "gaussian":
                _add_densities(scores, queries, name)
            elif feature.kind != "categorical":
                _add_words(scores, queries, name)
    return scores


def log_estimates(counts: np.ndarray, totals: np.ndarray, values: int, conventions: Conventions) -> np.ndarray:
    """The logarithms of the solver's own formula for a likelihood. `totals` are by class, or one for each count."""
    totals = totals if totals.ndim == 2 else totals[:, None]
    count, total, size = Expr(), Expr(), Expr()
    formula = Smoothing(conventions).estimate(count, total, size)
    estimates = approximate(formula, {count: counts, total: totals, size: np.array(values)})
    zero = (counts == 0) & (totals != 0) & (not conventions.smooths or conventions.p == 0)
    return np.where(zero, -np.inf, np.where(np.isfinite(estimates) & (estimates > 1e-290), np.log(estimates), np.nan))


def term_sizes(logs: np.ndarray) -> np.ndarray:
    return 1 + np.where(np.isfinite(logs), abs(logs), 0)


def _frequencies(queries: Queries, name: str) -> Frequencies:
    known = queries.problem.model.knowledge[name]
    assert isinstance(known, Frequencies)
    return known


def _add_categories(scores: LogScores, queries: Queries, name: str) -> np.ndarray:
    """Returns, for each class, the greatest size of the term."""
    problem, known = queries.problem, _frequencies(queries, name)
    feature, conventions, size = problem.model.features[name], problem.conventions, len(known.values)
    unseen = {
        "count": log_estimates(np.zeros((len(known.totals), 1)), known.totals, size + 1, conventions),
        "zero": log_estimates(np.zeros((len(known.totals), 1)), known.totals, size, conventions),
        "skip": np.zeros((len(known.totals), 1)),
        "error": np.full((len(known.totals), 1), np.nan),  # the exact solver words the error
    }[conventions.if_unseen]
    logs = np.hstack([log_estimates(known.counts, known.totals, size, conventions), unseen, np.zeros_like(unseen)])

    def position(cell: str) -> int:
        if (is_unknown(cell, problem.missing) and cell not in known.values) or stands_for_unknown(
            cell.strip(), known.values
        ):
            return -1
        value = look_up(cell.strip(), known.values, feature, queries.table.source)
        return size if value is None else known.values.position(value) or 0

    if feature.bins:
        seen = observe(queries.table, name, feature, problem.missing)
        assert isinstance(seen, Categories)
        codes = seen.codes
    else:
        column = queries.columns[name]
        codes, logs = column.codes, logs[:, [position(cell) for cell in column.cells]]
    for values, own in zip(scores.values, logs, strict=True):
        values += own[codes]
    return term_sizes(logs).max(axis=1, keepdims=True, initial=1)


def _add_densities(scores: LogScores, queries: Queries, name: str) -> None:
    x = queries.floats(name)
    known = ~np.isnan(x)
    if not known.any():
        return
    scores.terms += 1
    for at, normal in enumerate(normals(queries.problem, name)):
        mean, sd = np.float64(float(enclose(normal.mean))), np.float64(float(enclose(normal.sd)))
        z, spread = abs(x - mean) / sd, np.log(sd * np.sqrt(2 * np.pi)) if sd > 1e-290 else np.nan
        blur = 4 * EPSILON * (abs(x) + abs(mean) + 1e-290) / sd  # how far z may be off
        scores.values[at] -= np.where(known, z * z / 2 + spread, 0)
        scores.size[at] += np.where(known, 1 + z * z / 2 + abs(spread), 0)
        scores.cancellation[at] += np.where(known, blur * (z + blur), 0)


def _add_words(scores: LogScores, queries: Queries, name: str) -> None:
    problem, known = queries.problem, _frequencies(queries, name)
    feature, conventions = problem.model.features[name], problem.conventions
    bags = observe(queries.table, name, feature.but(values=None), problem.missing)
    assert isinstance(bags, Bags)
    positions = np.array([-1 if (at := known.values.position(word)) is None else at for word in bags.values], int)
    kept = positions[bags.words] >= 0
    rows, words = bags.rows[kept], positions[bags.words][kept]

    def by_row(amounts: np.ndarray) -> np.ndarray:
        return np.array([np.bincount(rows, own, len(bags.known)) for own in amounts], float)

    scores.terms += np.bincount(rows, minlength=len(bags.known))
    if feature.kind == "multinomial":
        times = 1 if feature.binarize is True else as_floats(bags.times)[kept]
        used, again = np.unique(words, return_inverse=True)
        logs = log_estimates(known.counts[:, used], known.totals, len(known.values), conventions)[:, again]
        scores.values += by_row(times * logs)
        scores.size += by_row(times * term_sizes(logs))
        return
    # Start from every word absent, and correct for those present. 1 − p is the same estimate, of absence.
    opposite = conventions.but(p=None if conventions.p is None else 1 - conventions.p)
    present = log_estimates(known.counts, known.totals, 2, conventions)[:, words]
    absent = log_estimates(known.totals[:, None] - known.counts, known.totals, 2, opposite)
    certain = absent == -np.inf
    absent[certain] = 0
    lacks_certain = by_row(certain[:, words]) < certain.sum(axis=1, keepdims=True)
    logs = absent.sum(axis=1, keepdims=True) + by_row(present - absent[:, words]) + np.where(lacks_certain, -np.inf, 0)
    scores.values += np.where(bags.known, logs, 0)
    scores.size += 2 * term_sizes(absent).sum(axis=1, keepdims=True) + by_row(term_sizes(present))
    scores.terms += len(known.values)
