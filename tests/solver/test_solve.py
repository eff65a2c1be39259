import ast
import json
import operator
from fractions import Fraction
from random import Random

import mpmath
import pytest
import sympy
from support import EXAMPLES, TENIS, as_csv, content, naive_steps, random_problem, real, refusal
from sympy import Rational

import nbexplain

_OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
}
_FUNCTIONS = {
    "sqrt": mpmath.sqrt,
    "exp": mpmath.exp,
    "log": mpmath.log,
    "erfc": mpmath.erfc,
    "Phi": mpmath.ncdf,
    "max": max,
    "round": lambda value, places: mpmath.floor(value * 10**places + 0.5) / 10**places,
}


def arithmetic(text):
    def value(node):
        match node:
            case ast.BinOp(left, op, right):
                return _OPERATORS[type(op)](value(left), value(right))
            case ast.UnaryOp(ast.USub(), inner):
                return -value(inner)
            case ast.Call(ast.Name(name), arguments):
                return _FUNCTIONS[name](*map(value, arguments))
            case ast.Name("pi"):
                return +mpmath.pi
        return mpmath.mpf(ast.get_source_segment(text, node))

    return value(ast.parse(text, mode="eval").body)


def stated(**classes):
    return {"target": "y", "classes": classes, "query": {"f": "a"}}


def test_the_lecture():
    tennis = nbexplain.solve(TENIS)
    assert dict(tennis.score) == {"No": Rational(24, 875), "Sí": Rational(8, 567)}
    assert dict(tennis.posterior) == {"No": Rational(243, 368), "Sí": Rational(125, 368)}
    assert nbexplain.solve(EXAMPLES["meningitis"]).posterior["Meningitis"] == Rational(1, 5000)
    assert nbexplain.solve(EXAMPLES["laplace"]).steps["likelihood.Sí.Clima"] == Rational(1, 9)
    assert round(float(nbexplain.solve(EXAMPLES["humedad"]).steps["likelihood.Sí.Humedad"]), 4) == 0.0345


@pytest.mark.parametrize(("name", "late"), [("parts", "late"), ("apartados", "tardía")])
def test_the_starter_with_parts(name, late):
    parts = nbexplain.solve(EXAMPLES[name]).parts
    # 5 parcels of 12 were late. Each smoothed factor is (k + 1)/(n + M), of the route, the size and then the season.
    is_late = Rational(5, 12) * Rational(2 + 1, 5 + 3) * Rational(2 + 1, 5 + 2)
    on_time = Rational(7, 12) * Rational(0 + 1, 7 + 3) * Rational(5 + 1, 7 + 2)
    assert parts["b"].posterior[late] == 1
    assert parts["c"].posterior[late] == is_late / (is_late + on_time)
    is_late, on_time = is_late * Rational(1 + 1, 5 + 2), on_time * Rational(5 + 1, 7 + 2)
    assert parts["d"].posterior[late] == is_late / (is_late + on_time)


@pytest.mark.parametrize(("name", "smoke", "yes"), [("assignment", "smoke", "yes"), ("hoja", "humo", "sí")])
def test_the_starter_assignment(name, smoke, yes):
    steps = nbexplain.solve(EXAMPLES[name]).steps
    assert steps[f"1.posterior.{smoke}"] == Rational(2 * 95, 2 * 95 + 98 * 3)
    assert steps[f"2.a.score.{yes}"] == Rational(6, 10) * Rational(3, 6) * Rational(2, 6)
    assert steps[f"2.b.score.{yes}"] == Rational(6, 10) * Rational(0 + 1, 6 + 3) * Rational(4 + 1, 6 + 2)


@pytest.mark.parametrize("seed", range(60))
def test_random_tables_agree_with_a_naive_calculation(seed):
    random = Random(seed)
    problem = random_problem(random, gaussian=seed % 2, unknown=0.2, alpha=random.choice([0, 1, Fraction(1, 3)]))
    solution, wanted = nbexplain.solve(problem), naive_steps(problem)
    assert {name for name in solution.steps if not name.startswith("log_")} == set(wanted)
    for name, value in wanted.items():
        if isinstance(value, Fraction):
            assert solution.steps[name] == value, name
        else:
            assert float(solution.steps[name]) == pytest.approx(float(value), rel=1e-12, abs=0), name
    scores = {name.removeprefix("score."): value for name, value in wanted.items() if name.startswith("score.")}
    assert solution.prediction == [label for label, score in scores.items() if score == max(scores.values()) > 0]


def varied_problems():
    yield from (path for name, path in EXAMPLES.items() if "unknowns" not in content(name))
    for conventions in ({"round_parameters": 1}, {"variance_floor": 100}, {"preset": "sklearn"}):
        yield content("humedad", conventions=conventions)
    for seed in range(12):
        yield random_problem(Random(seed), gaussian=True, unknown=0.1, alpha=Fraction(seed % 4, 3))


@pytest.mark.parametrize("problem", list(varied_problems()))
def test_every_substitution_evaluates_to_its_step(problem):
    steps = json.loads(nbexplain.solve(problem).render("json"))["steps"]
    with mpmath.workdps(40):
        for name, step in steps.items():
            assert mpmath.almosteq(arithmetic(step["worked"]), mpmath.mpf(step["decimal"]), 1e-13, 0), name
            assert mpmath.almosteq(arithmetic(step["exact"] or step["decimal"]), mpmath.mpf(step["decimal"]), 1e-14, 0)


def test_a_tail_beyond_every_exponent_range_is_still_ordered():
    table = "x,y\n0,A\n1.5,A\n10,B\n11.5,B\n"
    solution = nbexplain.solve({"target": "y", "table": table, "query": {"x": "1e30"}})
    assert solution.prediction == ["B"]
    assert json.loads(solution.render("json"))["steps"]["posterior.B"]["decimal"] == "1.00000000000000"
    assert "Check its unit" in solution.render()


def test_a_gaussian_tie_has_rational_posteriors():
    solution = nbexplain.solve({"target": "y", "table": "x,y\n0.1,A\n0.3,A\n0.7,B\n0.9,B\n", "query": {"x": 0.5}})
    assert (solution.outcome, solution.posterior["A"]) == ("tie", Rational(1, 2))


def test_all_zero_scores_name_their_factors():
    solution = nbexplain.solve({"target": "y", "table": "f,g,y\na,c,A\nb,d,B\n", "query": {"f": "a", "g": "d"}})
    assert (solution.outcome, solution.prediction, dict(solution.posterior)) == ("undefined", [], {})
    assert all(part in solution.render() for part in ("P(g = d | A) = 0/1", "P(f = a | B) = 0/1", "Smoothing"))


@pytest.mark.parametrize(("unseen", "score"), [("skip", Rational(9, 14)), ("count", Rational(1, 13) * Rational(9, 14))])
def test_unseen_values(unseen, score):
    solution = nbexplain.solve(content("tenis", query={"Clima": "Nieve"}), alpha=1, unseen=unseen)
    assert solution.score["Sí"] == score


def test_weights_stand_for_repeated_rows():
    lines = [("a", 1.5, "A", 3), ("b", 2.5, "A", 1), ("a", 4, "B", 2), ("b", 7, "B", 4)]
    weighted = {"target": "y", "weight": "n", "table": as_csv([("f", "x", "y", "n"), *lines])}
    repeated = {
        "target": "y",
        "table": as_csv([("f", "x", "y"), *(line[:3] for line in lines for _ in range(line[3]))]),
    }
    query = {"f": "a", "x": 3}
    assert dict(nbexplain.solve(weighted, query).steps) == dict(nbexplain.solve(repeated, query).steps)


def test_one_class_takes_the_rest_of_the_priors():
    assert nbexplain.solve(EXAMPLES["coins"]).prior["C"] == Rational(1, 4)
    assert nbexplain.solve(content("tenis", classes={"sí": {"prior": "10%"}})).prior["No"] == Rational(9, 10)


def test_priors_may_miss_one_by_a_little():
    thirds = {name: {"prior": 0.33, "likelihoods": {"f": {"a": 0.5}}} for name in "ABC"}
    assert "0.99" in nbexplain.solve(stated(**thirds)).notes[0]
    assert "add up to 0.66" in refusal(stated(A=thirds["A"], B=thirds["B"]))


def test_one_likely_class_with_a_given_evidence_is_no_winner():
    problem = stated(healthy={"prior": 0.99, "likelihoods": {"f": {"a": 0.01}}}) | {"evidence": 0.0199}
    assert nbexplain.solve(problem).outcome == "partial"
    assert "above 1" in refusal(problem | {"evidence": 0.001})


def test_the_decision_of_least_risk_need_not_be_the_prediction():
    solution = nbexplain.solve(EXAMPLES["risk"])
    assert dict(solution.risk) == {"treat": Rational(19, 25), "wait": Rational(12, 5)}
    assert (solution.prediction, solution.decision) == (["healthy"], ["treat"])


@pytest.mark.slow
def test_a_long_document_stays_exact_and_gets_a_short_report():
    random = Random(1)
    words = [f"w{i}" for i in range(1500)]
    documents = {label: random.choices(words, k=4000) for label in "AB"}
    vocabulary = sorted({*documents["A"], *documents["B"]})
    query = random.choices(vocabulary, k=2000)
    table = as_csv([("text", "y"), *((" ".join(document), label) for label, document in documents.items())])
    features = {"text": {"kind": "multinomial"}}
    solution = nbexplain.solve({"target": "y", "table": table}, {"text": " ".join(query)}, features=features, alpha=1)
    top = sympy.prod(documents["A"].count(word) + 1 for word in query)
    wanted = Fraction(top, 2 * (4000 + len(vocabulary)) ** 2000)
    assert solution.score["A"] == wanted
    steps = json.loads(solution.render("json"))["steps"]
    assert steps["score.A"]["exact"] is None
    assert float(steps["log_score.A"]["decimal"]) == pytest.approx(float(mpmath.log(real(wanted))), rel=1e-13)
    assert len(solution.render().splitlines()) < 330


def test_a_step_name_that_two_steps_would_share_is_refused():
    problem = {"target": "y", "table": "b,y\nu,a\nu,a.b\n", "query": {"b": "u"}}
    with pytest.raises(nbexplain.InputError, match=r"likelihood\.a\.b"):
        nbexplain.solve(problem).render("json")
