"""The further questions as pages, JSON and exams."""

import json
import pickle
import tomllib
from pathlib import Path

import pytest
import sympy
from support import EXAMPLES, content

import nbexplain

STARTERS = ("odds", "dependence", "evaluation", "error", "unknowns", "boundaries")
PROBLEMS = {name: EXAMPLES[name] for name in STARTERS}
PROBLEMS |= {path.stem: path for path in sorted(Path(__file__).parents[1].glob("cases/ask-*.toml"))}
ILLNESS = content("boundaries")
PLANE = {
    "classes": {
        label: {"prior": "1/2", "gaussians": {"U": {"mean": u, "sd": 1}, "V": {"mean": v, "sd": 1}}}
        for label, u, v in [("A", 0, 0), ("B", 2, 3)]
    },
    "unknowns": {"x": {}, "y": {}},
    "query": {"U": "x", "V": "y"},
}


def coins(heads, prior="1/2", times=1, **unknowns):
    classes = {c: {"likelihoods": {"T": {"h": h}}} for c, h in zip("ab", heads, strict=True)}
    classes["a"]["prior"] = prior
    return {"classes": classes, "unknowns": unknowns, "query": {"T": {"h": times}}}


@pytest.mark.parametrize("name", PROBLEMS)
def test_each_printed_substitution_is_its_step_and_earns_full_marks(name):
    solution = nbexplain.solve(PROBLEMS[name])
    data = json.loads(solution.render("json"))
    for step, entry in data["steps"].items():
        worked = sympy.sympify(entry["worked"], {"Phi": lambda z: sympy.erfc(-z / sympy.sqrt(2)) / 2})
        letters = solution.steps[step].free_symbols | worked.free_symbols
        point = {letter: 0.25 if letter.name == "p" else 3 for letter in letters}
        assert float(worked.subs(point)) == pytest.approx(float(solution.steps[step].subs(point)), rel=1e-9), step
    answers = {step: entry["worked"] for step, entry in data["steps"].items()}
    marks = solution.check(answers | {choice: labels[0] for choice, labels in data["choices"].items()})
    assert {mark.verdict for mark in marks.answers.values()} == {"correct"}


@pytest.mark.parametrize("name", PROBLEMS)
def test_it_is_printed_in_each_way_and_survives_a_pickle(name):
    solution = nbexplain.solve(PROBLEMS[name])
    ways = [{"detail": "full"}, {"detail": "brief"}, {"questions": True}, {"blank": True}]
    texts = [solution.render(language=language, **way) for language in ("en", "es") for way in ways]
    assert len(set(texts)) == len(texts)
    assert pickle.loads(pickle.dumps(solution)).render(language="en") == texts[0]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("problem", "step", "formula"),
    [
        (content("unknowns"), "posterior.fake", "2**k/(2**k + n - 1)"),
        (ILLNESS, "posterior.ill", "6*p/(5*p + 1)"),
        (ILLNESS, "odds.ill", "6*p/(1 - p)"),
        (PLANE, "log_odds.A", "-2*x - 3*y + 13/2"),
        (PLANE | {"query": {"U": "x"}}, "log_odds.A", "2 - 2*x"),
        (PLANE, "posterior.A", "1/(exp(2*x + 3*y - 13/2) + 1)"),
        (coins([0.99, 0.05], "1/1000", "k", k={"from": 0}), "posterior.a", "99**k/(999*5**k + 99**k)"),
        (coins([0.3, 0.5], times="k", k={"from": 0}), "posterior.a", "3**k/(3**k + 5**k)"),
        (
            coins(["p", 0.5], times="k", p={"from": 0, "to": 1}, k={"from": 1}),
            "posterior.b",
            "1/(2**k*p**k + 1)",
        ),
        (
            content("tennis", unknowns={"α": {"from": 0}}, conventions={"alpha": "α"}),
            "likelihood.No.Wind",
            "(α + 2)/(2*α + 5)",
        ),
    ],
)
def test_a_formula_is_simplified_as_a_person_would(problem, step, formula):
    entry = json.loads(nbexplain.solve(problem | {"ask": [step]}).render("json"))["steps"][step]
    assert (entry["exact"], entry["decimal"]) == (formula, None)


@pytest.mark.parametrize(
    ("problem", "outcome", "prediction"),
    [
        (coins([0.9, 0.1], "p", p={"from": 0, "to": 1}), "depends", []),
        (coins([0.9, 0.1], "p", p={"from": 0.2, "to": 1}), "winner", ["a"]),
        (coins([0.9, 0.1], "p", p={"from": 0.1, "to": 1}), "winner", ["a"]),  # it ties at the end, and is never beaten
        (coins(["p", "p"], p={"from": 0, "to": 1}), "tie", ["a", "b"]),
        (coins(["p", "q"], p={"from": 0.6, "to": 1}, q={"from": 0, "to": 0.5}), "winner", ["a"]),
        (content("unknowns"), "depends", []),
    ],
)
def test_the_outcome_depends_only_if_the_class_does(problem, outcome, prediction):
    solution = nbexplain.solve(problem)
    assert (solution.outcome, solution.prediction) == (outcome, prediction)


@pytest.mark.parametrize(
    ("problem", "boundaries", "sentence"),
    [
        (coins([0.9, 0.1], "p", p={"from": 0.2, "to": 1}), [], "p = 0.1 is outside the range"),
        (
            coins([1, 0.5], "1/9", "k", k={"from": 0, "whole": True}),
            ["3"],
            "b for 0 ≤ k ≤ 2, a tie for k = 3 and a for k ≥ 4",
        ),
        (coins([1, 0.5], "1/100", "k", k={"from": 1, "whole": True}), ["log(99)/log(2)"], "a for k ≥ 7"),
        (coins(["4*p*(1-p)", 1], p={"from": 0, "to": 1}), [], "does not change at the root p = 0.5"),
        (coins(["p", 0.5], "1/3", 3, p={"from": 0, "to": 1}), ["2**(1/3)/2"], "solved numerically"),
    ],
)
def test_which_roots_are_boundaries(problem, boundaries, sentence):
    solution = nbexplain.solve(problem | {"ask": ["boundaries", "boundary.*"]})
    values = [float(value) for name, value in solution.steps.items() if name.startswith("boundary.")]
    assert values == pytest.approx([float(sympy.sympify(value)) for value in boundaries], rel=1e-14)
    assert sentence in " ".join(solution.render().split())


@pytest.mark.parametrize("p", ["p", "1/10"])
def test_an_update_keeps_its_own_figures_beside_a_further_question(p):
    """Each positive test multiplies the odds by 6."""
    classes = ILLNESS["classes"] | {"ill": ILLNESS["classes"]["ill"] | {"prior": p}}
    parts = {"a": {"ask": ["posterior.ill"]}, "b": {"after": "a", "ask": ["odds.ill"]}}
    steps = nbexplain.solve(ILLNESS | {"classes": classes, "ask": [], "parts": parts}).steps
    values = [steps[name].subs("p", sympy.Rational(1, 10)) for name in ("b.prior.ill", "b.posterior.ill", "b.odds.ill")]
    assert values == [sympy.Rational(6, 15), sympy.Rational(36, 45), 4]


def test_stated_probabilities_classify_a_test_table():
    """A positive test makes ill the likelier class once its prior is above 1/7."""
    classes = ILLNESS["classes"] | {"ill": ILLNESS["classes"]["ill"] | {"prior": "1/5"}}
    table = "Test,Patient\npositive,ill\npositive,healthy\nnegative,healthy\n?,ill\n"
    problem = {"target": "Patient", "classes": classes, "evaluate": {"table": table}, "ask": ["predicted.*"]}
    choices = nbexplain.solve(problem).choices
    assert [choices[f"predicted.{row}"] for row in (1, 2, 3, 4)] == [["ill"], ["ill"], ["healthy"], ["healthy"]]


def test_with_nothing_observed_the_next_observation_is_weighted_by_the_priors():
    text = nbexplain.solve(content("odds", query={}, ask=["next.Toss.heads"])).render(detail="brief")
    assert [line.strip() for line in text.splitlines() if line.startswith("  P(") and "=" in line] == [
        "P(Toss = heads) = 1/5 · 3/4 + 4/5 · 1/2 = 11/20 = 0.55"
    ]


def test_a_boundary_that_the_error_uses_is_worked_once():
    problem = content("error", loss={}, unknowns={"x": {}}, query={"Length": "x"}, ask=["boundary.1", "error"])
    assert nbexplain.solve(problem).render(detail="brief").count("18.4055/0.4") == 1


def test_evaluate_alone_asks_for_the_matrix_and_the_accuracy():
    steps = nbexplain.solve(content("evaluation", ask=[])).steps
    assert steps["accuracy"] == sympy.Rational(7, 14)
    assert steps["confusion.No.Yes"] == 4


@pytest.mark.slow
@pytest.mark.parametrize("name", [*STARTERS, "ask-boundary-humedad", "ask-parameters"])
def test_each_variant_asks_the_same_and_its_key_earns_full_marks(name, tmp_path):
    nbexplain.exam(PROBLEMS[name], variants=2, seed=1).save(tmp_path)
    original, keys = tomllib.loads(PROBLEMS[name].read_text("utf-8")), []
    for path in sorted(tmp_path.glob("variants/*.toml")):
        variant = tomllib.loads(path.read_text("utf-8"))
        assert all(variant.get(key) == original.get(key) for key in ("ask", "unknowns", "evaluate"))
        solution = nbexplain.solve(path)
        data = json.loads(solution.render("json"))
        key = {step: entry["decimal"] or entry["exact"] for step, entry in data["steps"].items()}
        key |= {choice: labels[0] for choice, labels in data["choices"].items()}
        marks = solution.check({step: key[step] for step in variant["marking"]["steps"]})
        assert {mark.verdict for mark in marks.answers.values()} == {"correct"}
        keys.append(variant.get("table") or variant["classes"])
    assert len(keys) == 2
    assert keys[0] != keys[1]


def test_a_wildcard_says_what_it_leaves_out():
    problem = content("error", evaluate={"table": "Length,Fish\n42,trout\n"}, ask=["precision.*"])
    assert any(note.startswith("precision.salmon is left out") for note in nbexplain.solve(problem).notes)


def test_shares_with_different_totals_get_a_note():
    table = "f,g,y\na,c,1\na,d,1\nb,c,0\nb,d,0\na,?,0\n"
    solution = nbexplain.solve({"target": "y", "table": table, "query": {"f": "a", "g": "c"}, "ask": ["independent"]})
    assert sum("do not know g" in note for note in solution.notes) == 1


def test_variants_keep_what_is_certain_and_what_is_fixed():
    for variant in nbexplain.exam(PROBLEMS["unknowns"], variants=3).variants.values():
        assert variant["classes"]["fake"]["likelihoods"]["Toss"] == {"heads": "1"}
    variants = nbexplain.exam(PROBLEMS["odds"], variants=3).variants.values()
    assert all(variant["classes"]["fair"]["likelihoods"]["Toss"]["heads"] in ("1/2", "0.5") for variant in variants)
    assert len({variant["classes"]["fair"]["prior"] for variant in variants}) > 1


def test_weights_that_are_probabilities_stay_probabilities():
    table = "f,g,y,p\na,c,yes,0.108\na,d,yes,0.012\nb,c,yes,0.072\nb,d,yes,0.208\n"
    table += "a,c,no,0.016\na,d,no,0.064\nb,c,no,0.144\nb,d,no,0.376\n"
    problem = {"target": "y", "weight": "p", "table": table, "query": {"f": "a", "g": "c"}}
    for variant in nbexplain.exam(problem, variants=2).variants.values():
        assert sum(sympy.Rational(line.split(",")[-1]) for line in variant["table"].split()[1:]) == 1


def test_a_variant_holds_its_test_table(tmp_path):
    (tmp_path / "test.csv").write_text("Length;Fish\n42,5;trout\n47;trout\n55;salmon\n", encoding="utf-8")
    problem = content("error", evaluate={"data": str(tmp_path / "test.csv")}, ask=["accuracy"])
    nbexplain.exam(problem, variants=2, seed=1).save(tmp_path / "exam")
    (tmp_path / "test.csv").unlink()
    assert "42,5" in nbexplain.solve(next(tmp_path.glob("exam/variants/*.toml"))).render(questions=True)
