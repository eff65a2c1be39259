"""The named mistakes that give a wrong answer, and which of them best explains a whole script."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from sympy import S

from nbexplain.answers.grammar import is_divisor
from nbexplain.exact.expr import Expr, Product, Step
from nbexplain.exact.interval import Interval
from nbexplain.marking.allowed_numbers import AllowedNumbers
from nbexplain.marking.carry import Substitutions
from nbexplain.marking.counts import estimates_not_shown, fractions_in, lone_fraction, miscounts
from nbexplain.marking.mark import Mark
from nbexplain.marking.matching import Fit, Precision, TypedAnswer
from nbexplain.marking.mistaken_values import MistakeInstance, MistakenValues
from nbexplain.marking.mistakes import MISCOUNT, OWN_STEP_ONLY, mistake_names
from nbexplain.marking.student_work import StudentWork
from nbexplain.solver.estimates import Frequency

_ANY_NUMBERS = Precision(strict=True)  # a required precision is for credit, and 0.00 is too little to tell a mistake by

_USUAL_GUESSES = (Interval.around(S.One), Interval.around(S.Half))


class Explanation(NamedTuple):
    slips: tuple[MistakeInstance, ...]  # one, or two made together
    value: Interval


class Diagnosis:
    """Of one wrong answer."""

    def __init__(self, alternatives: MistakenValues, step: Step, answer: TypedAnswer, work: StudentWork) -> None:
        self.alternatives = alternatives
        self.step = step
        self.answer = answer
        self.work = work

    def explanations(self, *, on_own_figures: bool) -> list[Explanation]:
        """Every mistake that gives the answer alone. Failing those, a rarer cause, if the answer is specific enough."""
        step, alternatives = self.step, self.alternatives
        found = list(self._on_the_key([*alternatives.mistaken(step), *alternatives.neighbours(step)]))
        if fractions_in(self.answer):
            found += self._on_own_figures(miscounts(step, self.answer, self.work.recounts))
        if on_own_figures and not step.sources.isdisjoint(self.work.figures):
            known = [slips[0][:2] for slips, _ in found]
            found += self._on_own_figures(slip for slip in alternatives.slips(step) if slip[:2] not in known)
        if not found and on_own_figures:
            for repeated_mistake in self.work.repeated_mistakes([step], alternatives, judged=step):
                found += self._on_own_figures(alternatives.slips(step), repeated_mistake.changes)
        is_unexplained, is_specific = not found, self.answer.is_specific
        is_only_miscount = all(slips[0].name == MISCOUNT for slips, _ in found)  # 5/9 for 4/9 is also 1 − 4/9
        if (is_unexplained and is_specific) or (is_only_miscount and _shows_factors(self.answer)):
            found += self._on_own_figures(self._in_one_factor())
        if is_unexplained and is_specific:
            found += self._on_the_key(alternatives.mistaken(step, far_fetched=True))
            found = [one for one in found if len(one.slips) == 1] or found[:1]
        return found

    def _in_one_factor(self) -> list[MistakeInstance]:
        """The long shots in earlier steps. Those in a factor that the working has replaced come first."""
        replaced = estimates_not_shown(self.step, self.answer)
        slips = (slip for slip in self.alternatives.long_shots(self.step) if self.step not in slip.changes)
        return sorted(slips, key=lambda slip: slip.changes.keys().isdisjoint(replaced))

    def _on_the_key(self, candidates: Iterable[tuple[tuple[MistakeInstance, ...], Interval]]) -> Iterator[Explanation]:
        for slips, value in candidates:
            if self.answer.fit(value, _ANY_NUMBERS) is Fit.MATCH and all(map(self._may_be_made, slips)):
                changes = {site: formula for slip in slips for site, formula in slip.changes.items()}
                if self._agrees(value, Substitutions.of(self.step, {}, changes)):
                    yield Explanation(slips, value)

    def _may_be_made(self, slip: MistakeInstance) -> bool:
        """Not if the sheet has its own figure for each step that the mistake would be made in."""
        return bool(Substitutions.of(self.step, self.work.figures, slip.changes).changes)

    def _on_own_figures(
        self, slips: Iterable[MistakeInstance], besides: dict[Step, Expr] | None = None
    ) -> Iterator[Explanation]:
        omitted = Substitutions.of(self.step, self.work.figures).omitted | {self.step}
        for slip in slips:
            if omitted.isdisjoint(slip.changes):
                continue
            substitutions = Substitutions.of(self.step, self.work.figures, (besides or {}) | slip.changes)
            if substitutions.changes.keys().isdisjoint(slip.changes) or (besides and slip.name in OWN_STEP_ONLY):
                continue
            if self._repeats_a_guess(slip):
                continue
            span = self.alternatives.value(self.step, substitutions.span())
            if span and self.answer.fit(span, _ANY_NUMBERS) is Fit.NONE:
                continue  # one evaluation rules out every combination of the figures
            values = (self.alternatives.value(self.step, figures) for figures in substitutions.as_typed())
            if value := next((value for value in values if value and self._agrees(value, substitutions)), None):
                yield Explanation((slip,), value)

    def _repeats_a_guess(self, slip: MistakeInstance) -> bool:
        """Some mistakes give one step in place of another. 1/2 beside an unexplained 1/2 is no sign of them."""
        given = slip.changes.get(self.step)
        copied = self.work.figures.get(given) if isinstance(given, Step) else None
        if copied is None or not copied.unexplained:
            return False
        return slip.name in OWN_STEP_ONLY or any(map(self.answer.result.value.meets, _USUAL_GUESSES))

    def _agrees(self, value: Interval, substitutions: Substitutions) -> bool:
        """With the working, as well as with the result."""
        allowed_numbers = AllowedNumbers(self.alternatives, self.step, substitutions)
        fit = self.answer.fit(value, Precision(strict=True, is_grounded=allowed_numbers.hold))
        return fit is Fit.MATCH and not allowed_numbers.are_contradicted(self.answer)

    @property
    def is_evident(self) -> bool:
        """Whether the answer shows how it was reached. One fraction does so only where it is made of two counts."""
        first = self.answer.sides[0]
        if fraction := lone_fraction(first):
            return isinstance(self.step, Frequency) and fraction != (1, 2)
        return first.is_working


def _shows_factors(answer: TypedAnswer) -> bool:
    """Whether its working multiplies figures, as 0.8·0.3 does and 8/30 does not."""
    working = answer.sides[0].member.expr
    return isinstance(working, Product) and sum(not is_divisor(factor) for factor in working.factors) > 1


def diagnosed(marks: dict[str, Mark], objections: Callable[[MistakeInstance], int]) -> dict[str, Mark]:
    """The marks that change when the simplest account of the whole script is put first.

    The mistake that explains most answers takes them, and so on with the rest. Between two that explain as many,
    the one with fewer `objections` wins: right answers that it would have spoiled.
    """
    left = {name: mark.figure.slips for name, mark in marks.items() if mark.figure and mark.figure.slips}
    order, found = mistake_names(), {}
    while left:
        explained = Counter(mistake for slips in left.values() for mistake in {slip.name for slip in slips})
        most = max(explained.values())
        leaders = [mistake for mistake, count in explained.items() if count == most]
        ways = [slip for slips in left.values() for slip in slips if slip.name in leaders]
        is_contested = any(len({slip.name for slip in slips}.intersection(leaders)) > 1 for slips in left.values())
        best = min(ways, key=lambda slip: (objections(slip) if is_contested else 0, order.index(slip.name))).name
        for name in [name for name, slips in left.items() if any(slip.name == best for slip in slips)]:
            mark, own = marks[name], left.pop(name)
            if len(mark.slips) > 1 and not mark.together:
                slips = sorted(mark.slips, key=lambda slip: (slip.name != best, order.index(slip.name)))
                is_clear = not any(slip.name in leaders for slip in slips[1:])
                found[name] = replace(mark, slips=tuple(slips), is_evident=mark.is_evident and is_clear)
            elif mark.cause == "rounding" and most > 1:  # it keeps the credit that the doubt earns it
                found[name] = replace(mark, slips=(next(slip for slip in own if slip.name == best),))
    return found
