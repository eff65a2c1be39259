"""One problem under each preset, with each difference traced to its convention."""

from dataclasses import dataclass, replace
from typing import Any

from nbexplain.errors import InputError
from nbexplain.exact.order import compare as order
from nbexplain.problem.conventions import PRESETS, Conventions
from nbexplain.problem.problem import Problem
from nbexplain.solver.sheet import Sheet
from nbexplain.solver.solve import solve

_DISPUTED = {"m", "p", *(key for preset in PRESETS.values() for key in preset)}


@dataclass(frozen=True)
class Change:
    """One convention, set on top of those before it."""

    key: str
    value: Any
    sheet: Sheet | None  # None if the problem has no answer halfway
    moves_figures: bool
    moves_class: bool


@dataclass(frozen=True)
class Attempt:
    preset: str  # or "stated", for the problem's own conventions
    sheet: Sheet | None
    error: str | None
    changes: list[Change]  # that lead here from the textbook's conventions


def compare(problem: Problem) -> list[Attempt]:
    """The textbook comes first. Conventions that no preset sets stay as the problem has them."""
    stated = problem.conventions
    plain = stated.but(preset="textbook", **{key: getattr(Conventions(), key) for key in _DISPUTED})
    rivals = {name: plain.but(preset=name, **settings) for name, settings in PRESETS.items()}
    if stated not in rivals.values():
        rivals["stated"] = stated
    attempts = [
        Attempt(name, *_solved(problem, conventions), _changes(problem, plain, conventions))
        for name, conventions in rivals.items()
    ]
    if not any(attempt.sheet for attempt in attempts):
        raise InputError(attempts[0].error)
    return attempts


def _solved(problem: Problem, conventions: Conventions) -> tuple[Sheet | None, str | None]:
    try:
        return solve(replace(problem, conventions=conventions)), None
    except InputError as error:
        return None, str(error)


def _changes(problem: Problem, current: Conventions, goal: Conventions) -> list[Change]:
    changes = []
    before, _ = _solved(problem, current)
    for key in Conventions.__struct_fields__:
        if key in _DISPUTED and (value := getattr(goal, key)) != getattr(current, key):
            current = current.but(**{key: value})
            after, _ = _solved(problem, current)
            moves_class = bool(before and after and before.prediction != after.prediction)
            changes.append(Change(key, value, after, not _same_figures(before, after), moves_class))
            before = after
    return changes


def _same_figures(a: Sheet | None, b: Sheet | None) -> bool:
    if a is None or b is None:
        return a is b
    return not any(order(left, right) for left, right in zip(a.scores, b.scores, strict=True))
