"""Formulas that are equal to the sheet's and read better on a page.

A long query shows the words or features that matter most, and the rest as one factor. The logarithm of a product is
a sum. A stated σ is printed as stated, and not as the root of its square.
"""

from collections.abc import Iterable, Iterator
from math import inf, log

from nbexplain.exact.closed import rational_or_none
from nbexplain.exact.expr import Call, Expr, Power, Product, Rounded, Step, product, total
from nbexplain.exact.interval import enclose
from nbexplain.exact.order import compare, sign
from nbexplain.solver.factor import Factor
from nbexplain.solver.sheet import Sheet

_MOST_OBSERVATIONS = 15  # a feature with more is shortened
_OBSERVATIONS_KEPT = 12
_MOST_FEATURES = 100  # a query with more is shortened
_FEATURES_KEPT = 12


class ShortenedFormulas:
    """`formulas` has the formula to print for each step that should not be printed as the sheet has it."""

    def __init__(self, sheet: Sheet, *, blank: bool) -> None:
        self.shown: dict[str, list[int]] = {}  # by feature: the positions of the observations that are printed
        self.rests: dict[str, list[Step]] = {}  # by feature and class: the product of its other observations
        self.formulas: dict[Step, Expr] = {}
        counts = (observation.times for factor in sheet.factors for observation in factor.observations)
        self.in_logarithms = any(not isinstance(count, Expr) and count.q != 1 for count in counts)  # as with tf-idf
        for factor in sheet.factors:
            self._shorten_observations(factor, blank)
        self.factors = sheet.factors  # the factors that are printed
        self.left_out: set[str] = set()  # the features that are not
        self.others: list[Step] = []  # by class: the product of the features left out
        if len(sheet.factors) > _MOST_FEATURES:
            self._shorten_features(sheet, blank)
        self.stated_deviations = dict(_stated_deviations(sheet))
        self.formulas |= self.stated_deviations
        self.formulas |= {} if blank else _needless_roundings(sheet)
        for log_score in sheet.log_scores.values():
            (score,) = log_score.inputs
            self.formulas[log_score] = total(map(_logarithm, self._factors(score)))

    def _shorten_observations(self, factor: Factor, blank: bool) -> None:
        positions = range(len(factor.observations))
        if len(positions) <= _MOST_OBSERVATIONS:
            self.shown[factor.feature] = list(positions)
            return
        # The order would give the answer away on a handout.
        ranked = (
            list(positions)
            if blank
            else sorted(positions, key=lambda position: -_observation_influence(factor, position))
        )
        self.shown[factor.feature], others = ranked[:_OBSERVATIONS_KEPT], ranked[_OBSERVATIONS_KEPT:]
        self.rests[factor.feature] = []
        for cells, whole in zip(factor.cells, factor.likelihoods, strict=True):
            rest = Step(
                "rest",
                whole.subject,
                product(factor.observations[position].term(cells[position]) for position in others),
            )
            self.rests[factor.feature].append(rest)
            terms = (factor.observations[position].term(cells[position]) for position in self.shown[factor.feature])
            self.formulas[whole] = product([*terms, rest])

    def _shorten_features(self, sheet: Sheet, blank: bool) -> None:
        ranked = sheet.factors if blank else sorted(sheet.factors, key=lambda factor: -_factor_influence(factor))
        self.left_out = {factor.feature for factor in ranked[_FEATURES_KEPT:]}
        self.factors = [factor for factor in sheet.factors if factor.feature not in self.left_out]
        for position, whole in enumerate(sheet.likelihoods):
            rest = Step(
                "rest", whole.subject, product(factor.likelihoods[position] for factor in ranked[_FEATURES_KEPT:])
            )
            self.others.append(rest)
            self.formulas[whole] = product([*(factor.likelihoods[position] for factor in self.factors), rest])

    def _factors(self, expr: Expr) -> Iterator[Expr]:
        """The factors of a score, with each product among them opened up. A density stays whole."""
        formula = (
            self.formulas.get(expr, expr.formula)
            if isinstance(expr, Step) and expr.role not in ("rest", "prior")
            else expr
        )
        if isinstance(formula, Product) and not any(isinstance(part, Call) for part in formula.factors):
            for factor in formula.factors:
                yield from self._factors(factor)
        elif formula is not expr and isinstance(formula, Step | Power):
            yield from self._factors(formula)
        else:
            yield expr


def _stated_deviations(sheet: Sheet) -> Iterator[tuple[Step, Expr]]:
    """Each σ that the problem states and no convention changes, with its stated figure."""
    conventions = sheet.problem.conventions
    if conventions.variance_floor is None and conventions.round_parameters is None:
        normals = (normal for by_class in sheet.worked_normals.values() for normal in by_class)
        yield from ((normal.sd, normal.stated.sd) for normal in normals if normal.stated and normal.stated.sd)


def _needless_roundings(sheet: Sheet) -> dict[Step, Expr]:
    """Each rounded parameter that rounding does not change, with its formula before the rounding."""
    formulas = {}
    for step in sheet.steps.values():
        if isinstance(step.formula, Rounded) and compare(step, inner := step.formula.inner) == 0:
            formulas[step] = inner.formula if isinstance(inner, Step) else inner
    return formulas


def _logarithm(factor: Expr) -> Expr:
    return factor.exponent * Call("ln", factor.base) if isinstance(factor, Power) else Call("ln", factor)


def _observation_influence(factor: Factor, position: int) -> float:
    observation = factor.observations[position]
    if isinstance(observation.times, Expr) or any(cells[position].symbolic for cells in factor.cells):
        return inf
    terms = [cells[position] if observation.times else observation.term(cells[position]) for cells in factor.cells]
    return _spread(terms) * float(observation.times or 1)


def _factor_influence(factor: Factor) -> float:
    return inf if any(step.symbolic for step in factor.likelihoods) else _spread(factor.likelihoods)


def _spread(terms: Iterable[Expr]) -> float:
    """The log of the largest term over the smallest. It only orders the page, so a float serves."""
    logs = [approximate_log(term) for term in terms]
    return 0 if max(logs) == min(logs) else max(logs) - min(logs)


def approximate_log(value: Expr) -> float:
    if sign(value) == 0:
        return -inf
    exact = rational_or_none(value)
    return float(enclose(Call("ln", value))) if exact is None else log(exact.p) - log(exact.q)
