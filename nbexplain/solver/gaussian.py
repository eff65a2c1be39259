"""Factors of Gaussian features: mean, variance, deviation and density."""

from collections import Counter
from dataclasses import dataclass, replace

from sympy import Rational

from nbexplain.base.errors import Note, input_error
from nbexplain.exact.closed import rational
from nbexplain.exact.decimals import rational_text
from nbexplain.exact.expr import ONE, PI, TWO, ZERO, AtLeast, Call, Expr, Rounded, Step, number, total
from nbexplain.exact.order import sign
from nbexplain.problem.counts import DataRow, Moments
from nbexplain.problem.problem import Problem
from nbexplain.problem.schema import convert
from nbexplain.problem.stated import Gaussians, StatedGaussian
from nbexplain.problem.unknowns import stated_formula
from nbexplain.solver.estimates import given
from nbexplain.solver.factor import Factor, Observation, feature_likelihood

MOST_TERMS = 30  # a longer sum is printed as its total
_FAR = 10  # standard deviations from every mean, past which a query gets a note
_WEKA_FLOOR = Rational(1, 6)  # of a column's precision
_ROOT_OF_TWO_PI = Call("sqrt", TWO * PI)


@dataclass(frozen=True)
class Normal:
    """One class's distribution of one feature."""

    mean: Step
    variance: Step
    sd: Step
    count: Rational | None  # of the values behind it
    stated: StatedGaussian | None = None  # if the problem states it, and it is not estimated

    @property
    def steps(self) -> tuple[Step, Step, Step]:
        return self.mean, self.variance, self.sd


@dataclass(frozen=True)
class GaussianFactor(Factor):
    """A factor whose cells are normal densities."""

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
    return rational_text(value), given("x", value, column)


def gaussian_factor(problem: Problem, name: str, notes: list[Note]) -> Factor:
    asked = problem.query[name]
    assert isinstance(asked, str | list)
    named_points = [point_of(problem, name, typed) for typed in ([asked] if isinstance(asked, str) else asked)]
    times = Counter(value for value, _ in named_points)
    observations = [Observation(value, Rational(n)) for value, n in times.items()]
    points = dict(named_points)
    by_class = normals(problem, name)
    cells, likelihoods = [], []
    for label, normal in zip(problem.model.classes, by_class, strict=True):
        row = [
            problem.shared(Step("likelihood", (label, name, value), density(x, normal.mean, normal.sd)))
            for value, x in points.items()
        ]
        cells.append(row)
        is_single = isinstance(asked, str)
        likelihoods.append(row[0] if is_single else feature_likelihood(problem, label, name, observations, row))
    if any(all(_is_far(x, normal) for normal in by_class) for x in points.values() if not x.symbolic):
        notes.append(Note("far_from_data", feature=name, deviations=_FAR))
    return GaussianFactor(name, "gaussian", observations, cells, likelihoods, list(points.values()), by_class)


def _is_far(x: Step, normal: Normal) -> bool:
    return (rational(x) - rational(normal.mean)) ** 2 > _FAR**2 * rational(normal.variance)


def normals(problem: Problem, name: str) -> list[Normal]:
    """Each class's distribution of a feature."""
    statistics, classes = problem.model.statistics[name], problem.model.classes
    if isinstance(statistics, Gaussians):
        by_class = zip(classes, statistics.by_class, strict=True)
        return [_stated(problem, (label, name), stated) for label, stated in by_class]
    assert isinstance(statistics, Moments)
    epsilon = epsilon_of(problem)
    return [_estimated(problem, (label, name), statistics, position, epsilon) for position, label in enumerate(classes)]


def _stated(problem: Problem, subject: tuple[str, str], stated: StatedGaussian) -> Normal:
    variance = stated.variance or given("stated_sd", stated.sd, *subject) ** TWO
    mean = problem.shared(Step("mean", subject, stated.mean or ZERO))
    return _normal(problem, subject, mean, variance, stated.count, stated)


def _estimated(
    problem: Problem, subject: tuple[str, str], moments: Moments, position: int, epsilon: Expr | None
) -> Normal:
    """The sums are written out term by term if the class has few rows, and otherwise given as totals."""
    problem = with_weka_floor(problem, moments, position)
    n = given("total", moments.totals[position], *subject)
    divisor = variance_divisor(problem, n)
    members = rows_behind(problem, *subject)
    is_listed = 0 < len(members) <= MOST_TERMS
    is_weighted = any(row.weight != 1 for row in members.values())

    def weighted_sum(terms: list[Expr]) -> Expr:
        weights = (number(row.weight) for row in members.values())
        return total([weight * term for weight, term in zip(weights, terms, strict=True)] if is_weighted else terms)

    values = [number(row.observed[subject[1]]) for row in members.values()]
    sum_x = given("sum", weighted_sum(values) if is_listed else moments.sums[position], *subject)
    mean_role = "mean" if problem.conventions.round_parameters is None else "exact_mean"
    mean = problem.shared(Step(mean_role, subject, sum_x / n, tuple(members)))
    if is_listed:
        spread: Expr = given("deviations", weighted_sum([(x - mean) ** TWO for x in values]), *subject)
    else:
        spread = given("squares", moments.squares[position], *subject) - sum_x**TWO / n
    variance = spread / divisor
    return _normal(problem, subject, mean, variance + epsilon if epsilon else variance, rational(n))


def variance_divisor(problem: Problem, n: Step) -> Expr:
    """n or n − 1, by the problem's convention. Raises an InputError if the class has too few values for it."""
    is_sample, (label, feature) = problem.conventions.variance == "sample", n.subject
    if rational(n) <= (1 if is_sample else 0):
        key = "too_few_values" if rational(n) else "no_values"
        raise input_error(problem.source, key, label=label, known=rational(n), feature=feature)
    return n - ONE if is_sample else n


def rows_behind(problem: Problem, label: str, feature: str) -> dict[int, DataRow]:
    """A class's rows that know a feature, by position. Empty if the table is too long for the model to keep."""
    rows = enumerate(problem.model.rows or ())
    return {index: row for index, row in rows if row.label == label and row.observed[feature] is not None}


def _normal(
    problem: Problem,
    subject: tuple[str, str],
    mean: Step,
    spread: Expr,
    count: Rational | None,
    stated: StatedGaussian | None = None,
) -> Normal:
    """Finish a distribution: apply the floor of the variance, take its root, and round if the problem says so."""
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
        raise input_error(problem.source, key, label=subject[0], feature=subject[1])
    return Normal(mean, variance, sd, count, stated)


def epsilon_of(problem: Problem) -> Step | None:
    """What scikit-learn adds to every variance: a share of the largest variance of a whole column."""
    if not problem.conventions.variance_smoothing:
        return None
    return given("epsilon", problem.conventions.variance_smoothing * problem.model.largest_variance)


def with_weka_floor(problem: Problem, moments: Moments, position: int) -> Problem:
    """Weka gives a class with no spread, even one of a single row, a deviation of a sixth of the column's precision."""
    conventions = problem.conventions
    has_own_remedy = conventions.variance_floor or conventions.variance_smoothing
    if conventions.preset != "weka" or has_own_remedy or not moments.precision or not moments.is_flat(position):
        return problem
    floor = (moments.precision * _WEKA_FLOOR) ** 2
    return replace(problem, conventions=conventions.but(variance="population", variance_floor=floor))
