"""Every real root of an equation in one unknown: by formula up to degree 2, and otherwise as a certain interval."""

from functools import reduce
from itertools import pairwise, zip_longest
from math import gcd, lcm
from typing import Any, NamedTuple, TypeAlias

import sympy
from mpmath import libmp
from sympy import Rational

from nbexplain.exact.closed import fraction
from nbexplain.exact.expansion import (
    ExpandedFormula,
    ExponentialTerm,
    Polynomial,
    Unsolvable,
    log_ratio,
    negative,
    times,
)
from nbexplain.exact.expr import TWO, ZERO, Call, Expr, Unknown, number, product, shown_constant
from nbexplain.exact.interval import BITS, Interval, bisected, enclose
from nbexplain.exact.order import sign

REACH = 30  # where there is no formula, roots are looked for within ±10 to this power
_BITS = 100  # of a root that has no formula, while it is being found
_SHORT = 10**9
_MOST_WORK = 1_500_000  # coefficients evaluated, for one equation


class EquationRoot(NamedTuple):
    value: Interval
    formula: Expr | None = None


class SolvedEquation(NamedTuple):
    """An equation, which has come down to `polynomial` = 0 if it has one."""

    roots: list[EquationRoot]
    polynomial: Polynomial | None = None
    took_logarithms: bool = False

    @property
    def has_formula(self) -> bool:
        return self.polynomial is not None and len(self.polynomial) <= 3


def solved(form: ExpandedFormula, unknown: Unknown) -> SolvedEquation:
    """Of `form` = 0, which does not hold everywhere. Roots by formula are given also outside the unknown's range."""
    terms = form.terms
    if len(terms) == 1:
        return _of_polynomial(terms[0].factor, unknown)
    if len(terms) == 2 and all(len(term.factor) == 1 for term in terms):
        left, right = terms[0], terms[1]._replace(factor=negative(terms[1].factor))
        if sign(left.factor[0]) != sign(right.factor[0]):
            return SolvedEquation([])
        return _of_polynomial(log_ratio(left, right), unknown)._replace(took_logarithms=True)
    return SolvedEquation(_RootSearch(unknown).roots(terms))


def _of_polynomial(polynomial: Polynomial, unknown: Unknown) -> SolvedEquation:
    at_zero = []
    while len(polynomial) > 3 and sign(polynomial[0]) == 0:
        polynomial, at_zero = polynomial[1:], [EquationRoot(enclose(ZERO), ZERO)]
    if sign(polynomial[-1]) < 0:
        polynomial = negative(polynomial)
    if len(polynomial) <= 3:
        polynomial = _in_whole_numbers(polynomial)
        roots = [EquationRoot(enclose(formula), formula) for formula in _formulas(polynomial)]
    elif None in (exact := list(map(fraction, polynomial))):
        roots = _RootSearch(unknown).roots((ExponentialTerm(polynomial),))
    else:
        roots = _isolated(exact, unknown)
    return SolvedEquation(at_zero + roots, polynomial)


def _in_whole_numbers(polynomial: Polynomial) -> Polynomial:
    """368p − 243, and not 0.0713p − 0.0471, if those numbers are short."""
    exact = [value for value in map(fraction, polynomial) if value is not None]
    if len(exact) < len(polynomial):
        return polynomial
    scale = Rational(lcm(*(value.q for value in exact)), gcd(*(value.p for value in exact)))
    is_short = all(abs(value * scale) < _SHORT for value in exact)
    return times(polynomial, (number(scale),)) if is_short else polynomial


def _formulas(polynomial: Polynomial) -> list[Expr]:
    """As they are written by hand. The leading coefficient is positive, so they come in rising order."""
    if len(polynomial) == 1:
        return []
    *_, b, a = polynomial
    if len(polynomial) == 2:
        return [shown_constant(-b / a) if fraction(a) == 1 else shown_constant(-b) / shown_constant(a)]
    a, b, c, opposite = map(shown_constant, (a, b, polynomial[0], -b))
    discriminant, twice = b**TWO - product([number(4), a, c]), TWO * a
    if not all((value := fraction(own)) is not None and value.q == 1 for own in polynomial):  # it would not fit a line
        discriminant, twice = shown_constant(discriminant), shown_constant(twice)
    if (direction := sign(discriminant)) <= 0:
        return [] if direction else [opposite / twice]
    root = Call("sqrt", discriminant)
    return [(opposite - root) / twice, (opposite + root) / twice]


def _range(unknown: Unknown) -> tuple[Rational, Rational]:
    far = Rational(10**REACH)
    return -far if unknown.low is None else unknown.low, far if unknown.high is None else unknown.high


def _isolated(coefficients: list[Rational], unknown: Unknown) -> list[EquationRoot]:
    polynomial = sympy.Poly(coefficients[::-1], sympy.Dummy()).sqf_part()
    brackets = polynomial.intervals(inf=unknown.low, sup=unknown.high, eps=Rational(1, 2**_BITS), fast=True, sqf=True)
    return [EquationRoot(Interval.around(low).hull(Interval.around(high))) for low, high in brackets]


_Coefficients: TypeAlias = list[Any]  # intervals, from the constant up
_Terms: TypeAlias = list[tuple[_Coefficients, _Coefficients]]
_ZERO = Interval(libmp.fzero, libmp.fzero)


class _RootSearch:
    """By Rolle's theorem: between two roots of its derivative, a function has one root at most.

    Dividing by the first term's exponential moves no root, and each derivative then lowers that term's degree until
    the term is gone. So the descent ends.
    """

    def __init__(self, unknown: Unknown) -> None:
        low, high = map(Interval.around, _range(unknown))
        self.ends = Interval(low.low, low.low), Interval(high.high, high.high)
        self.work = 0

    def roots(self, terms: tuple[ExponentialTerm, ...]) -> list[EquationRoot]:
        levels: list[_Terms] = []
        current: _Terms = [(list(map(enclose, term.factor)), list(map(enclose, term.exponent))) for term in terms]
        while current:
            self._count(sum(len(factor) for factor, _ in current) * 1000)
            levels.append(current := _over_first(current))
            current = [(found, exponent) for factor, exponent in current if (found := _derivative(factor, exponent))]
        turns: list[Interval] = []
        for level in reversed(levels):
            turns = self._between(level, turns)
        return [EquationRoot(turn) for turn in turns]

    def _between(self, terms: _Terms, turns: list[Interval]) -> list[Interval]:
        stops = [(stop, self._sign(terms, stop)) for stop in (self.ends[0], *turns, self.ends[1])]
        found = []
        for (start, first), (end, last) in pairwise(stops):
            if first * last < 0:
                found.append(bisected(lambda x: self._sign(terms, Interval(x, x)), start.high, end.low, _BITS))
            if last == 0 and end is not self.ends[1]:  # it touches 0 as it turns, or comes too near to tell
                found.append(end)
        return found

    def _sign(self, terms: _Terms, x: Interval) -> int:
        self._count(sum(len(factor) + 10 * bool(exponent) for factor, exponent in terms))
        values = (libmp.mpi_mul(_at(factor, x), libmp.mpi_exp(_at(power, x), BITS), BITS) for factor, power in terms)
        return Interval(*reduce(_add, values)).sign

    def _count(self, work: int) -> None:
        self.work += work
        if self.work > _MOST_WORK:
            raise Unsolvable


def _add(a: Any, b: Any) -> Any:
    return libmp.mpi_add(a, b, BITS)


def _at(coefficients: _Coefficients, x: Interval) -> Any:
    return reduce(lambda value, own: _add(libmp.mpi_mul(value, x, BITS), own), reversed(coefficients), _ZERO)


def _over_first(terms: _Terms) -> _Terms:
    (factor, first), *rest = terms
    lowered = (
        (own, [libmp.mpi_sub(a, b, BITS) for a, b in zip_longest(exponent, first, fillvalue=_ZERO)])
        for own, exponent in rest
    )
    return [(factor, []), *lowered]


def _slope(coefficients: _Coefficients) -> _Coefficients:
    return [libmp.mpi_mul(own, Interval.around(Rational(power)), BITS) for power, own in enumerate(coefficients)][1:]


def _derivative(factor: _Coefficients, exponent: _Coefficients) -> _Coefficients:
    """P′ + P·Q′, which multiplies exp(Q) in the derivative of P·exp(Q)."""
    found, inner = _slope(factor), _slope(exponent)
    while inner and Interval(*inner[-1]).sign == 0:  # equal variances leave no square
        inner.pop()
    found += [_ZERO] * (len(factor) + len(inner) - 1 - len(found))
    for i, a in enumerate(factor):
        for j, b in enumerate(inner):
            found[i + j] = _add(found[i + j], libmp.mpi_mul(a, b, BITS))
    return found
