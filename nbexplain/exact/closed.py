"""Closed forms: a sympy Rational, or a quotient of sums of terms r·√s·exp(q)·√πⁿ with r, s and q rational.

Every step of a problem with whole powers has one, but for the logarithms. Unlike terms are linearly independent
(Lindemann–Weierstrass, as n is common to the classes), so once like terms are grouped, a zero is an empty sum and a
rational in disguise shows itself.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache, reduce
from math import isqrt, prod
from typing import Any, NamedTuple, TypeAlias

from sympy import Integer, Rational, S

from nbexplain.exact.expr import (
    AtLeast,
    Call,
    Expr,
    Negative,
    Number,
    Pi,
    Power,
    Product,
    Quotient,
    Rounded,
    Step,
    Sum,
    operands,
)

_FEW_FACTORS = 32  # a longer product is worth grouping and halving


class ClosedTerm(NamedTuple):
    """coefficient · √radicand · exp(exponent) · (√π)^pi_roots."""

    coefficient: Rational
    radicand: Rational = S.One
    exponent: Rational = S.Zero
    pi_roots: int = 0

    def times(self, other: "ClosedTerm") -> "ClosedTerm":
        (r, s, q, n), (other_r, other_s, other_q, other_n) = self, other
        return ClosedTerm(r * other_r, s * other_s, q + other_q, n + other_n)


Terms: TypeAlias = tuple[ClosedTerm, ...]
UNIT: Terms = (ClosedTerm(S.One),)  # the sum whose one term is 1


class ClosedRatio(NamedTuple):
    """One sum of terms over another."""

    top: Terms
    bottom: Terms = UNIT


Closed: TypeAlias = Rational | ClosedRatio


def closed_form(expr: Expr) -> Closed | None:
    """The closed form, or None if the expression has none."""
    if isinstance(expr, Number):
        return expr.value
    if isinstance(expr, Step):
        if "closed" not in expr.memo:
            expr.memo["closed"] = closed_form(expr.formula)
        return expr.memo["closed"]
    return _of_operands(expr)


@lru_cache(maxsize=512)  # a walk down a formula asks again for each of its parts, and cells share formulas
def _of_operands(expr: Expr) -> Closed | None:
    if isinstance(expr, Quotient):
        top = _whole_value(expr.top)
        if top is not None and (bottom := _whole_value(expr.bottom)):
            return Rational(top, bottom)
    if (
        isinstance(expr, Product)
        and len(expr.factors) > _FEW_FACTORS
        and (value := _product_of_powers(expr)) is not None
    ):
        return value
    parts = list(map(closed_form, operands(expr)))
    if all(part is not None for part in parts):
        return _apply(expr, parts)
    # A factor of 0 gives a closed form even where the other factors have none.
    if isinstance(expr, Product) and any(part is S.Zero for part in parts):
        return S.Zero
    return S.Zero if isinstance(expr, Quotient) and parts[0] is S.Zero else None


def rational_or_none(expr: Expr) -> Rational | None:
    """The value if it is rational. None if it is not, or if it is that of a bulky step, which is slow to reduce."""
    if isinstance(expr, Step) and expr.bulky:
        return None
    value = closed_form(expr)
    return value if isinstance(value, Rational) else None


def rational(expr: Expr) -> Rational:
    """The value of an expression that is known to be rational."""
    value = closed_form(expr)
    assert isinstance(value, Rational)
    return value


def _whole_value(expr: Expr) -> int | None:
    """The value of a sum or product of whole numbers, such as n + Mα, in plain ints, which are faster."""
    if isinstance(expr, (Step, Number)):
        value = closed_form(expr)
        return value.p if isinstance(value, Integer) else None
    if isinstance(expr, Sum):
        terms: list[Any] = list(map(_whole_value, expr.terms))
        return None if None in terms else sum(terms)
    if isinstance(expr, Product):
        factors: list[Any] = list(map(_whole_value, expr.factors))
        return None if None in factors else prod(factors)
    return None


def _product_of_powers(expr: Product) -> Rational | None:
    """The value of a product of rationals to whole powers. A document's many words have few distinct likelihoods."""
    powers: dict[tuple[int, int], int] = defaultdict(int)
    for factor in expr.factors:
        base, times = (factor.base, _whole_value(factor.exponent)) if isinstance(factor, Power) else (factor, 1)
        if not isinstance(value := closed_form(base), Rational) or times is None or times < 0:
            return None
        powers[value.p, value.q] += times
    tops = [top**times for (top, _), times in powers.items()]
    bottoms = [bottom**times for (_, bottom), times in powers.items()]
    return Rational(_integer_product(tops), _integer_product(bottoms))


def _apply(expr: Expr, parts: list[Any]) -> Closed | None:
    match expr:
        case Quotient():
            top, bottom = parts
            if isinstance(top, Rational) and isinstance(bottom, Rational):
                return Rational(top.p * bottom.q, top.q * bottom.p)
            if isinstance(top, ClosedRatio) and isinstance(bottom, ClosedRatio) and top.bottom == bottom.bottom:
                return _simplify(
                    ClosedRatio(top.top, bottom.top)
                )  # or each update of a posterior would square its terms
            return _multiply([top, _invert(bottom)])
        case Product():
            return _multiply(parts)
        case Power():
            return _power(*parts)
        case Sum():
            return _add(parts)
        case Negative():
            return _multiply([S.NegativeOne, *parts])
        case Call("sqrt"):
            return _root(*parts)
        case Call("exp") if isinstance(parts[0], Rational):
            return _simplify(ClosedRatio((ClosedTerm(S.One, exponent=parts[0]),)))
        case Call("ln") if parts[0] == 1:
            return S.Zero
        case Call("phi") if parts[0] == 0:
            return S.Half
        case Pi():
            return ClosedRatio((ClosedTerm(S.One, pi_roots=2),))
        case Rounded(_, places):
            return _round(parts[0], places)
        case AtLeast():
            return max(parts)
    return None


def multiply(values: Sequence[Rational]) -> Rational:
    """Multiply the integers and reduce once: a chain of Rationals reduces at every factor."""
    if len(values) == 2:  # sympy reduces two crosswise, which is faster if one is long
        return values[0] * values[1]
    return Rational(_integer_product([value.p for value in values]), _integer_product([value.q for value in values]))


def _integer_product(factors: list[int]) -> int:
    """The product, taken by halves: a long number times each short one in turn would take quadratic time."""
    if len(factors) <= _FEW_FACTORS:
        return prod(factors)
    return _integer_product(factors[::2]) * _integer_product(factors[1::2])


def _multiply(parts: list[Any]) -> Closed:
    coefficient = multiply([part for part in parts if isinstance(part, Rational)])
    ratios = [part for part in parts if isinstance(part, ClosedRatio)]
    if not ratios:
        return coefficient
    top = reduce(_multiply_terms, (ratio.top for ratio in [_as_ratio(coefficient), *ratios]))
    return _simplify(ClosedRatio(top, reduce(_multiply_terms, (ratio.bottom for ratio in ratios))))


def _add(parts: list[Any]) -> Closed:
    if all(isinstance(part, Rational) for part in parts):
        return sum(parts[1:], parts[0])
    ratios = [_as_ratio(part) for part in parts]
    bottom = max((ratio.bottom for ratio in ratios), key=len)
    if all(ratio.bottom in (bottom, UNIT) for ratio in ratios):  # as posteriors share the evidence
        tops = (ratio.top if ratio.bottom == bottom else _multiply_terms(ratio.top, bottom) for ratio in ratios)
        return _simplify(ClosedRatio(_group_terms([term for top in tops for term in top]), bottom))
    return _simplify(reduce(_cross_add, ratios))


def _cross_add(a: ClosedRatio, b: ClosedRatio) -> ClosedRatio:
    return ClosedRatio(
        _group_terms(_multiply_terms(a.top, b.bottom) + _multiply_terms(b.top, a.bottom)),
        _multiply_terms(a.bottom, b.bottom),
    )


def _invert(value: Closed) -> Closed:
    return ClosedRatio(value.bottom, value.top) if isinstance(value, ClosedRatio) else Rational(value.q, value.p)


def _power(base: Closed, exponent: Closed) -> Closed | None:
    if isinstance(exponent, ClosedRatio) or exponent.q != 1:
        return base if base in (0, 1) else None
    if exponent.p < 0:
        return _power(_invert(base), -exponent)
    if isinstance(base, ClosedRatio):
        return _multiply([base] * exponent.p)
    return Rational(base.p**exponent.p, base.q**exponent.p)


def _root(value: Closed) -> Closed | None:
    if value == 0:
        return value
    top, bottom = _as_ratio(value)
    if len(top) != 1 or bottom != UNIT:
        return None
    coefficient, radicand, exponent, pi_roots = top[0]
    if radicand != 1 or pi_roots % 2:
        return None
    return _simplify(ClosedRatio((ClosedTerm(S.One, coefficient, exponent / 2, pi_roots // 2),)))


def _round(value: Closed, places: int) -> Rational:
    """A rational or the root of one, rounded through its square so that only integers are needed."""
    (term,) = _as_ratio(value).top
    square = 4 * 100**places * term.coefficient**2 * term.radicand
    size = Rational((isqrt(square.p // square.q) + 1) // 2, 10**places)
    return size if term.coefficient.p >= 0 else -size


def _as_ratio(value: Closed) -> ClosedRatio:
    return value if isinstance(value, ClosedRatio) else ClosedRatio((ClosedTerm(value),))


def _multiply_terms(left: Terms, right: Terms) -> Terms:
    if left == UNIT or right == UNIT:
        return right if left == UNIT else left
    return _group_terms([a.times(b) for a in left for b in right])


def _group_terms(terms: Sequence[ClosedTerm]) -> Terms:
    """The terms, with like ones added up. Roots are alike if their ratio is a square, which takes no factoring."""
    if len(terms) == 1:
        return tuple(terms) if terms[0].coefficient.p else ()
    groups: dict[tuple[Rational, int], dict[Rational, Rational]] = defaultdict(dict)
    for coefficient, radicand, exponent, pi_roots in terms:
        alike = groups[exponent, pi_roots]
        for other in alike:
            if (root := _rational_root(radicand / other)) is not None:
                alike[other] += coefficient * root
                break
        else:
            alike[radicand] = coefficient
    return tuple(ClosedTerm(r, s, *rest) for rest, alike in groups.items() for s, r in alike.items() if r.p)


def _rational_root(value: Rational) -> Rational | None:
    top, bottom = isqrt(value.p), isqrt(value.q)
    return Rational(top, bottom) if top * top == value.p and bottom * bottom == value.q else None


def _simplify(ratio: ClosedRatio) -> Closed:
    """A Rational if the ratio is one; else the ratio, with a single term below moved above."""
    top, bottom = _group_terms(ratio.top), ratio.bottom
    if not top:
        return S.Zero
    if len(bottom) == 1 and bottom != UNIT:
        r, s, q, n = bottom[0]
        top, bottom = _multiply_terms(top, (ClosedTerm(1 / r, 1 / s, -q, -n),)), UNIT
    if len(top) == len(bottom):
        for term in bottom:
            is_alike = (term.exponent, term.pi_roots) == (top[0].exponent, top[0].pi_roots)
            root = _rational_root(top[0].radicand / term.radicand) if is_alike else None
            if root is not None:
                multiple = top[0].coefficient * root / term.coefficient
                if not _group_terms(top + _multiply_terms(bottom, (ClosedTerm(-multiple),))):
                    return multiple
    return ClosedRatio(top, bottom)
