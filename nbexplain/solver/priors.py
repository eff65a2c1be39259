"""P(C): counted, smoothed, uniform, stated, or what the other classes leave."""

from sympy import Rational

from nbexplain.errors import InputError, listing
from nbexplain.exact.closed import rational
from nbexplain.exact.decimals import significant
from nbexplain.exact.expr import ONE, Step, Sum, total
from nbexplain.problem.problem import Problem
from nbexplain.problem.schema import require
from nbexplain.solver.estimates import Frequency, given, lidstone

TOLERANCE = Rational(2, 100)  # by which stated probabilities may miss 1, as rounded ones do


def priors(problem: Problem) -> list[Step]:
    model = problem.model
    if problem.conventions.priors == "uniform":
        return [Step("prior", (label,), ONE / given("classes", len(model.classes))) for label in model.classes]
    steps = {label: Step("prior", (label,), prior) for label, prior in model.priors.items()}
    rest = [label for label in model.classes if label not in steps]
    if len(rest) == 1 and (steps or (model.sizes is None and problem.evidence is None)):
        steps[rest[0]] = Step("prior", (rest[0],), Sum((ONE, *(-step for step in steps.values()))) if steps else ONE)
        require(rational(steps[rest[0]]) >= 0, problem.source, "the stated priors add up to more than 1. Correct them.")
    elif rest:
        steps = _counted(problem, rest) | steps
    return [steps[label] for label in model.classes]


def shortfall(problem: Problem, steps: list[Step]) -> Rational:
    """How far the priors fall below 1. Far is an error, unless the evidence is given and classes may be left out."""
    added = total(steps)
    miss = 1 - rational(added)
    if miss < -TOLERANCE or (miss > TOLERANCE and problem.evidence is None):
        remedy = "Correct them" + (", add the missing class, or give the evidence P(X)." if miss > 0 else ".")
        raise InputError(f"{problem.source}: the priors add up to {significant(added, 6).trimmed()}, not 1. {remedy}")
    return miss


def _counted(problem: Problem, wanted: list[str]) -> dict[str, Step]:
    model, alpha = problem.model, problem.conventions.alpha
    if model.sizes is None:
        remedy = "Give each class a prior (one may leave it out and take the rest), or give each a count."
        raise InputError(f"{problem.source}: there is no prior for {listing(wanted)}. {remedy}")
    rows, classes = given("rows", model.sizes.sum()), given("classes", len(model.classes))
    require(rational(rows) > 0, problem.source, "the classes count no rows at all. Give counts or weights above 0.")
    steps: dict[str, Step] = {}
    for label, size in zip(model.classes, model.sizes, strict=True):
        members = tuple(at for at, row in enumerate(model.rows or ()) if row.label == label)
        count = given("class_rows", size, label, rows=members)
        smoothed = problem.conventions.smooth_prior and alpha
        formula = lidstone(count, rows, classes, given("alpha", alpha)) if smoothed else count / rows
        steps[label] = Frequency("prior", (label,), formula, members, count=count, total=rows, values=classes)
    return steps
