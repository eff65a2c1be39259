"""The catalogue of mistakes. Each is another formula for a step, by the ways in which it can be made."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import wraps
from itertools import islice
from typing import NamedTuple, TypeAlias

from nbexplain.base.errors import InputError
from nbexplain.exact.closed import fraction
from nbexplain.exact.expr import ONE, PI, TWO, ZERO, Call, Expr, Power, Product, Step, number, product, total
from nbexplain.solver.discrete import DiscreteFactor
from nbexplain.solver.estimates import Frequency, lidstone
from nbexplain.solver.factor import Factor
from nbexplain.solver.gaussian import Normal, density
from nbexplain.solver.likelihoods import CountedLikelihoods
from nbexplain.solver.question_steps import MISTAKES
from nbexplain.solver.roles import class_of, feature_of, role_of
from nbexplain.solver.sheet import Sheet

Ways: TypeAlias = dict[Hashable, Expr]  # steps that are changed in the same way are changed together
Rewrite: TypeAlias = Callable[[Sheet, Step], Ways]

CATALOGUE: dict[str, Rewrite] = {}
# Ways so many that one of them often lands on the key. Exams do not foresee them, and it takes more to name one.
LONG_SHOTS: dict[str, Rewrite] = {}
MISCOUNT, ARITHMETIC_SLIP = "miscount", "arithmetic-slip"  # known from a student's working, and from no formula
OWN_STEP_ONLY = {"other-class"}  # too many figures would be explained by swapping any earlier step
_MOST_WAYS = 40


def mistake(rewrite: Rewrite) -> Rewrite:
    CATALOGUE[rewrite.__name__.replace("_", "-")] = rewrite
    return rewrite


def mistake_names() -> list[str]:
    """Of two that explain a script equally well, the earlier is the diagnosis."""
    usual = (name for name in CATALOGUE if name not in LONG_SHOTS)
    return [*MISTAKES, *usual, MISCOUNT, *LONG_SHOTS, ARITHMETIC_SLIP]


def _position(sheet: Sheet, step: Step) -> int:
    return sheet.classes.position(step.subject[0]) or 0


def counted_table(sheet: Sheet, step: Step) -> CountedLikelihoods | None:
    table = sheet.tables[step.subject[1]] if isinstance(step, Frequency) and step.role == "likelihood" else None
    return table if isinstance(table, CountedLikelihoods) else None


def _of_counted(rewrite: Callable[[Sheet, Frequency, CountedLikelihoods], Ways]) -> Rewrite:
    """A mistake that applies to a counted likelihood alone."""

    @wraps(rewrite)
    def guarded(sheet: Sheet, step: Step) -> Ways:
        table = counted_table(sheet, step)
        return rewrite(sheet, step, table) if table and isinstance(step, Frequency) else {}

    return guarded


def _several(sheet: Sheet, step: Step) -> tuple[Factor, list[Step]] | None:
    """The factor and the cells behind a step that multiplies several observations of one feature."""
    factor = sheet.factor(step.subject[1]) if step.role == "likelihood" and len(step.subject) == 2 else None
    return (factor, factor.cells[_position(sheet, step)]) if factor and not factor.is_single else None


def _normal(sheet: Sheet, step: Step) -> Normal | None:
    feature = feature_of(step)
    if feature is None or not sheet.has_normals(feature) or class_of(step) is None:
        return None
    return sheet.normals(feature)[_position(sheet, step)]


def _terms(sheet: Sheet, step: Step) -> tuple[Expr, ...]:
    """The likelihoods that a step multiplies, if it is such a product."""
    if step.role != "likelihood" or not (len(step.subject) == 1 or _several(sheet, step)) or not sheet.factors:
        return ()
    return step.formula.factors if isinstance(step.formula, Product) else (step.formula,)


@mistake
def no_prior(sheet: Sheet, step: Step) -> Ways:
    return {0: sheet.likelihoods[_position(sheet, step)]} if step.role == "score" else {}


@mistake
def uniform_prior(sheet: Sheet, step: Step) -> Ways:
    return {0: ONE / number(len(sheet.classes))} if step.role == "prior" and len(sheet.classes) > 1 else {}


@mistake
def smoothed_prior(sheet: Sheet, step: Step) -> Ways:
    if step.role != "prior" or not isinstance(step, Frequency):
        return {}
    alpha = sheet.problem.conventions.alpha
    if alpha and sheet.problem.conventions.smooth_prior:
        return {0: step.count / step.total}
    return {0: lidstone(step.count, step.total, step.values, number(alpha or 1))}


@mistake
def score_as_posterior(sheet: Sheet, step: Step) -> Ways:
    return {0: sheet.scores[_position(sheet, step)]} if step.role == "posterior" else {}


@mistake
def likelihood_as_posterior(sheet: Sheet, step: Step) -> Ways:
    return {0: sheet.likelihoods[_position(sheet, step)]} if step.role == "posterior" else {}


@mistake
def prior_as_posterior(sheet: Sheet, step: Step) -> Ways:
    return {0: sheet.priors[_position(sheet, step)]} if step.role == "posterior" else {}


@mistake
@_of_counted
def all_rows_denominator(sheet: Sheet, step: Frequency, table: CountedLikelihoods) -> Ways:
    known, sizes = total(table.totals), sheet.problem.model.sizes
    rows = known if sizes is None or table.kind == "multinomial" else number(sizes.sum())
    smoothed: Ways = {way: table.smoothing.estimate(step.count, n, step.values) for way, n in enumerate([known, rows])}
    return {"unsmoothed": step.count / rows, **smoothed}


@mistake
@_of_counted
def reversed_conditional(sheet: Sheet, step: Frequency, table: CountedLikelihoods) -> Ways:
    having = number(sum(table.count(position, step.value) for position in range(len(sheet.classes))))
    return {"unsmoothed": step.count / having, 0: table.smoothing.estimate(step.count, having, step.values)}


@mistake
def other_class(sheet: Sheet, step: Step) -> Ways:
    if class_of(step) is None or role_of(step).whole:
        return {}
    rest = sheet.name_of(step).removeprefix(f"{step.role}.{step.subject[0]}")
    others = (label for label in sheet.classes if label != step.subject[0])
    found: Ways = {}
    for label in islice(others, _MOST_WAYS):
        with suppress(InputError):  # a further question may have no value there
            if other := sheet.find(f"{step.role}.{label}{rest}"):
                found[label] = other
    return found


def _with_or_without_priors(step: Step, formula: Expr) -> Ways:
    """Whoever smooths the likelihoods wrongly may do the same to the priors, or not."""
    if step.role == "prior":
        return {"with the priors": formula}
    return {"with the priors": formula, "alone": formula}


@mistake
def no_smoothing(sheet: Sheet, step: Step) -> Ways:
    if not isinstance(step, Frequency) or not any(source.role in ("alpha", "m") for source in step.inputs):
        return {}
    return _with_or_without_priors(step, step.count / step.total)


@mistake
def unasked_smoothing(sheet: Sheet, step: Step) -> Ways:
    conventions = sheet.problem.conventions
    if not isinstance(step, Frequency) or (conventions.alpha == 1 and conventions.m is None):
        return {}
    return _with_or_without_priors(step, lidstone(step.count, step.total, step.values, ONE))


@mistake
@_of_counted
def smoothed_numerator_only(sheet: Sheet, step: Frequency, table: CountedLikelihoods) -> Ways:
    return {0: (step.count + alpha) / step.total} if (alpha := table.smoothing.alpha) else {}


def _with_values(step: Frequency, table: CountedLikelihoods, *sizes: int) -> Ways:
    alpha = table.smoothing.alpha
    return {size: lidstone(step.count, step.total, number(size), alpha) for size in sizes} if alpha else {}


@mistake
def smoothing_without_m(sheet: Sheet, step: Step) -> Ways:
    conventions = sheet.problem.conventions
    if not isinstance(step, Frequency) or not conventions.alpha or conventions.m is not None:
        return {}
    return _with_or_without_priors(step, lidstone(step.count, step.total, ONE, number(conventions.alpha)))


@mistake
@_of_counted
def classes_as_values(sheet: Sheet, step: Frequency, table: CountedLikelihoods) -> Ways:
    return _with_values(step, table, len(sheet.classes))


@mistake
@_of_counted
def features_as_values(sheet: Sheet, step: Frequency, table: CountedLikelihoods) -> Ways:
    return _with_values(step, table, len(sheet.problem.model.features), max(1, len(sheet.factors)))


@mistake
@_of_counted
def class_vocabulary(sheet: Sheet, step: Frequency, table: CountedLikelihoods) -> Ways:
    seen = int(table.tally.counts[_position(sheet, step)].astype(bool).sum())
    if table.kind == "bernoulli" or seen in (0, len(table.values)) or not table.smoothing.alpha:
        return {}
    return {0: table.smoothing.estimate(step.count, step.total, number(seen))}


@mistake
def missing_factor(sheet: Sheet, step: Step) -> Ways:
    terms = _terms(sheet, step)
    if not 1 < len(terms) <= _MOST_WAYS:
        return {}
    return {(step.subject[1:], at): product(terms[:at] + terms[at + 1 :]) for at in range(len(terms))}


@mistake
def sum_for_product(sheet: Sheet, step: Step) -> Ways:
    if step.role == "score" and sheet.factors:
        position = _position(sheet, step)
        return {"with the prior": sheet.likelihoods[position] + sheet.priors[position]}
    terms = _terms(sheet, step)
    added = total(term.exponent * term.base if isinstance(term, Power) else term for term in terms)
    return {"alone": added, "with the prior": added} if len(terms) > 1 else {}


@mistake
def evidence_as_marginals(sheet: Sheet, step: Step) -> Ways:
    if step.role != "evidence" or sheet.outcome == "partial":
        return {}
    weighted, counted = [], []
    for factor in sheet.factors:
        table = factor.table if isinstance(factor, DiscreteFactor) else None
        for at, seen in enumerate(factor.observations):
            cells = [row[at] for row in factor.cells]
            weighted.append(seen.term(total(prior * cell for prior, cell in zip(sheet.priors, cells, strict=True))))
            counts = [cell.count for cell in cells if isinstance(cell, Frequency)]
            counted.append(
                seen.term(total(counts) / total(table.totals))
                if isinstance(table, CountedLikelihoods)
                else weighted[-1]
            )
    if len(weighted) > 1 or any(seen.is_repeated for factor in sheet.factors for seen in factor.observations):
        return {"weighted": product(weighted), "counted": product(counted)}
    return {"counted": product(counted)} if counted and sheet.problem.conventions.smooths else {}


@mistake
def evidence_as_product(sheet: Sheet, step: Step) -> Ways:
    return {0: product(sheet.scores)} if step.role == "evidence" and step.inputs and len(sheet.scores) > 1 else {}


@mistake
def other_variance_divisor(sheet: Sheet, step: Step) -> Ways:
    normal = _normal(sheet, step) if step.role == "variance" else None
    count = normal.count if normal else None
    if step.role == "covariance":
        count = next(fraction(source) for source in step.inputs if source.role == "total")
    if count is None or count <= 1:
        return {}
    n = number(count)
    ways: Ways = {"sample": step.formula * (n - ONE) / n, "population": step.formula * n / (n - ONE)}
    return ways if normal and normal.stated else {0: ways[sheet.problem.conventions.variance]}


@mistake
def covariance_ignored(sheet: Sheet, step: Step) -> Ways:
    return {0: ZERO} if step.role == "covariance" and step.subject[1] != step.subject[2] else {}


def _density_with(step: Step, normal: Normal | None, sd: Callable[[Normal], Expr]) -> Ways:
    x = next((source for source in step.inputs if source.role == "x"), None)
    return {"in the density": density(x, normal.mean, sd(normal))} if x and normal else {}


@mistake
def variance_as_sd(sheet: Sheet, step: Step) -> Ways:
    normal = _normal(sheet, step)
    return {0: normal.variance} if normal and step.role == "sd" else _density_with(step, normal, lambda n: n.variance)


@mistake
def sd_as_variance(sheet: Sheet, step: Step) -> Ways:
    if step.role == "variance":
        return {0: Call("sqrt", step.formula)}
    return _density_with(step, _normal(sheet, step), lambda normal: Call("sqrt", normal.sd))


@mistake
def density_constant(sheet: Sheet, step: Step) -> Ways:
    normal = _normal(sheet, step)
    if normal is None or not any(source.role == "x" for source in step.inputs):
        return {}
    root = Call("sqrt", TWO * PI)
    return {
        "no σ": step.formula * normal.sd,
        "no root": step.formula * root,
        "neither": step.formula * normal.sd * root,
        "root not taken": step.formula / root,
        "σ under the root": step.formula * Call("sqrt", normal.sd),
    }


@mistake
def log_base(sheet: Sheet, step: Step) -> Ways:
    if role_of(step).range != "logarithm":
        return {}
    return {base: step.formula / Call("ln", number(base)) for base in (10, 2)}


@mistake
def repeats_ignored(sheet: Sheet, step: Step) -> Ways:
    found = _several(sheet, step)
    return {0: product(found[1])} if found and any(seen.is_repeated for seen in found[0].observations) else {}


@mistake
def absent_words_ignored(sheet: Sheet, step: Step) -> Ways:
    found = _several(sheet, step)
    if not found or found[0].kind != "bernoulli":
        return {}
    return {0: product(cell for seen, cell in zip(found[0].observations, found[1], strict=True) if seen.times)}


@mistake
def other_value(sheet: Sheet, step: Step) -> Ways:
    """p for the 1 − p of each absent word."""
    found = _several(sheet, step)
    return {0: product(found[1])} if found and any(seen.times == 0 for seen in found[0].observations) else {}


class Complement(NamedTuple):
    """The way of `other-value` that takes 1 − p for p."""

    subject: tuple[str, ...]  # of the step; without its class where every class has the mistake


def _other_factor(sheet: Sheet, step: Step) -> Ways:
    """Another value's likelihood, or 1 − p for p. A bare 0 or 1 is too often a guess to be put down to either."""
    is_cell = step.role == "likelihood" and len(step.subject) == 3 and step.subject[1] in sheet.tables
    if step.symbolic or not (is_cell or step.role == "prior"):
        return {}
    ways = _other_cells(sheet, step) if is_cell else {}
    ways[Complement(step.subject)] = ONE - step.formula
    return {way: formula for way, formula in ways.items() if fraction(formula) not in (0, 1)}


def _other_cells(sheet: Sheet, step: Step) -> Ways:
    _, feature, value = step.subject
    table = sheet.tables[feature]
    if table.kind == "bernoulli" or len(table.values) == 1:
        return {Complement((feature, value)): ONE - step.formula}
    ways: Ways = {}
    for other in table.values if len(table.values) <= _MOST_WAYS else ():
        if other != value:
            with suppress(InputError):  # a stated table may leave a value out
                ways[feature, value, other] = table.cell(_position(sheet, step), other).formula
    return ways


LONG_SHOTS["other-value"] = _other_factor
