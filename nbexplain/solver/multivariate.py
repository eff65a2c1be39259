"""The factor of Gaussian columns that are modelled together: means, covariances and one density."""

from dataclasses import dataclass
from itertools import combinations_with_replacement

from nbexplain.base.errors import fault, listing, require
from nbexplain.exact.closed import rational
from nbexplain.exact.expr import (
    ONE,
    PI,
    TWO,
    AtLeast,
    Call,
    Expr,
    Rounded,
    Step,
    Sum,
    number,
    product,
    shown_constant,
    total,
)
from nbexplain.problem.counts import Comoments
from nbexplain.problem.joint import combination
from nbexplain.problem.problem import JointObservation, Problem
from nbexplain.solver.estimates import given
from nbexplain.solver.factor import Factor, Observation
from nbexplain.solver.gaussian import MOST_TERMS, epsilon_of, point_of


@dataclass(frozen=True)
class JointNormal:
    """One class's distribution."""

    means: dict[str, Step]
    covariances: dict[tuple[str, str], Step]  # of each pair, in the order of the columns

    @property
    def steps(self) -> tuple[Step, ...]:
        return *self.means.values(), *self.covariances.values()

    def covariance(self, one: str, other: str) -> Step:
        return self.covariances.get((one, other)) or self.covariances[other, one]


@dataclass(frozen=True)
class MultivariateFactor(Factor):
    normals: list[JointNormal]  # by class
    on_the_way: list[tuple[Step, Step]]  # by class: the determinant, and the squared Mahalanobis distance


def multivariate_factor(problem: Problem, name: str, asked: JointObservation) -> Factor:
    """A column that the query does not know is left out, which is its marginal normal."""
    columns = problem.model.features[name].joint or []
    points = {own: point_of(problem, own, asked.values[own]) for own in map(str, columns) if own in asked.values}
    value = combination([points[column][0] if column in points else "?" for column in columns])
    normals, cells, on_the_way = joint_normals(problem, name), [], []
    for label, normal in zip(problem.model.classes, normals, strict=True):
        gaps = [x - normal.means[column] for column, (_, x) in points.items()]
        matrix = [[normal.covariance(one, other) for other in points] for one in points]
        eliminated = _eliminated(matrix, gaps)
        if eliminated is None:
            raise fault(problem.source, "singular_covariance", label=label, columns=listing(points))
        determinant, distance = _by_hand(matrix, gaps, problem, (label, name), eliminated)
        turn = (TWO * PI) ** number(len(points)) if len(points) > 1 else TWO * PI
        scale = TWO * PI * Call("sqrt", determinant) if len(points) == 2 else Call("sqrt", turn * determinant)
        density = ONE / scale * Call("exp", -(distance / TWO))
        cells.append(problem.shared(Step("likelihood", (label, name, value), density)))
        on_the_way.append((determinant, distance))
    return MultivariateFactor(
        name, "gaussian", [Observation(value)], [[cell] for cell in cells], cells, normals, on_the_way
    )


def _by_hand(
    matrix: list[list[Step]],
    gaps: list[Expr],
    problem: Problem,
    subject: tuple[str, str],
    eliminated: tuple[Expr, Expr],
) -> tuple[Step, Step]:
    """Two columns have the formulas that are used by hand."""
    if len(gaps) != 2:
        determinant = problem.shared(Step("determinant", subject, eliminated[0]))
        return determinant, problem.shared(Step("distance", subject, eliminated[1]))
    ((xx, xy), (_, yy)), (dx, dy) = matrix, gaps
    determinant = problem.shared(Step("determinant", subject, xx * yy - xy**TWO))
    spread = Sum((yy * dx**TWO, -product([TWO, xy, dx, dy]), xx * dy**TWO))
    return determinant, problem.shared(Step("distance", subject, spread / determinant))


def _eliminated(covariances: list[list[Step]], gaps: list[Expr]) -> tuple[Expr, Expr] | None:
    """The determinant and (x − μ)ᵀ Σ⁻¹ (x − μ), by Gaussian elimination. None unless Σ is positive definite."""
    rows: list[list[Expr]] = [[*own, gap] for own, gap in zip(covariances, gaps, strict=True)]
    pivots, squares = [], []
    while rows:
        (pivot, *first), *rest = rows
        if rational(pivot) <= 0:
            return None
        pivots.append(pivot)
        squares.append(first[-1] ** TWO / pivot)
        rows = [
            [shown_constant(own - lead * top / pivot) for own, top in zip(row, first, strict=True)]
            for lead, *row in rest
        ]
    return product(pivots), total(squares)


def joint_normals(problem: Problem, name: str) -> list[JointNormal]:
    known = problem.model.knowledge[name]
    assert isinstance(known, Comoments)
    return [_estimated(problem, name, known, position) for position in range(len(problem.model.classes))]


def _estimated(problem: Problem, name: str, known: Comoments, position: int) -> JointNormal:
    conventions, label, columns = problem.conventions, problem.model.classes[position], list(known.columns)
    n = given("total", known.totals[position], label, name)
    sample = conventions.variance == "sample"
    key = "too_few_values" if rational(n) else "no_values"
    require(rational(n) > (1 if sample else 0), problem.source, key, label=label, known=rational(n), feature=name)
    members = {at: row for at, row in enumerate(problem.model.rows or ()) if row.label == label and row.observed[name]}
    rows, vectors = tuple(members), [list(map(number, row.observed[name])) for row in members.values()]
    is_listed = 0 < len(members) <= MOST_TERMS and all(row.weight == 1 for row in members.values())
    places = conventions.round_parameters

    def parameter(role: str, subject: tuple[str, ...], formula: Expr) -> Step:
        return problem.shared(Step(role, subject, formula if places is None else Rounded(formula, places), rows))

    sums = [
        given("sum", total(own[at] for own in vectors) if is_listed else known.sums[position, at], label, column)
        for at, column in enumerate(columns)
    ]
    means = [parameter("mean", (label, column), own / n) for column, own in zip(columns, sums, strict=True)]
    covariances = {}
    for i, j in combinations_with_replacement(range(len(columns)), 2):
        subject = label, columns[i], columns[j]
        if is_listed and places is None:
            gaps = ((own[i] - means[i], own[j] - means[j]) for own in vectors)
            spread: Expr = given("codeviations", total(x**TWO if i == j else x * y for x, y in gaps), *subject)
        else:
            spread = given("codeviations", number(known.products[position, i, j]) - sums[i] * sums[j] / n, *subject)
        covariance = spread / (n - ONE if sample else n)
        if i == j and (epsilon := epsilon_of(problem)):
            covariance += epsilon
        if i == j and conventions.variance_floor is not None:
            covariance = AtLeast(covariance, given("floor", conventions.variance_floor))
        covariances[columns[i], columns[j]] = parameter("covariance", subject, covariance)
    return JointNormal(dict(zip(columns, means, strict=True)), covariances)
