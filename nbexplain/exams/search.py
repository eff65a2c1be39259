"""The variants of one problem. Most random tables make bad questions, so what is at fault is drawn again."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from nbexplain.base.errors import InputError, Note, Phrase, fault, listing
from nbexplain.exams.answers import asked_in, asked_steps, final_answers, rounded_answer
from nbexplain.exams.collisions import MistakeSeparation, Redraw, blame_for
from nbexplain.exams.constraints import BrokenConstraint, Constraints
from nbexplain.exams.original import OriginalProblem
from nbexplain.exams.overlap import Overlap
from nbexplain.exams.purpose import ONE_FOR_PRACTICE_IN, Allocation, Purpose
from nbexplain.exams.round_random import RoundRandom, SamplingGoal
from nbexplain.exams.stated_sampler import StatementSampler
from nbexplain.exams.table_sampler import TableSampler
from nbexplain.exams.variant_template import Content, VariantTemplate
from nbexplain.marking.marker import Marker
from nbexplain.marking.scheme import Scheme
from nbexplain.problem.assignment import Assignment
from nbexplain.problem.draft import Draft
from nbexplain.problem.parts import load_exercise
from nbexplain.solver.workbook import Askable, Workbook, WorkedExercise, work_exercise

_MOST_REPAIRS = 20  # of one draw of the classes
_REPAIRS_PER_UPDATE = 10  # more, for each part that has `after`


class Candidate(NamedTuple):
    content: Content
    worked: WorkedExercise
    marker: Marker | None = None  # which has worked out much of what the mistakes give


class VariantSearch:
    def __init__(self, original: OriginalProblem, rng: RoundRandom, purpose: Purpose) -> None:
        self.original = original
        self.purpose = purpose
        self.settings = original.settings
        self.rng = rng
        self.template = VariantTemplate(original)
        self.constraints = Constraints(original)
        self.sampler = StatementSampler(original, rng) if original.draft.table is None else TableSampler(original, rng)
        self.separation = MistakeSeparation([])
        self.overlap = Overlap(0, 0)
        self.failures: Counter[BrokenConstraint] = Counter()  # since the last success
        self.waived: list[BrokenConstraint] = []
        self.wins: Counter[int | None] = Counter()  # of the variants taken, by the position of the winning class
        self.wanted: Sequence[int] = range(len(original.classes))  # the classes that may win the next one
        self.repairs_left = 0  # before the classes are drawn again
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
            if self._attempts_used() >= self.settings.attempts:
                self._give_up()
            if self.repairs_left <= 0:
                self._start()
            drawn = self.template.filled(self.sampler.data(), self.sampler.observations)
            content = self.template.restored(drawn)
            try:
                worked = self._worked(content)
                plain = self._worked(drawn) if self.original.simplified.is_needed else worked
            except InputError:
                self._repair([BrokenConstraint("solvable")])
                continue
            faults = [found for found in self.constraints.of_features(plain) if found not in self.waived]
            faults = faults or [found for found in self.constraints.of_outcomes(worked) if found not in self.waived]
            if not faults:
                return Candidate(content, worked)
            self._repair(faults)

    def _attempts_used(self) -> int:
        """Reserved variants do not count while others get as far as the mistakes, which take many tries to judge."""
        reserved, separating = (
            self.failures[BrokenConstraint("reserved")],
            self.failures[BrokenConstraint("separate_mistakes")],
        )
        return self.failures.total() - min(reserved, ONE_FOR_PRACTICE_IN * separating)

    def _worked(self, content: Content) -> WorkedExercise:
        return work_exercise(load_exercise(Draft(self.original.draft.source, content)), self.original.worked.number)

    def fair(self, count: int, scheme: Scheme, most_shared: int) -> Iterator[Candidate]:
        """`most_shared` is how many answers two of them may have in common, if that can be met."""
        written = self.original.written
        names = [name for part in written.parts for name in scheme.questions[part.label]]
        asked_as_written = asked_in(written, scheme)
        allocation = Allocation(written, asked_as_written)
        final_answers_used: set[object] = {final_answers(asked_as_written)}
        self.separation = MistakeSeparation(names if self.settings.separate_mistakes else [])
        self.overlap = Overlap(count, most_shared)
        while self.wins.total() < count:
            self.wanted = self._may_win(count)
            content, worked, _ = self.sound()
            asked = asked_in(worked, scheme)
            if len(asked) < len(names):
                self._repair([BrokenConstraint("solvable")])
                continue
            winner, final = self._winner(worked), final_answers(asked) or repr(content)
            if final in final_answers_used:
                self._repair([BrokenConstraint("distinct")])
            elif winner is not None and winner not in self._may_win(count):
                self._repair([BrokenConstraint("balance")])
            elif self.settings.practice and not allocation.allows(self.purpose, worked, asked):
                self.failures[BrokenConstraint("reserved")] += 1
                self._redraw_any(blame_for([askable for askable in asked if askable.step][-1]))
            elif marker := self._marker_if_distinct(worked, asked, scheme):
                self.failures.clear()
                self.repairs_left = 0
                self.wins[winner] += 1
                final_answers_used.add(final)
                yield self._with_own_text(Candidate(content, worked, marker))

    def _with_own_text(self, candidate: Candidate) -> Candidate:
        content = self.original.text.rewritten(candidate.content, candidate.worked)
        return candidate if content == candidate.content else Candidate(content, self._worked(content))

    def _marker_if_distinct(self, worked: WorkedExercise, asked: list[Askable], scheme: Scheme) -> Marker | None:
        """Take a variant whose answers differ enough from other variants' and from its mistakes', or else repair it."""
        figures = [askable for askable in asked if askable.step]
        answers = [rounded_answer(step) for step in asked_steps(asked)]
        if shared := self.overlap.excess(answers):
            self.failures[BrokenConstraint("overlap")] += 1
            if self.overlap.seems_unreachable(self.failures.total()):
                self._allow_more_overlap()
            self._redraw_any(blame_for(figures[self.rng.choice(shared)]))
            return None
        marker = Marker(Workbook(Assignment.of(worked.exercise), [worked]), scheme)
        if redraw := self.separation.redraw(marker):
            self.failures[BrokenConstraint("separate_mistakes")] += 1
            self._redraw_any(redraw)
            return None
        self.overlap.take(answers)
        return marker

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
        help = min(1 + self.failures[BrokenConstraint("balance")] / 5, 5)
        self.sampler.start(
            SamplingGoal(self.rng.choice(self.wanted), self.constraints.planted_zeros(self.rng), spread, help)
        )
        self.separation.forget()
        updates = sum(sheet.after is not None for sheet in self.original.written.sheets)
        self.repairs_left = _MOST_REPAIRS + _REPAIRS_PER_UPDATE * updates

    def _repair(self, faults: list[BrokenConstraint]) -> None:
        self.failures[faults[0]] += 1
        if features := list(dict.fromkeys(fault.feature for fault in faults if fault.feature)):
            self.repairs_left -= _MOST_REPAIRS // 5  # the sampler has tried to avoid these, so the classes may be why
            self._redraw(features)
        else:
            queried = [name for name in self.sampler.features if self.original.observed(name)]
            self._redraw_any(Redraw(queried, is_each=False, newest=faults[0].newest))

    def _redraw_any(self, redraw: Redraw) -> None:
        if redraw.is_each or not redraw.features:
            self._redraw(redraw.features)
        elif redraw.newest:  # mostly one of the update's own features, so that the parts before it stay as they are
            self._redraw([self.rng.choice(self.rng.choice([redraw.newest, redraw.newest, redraw.features]))])
        else:  # one of them, or none, since the cause may be the classes
            self._redraw(self.rng.choice([[], *([feature] for feature in redraw.features)]))

    def _redraw(self, features: list[str]) -> None:
        """With no features, everything."""
        if not features or not set(features) <= set(self.sampler.features):
            self.repairs_left = 0
            return
        self.repairs_left -= 1
        self.separation.forget(features)
        for name in features:
            self.sampler.redraw(name)

    def _winner(self, worked: WorkedExercise) -> int | None:
        if self.lead is None:
            return None
        return self.original.classes.position(worked.sheets[self.lead].prediction[0])

    def _may_win(self, count: int) -> Sequence[int]:
        """Each class gets its share, and the remainder goes one each to those that come first."""
        every_class = range(len(self.original.classes))
        if self.settings.balance is False or self.lead is None or BrokenConstraint("balance") in self.waived:
            return every_class
        share, remainder = divmod(count, len(every_class))
        spare = remainder > sum(won > share for won in self.wins.values())
        return [at for at in every_class if self.wins[at] < share + spare]

    def _allow_more_overlap(self) -> None:
        self.overlap.raise_limit()
        self.failures.clear()

    def _give_up(self) -> None:
        """On a constraint that the lecturer has not insisted on, or else on the search."""
        if self.overlap.refusals:
            self._allow_more_overlap()
            return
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
            found=self.wins.total(),
            failed=count,
            attempts=self.failures.total(),
            name=name,
            remedy=Phrase(f"constraint.{name}"),
        )
