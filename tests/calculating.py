"""Honest students, who work each step on a calculator from their own earlier figures."""

from dataclasses import dataclass, replace
from decimal import ROUND_DOWN, ROUND_HALF_UP, Decimal

import mpmath
from sympy import Rational

from nbexplain.exact.expr import Number, Step
from nbexplain.exact.interval import enclose
from nbexplain.solver.choice import Equality
from nbexplain.solver.roles import is_stated, role_of
from nbexplain.typeset.maths.layout import lay_out
from nbexplain.typeset.maths.nodes import Digits, row
from nbexplain.typeset.writers.plain import PlainWriter

STYLES = ("result", "arithmetic", "chain")
LONGEST_WORKING = 400  # characters; a longer one is done on paper


@dataclass(frozen=True)
class Habits:
    digits: int
    is_significant: bool  # otherwise the digits are decimal places
    cuts: bool
    style: str
    decimal_sign: str
    rounds_unasked: bool = False  # also the figures that the page does not ask for, and so never sees

    def short(self, value):
        places = self.digits - 1 - value.adjusted() if self.is_significant else self.digits
        short = value.quantize(Decimal(1).scaleb(-places), ROUND_DOWN if self.cuts else ROUND_HALF_UP)
        return value.normalize() if short == value else short

    def kept(self, value):
        """A figure that the page does not see, and so cannot ask more digits of. It has two at least."""
        short = self.short(value)
        return short if len(short.as_tuple().digits) > 1 else replace(self, digits=2, is_significant=True).short(value)

    def with_another_digit(self):
        return replace(self, digits=self.digits + 1)


def habits_of(random, **fixed):
    choices = [(2, 3, 4), (True, False), (True, False), STYLES, ".,"]
    return replace(Habits(*map(random.choice, choices)), **fixed)


def as_text(value):
    return f"{value:f}" if -12 < value.adjusted() < 12 else f"{value:e}"


class Calculator:
    """Holds one student's figures for one exercise."""

    def __init__(self):
        self.figures = {}

    def value(self, expr, figures):
        changes = {step: Number(Rational(str(figure))) for step, figure in figures.items()}
        with mpmath.workdps(50):
            return Decimal(mpmath.nstr(mpmath.mpf(enclose(expr, changes=changes).high), 20))

    def answer(self, step, habits):
        """What the student types for a step, and the figure that they would go on with."""
        figures = dict(self.figures)
        if habits.rounds_unasked:
            for source in sorted(step.sources - figures.keys(), key=lambda source: len(source.sources)):
                if not (role_of(source).is_given or is_stated(source)):
                    figures[source] = habits.kept(self.value(source, figures))
        value = self.value(step.formula, figures)
        figure = habits.short(value)
        typed = as_text(figure)
        is_worked = habits.style != "result" and not figures.keys().isdisjoint(step.sources)
        if is_worked and len(working := self.working(step, figures)) <= LONGEST_WORKING:
            figure = habits.kept(value)
            typed = working if habits.style == "arithmetic" else f"{working} = {as_text(figure)}"
        return typed.replace(".", habits.decimal_sign), figure

    def working(self, step, figures):
        def leaf(part):
            if part in figures or isinstance(part, Number) or not part.inputs:
                value = figures[part] if part in figures else self.value(part, {}).normalize()
                return Digits(f"({as_text(value)})" if value < 0 else as_text(value))
            return row("(", lay_out(part.formula, leaf), ")") if isinstance(part, Step) else part

        return PlainWriter().inline(lay_out(step.formula, leaf))

    def label(self, choice, labels):
        """The label that the student's last figures give. Of a tie, it takes one that is not the key's."""
        rivals = next((steps for steps in choice.rivals if any(step in self.figures for step in steps)), None)
        if rivals is None or isinstance(choice, Equality):
            return None
        values = {step.subject[0]: self.value(step, self.figures) for step in rivals}
        best = (min if choice.takes_least else max)(values.values())
        return min((label for label in labels if values.get(label) == best), key=choice.winners.__contains__)
