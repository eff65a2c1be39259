"""A feature's table of likelihoods P(value | class), with a step for any cell that is asked for."""

from collections.abc import Sequence

from sympy import Rational

from nbexplain.errors import fault
from nbexplain.exact.expr import ONE, TWO, ZERO, Expr, Step, Sum, total
from nbexplain.exact.unknown import stays_within
from nbexplain.problem.counts import Frequencies
from nbexplain.problem.problem import Problem
from nbexplain.problem.stated import Probabilities
from nbexplain.solver.estimates import Frequency, Smoothing, given
from nbexplain.tables.labels import Labels
from nbexplain.toml_file import as_key


class Likelihoods:
    values: Labels

    def __init__(self, problem: Problem, feature: str) -> None:
        self.problem = problem
        self.feature = feature
        self.kind = problem.model.features[feature].kind
        self._cells: dict[tuple[int, str], Step] = {}

    def cell(self, position: int, value: str) -> Step:
        """For the class at `position`."""
        if (position, value) not in self._cells:
            subject = (self.problem.model.classes[position], self.feature, value)
            self._cells[position, value] = self.problem.shared(self._step(position, value, subject), self.kind)
        return self._cells[position, value]

    def _step(self, position: int, value: str, subject: tuple[str, ...]) -> Step:
        raise NotImplementedError


class CountedLikelihoods(Likelihoods):
    def __init__(self, problem: Problem, feature: str, tally: Frequencies, unseen: Sequence[str] = ()) -> None:
        super().__init__(problem, feature)
        self.tally = tally
        self.values = tally.values.copy() if unseen else tally.values
        for value in unseen:
            self.values.add(value)
        self.size = TWO if self.kind == "bernoulli" else given("values", len(self.values), feature)
        self.smoothing = Smoothing(problem.conventions)
        labels = problem.model.classes
        self.totals = [given("total", n, label, feature) for label, n in zip(labels, tally.totals, strict=True)]

    def count(self, position: int, value: str) -> Rational | int:
        column = self.tally.values.position(value) if value in self.tally.values else None
        return 0 if column is None else self.tally.counts[position, column]

    def _step(self, position: int, value: str, subject: tuple[str, ...]) -> Step:
        if not self.tally.totals[position] and not self.problem.conventions.smooths:
            raise fault(self.problem.source, "no_known_value", label=subject[0], feature=self.feature)
        key = self.values.key(value)
        rows = tuple(
            at
            for at, row in enumerate(self.problem.model.rows or ())
            if row.label == subject[0] and key in (row.observed[self.feature] or ())
        )
        count, known = given("count", self.count(position, value), *subject[:2]), self.totals[position]
        formula = self.smoothing.estimate(count, known, self.size)
        return Frequency("likelihood", subject, formula, rows, count=count, total=known, values=self.size, value=value)


class StatedLikelihoods(Likelihoods):
    def __init__(self, problem: Problem, feature: str, stated: Probabilities) -> None:
        super().__init__(problem, feature)
        self.stated = stated
        self.values = stated.values

    def _step(self, position: int, value: str, subject: tuple[str, ...]) -> Step:
        listed = self.stated.by_class[position]
        formula = listed.get(value) or self._implied(list(listed.values()))
        if formula is None:
            place = self.problem.source, f"[classes.{as_key(subject[0])}]"
            raise fault(place, "no_probability", feature=as_key(self.feature), value=value, key=as_key(value))
        return Step("likelihood", subject, formula)

    def _implied(self, listed: list[Expr]) -> Expr | None:
        """The probability of an unlisted value, where the listed ones leave only one possibility."""
        added = total(listed)
        if self.kind == "bernoulli" or not stays_within(added, None, 1):
            return None
        declared = self.problem.model.features[self.feature].declared_values()
        if len(declared) == len(listed) + 1:
            return Sum((ONE, *(-probability for probability in listed)))
        return ZERO if stays_within(added, 1, 1) else None


def likelihoods_of(problem: Problem, feature: str, unseen: Sequence[str] = ()) -> Likelihoods:
    known = problem.model.knowledge[feature]
    if isinstance(known, Probabilities):
        return StatedLikelihoods(problem, feature, known)
    assert isinstance(known, Frequencies)
    return CountedLikelihoods(problem, feature, known, unseen)
