"""The verdict on a formula in unknowns, by its values at several points. docs/questions.md states the rules."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, reduce
from typing import Any

from sympy import Rational

from nbexplain.exact.expr import Expr, Step, references
from nbexplain.exact.grammar import Member
from nbexplain.exact.interval import Interval
from nbexplain.exact.lettered import formula_readings
from nbexplain.exact.unknown import as_changes, unknowns_in
from nbexplain.marking.alternatives import Alternatives, Slip
from nbexplain.marking.carry import Basis, Figure
from nbexplain.marking.mark import Mark
from nbexplain.marking.matching import Answer, Fit, Side, point, window_of, window_with_zeros
from nbexplain.marking.mistakes import ARITHMETIC_SLIP
from nbexplain.marking.scheme import Rules, Verdict
from nbexplain.marking.work import Work, refusal
from nbexplain.solver.depending import points_of
from nbexplain.solver.questions.kind import other_formulas
from nbexplain.solver.roles import role_of

_LEAST_DIGITS = 2  # a shorter decimal is taken as exact
_A_TENTH = Interval.around(Rational(-1, 10)).hull(Interval.around(Rational(1, 10)))


class FormulaJudge:
    def __init__(self, alternatives: Alternatives, rules: Rules) -> None:
        self.alternatives = alternatives
        self.rules = rules
        sheet = alternatives.sheet
        self.unknowns = list(dict.fromkeys([*sheet.problem.unknowns, *sheet.unknowns]))
        self.points = list(map(as_changes, points_of(self.unknowns, sheet.factors)))

    def formula(self, mark: Mark, step: Step, work: Work) -> Mark:
        marks = []
        for members in formula_readings(mark.typed, self.unknowns, odds=role_of(step).odds):
            with suppress(ArithmeticError):  # a reading that has no value
                answer = Answer(tuple(Side(member, at=self.points[0]) for member in members))
                marks.append(_Case(self, mark, step, answer, work).verdict())
                if marks[0].verdict in ("correct", "carried"):
                    return marks[0]
        if not marks:
            return replace(mark, verdict="unreadable")
        is_agreed = all(other.verdict == marks[0].verdict for other in marks)
        return marks[0] if is_agreed else replace(mark, verdict="unreadable", cause="ambiguous")

    def values(self, expr: Expr, changes: dict[Any, Expr | Interval]) -> list[Interval | None]:
        return [self.alternatives.value(expr, changes | at) for at in self.points]

    def fit(self, member: Member, values: list[Interval | None]) -> Fit:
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

    def root(self, mark: Mark, equation: Expr, work: Work) -> Mark | None:
        """A boundary is carried if the student's own formulas cross there."""
        basis = Basis(references(equation), work.figures)
        if mark.figure is None or not any(figure.step.symbolic for figure in basis.faulty) or refusal(basis, work):
            return None
        result, (unknown,) = mark.figure.answer.result, unknowns_in(equation)
        stands_for = result.value
        if result.literal and result.literal.units:
            stands_for = window_with_zeros(result.literal, self.rules.digits) or result.window
        ends = stands_for.ends
        values = [self.alternatives.value(equation, _as_written(basis) | {unknown: end}) for end in ends]
        if not (values[0] and values[1]) or values[0].sign * values[1].sign > 0:
            return None
        elsewhere = self.values(equation, _as_written(basis))
        if not any(value and value.sign for value in elsewhere):  # they are the same formula
            return None
        figure = replace(mark.figure, unexplained=False, slips=())
        return replace(mark, verdict="carried", cause=None, slips=(), carried_from=basis.faulty, figure=figure)


def _as_written(basis: Basis) -> dict[Any, Expr | Interval]:
    """With each faulty figure as the student has it."""
    found: dict[Any, Expr | Interval] = dict(basis.changes)
    for figure in (figure for figure in basis.figures if not figure.correct):
        member = figure.answer.result.member
        found |= {literal: point(literal) for literal in member.literals}
        found[figure.step] = member.expr
    return found


class _Case:
    """One reading of one answer."""

    def __init__(self, judge: FormulaJudge, mark: Mark, step: Step, answer: Answer, work: Work) -> None:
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
        for basis in self._bases():
            if self._fit(self.answer, _as_written(basis)) is Fit.MATCH:
                if not (refused := refusal(basis, self.work)):
                    return self._found("carried", carried_from=basis.faulty)
                break
        if fit is Fit.FEW_DIGITS:
            return self._found("close", cause="few_digits")
        if refused:
            return self._found("wrong", cause=refused)
        if self.answer.working and self._fit(self.answer.working, {}) is Fit.MATCH:
            return self._found("wrong", slips=(Slip(ARITHMETIC_SLIP, 0, {}),), is_evident=True)
        return self._found("wrong", slips=tuple({slip.name: slip for slip in self._slips}.values()))

    def _fit(self, answer: Answer, changes: dict[Any, Expr | Interval]) -> Fit:
        values = self.judge.values(self.step, changes)
        return min(self.judge.fit(side.member, values) for side in answer.sides)

    def _bases(self) -> Iterator[Basis]:
        step, figures = self.step, self.work.figures
        if (earlier := figures.get(step)) and earlier.is_asked and not earlier.correct:
            yield Basis([step], figures)  # the same slip as in another part
        routes = [{}, *({step: other} for other in other_formulas(step))]
        yield from (basis for route in routes if (basis := Basis.of(step, figures, route)).faulty)
        for habit in self.work.habits([step], self.judge.alternatives, judged=step):
            if (basis := Basis.of(step, figures, habit.changes, habit.reasons)).changes:
                yield basis

    @cached_property
    def _slips(self) -> list[Slip]:
        """Those that give it, on the key or on the student's own figures."""
        found = []
        for slip in self.judge.alternatives.slips(self.step):
            basis = Basis.of(self.step, self.work.figures, slip.changes)
            if basis.changes and self._fit(self.answer, _as_written(basis)) is Fit.MATCH:
                found.append(slip)
        return found

    def _found(self, verdict: Verdict, **details: Any) -> Mark:
        slips = tuple(details.get("slips", ()))
        figure = Figure(
            self.step,
            self.answer,
            correct=verdict == "correct",
            held=None,
            unexplained=verdict == "wrong" and not slips,
            name=self.mark.name,
            slips=slips,
        )
        return replace(self.mark, verdict=verdict, figure=figure, **details)
