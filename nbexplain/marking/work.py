"""What a student has done so far in one problem, and what that says about the steps that they omit."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from sympy import Rational

from nbexplain.exact.expr import ONE, Expr, Step, total
from nbexplain.marking.alternatives import Alternatives, Slip
from nbexplain.marking.carry import Basis, Figure
from nbexplain.marking.counts import Count, recounted, shown_count
from nbexplain.marking.mark import Cause
from nbexplain.marking.mistakes import MISCOUNT, OWN_STEP_ONLY


class Habit(NamedTuple):
    """Other formulas that the student can be taken to use, and the figures that show it."""

    changes: dict[Step, Expr]
    reasons: list[Figure]
    slip: Slip | None = None


class Work(NamedTuple):
    """As one part sees it."""

    figures: Mapping[Step, Figure]
    faulty: list[Figure]  # of every part
    carries: bool = True  # if not, the whole of it is taken for guesses

    @property
    def recounts(self) -> dict[Count, Rational]:
        shown = (shown_count(figure.step, figure.answer) for figure in self.faulty)
        return {count: off for found in shown for count, off in found.items() if off}

    def habits(self, steps: list[Step], alternatives: Alternatives, *, judged: Step | None = None) -> list[Habit]:
        """Each on the way to some steps, and then all at once. A mistake in the `judged` step itself is made anew."""
        own = list(self._own_figures(steps, alternatives, judged))
        mistakes = [
            Habit({site: formula for site, formula in changes.items() if site is not judged}, [figure], slip)
            for figure, slip, changes in self._charged(steps, alternatives)
        ]
        found = [habit for habit in (*own, *mistakes) if habit.changes]
        one_way_each = {habit.slip.name: habit for habit in reversed(mistakes) if habit.slip and habit.changes}
        for group in (own, [*own, *one_way_each.values()]):
            if len(group) > 1:
                changes = {site: formula for habit in group for site, formula in habit.changes.items()}
                found.append(Habit(changes, [figure for habit in group for figure in habit.reasons]))
        return found

    def _own_figures(self, steps: list[Step], alternatives: Alternatives, judged: Step | None) -> Iterator[Habit]:
        """The counts that the sheet shows, and what a faulty probability leaves for its omitted complement."""
        recounts = self.recounts
        if changes := recounted(steps, recounts):
            showing = (figure for figure in self.faulty if any(shown_count(figure.step, figure.answer).values()))
            yield Habit(changes, [figure for figure in showing if _bears(figure, steps)])
        for figure in self.faulty:
            others = alternatives.complements(figure.step)
            omitted = [other for other in others if other not in self.figures and other is not judged]
            if len(omitted) == 1 and self.figures.get(figure.step) is figure and judged not in others:
                rest = (other for other in (figure.step, *others) if other is not omitted[0])
                yield Habit({omitted[0]: ONE - total(rest)}, [figure])

    def _charged(
        self, steps: list[Step], alternatives: Alternatives
    ) -> Iterator[tuple[Figure, Slip, dict[Step, Expr]]]:
        seen = set()
        for figure in (figure for figure in self.faulty if figure.is_asked):
            for slip in figure.slips:
                if slip[:2] in seen or slip.name in OWN_STEP_ONLY or not slip.changes:
                    continue
                seen.add(slip[:2])
                changes: dict[Step, Expr] = {}
                if slip.name == MISCOUNT and isinstance(slip.way, tuple):
                    changes = recounted(steps, dict([slip.way]))
                for step in steps:
                    changes |= alternatives.again(slip, step)
                yield figure, slip, changes
                if slip.changes.keys() < changes.keys():  # it may have been made just the once
                    yield figure, slip, slip.changes


def _bears(figure: Figure, steps: list[Step]) -> bool:
    return bool(recounted(steps, shown_count(figure.step, figure.answer)))


def refusal(basis: Basis, work: Work) -> Cause | None:
    """Why what follows from a basis is not carried."""
    if basis.is_dead_end:
        return "dead_end"
    return "invented" if basis.is_invented or not work.carries else None
