"""Exams of problems with parts, and of assignments."""

import csv
import io
import json
import re
import shutil
from fractions import Fraction
from pathlib import Path

import pytest
from moodle_reader import read_quiz
from support import as_csv, compile_latex, content, naive_steps, pdf_text, replaced, written

import nbexplain

CASES = Path(__file__).parents[1] / "cases"
SHEET = CASES / "assignment-sheet.toml"
OLD_TEMPLATES = CASES.parent / "stored/templates-1"


def part_key(problem, label):
    part = problem["parts"][label]
    return naive_steps(problem | {"query": part["query"], "conventions": part.get("conventions", {})})


def sheet_key(variant):
    """Every answer to the sheet, worked apart from the product."""
    _, meningitis, tenis, humedad = variant["items"]
    stated = meningitis["classes"]["Meningitis"]
    score = Fraction(stated["prior"]) * Fraction(stated["likelihoods"]["Tortícolis"]["sí"])
    key = {"1.score.Meningitis": score, "1.posterior.Meningitis": score / Fraction(meningitis["evidence"])}
    for value in ("Soleado", "Cubierto", "Lluvia"):
        steps = naive_steps(tenis | {"query": {"Clima": value}})
        for label in ("Sí", "No"):
            key[f"2.a.prior.{label}"] = steps[f"prior.{label}"]
            key[f"2.a.likelihood.{label}.Clima.{value}"] = steps[f"likelihood.{label}.Clima"]
    as_x = {"table": replaced(humedad["table"], "Humedad", "x"), "query": {"x": humedad["query"]["Humedad"]}}
    worked = {f"2.{label}": part_key(tenis, label) for label in "bcd"}
    worked["3"] = {name.replace(".x", ".Humedad"): value for name, value in naive_steps(humedad | as_x).items()}
    for prefix, steps in worked.items():
        key |= {f"{prefix}.{name}": value for name, value in steps.items()}
        key[f"{prefix}.prediction"] = "Sí" if steps["score.Sí"] > steps["score.No"] else "No"
    return key | {"2.e": "Un cero anula el producto."}


@pytest.mark.slow
def test_honest_students_lose_nothing(exam):
    variants = exam(SHEET, 30)
    header = next(csv.reader(io.StringIO(Path("exam/responses.csv").read_text(encoding="utf-8-sig"))))
    writing_styles = {
        "rounds": lambda value: written(value, 3),
        "cuts": lambda value: written(value, 4, cut=True),
        "fractions": lambda value: str(value) if isinstance(value, Fraction) else written(value, 5),
    }
    rows = []
    for variant_id, variant in variants.items():
        key = list(map(sheet_key(variant).__getitem__, header[2:]))
        for style, write in writing_styles.items():
            rows.append(
                [
                    f"{style} {variant_id}",
                    variant_id,
                    *(value if isinstance(value, str) else write(value) for value in key),
                ]
            )
    Path("class.csv").write_text(as_csv([header, *rows]), encoding="utf-8")
    grades = nbexplain.grade("exam", "class.csv")
    assert list(grades.points["points"]) == pytest.approx([10 - 10 / 39] * 90)  # the open part awaits the lecturer
    assert grades.to_review == 90


@pytest.mark.slow
def test_variants_keep_the_point_of_each_part(exam):
    winners = []
    for variant in exam(CASES / "parts-tenis.toml", 10).values():
        b, c, d = (variant["parts"][label]["query"] for label in "bcd")
        assert c == d
        assert [name for name in b if b[name] != c[name]] == ["Clima"]
        keys = {label: part_key(variant, label) for label in "bcd"}
        assert [0 in key.values() for key in keys.values()] == [False, True, False]
        assert all(abs(key["posterior.Sí"] - key["posterior.No"]) >= Fraction(1, 10) for key in keys.values())
        for label in ("Sí", "No"):
            score = keys["d"][f"score.{label}"]
            mistaken = [keys["c"][f"score.{label}"], keys["d"][f"likelihood.{label}"]]
            assert written(score, 3) not in [written(value, 3) for value in mistaken]
        assert variant["text"] == "La tabla recoge {rows} días."
        winners.append(keys["b"]["posterior.Sí"] > keys["b"]["posterior.No"])
    assert winners.count(True) == 5


@pytest.mark.parametrize("count", [1, pytest.param(2, marks=pytest.mark.slow)])
@pytest.mark.parametrize(
    "case", [*sorted(CASES.glob("parts-*.toml")), *sorted(CASES.glob("assignment-*.toml"))], ids=lambda path: path.stem
)
def test_every_variant_solves_with_the_steps_of_the_responses_file(exam, case, count):
    variants = exam(case, count)
    header = Path("exam/responses.csv").read_text(encoding="utf-8-sig").strip().split(",")[2:]
    for variant in variants.values():
        assert list(nbexplain.solve(variant).check({}).answers) == header
    if count == 1:
        steps = [json.loads(nbexplain.solve(source).render("json"))["steps"] for source in (variants["V01"], case)]
        assert steps[0] == steps[1]


def test_an_update_keeps_its_evidence_equal_or_different(exam):
    for variant in exam(CASES / "parts-second-test.toml").values():
        a, b, c = (variant["parts"][label]["query"] for label in "abc")
        assert a == b != c


def test_an_assignments_settings_are_defaults_where_they_apply(exam):
    items = [content("tennis"), content("meningitis"), content("tennis", exam={"fixed": ["table", "query"]})]
    for variant in exam({"items": items, "exam": {"rows": 20, "fixed": ["Wind"]}}, 3).values():
        varied, _, kept = variant["items"]
        assert (len(varied["table"].split()), varied["query"]["Wind"]) == (21, "Weak")
        assert (kept["table"], kept["query"]) == (items[2]["table"], items[2]["query"])


def test_the_printed_points_add_up_and_the_key_has_every_number(exam):
    exam(SHEET, 1)
    paper, key = (Path(f"exam/{name}.tex").read_text(encoding="utf-8") for name in ("paper", "key"))
    assert sum(Fraction(points.replace(",", ".")) for points in re.findall(r"(\d,\d\d)\Wpuntos", paper)) == 5
    numbers = re.findall(r"\\textbf\{(\d\.[\w.]+)\}", paper)
    assert len(numbers) == 53
    assert [number for number in numbers if number not in key.partition(r"\section*")[2]] == ["2.e"]  # under its (e)


@pytest.mark.needs("pdflatex", "pdftotext")
@pytest.mark.parametrize(
    "kept", ["*/*", "*/paper.j2", "*/key.j2", "*/blocks.j2", "*/preamble.j2", "moodle/*", "languages/*", "nothing"]
)
def test_nothing_vanishes_under_copied_templates(exam, tmp_path, kept):
    Path("own/latex").mkdir(parents=True)
    for path in OLD_TEMPLATES.glob(kept):
        (Path("own") / path.parent.name).mkdir(exist_ok=True)
        shutil.copy(path, Path("own") / path.parent.name)
    fingerprint = exam(SHEET, 1, "--pdf", "--templates", "own")["V01"]["exam"]["fingerprint"]
    wanted = {
        "paper": [fingerprint, "Justifica", "Meningitis", "14 días", "Laplace", "¿Por qué", "2.d.13", "3.13"],
        "key": [fingerprint, "Meningitis", "2.d.13", "Un solo recuento", "3.13"],
    }
    for name, words in wanted.items():
        source = Path(f"exam/{name}.tex").read_text(encoding="utf-8")
        for text in (compile_latex(source, tmp_path), pdf_text(f"exam/{name}.pdf")):
            assert [word for word in words if word.replace(" ", "") not in "".join(text.split())] == []
    questions = list(read_quiz("exam/moodle.xml"))
    assert sum(len(question.gaps) or 1 for question in questions) == 53
    assert "¿Por qué" in "".join(question.text for question in questions)
