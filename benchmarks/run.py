"""Measure nbexplain beside its peers and print the tables of docs/speed.md. It takes about ten minutes.

python benchmarks/run.py [start] [table] [gaussian] [document] [growth]
"""

import compileall
import csv
import json
import math
import sys
import tempfile
import tomllib
from collections import Counter
from importlib.resources import files
from pathlib import Path

import numpy as np
import pandas as pd
import sympy
from measure import Cost, agree, call, nbexplain, process, row
from sklearn.naive_bayes import CategoricalNB, GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OrdinalEncoder

from nbexplain import NaiveBayes

ROWS = 1_000_000
PEER = [sys.executable, Path(__file__).with_name("peer.py")]
TENNIS = Path(str(files("nbexplain") / "examples/tennis.toml"))
RANDOM = np.random.default_rng(0)


def categories(rows: int, features: int = 20, classes: int = 3) -> pd.DataFrame:
    y = RANDOM.integers(0, classes, rows)
    words = np.array(["alpha", "bravo", "charlie", "delta", "echo", "foxtrot"], object)
    columns = {f"f{at}": words[RANDOM.integers(0, 6, rows)] for at in range(features)}
    # A leaning, so that the classes can be told apart.
    columns["f0"] = words[np.where(RANDOM.random(rows) < 0.4, y % 6, RANDOM.integers(0, 6, rows))]
    return pd.DataFrame({**columns, "y": [f"c{label}" for label in y]})


def solve_first_row(table: Path, target: str, *flags: object, repeats: int = 3) -> Cost:
    return nbexplain("solve", table, "--target", target, "--row", 1, "--alpha", 1, *flags, repeats=repeats)


def same_posteriors(ours: str, theirs: str) -> bool:
    steps = json.loads(ours)["steps"]
    return all(
        math.isclose(float(steps[f"posterior.{c}"]["decimal"]), p, abs_tol=1e-9) for c, p in json.loads(theirs).items()
    )


def responses(folder: Path, students: int) -> Path:
    """Fifteen answers each, in several spellings; a sixth of them are wrong, each in its own way."""
    steps = json.loads(nbexplain("solve", TENNIS, "--format", "json", repeats=1).result)["steps"]
    asked = [name for name in steps if name.startswith(("prior", "score", "posterior")) or name.count(".") == 2]

    def typed(name: str) -> str:
        value = float(steps[name]["decimal"])
        right = [
            steps[name]["exact"],
            f"{value:.3g}",
            f"{value:.4g}".replace(".", ","),
            f"{100 * value:.3g}%",
            steps[name]["worked"],
        ]
        return RANDOM.choice([*right, f"{value * RANDOM.uniform(0.3, 1.2):.3g}"])

    with (path := folder / f"class-{students}.csv").open("w", newline="") as file:
        rows = ([f"s{at}", *map(typed, asked), RANDOM.choice(["No", "Yes"])] for at in range(students))
        csv.writer(file).writerows([["student", *asked, "prediction"], *rows])
    return path


def exam(folder: Path, variants: int, *flags: str) -> Cost:
    return nbexplain("exam", TENNIS, "--variants", variants, "-o", folder / "exam", "--force", *flags, repeats=1)


def start(folder: Path) -> None:
    (table := folder / "tennis.csv").write_text(tomllib.loads(TENNIS.read_text(encoding="utf-8"))["table"])
    peer, name = process(*PEER, table, "Play", repeats=7), "pandas + `CategoricalNB` script"
    agree(same_posteriors(solve_first_row(table, "Play", "--format", "json").result, peer.result), "solve")
    cold = nbexplain("solve", TENNIS, "-o", folder / "tennis.html", repeats=7).seconds
    row("Cold `solve` of the tennis problem to HTML", cold, name, peer.seconds, 0.7)
    row("`--help`", nbexplain("--help", repeats=7).seconds, "the same script", peer.seconds, 0.15)
    graded = nbexplain("grade", TENNIS, responses(folder, 1000), "-o", folder / "grades").seconds
    agree(len(list((folder / "grades/feedback").iterdir())) == 1000, "grade")
    row("`grade`: 1,000 students × 15 answers, with feedback pages", graded, "cold `solve`", cold, 10)
    searched = exam(folder, 300, "--no-pdf").seconds
    row("`exam`: 300 variants, without the PDFs", searched, "cold `solve`", cold, 30)
    row("Its two PDFs", exam(folder, 300).seconds - searched, "cold `solve`", cold, None)


def table(folder: Path) -> None:
    frame = categories(ROWS)
    frame.to_csv(path := folder / "large.csv", index=False)
    ours, peer = solve_first_row(path, "y", "--format", "json"), process(*PEER, path, "y")
    agree(same_posteriors(ours.result, peer.result), "large solve")
    name = "`read_csv`, `OrdinalEncoder`, `CategoricalNB`"
    row("A CSV of 1,000,000 × 20 words to a solution", ours.seconds, name, peer.seconds, 1 / 2)
    row("Its peak memory", ours.megabytes, "the same", peer.megabytes, 1, "MB")

    y = frame.pop("y")
    fitted = call(lambda: NaiveBayes(alpha=1).fit(frame, y))
    pipeline = call(lambda: make_pipeline(OrdinalEncoder(), CategoricalNB()).fit(frame, y))
    row("`fit` on that table as a DataFrame", fitted.seconds, "`OrdinalEncoder` and `fit`", pipeline.seconds, 1 / 4)
    ours, peer = call(lambda: fitted.result.predict(frame)), call(lambda: pipeline.result.predict(frame))
    agree((ours.result == peer.result).all(), "predict")
    row("`predict` on it, exact in every row", ours.seconds, "`transform` and `predict`", peer.seconds, 1 / 1.5)
    for distinct in (10, 5_000):
        ties(frame, distinct)


def ties(frame: pd.DataFrame, distinct: int) -> None:
    """The classes have the same rows but for one column, so a row whose value there is `tie` is an exact tie."""
    train = pd.concat([frame[:2000].assign(f0=["tie", side] * 1000) for side in "AB"])
    y = ["A"] * 2000 + ["B"] * 2000
    test = frame.assign(f0=np.array(["tie", *"ABAB"], object)[np.arange(ROWS) % 5])
    test.iloc[::5, 1:] = frame.iloc[RANDOM.integers(0, distinct, ROWS // 5), 1:].to_numpy()
    model, pipeline = NaiveBayes(alpha=1).fit(train, y), make_pipeline(OrdinalEncoder(), CategoricalNB()).fit(train, y)
    ours, peer = call(lambda: model.predict(test), 1), call(lambda: pipeline.predict(test), 1)
    agree((ours.result == test["f0"].replace("tie", "A")).all(), "ties")
    row(f"`predict` with a fifth of the rows tied, {distinct:,} distinct", ours.seconds, "the same", peer.seconds, None)


def gaussian(folder: Path) -> None:
    y, X = RANDOM.integers(0, 3, ROWS), RANDOM.normal(50, 10, (ROWS, 20))
    for work, data, most in [("two decimals", X.round(2), 3), ("full-precision floats", X, None)]:
        ours = call(lambda data=data: NaiveBayes(preset="sklearn").fit(data, y), 3 if most else 1)
        peer = call(lambda data=data: GaussianNB().fit(data, y))
        agree(np.allclose(ours.result.predict_proba(data[:99]), peer.result.predict_proba(data[:99]), 0, 1e-9), work)
        row(f"Exact Gaussian `fit`, 1,000,000 × 20, {work}", ours.seconds, "`GaussianNB`", peer.seconds, most)


def document(folder: Path) -> None:
    words = np.array([f"w{at}" for at in range(5000)])
    zipf = 1 / np.arange(1, 5001)
    training = [RANDOM.choice(words, 100_000 + 999 * at, p=zipf / zipf.sum()).tolist() for at in range(3)]
    query = RANDOM.choice(training[1], 2000).tolist()
    model, text = (
        NaiveBayes(alpha=1, kind="multinomial").fit([" ".join(d) for d in training], [0, 1, 2]),
        " ".join(query),
    )
    counts, size = list(map(Counter, training)), len({word for own in training for word in own})

    def chain() -> int:
        sympy.core.cache.clear_cache()
        scores = [sympy.Rational(1, 3)] * 3
        for at, own in enumerate(counts):
            for word in query:
                scores[at] *= sympy.Rational(own[word] + 1, len(training[at]) + size)
        return scores.index(max(scores))

    peer, name = call(chain, 20), "a chain of `sympy.Rational` products"
    ours, worked = call(lambda: model.predict([text])[0], 20), call(lambda: model.explain(text).prediction[0], 20)
    agree(ours.result == worked.result == peer.result, "document")
    row("Exact winner for a 2,000-word document, by `predict`", ours.seconds, name, peer.seconds, 1 / 20)
    row("The same by `explain`, with every exact step", worked.seconds, "the same", peer.seconds, None)


def growth(folder: Path) -> None:
    def solved(rows: int = 20_000, features: int = 20, classes: int = 3) -> Cost:
        categories(rows, features, classes).to_csv(folder / "growth.csv", index=False)
        return solve_first_row(folder / "growth.csv", "y", "-o", folder / "growth.html", repeats=1)

    works = {
        "rows (100,000)": lambda times: solved(rows=100_000 * times),
        "features (50)": lambda times: solved(features=50 * times),
        "classes (20)": lambda times: solved(classes=20 * times),
        "students (300)": lambda times: nbexplain(
            "grade", TENNIS, responses(folder, 300 * times), "-o", folder / "g", repeats=1
        ),
        "variants (50)": lambda times: exam(folder, 50 * times, "--no-pdf"),
    }
    print("\n| Ten times the | Time grows | Memory grows |\n|---|--:|--:|")
    for name, work in works.items():
        small, large = work(1), work(10)
        print(f"| {name} | {large.seconds / small.seconds:.1f} | {large.megabytes / small.megabytes:.1f} |", flush=True)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (start, table, gaussian, document, growth)}
    compileall.compile_dir(str(files("nbexplain")), quiet=1)  # as pip leaves an installed package, and the peers
    print("| Work | nbexplain | Peer | Peer's | Ratio | Target |\n|---|--:|---|--:|--:|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for chosen in sys.argv[1:] or parts:
            parts[chosen](Path(scratch))
