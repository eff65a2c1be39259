"""The verdicts. docs/marking.md states the rules that this file applies."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from nbexplain.exact.expr import Step
from nbexplain.exact.interval import Interval
from nbexplain.exact.typed import looks_like_date
from nbexplain.marking.alternatives import Alternatives, Slip
from nbexplain.marking.carry import Basis, Figure
from nbexplain.marking.choosing import is_blank, read_label
from nbexplain.marking.mark import Cause, Mark
from nbexplain.marking.matching import Answer, Fit, Precision, read_answer
from nbexplain.marking.scheme import Rules, Verdict
from nbexplain.solver.choice import Choice
from nbexplain.solver.roles import role_of
from nbexplain.solver.sheet import Sheet


class Judge:
    """Judges the answers to one part, each beside the student's other figures."""

    def __init__(self, sheet: Sheet, rules: Rules) -> None:
        self.sheet = sheet
        self.rules = rules
        self.alternatives = Alternatives(sheet)

    def precision(self, step: Step) -> Precision:
        return Precision(self.rules.digits, zero_rounds=step.role == "posterior")

    def number(self, mark: Mark, step: Step, figures: dict[Step, Figure]) -> Mark:
        if is_blank(mark.typed):
            return replace(mark, verdict="blank")
        marks = (
            self._judge(mark, step, answer, figures)
            for answer in read_answer(mark.typed, measured=role_of(step).has_unit)
        )
        first = next(marks, None)
        if first is None:
            return replace(mark, verdict="unreadable", cause="date" if looks_like_date(mark.typed) else None)
        if first.verdict not in ("correct", "carried") and any(other.verdict != first.verdict for other in marks):
            return replace(mark, verdict="unreadable", cause="ambiguous")
        return first

    def _judge(self, mark: Mark, step: Step, answer: Answer, figures: dict[Step, Figure]) -> Mark:
        key, precision = self.alternatives.key(step), self.precision(step)

        def found(verdict: Verdict, held: Interval | None = None, **details: Any) -> Mark:
            unexplained = verdict == "wrong" and not details.get("slips")
            figure = Figure(step, answer, verdict == "correct", held, unexplained)
            return replace(mark, verdict=verdict, figure=figure, **details)

        if (fit := answer.fit(key, precision)) is Fit.MATCH:
            return found("correct", key)
        sound = Basis(step.inputs, {source: f for source, f in figures.items() if f.correct})
        own_fit, held = self._recomputed(step, answer, sound)
        if own_fit is Fit.MATCH or (held := self._accepted(step, answer, sound)):
            return found("correct", held)

        earlier = figures.get(step)  # in another part
        if earlier and earlier.is_asked and not earlier.correct and self._repeats(answer, earlier):
            figure = replace(earlier, answer=answer)
            return replace(mark, verdict="carried", cause="repeated", carried_from=(earlier,), figure=figure)

        own = Basis(step.inputs, figures)
        faulty = tuple(figure for figure in own.figures if not figure.correct)
        refusal: Cause | None = None
        if faulty:
            carried_fit, held = self._recomputed(step, answer, own)
            follows = carried_fit is Fit.MATCH or (held := self._accepted(step, answer, own))
            if follows and not (refusal := _refusal(own)):
                return found("carried", held, carried_from=faulty)

        if Fit.FEW_DIGITS in (fit, own_fit):
            return found("close", cause="few_digits")
        if any(answer.fit(value, precision) is Fit.MATCH for value in self.alternatives.roundings(step)):
            return found("close", cause="rounding")
        slips, together = self._diagnosis(step, answer, None if _refusal(own) else own)
        return found("wrong", cause=refusal, slips=slips, together=together)

    def _repeats(self, answer: Answer, earlier: Figure) -> bool:
        values = [*(side.value for side in earlier.answer.sides), *([earlier.held] if earlier.held else [])]
        return any(answer.fit(value, self.precision(earlier.step)) is Fit.MATCH for value in values)

    def _recomputed(self, step: Step, answer: Answer, basis: Basis) -> tuple[Fit, Interval | None]:
        precision = self.precision(step)
        best: tuple[Fit, Interval | None] = Fit.NONE, None
        span = self.alternatives.value(step, basis.span()) if basis.figures else None
        if not basis.figures or (span and answer.fit(span, precision) is Fit.NONE):
            return best  # one evaluation rules out every combination of the figures
        for value in basis.values(step, self.alternatives):
            if (fit := answer.fit(value, precision)) > best[0]:
                best = fit, value
            if fit is Fit.MATCH:
                break
        return best

    def _accepted(self, step: Step, answer: Answer, basis: Basis) -> Interval | None:
        slips = (
            [slip for slip in self.alternatives.slips(step) if slip.name in self.rules.accept]
            if self.rules.accept
            else []
        )
        pure = (self.alternatives.value(step, slip.changes) for slip in slips)
        values = (*pure, *(value for _, value in self._slipped(step, slips, basis)))
        return next((value for value in values if value and answer.fit(value, self.precision(step)) is Fit.MATCH), None)

    def _slipped(self, step: Step, slips: Iterable[Slip], basis: Basis) -> Iterable[tuple[tuple[Slip], Interval]]:
        """The step's value under each mistake, made after the student's own figures."""
        for figures in basis.as_typed() if basis.figures else ():
            for slip in slips:
                bears = step in slip.changes or not basis.between.isdisjoint(slip.changes)
                if bears and (value := self.alternatives.value(step, {**slip.changes, **figures})):
                    yield (slip,), value

    def _diagnosis(self, step: Step, answer: Answer, own: Basis | None) -> tuple[tuple[Slip, ...], bool]:
        """Every mistake that gives the answer alone. Failing those, a pair, if the answer is specific enough."""
        precision = Precision(
            strict=True
        )  # a required precision is for credit, and 0.00 is too little to tell a mistake by

        def explaining(candidates: Iterable[tuple[tuple[Slip, ...], Interval]]) -> list[tuple[Slip, ...]]:
            return [slips for slips, value in candidates if answer.fit(value, precision) is Fit.MATCH]

        groups = explaining(self.alternatives.mistaken(step))
        if not groups and own:
            groups = explaining(self._slipped(step, self.alternatives.slips(step), own))
        if not groups and answer.is_specific:
            groups = explaining(self.alternatives.mistaken(step, far_fetched=True))
            groups = [group for group in groups if len(group) == 1] or groups[:1]
        slips = {slip.name: slip for group in reversed(groups) for slip in reversed(group)}
        return tuple(reversed(slips.values())), any(len(group) > 1 for group in groups)

    def label(self, mark: Mark, choice: Choice, figures: dict[Step, Figure]) -> Mark:
        chosen = read_label(mark.typed, choice.labels, self.sheet.problem.target)
        if chosen.kind == "blank" or chosen.kind == "unreadable":
            return replace(mark, verdict=chosen.kind)
        if chosen.kind == "tie":
            is_right = len(choice.winners) > 1 and set(chosen.labels) <= set(choice.winners)
            return replace(mark, verdict="correct") if is_right else mark
        if (label := chosen.labels[0]) in choice.winners:
            return replace(mark, verdict="correct")
        # The last figures written are the ones that a choice follows from.
        rivals = next((level for level in choice.rivals if any(step in figures for step in level)), choice.grounds)
        basis = Basis(rivals, figures)
        if not any(self._wins(label, rivals, way, least=choice.takes_least) for way in basis.as_typed()):
            return mark
        if refusal := _refusal(basis):
            return replace(mark, cause=refusal)
        faulty = [figure for figure in basis.figures if not figure.correct] or basis.figures
        return replace(mark, verdict="carried", carried_from=tuple(faulty))

    def _wins(self, label: str, rivals: list[Step], figures: dict[Step, Interval], *, least: bool) -> bool:
        values = {step.subject[0]: self.alternatives.value(step, figures) for step in rivals}
        own = values.get(label)
        if own is None or all(self.alternatives.key(step).meets(value) for step, value in figures.items()):
            return False  # the key's own figures give the key's answer, however near the rivals are
        return not any(value and (value.below(own) if least else own.below(value)) for value in values.values())


def _refusal(basis: Basis) -> Cause | None:
    return "dead_end" if basis.is_dead_end else "invented" if basis.is_invented else None
