"""Steps that several sheets have in common."""

from collections import Counter
from typing import Any, TypeVar

from nbexplain.exact.expr import Call, Constant, Crossing, Expr, Free, Number, Product, Rounded, Step, Sum, operands

AnyStep = TypeVar("AnyStep", bound=Step)


class SharedSteps:
    """Makes one object of the steps that have the same subject, and the same formula over the same figures.

    So a convention splits just the steps whose formulas it changes, and those that depend on them.
    """

    def __init__(self) -> None:
        self._steps: dict[object, Any] = {}
        self._members: set[Step] = set()
        self._constants: dict[Step, Step] = {}

    def shared(self, step: AnyStep, model: str | None = None) -> AnyStep:
        """The equal step that came first. `model` tells apart equal counts of different things."""
        first = self._steps.setdefault((model, self._shape(step)), step)
        self._members.add(first)
        return first

    def _shape(self, expr: Expr) -> object:
        """A key that is equal for equal formulas, whatever the order of their terms and factors."""
        parts = map(self._shape, operands(expr))
        match expr:
            case Constant():  # each once, since constants use each other many times over
                if expr not in self._constants:
                    self._constants[expr] = self._steps.setdefault(("constant", self._shape(expr.formula)), expr)
                return self._constants[expr]
            case Step():
                return expr if expr in self._members else (expr.role, expr.subject, self._shape(expr.formula))
            case Crossing() | Free():
                return expr
            case Number(value):
                return value.p, value.q
            case Sum() | Product():
                return type(expr), frozenset(Counter(parts).items())
            case Call(detail) | Rounded(_, detail):
                return detail, *parts
        return type(expr), *parts
