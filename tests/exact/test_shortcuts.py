"""Each shortcut against the long way round."""

from fractions import Fraction
from math import prod

import sympy
from hypothesis import given
from hypothesis import strategies as st
from sympy import Rational

from nbexplain.exact.closed import rational
from nbexplain.exact.expr import PI, Call, Step, number, product
from nbexplain.exact.interval import Interval
from nbexplain.exact.sympy_form import exact_text


def fractions(least, most):
    return st.builds(Rational, st.integers(least, most), st.sampled_from([1, 1, 2, 9, 50, 73, 21_168]))


@given(fractions(-40, 40), fractions(1, 30_000), fractions(-3, 3), st.integers(-5, 1))
def test_a_term_is_written_as_sympy_writes_it(coefficient, radicand, exponent, pi_roots):
    formula = number(coefficient) * Call("sqrt", number(radicand)) * Call("exp", number(exponent))
    step = Step("score", (), formula * Call("sqrt", PI) ** number(pi_roots))
    value = coefficient * sympy.sqrt(radicand) * sympy.exp(exponent) * sympy.sqrt(sympy.pi) ** pi_roots
    assert exact_text(step) == sympy.sstr(value, order="none")
    if coefficient > 0:
        logged = exact_text(Step("log_score", (), Call("ln", step)))
        assert logged == ("0" if value == 1 else sympy.sstr(sympy.log(value, evaluate=False), order="none"))


@given(st.integers(1, 10**30), st.integers(1, 10**12))
def test_a_long_root_keeps_its_value(rest, side):
    text = exact_text(Step("sd", (), Call("sqrt", number(Rational(rest * side**2, 12)))))
    assert sympy.sympify(text) ** 2 == Rational(rest * side**2, 12)


@given(st.lists(st.tuples(st.integers(0, 40), st.integers(1, 9), st.integers(0, 6)), min_size=33, max_size=80))
def test_a_long_product_of_powers_agrees_with_fractions(factors):
    cells = [(number(top) / number(bottom), times) for top, bottom, times in factors]
    value = rational(product(cell if times == 1 else cell ** number(times) for cell, times in cells))
    assert Fraction(value.p, value.q) == prod(Fraction(top, bottom) ** times for top, bottom, times in factors)


@given(st.lists(st.builds(Rational, st.integers(-70, 300), st.sampled_from([1, 2, 64, 2**90])), min_size=4, max_size=4))
def test_intervals_meet_and_join_as_their_ends_say(ends):
    a, b, c, d = *sorted(ends[:2]), *sorted(ends[2:])
    left, right = (Interval(Interval.around(low).low, Interval.around(high).high) for low, high in [(a, b), (c, d)])
    assert left.meets(right) == (a <= d and c <= b)
    assert left.hull(right) == (Interval.around(min(ends)).low, Interval.around(max(ends)).high)
