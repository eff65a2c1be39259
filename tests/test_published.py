"""Problems from lectures and textbooks, through the command."""

import json
from fractions import Fraction
from pathlib import Path

import pytest
import sympy
import tomli_w

CASES = {path.stem: json.loads(path.read_text(encoding="utf-8")) for path in Path(__file__).parent.glob("cases/*.json")}
SHEETS = [(name, title) for name in sorted(CASES) for title in CASES[name].get("sheets", {})]


def problem(name):
    return Path(__file__).parent / "cases" / f"{name}.toml"


@pytest.mark.parametrize("name", sorted(name for name in CASES if "error" not in CASES[name]))
def test_figures(run, name):
    wanted, got = CASES[name], json.loads(run("solve", problem(name), "--format", "json").stdout)
    for key in wanted.keys() & {"outcome", "prediction", "decision"}:
        assert got[key] == wanted[key]
    for key in wanted.keys() & {"outcomes", "choices"}:
        assert {name: got[key].get(name) for name in wanted[key]} == wanted[key]
    for step, value in wanted["steps"].items():
        if isinstance(value, list):  # points of a formula
            formula = sympy.sympify(got["steps"][step]["exact"])
            assert [float(formula.subs(point["at"])) for point in value] == pytest.approx([p["value"] for p in value])
            assert got["steps"][step]["decimal"] is None
            continue
        assert abs(Fraction(got["steps"][step]["decimal"]) - Fraction(value)) <= abs(Fraction(value)) / 10**13
        assert "e" in value or got["steps"][step]["exact"] == value
    for step, fractions in wanted.get("worked", {}).items():
        assert all(fraction in got["steps"][step]["worked"].replace(" ", "") for fraction in fractions)


@pytest.mark.parametrize("name", sorted(name for name in CASES if "error" in CASES[name]))
def test_refusals(run, name):
    message = run("solve", problem(name), status=2).stderr
    assert all(word in message for word in CASES[name]["error"])


@pytest.mark.parametrize(("name", "title"), SHEETS)
def test_verdicts(run, name, title):
    sheet = CASES[name]["sheets"][title]
    Path("answers.toml").write_text(tomli_w.dumps({step: row[0] for step, row in sheet.items()}), encoding="utf-8")
    result = run("check", problem(name), "answers.toml", "--format", "json", status=(0, 1))
    marks = json.loads(result.stdout)["answers"]
    assert result.exit_code == any(mark["verdict"] != "correct" for mark in marks.values())
    for step, (_, verdicts, *mistakes) in sheet.items():
        assert marks[step]["verdict"] in verdicts.split("|"), step
        for mistake in mistakes:  # or "!mistake", which must not be named
            assert (mistake.lstrip("!") in marks[step]["mistakes"]) != mistake.startswith("!"), step
