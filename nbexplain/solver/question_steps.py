"""What every kind of question has: its answers on one sheet, found by name and worked out when first asked for."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, TypeAlias

from nbexplain.base.errors import Note, Place
from nbexplain.exact.expr import Expr, Step
from nbexplain.solver.choice import Choice
from nbexplain.tables.labels import Labels

if TYPE_CHECKING:
    from nbexplain.solver.sheet import Sheet

Subject: TypeAlias = tuple[str, ...]
Mistakes: TypeAlias = dict[str, dict[Hashable, Expr]]  # by name, and then by the way in which it is made

# The mistakes that only these questions allow. Each kind's `mistakes` gives their formulas.
MISTAKES = (
    "odds-reversed",
    "probability-as-odds",
    "priors-as-weights",
    "best-class-only",
    "all-entries",
    "one-class-parameters",
    "no-prior-parameters",
    "independence-assumed",
    "precision-for-recall",
    "confusion-transposed",
    "arithmetic-mean",
    "error-for-accuracy",
    "loss-ignored",
    "other-boundary",
)


@dataclass(eq=False, repr=False)
class Derived(Step):
    shown: Expr | None = None  # an equal formula that reads better
    others: tuple[Expr, ...] = ()  # equal formulas that a student may go by instead
    equations: tuple[Expr, ...] = ()  # formulas in an unknown that it is a root of
    also_right: int | None = None  # another way to answer, which is not its value


def other_formulas(step: Step) -> tuple[Expr, ...]:
    return step.others if isinstance(step, Derived) else ()


def also_right(step: Step) -> int | None:
    return step.also_right if isinstance(step, Derived) else None


class QuestionSteps:
    uses_every_feature: ClassVar[bool] = False  # and not only those of the query

    def __init__(self, sheet: "Sheet") -> None:
        self.sheet = sheet
        self.problem = sheet.problem
        self.model = sheet.problem.model
        self.notes: list[Note] = []
        self._answers: dict[tuple[str, Subject], Step | Choice] = {}
        self._subjects: dict[str, tuple[Labels, dict[str, Subject]]] = {}

    def subjects(self, role: str) -> Iterable[Subject]:
        """What follows the role in each name. An InputError says what the problem lacks for any of them."""
        raise NotImplementedError

    def work(self, role: str, subject: Subject) -> Step | Choice:
        """An InputError says why this one has no value."""
        raise NotImplementedError

    def mistakes(self, step: Step) -> Mistakes:
        return {}

    def shown_first(self, step: Step) -> list[Step]:
        """The steps that its telling starts from, where its formula does not use them."""
        return []

    def answer(self, role: str, *subject: str) -> Step | Choice:
        if (role, subject) not in self._answers:
            self._answers[role, subject] = self.work(role, subject)
        return self._answers[role, subject]

    def step(self, role: str, *subject: str) -> Step:
        found = self.answer(role, *subject)
        assert isinstance(found, Step)
        return found

    def names(self, role: str) -> Iterator[str]:
        return (".".join((role, *subject)) for subject in self.subjects(role))

    def find(self, role: str, name: str) -> Step | Choice | None:
        if role not in self._subjects:
            named = {".".join((role, *subject)): subject for subject in self.subjects(role)}
            self._subjects[role] = Labels(named, case_sensitive=True), named
        names, subjects = self._subjects[role]
        return None if (found := names.find(name)) is None else self.answer(role, *subjects[found])

    def derived(
        self, role: str, subject: Subject, formula: Expr, *, shown: Expr | None = None, others: Iterable[Expr] = ()
    ) -> Step:
        return self.problem.shared(Derived(role, subject, formula, shown=shown, others=tuple(others)))

    def note(self, note: Note) -> None:
        """Once, however often the step is looked up."""
        if str(note) not in map(str, self.notes):
            self.notes.append(note)

    def place(self, role: str, *subject: str) -> Place:
        return self.problem.source, ".".join((role, *subject))

    def position(self, label: str) -> int:
        return self.model.classes.position(label) or 0
