"""Values as sympy expressions, for programs to go on computing with."""

import operator
from collections.abc import Callable
from typing import Any

import sympy

from nbexplain.exact.closed import closed, fraction
from nbexplain.exact.expr import Call, Expr, Negative, Pi, Power, Product, Quotient, Step, Sum, operands

LONGEST_TEXT = 1000

_OPERATIONS: dict[type, Callable[..., Any]] = {
    Sum: sympy.Add,
    Product: sympy.Mul,
    Negative: operator.neg,
    Quotient: operator.truediv,
    Power: operator.pow,
    Pi: lambda: sympy.pi,
}
_FUNCTIONS = {"sqrt": sympy.sqrt, "exp": sympy.exp, "ln": lambda value: sympy.log(value, evaluate=False)}


def symbolic(expr: Expr) -> sympy.Expr:
    if isinstance(value := closed(expr), sympy.Rational):
        return value
    if isinstance(expr, Step):
        if "symbolic" not in expr.memo:
            expr.memo["symbolic"] = symbolic(expr.formula)
        return expr.memo["symbolic"]
    if isinstance(expr, Power) and value is None:  # sympy would factor the base to take its root
        return sympy.exp(symbolic(expr.exponent) * symbolic(Call("ln", expr.base)), evaluate=False)
    operation = _FUNCTIONS[expr.function] if isinstance(expr, Call) else _OPERATIONS[type(expr)]
    return operation(*map(symbolic, operands(expr)))


def exact_text(step: Step) -> str | None:
    """p/q, or a sympy expression; None if it is longer than anyone would read."""
    if step.bulky or _length(step) > 3 * LONGEST_TEXT:
        return None
    text = sympy.sstr(symbolic(step), order="none")
    return text if len(text) <= LONGEST_TEXT else None


def _length(expr: Expr) -> int:
    """Roughly how many characters sympy would print, found without building its expression."""
    if (value := fraction(expr)) is not None:
        return 1 + (value.p.bit_length() + value.q.bit_length()) * 3 // 10
    if isinstance(expr, Step):
        if "length" not in expr.memo:
            expr.memo["length"] = _length(expr.formula)
        return expr.memo["length"]
    return 1 + sum(map(_length, operands(expr)))
