"""Responses as Canvas, Moodle and forms in other languages export them."""

from pathlib import Path

import pandas as pd
import pytest
from moodle_reader import read_categories, report, response
from support import EXAMPLES, as_csv, read_csv, replaced

import nbexplain

CANVAS = (
    "name,id,sis_id,section,section_id,section_sis_id,submitted,attempt,"
    "48211: Prior of No,1.0,48212: prior.Yes,1.0,48213: Any comments?,2.0,n correct,n incorrect,score"
)
STORED_EXAM = Path(__file__).parents[1] / "stored/app-work-2/exam"
PORTUGUESE = """responses.student = "aluno"
words.heading_lead = "questão"
decision.correct = "certa"
"""
OPEN = """target = "Play"
table = "Sky,Play\\nsun,yes\\nsun,yes\\nrain,yes\\nrain,no\\n"
[parts.a]
ask = ["prior.yes"]
[parts.b]
open = true
text = "Why smooth?"
points = 4
"""


@pytest.fixture(autouse=True)
def folder(run):
    """Each test has an empty one."""


def graded(*lines, problem=EXAMPLES["exam"], **options):
    """In the starter, the priors are 5/14 for No and 9/14 for Yes."""
    Path("r.csv").write_text("\n".join(lines), encoding="utf-8")
    return nbexplain.grade(problem, "r.csv", skip_missing=True, **options)


def points(grades):
    return list(grades.points["points"].items())


def canvas_row(name, id, attempt, *answers):
    return f"{name},{id},S{id},A,31,,2026-03-01 10:00:00 UTC,{attempt},{answers[0]},0.0,{answers[1]},0.0,,0.0,0,3,0.0"


@pytest.mark.parametrize(
    "header",
    [
        CANVAS,
        replaced(CANVAS, ".0", ""),  # as Excel saves it
        replaced(replaced(CANVAS, "name,", "nom,"), "submitted,attempt", "soumis,tentative"),
    ],
)
def test_canvas_tells_students_of_one_name_apart_and_sends_attempts_to_review(header):
    rows = [("Ana", 701, 1, "5/14", "9/14"), ("Ana", 702, 2, "5/14", "0"), ("Ana", 702, 1, "0", "0")]
    grades = graded(header, *(canvas_row(*row) for row in rows))
    assert points(grades) == [("701", 2), ("702", 1), ("702", 0)]
    assert (grades.to_review, list(grades.points["name"])) == (2, ["Ana"] * 3)
    assert grades.notes[0].endswith("not marked: 48213: Any comments?")
    assert points(nbexplain.grade(EXAMPLES["exam"], pd.read_csv("r.csv"), skip_missing=True)) == points(grades)


def test_canvas_may_ask_for_the_variant():
    grades = graded("name,id,481: Variant,0.0,482: a.prior.yes,1.0", "Ana,7,V02,0,3/8,0", problem=STORED_EXAM)
    assert points(grades) == [("7", 1)]


@pytest.mark.parametrize("heading", ["Pregunta 1", "Problema 1", "P1", "q. 1", "1 (2 puntos)", "Answer 1 [1 pt]"])
def test_the_words_round_a_questions_number_may_be_in_any_language(heading):
    assert points(graded(f"student,{heading}", "ana,5/14")) == [("ana", 1)]


@pytest.mark.parametrize("variant", ["Variante V02", "variantV02", "Versión nº 2", "version 02", "Modelo #2"])
def test_the_word_before_a_variants_number_may_be_in_any_language(variant):
    grades = graded("student,variante,a.prior.yes", f"ana,{variant},3/8", problem=STORED_EXAM)
    assert (points(grades), list(grades.points["variant"])) == ([("ana", 1)], ["V02"])


def test_a_users_own_language_supplies_headings_and_decisions():
    Path("mine/languages").mkdir(parents=True)
    Path("mine/languages/pt.toml").write_text(PORTUGUESE, encoding="utf-8")
    lines = ["Aluno,Questão 1,Questão 2", "rui,5/14,ver verso"]
    options = {"templates": "mine", "language": "pt"}
    graded(*lines, **options).save("out")
    assert read_csv("out/grades.csv")[0]["points"] == "1"
    decide_first("Certa")
    assert points(graded(*lines, review="out", **options)) == [("rui", 2)]
    with pytest.raises(ValueError, match="no column holds"):
        graded(*lines)


@pytest.mark.parametrize("heading", ["prior.No", "Prior of No", "Question 1"])
def test_only_a_steps_heading_may_not_repeat(heading):
    assert points(graded(f"student,Notes,{heading},Notes", "ana,a,5/14,b")) == [("ana", 1)]
    with pytest.raises(ValueError, match="are both prior"):
        graded(f"student,{heading},{heading}", "ana,5/14,0")


@pytest.mark.parametrize(
    ("header", "row", "student"),
    [
        ("Horodateur,Adresse e-mail,Score", "01/03/2026 10:00:00,s{}@u.fr,0 / 1", "s1@u.fr"),
        ("Zeitstempel,E-Mail-Adresse,Name", "01.03.2026 10:00:00,s{0}@u.de,Max {0}", "s1@u.de"),
        ("Carimbo de data/hora,Nome,Matrícula,Turma", "01/03/2026 10:00:00,Rui,2026100{},T01", "20261001"),
        ("ID,Heure de début,Adresse de messagerie,Code", "{0},3/1/26 10:00:00,anonymous,e2600{0}", "e26001"),
        ("Courriel,Enseignant", "s{}@u.fr,prof@u.fr", "s1@u.fr"),
        ("Courriel,Confirmez", "s{0}@u.fr,s{0}@u.fr", "s1@u.fr"),
    ],
)
def test_the_id_is_found_by_what_its_column_holds(header, row, student):
    questions = "1. Proba,1. Proba [Punktzahl],Pontos – 1. Proba"
    grades = graded(f"{header},{questions}", *(f"{row.format(at)},5/14,0,0" for at in range(1, 4)))
    assert points(grades)[0] == (student, 1)


def test_an_id_that_cannot_be_told_is_an_error_that_says_why():
    lines = ["Courriel,Binôme,prior.No", "a@u.fr,b@u.fr,5/14", "c@u.fr,d@u.fr,0"]
    with pytest.raises(ValueError, match="several columns may identify the students: Courriel, Binôme"):
        graded(*lines)
    assert points(graded(*lines, id_column="Courriel"))[0] == ("a@u.fr", 1)
    with pytest.raises(ValueError, match="no column holds the students' e-mails or ids"):
        graded("Humeur,prior.No", "bien,5/14")


@pytest.mark.parametrize("rounded", ["9.91214E+15", '"9,91214E+15"', "9912140000000000"])
def test_a_rounded_id_goes_to_review(rounded):
    lines = ["student,prior.No", f"{rounded},5/14", "20261001,0"]
    graded(*lines).save("out")
    (row,) = read_csv("out/review.csv")
    assert "rounded" in row["reason"]
    Path("out/review.csv").write_text(as_csv([row, (row | {"read_as": "9912140000000001"}).values()]), "utf-8")
    assert points(graded(*lines, review="out"))[0] == ("9912140000000001", 1)


@pytest.fixture
def attempt(run):
    """The questions of an attempt at a Moodle quiz, with their responses."""
    Path("p.toml").write_text(OPEN, encoding="utf-8")
    run("exam", "p.toml", "--variants", 1, "--no-pdf", "-o", "exam")
    (cloze,), (essay,) = read_categories("exam/moodle.xml").values()
    return lambda prior, text: [(cloze, response([prior]) if prior else "-"), (essay, text)]


def decide_first(decision):
    first, *rest = read_csv("out/review.csv")
    rows = [first, (first | {"decision": decision}).values(), *(row.values() for row in rest)]
    Path("out/review.csv").write_text(as_csv(rows), encoding="utf-8")


def test_moodles_essays_may_be_cut_and_share_no_decision(attempt):
    essays = {"a": "Since P(a)<P(b), b", "b": "Since P(a)<P(b), a", "c": "<5 rows", "d": "-"}
    download = as_csv(report({student: attempt("0.75", text) for student, text in essays.items()}))
    graded(download, problem="exam").save("out")
    rows = read_csv("out/review.csv")
    assert [(row["student"], row["typed"]) for row in rows] == [("a", "Since P(a)"), ("b", "Since P(a)"), ("c", "")]
    assert all("may be cut" in row["reason"] and "from 0 to 4" in row["reason"] for row in rows)
    decide_first("4")
    assert points(graded(download, problem="exam", review="out")) == [("a", 5), ("b", 1), ("c", 1), ("d", 1)]


@pytest.mark.parametrize(
    ("header", "finished", "unfinished"),
    [
        (["Email address", "State"], ["Finished"], ["In progress"]),
        (["Dirección de correo", "Estado"], ["Finalizado"], ["Nunca presentado"]),
        (["Adresse de courriel", "État", "Note/10,00"], ["Terminée", "2,00"], ["En cours", "-"]),
    ],
)
def test_an_unfinished_attempt_displaces_nothing_and_is_no_zero(attempt, header, finished, unfinished):
    heading, done, begun = (row[2:] for row in report({"a": attempt("0.75", "-"), "b": attempt("", "-")}))
    rows = [["a@u.fr", *finished, *done], ["a@u.fr", *unfinished, *begun], ["b@u.fr", *unfinished, *begun]]
    download = as_csv([header + heading, *rows])
    (grades := graded(download, problem="exam")).save("out")
    assert [(row["student"], row["points"]) for row in read_csv("out/grades.csv")] == [("a@u.fr", "1"), ("b@u.fr", "")]
    assert "left out: a@u.fr" in grades.notes[0]
    assert "attempt is unfinished: b@u.fr" in Path("out/summary.html").read_text(encoding="utf-8")
    assert [row["student"] for row in read_csv("out/review.csv") if "in progress" in row["reason"]] == ["b@u.fr"]
    decide_first("keep")
    assert points(graded(download, problem="exam", review="out")) == [("a@u.fr", 1), ("b@u.fr", 0)]
