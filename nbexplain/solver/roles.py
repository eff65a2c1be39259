"""What each kind of step is: whom it is about, what it can be worth, and how it is written."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from nbexplain.exact.expr import Step

Range: TypeAlias = Literal[
    "probability", "likelihood", "logarithm", "positive", "real"
]  # a likelihood may be a density


@dataclass(frozen=True)
class Role:
    """In a symbol, _ lowers what follows, and report/symbols.py fills in each {place}."""

    symbol: str
    subject: tuple[str, ...] = ()  # what the parts of its name are
    range: Range = "positive"
    is_usual: bool = False  # an exercise asks for it, unless it says otherwise
    is_given: bool = False  # the problem hands it to us, so it has no name and no equation of its own
    is_parameter: bool = False  # of a distribution: it is written in decimals, and says whose it is
    has_unit: bool = False


def _given(symbol: str, *subject: str) -> Role:
    return Role(symbol, subject, is_given=True)


def _parameter(symbol: str, range: Range, *, is_usual: bool = False) -> Role:
    return Role(symbol, ("class", "feature"), range, is_usual=is_usual, is_parameter=True, has_unit=True)


ROLES = {
    "prior": Role("P({class})", ("class",), "probability", is_usual=True),
    "exact_mean": _parameter("μ", "real"),
    "mean": _parameter("μ", "real", is_usual=True),
    "variance": _parameter("σ²", "positive"),
    "sd": _parameter("σ", "positive", is_usual=True),
    "likelihood": Role("f({observed}∣{class})", ("class", "feature", "value"), "likelihood"),
    "rest": Role("R", ("class", "feature"), "likelihood"),
    "score": Role("f(X∣{class})·P({class})", ("class",), "likelihood", is_usual=True),
    "log_score": Role("ln(f(X∣{class})·P({class}))", ("class",), "logarithm"),
    "evidence": Role("f(X)", (), "likelihood"),
    "posterior": Role("P({class}∣X)", ("class",), "probability", is_usual=True),
    "risk": Role("R({decision}∣X)", ("decision",), "real", is_usual=True, has_unit=True),
    "count": _given("k", "class", "feature"),
    "total": _given("n", "class", "feature"),
    "values": _given("M", "feature"),
    "alpha": _given("α"),
    "m": _given("m"),
    "p": _given("p"),
    "rows": _given("N"),
    "classes": _given("K"),
    "class_rows": _given("N_C", "class"),
    "x": _given("x", "feature"),
    "sum": _given("Σx", "class", "feature"),
    "squares": _given("Σx²", "class", "feature"),
    "deviations": _given("Σ(x−μ)²", "class", "feature"),
    "epsilon": _given("ε"),
    "floor": _given("σ_min²"),
    "stated_sd": _given("σ", "class", "feature"),
}


def role_of(step: Step) -> Role:
    """KeyError for a role that is not in the table, which would otherwise be printed and marked as some other."""
    return ROLES[step.role]


def class_of(step: Step) -> str | None:
    return step.subject[0] if role_of(step).subject[:1] == ("class",) else None


def feature_of(step: Step) -> str | None:
    return dict(zip(role_of(step).subject, step.subject, strict=False)).get("feature")


def is_density(step: Step) -> bool:
    """Whether a likelihood, a score or an evidence has a numeric observation among its own factors."""
    return any(
        source.role == "x" or (role_of(source).range == "likelihood" and is_density(source)) for source in step.inputs
    )
