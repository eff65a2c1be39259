"""Each row of a table, classified by the counts of all the others.

A row is subtracted from the counts, and nothing is counted again. Floats settle the clear rows, as in `predict`.
"""

from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from sympy import Rational

from nbexplain.base.errors import InputError, fault
from nbexplain.exact.expr import Call
from nbexplain.exact.interval import enclose
from nbexplain.exact.order import sign
from nbexplain.problem.counts import Comoments, Frequencies, Moments, exact_array
from nbexplain.problem.joint import Vectors
from nbexplain.problem.observations import Bags, Categories
from nbexplain.problem.problem import Model
from nbexplain.problem.records import Records
from nbexplain.problem.rows import Queries
from nbexplain.solver.left_out_normals import joint_log_densities, log_densities, moments_without
from nbexplain.solver.log_scores import log_estimates, term_sizes
from nbexplain.solver.priors import priors
from nbexplain.solver.sheet import Sheet
from nbexplain.solver.solve import solve
from nbexplain.tables.labels import Labels
from nbexplain.tables.numbers import Numbers, as_floats

_MARGIN = 1e-6  # a row is settled only by a lead of a hundred times the error of its terms


class LeaveOneOut:
    def __init__(self, records: Records, queries: Queries) -> None:
        self.records = records
        self.queries = queries
        self.problem = records.problem
        self.model = records.problem.model
        # A line with a weight stands for that many rows, and one of them is left out.
        self.amounts = exact_array(min(records.weight(row), Rational(1)) for row in range(len(records)))

    def winners(self) -> tuple[np.ndarray, np.ndarray]:
        """For each row, the first of its best classes or −1, and whether that is a tie."""
        with np.errstate(all="ignore"):
            terms = [self._log_priors(), *map(self._log_likelihoods, self.model.features)]
            logs, sizes = np.sum(terms, axis=0)
            error = _MARGIN * sizes
            contenders = (logs + error >= (logs - error).max(axis=0)).sum(axis=0)
        winners = np.where(logs.max(axis=0) == -np.inf, -1, logs.argmax(axis=0))
        tied = np.zeros(len(winners), bool)
        for row in np.flatnonzero(((contenders > 1) & (winners >= 0)) | np.isnan(logs).any(axis=0)).tolist():
            best = self.sheet(row).prediction
            winners[row], tied[row] = self.model.classes.position(best[0]) if best else -1, len(best) > 1
        return winners, tied

    # Exactly

    def sheet(self, row: int) -> Sheet:
        problem = replace(self.queries[row], model=self._without(row))
        try:
            return solve(problem)
        except InputError as error:
            raise fault(problem.source, "without_row", cause=error.cause) from None

    def _without(self, row: int) -> Model:
        """The values that each feature can take stay as they are. A class that is left with no rows cannot win."""
        position, amount = self.records.actual[row], self.amounts[row]
        knowledge = {name: self._less(name, row, position, amount) for name in self.model.features}
        model = replace(self.model, sizes=_minus(self.model.sizes, position, amount), knowledge=knowledge, rows=None)
        assert model.sizes is not None
        if (
            model.sizes[position]
            or len(model.classes) == 1
            or sign(priors(replace(self.problem, model=model))[position])
        ):
            return model
        kept = [at for at in range(len(model.classes)) if at != position]
        return replace(
            model,
            classes=Labels((model.classes[at] for at in kept), case_sensitive=model.classes.case_sensitive),
            sizes=model.sizes[kept],
            knowledge={name: _of_classes(known, kept) for name, known in knowledge.items()},
        )

    def _less(self, name: str, row: int, position: int, amount: Any) -> Any:
        known, seen = self.model.knowledge[name], self.records.observed(name)
        if isinstance(seen, Bags):
            assert isinstance(known, Frequencies)
            words, times, length = self._document(name, seen, row)
            counts = _minus(known.counts, (position, words), amount * times)
            return replace(known, counts=counts, totals=_minus(known.totals, position, amount * length))
        if (observed := seen[row]) is None:
            return known
        assert isinstance(known, Frequencies | Moments | Comoments)
        known = replace(known, totals=_minus(known.totals, position, amount))
        if isinstance(known, Frequencies):
            assert isinstance(seen, Categories)
            return replace(known, counts=_minus(known.counts, (position, seen.codes[row]), amount))
        x = np.array(observed, object)
        sums = _minus(known.sums, position, amount * x)
        if isinstance(known, Moments):
            return replace(known, sums=sums, squares=_minus(known.squares, position, amount * x * x))
        return replace(known, sums=sums, products=_minus(known.products, position, amount * np.outer(x, x)))

    def _document(self, name: str, bags: Bags, row: int) -> tuple[np.ndarray, np.ndarray, Any]:
        """A row's words, what it gave to the count of each, and what to their total."""
        feature, entries = self.model.features[name], self._entries[name][row]
        if feature.kind == "bernoulli" or feature.binarize:
            times = np.ones(len(entries), np.int64)
        else:
            times = exact_array(bags.times[at] for at in entries)
        return bags.words[entries], times, int(bags.known[row]) if feature.kind == "bernoulli" else times.sum()

    @cached_property
    def _entries(self) -> dict[str, list[np.ndarray]]:
        found = {}
        for name in self.model.features:
            if isinstance(bags := self.records.observed(name), Bags):
                order = np.argsort(bags.rows, kind="stable")
                found[name] = np.split(order, np.searchsorted(bags.rows[order], np.arange(1, len(self.records))))
        return found

    # In floats. Arrays are classes × rows, and NaN is for the exact solver to settle.

    @cached_property
    def _taken(self) -> np.ndarray:
        """What leaving each row out takes from each class."""
        return (np.arange(len(self.model.classes))[:, None] == self.records.actual) * self.amounts

    def _log_priors(self) -> tuple[np.ndarray, np.ndarray]:
        groups = list(zip(self.records.actual.tolist(), self.amounts.tolist(), strict=True))
        found = {}
        for position, amount in set(groups):
            model = replace(self.model, sizes=_minus(self.model.sizes, position, amount))
            steps = priors(replace(self.problem, model=model))
            found[position, amount] = [float(enclose(Call("ln", step))) if sign(step) else np.nan for step in steps]
        logs = np.array([found[group] for group in groups]).T
        return logs, term_sizes(logs)

    def _log_likelihoods(self, name: str) -> tuple[np.ndarray, np.ndarray]:
        """And the size of the terms that make up each."""
        known, seen = self.model.knowledge[name], self.records.observed(name)
        unknown = np.nan if self.model.features[name].joint else 0  # a row may know some of the joint columns
        if isinstance(seen, Numbers | Vectors):
            logs, sizes = self._log_densities(name, seen)
            return np.where(seen.known, logs, unknown), np.where(seen.known, sizes, 0)
        assert isinstance(known, Frequencies)
        if isinstance(seen, Bags):
            columns = [self._log_words(name, known, seen, row) for row in range(len(self.records))]
            return np.array([own.sum(axis=1) for own in columns]).T, np.array([term_sizes(c).sum(1) for c in columns]).T
        if not len(known.values):
            return np.zeros(self._taken.shape), np.zeros(self._taken.shape)
        counts, totals = known.counts[:, seen.codes] - self._taken, known.totals[:, None] - self._taken
        logs = np.where(
            seen.codes >= 0, log_estimates(counts, totals, len(known.values), self.problem.conventions), unknown
        )
        return logs, term_sizes(logs)

    def _log_words(self, name: str, known: Frequencies, bags: Bags, row: int) -> np.ndarray:
        """Classes × words."""
        conventions, feature, taken = self.problem.conventions, self.model.features[name], self._taken[:, row, None]
        words, times, length = self._document(name, bags, row)
        counts, totals = known.counts[:, words] - taken * times, known.totals[:, None] - taken * length
        if feature.kind == "multinomial":
            repeats = 1 if feature.binarize is True else as_floats(bags.times.take(self._entries[name][row]))
            return repeats * log_estimates(counts, totals, len(known.values), conventions)
        opposite = conventions.but(p=None if conventions.p is None else 1 - conventions.p)
        logs = log_estimates(totals - known.counts, totals, 2, opposite)
        logs[:, words] = log_estimates(counts, totals, 2, conventions)
        return logs if bags.known[row] else np.zeros_like(logs)

    def _log_densities(self, name: str, seen: Numbers | Vectors) -> tuple[np.ndarray, np.ndarray]:
        known, conventions = self.model.knowledge[name], self.problem.conventions
        if isinstance(seen, Vectors):
            assert isinstance(known, Comoments)
            points = np.column_stack([as_floats(column) for column in seen.columns])
            return joint_log_densities(known, points, self._taken, conventions)
        assert isinstance(known, Moments)
        return log_densities(known, as_floats(seen), self._taken, conventions, self._epsilon)

    @cached_property
    def _epsilon(self) -> Any:
        """By row, since the largest variance of a whole column changes with the row that is left out."""
        if not (share := self.problem.conventions.variance_smoothing):
            return 0
        variances = []
        for name, known in self.model.knowledge.items():
            if isinstance(known, Moments) and isinstance(seen := self.records.observed(name), Numbers):
                whole = Moments(
                    *(np.array([sum(own.tolist())], object) for own in (known.totals, known.sums, known.squares))
                )
                n, _, scatter = moments_without(whole, np.nan_to_num(as_floats(seen)), self.amounts[None] * seen.known)
                variances.append(scatter[0] / n[0])
        return float(share) * np.max(variances, axis=0)


def _minus(array: Any, where: Any, amount: Any) -> np.ndarray:
    is_whole = np.asarray(amount).dtype != object
    found = array.copy() if is_whole else array.astype(object)
    found[where] = found[where] - (amount[()] if isinstance(amount, np.ndarray) else amount)
    return found


def _of_classes(tally: Any, kept: list[int]) -> Any:
    return replace(tally, **{name: own[kept] for name, own in vars(tally).items() if isinstance(own, np.ndarray)})
