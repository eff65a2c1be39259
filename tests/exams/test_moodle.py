"""An exam's Moodle quiz, read as Moodle would read it, and the grading of its responses."""

import html
import json
import re
from fractions import Fraction
from pathlib import Path

import pytest
from moodle_reader import EMOTICONS, Question, read_categories, read_quiz, report, response, shown_as_emoticons
from support import as_csv, content, naive_steps, read_csv, replaced, written

import nbexplain

STORED = Path(__file__).parents[1] / "stored"


@pytest.fixture
def graded(run):
    def grade(attempts, *flags, folder="exam", status=0):
        Path("moodle.csv").write_text(as_csv(report(attempts)), encoding="utf-8")
        result = run("grade", folder, "moodle.csv", "-o", "out", *flags, status=status)
        return result.stderr if status else read_csv("out/grades.csv")

    return grade


def right_answers(question):
    return [
        html.unescape(next(answer.text for answer in gap.answers if answer.percent == 100)).partition(":")[0]
        for gap in question.gaps
    ]


@pytest.mark.parametrize("name", ["tennis", "humedad", "multinomial"])
@pytest.mark.slow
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


def test_moodle_takes_no_rounding_of_a_count(exam):
    columns = [f"x{column}" for column in range(12)]
    rows = [["ab"[(row >> column % 4) & 1] for column in range(12)] + ["yn"[row % 3 == 0]] for row in range(16)]
    exam({"target": "y", "table": as_csv([[*columns, "y"], *rows]), "ask": ["parameters.joint"]}, 1)
    _, (gap,), _ = next(read_quiz("exam/moodle.xml"))
    assert [gap.mark(typed).percent for typed in ("8191", "8190", "8191.4", "8192")] == [100, 0, 0, 0]  # 2¹³ − 1
    assert "the last is not free" in gap.mark("8192").feedback


def test_moodle_names_a_mistake(exam):
    variant = exam(content("exam"), 2)["V01"]
    _, gaps, _ = next(read_quiz("exam/moodle.xml"))
    gap = gaps[variant["marking"]["steps"].index("score.Yes")]
    assert gap.weight == 2
    assert "left out the prior" in gap.mark(written(naive_steps(variant)["likelihood.Yes"], 3)).feedback


def test_awkward_labels_survive_a_gap(exam):
    classes = ["=a}~#b", "%5%<i>&\\"]
    rows = [[value, classes[row % 2]] for row, value in enumerate("aabababbbaaa")]
    exam({"target": "y", "table": as_csv([["{1:NUMERICAL:=1}", "y"], *rows]), "query": {"{1:NUMERICAL:=1}": "a"}}, 2)
    _, gaps, _ = next(read_quiz("exam/moodle.xml"))
    assert len(gaps) == 9
    assert [html.unescape(answer.text) for answer in gaps[-1].answers] == [classes[0], "%5%\uff1ci>&\\"]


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


def test_responses_to_another_exam_of_the_same_title_are_refused(exam, graded):
    exam(content("exam"), 2)
    ((name, (question, _)),) = read_categories("exam/moodle.xml").items()
    attempt = {"a@b.c": [(question, response(right_answers(question)))]}
    assert [(row["points"], row["out_of"]) for row in graded(attempt, "--out-of", 10)] == [("10", "10")]
    fingerprint = exam(content("exam"), 2, "--seed", 1, "--force")["V01"]["exam"]["fingerprint"]
    assert name not in read_categories("exam/moodle.xml")
    assert fingerprint in graded(attempt, status=2)


def test_the_spanish_quiz_asks_for_a_decimal_comma(exam):
    exam(content("tenis"), 1)
    assert "con coma decimal" in next(read_quiz("exam/moodle.xml")).text


def test_a_tiny_key_is_asked_for_with_its_power_of_ten(exam, graded):
    classes = {
        label: {"prior": 0.5, "gaussians": {"x": {"mean": mean, "sd": 1}}} for label, mean in [("A", 0), ("B", 1)]
    }
    exam({"classes": classes, "query": {"x": 20}, "ask": ["likelihood.A.x"]}, 1)  # exp(−200)/√(2π) = 5.52e-88
    question = next(read_quiz("exam/moodle.xml"))
    assert "10<sup>-88</sup>" in question.text
    assert [question.gaps[0].mark(typed).percent for typed in ("0", "5.52")] == [0, 100]
    attempts = {typed: [(question, response([typed]))] for typed in ("0", "5.52", "5,52", "5.52e-88")}
    assert [row["points"] for row in graded(attempts)] == ["0", "1", "1", "1"]


def test_a_class_that_looks_like_a_tag_is_never_lost_unseen(exam, graded):
    problem = content("tennis", ask=["prediction", "prior.*"])
    problem["table"] = replaced(replaced(problem["table"], ",No", ",<=50K"), ",Yes", ",>50K")
    exam(problem, 1)
    question = next(read_quiz("exam/moodle.xml"))
    chosen, *priors = right_answers(question)
    assert chosen.endswith("=50K")
    attempts = {"kept": [(question, response([chosen, *priors]))], "lost": [(question, response(["<=50K", *priors]))]}
    assert graded(attempts)[0]["points"] == "3"
    assert [row["student"] for row in read_csv("out/review.csv") if row["step"] == "prediction"] == ["lost"]


def test_a_lecturers_markdown_opens_no_gap(exam):
    text = "\n\n".join(
        [
            "- one {1:SHORTANSWER:=x}\n- two\n  1. inner",
            "```\nif a < b: {1:NUMERICAL:=1} ]]>\n```",
            r"$\frac{1}{2}$, ${1:NUMERICAL:=1}$ and $$\begin{aligned} a &= b \end{aligned}$$",
        ]
    )
    exam(content("tennis", text=replaced(text, "{1:SH", r"\{1:SH"), ask=["prior.Yes"]), 1)
    question = next(read_quiz("exam/moodle.xml"))
    assert len(question.gaps) == 1
    assert re.search(r"<ul>.*<li>two\s*<ol.*<pre><code>if a &lt; b", question.text, re.DOTALL)
    assert all(maths in question.text for maths in (r"\(\frac{1}{2}\)", "a &amp;= b"))


def with_open_part(text):
    parts = {"a": {"ask": ["prior.Yes"]}, "b": {"open": True, "text": text}, "c": {"ask": ["prior.No"]}}
    return {"items": [content("tennis", parts=parts), content("meningitis", language="en")]}


def test_every_question_is_read_in_any_order(exam, graded):
    exam(with_open_part("Why?"), 3)
    first, (essay,), second = read_categories("exam/moodle.xml").values()
    attempt = [(question, response(right_answers(question))) for question in (first[2], second[0])]
    attempt.append((essay, "Because; part 2: so."))
    rows = graded({"a": attempt, "b": attempt[::-1], "absent": []})
    assert [(row["variant"], row["points"]) for row in rows[:2]] == [("V03+V01", "4")] * 2
    assert [row["typed"] for row in read_csv("out/review.csv") if row["step"] == "1.b"] == [attempt[2][1]] * 2
    assert "question 1.b is not in this attempt" in graded({"a": attempt[:2]}, status=2)
    assert "twice" in graded({"a": [*attempt, attempt[0]]}, status=2)


def test_an_open_part_that_follows_its_variant_is_a_gap(exam, graded):
    exam(with_open_part("Why is the prior {prior.Yes}, and the score {score.Yes}?"), 3)
    first, second = read_categories("exam/moodle.xml").values()
    assert [gap.kind for gap in first[0].gaps] == ["NUMERICAL", "SHORTANSWER", "NUMERICAL"]
    assert (
        graded({"a": [(question, response(right_answers(question))) for question in (first[1], second[1])]})[0][
            "points"
        ]
        == "4"
    )


def test_an_export_of_the_first_release(graded):
    folder = STORED / "whole-exam-1"
    question = list(read_quiz(folder / "moodle.xml"))[1]
    other = Question("Some other question of the quiz", [], "")
    (row,) = graded({"a": [(other, "yes"), (question, response(right_answers(question)))]}, folder=folder)
    assert (row["variant"], row["points"]) == ("V02", row["out_of"])


def test_no_text_becomes_an_emoticon(exam):
    faces = " ".join([*EMOTICONS, "&-)", ":)-)", "P-|-."])
    parts = {"h": {"title": faces}, "n": {"open": True, "text": f"`{faces}`", "answer": "$P(y) = f(h)$"}}
    classes = {faces: {"prior": 0.4, "likelihoods": {"(y)": {"8-)": 0.3}}}, "y": {"likelihoods": {"(y)": {"8-)": 0.6}}}}
    text = f"$$P(y)$$\n\n```\n{faces}\n```"
    exam({"statement": faces, "text": text, "classes": classes, "query": {"(y)": "8-)"}, "parts": parts}, 1)
    cloze, essay = read_quiz("exam/moodle.xml")
    assert shown_as_emoticons(cloze) == shown_as_emoticons(essay) == set()
    assert cloze.summary.count(faces) >= 3
    assert r"\(P(y) = f(h)\)" in html.unescape(essay.solution)
    assert faces in [html.unescape(answer.text) for answer in cloze.gaps[-1].answers]


def test_a_class_that_looks_like_an_emoticon_is_graded(exam, graded):
    classes = {"(y)": {"prior": 0.4, "likelihoods": {"X": {"u": 0.3}}}, "(n)": {"likelihoods": {"X": {"u": 0.6}}}}
    exam({"classes": classes, "query": {"X": "u"}, "ask": ["prediction"]}, 1)
    [question] = read_quiz("exam/moodle.xml")
    assert shown_as_emoticons(question) == set()
    [grade] = graded({"ana": [(question, response(right_answers(question)))]})
    assert float(grade["points"]) == 1
