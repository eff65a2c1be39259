"""Formulas retold for the page: a long query by its weightiest words or features, a logarithm as a sum, σ as stated."""

from collections.abc import Iterable, Iterator
from math import inf, log

from nbexplain.exact.closed import fraction
from nbexplain.exact.expr import Call, Expr, Power, Product, Rounded, Step, product, total
from nbexplain.exact.interval import enclose
from nbexplain.exact.order import compare, sign
from nbexplain.solver.factor import Factor
from nbexplain.solver.sheet import Sheet

MOST_OBSERVATIONS = 12  # of one feature, that are worked one by one
_MOST_FEATURES, _FEATURES_WORKED = 100, 12  # a query with more than the first has only the second worked


class ShortenedFormulas:
    def __init__(self, sheet: Sheet, *, blank: bool) -> None:
        self.shown: dict[str, list[int]] = {}  # by feature: which observations are worked
        self.rests: dict[str, list[Step]] = {}  # by feature and class: the product of the others
        self.formulas: dict[Step, Expr] = {}
        repeats = (seen.times for factor in sheet.factors for seen in factor.observations)
        self.in_logarithms = any(not isinstance(n, Expr) and n.q != 1 for n in repeats)
        for factor in sheet.factors:
            self._abridge(factor, blank)
        self.factors = sheet.factors  # those that are worked
        self.left_out: set[str] = set()  # the features of the others
        self.others: list[Step] = []  # by class: their product
        if len(sheet.factors) > _MOST_FEATURES:
            self._choose_factors(sheet, blank)
        self.stated_deviations = dict(_stated_deviations(sheet))
        self.formulas |= self.stated_deviations
        self.formulas |= {} if blank else _idle_roundings(sheet)
        for log_score in sheet.log_scores.values():
            (score,) = log_score.inputs
            self.formulas[log_score] = total(map(_logarithm, self._factors(score)))

    def _abridge(self, factor: Factor, blank: bool) -> None:
        positions = range(len(factor.observations))
        if len(positions) <= MOST_OBSERVATIONS + 3:
            self.shown[factor.feature] = list(positions)
            return
        # The order would give the answer away on a handout.
        ranked = list(positions) if blank else sorted(positions, key=lambda at: -_weight(factor, at))
        self.shown[factor.feature], others = ranked[:MOST_OBSERVATIONS], ranked[MOST_OBSERVATIONS:]
        self.rests[factor.feature] = []
        for cells, whole in zip(factor.cells, factor.likelihoods, strict=True):
            rest = Step("rest", whole.subject, product(factor.observations[at].term(cells[at]) for at in others))
            self.rests[factor.feature].append(rest)
            terms = (factor.observations[at].term(cells[at]) for at in self.shown[factor.feature])
            self.formulas[whole] = product([*terms, rest])

    def _choose_factors(self, sheet: Sheet, blank: bool) -> None:
        ranked = sheet.factors if blank else sorted(sheet.factors, key=lambda factor: -_weight_of_all(factor))
        self.left_out = {factor.feature for factor in ranked[_FEATURES_WORKED:]}
        self.factors = [factor for factor in sheet.factors if factor.feature not in self.left_out]
        for at, whole in enumerate(sheet.likelihoods):
            rest = Step("rest", whole.subject, product(factor.likelihoods[at] for factor in ranked[_FEATURES_WORKED:]))
            self.others.append(rest)
            self.formulas[whole] = product([*(factor.likelihoods[at] for factor in self.factors), rest])

    def _factors(self, expr: Expr) -> Iterator[Expr]:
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
    """The sheet takes the root of σ², which would read as a circle where the problem gave σ and nothing changed it."""
    conventions = sheet.problem.conventions
    if conventions.variance_floor is None and conventions.round_parameters is None:
        normals = (normal for own in sheet.worked_normals.values() for normal in own)
        yield from ((normal.sd, normal.stated.sd) for normal in normals if normal.stated and normal.stated.sd)


def _idle_roundings(sheet: Sheet) -> dict[Step, Expr]:
    """A parameter that is round already is told as if it were not rounded."""
    found = {}
    for step in sheet.steps.values():
        if isinstance(step.formula, Rounded) and compare(step, inner := step.formula.inner) == 0:
            found[step] = inner.formula if isinstance(inner, Step) else inner
    return found


def _logarithm(factor: Expr) -> Expr:
    return factor.exponent * Call("ln", factor.base) if isinstance(factor, Power) else Call("ln", factor)


def _weight(factor: Factor, at: int) -> float:
    seen = factor.observations[at]
    if isinstance(seen.times, Expr) or any(cells[at].symbolic for cells in factor.cells):
        return inf
    terms = [cells[at] if seen.times else seen.term(cells[at]) for cells in factor.cells]
    return _spread(terms) * float(seen.times or 1)


def _weight_of_all(factor: Factor) -> float:
    return inf if any(step.symbolic for step in factor.likelihoods) else _spread(factor.likelihoods)


def _spread(terms: Iterable[Expr]) -> float:
    """How far apart they set the classes. It orders the page and decides nothing, so a float serves."""
    logs = [approximate_log(term) for term in terms]
    return 0 if max(logs) == min(logs) else max(logs) - min(logs)


def approximate_log(value: Expr) -> float:
    if sign(value) == 0:
        return -inf
    exact = fraction(value)
    return float(enclose(Call("ln", value))) if exact is None else log(exact.p) - log(exact.q)
