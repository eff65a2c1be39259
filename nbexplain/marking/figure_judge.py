"""The verdict on a figure. docs/marking.md states the rules that this file applies."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from sympy import Rational

from nbexplain.answers.figures import looks_like_complement, looks_like_date, looks_like_range, means_one_thing
from nbexplain.answers.labels import is_blank
from nbexplain.exact.expr import ONE, Step, total
from nbexplain.exact.interval import Interval
from nbexplain.marking.allowed_numbers import AllowedNumbers
from nbexplain.marking.carry import StudentFigure, Substitutions
from nbexplain.marking.counts import lone_fraction, shown_count
from nbexplain.marking.diagnosis import Diagnosis
from nbexplain.marking.left_sides import LeftSides
from nbexplain.marking.mark import Cause, Mark
from nbexplain.marking.matching import EvaluatedMember, Fit, Precision, TypedAnswer, answers_to, read_answer
from nbexplain.marking.mistaken_values import MistakeInstance, MistakenValues
from nbexplain.marking.mistakes import ARITHMETIC_SLIP
from nbexplain.marking.rounding import Roundings
from nbexplain.marking.scheme import Rules, Verdict
from nbexplain.marking.student_work import StudentWork, refusal
from nbexplain.solver.question_steps import Derived, also_right, other_formulas
from nbexplain.solver.roles import is_density, role_of
from nbexplain.solver.sheet import Sheet

if TYPE_CHECKING:
    from nbexplain.marking.formula_judge import FormulaJudge

_EARNING = ("correct", "carried", "close")  # the best first
_TENFOLD = Interval.around(Rational(10))


class FigureJudge:
    """Judges the figures of one part, each beside the student's other work."""

    def __init__(self, sheet: Sheet, rules: Rules) -> None:
        self.sheet = sheet
        self.rules = rules
        self.alternatives = MistakenValues(sheet)
        self.roundings = Roundings(self.alternatives)
        self._grounds: dict[Step, AllowedNumbers] = {}

    def precision(self, step: Step, substitutions: Substitutions | None = None) -> Precision:
        """Arithmetic may use the key's figures, and those of the basis."""
        if step not in self._grounds:
            self._grounds[step] = AllowedNumbers(self.alternatives, step)
        allowed_numbers = (
            AllowedNumbers(self.alternatives, step, substitutions) if substitutions else self._grounds[step]
        )
        return Precision(
            self.rules.digits,
            zero_rounds=step.role == "posterior",
            is_grounded=allowed_numbers.hold,
            is_signed=role_of(step).range in ("real", "logarithm"),
        )

    def matches_key(self, name: str, typed: str, step: Step) -> Mark | None:
        """The mark of an answer that is right whatever else the student has written."""
        if step.symbolic:
            return None
        answer = next(iter(answers_to(step, typed)), None)
        key = self.alternatives.key(step)
        if answer is None or answer.fit(key, self.precision(step)) is not Fit.MATCH:
            return None
        return Mark(name, typed, "correct", figure=StudentFigure(step, answer, correct=True, held=key, name=name))

    def number(self, mark: Mark, step: Step, work: StudentWork) -> Mark:
        if is_blank(mark.typed):
            return replace(mark, verdict="blank")
        if step.symbolic:
            return self.formulas.formula(mark, step, work)
        found = self._figure(mark, step, work)
        if found.verdict == "wrong" and isinstance(step, Derived):
            return next(filter(None, (self.formulas.root(found, own, work) for own in step.equations)), found)
        return found

    @cached_property
    def formulas(self) -> "FormulaJudge":
        from nbexplain.marking.formula_judge import FormulaJudge

        return FormulaJudge(self.alternatives, self.rules)

    @cached_property
    def left_sides(self) -> LeftSides:
        return LeftSides(self.sheet)

    def _figure(self, mark: Mark, step: Step, work: StudentWork) -> Mark:
        answers = answers_to(step, mark.typed)
        if not answers:
            return replace(mark, verdict="unreadable", cause="date" if looks_like_date(mark.typed) else None)
        first = _FigureReading(self, mark, step, answers[0], work).verdict()
        if first.verdict in ("correct", "carried"):
            return first
        marks = [first, *(_FigureReading(self, mark, step, answer, work).verdict() for answer in answers[1:])]
        if any(other.verdict != first.verdict for other in marks):
            earning = [other for verdict in _EARNING for other in marks if other.verdict == verdict]
            if means_one_thing(mark.typed):
                return earning[0]
            return replace(mark, verdict="unreadable", cause="ambiguous")
        if looks_like_range(mark.typed):
            return replace(mark, verdict="unreadable", cause="ambiguous")
        return first


class _Route(NamedTuple):
    """A way to the step from the student's own work."""

    substitutions: Substitutions
    slip: MistakeInstance | None = None  # that has cost points already, and is made again in omitted steps


class _FigureReading:
    """One reading of one answer."""

    def __init__(self, judge: FigureJudge, mark: Mark, step: Step, answer: TypedAnswer, work: StudentWork) -> None:
        self.judge = judge
        self.alternatives = judge.alternatives
        self.mark = mark
        self.step = step
        self.answer = answer
        self.work = work
        self.key = judge.alternatives.key(step)
        self.own = Substitutions.of(step, work.figures)
        self.refused: Cause | None = None  # why it is not carried, although it follows

    def verdict(self) -> Mark:
        """The first rule that applies wins."""
        fit, held = self._soundly(self.answer)
        if fit is Fit.MATCH:
            return self._found("correct", held)
        if carried := self._repeated() or self._carried():
            return carried
        if fit is Fit.FEW_DIGITS:
            return self._found("close", held, cause="few_digits")
        if close := self._unsigned_percentage() or self._rounded_early():
            return close
        if self.refused:
            return self._found("wrong", cause=self.refused)
        return self._arithmetic_slip() or self._diagnosed()

    def _found(
        self, verdict: Verdict, held: Interval | None = None, ways: tuple[MistakeInstance, ...] = (), **details: Any
    ) -> Mark:
        figure = StudentFigure(
            self.step,
            self.answer,
            correct=verdict == "correct",
            held=held,
            unexplained=verdict == "wrong" and not ways,
            name=self.mark.name,
            slips=ways,
            is_recomputed=verdict == "correct" and held != self.key,
        )
        return replace(self.mark, verdict=verdict, figure=figure, **details)

    # Correct

    def _soundly(self, answer: TypedAnswer) -> tuple[Fit, Interval | None]:
        """Against the key, and the step recomputed from the student's correct figures."""
        fit = answer.fit(self.key, self.judge.precision(self.step))
        if fit is Fit.MATCH:
            return fit, self.key
        if (whole := also_right(self.step)) is not None:
            value = Interval.around(Rational(whole))
            if self._leads_up(answer, value):
                return Fit.MATCH, value
        sound = self.own
        if self.own.faulty:
            sound = Substitutions.of(self.step, self._correct_figures)
        own_fit, held = self._recomputed(answer, sound) if sound.figures else (Fit.NONE, None)
        for formula in other_formulas(self.step) if own_fit is not Fit.MATCH else ():
            substitutions = Substitutions.of(self.step, self._correct_figures, {self.step: formula})
            if substitutions.figures and (other := self._recomputed(answer, substitutions))[0] > own_fit:
                own_fit, held = other
        if own_fit is not Fit.MATCH and (accepted := self._accepted(answer, sound)):
            return Fit.MATCH, accepted
        return (own_fit, held) if own_fit > fit else (fit, self.key)

    def _leads_up(self, answer: TypedAnswer, whole: Interval) -> bool:
        """Whether each member of the chain is the key or the whole number after it, as in 2.31 → 3."""
        precision = self.judge.precision(self.step)
        return all(Fit.MATCH in (side.fit(self.key, precision), side.fit(whole, precision)) for side in answer.sides)

    @property
    def _correct_figures(self) -> dict[Step, StudentFigure]:
        return {step: figure for step, figure in self.work.figures.items() if figure.correct}

    def _recomputed(self, answer: TypedAnswer, substitutions: Substitutions) -> tuple[Fit, Interval | None]:
        precision = self.judge.precision(self.step, substitutions)
        best: tuple[Fit, Interval | None] = Fit.NONE, None
        span = self.alternatives.value(self.step, substitutions.span())
        if span and answer.fit(span, precision._replace(is_grounded=None)) is Fit.NONE:
            return best  # one evaluation rules out every combination of the figures
        for value in substitutions.values(self.step, self.alternatives):
            if (fit := answer.fit(value, precision)) > best[0]:
                best = fit, value
            if fit is Fit.MATCH:
                break
        return best

    def _accepted(self, answer: TypedAnswer, substitutions: Substitutions) -> Interval | None:
        """The value that it matches under a mistake that the course counts as correct."""
        accept = self.judge.rules.accept
        for slip in (slip for slip in self.alternatives.slips(self.step) if slip.name in accept) if accept else ():
            for figures in ({}, {figure.step: figure for figure in substitutions.figures}):
                slipped = Substitutions.of(self.step, figures, slip.changes)
                fit, held = self._recomputed(answer, slipped) if slipped.changes else (Fit.NONE, None)
                if fit is Fit.MATCH:
                    return held
        return None

    # Carried

    def _repeated(self) -> Mark | None:
        """The same slip as in another part, where it has cost points."""
        earlier = self.work.figures.get(self.step)
        if not earlier or not earlier.is_asked or earlier.correct:
            return None
        values = [*(side.value for side in earlier.answer.sides), earlier.kept]
        precision = self.judge.precision(self.step)._replace(is_grounded=None)
        is_same = self.answer is earlier.answer or any(self.answer.fit(v, precision) is Fit.MATCH for v in values)
        if not is_same:
            return None
        if not self.work.carries:
            self.refused = "invented"
            return None
        figure = replace(earlier, answer=self.answer)
        return replace(self.mark, verdict="carried", cause="repeated", carried_from=(earlier,), figure=figure)

    def _carried(self) -> Mark | None:
        followed = list(self._followed(self.answer))
        if not followed:
            return None
        route, held = followed[0]
        ways = tuple(route.slip for route, _ in followed if route.slip)
        cause = "same_mistake" if route.slip else None
        return self._found("carried", held, ways, cause=cause, carried_from=route.substitutions.faulty)

    def _followed(self, answer: TypedAnswer) -> Iterator[tuple[_Route, Interval | None]]:
        """The first route that gives it and may be carried; or, if it takes a mistake made again, each such."""
        for route in self._routes():
            fit, held = self._recomputed(answer, route.substitutions)
            if fit is not Fit.MATCH and not (
                route.substitutions is self.own and (held := self._accepted(answer, self.own))
            ):
                continue
            if cause := refusal(route.substitutions, self.work):
                self.refused = self.refused or cause
                return
            yield route, held
            if route.slip is None:
                return

    def _routes(self) -> Iterator[_Route]:
        if self.own.faulty:
            yield _Route(self.own)
        if self.work.faulty:
            yield from self._other_routes

    @cached_property
    def _other_routes(self) -> list[_Route]:
        bases = (
            Substitutions.of(self.step, self.work.figures, {self.step: other}) for other in other_formulas(self.step)
        )
        routes = [_Route(substitutions) for substitutions in bases if substitutions.faulty]
        if others := self.alternatives.complements(self.step):
            substitutions = Substitutions.of(self.step, self.work.figures, {self.step: ONE - total(others)})
            direct = [figure for figure in substitutions.faulty if figure.step in others]
            are_counts = all(shown_count(figure.step, figure.answer) for figure in direct)
            if direct and (
                looks_like_complement(self.mark.typed) or (are_counts and shown_count(self.step, self.answer))
            ):
                routes.append(_Route(substitutions))
        for repeated_mistake in self.work.repeated_mistakes([self.step], self.alternatives, judged=self.step):
            substitutions = Substitutions.of(
                self.step, self.work.figures, repeated_mistake.changes, repeated_mistake.reasons
            )
            if substitutions.changes:
                routes.append(_Route(substitutions, repeated_mistake.slip))
        return routes

    # Close

    def _unsigned_percentage(self) -> Mark | None:
        span, result = role_of(self.step).range, self.answer.result
        if span not in ("probability", "likelihood") or not self.key.times(_TENFOLD).below(result.value):
            return None
        if lone_fraction(result) or _is_one(result) or is_density(self.step):
            return None
        for answer in read_answer(self.mark.typed.rstrip(". ") + "%")[:1]:
            fit, held = self._soundly(answer)
            if fit is not Fit.MATCH:
                held = next((held for _, held in self._followed(answer)), None)
            if held:
                return _FigureReading(self.judge, self.mark, self.step, answer, self.work)._found(
                    "close", held, cause="percent"
                )
        return None

    def _rounded_early(self) -> Mark | None:
        """Working before the result must match as it stands."""
        answer, digits = self.answer, self.judge.rules.digits
        result = answer.result.bare(digits) if answer.result.is_rough else answer.result
        if result.literal is None or result.literal.digits < 2 or result.exact:
            return None
        is_own_result = all(side.is_rough and result.window.meets(side.value) for side in answer.sides[:-1])
        if answer.working and not is_own_result and not self._holds(answer.working):
            return None
        if not answer.working and answer.fit(result.value, Precision()) is Fit.NONE:
            return None
        substitutions = self.judge.roundings.giving(result.window, self.step, self.work.figures)
        if substitutions is None or (substitutions.faulty and refusal(substitutions, self.work)):
            return None
        # A mistake may give it too. That has then cost points, and the rest of the script may bear it out.
        found = self._diagnosis().explanations(on_own_figures=False)
        ways = tuple(one.slips[0] for one in found if len(one.slips) == 1)
        return self._found("close", None, ways, cause="rounding")

    # Wrong

    def _holds(self, working: TypedAnswer) -> bool:
        return self._soundly(working)[0] is Fit.MATCH or any(self._followed(working))

    def _arithmetic_slip(self) -> Mark | None:
        if self.answer.working is None or not self._holds(self.answer.working):
            return None
        slips = (MistakeInstance(ARITHMETIC_SLIP, 0, {}),)
        return self._found("wrong", None, slips, slips=slips, is_evident=True)

    def _diagnosis(self) -> Diagnosis:
        return Diagnosis(self.alternatives, self.step, self.answer, self.work)

    def _diagnosed(self) -> Mark:
        diagnosis = self._diagnosis()
        found = diagnosis.explanations(on_own_figures=not (self.own.is_dead_end or self.own.is_invented))
        if not found:
            return self._found("wrong")
        ways = tuple(slip for explanation in found for slip in explanation.slips)
        by_name = {slip.name: slip for slip in reversed(ways)}
        slips = tuple(by_name[name] for name in dict.fromkeys(slip.name for slip in ways))
        together = len(found[0].slips) > 1
        return self._found(
            "wrong", found[0].value, ways, slips=slips, together=together, is_evident=diagnosis.is_evident
        )


def _is_one(side: EvaluatedMember) -> bool:
    """A bare 1 is a guess, or a certainty, sooner than it is 1%."""
    return side.literal is not None and (side.literal.units, side.literal.exponent) == (1, 0)
