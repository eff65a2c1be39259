"""The logarithm of a ratio of densities or of powers, written out as a polynomial."""

from collections.abc import Iterator, Sequence

from nbexplain.exact.closed import rational_or_none
from nbexplain.exact.expansion import ExponentialTerm, Polynomial, expand, log_ratio
from nbexplain.exact.expr import (
    ZERO,
    Expr,
    Product,
    Quotient,
    Step,
    Sum,
    Unknown,
    as_constant,
    is_symbolic,
    number,
    product,
    total,
)
from nbexplain.exact.order import sign
from nbexplain.exact.unknown import unknowns_in


def logarithm(expr: Expr, unknowns: Sequence[Unknown]) -> Expr:
    """The logarithm of a formula, as a sum of one polynomial in each unknown.

    Raises ArithmeticError unless the formula is a ratio of exponentials that each have just one unknown.
    """
    above: dict[Unknown, list[Expr]] = {unknown: [] for unknown in unknowns}
    below: dict[Unknown, list[Expr]] = {unknown: [] for unknown in unknowns}
    for factor, is_below in _factors(expr):
        unknown, *others = unknowns_in(factor) or unknowns[:1]
        if others:
            raise ArithmeticError
        (below if is_below else above)[unknown].append(factor)
    logs = {unknown: log_ratio(_exponential(above[unknown]), _exponential(below[unknown])) for unknown in unknowns}
    constant = total(log[0] for log in logs.values() if log)
    formulas = [polynomial_formula((ZERO, *log[1:]), unknown) for unknown, log in logs.items()]
    formulas.append(polynomial_formula((constant,), unknowns[0]))
    terms = [term for formula in formulas for term in (formula.terms if isinstance(formula, Sum) else [formula])]
    return total(term for term in terms if is_symbolic(term) or sign(term))


def polynomial_formula(polynomial: Polynomial, unknown: Unknown) -> Expr:
    """A polynomial as a formula, from the highest power down."""
    terms: list[Expr] = []
    for power, coefficient in reversed(list(enumerate(polynomial))):
        if direction := sign(coefficient):
            size = as_constant(coefficient if direction > 0 else -coefficient)
            letters = [unknown if power == 1 else unknown ** number(power)] if power else []
            term = product(letters if letters and rational_or_none(size) == 1 else [size, *letters])
            terms.append(term if direction > 0 else -term)
    return total(terms)


def formula_of(expr: Expr) -> Expr:
    """The formula that a step stands for, through any steps that only repeat another."""
    while isinstance(expr, Step) and not isinstance(expr, Unknown):
        expr = expr.formula
    return expr


def _factors(expr: Expr, *, is_below: bool = False) -> Iterator[tuple[Expr, bool]]:
    """Each factor of a formula, and whether it is below the line."""
    match formula_of(expr) if is_symbolic(expr) else None:
        case Product(factors):
            yield from (inner for factor in factors for inner in _factors(factor, is_below=is_below))
        case Quotient(top, bottom):
            yield from (*_factors(top, is_below=is_below), *_factors(bottom, is_below=not is_below))
        case _:
            yield expr, is_below


def _exponential(factors: list[Expr]) -> ExponentialTerm:
    """The product as a positive constant times an exponential. Raises ArithmeticError if it is not one."""
    form = expand(product(factors))
    if form.denominator or len(form.terms) != 1 or len(form.terms[0].factor) != 1 or sign(form.terms[0].factor[0]) <= 0:
        raise ArithmeticError
    return form.terms[0]
