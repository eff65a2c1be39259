"""The variants of one problem. Most random tables make bad questions, so what is at fault is drawn again."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from nbexplain.errors import InputError, Note, Phrase, fault, listing
from nbexplain.exact.decimals import significant
from nbexplain.exact.expr import Step
from nbexplain.exams.collisions import Separation
from nbexplain.exams.constraints import Constraints, Fault
from nbexplain.exams.content import Blueprint, Content
from nbexplain.exams.dice import Aim, Dice
from nbexplain.exams.original import Original
from nbexplain.exams.statements import StatementSampler
from nbexplain.exams.tables import TableSampler
from nbexplain.marking.marker import Marker
from nbexplain.marking.scheme import Scheme
from nbexplain.problem.assignment import Assignment
from nbexplain.problem.draft import Draft
from nbexplain.problem.parts import load_exercise
from nbexplain.solver.roles import role_of
from nbexplain.solver.workbook import Workbook, WorkedExercise, work_exercise

_MOST_REPAIRS = 20  # of one draw of the classes


class Candidate(NamedTuple):
    content: Content
    worked: WorkedExercise
    marker: Marker | None = None  # which has worked out much of what the mistakes give


class Search:
    def __init__(self, original: Original, dice: Dice) -> None:
        self.original = original
        self.settings = original.settings
        self.dice = dice
        self.blueprint = Blueprint(original)
        self.constraints = Constraints(original)
        self.sampler = (
            StatementSampler(original, dice) if original.draft.table is None else TableSampler(original, dice)
        )
        self.separation = Separation([])
        self.failures: Counter[Fault] = Counter()  # since the last success
        self.waived: list[Fault] = []
        self.answers: set[object] = set()  # of the variants found
        self.wanted: Sequence[int] = range(len(original.classes))  # the classes that may win the next one
        self.repairs = _MOST_REPAIRS
        decided = (
            at
            for at, sheet in enumerate(original.written.sheets)
            if sheet.factors
            and sheet.outcome != "partial"
            and not sheet.unknowns
            and not self.constraints.keeps_undefined(sheet)
        )
        self.lead = next(decided, None)  # the sheet whose winners are balanced

    def sound(self) -> Candidate:
        """A variant whose own figures meet the constraints."""
        while True:
            if self.failures.total() >= self.settings.attempts:
                self._give_up()
            if self.repairs >= _MOST_REPAIRS:
                self._start()
            drawn = self.blueprint.filled(self.sampler.data(), self.sampler.observations)
            content = self.blueprint.restored(drawn)
            try:
                worked = self._worked(content)
                plain = self._worked(drawn) if self.original.stand_in.is_needed else worked
            except InputError:
                self._repair([Fault("solvable")])
                continue
            faults = [found for found in self.constraints.of_features(plain) if found not in self.waived]
            faults = faults or [found for found in self.constraints.of_outcomes(worked) if found not in self.waived]
            if not faults:
                return Candidate(content, worked)
            self._repair(faults)

    def _worked(self, content: Content) -> WorkedExercise:
        return work_exercise(load_exercise(Draft(self.original.draft.source, content)), self.original.worked.number)

    def fair(self, count: int, scheme: Scheme) -> Iterator[Candidate]:
        names = [name for part in self.original.written.parts for name in scheme.questions[part.label]]
        self.separation = Separation(names if self.settings.separate_mistakes else [])
        wins: Counter[int | None] = Counter()
        while len(self.answers) < count:
            self.wanted = self._may_win(count, wins)
            content, worked, _ = self.sound()
            workbook = Workbook(Assignment.of(worked.exercise), [worked])
            if not all(_has(workbook, name) for name in names):
                self._repair([Fault("solvable")])
                continue
            marker, winner = Marker(workbook, scheme), self._winner(worked)
            if (answers := _final_answers(marker, names) or repr(content)) in self.answers:
                self._repair([Fault("distinct")])
            elif winner is not None and winner not in self._may_win(count, wins):
                self._repair([Fault("balance")])
            elif blame := self.separation.blame(marker):
                self.failures[Fault("separate_mistakes")] += 1
                self._redraw(blame.features if blame.is_each or not blame.features else self._any_of(blame.features))
            else:
                self.failures.clear()
                self.repairs = _MOST_REPAIRS
                self.answers.add(answers)
                wins[winner] += 1
                yield Candidate(content, worked, marker)

    def notes(self) -> list[Note]:
        steps: dict[str, set[str]] = defaultdict(set)
        for collision in self.separation.found:
            steps[collision.mistake].add(collision.step)
        notes = [Note("inseparable", mistake=name, steps=listing(sorted(steps[name]), 6)) for name in sorted(steps)]
        place = self.original.draft.source
        for waived in self.waived:
            if waived.constraint == "balance":
                notes.append(Note("unbalanced", place=place))
            else:
                notes.append(Note("implausible", place=place, feature=waived.feature or "X"))
        return notes

    def _start(self) -> None:
        spread = min(2.5 + self.failures.total() / 20, 15)
        help = min(1 + self.failures[Fault("balance")] / 5, 5)
        self.sampler.start(Aim(self.dice.choice(self.wanted), self.constraints.planted_zeros(self.dice), spread, help))
        self.separation.forget()
        self.repairs = 0

    def _repair(self, faults: list[Fault]) -> None:
        self.failures[faults[0]] += 1
        features = [found.feature for found in faults if found.feature]
        if features:  # the sampler has tried to avoid these, so the classes may leave no way to
            self.repairs += _MOST_REPAIRS // 5
        queried = [name for name in self.sampler.features if self.original.observed(name)]
        self._redraw(list(dict.fromkeys(features)) or self._any_of(queried))

    def _any_of(self, features: list[str]) -> list[str]:
        """One of them, or none, since the cause may be the classes."""
        return self.dice.choice([[], *([feature] for feature in features)])

    def _redraw(self, features: list[str]) -> None:
        """With no features, everything."""
        if not features or not set(features) <= set(self.sampler.features):
            self.repairs = _MOST_REPAIRS
            return
        self.repairs += 1
        self.separation.forget(features)
        for name in features:
            self.sampler.redraw(name)

    def _winner(self, worked: WorkedExercise) -> int | None:
        if self.lead is None:
            return None
        return self.original.classes.position(worked.sheets[self.lead].prediction[0])

    def _may_win(self, count: int, wins: Counter[int | None]) -> Sequence[int]:
        """Each class gets its share, and the remainder goes one each to those that come first."""
        every_class = range(len(self.original.classes))
        if self.settings.balance is False or self.lead is None or Fault("balance") in self.waived:
            return every_class
        share, remainder = divmod(count, len(every_class))
        spare = remainder > sum(won > share for won in wins.values())
        return [at for at in every_class if wins[at] < share + spare]

    def _give_up(self) -> None:
        """On a constraint that the lecturer has not insisted on, or else on the search."""
        constraints = Counter(found.constraint for found in self.failures.elements())
        name, count = constraints.most_common(1)[0]
        insists = {"balance": self.settings.balance, "plausible": self.settings.plausible}
        optional = [found for found, _ in self.failures.most_common() if insists.get(found.constraint, True) is None]
        # Once one class has run out of tables, its wins fail as repeats and the others' as unbalanced.
        if optional and (name in insists or optional[0].constraint == "balance") and not insists.get(name):
            self.waived.append(optional[0])
            self.failures.clear()
            return
        raise fault(
            self.original.place,
            "search_ended",
            found=len(self.answers),
            failed=count,
            attempts=self.failures.total(),
            name=name,
            remedy=Phrase(f"constraint.{name}"),
        )


def _has(workbook: Workbook, name: str) -> bool:
    try:
        found = workbook.find(name)
    except InputError:  # such as the precision of a class that is never predicted
        return False
    return found is not None and found.name == name


def _final_answers(marker: Marker, names: list[str]) -> object:
    """Of each part: its posteriors, its scores if those are as far as it goes, or else all that it asks.

    Nothing if it has formulas, or only questions about the whole model, which have too few answers to go round.
    """
    final: list[Step] = []
    for part in marker.workbook.parts:
        steps = [askable.step for askable in map(marker.askable, names) if askable.part is part and askable.step]
        if part.sheet and part.sheet.factors:
            is_normalised = any(step.role in ("posterior", "risk") for step in steps)
            rules_out = len(part.sheet.log_scores) < len(part.sheet.classes)
            steps = part.sheet.posteriors if is_normalised and not rules_out else part.sheet.scores
        final += (step for step in steps if not role_of(step).kind)
    if any(step.symbolic for step in final):
        return ()
    return tuple(significant(step, 12)[:2] for step in final)
