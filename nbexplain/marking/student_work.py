"""What a student has done so far in one problem, and what that says about the steps that they omit."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from sympy import Rational

from nbexplain.exact.expr import ONE, Expr, Step, total
from nbexplain.marking.carry import StudentFigure, Substitutions
from nbexplain.marking.counts import Count, recounted, shown_count
from nbexplain.marking.mark import Cause
from nbexplain.marking.mistaken_values import MistakeInstance, MistakenValues
from nbexplain.marking.mistakes import MISCOUNT, OWN_STEP_ONLY


class RepeatedMistake(NamedTuple):
    """Other formulas that the student can be taken to use, and the figures that show it."""

    changes: dict[Step, Expr]
    reasons: list[StudentFigure]
    slip: MistakeInstance | None = None


class StudentWork(NamedTuple):
    """As one part sees it."""

    figures: Mapping[Step, StudentFigure]
    faulty: list[StudentFigure]  # of every part
    carries: bool = True  # if not, the whole of it is taken for guesses

    @property
    def recounts(self) -> dict[Count, Rational]:
        shown = (shown_count(figure.step, figure.answer) for figure in self.faulty)
        return {count: off for found in shown for count, off in found.items() if off}

    def repeated_mistakes(
        self, steps: list[Step], alternatives: MistakenValues, *, judged: Step | None = None
    ) -> list[RepeatedMistake]:
        """Each on the way to some steps, and then all at once. A mistake in the `judged` step itself is made anew."""
        own = list(self._own_figures(steps, alternatives, judged))
        mistakes = [
            RepeatedMistake({site: formula for site, formula in changes.items() if site is not judged}, [figure], slip)
            for figure, slip, changes in self._charged(steps, alternatives)
        ]
        found = [repeated_mistake for repeated_mistake in (*own, *mistakes) if repeated_mistake.changes]
        one_way_each = {
            repeated_mistake.slip.name: repeated_mistake
            for repeated_mistake in reversed(mistakes)
            if repeated_mistake.slip and repeated_mistake.changes
        }
        for group in (own, [*own, *one_way_each.values()]):
            if len(group) > 1:
                changes = {
                    site: formula for repeated_mistake in group for site, formula in repeated_mistake.changes.items()
                }
                found.append(
                    RepeatedMistake(
                        changes, [figure for repeated_mistake in group for figure in repeated_mistake.reasons]
                    )
                )
        return found

    def _own_figures(
        self, steps: list[Step], alternatives: MistakenValues, judged: Step | None
    ) -> Iterator[RepeatedMistake]:
        """The counts that the sheet shows, and what a faulty probability leaves for its omitted complement."""
        recounts = self.recounts
        if changes := recounted(steps, recounts):
            showing = (figure for figure in self.faulty if any(shown_count(figure.step, figure.answer).values()))
            yield RepeatedMistake(changes, [figure for figure in showing if _bears(figure, steps)])
        for figure in self.faulty:
            others = alternatives.complements(figure.step)
            omitted = [other for other in others if other not in self.figures and other is not judged]
            if len(omitted) == 1 and self.figures.get(figure.step) is figure and judged not in others:
                rest = (other for other in (figure.step, *others) if other is not omitted[0])
                yield RepeatedMistake({omitted[0]: ONE - total(rest)}, [figure])

    def _charged(
        self, steps: list[Step], alternatives: MistakenValues
    ) -> Iterator[tuple[StudentFigure, MistakeInstance, dict[Step, Expr]]]:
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


def _bears(figure: StudentFigure, steps: list[Step]) -> bool:
    return bool(recounted(steps, shown_count(figure.step, figure.answer)))


def refusal(substitutions: Substitutions, work: StudentWork) -> Cause | None:
    """Why what follows from a basis is not carried."""
    if substitutions.is_dead_end:
        return "dead_end"
    return "invented" if substitutions.is_invented or not work.carries else None
