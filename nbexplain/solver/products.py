"""Exact scores of rows of categories, without a sheet for each: rows share their cells, and so their factors."""

from sympy import Rational

from nbexplain.exact.closed import multiply, rational
from nbexplain.problem.problem import Problem
from nbexplain.problem.rows import Queries
from nbexplain.solver.discrete import categorical_factor
from nbexplain.solver.priors import priors


def has_products(problem: Problem) -> bool:
    is_categorical = all(
        feature.kind == "categorical" and not feature.joint for feature in problem.model.features.values()
    )
    return is_categorical and problem.evidence is None and not problem.loss


class Products:
    def __init__(self, queries: Queries) -> None:
        self._queries = queries
        self._priors = [rational(prior) for prior in priors(queries.problem)]
        self._likelihoods: dict[tuple[str, str], list[Rational]] = {}  # by feature and cell; none if it is skipped

    def scores(self, row: int) -> list[Rational]:
        """By class."""
        cells = [(name, column.cell(row)) for name, column in self._queries.columns.items()]
        if new := [cell for cell in cells if cell not in self._likelihoods]:
            problem = self._queries[row]
            for name, text in new:
                factor = categorical_factor(problem, name, notes=[]) if name in problem.query else None
                self._likelihoods[name, text] = [rational(step) for step in factor.likelihoods] if factor else []
        factors = filter(None, (self._likelihoods[cell] for cell in cells))
        return [multiply(own) for own in zip(self._priors, *factors, strict=True)]
