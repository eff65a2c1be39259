import html
import json
import re
import tomllib
from collections import Counter
from fractions import Fraction
from math import prod
from pathlib import Path

import pytest
import tomli_w
from moodle_reader import read_quiz
from support import EXAMPLES, as_csv, awkward_problem, compile_latex, content, naive_steps, pdf_text, read_csv, written

import nbexplain


@pytest.fixture
def exam(run):
    """The stored variants, by id."""

    def make(problem, count=6, *flags, status=0):
        Path("p.toml").write_text(tomli_w.dumps(problem), encoding="utf-8")
        result = run("exam", "p.toml", "--variants", count, "-o", "exam", "--no-pdf", *flags, status=status)
        make.notes = result.stderr
        return {path.stem: tomllib.loads(path.read_text("utf-8")) for path in sorted(Path("exam/variants").glob("*"))}

    return make


def printed_key():
    """The cells of the answer table in key.tex, by variant."""
    rows = re.findall(r"^(V\d+) & (.*) \\\\$", Path("exam/key.tex").read_text(encoding="utf-8"), re.MULTILINE)
    return {id: " & ".join(cells for own, cells in rows if own == id).split(" & ") for id, _ in rows}


@pytest.mark.parametrize("name", EXAMPLES)
def test_each_printed_key_earns_full_marks(exam, run, name):
    variants = exam(content(name), 4)
    header = Path("exam/responses.csv").read_text(encoding="utf-8-sig")
    Path("class.csv").write_text(header + as_csv([f"s{id}", id, *key] for id, key in printed_key().items()), "utf-8")
    run("grade", "exam", "class.csv", "-o", "out")
    assert [row["points"] == row["out_of"] != "0" for row in read_csv("out/grades.csv")] == [True] * len(variants)
    assert read_csv("out/review.csv") == []


def test_the_constraints_hold_by_an_independent_calculation(exam):
    variants = exam(content("tennis"), 20, "--seed", 7)
    winners, answers = Counter(), set()
    for variant in variants.values():
        key, rows = naive_steps(variant), [line.split(",") for line in variant["table"].split()[1:]]
        assert len(rows) == 14
        assert [len(set(column)) for column in zip(*rows, strict=True)] == [3, 3, 2, 2, 2]
        assert all(0 < value < 1 for value in key.values())
        assert abs(key["posterior.Yes"] - key["posterior.No"]) >= Fraction(1, 10)
        winners[key["posterior.Yes"] > key["posterior.No"]] += 1
        answers.add((key["score.Yes"], key["score.No"]))

        smoothed = naive_steps(variant | {"conventions": {"alpha": 1}})
        for label, other in [("Yes", "No"), ("No", "Yes")]:
            factors, prior = [key[f"likelihood.{label}.{name}"] for name in variant["query"]], key[f"prior.{label}"]
            scores = [
                prod(factors),
                prod(factors) / 2,
                prior**5 * prod(factors),
                key[f"score.{other}"],
                smoothed[f"score.{label}"],
            ]
            posteriors = [
                key[f"score.{label}"],
                prior,
                prod(factors),
                prod(factors) / (prod(factors) + key[f"likelihood.{other}"]),
            ]
            assert written(key[f"score.{label}"], 3) not in [written(value, 3) for value in scores]
            assert written(key[f"posterior.{label}"], 3) not in [written(value, 3) for value in posteriors]
    assert (winners, len(answers)) == ({True: 10, False: 10}, 20)


def test_smoothing_matters_in_every_variant(exam):
    for variant in exam(content("laplace")).values():
        assert 0 in naive_steps(variant | {"conventions": {}}).values()


def test_settings(exam):
    problem = content("tennis", exam={"rows": 28, "fixed": ["query", "priors"], "margin": 0.5})
    for variant in exam(problem).values():
        key = naive_steps(variant)
        assert (variant["query"], key["prior.Yes"], len(variant["table"].split())) == (
            problem["query"],
            Fraction(9, 14),
            29,
        )
        assert abs(key["posterior.Yes"] - key["posterior.No"]) >= Fraction(1, 2)


def test_a_mistake_that_cannot_show_gets_a_note(exam):
    exam(content("tennis", conventions={"priors": "uniform"}), 2)
    assert "uniform-prior" in exam.notes


@pytest.mark.parametrize(
    ("settings", "constraint"), [({"fixed": ["table", "query"]}, "distinct"), ({"margin": 0.9999}, "margin")]
)
def test_impossible_constraints_name_themselves_and_write_nothing(exam, settings, constraint):
    exam(content("tennis", exam={**settings, "attempts": 60}), status=2)
    assert f'"{constraint}"' in exam.notes
    assert not Path("exam").exists()


def test_a_seed_repeats_and_a_folder_is_kept(exam):
    first = exam(content("humedad"), 3)
    assert exam(content("humedad"), 3, "--seed", 1, status=2) == first
    assert "--force" in exam.notes
    Path("exam/responses.csv").write_text("student\nana\n")
    assert exam(content("humedad"), 2, "--seed", 1, "--force").keys() == {"V01", "V02"}
    assert Path("exam/old-1/responses.csv").read_text() == "student\nana\n"
    assert Path("exam/old-1/variants/V03.toml").exists()
    assert exam(content("humedad"), 3, "--force") == first


@pytest.mark.parametrize("name", ["tennis", "humedad", "multinomial"])
def test_moodle_agrees_with_our_marking(exam, name):
    variants = exam(content(name, marking={"digits": 3}), 3)
    for (id, variant), (text, gaps, solution) in zip(variants.items(), read_quiz("exam/moodle.xml"), strict=True):
        ours = nbexplain.solve(variant)
        steps = json.loads(ours.render("json"))["steps"]
        assert id in text
        assert r"\frac" in solution
        for step, gap in zip(variant["marking"]["steps"], gaps, strict=True):
            if step == "prediction":
                assert [answer.text for answer in gap.answers if answer.percent == 100] == ours.prediction
                continue
            units, exponent = written(Fraction(steps[step]["decimal"]), 3).split("e")
            for typed in (f"{int(units) + offset}e{exponent}" for offset in range(-2, 3) if int(units) + offset > 99):
                assert (gap.mark(typed).percent == 100) == (ours.check({step: typed})[step].verdict == "correct"), typed
            assert gap.mark(steps[step]["decimal"]).percent == 100


def test_moodle_names_a_mistake(exam):
    variant = exam(content("exam"), 2)["V01"]
    _, gaps, _ = next(read_quiz("exam/moodle.xml"))
    gap = gaps[variant["marking"]["steps"].index("score.Yes")]
    assert gap.weight == 2
    assert "left out the prior" in gap.mark(written(naive_steps(variant)["likelihood.Yes"], 3)).feedback


def test_awkward_labels_survive_a_gap(exam):
    classes = ["=a}~#b", "%5%<i>&\\"]
    rows = [[value, classes[at % 2]] for at, value in enumerate("aabababbbaaa")]
    exam({"target": "y", "table": as_csv([["{1:NUMERICAL:=1}", "y"], *rows]), "query": {"{1:NUMERICAL:=1}": "a"}}, 2)
    _, gaps, _ = next(read_quiz("exam/moodle.xml"))
    assert len(gaps) == 9
    assert [html.unescape(answer.text) for answer in gaps[-1].answers] == classes


def test_moodles_export_is_graded_with_carried_credit(exam, run):
    key = naive_steps(exam(content("tennis", marking={"steps": ["score.No", "score.Yes", "posterior.Yes"]}), 2)["V02"])
    slip = key["score.Yes"] * Fraction(7, 11)
    parts = f"parte 1: {key['score.No']}; parte 2: {slip}; parte 3: {written(slip / (slip + key['score.No']), 3)}"
    header = ["Apellido(s)", "Nombre", "Dirección de correo", "Pregunta 1", "Respuesta 1", "Respuesta correcta 1"]
    question = "Variant V02 The table has 14 rows."
    rows = [
        header,
        ["A", "B", "a@b.c", question, parts, "parte 1: 1"],
        ["C", "D", "c@b.c", question, "-", "parte 1: 1"],
    ]
    Path("moodle.csv").write_text(as_csv(rows), encoding="utf-8")
    run("grade", "exam", "moodle.csv", "-o", "out")
    assert [(row["student"], row["points"]) for row in read_csv("out/grades.csv")] == [("a@b.c", "2"), ("c@b.c", "0")]
    Path("moodle.csv").write_text(as_csv(row[:4] + row[5:] for row in rows), encoding="utf-8")
    assert "is the key" in run("grade", "exam", "moodle.csv", "-o", "out", status=2).stderr


def test_another_variants_key_and_an_unknown_variant_go_to_review(exam, run):
    exam(content("exam"))
    header = Path("exam/responses.csv").read_text(encoding="utf-8-sig")
    Path("class.csv").write_text(
        header + as_csv([[name, id, *printed_key()["V03"]] for name, id in [("a", "1"), ("b", "V77")]])
    )
    run("grade", "exam", "class.csv", "-o", "out")
    reasons = {row["student"]: row["reason"] for row in read_csv("out/review.csv") if not row["step"]}
    assert "variant V03" in reasons["a"]
    assert "variant is unknown" in reasons["b"]
    assert read_csv("out/grades.csv")[1]["points"] == ""


@pytest.mark.needs("pdflatex", "pdftotext")
@pytest.mark.parametrize(
    ("problem", "pages"),
    [
        (content("tenis"), 2),
        (content("humedad", language="en"), 2),
        (content("risk"), 2),
        (awkward_problem() | {"exam": {"rows": 40}}, None),
    ],
)
def test_paper_and_key_compile(exam, tmp_path, problem, pages):
    exam(problem, 2, "--pdf")
    for part in ("key", "paper"):
        source = Path(f"exam/{part}.tex").read_text(encoding="utf-8")
        texts = [compile_latex(source, tmp_path), pdf_text(f"exam/{part}.pdf")]
        assert all("V01" in text and "V02" in text for text in texts)
    assert pages is None or [text.count("\f") for text in texts] == [pages, pages]


def test_an_exam_folder_of_format_1_is_still_graded(run):
    folder = Path(__file__).parents[1] / "stored/exam-1"
    variant = tomllib.loads((folder / "variants/V02.toml").read_text(encoding="utf-8"))
    key, asked = naive_steps(variant), variant["marking"]["steps"]
    key["prediction"] = max(["Yes", "No"], key=lambda label: key[f"score.{label}"])
    Path("class.csv").write_text(as_csv([["student", "variant", *asked], ["a", "V02", *map(key.get, asked)]]))
    run("grade", folder, "class.csv", "-o", "out")
    assert read_csv("out/grades.csv")[0]["points"] == "11"
