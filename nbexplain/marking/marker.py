"""The verdicts. docs/marking.md states the rules that this file applies."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypeAlias

from sympy import Rational, S

from nbexplain.exact.expr import Step, total
from nbexplain.exact.interval import Interval
from nbexplain.exact.typed import looks_like_date
from nbexplain.marking.alternatives import Alternatives, Slip
from nbexplain.marking.carry import Basis, Figure
from nbexplain.marking.choosing import is_blank, read_label
from nbexplain.marking.matching import Answer, Fit, Precision, read_answer
from nbexplain.marking.scheme import CHOICES, Scheme, Verdict
from nbexplain.solver.sheet import Sheet
from nbexplain.tables.labels import Labels

Cause: TypeAlias = Literal["date", "ambiguous", "few_digits", "rounding", "dead_end", "invented", "lecturer"]


@dataclass(frozen=True)
class Mark:
    name: str
    typed: str
    verdict: Verdict
    cause: Cause | None = None  # why, where the verdict alone does not say
    slips: tuple[Slip, ...] = ()  # one for each named mistake that gives the answer
    together: bool = False  # the slips were made together, and are not rival explanations
    carried_from: tuple[str, ...] = ()
    figure: Figure | None = field(default=None, compare=False)
    points: Rational = S.Zero
    out_of: Rational = S.Zero

    @property
    def mistakes(self) -> list[str]:
        return [slip.name for slip in self.slips]


class Marker:
    """Marks any number of answer sheets against one solved problem."""

    def __init__(self, sheet: Sheet, scheme: Scheme) -> None:
        self.sheet = sheet
        self.scheme = scheme
        self.alternatives = Alternatives(sheet)
        self._steps: dict[str, Step] = dict(sheet.steps)

    def step(self, name: str) -> Step:
        if name not in self._steps:
            found = self.sheet.find(name)
            assert found, "names are checked as they are read"
            self._steps[name] = found
        return self._steps[name]

    def precision(self, step: Step) -> Precision:
        return Precision(self.scheme.digits, zero_rounds=step.role == "posterior")

    def mark(self, answers: Mapping[str, str]) -> dict[str, Mark]:
        """`answers` is by the names that `answerable` gives. A step that is asked and not answered is blank."""
        typed = dict.fromkeys(self.scheme.asked, "") | dict(answers)
        figures: dict[Step, Figure] = {}
        marks = {}
        for name in sorted(typed.keys() - CHOICES, key=lambda name: (len(self.step(name).sources), name)):
            marks[name] = mark = self._number(name, typed[name], figures)
            if mark.figure:
                figures[mark.figure.step] = mark.figure
        marks |= {name: self._choice(name, typed[name], figures) for name in CHOICES if name in typed}
        return {name: self.credited(marks[name]) for name in typed}

    def credited(self, mark: Mark) -> Mark:
        worth = self.scheme.worth(mark.name)
        return replace(mark, points=worth * self.scheme.credit[mark.verdict], out_of=worth)

    def _number(self, name: str, typed: str, figures: dict[Step, Figure]) -> Mark:
        if is_blank(typed):
            return Mark(name, typed, "blank")
        answers = read_answer(typed, measured=self.step(name).role in ("mean", "variance", "sd", "risk"))
        marks = (self._judge(Mark(name, typed, "wrong"), answer, figures) for answer in answers)
        first = next(marks, None)
        if first is None:
            return Mark(name, typed, "unreadable", "date" if looks_like_date(typed) else None)
        if first.verdict not in ("correct", "carried") and any(other.verdict != first.verdict for other in marks):
            return Mark(name, typed, "unreadable", "ambiguous")
        return first

    def _judge(self, mark: Mark, answer: Answer, figures: dict[Step, Figure]) -> Mark:
        step = self.step(mark.name)
        key, precision = self.alternatives.key(step), self.precision(step)

        def found(verdict: Verdict, held: Interval | None = None, **details: Any) -> Mark:
            unexplained = verdict == "wrong" and not details.get("slips")
            figure = Figure(step, answer, verdict == "correct", held, unexplained)
            return replace(mark, verdict=verdict, figure=figure, **details)

        if (fit := answer.fit(key, precision)) is Fit.MATCH:
            return found("correct", key)
        sound = Basis(self.sheet, [step], {source: f for source, f in figures.items() if f.correct})
        own_fit, held = self._recomputed(step, answer, sound)
        if own_fit is Fit.MATCH or (held := self._accepted(step, answer, sound)):
            return found("correct", held)

        own = Basis(self.sheet, [step], figures)
        faulty = tuple(figure.step.name for figure in own.figures if not figure.correct)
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
            [slip for slip in self.alternatives.slips(step) if slip.name in self.scheme.accept]
            if self.scheme.accept
            else []
        )
        pure = (self.alternatives.value(step, slip.changes) for slip in slips)
        values = (*pure, *(value for _, value in self._slipped(step, slips, basis)))
        return next((value for value in values if value and answer.fit(value, self.precision(step)) is Fit.MATCH), None)

    def _slipped(self, step: Step, slips: Iterable[Slip], basis: Basis) -> Iterable[tuple[tuple[Slip], Interval]]:
        """The step's value under each mistake, made after the student's own figures."""
        for figures in basis.as_typed() if basis.figures else ():
            for slip in slips:
                bears = not basis.between.isdisjoint(slip.changes)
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

    def _choice(self, name: str, typed: str, figures: dict[Step, Figure]) -> Mark:
        sheet = self.sheet
        predicts = name == "prediction"
        labels = sheet.classes if predicts else Labels(sheet.problem.loss, case_sensitive=True)
        choice = read_label(typed, labels, sheet.problem.target)
        winners = sheet.prediction if predicts else sheet.decision
        if choice.kind in ("blank", "unreadable"):
            return Mark(name, typed, "blank" if choice.kind == "blank" else "unreadable")
        if choice.kind == "tie":
            return Mark(name, typed, "correct" if len(winners) > 1 and set(choice.labels) <= set(winners) else "wrong")
        if (label := choice.labels[0]) in winners:
            return Mark(name, typed, "correct")
        levels = [sheet.posteriors, list(sheet.log_scores.values()), sheet.scores] if predicts else [sheet.risks]
        # The last figures written are the ones that a choice follows from.
        rivals = next((level for level in levels if any(step in figures for step in level)), levels[-1])
        basis = Basis(sheet, [Step("choice", (), total(rivals))], figures)
        if not any(self._wins(label, rivals, way, least=not predicts) for way in basis.as_typed()):
            return Mark(name, typed, "wrong")
        if refusal := _refusal(basis):
            return Mark(name, typed, "wrong", refusal)
        faulty = [figure for figure in basis.figures if not figure.correct] or basis.figures
        return Mark(name, typed, "carried", carried_from=tuple(figure.step.name for figure in faulty))

    def _wins(self, label: str, rivals: list[Step], figures: dict[Step, Interval], *, least: bool) -> bool:
        values = {step.subject[0]: self.alternatives.value(step, figures) for step in rivals}
        own = values.get(label)
        if own is None or all(self.alternatives.key(step).meets(value) for step, value in figures.items()):
            return False  # the key's own figures give the key's answer, however near the rivals are
        return not any(value and (value.below(own) if least else own.below(value)) for value in values.values())


def _refusal(basis: Basis) -> Cause | None:
    return "dead_end" if basis.is_dead_end else "invented" if basis.is_invented else None
