"""`NaiveBayes` in a running Python, beside scikit-learn and sympy."""

from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import sympy
from inputs import categories
from measure import agree, call, row
from sklearn.naive_bayes import CategoricalNB, GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OrdinalEncoder

from nbexplain import NaiveBayes

ROWS = 1_000_000


def categorical(folder: Path) -> None:
    frame = categories(ROWS)
    y = frame.pop("y")
    fitted = call(lambda: NaiveBayes(alpha=1).fit(frame, y), 2)
    pipeline = call(lambda: make_pipeline(OrdinalEncoder(), CategoricalNB()).fit(frame, y), 2)
    name = "`OrdinalEncoder` and `CategoricalNB`"
    row("`fit` on a DataFrame of 1,000,000 × 20 words", fitted.seconds, name, pipeline.seconds)
    ours, peer = call(lambda: fitted.result.predict(frame), 2), call(lambda: pipeline.result.predict(frame), 2)
    agree((ours.result == peer.result).all(), "predict")
    row("`predict` on it, exact in every row", ours.seconds, "the same", peer.seconds)


def ties(folder: Path) -> None:
    """The classes have the same rows but for one column, so a row whose value there is `tie` is an exact tie."""
    frame = categories(ROWS).drop(columns="y")
    train = pd.concat([frame[:2000].assign(f0=["tie", side] * 1000) for side in "AB"])
    y = ["A"] * 2000 + ["B"] * 2000
    test = frame.assign(f0=np.array(["tie", *"ABAB"], object)[np.arange(ROWS) % 5])
    test.iloc[::5, 1:] = frame.iloc[np.random.default_rng(0).integers(0, 5000, ROWS // 5), 1:].to_numpy()
    model, pipeline = NaiveBayes(alpha=1).fit(train, y), make_pipeline(OrdinalEncoder(), CategoricalNB()).fit(train, y)
    ours, peer = call(lambda: model.predict(test), 2), call(lambda: pipeline.predict(test), 2)
    agree((ours.result == test["f0"].replace("tie", "A")).all(), "ties")
    row("`predict` with a fifth of the rows tied, 5,000 distinct", ours.seconds, "the same", peer.seconds)


def gaussian(folder: Path) -> None:
    random = np.random.default_rng(0)
    y, X = random.integers(0, 3, ROWS), random.normal(50, 10, (ROWS, 20))
    cases = {"two decimals": X.round(2), "full-precision floats": X, "float32": X.astype(np.float32)}
    for work, data in cases.items():
        ours = call(lambda data=data: NaiveBayes(preset="sklearn").fit(data, y))
        peer = call(lambda data=data: GaussianNB().fit(data, y))
        tolerance = 1e-2 if data.dtype == np.float32 else 1e-9  # the peer adds float32 up in float32
        agree(np.allclose(*(fit.result.predict_proba(data[:99]) for fit in (ours, peer)), 0, tolerance), work)
        row(f"Exact Gaussian `fit`, 1,000,000 × 20, {work}", ours.seconds, "`GaussianNB`", peer.seconds)


def document(folder: Path) -> None:
    random = np.random.default_rng(0)
    words = np.array([f"w{position}" for position in range(5000)])
    zipf = 1 / np.arange(1, 5001)
    training = [random.choice(words, 100_000 + 999 * position, p=zipf / zipf.sum()).tolist() for position in range(3)]
    query = random.choice(training[1], 2000).tolist()
    text = " ".join(query)
    model = NaiveBayes(alpha=1, kind="multinomial").fit([" ".join(class_words) for class_words in training], [0, 1, 2])
    counts, size = list(map(Counter, training)), len({word for class_words in training for word in class_words})

    def chain() -> int:
        sympy.core.cache.clear_cache()
        scores = [sympy.Rational(1, 3)] * 3
        for position, class_words in enumerate(counts):
            for word in query:
                scores[position] *= sympy.Rational(class_words[word] + 1, len(training[position]) + size)
        return scores.index(max(scores))

    peer, name = call(chain, 30), "a chain of `sympy.Rational` products"
    ours, worked = call(lambda: model.predict([text])[0], 200), call(lambda: model.explain(text).prediction[0], 50)
    agree(ours.result == worked.result == peer.result, "document")
    row("Exact winner for a 2,000-word document, by `predict`", ours.seconds, name, peer.seconds)
    row("The same by `explain`, with every exact step", worked.seconds, "the same", peer.seconds)
