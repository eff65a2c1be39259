"""One problem under each preset, with each difference traced to its convention."""

from dataclasses import dataclass, replace
from typing import Any

from nbexplain.base.errors import InputError, require
from nbexplain.exact.order import compare
from nbexplain.problem.assignment import Assignment
from nbexplain.problem.conventions import PRESETS, Conventions
from nbexplain.problem.parts import Part
from nbexplain.problem.problem import Problem
from nbexplain.solver.question_type import QuestionTypes
from nbexplain.solver.sheet import Sheet
from nbexplain.solver.solve import solve
from nbexplain.solver.workbook import Workbook, WorkedPart, work

_PRESET_KEYS = {"m", "p", *(key for preset in PRESETS.values() for key in preset)}  # the conventions that presets set


@dataclass(frozen=True)
class ConventionChange:
    """One convention, set on top of those before it."""

    key: str
    value: Any
    sheet: Sheet | None  # None if the problem has no answer at this stage
    moves_figures: bool
    moves_class: bool


@dataclass(frozen=True)
class PresetResult:
    """A problem's sheet under one preset, or the error that the preset gives."""

    preset: str  # or "stated", for the problem's own conventions
    sheet: Sheet | None
    error: InputError | None
    changes: list[ConventionChange]  # that lead here from the textbook's conventions


def compare_parts(
    assignment: Assignment, question_types: QuestionTypes
) -> tuple[Workbook, dict[WorkedPart, list[PresetResult]]]:
    """The assignment under the first conventions that answer it, and the results of each part that has a query."""
    results: dict[str, list[PresetResult]] = {}  # by the part's label, within the problem that is being worked
    by_part: dict[Part, list[PresetResult]] = {}

    def first_answer(part: Part, after: Sheet | None) -> Sheet:
        assert part.problem
        earlier = [] if part.after is None else results[part.after]
        by_part[part] = results[part.label] = _under_each_preset(part.problem, earlier)
        return next(result.sheet for result in by_part[part] if result.sheet)

    workbook = work(assignment, question_types, first_answer)
    return workbook, {part: by_part[part.part] for part in workbook.parts if part.classifies}


def _under_each_preset(problem: Problem, earlier: list[PresetResult]) -> list[PresetResult]:
    """The textbook comes first. Conventions that no preset sets stay as the problem has them.

    An update starts from the `earlier` part's result under the same preset.
    """
    require(not problem.unknowns, problem.source, "question_needs_numbers")
    stated = problem.conventions
    textbook = stated.but(preset="textbook", **{key: getattr(Conventions(), key) for key in _PRESET_KEYS})
    presets = {name: textbook.but(preset=name, **settings) for name, settings in PRESETS.items()}
    if stated not in presets.values():
        presets["stated"] = stated
    starts = {result.preset: result.sheet for result in earlier if result.sheet and result.sheet.posteriors}
    results = []
    for name, conventions in presets.items():
        after = starts.get(name) or next(iter(starts.values()), None)
        changes = _changes(problem, textbook.but(preset=conventions.preset), conventions, after)
        results.append(PresetResult(name, *_try_solving(problem, conventions, after), changes))
    if not any(result.sheet for result in results):
        assert results[0].error
        raise results[0].error
    return results


def _try_solving(
    problem: Problem, conventions: Conventions, after: Sheet | None
) -> tuple[Sheet | None, InputError | None]:
    try:
        return solve(replace(problem, conventions=conventions), after), None
    except InputError as error:
        return None, error


def _changes(problem: Problem, current: Conventions, goal: Conventions, after: Sheet | None) -> list[ConventionChange]:
    """Go from some conventions to others, one key at a time."""
    changes = []
    old, _ = _try_solving(problem, current, after)
    for key in Conventions.__struct_fields__:
        value = getattr(goal, key)
        if key in _PRESET_KEYS and value != getattr(current, key):
            current = current.but(**{key: value})
            new, _ = _try_solving(problem, current, after)
            moves_class = bool(old and new and old.prediction != new.prediction)
            changes.append(ConventionChange(key, value, new, not _same_scores(old, new), moves_class))
            old = new
    return changes


def _same_scores(old: Sheet | None, new: Sheet | None) -> bool:
    if old is None or new is None:
        return old is new
    return not any(map(compare, old.scores, new.scores))
