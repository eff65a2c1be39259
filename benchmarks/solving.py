"""`solve` as a command, from the smallest table to the largest."""

import json
import math
import sys
from functools import partial
from pathlib import Path

from inputs import categories, measurements, problem_file, starter, table_file
from measure import Cost, agree, cold_solve, in_cold_solves, nbexplain, process, row, size_row
from sklearn.model_selection import LeaveOneOut, cross_val_score
from sklearn.naive_bayes import CategoricalNB, GaussianNB
from sklearn.preprocessing import OrdinalEncoder

PEER = [sys.executable, Path(__file__).with_name("peer.py")]


def solve_first_row(table: Path, target: str, *flags: object, repeats: int = 1) -> Cost:
    return nbexplain("solve", table, "--target", target, "--row", 1, "--alpha", 1, *flags, repeats=repeats)


def has_steps(solved: Cost, expected: dict[str, float]) -> bool:
    steps = json.loads(solved.result)["steps"]
    return all(math.isclose(float(steps[name]["decimal"]), value, abs_tol=1e-9) for name, value in expected.items())


def has_posteriors(solved: Cost, expected: dict[str, float]) -> bool:
    return has_steps(solved, {f"posterior.{label}": value for label, value in expected.items()})


def start(folder: Path) -> None:
    (table := folder / "tennis.csv").write_text(starter("tennis")["table"])
    peer, name = process(*PEER, table, "Play", repeats=7), "pandas + `CategoricalNB` script"
    solved = solve_first_row(table, "Play", "--format", "json")
    agree(has_posteriors(solved, json.loads(peer.result)), "solve")
    row("Cold `solve` of the tennis problem to HTML", cold_solve(folder, 7), name, peer.seconds)
    row("`--help`", nbexplain("--help", repeats=7).seconds, "the same script", peer.seconds)


def long_table(folder: Path) -> None:
    path = table_file(folder / "long.csv", categories(1_000_000))
    ours, peer = solve_first_row(path, "y", "--format", "json", repeats=3), process(*PEER, path, "y")
    agree(has_posteriors(ours, json.loads(peer.result)), "long table")
    name = "`read_csv`, `OrdinalEncoder`, `CategoricalNB`"
    row("A CSV of 1,000,000 × 20 words to a solution", ours.seconds, name, peer.seconds)
    row("Its peak memory", ours.megabytes, "the same", peer.megabytes, "MB")


def wide_table(folder: Path) -> None:
    path = table_file(folder / "wide.csv", categories(200, features=1000))
    job = partial(solve_first_row, path, "y", "-o", folder / "wide.pdf")
    printed = in_cold_solves("A table of 1,000 columns to PDF", job, folder)
    size_row("Its peak memory", printed.megabytes)


def classes(folder: Path) -> None:
    frame = measurements(10_000, features=4, classes=1000)
    path = table_file(folder / "classes.csv", frame)
    job = partial(solve_first_row, path, "y", "--variance", "population", "--format", "json")
    solved = in_cold_solves("1,000 classes of 4 Gaussian features to JSON", job, folder)
    y = frame.pop("y")
    peer = GaussianNB(var_smoothing=0).fit(frame, y)
    agree(has_posteriors(solved, dict(zip(peer.classes_, peer.predict_proba(frame[:1])[0], strict=True))), "classes")


def leave_one_out(folder: Path) -> None:
    frame = categories(1000, features=5)
    keys = {"target": "y", "evaluate": "leave-one-out", "ask": ["accuracy"], "conventions": {"alpha": 1}}
    problem = problem_file(folder / "left-out.toml", keys | {"table": frame.to_csv(index=False)})
    y = frame.pop("y")
    accuracy = cross_val_score(CategoricalNB(), OrdinalEncoder().fit_transform(frame), y, cv=LeaveOneOut()).mean()
    agree(has_steps(nbexplain("solve", problem, "--format", "json"), {"accuracy": accuracy}), "left out")
    job = partial(nbexplain, "solve", problem, "-o", folder / "left-out.html")
    in_cold_solves("Leave-one-out accuracy of 1,000 rows × 5, to HTML", job, folder)
