"""The base class of the steps of a type of question."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeAlias

from nbexplain.base.errors import Note, Place
from nbexplain.exact.expr import Expr, Step
from nbexplain.solver.choice import Choice
from nbexplain.solver.question_type import Mistake, QuestionType, Subject, Ways
from nbexplain.solver.roles import FurtherStep, Role
from nbexplain.tables.labels import Labels

if TYPE_CHECKING:
    from nbexplain.solver.sheet import Sheet

MistakenFormulas: TypeAlias = dict[Mistake, Ways]


@dataclass(eq=False, repr=False)
class Derived(FurtherStep):
    """A step of a further question that is worked from other steps, perhaps by several routes."""

    shown: Expr | None = None  # an equal formula that reads better
    others: tuple[Expr, ...] = ()  # equal formulas that a student may use instead
    equations: tuple[Expr, ...] = ()  # formulas in an unknown that are 0 at the step's value
    also_right: int | None = None  # a right answer that is not its value, such as the next whole number


def other_formulas(step: Step) -> tuple[Expr, ...]:
    return step.others if isinstance(step, Derived) else ()


def also_right(step: Step) -> int | None:
    return step.also_right if isinstance(step, Derived) else None


class QuestionSteps(ABC):
    """The answers to one type of question on one sheet. Each is worked out when it is first asked for."""

    def __init__(self, question_type: QuestionType, sheet: "Sheet") -> None:
        self.question_type = question_type
        self.sheet = sheet
        self.problem = sheet.problem
        self.model = sheet.problem.model
        self.notes: list[Note] = []
        self._answers: dict[tuple[str, Subject], Step | Choice] = {}
        self._subjects_by_name: dict[str, tuple[Labels, dict[str, Subject]]] = {}

    # What a type must or may define

    @abstractmethod
    def subjects(self, role: str) -> Iterable[Subject]:
        """Every subject that the role has. Raises an InputError if the problem lacks what the role needs."""

    @abstractmethod
    def work(self, role: str, subject: Subject) -> Step | Choice:
        """Make one answer. Raises an InputError if it has no value."""

    def mistaken_formulas(self, step: Step) -> MistakenFormulas:
        """The formula that each mistake puts in the place of the step's own."""
        return {}

    def prerequisites(self, step: Step) -> list[Step]:
        """The steps that a solution shows before this one, although its formula does not use them."""
        return []

    def shape(self) -> Hashable:
        """What every variant of an exam must keep, such as the number of boundaries."""
        return None

    # Making answers

    def role(self, name: str, subject: Subject) -> Role:
        return self.question_type.role(name, subject)

    def derived(
        self, role: str, subject: Subject, formula: Expr, *, shown: Expr | None = None, others: Iterable[Expr] = ()
    ) -> Derived:
        """Make a step, or find the equal one that another part has made."""
        step = Derived(role, subject, formula, shown=shown, others=tuple(others), further_role=self.role(role, subject))
        return self.problem.shared(step)

    def note(self, note: Note) -> None:
        """Add a note, unless it is there already."""
        if str(note) not in map(str, self.notes):
            self.notes.append(note)

    def place(self, role: str, *subject: str) -> Place:
        """Where an error about this answer is said to be."""
        return self.problem.source, step_name(role, subject)

    # Finding answers

    def answer(self, role: str, *subject: str) -> Step | Choice:
        if (role, subject) not in self._answers:
            self._answers[role, subject] = self.work(role, subject)
        return self._answers[role, subject]

    def step(self, role: str, *subject: str) -> Step:
        answer = self.answer(role, *subject)
        assert isinstance(answer, Step)
        return answer

    def names(self, role: str) -> Iterator[str]:
        return (step_name(role, subject) for subject in self.subjects(role))

    def find(self, role: str, typed: str) -> Step | Choice | None:
        """The answer with this whole name, however the name is cased."""
        if role not in self._subjects_by_name:
            subjects = {step_name(role, subject): subject for subject in self.subjects(role)}
            self._subjects_by_name[role] = Labels(subjects, case_sensitive=True), subjects
        names, subjects = self._subjects_by_name[role]
        name = names.find(typed)
        return None if name is None else self.answer(role, *subjects[name])


def step_name(role: str, subject: Subject) -> str:
    return ".".join((role, *subject))
