"""A formula in one unknown u, multiplied out into terms P(u)·exp(Q(u)) over a product of polynomials.

Every score and every risk has that form. The coefficients stay formulas over the sheet's steps, so what is worked from
them can be worked again from a student's figures.
"""

from collections import Counter
from functools import reduce
from itertools import zip_longest
from typing import NamedTuple, TypeAlias

from nbexplain.exact.closed import fraction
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
    constant,
    is_symbolic,
    total,
)
from nbexplain.exact.interval import enclose
from nbexplain.exact.order import sign

Polynomial: TypeAlias = tuple[Expr, ...]  # its coefficients, from the constant up; the last is not 0
MOST_DEGREE = 100
_MOST_TERMS = 60
_UNIT: Polynomial = (ONE,)


class Unsolvable(ArithmeticError):
    """A formula with no such form, or too large a one."""


class ExponentialTerm(NamedTuple):
    factor: Polynomial
    exponent: Polynomial = ()


class ExpandedFormula(NamedTuple):
    terms: tuple[ExponentialTerm, ...]  # none if it is 0
    below: tuple[Polynomial, ...] = ()

    @property
    def polynomial(self) -> Polynomial | None:
        """If that is all that it is."""
        if self.below or len(self.terms) > 1 or any(term.exponent for term in self.terms):
            return None
        return self.terms[0].factor if self.terms else ()


def form_of(expr: Expr) -> ExpandedFormula:
    if not is_symbolic(expr):
        return _plain(trimmed([constant(expr)]))
    match expr:
        case Unknown():
            return _plain((ZERO, ONE))
        case Step():
            if "form" not in expr.memo:
                expr.memo["form"] = form_of(expr.formula)
            return expr.memo["form"]
        case Sum(terms):
            return reduce(_added, map(form_of, terms))
        case Negative(inner):
            return _negated(form_of(inner))
        case Product(factors):
            return reduce(_multiplied, map(form_of, factors))
        case Quotient(top, bottom):
            return _multiplied(form_of(top), _inverse(form_of(bottom)))
        case Power(base, exponent):
            return _raised(base, exponent)
        case Call("exp", inner) if (exponent_terms := form_of(inner).polynomial) is not None:
            return ExpandedFormula((ExponentialTerm((ONE,), exponent_terms),))
    raise Unsolvable


def difference(left: ExpandedFormula, right: ExpandedFormula) -> ExpandedFormula:
    return _added(left, _negated(right))


def log_ratio(top: ExponentialTerm, bottom: ExponentialTerm) -> Polynomial:
    """ln(top/bottom), of two terms whose factors are constants of one sign."""
    logarithm = constant(Call("ln", top.factor[0] / bottom.factor[0]))
    return plus(plus(top.exponent, negative(bottom.exponent)), (logarithm,))


def trimmed(coefficients: list[Expr]) -> Polynomial:
    while coefficients and sign(coefficients[-1]) == 0:
        coefficients.pop()
    if len(coefficients) > MOST_DEGREE + 1:
        raise Unsolvable
    return tuple(coefficients)


def plus(left: Polynomial, right: Polynomial) -> Polynomial:
    return trimmed([_sum([a, b]) for a, b in zip_longest(left, right, fillvalue=ZERO)])


def negative(polynomial: Polynomial) -> Polynomial:
    return tuple(own if own is ZERO else constant(-own) for own in polynomial)


def times(left: Polynomial, right: Polynomial) -> Polynomial:
    by_power: list[list[Expr]] = [[] for _ in range(len(left) + len(right) - 1)]
    for i, a in enumerate(left):
        for j, b in enumerate(right):
            if a is not ZERO and b is not ZERO:
                by_power[i + j].append(b if a is ONE else a if b is ONE else a * b)
    return trimmed(list(map(_sum, by_power)))


def _sum(parts: list[Expr]) -> Expr:
    return constant(total(part for part in parts if part is not ZERO))


def _plain(polynomial: Polynomial) -> ExpandedFormula:
    return ExpandedFormula((ExponentialTerm(polynomial),) if polynomial else ())


def _negated(form: ExpandedFormula) -> ExpandedFormula:
    return form._replace(terms=tuple(term._replace(factor=negative(term.factor)) for term in form.terms))


def _grouped(terms: list[ExponentialTerm]) -> tuple[ExponentialTerm, ...]:
    """Terms whose exponents differ by a constant are one."""
    found: list[ExponentialTerm] = []
    for term in terms:
        for at, known in enumerate(found):
            gap = plus(term.exponent, negative(known.exponent))
            if len(gap) <= 1:
                scaled = times(term.factor, (constant(Call("exp", gap[0])),)) if gap else term.factor
                found[at] = known._replace(factor=plus(known.factor, scaled))
                break
        else:
            found.append(term)
    if len(found) > _MOST_TERMS:
        raise Unsolvable
    return tuple(term for term in found if term.factor)


def _multiplied(left: ExpandedFormula, right: ExpandedFormula) -> ExpandedFormula:
    terms = [
        ExponentialTerm(times(a.factor, b.factor), plus(a.exponent, b.exponent))
        for a in left.terms
        for b in right.terms
    ]
    return ExpandedFormula(_grouped(terms), left.below + right.below)


def _added(left: ExpandedFormula, right: ExpandedFormula) -> ExpandedFormula:
    """Over the least denominator, so that 1/n − (1 − 1/n)/8 gives no false root at 0."""
    by_value = {_value(factor): factor for factor in (*left.below, *right.below)}
    own = [Counter(map(_value, form.below)) for form in (left, right)]
    common = own[0] | own[1]
    terms = []
    for form, present in zip((left, right), own, strict=True):
        lacking = [by_value[value] for value in (common - present).elements()]
        terms += [term._replace(factor=reduce(times, lacking, term.factor)) for term in form.terms]
    return ExpandedFormula(_grouped(terms), tuple(by_value[value] for value in common.elements()))


def _value(polynomial: Polynomial) -> tuple[object, ...]:
    return tuple(map(enclose, polynomial))


def _inverse(form: ExpandedFormula) -> ExpandedFormula:
    if len(form.terms) != 1:
        raise Unsolvable
    ((factor, exponent),) = form.terms
    above: Polynomial = reduce(times, form.below, _UNIT)
    if len(factor) == 1:
        return ExpandedFormula((ExponentialTerm(times(above, (constant(ONE / factor[0]),)), negative(exponent)),))
    return ExpandedFormula((ExponentialTerm(above, negative(exponent)),), (factor,))


def _raised(base: Expr, exponent: Expr) -> ExpandedFormula:
    if is_symbolic(exponent):
        repeats = form_of(exponent).polynomial
        if repeats is None or is_symbolic(base) or sign(base) < 0:
            raise Unsolvable
        if sign(base) == 0:
            return ExpandedFormula(())
        return ExpandedFormula((ExponentialTerm((ONE,), times(repeats, (constant(Call("ln", base)),))),))
    power = fraction(exponent)
    if power is None or power.q != 1 or abs(power) > MOST_DEGREE:
        raise Unsolvable
    factor = form_of(base) if power > 0 else _inverse(form_of(base))
    return reduce(_multiplied, [factor] * abs(power.p), _plain((ONE,)))
