"""Cancels the denominators that pile up when each part starts from the posteriors of the one before.

Written out as it stands, a posterior holds every earlier posterior several times, so its length grows exponentially.
As a product of powers it stays short: the earlier evidence divides both the score and the new evidence, and drops out.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeAlias

from nbexplain.exact.closed import rational_or_none
from nbexplain.exact.expr import (
    ONE,
    Call,
    Expr,
    InheritedStep,
    Negative,
    Power,
    Product,
    Quotient,
    Step,
    Sum,
    Unknown,
    evaluated_once,
    is_symbolic,
    number,
    product,
    references,
    total,
)
from nbexplain.exact.order import sign

CoefficientTest: TypeAlias = Callable[[Expr], bool]


class Factored(NamedTuple):
    """A coefficient times powers of other formulas. Two bases cancel only if they are the same object."""

    coefficient: Expr
    powers: dict[Expr, int]


def is_rational(expr: Expr) -> bool:
    return rational_or_none(expr) is not None


def is_number(expr: Expr) -> bool:
    return not is_symbolic(expr) or is_rational(expr)


def cancel_denominators(expr: Expr, is_coefficient: CoefficientTest = is_number) -> Expr:
    """An equal formula with no repeated denominators. One that uses no earlier part's posteriors is not changed.

    Nothing is cancelled inside a coefficient. By default that is any number, and with `is_rational` densities cancel.
    """
    return _as_expr(_factorise(expr, is_coefficient)) if _is_chained(expr, is_coefficient) else expr


def numerators(formulas: list[Expr]) -> list[Expr]:
    """Cancelled formulas, each multiplied by their common denominator. They are equal where the formulas are."""
    if not any(_is_chained(formula, is_number) for formula in formulas):
        return formulas
    factored = [_factorise(formula, is_number) for formula in formulas]
    denominator = Factored(ONE, {base: -power for base, power in _common_factor(factored).powers.items() if power < 0})
    return [_as_expr(_multiply([formula, denominator])) for formula in factored]


def _is_chained(expr: Expr, is_coefficient: CoefficientTest) -> bool:
    """Whether a formula uses a step of an earlier part outside a coefficient."""
    steps = (source for step in references(expr) for source in (step, *step.sources))
    return any(isinstance(step, InheritedStep) and not is_coefficient(step) for step in steps)


def _factorise(expr: Expr, is_coefficient: CoefficientTest) -> Factored:
    def factorise(part: Expr) -> Factored:
        return _factorise(part, is_coefficient)

    if is_coefficient(expr):
        return Factored(expr, {})
    match expr:
        case Step() if not isinstance(expr, Unknown):
            if ("factored", is_coefficient) not in expr.memo:
                expr.memo["factored", is_coefficient] = _factorise(expr.formula, is_coefficient)
            return expr.memo["factored", is_coefficient]
        case Sum(terms):
            return _add([factorise(term) for term in terms if rational_or_none(term) != 0])
        case Negative(inner):
            coefficient, powers = factorise(inner)
            return Factored(-coefficient, powers)
        case Product(factors):
            return _multiply(list(map(factorise, factors)))
        case Quotient(top, bottom):
            return _multiply([factorise(top), _power(factorise(bottom), -1)])
        case Power(base, exponent) if (times := rational_or_none(exponent)) is not None and times.q == 1:
            return _power(factorise(base), times.p)
        case Call(function, inner):
            return Factored(ONE, {Call(function, cancel_denominators(inner, is_coefficient)): 1})
    return Factored(ONE, {expr: 1})


def _multiply(factors: Iterable[Factored]) -> Factored:
    coefficients: list[Expr] = []
    powers: dict[Expr, int] = {}
    for factor in factors:
        if factor.coefficient is not ONE:
            coefficients.append(factor.coefficient)
        for base, power in factor.powers.items():
            powers[base] = powers.get(base, 0) + power
    return Factored(evaluated_once(product(coefficients)), {base: power for base, power in powers.items() if power})


def _power(factored: Factored, exponent: int) -> Factored:
    coefficient = ONE if factored.coefficient is ONE else factored.coefficient ** number(exponent)
    return Factored(coefficient, {base: power * exponent for base, power in factored.powers.items() if exponent})


def _common_factor(terms: list[Factored]) -> Factored:
    """The factors that all the terms have, over their common denominator."""
    bases = dict.fromkeys(base for term in terms for base in term.powers)
    return Factored(ONE, {base: min(term.powers.get(base, 0) for term in terms) for base in bases})


def _add(terms: list[Factored]) -> Factored:
    """A sum with its common factor taken out. What is left of it becomes a new base."""
    common = _common_factor(terms)
    reduced = [_multiply([term, _power(common, -1)]) for term in terms]
    rest = total(map(_as_expr, reduced))
    is_new_base = any(term.powers for term in reduced)
    return _multiply([common, Factored(ONE, {rest: 1}) if is_new_base else Factored(rest, {})])


def _as_expr(factored: Factored) -> Expr:
    coefficient, powers = factored
    if sign(coefficient) < 0:
        return -_as_expr(Factored(-coefficient, powers))
    above = [] if coefficient is ONE else [coefficient]
    below: list[Expr] = []
    for base, power in powers.items():
        side = above if power > 0 else below
        side.append(base if abs(power) == 1 else base ** number(abs(power)))
    return product(above) / product(below) if below else product(above)
