"""The presets, against the tools themselves."""

import csv
import io
import json
from random import Random

import nltk
import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import CategoricalNB, GaussianNB, MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OrdinalEncoder
from support import EXAMPLES, TENIS, as_csv, random_problem, refusal

import nbexplain


def posteriors(problem, preset, classes):
    solution = nbexplain.solve(problem, preset=preset)
    return [float(solution.posterior[label]) for label in classes]


def unsmoothed(seed, **settings):
    problem = random_problem(Random(seed), **settings)
    del problem["conventions"]
    return problem


@pytest.mark.parametrize("seed", range(15))
def test_sklearn_on_categories(seed):
    problem = unsmoothed(seed)
    frame = pd.read_csv(io.StringIO(problem["table"]))
    model = make_pipeline(OrdinalEncoder(), CategoricalNB()).fit(frame.drop(columns="y"), frame["y"])
    wanted = model.predict_proba(pd.DataFrame([problem["query"]]))[0]
    assert posteriors(problem, "sklearn", model.classes_) == pytest.approx(wanted, abs=1e-9)


@pytest.mark.parametrize("seed", range(5))
def test_sklearn_on_numbers_with_a_constant_column(seed):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame({"a": random.normal(0, 50, 12), "b": [0.5] * 6 + [0.501] * 6, "y": [0] * 6 + [1] * 6})
    model, row = GaussianNB().fit(frame[["a", "b"]], frame["y"]), {"a": 3.0, "b": 0.5004}
    solution = nbexplain.solve(frame, row, target="y", preset="sklearn")
    wanted = model.predict_proba(pd.DataFrame([row]))[0]
    assert [float(solution.posterior[label]) for label in (0, 1)] == pytest.approx(wanted, abs=1e-9)


@pytest.mark.parametrize("seed", range(15))
def test_nltk(seed):
    problem = unsmoothed(seed)
    rows = list(csv.DictReader(io.StringIO(problem["table"])))
    model = nltk.NaiveBayesClassifier.train([({k: v for k, v in row.items() if k != "y"}, row["y"]) for row in rows])
    wanted = [model.prob_classify(problem["query"]).prob(label) for label in model.labels()]
    assert posteriors(problem, "nltk", model.labels()) == pytest.approx(wanted, abs=1e-9)


def test_compare_traces_each_difference(run):
    presets = json.loads(run("compare", TENIS, "--format", "json").stdout)["presets"]
    assert {name: preset["posterior"]["No"]["exact"] for name, preset in presets.items()} == {
        "textbook": "243/368",
        "sklearn": "1815/3187",
        "weka": "9801/16661",
        "nltk": "67375/109118",
    }
    causes = {name: [change["convention"] for change in preset["differences"]] for name, preset in presets.items()}
    assert causes == {
        "textbook": [],
        "sklearn": ["alpha"],
        "weka": ["alpha", "smooth_prior"],
        "nltk": ["alpha", "smooth_prior"],
    }


def test_compare_says_when_the_class_changes(run):
    table = "f,g,y\n" + "a,c,A\n" * 6 + "a,d,B\nb,c,B\nb,c,B\n"
    text = run("compare", "-", "--target", "y", "--query", "f=a", "--query", "g=d", input=table).stdout
    assert "The class changes to A" in " ".join(text.split())


def test_a_preset_says_where_it_cannot_follow(run):
    assert "Weka snaps numbers to a grid" in run("compare", EXAMPLES["humedad"], "--lang", "en").stdout


@pytest.mark.parametrize("seed", range(5))
def test_nltk_on_a_value_that_it_never_saw(seed):
    problem = unsmoothed(seed)
    problem["query"]["f0"] = "new"
    frame = pd.read_csv(io.StringIO(problem["table"]))
    X, y = frame.drop(columns="y"), frame["y"]
    model = nltk.NaiveBayesClassifier.train(list(zip(X.to_dict("records"), y, strict=True)))
    classes = sorted(model.labels())
    wanted = pytest.approx([model.prob_classify(problem["query"]).prob(label) for label in classes], abs=1e-9)
    assert posteriors(problem, "nltk", classes) == wanted
    assert nbexplain.NaiveBayes(preset="nltk").fit(X, y).predict_proba([problem["query"]])[0] == wanted


def test_unseen_overrides_the_nltk_preset():
    problem = {"target": "y", "table": "f,y\na,A\nb,B\n", "query": {"f": "c"}}
    assert "f = c" in nbexplain.solve(problem, preset="nltk").render("html")
    assert "not in the data" in refusal(problem, preset="nltk", unseen="error")
    for rule in ("skip", "count"):
        assert "remove it to follow NLTK" in " ".join(nbexplain.solve(problem, preset="nltk", unseen=rule).notes)


def test_compare_on_an_unseen_value(run):
    result = run("compare", TENIS, "--query", "Clima=Nieve", "--format", "json", "--lang", "en")
    presets = json.loads(result.stdout)["presets"]
    assert [name for name, preset in presets.items() if not preset["error"]] == ["nltk"]
    assert "never saw" in presets["nltk"]["notes"][0]


@pytest.mark.parametrize(("first", "differs"), [("win a prize", True), ("दिन win", True), ("win the prize", False)])
def test_sklearn_on_words_agrees_or_says_why_not(first, differs):
    documents, y = [first, "win cash", "see you", "see the notes"], ["spam", "spam", "ham", "ham"]
    problem = {"target": "y", "table": as_csv([["text", "y"], *zip(documents, y, strict=True)])}
    problem |= {"features": {"text": {"kind": "multinomial"}}, "query": {"text": first}}
    ours = pytest.approx(posteriors(problem, "sklearn", ["ham", "spam"]), abs=1e-9)

    def sklearns(**settings):
        model = make_pipeline(CountVectorizer(**settings), MultinomialNB()).fit(documents, y)
        return model.predict_proba([first])[0].tolist()

    assert sklearns(token_pattern=r"\S+") == ours
    assert (sklearns() != ours) == differs
    assert ("one-letter words" in " ".join(nbexplain.solve(problem, preset="sklearn").notes)) == differs


GAUSSIAN = {name: {"kind": "gaussian"} for name in "xc"}
FLAT = pd.DataFrame({"x": [1, 1, 1, 4, 10, 7], "c": [5] * 6, "y": list("AAABBC")})


def test_weka_on_classes_with_no_spread():
    """Weka 3.6.14 prints a precision of 3 and 0.01 for these columns, and deviations of 0.5 and 0.0017."""
    solution = nbexplain.solve(FLAT, {"x": 7, "c": 5}, target="y", preset="weka", features=GAUSSIAN)
    assert [str(solution.steps[f"sd.{name}"]) for name in ("A.x", "C.x", "B.c")] == ["1/2", "1/2", "1/600"]
    assert solution.steps["variance.B.x"] == 18
    assert solution.prediction == ["C"]
    assert "no spread (x, c)" in " ".join(solution.render().split())
    assert "no spread" in refusal(FLAT, query={"x": 7}, target="y", features=GAUSSIAN)


def test_a_saved_model_keeps_wekas_precision(tmp_path):
    nbexplain.NaiveBayes(preset="weka", kind="gaussian").fit(FLAT[["x", "c"]], FLAT["y"]).save(tmp_path / "model.json")
    assert "".join(nbexplain.NaiveBayes.load(tmp_path / "model.json").predict(FLAT)) == "AAABBC"
