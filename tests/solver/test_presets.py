"""The presets, against the tools themselves."""

import csv
import io
import json
from random import Random

import nltk
import numpy as np
import pandas as pd
import pytest
from sklearn.naive_bayes import CategoricalNB, GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OrdinalEncoder
from support import EXAMPLES, TENIS, random_problem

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
    assert {name: found["posterior"]["No"]["exact"] for name, found in presets.items()} == {
        "textbook": "243/368",
        "sklearn": "1815/3187",
        "weka": "9801/16661",
        "nltk": "67375/109118",
    }
    causes = {name: [change["convention"] for change in found["differences"]] for name, found in presets.items()}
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
