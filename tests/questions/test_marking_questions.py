"""Verdicts on the further questions. They are model-labelled, and each figure is worked by hand in its comment."""

import pytest
from support import content

import nbexplain

TENNIS = content("tennis")
ODDS = content("odds")  # priors 1/5 and 4/5, likelihoods 27/64 and 1/8, so the odds are 1/4 · 27/8 = 27/32
EVALUATION = content("evaluation")  # of Yes 6 are hit and 3 missed; of No, 1 and 4
COINS = content("unknowns")
ILLNESS = content("boundaries")  # 0.9p against 0.15(1 − p)
HUMIDITY = content("humedad", unknowns={"x": {}}, query={"Humedad": "x"}, ask=["posterior.*"], conventions={})
DEPENDENCE = {key: value for key, value in content("dependence").items() if key != "parts"}
PAIR = {
    "target": "c",
    "table": "x,y,c\n1,1,A\n2,3,A\n3,2,A\n4,4,A\n5,1,B\n7,4,B\n6,6,B\n",
    "features": {"both": {"joint": ["x", "y"]}},
    "query": {"x": 2.5, "y": 2.5},
}
TWO_ROOTS = {
    "classes": {c: {"prior": "1/2", "gaussians": {"U": {"mean": 0, "sd": sd}}} for c, sd in [("A", 1), ("B", 2)]},
    "unknowns": {"x": {}},
    "query": {"U": "x"},
}
WITH_COSTS = ILLNESS | {"loss": {"treat": {"ill": 0, "healthy": 1}, "wait": {"ill": 4, "healthy": 0}}}


def marked(problem, answers):
    marks = nbexplain.solve(problem | {"ask": list(answers)}).check(answers)
    return {name: (mark.verdict, *mark.mistakes[:1]) for name, mark in marks.answers.items()}


def verdicts(problem, answers):
    return [mark[0] for mark in marked(problem, answers).values()]


@pytest.mark.parametrize(
    "typed",
    [
        "27:32",
        "27 : 32",
        "27 to 32",
        "27 a 32",
        "54:64",
        "0.84:1",
        "0,844",
        "odds: 27:32",
        "27:32 = 0.84",
        "27/59 : 32/59",
        "O(bent|X) = 27 to 32 in favour",
        "1/4 * 27/8",
        "1:4 * 27/8 = 27:32",
        "1:4 x 3.375 = 0.844",
        "(1:4)*(27:8)",
        "1:1.19",
        "45.8:54.2",
        "27:32.",
    ],
)
def test_odds_are_read_as_people_write_them(typed):
    assert verdicts(ODDS, {"odds.bent": typed}) == ["correct"]


@pytest.mark.parametrize("typed", ["32 to 27 against", "27:32:00", "27:"])
def test_odds_that_may_mean_something_else_go_to_review(typed):
    assert verdicts(ODDS, {"odds.bent": typed}) == ["unreadable"]


def test_the_symbols_of_our_own_pages_may_name_an_answer():
    answers = {
        "prior_odds.bent": "O(bent) = 1/4",
        "bayes_factor.bent.fair": "B(bent : fair) = 27/8",
        "log_odds.bent": "ln O(bent | X) = ln(27/32) ≈ −0.1699",
    }
    assert verdicts(ODDS, answers) == ["correct"] * 3


def test_a_colon_divides_only_in_odds():
    assert verdicts(ODDS, {"posterior.bent": "27:59"}) == ["unreadable"]


NAMED = [
    (ODDS, "odds.bent", "32:27", "odds-reversed"),
    (ODDS, "bayes_factor.bent.fair", "8/27", "odds-reversed"),
    (ODDS, "odds.bent", "27/59", "probability-as-odds"),
    (ODDS, "odds.bent", "27/8", "no-prior"),
    (ODDS, "log_odds.bent", "-0.0738", "log-base"),
    (ODDS, "next.Toss.heads", "0.55", "priors-as-weights"),  # 1/5 · 3/4 + 4/5 · 1/2
    (ODDS, "next.Toss.heads", "1/2", "best-class-only"),
    (TENNIS, "parameters.joint", "72", "all-entries"),
    (TENNIS, "parameters.naive", "7", "one-class-parameters"),
    (TENNIS, "parameters.naive", "12", "no-prior-parameters"),
    (DEPENDENCE, "joint", "49/144", "independence-assumed"),  # 7/12 · 7/12
    (EVALUATION, "confusion.Yes.No", "4", "confusion-transposed"),
    (EVALUATION, "precision.Yes", "6/9", "precision-for-recall"),
    (EVALUATION, "f1.Yes", "19/30", "arithmetic-mean"),
    (TENNIS | {"evaluate": "training"}, "accuracy", "1/14", "error-for-accuracy"),
    (content("error"), "error", "0.846", "error-for-accuracy"),
    (TWO_ROOTS, "boundary.1", "1.36", "other-boundary"),  # x² = 8·ln(2)/3
    (WITH_COSTS, "boundary.1", "1/7", "loss-ignored"),
    (PAIR, "likelihood.A.both", "0.0955", "covariance-ignored"),  # 1/(2π · 5/3), at the mean
    (ILLNESS, "posterior.ill", "0.9p", "score-as-posterior"),
    (COINS, "posterior.fake", "2^k/(2^k+1)", "no-prior"),
]


@pytest.mark.parametrize(("problem", "name", "typed", "mistake"), NAMED)
def test_a_mistake_is_named_and_explained_in_both_languages(problem, name, typed, mistake):
    assert marked(problem, {name: typed}) == {name: ("wrong", mistake)}
    marks = nbexplain.solve(problem | {"ask": [name]}).check({name: typed})
    assert marks.render(language="en") != marks.render(language="es")
    assert marked(problem, {name: "0.7123"}) == {name: ("wrong",)}


def test_a_course_may_accept_one():
    problem = ODDS | {"marking": {"accept": ["odds-reversed"]}}
    assert verdicts(problem, {"odds.bent": "32:27"}) == ["correct"]


@pytest.mark.parametrize(
    ("typed", "verdict"),
    [
        ("71", "correct"),
        ("71.0", "correct"),
        ("71 parámetros", "correct"),
        ("2·3·3·2·2 − 1", "correct"),
        ("70", "wrong"),
        ("7e1", "wrong"),
        ("70.9", "wrong"),
    ],
)
def test_a_whole_number_must_be_exact(typed, verdict):
    assert verdicts(TENNIS, {"parameters.joint": typed}) == [verdict]


@pytest.mark.parametrize(
    "answers",
    [
        {"prior_odds.bent": "1/5", "bayes_factor.bent.fair": "27/8", "odds.bent": "27/40"},
        {"score.bent": "27/64", "score.fair": "1/10", "odds.bent": "270/64"},
        {"posterior.bent": "0.3", "odds.bent": "3:7"},
        {"odds.bent": "2", "log_odds.bent": "0.693"},
        {"odds.bent": "27:40", "next.Toss.heads": "0.601"},  # 27/67 · 3/4 + 40/67 · 1/2
        {"posterior.bent": "0.3", "posterior.fair": "1 - 0.3", "next.Toss.heads": "0.575"},
    ],
)
def test_odds_are_carried_by_whichever_way_the_student_went(answers):
    first, *_, last = verdicts(ODDS, answers)
    assert (first, last) == ("wrong", "carried")


def test_odds_from_rounded_posteriors_are_correct():
    assert verdicts(ODDS, {"posterior.bent": "0.46", "posterior.fair": "0.54", "odds.bent": "0.852"}) == ["correct"] * 3


def test_counts_and_measures_follow_the_students_own_labels():
    """Row 1 is of class No, and the key predicts Yes."""
    answers = {
        "predicted.1": "No",
        "confusion.No.No": "2",
        "confusion.No.Yes": "3",
        "accuracy": "8/14",
        "recall.Yes": "2/3",
    }
    assert verdicts(EVALUATION, answers) == ["wrong", "carried", "carried", "carried", "correct"]
    assert verdicts(EVALUATION, {"predicted.1": "No", "precision.Yes": "6/9"}) == ["wrong", "carried"]
    assert verdicts(EVALUATION, {"predicted.1": "Yes", "confusion.No.No": "2"}) == ["correct", "wrong"]
    assert "row 1" in nbexplain.solve(EVALUATION).check(answers).render()


def test_labels_are_carried_into_a_later_part():
    problem = EVALUATION | {"parts": {"a": {"ask": ["predicted.1"]}, "b": {"ask": ["accuracy"]}}}
    assert (
        nbexplain.solve(problem).check({"a.predicted.1": "No", "b.accuracy": "8/14"})["b.accuracy"].verdict == "carried"
    )


def test_a_row_with_no_prediction_is_answered_none():
    problem = {"target": "y", "table": "f,y\na,c\nb,c\nb,d\nb,d\n", "evaluate": "leave-one-out"}
    solution = nbexplain.solve(problem | {"ask": ["predicted.*", "accuracy"]})
    assert solution.choices["predicted.1"] == []
    assert any("row 1" in note for note in solution.notes)
    assert [verdicts(problem, {"predicted.1": typed})[0] for typed in ("ninguna", "c")] == ["correct", "wrong"]
    assert verdicts(problem, {"predicted.3": "none"}) == ["wrong"]


@pytest.mark.parametrize(
    ("typed", "verdict"),
    [
        ("no", "correct"),
        ("No, 1/2 ≠ 49/144", "correct"),
        ("no son independientes", "correct"),
        ("Dependent.", "correct"),
        ("Sí", "wrong"),
        ("yes, they are", "wrong"),
        ("no, yes", "unreadable"),
        ("no, maybe", "unreadable"),
        ("wet", "unreadable"),
    ],
)
def test_yes_and_no_are_read_in_both_languages(typed, verdict):
    assert verdicts(DEPENDENCE, {"independent": typed}) == [verdict]


def test_independence_follows_the_students_own_figures():
    assert verdicts(DEPENDENCE, {"joint": "49/144", "marginals": "49/144", "independent": "yes"}) == [
        "wrong",
        "correct",
        "carried",
    ]


@pytest.mark.parametrize(
    ("typed", "verdict"),
    [
        ("2^k/(2^k+n-1)", "correct"),
        ("2ᵏ/(2ᵏ + n − 1)", "correct"),
        (r"\frac{2^{k}}{2^{k}+n-1}", "correct"),
        ("P(fake|X) = (1/n)/(1/n + 0,5**k (N-1)/n) = 2^k/(2^k+n-1)", "correct"),
        ("1/(1 + (n-1)2^-k)", "correct"),
        ("2^n/(2^n+k-1)", "wrong"),
        ("2k/(2k+n-1)", "wrong"),  # it agrees at k = 1 and k = 2
        ("1/3", "wrong"),
        ("10.0e9*n - 10.0e9*n", "wrong"),
        ("2^m/(2^m+n-1)", "unreadable"),
        ("9^9^9^k", "unreadable"),
        ("__import__('os')", "unreadable"),
    ],
)
def test_a_formula_is_judged_by_its_values(typed, verdict):
    assert verdicts(COINS, {"posterior.fake": typed}) == [verdict]


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        ("e", "6e/(5e+1)"),
        ("x", "2x3x/(5x+1)"),
        ("x", "2 x 3·x/(1+5x)"),
        ("alpha", r"6α/(5\alpha+1)"),
        ("c1", "6c_1/(5c1+1)"),
    ],
)
def test_a_declared_unknown_wins_over_other_meanings_of_its_letter(name, typed):
    classes = ILLNESS["classes"] | {"ill": ILLNESS["classes"]["ill"] | {"prior": name}}
    problem = ILLNESS | {"unknowns": {name: {"from": 0, "to": 1}}, "classes": classes}
    assert verdicts(problem, {"posterior.ill": typed}) == ["correct"]


@pytest.mark.parametrize(
    ("typed", "verdict"),
    [
        ("0.0410 exp(-(x-86.2)^2/189)", "correct"),
        ("0.0410 exp(-(x-86.2)^2/94.7)", "wrong"),
        ("0.0410 exp(-(x-85.2)^2/189)", "wrong"),
    ],
)
def test_the_decimals_of_a_formula_may_be_rounded(typed, verdict):
    assert verdicts(HUMIDITY, {"likelihood.No.Humedad": typed}) == [verdict]


def test_a_wrong_formula_is_carried_into_the_next_and_into_the_boundary():
    answers = {"score.healthy": "0.85(1-p)", "posterior.ill": "0.9p/(0.85+0.05p)", "boundary.1": "0.486"}  # 0.85/1.75
    assert verdicts(ILLNESS, answers) == ["wrong", "carried", "carried"]
    assert verdicts(ILLNESS, answers | {"boundary.1": "0.496"})[-1] == "wrong"


@pytest.mark.parametrize(
    ("problem", "step", "typed", "root"),
    [
        (ILLNESS, "posterior.ill", "0.9p/(0.9p+0.85(1-p))", "0.486"),
        (ILLNESS, "odds.ill", "3p/(1-p)", "1/4"),
        (ILLNESS, "log_odds.healthy", "ln((1-p)/(4p))", "1/5"),
        (WITH_COSTS, "posterior.ill", "p/2", "2/5"),  # 1 − p/2 = 4 · p/2
    ],
)
def test_a_boundary_is_carried_from_whichever_formula_the_student_solved(problem, step, typed, root):
    assert verdicts(problem, {step: typed, "boundary.1": root}) == ["wrong", "carried"]


@pytest.mark.parametrize(
    ("typed", "verdict"),
    [("1.71", "correct"), ("2", "correct"), ("k = 2", "correct"), ("1.71 → 2", "correct"), ("3", "wrong")],
)
def test_a_whole_unknown_may_be_answered_with_how_many_are_needed(typed, verdict):
    """6^k passes 21.5 at k = 1.71."""
    classes = ILLNESS["classes"] | {"ill": ILLNESS["classes"]["ill"] | {"prior": "2/45"}}
    unknowns, query = {"k": {"from": 0, "whole": True}}, {"Test": {"positive": "k"}}
    problem = ILLNESS | {"classes": classes, "unknowns": unknowns, "query": query}
    assert verdicts(problem, {"boundary.1": typed}) == [verdict]


def test_a_boundary_and_the_error_are_carried_from_a_wrong_mean():
    """Equal deviations of 5 put the boundary at 46 + 25·ln(1.5)/12 when the means are 40 and 52."""
    problem = content("error", loss={}, unknowns={"x": {}}, query={"Length": "x"})
    answers = {"mean.salmon.Length": "52", "boundary.1": "46.84", "error": "0.6(1 - Φ(1.368)) + 0.4Φ(-1.032) = 0.1118"}
    assert verdicts(problem, answers) == ["wrong", "carried", "carried"]


def test_a_boundary_with_no_formula_is_carried_too():
    """With 0.7 for 0.6, p³ = 0.7³ moves the root to 0.7."""
    classes = {c: {"prior": "1/2", "likelihoods": {"T": {"h": h}}} for c, h in [("a", "p"), ("b", 0.6)]}
    problem = {"classes": classes, "unknowns": {"p": {"from": 0, "to": 1}}, "query": {"T": {"h": 3}}}
    assert verdicts(problem, {"boundary.1": "3/5"}) == ["correct"]
    assert verdicts(problem, {"likelihood.b.T.h": "0.7", "boundary.1": "0.7"}) == ["wrong", "carried"]


def test_a_column_of_responses_named_error_is_no_answer(tmp_path):
    (path := tmp_path / "class.csv").write_text(
        "student,posterior.No,Error,Accuracy\nA,0.66,none,high\n", encoding="utf-8"
    )
    assert nbexplain.grade(TENNIS | {"marking": {"steps": ["posterior.No"]}}, path).points["points"].tolist() == [1]
