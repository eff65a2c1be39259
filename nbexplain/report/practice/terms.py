"""Formulas over a student's earlier answers, as the terms that templates/practice/sheet.js evaluates."""

from collections.abc import Mapping

from nbexplain.exact.decimals import Decimals
from nbexplain.exact.expr import (
    AtLeast,
    Call,
    Crossing,
    Expr,
    Free,
    Negative,
    Number,
    Pi,
    Power,
    Product,
    Quotient,
    Rounded,
    Step,
    Sum,
    number,
    operands,
    references,
)
from nbexplain.exact.interval import enclose
from nbexplain.exams.item_values import FULL_DIGITS, SHORT_DIGITS, decimals
from nbexplain.report.practice.data import Figure, Formula, Term
from nbexplain.solver.roles import role_of, worked_inputs

_MOST_PIECES = 3000  # of a calculation in which the marker looks for the numbers of a student's working
_VARIABLE = -1  # of a crossing, which the page sets as it does an earlier answer
_NO_VALUE = ("undefined",)
_OPERATIONS = {
    Sum: "sum",
    Product: "product",
    Quotient: "fraction",
    Power: "power",
    Negative: "negative",
    AtLeast: "atLeast",
    Pi: "pi",
}


class Terms:
    """The terms of all a page's formulas. Variants are worked in much the same way, and a term is listed only once."""

    def __init__(self) -> None:
        self._positions: dict[Term, Formula] = {}

    @property
    def listed(self) -> list[Term]:
        return list(self._positions)

    def add(self, term: Term) -> Formula:
        return self._positions.setdefault(term, len(self._positions))


class FormulaWriter:
    """Writes formulas in which each `answered` step is only its position in the exercise.

    A formula that `is_abridged` has a number in place of each other step that owes nothing to those.
    """

    def __init__(self, terms: Terms, answered: Mapping[Step, int], bits: int, is_abridged: bool) -> None:
        self._terms = terms
        self._answered = answered
        self._bits = bits
        self._is_abridged = is_abridged
        self._changes: Mapping[Step, Expr] = {}
        self._written: dict[Step, Formula] = {}

    def formula(self, step: Step, changes: Mapping[Step, Expr]) -> Formula:
        """A step's own formula, even if it has been answered before, with other formulas for the steps in `changes`."""
        return self._with(changes)._step(step)

    def reference(self, expr: Expr) -> Formula:
        """An expression as a later formula would have it."""
        match expr:
            case Step() if expr in self._answered:
                return self._terms.add(self._answered[expr])
            case Step():
                return self._step(expr)
            case Number():
                return self._number(expr, FULL_DIGITS)
            case Free():
                return self._terms.add(_VARIABLE)
            case Call(function, inner):
                return self._operation(function, inner)
            case Rounded(inner, places):
                return self._operation("rounded", inner, number(places))
            case Crossing(equation, _, low, high):
                return self._operation("crossing", equation, number(low), number(high))
        return self._operation(_OPERATIONS[type(expr)], *operands(expr))

    def _with(self, changes: Mapping[Step, Expr]) -> "FormulaWriter":
        writer = FormulaWriter(self._terms, self._answered, self._bits, self._is_abridged)
        writer._changes = changes
        return writer

    def _step(self, step: Step) -> Formula:
        if step not in self._written:
            formula = self._changes.get(step, step.formula)
            if self._is_abridged and not self._rests_on_answers(formula):
                self._written[step] = self._number(step, SHORT_DIGITS)
            else:
                if step in self._changes and _uses(formula, step):  # as 1 − P(A) does, in place of P(A)
                    self._written[step] = self._with({}).reference(step)
                self._written[step] = self._operation(_stage_of(step), formula)
        return self._written[step]

    def _operation(self, name: str, *parts: Expr) -> Formula:
        return self._terms.add((name, *map(self.reference, parts)))

    def _number(self, expr: Expr, digits: int) -> Formula:
        if isinstance(expr, Number) and expr.value.q == 1:
            return self._terms.add(f"{expr.value.p}e0")
        try:
            return self._terms.add(as_figure(decimals(enclose(expr, self._bits, self._changes), digits)))
        except ArithmeticError:  # a mistake may leave a step with no value
            return self._terms.add(_NO_VALUE)

    def _rests_on_answers(self, formula: Expr) -> bool:
        reached = set(references(formula))
        waiting = list(reached)
        while waiting:
            step = waiting.pop()
            if step in self._answered:
                return True
            inputs = set(references(self._changes[step]) if step in self._changes else step.inputs) - reached
            reached |= inputs
            waiting += inputs
        return False


def _uses(formula: Expr, step: Step) -> bool:
    return any(source is step or step in source.sources for source in references(formula))


def _stage_of(step: Step) -> str:
    """How far into a calculation a step lies. A student may round the figures of one stage, and not of another."""
    if role_of(step).is_given or isinstance(step.formula, Number):
        return "given"
    if role_of(step).is_parameter:
        return "parameter"
    input_roles = map(role_of, worked_inputs(step))
    return "estimate" if all(role.is_given or role.is_parameter for role in input_roles) else "result"


def is_too_long(step: Step) -> bool:
    """Whether a step's calculation has too many steps, numbers and operations to be given whole."""
    pieces: set[Expr] = set()
    waiting = [step.formula]
    while waiting and len(pieces) <= _MOST_PIECES:
        if (piece := waiting.pop()) not in pieces:
            pieces.add(piece)
            waiting += [piece.formula] if isinstance(piece, Step) else operands(piece)
    return len(pieces) > _MOST_PIECES


def as_figure(value: Decimals) -> Figure:
    units, exponent, is_exact = value.trimmed() if value.exact else value
    return f"{units}e{exponent}" if is_exact else f"{units}e{exponent}~"
