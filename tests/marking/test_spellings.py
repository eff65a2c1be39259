"""The ways in which people write a figure, and the rules that read them."""

from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import Rational
from typed_answers import DOUBTFUL, MEAN, MEASURED, NEAR_MISSES, RIGHT, SCORE, UNREADABLE, answers, kind_for

from nbexplain.answers import spelling
from nbexplain.answers.figures import readings
from nbexplain.answers.spelling_rules import BEFORE_FOLDING, STAGES, Stage
from nbexplain.exact.interval import Interval
from nbexplain.marking.matching import Fit, Precision, read_answer


def cases(table):
    return [pytest.param(typed, value, id=typed) for value, listed in table.items() for typed in answers(listed)]


def matches(typed, value, measured=False):
    return [
        answer.fit(Interval.around(value), Precision()) is Fit.MATCH for answer in read_answer(typed, measured=measured)
    ]


@pytest.mark.parametrize(("typed", "value"), cases(RIGHT))
def test_the_first_reading_is_the_value_meant(typed, value):
    assert matches(typed, value)[:1] == [True]
    assert not any(matches(typed, value * Rational(3, 2) + Rational(1, 7)))


@pytest.mark.parametrize(("typed", "value"), cases(MEASURED))
def test_figures_with_a_unit(typed, value):
    assert matches(typed, value, measured=True)[:1] == [True]


@pytest.mark.parametrize(("typed", "value"), cases(DOUBTFUL))
def test_a_later_reading_is_the_value_meant(typed, value):
    first, *others = matches(typed, value)
    assert not first and any(others)


@pytest.mark.parametrize("measured", [False, True])
@pytest.mark.parametrize("typed", [*answers(UNREADABLE), "2\n975", "0.014\t109"])
def test_what_would_be_a_guess_is_not_read(typed, measured):
    assert read_answer(typed, measured=measured) == ()


@pytest.mark.parametrize("mark", "\u200b\u200c\u200d\u200e\u200f\u202a\u202c\u2060\u2066\ufeff\u00ad\ufe0f")
def test_invisible_characters(mark):
    assert matches(mark.join(" 0.0141 "), SCORE) == [True]


@pytest.mark.parametrize("space", "\u00a0\u2009\u202f")
def test_typeset_spaces(space):
    assert matches(f"0,014{space}109", SCORE) == matches(f"1,41{space}%", SCORE) == [True]


def test_only_a_measured_figure_has_a_unit():
    assert read_answer("0.22 kg") == read_answer("0.222 22%") == ()
    assert matches("79,1 %", MEAN) == [False]
    assert matches("79,1 %", MEAN / 100, measured=True) == [False, True]
    assert matches("79.1K", MEAN * 1000, measured=True) == [False, True]


@pytest.mark.parametrize(
    "typed", answers("2/9*4/9*3/9*6/9 = 0.0219 * 9/14 = 0.041 ¦ 2/9*4/9 = 0.5 * 9/14 = 0.0141 ¦ 0.02 = 0.0141")
)
def test_a_running_chain_excuses_no_slip(typed):
    assert set(matches(typed, SCORE)) == {False}


@given(st.integers(0, 99), st.text("0123456789", max_size=3), st.text("0123456789", min_size=1, max_size=4))
def test_a_repeating_decimal_is_its_geometric_series(whole, fixed, period):
    ratio = Fraction(1, 10 ** len(period))
    value = Fraction(f"{whole}.{fixed}0") + int(period) * ratio / (1 - ratio) / 10 ** len(fixed)
    (side,) = read_answer(f"{whole},{fixed}" + "".join(digit + "\u0305" for digit in period))[0].members
    assert side.value.meets(Interval.around(Rational(value)))


PIECES = [
    *"0129.,+-*/^()=%e :·²⅑\u0305\n",
    *("100", " 975", "x10", " de ", " es ", "no ", "kg", "log2", "P(", "**", "√", r"\frac", "k"),
]


@settings(max_examples=500)
@given(st.lists(st.sampled_from(PIECES), max_size=20).map("".join), st.booleans())
def test_any_text_is_read_or_refused(typed, measured):
    assert all(answer.members for answer in read_answer(typed, measured=measured))


RULES = [(stage, rule) for stage in [Stage("always", BEFORE_FOLDING), *STAGES] for rule in stage.rules]


@pytest.mark.parametrize(("stage", "rule"), RULES, ids=[rule.name for _, rule in RULES])
def test_each_rule_is_needed_for_its_example(stage, rule, monkeypatch):
    typed, spelled = rule.example
    assert spelled in spelling.spellings(typed, **kind_for(stage))
    monkeypatch.setattr(spelling, "BEFORE_FOLDING", [other for other in BEFORE_FOLDING if other != rule])
    without_it = [Stage(each.condition, [other for other in each.rules if other != rule]) for each in STAGES]
    monkeypatch.setattr(spelling, "STAGES", without_it)
    assert spelled not in spelling.spellings(typed, **kind_for(stage))


def test_no_two_rules_share_a_name():
    assert len({rule.name for _, rule in RULES}) == len(RULES)


@pytest.mark.slow
def test_text_that_nearly_matches_is_read_or_refused():
    """A pattern that backtracked exponentially would never finish."""
    for typed in NEAR_MISSES:
        assert all(readings(typed, measured=True, odds=True))
