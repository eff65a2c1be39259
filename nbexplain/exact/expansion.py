"""A formula in one unknown u, multiplied out into terms P(u)·exp(Q(u)) over a product of polynomials.

Every score and every risk has that form. The coefficients stay formulas over the sheet's steps, so what is worked from
them can be worked again from a student's figures.
"""

from collections import Counter
from functools import reduce
from itertools import zip_longest
from typing import NamedTuple, TypeAlias

from nbexplain.exact.closed import rational_or_none
from nbexplain.exact.expr import (
    ONE,
    ZERO,
    Call,
    Expr,
    Negative,
    Power,
    Product,
    Quotient,
    Step,
    Sum,
    Unknown,
    evaluated_once,
    is_symbolic,
    product,
    total,
)
from nbexplain.exact.interval import enclose
from nbexplain.exact.order import sign

Polynomial: TypeAlias = tuple[Expr, ...]  # its coefficients, from the constant up; the last is not 0
_MOST_DEGREE = 100
_MOST_TERMS = 60
_UNIT: Polynomial = (ONE,)


class Unsolvable(ArithmeticError):
    """A formula with no such form, or too large a one."""


class ExponentialTerm(NamedTuple):
    """factor(u) · exp(exponent(u))."""

    factor: Polynomial
    exponent: Polynomial = ()


class ExpandedFormula(NamedTuple):
    """A sum of terms, over a product of polynomials."""

    terms: tuple[ExponentialTerm, ...]  # none if it is 0
    denominator: tuple[Polynomial, ...] = ()

    @property
    def polynomial(self) -> Polynomial | None:
        """The formula as a polynomial, or None if it is not one."""
        if self.denominator or len(self.terms) > 1 or any(term.exponent for term in self.terms):
            return None
        return self.terms[0].factor if self.terms else ()


def expand(expr: Expr) -> ExpandedFormula:
    """A formula multiplied out. Raises Unsolvable if it has no such form."""
    if not is_symbolic(expr):
        return _of_polynomial(_trim([evaluated_once(expr)]))
    match expr:
        case Unknown():
            return _of_polynomial((ZERO, ONE))
        case Step():
            if "form" not in expr.memo:
                expr.memo["form"] = expand(expr.formula)
            return expr.memo["form"]
        case Sum(terms):
            return reduce(_add, map(expand, terms))
        case Negative(inner):
            return _negate(expand(inner))
        case Product(factors):
            return reduce(_multiply, map(expand, factors))
        case Quotient(top, bottom):
            return _multiply(expand(top), _invert(expand(bottom)))
        case Power(base, exponent):
            return _power(base, exponent)
        case Call("exp", inner) if (exponent_terms := expand(inner).polynomial) is not None:
            return ExpandedFormula((ExponentialTerm((ONE,), exponent_terms),))
    raise Unsolvable


def difference(left: ExpandedFormula, right: ExpandedFormula) -> ExpandedFormula:
    return _add(left, _negate(right))


def log_ratio(top: ExponentialTerm, bottom: ExponentialTerm) -> Polynomial:
    """ln(top/bottom), of two terms whose factors are constants of one sign."""
    logarithm = evaluated_once(Call("ln", top.factor[0] / bottom.factor[0]))
    return _add_polynomials(_add_polynomials(top.exponent, negate_polynomial(bottom.exponent)), (logarithm,))


def _trim(coefficients: list[Expr]) -> Polynomial:
    while coefficients and sign(coefficients[-1]) == 0:
        coefficients.pop()
    if len(coefficients) > _MOST_DEGREE + 1:
        raise Unsolvable
    return tuple(coefficients)


def _add_polynomials(left: Polynomial, right: Polynomial) -> Polynomial:
    return _trim([_sum([a, b]) for a, b in zip_longest(left, right, fillvalue=ZERO)])


def negate_polynomial(polynomial: Polynomial) -> Polynomial:
    return tuple(coefficient if coefficient is ZERO else evaluated_once(-coefficient) for coefficient in polynomial)


def times(left: Polynomial, right: Polynomial) -> Polynomial:
    """The product of two polynomials."""
    by_power: list[list[Expr]] = [[] for _ in range(len(left) + len(right) - 1)]
    for i, a in enumerate(left):
        for j, b in enumerate(right):
            if a is not ZERO and b is not ZERO:
                by_power[i + j].append(product(factor for factor in (a, b) if factor is not ONE))
    return _trim(list(map(_sum, by_power)))


def _sum(parts: list[Expr]) -> Expr:
    return evaluated_once(total(part for part in parts if part is not ZERO))


def _of_polynomial(polynomial: Polynomial) -> ExpandedFormula:
    return ExpandedFormula((ExponentialTerm(polynomial),) if polynomial else ())


def _negate(form: ExpandedFormula) -> ExpandedFormula:
    return form._replace(terms=tuple(term._replace(factor=negate_polynomial(term.factor)) for term in form.terms))


def _group_terms(terms: list[ExponentialTerm]) -> tuple[ExponentialTerm, ...]:
    """The terms, with those joined whose exponents differ by a constant."""
    grouped: list[ExponentialTerm] = []
    for term in terms:
        for index, other in enumerate(grouped):
            gap = _add_polynomials(term.exponent, negate_polynomial(other.exponent))
            if len(gap) <= 1:
                scaled = times(term.factor, (evaluated_once(Call("exp", gap[0])),)) if gap else term.factor
                grouped[index] = other._replace(factor=_add_polynomials(other.factor, scaled))
                break
        else:
            grouped.append(term)
    if len(grouped) > _MOST_TERMS:
        raise Unsolvable
    return tuple(term for term in grouped if term.factor)


def _multiply(left: ExpandedFormula, right: ExpandedFormula) -> ExpandedFormula:
    terms = [
        ExponentialTerm(times(a.factor, b.factor), _add_polynomials(a.exponent, b.exponent))
        for a in left.terms
        for b in right.terms
    ]
    return ExpandedFormula(_group_terms(terms), left.denominator + right.denominator)


def _add(left: ExpandedFormula, right: ExpandedFormula) -> ExpandedFormula:
    """A sum over the least denominator, so that 1/n − (1 − 1/n)/8 gives no false root at 0."""
    by_value = {_polynomial_key(factor): factor for factor in (*left.denominator, *right.denominator)}
    denominators = [Counter(map(_polynomial_key, form.denominator)) for form in (left, right)]
    common = denominators[0] | denominators[1]
    terms = []
    for form, present in zip((left, right), denominators, strict=True):
        lacking = [by_value[value] for value in (common - present).elements()]
        terms += [term._replace(factor=reduce(times, lacking, term.factor)) for term in form.terms]
    return ExpandedFormula(_group_terms(terms), tuple(by_value[value] for value in common.elements()))


def _polynomial_key(polynomial: Polynomial) -> tuple[object, ...]:
    """A key that is equal for polynomials with equal coefficients."""
    return tuple(map(enclose, polynomial))


def _invert(form: ExpandedFormula) -> ExpandedFormula:
    if len(form.terms) != 1:
        raise Unsolvable
    ((factor, exponent),) = form.terms
    above: Polynomial = reduce(times, form.denominator, _UNIT)
    if len(factor) == 1:
        return ExpandedFormula(
            (ExponentialTerm(times(above, (evaluated_once(ONE / factor[0]),)), negate_polynomial(exponent)),)
        )
    return ExpandedFormula((ExponentialTerm(above, negate_polynomial(exponent)),), (factor,))


def _power(base: Expr, exponent: Expr) -> ExpandedFormula:
    if is_symbolic(exponent):
        repeats = expand(exponent).polynomial
        if repeats is None or is_symbolic(base) or sign(base) < 0:
            raise Unsolvable
        if sign(base) == 0:
            return ExpandedFormula(())
        return ExpandedFormula((ExponentialTerm((ONE,), times(repeats, (evaluated_once(Call("ln", base)),))),))
    power = rational_or_none(exponent)
    if power is None or power.q != 1 or abs(power) > _MOST_DEGREE:
        raise Unsolvable
    factor = expand(base) if power > 0 else _invert(expand(base))
    return reduce(_multiply, [factor] * abs(power.p), _of_polynomial((ONE,)))
