"""One problem under each preset, with each difference traced to its convention."""

from dataclasses import dataclass, replace
from typing import Any

from nbexplain.base.errors import InputError, require
from nbexplain.exact.order import compare as order
from nbexplain.problem.assignment import Assignment
from nbexplain.problem.conventions import PRESETS, Conventions
from nbexplain.problem.parts import Part
from nbexplain.problem.problem import Problem
from nbexplain.solver.sheet import Sheet
from nbexplain.solver.solve import solve
from nbexplain.solver.workbook import Workbook, WorkedPart, work

_DISPUTED = {"m", "p", *(key for preset in PRESETS.values() for key in preset)}


@dataclass(frozen=True)
class ConventionChange:
    """One convention, set on top of those before it."""

    key: str
    value: Any
    sheet: Sheet | None  # None if the problem has no answer halfway
    moves_figures: bool
    moves_class: bool


@dataclass(frozen=True)
class PresetResult:
    preset: str  # or "stated", for the problem's own conventions
    sheet: Sheet | None
    error: InputError | None
    changes: list[ConventionChange]  # that lead here from the textbook's conventions


def compare_parts(assignment: Assignment) -> tuple[Workbook, dict[WorkedPart, list[PresetResult]]]:
    """The attempts at each part that has a query, and the assignment under the first conventions that answer it."""
    attempts: dict[Part, list[PresetResult]] = {}

    def first_answer(part: Part, after: Sheet | None) -> Sheet:
        assert part.problem
        earlier = next((found for found in attempts.values() if after in [one.sheet for one in found]), None)
        attempts[part] = compare(part.problem, earlier if after else None)
        return next(attempt.sheet for attempt in attempts[part] if attempt.sheet)

    workbook = work(assignment, first_answer)
    return workbook, {part: attempts[part.part] for part in workbook.parts if part.classifies}


def compare(problem: Problem, earlier: list[PresetResult] | None = None) -> list[PresetResult]:
    """The textbook comes first. Conventions that no preset sets stay as the problem has them.

    An update starts from the `earlier` attempt under the same preset.
    """
    require(not problem.unknowns, problem.source, "question_needs_numbers")
    stated = problem.conventions
    plain = stated.but(preset="textbook", **{key: getattr(Conventions(), key) for key in _DISPUTED})
    rivals = {name: plain.but(preset=name, **settings) for name, settings in PRESETS.items()}
    if stated not in rivals.values():
        rivals["stated"] = stated
    starts = {attempt.preset: attempt.sheet for attempt in earlier or () if attempt.sheet and attempt.sheet.posteriors}
    attempts = []
    for name, conventions in rivals.items():
        after = starts.get(name) or next(iter(starts.values()), None)
        changes = _changes(problem, plain.but(preset=conventions.preset), conventions, after)
        attempts.append(PresetResult(name, *_solved(problem, conventions, after), changes))
    if not any(attempt.sheet for attempt in attempts):
        assert attempts[0].error
        raise attempts[0].error
    return attempts


def _solved(problem: Problem, conventions: Conventions, after: Sheet | None) -> tuple[Sheet | None, InputError | None]:
    try:
        return solve(replace(problem, conventions=conventions), after), None
    except InputError as error:
        return None, error


def _changes(problem: Problem, current: Conventions, goal: Conventions, after: Sheet | None) -> list[ConventionChange]:
    changes = []
    old, _ = _solved(problem, current, after)
    for key in Conventions.__struct_fields__:
        if key in _DISPUTED and (value := getattr(goal, key)) != getattr(current, key):
            current = current.but(**{key: value})
            new, _ = _solved(problem, current, after)
            moves_class = bool(old and new and old.prediction != new.prediction)
            changes.append(ConventionChange(key, value, new, not _same_figures(old, new), moves_class))
            old = new
    return changes


def _same_figures(a: Sheet | None, b: Sheet | None) -> bool:
    if a is None or b is None:
        return a is b
    return not any(order(left, right) for left, right in zip(a.scores, b.scores, strict=True))
