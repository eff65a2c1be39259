"""An arithmetic formula over whole arrays of floats, for estimates that the exact solver then backs."""

from collections.abc import Mapping
from functools import reduce
from typing import Any

import numpy as np

from nbexplain.exact.expr import Expr, Product, Quotient, Step, Sum, operands
from nbexplain.exact.interval import enclose

_OPERATIONS = {Sum: np.add, Product: np.multiply, Quotient: np.divide}


def approximate(expr: Expr, arrays: Mapping[Expr, np.ndarray]) -> Any:
    """The value of a formula for each element of the arrays that stand for some of its leaves."""
    if expr in arrays:
        return arrays[expr].astype(float)
    if isinstance(expr, Step):
        return approximate(expr.formula, arrays)
    if type(expr) in _OPERATIONS:
        return reduce(_OPERATIONS[type(expr)], (approximate(part, arrays) for part in operands(expr)))
    return np.float64(float(enclose(expr)))
