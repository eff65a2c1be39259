"""Seeded tables and problem files. Each is the same whichever lines of the benchmark are run."""

import csv
import json
import tomllib
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import tomli_w

import nbexplain

STARTERS = Path(str(files("nbexplain") / "examples"))
TENNIS = STARTERS / "tennis.toml"


def starter(name: str) -> dict[str, Any]:
    return tomllib.loads((STARTERS / f"{name}.toml").read_text(encoding="utf-8"))


def problem_file(path: Path, content: dict[str, Any]) -> Path:
    path.write_text(tomli_w.dumps(content), encoding="utf-8")
    return path


def table_file(path: Path, frame: pd.DataFrame) -> Path:
    frame.to_csv(path, index=False)
    return path


def categories(rows: int, features: int = 20, classes: int = 3) -> pd.DataFrame:
    random = np.random.default_rng(0)
    y = random.integers(0, classes, rows)
    words = np.array(["alpha", "bravo", "charlie", "delta", "echo", "foxtrot"], object)
    columns = {f"f{at}": words[random.integers(0, 6, rows)] for at in range(features)}
    # A leaning, so that the classes can be told apart.
    columns["f0"] = words[np.where(random.random(rows) < 0.4, y % 6, random.integers(0, 6, rows))]
    return pd.DataFrame({**columns, "y": [f"c{label}" for label in y]})


def measurements(rows: int, features: int, classes: int) -> pd.DataFrame:
    """To two decimals, with as many rows in each class."""
    values = np.random.default_rng(0).normal(50, 10, (rows, features)).round(2)
    return pd.DataFrame(values).add_prefix("f").assign(y=[f"c{at % classes}" for at in range(rows)])


def in_parts(count: int) -> dict[str, Any]:
    """The tennis problem, with a smoothing of its own in each part so that none can refer back to another."""
    tennis = starter("tennis")
    query = tennis.pop("query")
    return tennis | {"parts": {f"p{at}": {"query": query, "conventions": {"alpha": at}} for at in range(count)}}


def in_problems(count: int) -> dict[str, Any]:
    return {"items": [starter("tennis") | {"conventions": {"alpha": at}} for at in range(count)]}


def responses(folder: Path, students: int) -> Path:
    """Fifteen answers each, in several spellings; a sixth of them are wrong, each in its own way."""
    random = np.random.default_rng(0)
    steps = json.loads(nbexplain.solve(TENNIS).render("json"))["steps"]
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
        return random.choice([*right, f"{value * random.uniform(0.3, 1.2):.3g}"])

    with (path := folder / f"class-{students}.csv").open("w", newline="") as file:
        rows = ([f"s{at}", *map(typed, asked), random.choice(["No", "Yes"])] for at in range(students))
        csv.writer(file).writerows([["student", *asked, "prediction"], *rows])
    return path
