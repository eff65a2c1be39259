"""The verdict on a formula in unknowns, by its values at several points. docs/questions.md states the rules."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, reduce
from typing import Any

from sympy import Rational

from nbexplain.answers.formulas import formula_readings
from nbexplain.answers.grammar import ChainMember
from nbexplain.exact.expr import Expr, Step, references
from nbexplain.exact.interval import Interval
from nbexplain.exact.unknown import as_changes, unknowns_in
from nbexplain.marking.carry import StudentFigure, Substitutions
from nbexplain.marking.mark import Mark
from nbexplain.marking.matching import EvaluatedMember, Fit, TypedAnswer, point, window_of, window_with_zeros
from nbexplain.marking.mistaken_values import MistakeInstance, MistakenValues
from nbexplain.marking.mistakes import ARITHMETIC_SLIP
from nbexplain.marking.scheme import Rules, Verdict
from nbexplain.marking.student_work import StudentWork, refusal
from nbexplain.solver.question_steps import other_formulas
from nbexplain.solver.roles import role_of
from nbexplain.solver.symbolic_winner import points_of

_LEAST_DIGITS = 2  # a shorter decimal is taken as exact
_A_TENTH = Interval.around(Rational(-1, 10)).hull(Interval.around(Rational(1, 10)))


class FormulaJudge:
    def __init__(self, alternatives: MistakenValues, rules: Rules) -> None:
        self.alternatives = alternatives
        self.rules = rules
        sheet = alternatives.sheet
        self.unknowns = list(dict.fromkeys([*sheet.problem.unknowns, *sheet.unknowns]))
        self.points = list(map(as_changes, points_of(self.unknowns, sheet.factors)))

    def formula(self, mark: Mark, step: Step, work: StudentWork) -> Mark:
        marks = []
        for members in formula_readings(mark.typed, self.unknowns, odds=role_of(step).odds):
            with suppress(ArithmeticError):  # a reading that has no value
                answer = TypedAnswer(tuple(EvaluatedMember(member, at=self.points[0]) for member in members))
                marks.append(_FormulaReading(self, mark, step, answer, work).verdict())
                if marks[0].verdict in ("correct", "carried"):
                    return marks[0]
        if not marks:
            return replace(mark, verdict="unreadable")
        is_agreed = all(other.verdict == marks[0].verdict for other in marks)
        return marks[0] if is_agreed else replace(mark, verdict="unreadable", cause="ambiguous")

    def values(self, expr: Expr, changes: dict[Any, Expr | Interval]) -> list[Interval | None]:
        return [self.alternatives.value(expr, changes | at) for at in self.points]

    def fit(self, member: ChainMember, values: list[Interval | None]) -> Fit:
        """Its decimals may be roundings, so long as it then stays within a tenth of the values' size."""
        known = [(at, value) for at, value in zip(self.points, values, strict=True) if value]
        if len(known) < len(values) // 2:
            return Fit.NONE
        room = reduce(Interval.hull, (value.times(_A_TENTH) for _, value in known))
        as_typed: dict[Any, Expr | Interval] = {literal: point(literal) for literal in member.literals}
        gap, wanted = member.expr - (slot := Expr()), self.rules.digits or _LEAST_DIGITS
        if not all(self._meets(gap, as_typed | at | {slot: value}, room) for at, value in known):
            return Fit.NONE
        for digits, fit in [(max(wanted, _LEAST_DIGITS), Fit.MATCH), (_LEAST_DIGITS, Fit.FEW_DIGITS)]:
            windows = {n: window_of(n) for n in member.literals if n.is_decimal and n.digits >= digits}
            if all(self._meets(member.expr, as_typed | windows | at, value) for at, value in known):
                return fit
        return Fit.NONE

    def _meets(self, expr: Expr, changes: dict[Any, Expr | Interval], value: Interval) -> bool:
        found = self.alternatives.value(expr, changes)
        return found is not None and found.meets(value)

    def root(self, mark: Mark, equation: Expr, work: StudentWork) -> Mark | None:
        """A boundary is carried if the student's own formulas cross there."""
        substitutions = Substitutions(references(equation), work.figures)
        if (
            mark.figure is None
            or not any(figure.step.symbolic for figure in substitutions.faulty)
            or refusal(substitutions, work)
        ):
            return None
        result, (unknown,) = mark.figure.answer.result, unknowns_in(equation)
        stands_for = result.value
        if result.literal and result.literal.units:
            stands_for = window_with_zeros(result.literal, self.rules.digits) or result.window
        ends = stands_for.ends
        values = [self.alternatives.value(equation, _as_written(substitutions) | {unknown: end}) for end in ends]
        if not (values[0] and values[1]) or values[0].sign * values[1].sign > 0:
            return None
        elsewhere = self.values(equation, _as_written(substitutions))
        if not any(value and value.sign for value in elsewhere):  # they are the same formula
            return None
        figure = replace(mark.figure, unexplained=False, slips=())
        return replace(mark, verdict="carried", cause=None, slips=(), carried_from=substitutions.faulty, figure=figure)


def _as_written(substitutions: Substitutions) -> dict[Any, Expr | Interval]:
    """With each faulty figure as the student has it."""
    found: dict[Any, Expr | Interval] = dict(substitutions.changes)
    for figure in (figure for figure in substitutions.figures if not figure.correct):
        member = figure.answer.result.member
        found |= {literal: point(literal) for literal in member.literals}
        found[figure.step] = member.expr
    return found


class _FormulaReading:
    """One reading of one answer."""

    def __init__(self, judge: FormulaJudge, mark: Mark, step: Step, answer: TypedAnswer, work: StudentWork) -> None:
        self.judge = judge
        self.mark = mark
        self.step = step
        self.answer = answer
        self.work = work

    def verdict(self) -> Mark:
        fit = self._fit(self.answer, {})
        if fit is Fit.MATCH or any(slip.name in self.judge.rules.accept for slip in self._slips):
            return self._found("correct")
        refused = None
        for substitutions in self._bases():
            if self._fit(self.answer, _as_written(substitutions)) is Fit.MATCH:
                if not (refused := refusal(substitutions, self.work)):
                    return self._found("carried", carried_from=substitutions.faulty)
                break
        if fit is Fit.FEW_DIGITS:
            return self._found("close", cause="few_digits")
        if refused:
            return self._found("wrong", cause=refused)
        if self.answer.working and self._fit(self.answer.working, {}) is Fit.MATCH:
            return self._found("wrong", slips=(MistakeInstance(ARITHMETIC_SLIP, 0, {}),), is_evident=True)
        return self._found("wrong", slips=tuple({slip.name: slip for slip in self._slips}.values()))

    def _fit(self, answer: TypedAnswer, changes: dict[Any, Expr | Interval]) -> Fit:
        values = self.judge.values(self.step, changes)
        return min(self.judge.fit(side.member, values) for side in answer.sides)

    def _bases(self) -> Iterator[Substitutions]:
        step, figures = self.step, self.work.figures
        if (earlier := figures.get(step)) and earlier.is_asked and not earlier.correct:
            yield Substitutions([step], figures)  # the same slip as in another part
        routes = [{}, *({step: other} for other in other_formulas(step))]
        yield from (
            substitutions for route in routes if (substitutions := Substitutions.of(step, figures, route)).faulty
        )
        for repeated_mistake in self.work.repeated_mistakes([step], self.judge.alternatives, judged=step):
            if (
                substitutions := Substitutions.of(step, figures, repeated_mistake.changes, repeated_mistake.reasons)
            ).changes:
                yield substitutions

    @cached_property
    def _slips(self) -> list[MistakeInstance]:
        """Those that give it, on the key or on the student's own figures."""
        found = []
        for slip in self.judge.alternatives.slips(self.step):
            substitutions = Substitutions.of(self.step, self.work.figures, slip.changes)
            if substitutions.changes and self._fit(self.answer, _as_written(substitutions)) is Fit.MATCH:
                found.append(slip)
        return found

    def _found(self, verdict: Verdict, **details: Any) -> Mark:
        slips = tuple(details.get("slips", ()))
        figure = StudentFigure(
            self.step,
            self.answer,
            correct=verdict == "correct",
            held=None,
            unexplained=verdict == "wrong" and not slips,
            name=self.mark.name,
            slips=slips,
        )
        return replace(self.mark, verdict=verdict, figure=figure, **details)
