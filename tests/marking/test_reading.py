import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import EXAMPLES, TENIS

import nbexplain
from nbexplain.marking.matching import read_answer

TENNIS, HUMIDITY = nbexplain.solve(TENIS), nbexplain.solve(EXAMPLES["humedad"])


def verdict(typed, step="score.Sí", solution=TENNIS):
    return solution.check({step: typed})[step].verdict


@pytest.mark.parametrize(
    "typed",
    [
        *(
            "8/567",
            "16/1134",
            "0,0141",
            ".014",
            "1.41 %",
            "1,41×10^-2",
            "1.41 x 10⁻²",
            "1.41E-02",
            "0.0141...",
            "=8/567",
        ),
        *(r"\frac{8}{567}", r"$\dfrac{8}{567} \approx 0{,}0141$", r"1.41 \cdot 10^{-2}", "(2/9)(4/9)(3/9)(6/9)(9/14)"),
        *("2/9·4/9·3/9·6/9·9/14 ≈ 0.0141", "2/9 x 4/9 x ⅓ x ⅔ x 9/14", "８/５６７", "~0.0141"),
        *("8/567 (0,0141)", "0.0141 (1.41%)", "1.41x10-2", "0'0141", "P(Sí|X) ∝ 0.0141", "8/567 => aprox. 0,0141"),
        *("P(Sí|X) = 0.0141", "P(Clima=Soleado, Viento=Débil | Sí)·P(Sí) = 8/567", "score: 0.0141"),
    ],
)
def test_ways_to_type_the_right_answer(typed):
    assert verdict(typed) == "correct"


@pytest.mark.parametrize(
    "typed",
    [
        "1/(9.73·√(2π))·e^(-(74-86.2)²/(2·9.73²))",
        r"\frac{1}{\sqrt{2\pi \cdot 94.7}} \exp\left(-\frac{(74-86{,}2)^2}{2 \cdot 94.7}\right) \approx 0.0187",
        "exp(-(74-86.2)**2/(2*94.7))/sqrt(2*pi*94.7)",
        "1/√(2π·94,7) e^(-0,786)",
    ],
)
def test_densities_written_out(typed):
    assert verdict(typed, "likelihood.No.Humedad", HUMIDITY) == "correct"


@pytest.mark.parametrize(
    "typed",
    [
        *("9**9**9**9", "(" * 400 + "1" + ")" * 400, "-" * 900 + "1", "1" * 10**6, "exp(exp(exp(99)))", "1e999999999"),
        *("1/0", "sqrt(-1)", "0.02 0.0141", "0.02 or 0.0141", "maybe 0.02 = 0.0141", "2/9*( = 0.0141", "no sé"),
        *("__import__('os')", "2026-09-02", "02/09/2026", "2-sep"),
    ],
    ids=lambda typed: typed[:20],
)
def test_unreadable(typed):
    assert verdict(typed) == "unreadable"


def test_a_comma_that_may_part_thousands():
    problem = {"classes": {"A": {"gaussians": {"x": {"mean": 1.092, "variance": 2975}}}}, "query": {"x": 1}}
    solution = nbexplain.solve(problem)
    assert verdict("2,975", "variance.A.x", solution) == "unreadable"
    assert verdict("2,975.0", "variance.A.x", solution) == "correct"
    assert verdict("1,092", "mean.A.x", solution) == "correct"


def test_a_mean_may_have_a_unit():
    assert verdict("79,1 %", "mean.Sí.Humedad", HUMIDITY) == "correct"


def test_a_tie_is_right_only_where_there_is_one():
    same = {"prior": 0.5, "gaussians": {"x": {"mean": 0, "variance": 1}}}
    tied = nbexplain.solve({"classes": {"A": same, "B": same}, "query": {"x": 1}})
    assert verdict("empate", "prediction", tied) == "correct"
    assert verdict("empate", "prediction") == "wrong"


PIECES = [*"0123456789.,+-*/^()=%e ", "10^", "√", "π", r"\frac", "{", "}", "exp", "ln", "²", "**", "99999", "e-", "x"]


@pytest.mark.slow
@settings(max_examples=1500)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join) | st.text(max_size=30))
def test_any_text_gives_a_value_or_is_unreadable(typed):
    assert verdict(typed) in ("blank", "unreadable") or read_answer(typed)
