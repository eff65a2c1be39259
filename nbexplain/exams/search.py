"""Sample, solve, filter: most random tables make bad questions."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from nbexplain import limits
from nbexplain.errors import InputError, Note, Phrase, fault, listing, require
from nbexplain.exact.decimals import significant
from nbexplain.exams.constraints import Collision, collisions, figures_fault, wants_zero
from nbexplain.exams.dice import Aim, Dice
from nbexplain.exams.original import Original
from nbexplain.exams.settings import read_settings
from nbexplain.exams.statements import StatementSampler
from nbexplain.exams.tables import TableSampler
from nbexplain.exams.variant import Variant, exam_scheme, shared_content, stored_marking
from nbexplain.marking.marker import Marker
from nbexplain.problem.assignment import Outline
from nbexplain.problem.draft import Draft
from nbexplain.problem.load import load
from nbexplain.problem.problem import Problem
from nbexplain.solver.sheet import Sheet
from nbexplain.solver.solve import solve
from nbexplain.solver.workbook import Workbook

_PILOT = 40  # samples in all of which a mistake must land on the key, before we call that unavoidable
_LONG_PILOT = 200


@dataclass(frozen=True)
class Found:
    variants: list[Variant]
    notes: list[Note]
    inputs: tuple[Path, ...]


def make_exam(
    outline: Outline, load_query: Callable[[Draft], Problem] | None, count: int, seed: int, advance: Callable[[], None]
) -> Found:
    draft = outline.problems[0]
    limits.within(limits.VARIANTS, count, "variants", draft.source)
    search = _Search(draft, load_query or load, seed)
    unavoidable = search.unavoidable() if search.settings.separate_mistakes else frozenset()
    found = []
    for variant in search.fair(count, unavoidable):
        found.append(variant)
        advance()
    search.dice.shuffle(found)  # the last ones found are those of the class that is hardest to make win
    width = max(2, len(str(count)))
    variants = [replace(variant, id=f"V{number:0{width}}") for number, variant in enumerate(found, 1)]

    steps: dict[str, set[str]] = defaultdict(set)
    for collision in unavoidable:
        steps[collision.mistake].add(collision.step)
    notes = [Note("inseparable", mistake=name, steps=listing(sorted(steps[name]), 6)) for name in sorted(steps)]
    if search.original.problem.wording.statement:
        notes.append(Note("statement_copied"))
    return Found(variants, notes, search.original.problem.inputs)


class _Search:
    def __init__(self, draft: Draft, load_query: Callable[[Draft], Problem], seed: int) -> None:
        file = draft.checked()
        draft = draft.with_table()
        self.original = sheet = solve(load_query(draft))
        require(sheet.factors, draft.source, "exam_needs_query")
        self.settings = read_settings(file.exam, sheet.problem)
        self.dice = Dice(seed)
        self.sampler: TableSampler | StatementSampler
        if draft.table is None:
            self.sampler = StatementSampler(sheet, self.settings, self.dice)
        else:
            original = Original(sheet.problem, draft.table.without(file.ignore), file.weight)
            self.sampler = TableSampler(sheet, original, self.settings, self.dice)
        self.shared = shared_content(draft, sheet)
        self.every_class = range(len(sheet.classes))
        self.wants_zero = wants_zero(sheet, self.settings)
        self.failures: Counter[str] = Counter()  # since the last success
        self.answers: set[object] = set()  # of the variants found
        self.scheme = exam_scheme(self._candidate(self.every_class)[1])  # the original may have no posteriors
        self.shared["marking"] = stored_marking(sheet.problem, self.scheme)

    def unavoidable(self) -> frozenset[Collision]:
        """The mistakes that land on the key however the problem is varied, as uniform-prior does with equal priors.

        In a very small table, avoiding one mistake may force another. Then the fewest are given up.
        """
        samples: list[frozenset[Collision]] = []
        while len(samples) < _LONG_PILOT:
            _, sheet = self._candidate(self.every_class)
            self.failures.clear()
            samples.append(frozenset(collisions(Marker(Workbook.of(sheet), self.scheme))))
            always = frozenset.intersection(*samples)
            if always in samples and (not always or len(samples) >= _PILOT):
                return always
        given_up = min(({collision.kind for collision in sample - always} for sample in samples), key=len)
        return always.union(collision for sample in samples for collision in sample if collision.kind in given_up)

    def fair(self, count: int, unavoidable: frozenset[Collision]) -> Iterator[Variant]:
        wins: Counter[int | None] = Counter()
        while len(self.answers) < count:
            wanted = self._may_win(count, wins)
            content, sheet = self._candidate(wanted)
            winner = sheet.classes.position(sheet.prediction[0]) if sheet.prediction else None
            marker, answers = Marker(Workbook.of(sheet), self.scheme), self._final_answers(sheet)
            if answers in self.answers:
                self.failures["distinct"] += 1
            elif winner is not None and winner not in wanted:
                self.failures["balance"] += 1
            elif self.settings.separate_mistakes and any(found not in unavoidable for found in collisions(marker)):
                self.failures["separate_mistakes"] += 1
            else:
                self.failures.clear()
                self.answers.add(answers)
                wins[winner] += 1
                yield Variant("", content, marker)

    def _may_win(self, count: int, wins: Counter[int | None]) -> Sequence[int]:
        """Each class gets its share, and the remainder goes one each to those that come first."""
        if not self.settings.balance or self.original.outcome == "partial":
            return self.every_class
        share, remainder = divmod(count, len(self.every_class))
        spare = remainder > sum(won > share for won in wins.values())
        return [at for at in self.every_class if wins[at] < share + spare]

    def _final_answers(self, sheet: Sheet) -> object:
        normalised = any(name.startswith(("posterior.", "risk.")) for name in self.scheme.asked)
        return tuple(significant(step, 12)[:2] for step in (sheet.posteriors if normalised else sheet.scores))

    def _candidate(self, wanted: Sequence[int]) -> tuple[dict[str, Any], Sheet]:
        """A variant whose own figures are sound."""
        source = self.original.problem.source
        while (failed := self.failures.total()) < self.settings.attempts:
            aim = Aim(self.dice.choice(wanted), self.wants_zero, spread=min(2.5 + failed / 20, 15))
            content = self.shared | self.sampler.sample(aim)
            try:
                sheet = solve(load(Draft(source, content)))
            except InputError:
                self.failures["solvable"] += 1
                continue
            if (broken := figures_fault(sheet, self.original, self.settings)) is None:
                return content, sheet
            self.failures[broken] += 1
        name, count = self.failures.most_common(1)[0]
        raise fault(
            (source, "[exam]"),
            "search_ended",
            found=len(self.answers),
            failed=count,
            attempts=self.failures.total(),
            name=name,
            remedy=Phrase(f"constraint.{name}"),
        )
