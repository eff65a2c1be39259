"""Factors of Gaussian features: mean, variance, deviation and density."""

from collections import Counter
from dataclasses import dataclass

from sympy import Rational

from nbexplain.base.errors import Note, fault
from nbexplain.exact.closed import rational
from nbexplain.exact.decimals import as_text
from nbexplain.exact.expr import ONE, PI, TWO, ZERO, AtLeast, Call, Expr, Rounded, Step, number, total
from nbexplain.exact.order import sign
from nbexplain.problem.counts import Moments
from nbexplain.problem.problem import Problem
from nbexplain.problem.schema import convert
from nbexplain.problem.stated import Gaussians, StatedGaussian
from nbexplain.problem.unknowns import stated_formula
from nbexplain.solver.estimates import given
from nbexplain.solver.factor import Factor, Observation, combined
from nbexplain.solver.presets import with_weka_floor

MOST_TERMS = 30  # a longer sum is told by its total
_FAR = 10  # standard deviations
_ROOT_OF_TWO_PI = Call("sqrt", TWO * PI)


@dataclass(frozen=True)
class Normal:
    """One class's distribution of one feature."""

    mean: Step
    variance: Step
    sd: Step
    count: Rational | None  # of the values behind it
    stated: StatedGaussian | None = None

    @property
    def steps(self) -> tuple[Step, Step, Step]:
        return self.mean, self.variance, self.sd


@dataclass(frozen=True)
class GaussianFactor(Factor):
    points: list[Step]  # x, by observation
    normals: list[Normal]  # by class


def density(x: Expr, mean: Expr, sd: Expr) -> Expr:
    return ONE / (sd * _ROOT_OF_TWO_PI) * Call("exp", -((x - mean) ** TWO / (TWO * sd**TWO)))


def point_of(problem: Problem, column: str, typed: str) -> tuple[str, Step]:
    """A queried value, or a formula in unknowns, with the name that it goes by."""
    place = problem.source, "[query]", column
    if formula := stated_formula(typed, problem.unknowns, place):
        return typed, given("x", formula, column)
    value = convert(typed, Rational, place)
    return as_text(value), given("x", value, column)


def gaussian_factor(problem: Problem, name: str, notes: list[Note]) -> Factor:
    asked = problem.query[name]
    assert isinstance(asked, str | list)
    single = isinstance(asked, str)
    read = [point_of(problem, name, typed) for typed in ([asked] if isinstance(asked, str) else asked)]
    observations = [Observation(value, Rational(n)) for value, n in Counter(value for value, _ in read).items()]
    points = list(dict(read).values())
    found = normals(problem, name)
    cells, likelihoods = [], []
    for label, normal in zip(problem.model.classes, found, strict=True):
        row = [
            problem.shared(Step("likelihood", (label, name, seen.value), density(x, normal.mean, normal.sd)))
            for seen, x in zip(observations, points, strict=True)
        ]
        cells.append(row)
        likelihoods.append(row[0] if single else combined(problem, label, name, observations, row))
    values = [rational(x) for x in points if not x.symbolic]
    if any(all((x - rational(n.mean)) ** 2 > _FAR**2 * rational(n.variance) for n in found) for x in values):
        notes.append(Note("far_from_data", feature=name, deviations=_FAR))
    return GaussianFactor(name, "gaussian", observations, cells, likelihoods, points, found)


def normals(problem: Problem, name: str) -> list[Normal]:
    known, classes = problem.model.knowledge[name], problem.model.classes
    if isinstance(known, Gaussians):
        return [_stated(problem, (label, name), stated) for label, stated in zip(classes, known.by_class, strict=True)]
    assert isinstance(known, Moments)
    epsilon = epsilon_of(problem)
    return [_estimated(problem, (label, name), known, position, epsilon) for position, label in enumerate(classes)]


def _stated(problem: Problem, subject: tuple[str, str], stated: StatedGaussian) -> Normal:
    variance = stated.variance or given("stated_sd", stated.sd, *subject) ** TWO
    mean = problem.shared(Step("mean", subject, stated.mean or ZERO))
    return _normal(problem, subject, mean, variance, stated.count, stated)


def _estimated(
    problem: Problem, subject: tuple[str, str], moments: Moments, position: int, epsilon: Expr | None
) -> Normal:
    label, name = subject
    problem = with_weka_floor(problem, moments, position)
    conventions = problem.conventions
    n = given("total", moments.totals[position], *subject)
    sample = conventions.variance == "sample"
    members = {
        at: row
        for at, row in enumerate(problem.model.rows or ())
        if row.label == label and row.observed[name] is not None
    }
    rows = tuple(members)
    if rational(n) <= (1 if sample else 0):
        key = "too_few_values" if rational(n) else "no_values"
        raise fault(problem.source, key, label=label, known=rational(n), feature=name)

    weighted = any(row.weight != 1 for row in members.values())

    def summed(terms: list[Expr]) -> Expr:
        weights = (number(row.weight) for row in members.values())
        return total([w * term for w, term in zip(weights, terms, strict=True)] if weighted else terms)

    listed = 0 < len(members) <= MOST_TERMS
    values = [number(row.observed[name]) for row in members.values()]
    sum_x = given("sum", summed(values) if listed else moments.sums[position], *subject)
    rounds = conventions.round_parameters is not None
    mean = problem.shared(Step("exact_mean" if rounds else "mean", subject, sum_x / n, rows))
    if listed:
        spread: Expr = given("deviations", summed([(x - mean) ** TWO for x in values]), *subject)
    else:
        spread = given("squares", moments.squares[position], *subject) - sum_x**TWO / n
    variance = spread / (n - ONE if sample else n)
    return _normal(problem, subject, mean, variance + epsilon if epsilon else variance, rational(n))


def _normal(
    problem: Problem,
    subject: tuple[str, str],
    mean: Step,
    spread: Expr,
    count: Rational | None,
    stated: StatedGaussian | None = None,
) -> Normal:
    floor, places = problem.conventions.variance_floor, problem.conventions.round_parameters
    if floor is not None:
        spread = AtLeast(spread, given("floor", floor))
    variance = problem.shared(Step("variance", subject, spread, mean.rows))
    root: Expr = Call("sqrt", variance)
    if places is not None:
        unrounded = mean if stated is None else mean.formula
        mean = problem.shared(Step("mean", subject, Rounded(unrounded, places), mean.rows))
        root = Rounded(root, places)
    sd = problem.shared(Step("sd", subject, root, mean.rows))
    if sign(sd) == 0:
        key = "spread_rounded_away" if sign(variance) else "no_spread"
        raise fault(problem.source, key, label=subject[0], feature=subject[1])
    return Normal(mean, variance, sd, count, stated)


def epsilon_of(problem: Problem) -> Step | None:
    """What scikit-learn adds to every variance: a share of the largest variance of a whole column."""
    if not problem.conventions.variance_smoothing:
        return None
    return given("epsilon", problem.conventions.variance_smoothing * problem.model.largest_variance)
