"""Formulas in unknowns: which unknowns they have, and the points at which they are tried."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields, replace
from functools import cache
from itertools import islice, product
from typing import Any, TypeAlias

from sympy import Rational

from nbexplain.exact.closed import rational_or_none
from nbexplain.exact.expr import Expr, Free, Number, Step, Unknown, is_symbolic, references
from nbexplain.exact.interval import Interval, enclose

Point: TypeAlias = dict[Unknown, Rational]

# Awkward on purpose: two different formulas often agree at 1/2, 1 or 2.
# There is an entry for each trial: a share of a closed range, a distance from one end, and a whole distance.
_SHARES = [Rational(*pair) for pair in [(3, 11), (5, 7), (2, 23), (17, 31), (38, 41), (16, 37), (9, 53)]]
_DISTANCES = [Rational(*pair) for pair in [(3, 7), (11, 5), (17, 13), (2, 19), (53, 11), (9, 23), (101, 29)]]
_WHOLE_DISTANCES = [3, 1, 6, 2, 9, 0, 4]
_FAR = 1000  # stands in for a missing end of a range
_MOST_CORNERS = 64
TRIALS = len(_SHARES)


@cache
def declare_unknown(
    name: str, low: Rational | None = None, high: Rational | None = None, *, whole: bool = False
) -> Unknown:
    """An unknown. Equal declarations give one object, so that parts share the steps that depend on it."""
    return Unknown("unknown", (name,), Free(), low=low, high=high, whole=whole)


def unknowns_in(*exprs: Expr) -> list[Unknown]:
    """The unknowns that the expressions depend on, in the order of their letters."""
    steps = {step for expr in exprs for step in references(expr) if step.symbolic}
    unknowns = {source for step in steps for source in (step, *step.sources) if isinstance(source, Unknown)}
    return sorted(unknowns, key=lambda unknown: unknown.letter)


def _trial_value(unknown: Unknown, trial: int) -> Rational:
    low, high, index = unknown.low, unknown.high, trial % TRIALS
    if low is not None and high is not None:
        return low + (_WHOLE_DISTANCES[index] % (high - low + 1) if unknown.whole else _SHARES[index] * (high - low))
    distance = Rational(_WHOLE_DISTANCES[index]) if unknown.whole else _DISTANCES[index]
    if low is not None:
        return low + distance
    return (-1) ** index * distance if high is None else high - distance


def trial_points(unknowns: Sequence[Unknown]) -> list[Point]:
    """Points inside the ranges. No two unknowns move in step, so n cannot pass for k."""
    return [
        {unknown: _trial_value(unknown, trial * (position + 1) + position) for position, unknown in enumerate(unknowns)}
        for trial in range(TRIALS)
    ]


def corners(unknowns: Sequence[Unknown]) -> Iterator[Point]:
    """The points at which each unknown is at an end of its range, or far off where there is no end."""
    for values in islice(product(*map(_ends, unknowns)), _MOST_CORNERS):
        yield dict(zip(unknowns, values, strict=True))


def _ends(unknown: Unknown) -> tuple[Rational, Rational]:
    low = unknown.low if unknown.low is not None else min(unknown.high or 0, 0) - Rational(_FAR)
    high = unknown.high if unknown.high is not None else max(unknown.low or 0, 0) + Rational(_FAR)
    return low, high


def as_changes(point: Point) -> dict[Any, Expr | Interval]:
    """A point in the form that `enclose` takes."""
    return {unknown: Number(value) for unknown, value in point.items()}


def stays_within(expr: Expr, low: Rational | int | None, high: Rational | int | None) -> bool:
    """Whether a formula is from `low` to `high` at the trial points and the corners.

    If it has several unknowns, only some of their values may go together, so one point is enough.
    """
    unknowns = unknowns_in(expr)
    if not unknowns and (exact := rational_or_none(expr)) is not None:
        return (low is None or exact >= low) and (high is None or exact <= high)

    def is_within(point: Point) -> bool:
        try:
            value = enclose(expr, changes=as_changes(point))
        except ArithmeticError:
            return False
        too_low = low is not None and value.below(Interval.around(Rational(low)))
        return not (too_low or (high is not None and Interval.around(Rational(high)).below(value)))

    results = map(is_within, [*trial_points(unknowns), *corners(unknowns)] if unknowns else [{}])
    return all(results) if len(unknowns) <= 1 else any(results)


def substitute(expr: Expr, values: Mapping[Any, Expr]) -> Expr:
    """An expression with values for some leaves. Steps in unknowns are written out, and the others stay steps."""
    if expr in values:
        return values[expr]
    if isinstance(expr, Step):
        return substitute(expr.formula, values) if is_symbolic(expr) and not isinstance(expr, Unknown) else expr
    node: Any = expr
    changed: dict[str, Any] = {}
    for field in fields(node) if hasattr(node, "__dataclass_fields__") else ():
        part = getattr(node, field.name)
        if isinstance(part, Expr):
            changed[field.name] = substitute(part, values)
        elif isinstance(part, tuple):
            changed[field.name] = tuple(substitute(operand, values) for operand in part)
    return replace(node, **changed) if changed else expr
