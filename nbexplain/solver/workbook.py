"""A worked assignment: a sheet for each part, and one name for everything that can be asked."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeAlias

from nbexplain.base.errors import InputError, Note, Place, fault, require, unknown_name
from nbexplain.exact.expr import Step
from nbexplain.problem.assignment import Assignment, Prose
from nbexplain.problem.parts import Exercise, Part
from nbexplain.solver.choice import Choice
from nbexplain.solver.patterns import Named, estimates, further_names, named_by, usual_steps, wildcard
from nbexplain.solver.roles import ROLES, role_of
from nbexplain.solver.sheet import Sheet
from nbexplain.solver.solve import solve
from nbexplain.tables.labels import fold

Solver: TypeAlias = Callable[[Part, Sheet | None], Sheet]  # of a part, after the sheet that it updates
_EVALUATED = ("confusion.*", "accuracy")  # what `evaluate` asks, if nothing else is
_RESERVED = {name for name, role in ROLES.items() if not role.is_given}  # as the labels of parts


@dataclass(frozen=True)
class Askable:
    """A step, a choice, or with neither, an open question."""

    name: str  # in full: 2.b.score.No
    part: "WorkedPart"
    what: Step | Choice | None

    @property
    def step(self) -> Step | None:
        return self.what if isinstance(self.what, Step) else None

    @property
    def choice(self) -> Choice | None:
        return self.what if isinstance(self.what, Choice) else None


class WorkedPart:
    def __init__(self, part: Part, number: int | None, sheet: Sheet | None, before: "WorkedPart | None") -> None:
        self.part = part
        self.number = number  # of its exercise
        self.sheet = sheet
        self.before = before
        self.label = ".".join(filter(None, [str(number or ""), part.label]))  # 2.b
        self.stated: Named = self._stated()  # what `ask` names

    def full_name(self, name: str) -> str:
        return ".".join(filter(None, [self.label, name]))

    @cached_property
    def asked(self) -> list[Askable]:
        if self.part.is_open or self.sheet is None:
            return [self._open_question()]
        return self._askables(self.stated or self._usual(self.sheet))

    @cached_property
    def classifies(self) -> bool:
        """Whether it goes on to the scores, and is not only about the model's estimates."""
        if self.sheet is None or self.part.is_open:
            return False
        if self.sheet.problem.query or not (self.part.label or self.stated):
            return True
        return any(not is_estimate(what) for what in self.stated.values())

    @cached_property
    def named(self) -> Named:
        """What is asked, all that it rests on, and the rest of the working if there is a query."""
        if self.sheet is None or self.part.is_open:
            return {}
        asked = (
            self.stated if self.classifies else {what.name: what for askable in self.asked if (what := askable.what)}
        )
        needed = {source for what in asked.values() if isinstance(what, Step) for source in what.sources}
        needed |= {step for what in asked.values() if isinstance(what, Choice) for step in what.allowed_numbers}
        is_further = any(role_of(what).kind for what in asked.values())
        beyond = [step for step in needed if _is_listed(step, is_further=is_further)]
        own = self.sheet.steps if self.classifies else {prior.name: prior for prior in self.sheet.priors}
        found: Named = {**own, **asked}
        listed = set(found.values())
        # An update rests on an earlier part's steps too, which have the same names as its own.
        beyond = [step for step in beyond if step not in listed and self.sheet.find(step.name) is step]
        found |= {step.name: step for step in sorted(beyond, key=lambda step: step.name)}
        return found | self.sheet.choices if self.classifies else found

    @property
    def notes(self) -> list[Note]:
        if self.sheet is None:
            return []
        notes = [*self.sheet.notes, *(note for kind in self.sheet.kinds.values() for note in kind.notes)]
        return [note for note in notes if self.classifies or note.key != "no_factors"]

    def find(self, name: str) -> Askable | None:
        """By its name within the part. A cell has two names, and goes by the one that it is asked under."""
        if self.part.is_open or self.sheet is None:
            return self._open_question() if fold(name) in ("", "answer") else None
        what = self.sheet.look_up(name)
        return self._askable(what) if what else None

    def matching(self, pattern: str) -> list[Askable]:
        if self.part.is_open or self.sheet is None:
            return [self._open_question()] if pattern in ("", "*") else []
        found = named_by(pattern, self.sheet, self.named)
        named = set(self.named.values())
        kept = (what for what in found.values() if self.classifies or what in named or is_estimate(what))
        return list(dict.fromkeys(map(self._askable, kept)))

    def _askable(self, what: Step | Choice) -> Askable:
        assert self.sheet
        own = self.sheet.name_of(what) if isinstance(what, Step) else what.name
        return Askable(self.full_name(self._stated_names.get(what, own)), self, what)

    @cached_property
    def _stated_names(self) -> dict[Step | Choice, str]:
        return {what: name for name, what in self.stated.items()}

    def _askables(self, named: Named) -> list[Askable]:
        return [Askable(self.full_name(name), self, what) for name, what in named.items()]

    def _open_question(self) -> Askable:
        return Askable(self.label or "answer", self, None)

    def _stated(self) -> Named:
        if self.sheet is None or self.part.is_open:
            return {}
        problem = self.sheet.problem
        patterns = self.part.ask or (_EVALUATED if problem.evaluation and not problem.query else ())
        if not patterns:
            return {}
        named: Named = {**self.sheet.steps, **self.sheet.choices}
        found: dict[Step | Choice, str] = {}
        for pattern in patterns:
            matches = named_by(pattern, self.sheet, named, whole_tables=True)
            if not matches and not (fold(pattern) == "boundary.*" and len(patterns) > 1):  # there may be none
                raise self._asks_nothing(pattern, named)
            for name, what in matches.items():
                found.setdefault(what, name)
        return {name: what for what, name in found.items()}

    def _asks_nothing(self, pattern: str, named: Named) -> InputError:
        assert self.sheet
        place, role = (self.part.source, "ask"), fold(pattern).partition(".")[0]
        if role in ("posterior", "prediction") and not self.sheet.choices and self.sheet.outcome == "undefined":
            return fault(place, "ask_undefined", pattern=pattern)
        if role in ("risk", "decision") and not self.sheet.problem.loss:
            return fault(place, "ask_needs_loss", pattern=pattern)
        if role in ("prediction", "decision") and self.sheet.unknowns:
            return fault(place, "ask_depends", pattern=pattern)
        further = [name for name, own in ROLES.items() if own.kind]
        return unknown_name(place, "step", pattern, further_names(pattern, self.sheet) or [*named, *further])

    def _usual(self, sheet: Sheet) -> Named:
        usual = usual_steps(sheet) if self.classifies else estimates(sheet)
        require(usual, self.part.source, "asks_nothing")
        done = {_identity(askable.what) for part in self.earlier() for askable in part.asked}
        return {name: what for name, what in usual.items() if _identity(what) not in done} or usual

    def earlier(self) -> Iterator["WorkedPart"]:
        """The parts of its exercise that come before it, the nearest first."""
        part = self.before
        while part:
            yield part
            part = part.before


def _identity(what: Step | Choice | None) -> object:
    return tuple(what.allowed_numbers) if isinstance(what, Choice) else what


def _is_listed(step: Step, *, is_further: bool) -> bool:
    """Of a step that an asked one rests on."""
    role = role_of(step)
    return step.role != "exact_mean" and (role.is_parameter or (is_further and not role.is_given))


def is_estimate(what: Step | Choice) -> bool:
    """Whether it is about the model, and no query."""
    if role_of(what).kind:
        return not role_of(what).needs_query
    return isinstance(what, Step) and (what.role == "prior" or len(what.subject) > 1)


@dataclass(frozen=True, eq=False)
class WorkedExercise:
    exercise: Exercise
    number: int | None
    parts: list[WorkedPart]

    @property
    def sheets(self) -> list[Sheet]:
        return [part.sheet for part in self.parts if part.sheet]


@dataclass(frozen=True, eq=False)
class Workbook:
    assignment: Assignment
    items: list[WorkedExercise | Prose]

    @staticmethod
    def of(sheet: Sheet) -> "Workbook":
        exercise = Exercise.of(sheet.problem)
        worked = WorkedExercise(exercise, None, [WorkedPart(exercise.parts[0], None, sheet, None)])
        return Workbook(Assignment.of(exercise), [worked])

    @cached_property
    def exercises(self) -> list[WorkedExercise]:
        return [item for item in self.items if isinstance(item, WorkedExercise)]

    @cached_property
    def parts(self) -> list[WorkedPart]:
        return [part for exercise in self.exercises for part in exercise.parts]

    @property
    def lone(self) -> Sheet | None:
        """The one sheet of a problem that has no parts and is in no assignment."""
        return self.parts[0].sheet if self.parts and not self.parts[0].label else None

    @property
    def inputs(self) -> tuple[Path, ...]:
        return self.assignment.inputs

    @cached_property
    def _by_label(self) -> dict[str, WorkedPart]:
        return {fold(part.label): part for part in self.parts}

    def find(self, name: str) -> Askable | None:
        segments = name.split(".")
        for length in (2, 1, 0):
            part = self._by_label.get(".".join(map(fold, segments[:length])))
            if part and (found := part.find(".".join(segments[length:]))):
                return found
        return None

    def no_such_step(self, typed: str, place: Place) -> InputError:
        return no_such_step(self.parts, typed, place)


def matching(parts: Sequence[WorkedPart], pattern: str, place: Place) -> list[Askable]:
    """A pattern may start with a part's label, with or without its problem's number, or else is tried in every part."""
    found = [askable for part in parts for rest in _after_label(part, pattern) for askable in part.matching(rest)]
    if not found:
        found = [askable for part in parts if not part.part.is_open for askable in part.matching(pattern)]
    if not found:
        wild = wildcard(pattern)
        found = [askable for part in parts for askable in part.matching("*") if wild.fullmatch(fold(askable.name))]
    if not found:
        raise no_such_step(parts, pattern, place)
    return list(dict.fromkeys(found))


def _after_label(part: WorkedPart, pattern: str) -> Iterator[str]:
    for label in dict.fromkeys(filter(None, [part.label, part.part.label, str(part.number or "")])):
        if fold(pattern) == fold(label) and part.part.is_open:
            yield ""
        elif fold(pattern).startswith(fold(label) + "."):
            yield pattern.split(".", label.count(".") + 1)[-1]


def no_such_step(parts: Iterable[WorkedPart], typed: str, place: Place) -> InputError:
    return unknown_name(place, "step", typed, [askable.name for part in parts for askable in part.matching("*")])


def _solved(part: Part, after: Sheet | None) -> Sheet:
    assert part.problem
    return solve(part.problem, after)


def work(assignment: Assignment, solver: Solver = _solved) -> Workbook:
    items: list[WorkedExercise | Prose] = []
    number = 0
    for item in assignment.items:
        if isinstance(item, Exercise):
            number += 1
            items.append(work_exercise(item, number if assignment.is_numbered else None, solver))
        else:
            items.append(item)
    return Workbook(assignment, items)


def work_exercise(exercise: Exercise, number: int | None = None, solver: Solver = _solved) -> WorkedExercise:
    parts: dict[str, WorkedPart] = {}
    before = None
    for part in exercise.parts:
        require(fold(part.label) not in _RESERVED, part.source, "part_label")
        sheet = None
        if part.problem:
            sheet = solver(part, None if part.after is None else _updated(part, parts[part.after]))
        parts[part.label] = before = WorkedPart(part, number, sheet, before)
    return WorkedExercise(exercise, number, list(parts.values()))


def _updated(part: Part, earlier: WorkedPart) -> Sheet:
    assert part.problem
    if not (earlier.sheet and earlier.sheet.problem.query and earlier.sheet.posteriors):
        raise fault(part.source, "after_no_posteriors", part=earlier.part.label)
    same = list(earlier.sheet.classes) == list(part.problem.model.classes)
    require(same, part.source, "after_other_classes", part=earlier.part.label)
    return earlier.sheet
