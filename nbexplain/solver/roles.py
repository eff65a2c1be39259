"""What each kind of step is: whom it is about, what it can be worth, and how it is written."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

from nbexplain.exact.expr import Constant, Step, Unknown
from nbexplain.solver.choice import Choice

Range: TypeAlias = Literal[
    "probability", "likelihood", "logarithm", "positive", "real", "count"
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
    odds: bool = False  # it may be typed as 7:5
    kind: str = ""  # its module in solver/questions/ and in report/story/questions/
    needs_query: bool = True
    longer: "Role | None" = None  # what it is with one more part to its name

    @property
    def whole(self) -> bool:
        return self.range == "count"


def _given(symbol: str, *subject: str) -> Role:
    return Role(symbol, subject, is_given=True)


def _parameter(symbol: str, range: Range, *, is_usual: bool = False) -> Role:
    return Role(symbol, ("class", "feature"), range, is_usual=is_usual, is_parameter=True, has_unit=True)


def _kind(module: str, *, needs_query: bool = True, **roles: Role) -> dict[str, Role]:
    def placed(role: Role) -> Role:
        return replace(role, kind=module, needs_query=needs_query, longer=role.longer and placed(role.longer))

    return {name: placed(role) for name, role in roles.items()}


def _odds(symbol: str, range: Range = "positive") -> Role:
    """Against all the rest, or against one rival."""
    against_one = Role(
        symbol.replace("{class}", "{class}:{rival}"), ("class", "rival"), range, odds=range == "positive"
    )
    return replace(against_one, symbol=symbol, subject=("class",), longer=against_one)


def _or_in_class(symbol: str, in_class: str, range: Range = "probability") -> Role:
    return Role(symbol, (), range, has_unit=range == "real", longer=Role(in_class, ("class",), range))


ROLES = {
    "prior": Role("P({class})", ("class",), "probability", is_usual=True),
    "exact_mean": _parameter("μ", "real"),
    "mean": _parameter("μ", "real", is_usual=True),
    "variance": _parameter("σ²", "positive"),
    "sd": _parameter("σ", "positive", is_usual=True),
    "covariance": Role(
        "σ_{class}({feature},{other})",
        ("class", "feature", "other"),
        "real",
        is_usual=True,
        is_parameter=True,
        has_unit=True,
    ),
    "determinant": Role("{det}({matrix}_{class})", ("class", "feature"), is_parameter=True),
    "distance": Role("D_{class}²", ("class", "feature"), is_parameter=True),
    "likelihood": Role("f({observed}∣{class})", ("class", "feature", "value"), "likelihood"),
    "rest": Role("R", ("class", "feature"), "likelihood"),
    "score": Role("f(X∣{class})·P({class})", ("class",), "likelihood", is_usual=True),
    "log_score": Role("ln(f(X∣{class})·P({class}))", ("class",), "logarithm"),
    "evidence": Role("f(X)", (), "likelihood"),
    "posterior": Role("P({class}∣X)", ("class",), "probability", is_usual=True),
    "risk": Role("R({decision}∣X)", ("decision",), "real", is_usual=True, has_unit=True),
    "prediction": Role(""),  # a label has no symbol
    "decision": Role(""),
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
    "codeviations": _given("Σ(x−μ_x)(y−μ_y)", "class", "feature", "other"),
    "unknown": _given("{letter}", "letter"),
    "constant": _given("c"),
    "indicator": _given("I", "number", "rival"),
    **_kind(
        "odds",
        odds=_odds("O({class}∣X)"),
        log_odds=_odds("ln O({class}∣X)", "real"),
        bayes_factor=Role("B({class}:{rival})", ("class", "rival"), odds=True),
    ),
    **_kind("odds", needs_query=False, prior_odds=_odds("O({class})")),
    **_kind("predictive", next=Role("P({observed}∣X)", ("feature", "value"), "probability")),
    **_kind("parameters", needs_query=False, parameters=Role("d_{model}", ("model",), "count", has_unit=True)),
    **_kind(
        "dependence",
        joint=_or_in_class("P_{counted}(X)", "P_{counted}(X∣{class})"),
        marginal=Role("P({observed})", ("feature",), "probability"),
        marginals=_or_in_class("ΠP(x_i)", "ΠP(x_i∣{class})"),
        independent=_or_in_class("", ""),
    ),
    **_kind(
        "evaluation",
        needs_query=False,
        predicted=Role("", ("number",)),
        confusion=Role("n({class}→{rival})", ("class", "rival"), "count", has_unit=True),
        accuracy=Role("{accuracy}", (), "probability"),
        precision=Role("{precision}({class})", ("class",), "probability"),
        recall=Role("{recall}({class})", ("class",), "probability"),
        f1=Role("F_1({class})", ("class",), "probability"),
    ),
    **_kind(
        "boundaries",
        boundaries=Role("{boundaries}", (), "count", has_unit=True),
        boundary=Role("{unknown}_{number}", ("number",), "real", has_unit=True),
    ),
    **_kind(
        "error",
        needs_query=False,
        error=_or_in_class("P({error})", "P({error}∣{class})"),
        threshold=Role("t_{number}", ("number",), "real", has_unit=True),
        z=Role("z_{number}({class})", ("class", "number"), "real"),
        bayes_risk=_or_in_class("R_B", "R_B({class})", "real"),
        risk_threshold=Role("r_{number}", ("number",), "real", has_unit=True),
        risk_z=Role("z_{number}({class})", ("class", "number"), "real"),
    ),
}


def role_of(step: Step | Choice) -> Role:
    """KeyError for a role that is not in the table, which would otherwise be printed and marked as some other."""
    role = ROLES[step.role]
    return role.longer if role.longer and len(step.subject) > len(role.subject) else role


def worked_inputs(step: Step) -> Iterator[Step]:
    """Its inputs, with those of each nameless constant in its place."""
    waiting, seen = list(step.inputs), set(step.inputs)
    for source in waiting:
        if isinstance(source, Constant):
            waiting += (own for own in source.inputs if own not in seen)
            seen.update(source.inputs)
        else:
            yield source


def is_stated(step: Step) -> bool:
    """Whether the problem gives it, as a number or as a formula in unknowns."""
    return all(isinstance(source, Unknown) for source in step.inputs) and not role_of(step).kind


def class_of(step: Step) -> str | None:
    return step.subject[0] if role_of(step).subject[:1] == ("class",) else None


def feature_of(step: Step) -> str | None:
    places = role_of(step).subject[: len(step.subject)]
    return step.subject[places.index("feature")] if "feature" in places else None


def is_density(step: Step) -> bool:
    """Whether a likelihood, a score or an evidence has a numeric observation among its own factors."""
    return any(
        source.role in ("x", "distance") or (role_of(source).range == "likelihood" and is_density(source))
        for source in step.inputs
    )
