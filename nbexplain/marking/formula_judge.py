"""The verdict on a formula in unknowns, by its values at several points. docs/questions.md states the rules."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, reduce
from typing import Any, TypeAlias

from sympy import Rational

from nbexplain.answers.formulas import formula_readings
from nbexplain.exact.expr import Expr, Step, references
from nbexplain.exact.interval import Interval
from nbexplain.exact.unknown import as_changes, unknowns_in
from nbexplain.marking.carry import StudentFigure, Substitutions
from nbexplain.marking.mark import Cause, Mark
from nbexplain.marking.matching import (
    LEAST_DIGITS,
    EvaluatedMember,
    Fit,
    TypedAnswer,
    between,
    window_of,
    window_with_zeros,
)
from nbexplain.marking.mistaken_values import SLIP_IN_ARITHMETIC, MistakeInstance, MistakenValues
from nbexplain.marking.scheme import Rules, Verdict
from nbexplain.marking.student_work import StudentWork
from nbexplain.solver.roles import role_of
from nbexplain.solver.symbolic_winner import points_of

_Bindings: TypeAlias = dict[Any, Expr | Interval]  # values or formulas for steps, unknowns and typed numbers
_A_TENTH = between(Rational(-1, 10), Rational(1, 10))


class FormulaJudge:
    """Judges the formulas of one part. Two formulas are the same if they agree at each of a few fixed points."""

    def __init__(self, mistaken_values: MistakenValues, rules: Rules) -> None:
        self.mistaken_values = mistaken_values
        self.rules = rules
        sheet = mistaken_values.sheet
        self.unknowns = list(dict.fromkeys([*sheet.problem.unknowns, *sheet.unknowns]))
        self._points = list(map(as_changes, points_of(self.unknowns, sheet.factors)))

    def judge(self, mark: Mark, step: Step, work: StudentWork) -> Mark:
        """Unless the likeliest reading earns full credit, all the readings must have one verdict."""
        marks = (_FormulaReading(self, mark, step, answer, work).judge() for answer in self._readings(mark.typed, step))
        likeliest = next(marks, None)
        if likeliest is None:
            return replace(mark, verdict="unreadable")
        if likeliest.is_correct_or_carried or all(other.verdict == likeliest.verdict for other in marks):
            return likeliest
        return mark.as_ambiguous()

    def carried_root(self, mark: Mark, equation: Expr, work: StudentWork) -> Mark | None:
        """A wrong boundary is carried if the student's own formulas cross there."""
        substitutions = Substitutions(references(equation), work.figures)
        has_wrong_formula = any(figure.step.symbolic for figure in substitutions.faulty)
        if mark.figure is None or not has_wrong_formula or work.reason_not_to_carry(substitutions):
            return None
        if not self._changes_sign_at(mark.figure.answer.result, equation, _as_written(substitutions)):
            return None
        figure = replace(mark.figure, is_unexplained=False, possible_mistakes=())
        return replace(
            mark, verdict="carried", cause=None, mistake_instances=(), carried_from=substitutions.faulty, figure=figure
        )

    def values(self, expr: Expr, bindings: _Bindings) -> list[Interval | None]:
        """The formula's value at each point, or None where it has none."""
        return [self.mistaken_values.value(expr, bindings | point) for point in self._points]

    def fit(self, member: EvaluatedMember, values: list[Interval | None]) -> Fit:
        """How a typed formula fits these values. Its decimals may be roundings, so long as it stays near them."""
        targets = [(point, value) for point, value in zip(self._points, values, strict=True) if value]
        if len(targets) < len(values) // 2 or not self._stays_within_a_tenth(member, targets):
            return Fit.NONE
        if self._is_a_rounding(member, targets, max(self.rules.digits or 0, LEAST_DIGITS)):
            return Fit.MATCH
        return Fit.FEW_DIGITS if self._is_a_rounding(member, targets, LEAST_DIGITS) else Fit.NONE

    def _readings(self, typed: str, step: Step) -> list[TypedAnswer]:
        answers = []
        for chain in formula_readings(typed, self.unknowns, odds=role_of(step).odds):
            with suppress(ArithmeticError):  # the reading has no value
                members = tuple(EvaluatedMember(member, unknowns=self._points[0]) for member in chain)
                answers.append(TypedAnswer(members))
        return answers

    def _stays_within_a_tenth(self, member: EvaluatedMember, targets: list[tuple[_Bindings, Interval]]) -> bool:
        """Whether the formula, just as it is typed, misses no value by more than a tenth of the largest."""
        tolerance = reduce(Interval.hull, (value.times(_A_TENTH) for _, value in targets))
        target, as_typed = Expr(), member.literal_values  # the target is a placeholder for each value in turn
        error = member.expr - target
        return all(self._meets(error, as_typed | point | {target: value}, tolerance) for point, value in targets)

    def _is_a_rounding(self, member: EvaluatedMember, targets: list[tuple[_Bindings, Interval]], digits: int) -> bool:
        """Whether the formula meets every value, if its decimals of so many digits are rounded and the rest exact."""
        rounded = (literal for literal in member.literals if literal.is_decimal and literal.digits >= digits)
        bindings = member.literal_values | {literal: window_of(literal) for literal in rounded}
        return all(self._meets(member.expr, bindings | point, value) for point, value in targets)

    def _meets(self, expr: Expr, bindings: _Bindings, target: Interval) -> bool:
        value = self.mistaken_values.value(expr, bindings)
        return value is not None and value.meets(target)

    def _changes_sign_at(self, root: EvaluatedMember, equation: Expr, bindings: _Bindings) -> bool:
        (unknown,) = unknowns_in(equation)
        stands_for = root.value
        if root.literal and root.literal.units:
            stands_for = window_with_zeros(root.literal, self.rules.digits) or root.window
        before, after = (self.mistaken_values.value(equation, bindings | {unknown: end}) for end in stands_for.ends)
        if not (before and after) or before.sign * after.sign > 0:
            return False
        # It is 0 everywhere if the student's two formulas are the same.
        return any(value and value.sign for value in self.values(equation, bindings))


def _as_written(substitutions: Substitutions) -> _Bindings:
    """The substitutions, with each faulty figure as the formula that the student wrote."""
    bindings: _Bindings = dict(substitutions.changes)
    for figure in substitutions.figures:
        if not figure.is_correct:
            result = figure.answer.result
            bindings |= result.literal_values | {figure.step: result.expr}
    return bindings


class _FormulaReading:
    """The rules, applied to one reading of one answer."""

    def __init__(self, judge: FormulaJudge, mark: Mark, step: Step, answer: TypedAnswer, work: StudentWork) -> None:
        self.part_judge = judge
        self.mark = mark
        self.step = step
        self.answer = answer
        self.work = work

    def judge(self) -> Mark:
        """The first rule that applies wins."""
        fit = self._fit(self.answer, {})
        if fit is Fit.MATCH or any(mistake.name in self.part_judge.rules.accept for mistake in self._mistakes):
            return self._marked("correct")
        followed = next(filter(self._follows_from, self._routes()), None)
        reason_not_to_carry = followed and self.work.reason_not_to_carry(followed)
        if followed and not reason_not_to_carry:
            return replace(self._marked("carried"), carried_from=followed.faulty)
        if fit is Fit.FEW_DIGITS:
            return self._marked("close", cause="few_digits")
        if reason_not_to_carry:
            return self._marked("wrong", cause=reason_not_to_carry)
        if self.answer.working and self._fit(self.answer.working, {}) is Fit.MATCH:
            return replace(self._marked("wrong", (SLIP_IN_ARITHMETIC,)), is_evident=True)
        one_way_of_each = {mistake.name: mistake for mistake in self._mistakes}
        return self._marked("wrong", tuple(one_way_of_each.values()))

    def _fit(self, answer: TypedAnswer, bindings: _Bindings) -> Fit:
        values = self.part_judge.values(self.step, bindings)
        return min(self.part_judge.fit(member, values) for member in answer.members)

    def _follows_from(self, substitutions: Substitutions) -> bool:
        return self._fit(self.answer, _as_written(substitutions)) is Fit.MATCH

    def _routes(self) -> Iterator[Substitutions]:
        """The ways to the step from the student's own work, in which something is not correct."""
        step, work = self.step, self.work
        if work.charged_elsewhere(step):
            yield Substitutions([step], work.figures)
        if (direct := Substitutions.of(step, work.figures)).faulty:
            yield direct
        for route in work.routes_by_other_formulas(step):
            yield route.substitutions
        for route in work.routes_by_repeated_mistakes(step, self.part_judge.mistaken_values):
            yield route.substitutions

    @cached_property
    def _mistakes(self) -> list[MistakeInstance]:
        """The mistakes that give the answer, on the key or on the student's own figures."""
        mistakes = []
        for mistake in self.part_judge.mistaken_values.instances(self.step):
            substitutions = Substitutions.of(self.step, self.work.figures, mistake.changes)
            if substitutions.changes and self._follows_from(substitutions):
                mistakes.append(mistake)
        return mistakes

    def _marked(self, verdict: Verdict, mistakes: tuple[MistakeInstance, ...] = (), cause: Cause | None = None) -> Mark:
        figure = StudentFigure(
            self.mark.name,
            self.step,
            self.answer,
            is_correct=verdict == "correct",
            possible_mistakes=mistakes,
            is_unexplained=verdict == "wrong" and not mistakes,
        )
        return replace(self.mark, verdict=verdict, cause=cause, mistake_instances=mistakes, figure=figure)
