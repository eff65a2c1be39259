"""Every real root of an equation in one unknown: by formula up to degree 2, and otherwise as a certain interval."""

from functools import reduce
from itertools import pairwise, zip_longest
from math import gcd, lcm
from typing import Any, NamedTuple, TypeAlias

import sympy
from mpmath import libmp
from sympy import Rational

from nbexplain.exact.closed import rational_or_none
from nbexplain.exact.expansion import (
    ExpandedFormula,
    ExponentialTerm,
    Polynomial,
    Unsolvable,
    log_ratio,
    negate_polynomial,
    times,
)
from nbexplain.exact.expr import TWO, ZERO, Call, Expr, Unknown, as_constant, number, product
from nbexplain.exact.interval import BITS, Interval, bisect, enclose
from nbexplain.exact.order import sign

_REACH = 30  # where there is no formula, roots are looked for within ±10 to this power
_BITS = 100  # of a root that has no formula, while it is being found
_SHORT = 10**9  # a polynomial is scaled to whole coefficients if they are below this
_QUADRATIC = 3  # coefficients
_MOST_WORK = 1_500_000  # coefficients evaluated, for one equation
_WORK_OF_DERIVING, _WORK_OF_EXP = 1000, 10  # in that unit: for each coefficient, and for each exponential


class EquationRoot(NamedTuple):
    """A root, with its formula if it has one."""

    value: Interval
    formula: Expr | None = None


class SolvedEquation(NamedTuple):
    """The roots of an equation, and the polynomial that it comes down to if there is one."""

    roots: list[EquationRoot]
    polynomial: Polynomial | None = None
    took_logarithms: bool = False

    @property
    def has_formula(self) -> bool:
        return self.polynomial is not None and len(self.polynomial) <= _QUADRATIC


def solve_equation(form: ExpandedFormula, unknown: Unknown) -> SolvedEquation:
    """The roots of a formula that is not 0 everywhere. Those with a formula are given even outside the range."""
    terms = form.terms
    if len(terms) == 1:
        return _of_polynomial(terms[0].factor, unknown)
    if len(terms) == 2 and all(len(term.factor) == 1 for term in terms):
        left, right = terms[0], terms[1]._replace(factor=negate_polynomial(terms[1].factor))
        if sign(left.factor[0]) != sign(right.factor[0]):
            return SolvedEquation([])
        return _of_polynomial(log_ratio(left, right), unknown)._replace(took_logarithms=True)
    return SolvedEquation(_RootSearch(unknown).roots(terms))


def _of_polynomial(polynomial: Polynomial, unknown: Unknown) -> SolvedEquation:
    at_zero = []
    while len(polynomial) > _QUADRATIC and sign(polynomial[0]) == 0:
        polynomial, at_zero = polynomial[1:], [EquationRoot(enclose(ZERO), ZERO)]
    if sign(polynomial[-1]) < 0:
        polynomial = negate_polynomial(polynomial)
    if len(polynomial) <= _QUADRATIC:
        polynomial = _in_whole_numbers(polynomial)
        roots = [EquationRoot(enclose(formula), formula) for formula in _root_formulas(polynomial)]
    elif None in (exact := list(map(rational_or_none, polynomial))):
        roots = _RootSearch(unknown).roots((ExponentialTerm(polynomial),))
    else:
        roots = _isolate_roots(exact, unknown)
    return SolvedEquation(at_zero + roots, polynomial)


def _in_whole_numbers(polynomial: Polynomial) -> Polynomial:
    """A polynomial scaled from 0.0713p − 0.0471 to 368p − 243, if those numbers are short."""
    exact = [value for value in map(rational_or_none, polynomial) if value is not None]
    if len(exact) < len(polynomial):
        return polynomial
    scale = Rational(lcm(*(value.q for value in exact)), gcd(*(value.p for value in exact)))
    is_short = all(abs(value * scale) < _SHORT for value in exact)
    return times(polynomial, (number(scale),)) if is_short else polynomial


def _root_formulas(polynomial: Polynomial) -> list[Expr]:
    """The roots up to degree 2, as they are written by hand. The leading coefficient is positive, so they rise."""
    if len(polynomial) == 1:
        return []
    *_, b, a = polynomial
    if len(polynomial) == 2:
        return [as_constant(-b / a) if rational_or_none(a) == 1 else as_constant(-b) / as_constant(a)]
    a, b, c, opposite = map(as_constant, (a, b, polynomial[0], -b))
    discriminant, twice = b**TWO - product([number(4), a, c]), TWO * a
    if not all(
        isinstance(rational_or_none(coefficient), sympy.Integer) for coefficient in polynomial
    ):  # too long for a line
        discriminant, twice = as_constant(discriminant), as_constant(twice)
    if (direction := sign(discriminant)) <= 0:
        return [] if direction else [opposite / twice]
    root = Call("sqrt", discriminant)
    return [(opposite - root) / twice, (opposite + root) / twice]


def _range(unknown: Unknown) -> tuple[Rational, Rational]:
    far = Rational(10**_REACH)
    return -far if unknown.low is None else unknown.low, far if unknown.high is None else unknown.high


def _isolate_roots(coefficients: list[Rational], unknown: Unknown) -> list[EquationRoot]:
    """The roots of a polynomial with rational coefficients, by sympy."""
    polynomial = sympy.Poly(coefficients[::-1], sympy.Dummy()).sqf_part()
    brackets = polynomial.intervals(inf=unknown.low, sup=unknown.high, eps=Rational(1, 2**_BITS), fast=True, sqf=True)
    return [EquationRoot(Interval.around(low).hull(Interval.around(high))) for low, high in brackets]


_Coefficients: TypeAlias = list[Any]  # intervals, from the constant up
_Terms: TypeAlias = list[tuple[_Coefficients, _Coefficients]]
_ZERO = Interval(libmp.fzero, libmp.fzero)


class _RootSearch:
    """Finds the roots of a sum of terms P(u)·exp(Q(u)) by halving.

    By Rolle's theorem, a function has one root at most between two roots of its derivative. Dividing by the first
    exponential moves no root, and each derivative then lowers that term's degree until the term is gone. So this ends.
    """

    def __init__(self, unknown: Unknown) -> None:
        low, high = map(Interval.around, _range(unknown))
        self.ends = Interval(low.low, low.low), Interval(high.high, high.high)
        self.work = 0

    def roots(self, terms: tuple[ExponentialTerm, ...]) -> list[EquationRoot]:
        levels: list[_Terms] = []
        current: _Terms = [(list(map(enclose, term.factor)), list(map(enclose, term.exponent))) for term in terms]
        while current:
            self._add_work(sum(len(factor) for factor, _ in current) * _WORK_OF_DERIVING)
            levels.append(current := _divide_by_first(current))
            derivatives = [(_derivative(factor, exponent), exponent) for factor, exponent in current]
            current = [(factor, exponent) for factor, exponent in derivatives if factor]
        turns: list[Interval] = []
        for level in reversed(levels):
            turns = self._roots_between(level, turns)
        return [EquationRoot(turn) for turn in turns]

    def _roots_between(self, terms: _Terms, turns: list[Interval]) -> list[Interval]:
        """The roots of a sum, given the roots of its derivative."""
        stops = [(stop, self._sign(terms, stop)) for stop in (self.ends[0], *turns, self.ends[1])]
        roots = []
        for (start, first), (end, last) in pairwise(stops):
            if first * last < 0:
                roots.append(bisect(lambda x: self._sign(terms, Interval(x, x)), start.high, end.low, _BITS))
            if last == 0 and end is not self.ends[1]:  # it touches 0 as it turns, or comes too near to tell
                roots.append(end)
        return roots

    def _sign(self, terms: _Terms, x: Interval) -> int:
        self._add_work(sum(len(factor) + _WORK_OF_EXP * bool(exponent) for factor, exponent in terms))
        values = (
            libmp.mpi_mul(_evaluate(factor, x), libmp.mpi_exp(_evaluate(power, x), BITS), BITS)
            for factor, power in terms
        )
        return Interval(*reduce(_add, values)).sign

    def _add_work(self, work: int) -> None:
        self.work += work
        if self.work > _MOST_WORK:
            raise Unsolvable


def _add(a: Any, b: Any) -> Any:
    return libmp.mpi_add(a, b, BITS)


def _evaluate(coefficients: _Coefficients, x: Interval) -> Any:
    return reduce(
        lambda value, coefficient: _add(libmp.mpi_mul(value, x, BITS), coefficient), reversed(coefficients), _ZERO
    )


def _divide_by_first(terms: _Terms) -> _Terms:
    """The terms divided by the first one's exponential."""
    (factor, first), *rest = terms
    lowered = (
        (other_factor, [libmp.mpi_sub(a, b, BITS) for a, b in zip_longest(exponent, first, fillvalue=_ZERO)])
        for other_factor, exponent in rest
    )
    return [(factor, []), *lowered]


def _differentiate(coefficients: _Coefficients) -> _Coefficients:
    return [
        libmp.mpi_mul(coefficient, Interval.around(Rational(power)), BITS)
        for power, coefficient in enumerate(coefficients)
    ][1:]


def _derivative(factor: _Coefficients, exponent: _Coefficients) -> _Coefficients:
    """P′ + P·Q′, which multiplies exp(Q) in the derivative of P·exp(Q)."""
    result, inner = _differentiate(factor), _differentiate(exponent)
    while inner and Interval(*inner[-1]).sign == 0:  # equal variances leave no square
        inner.pop()
    result += [_ZERO] * (len(factor) + len(inner) - 1 - len(result))
    for i, a in enumerate(factor):
        for j, b in enumerate(inner):
            result[i + j] = _add(result[i + j], libmp.mpi_mul(a, b, BITS))
    return result
