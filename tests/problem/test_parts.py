"""Parts and assignments, from the file to the grades. The figures are worked by hand from the tennis table."""

import json
from fractions import Fraction
from pathlib import Path

import pandas as pd
import pytest
from support import TENIS_CSV, as_csv, read_csv, refusal

import nbexplain

TOP = 'target = "Jugar"\ndata = "tenis.csv"\n'
SUNNY = 'query = { Clima = "Soleado", Viento = "Débil" }\n'
PARTS = f"""{TOP}
[parts.a]
ask = ["prior.*", "likelihood.*.Clima.*"]
[parts.b]
{SUNNY}ask = ["score.*", "prediction"]
points = 2
marking.points.prediction = 2
[parts.c]
query = {{ Clima = "Cubierto" }}
conventions = {{ alpha = 1 }}
[parts.d]
after = "b"
query = {{ Humedad = "Alta" }}
ask = "posterior.No"
[parts.e]
open = true
text = "Why smooth?"
answer = "One zero wipes out the product."
points = 2
"""
SHEET = """
[[items]]
text = "Show your working."
[[items]]
file = "one.toml"
ask = "prior.No"
points = 4
[[items]]
file = "two.toml"
"""
TWO = f'{TOP}{SUNNY}[parts.a]\nask = "prior.*"\n[parts.b]\nask = "score.No"\n[parts.c]\nopen = true\ntext = "Why?"\n'


@pytest.fixture(autouse=True)
def course(run):
    files = {"tenis.csv": TENIS_CSV, "parts.toml": PARTS, "one.toml": TOP + SUNNY, "two.toml": TWO, "sheet.toml": SHEET}
    for name, text in files.items():
        Path(name).write_text(text, encoding="utf-8")


def problem(text, name="p.toml"):
    Path(name).write_text(text, encoding="utf-8")
    return name


def asked(path):
    """What a blank sheet is marked on, with the points of each."""
    solution = nbexplain.solve(path)
    marks = solution.check({next(iter(solution.steps)): ""})
    return {name: answer.out_of for name, answer in marks.answers.items() if answer.out_of}


def test_each_part_starts_from_the_top_of_the_problem(run):
    data = json.loads(run("solve", "parts.toml", "--format", "json").stdout)
    exact = {name: step["exact"] for name, step in data["steps"].items()}
    assert exact["a.likelihood.Sí.Clima.Lluvia"] == "1/3"
    assert (exact["b.score.No"], exact["b.score.Sí"]) == ("3/35", "2/21")
    assert exact["c.likelihood.No.Clima"] == "1/8"
    assert (exact["d.prior.No"], exact["d.likelihood.No.Humedad"], exact["d.posterior.No"]) == ("9/19", "4/5", "54/79")
    assert data["choices"] == {"b.prediction": ["Sí"], "c.prediction": ["Sí"], "d.prediction": ["No"]}
    assert data["outcomes"] == dict.fromkeys("bcd", "winner")
    assert not {"outcome", "prediction"} & set(data)


def test_a_part_replaces_the_query_and_merges_the_conventions():
    text = f'{TOP}{SUNNY}conventions = {{ alpha = 1, priors = "uniform" }}\n[parts.a]\n[parts.b]\n'
    steps = nbexplain.solve(problem(text + 'query.Humedad = "Alta"\nconventions.alpha = 0')).steps
    assert (steps["a.score.No"], steps["b.score.No"]) == (Fraction(4 * 3, 8 * 7 * 2), Fraction(4, 5 * 2))


def test_what_is_asked_and_what_it_is_worth():
    points = asked("parts.toml")
    assert sum(name.startswith("a.") for name in points) == 2 + 2 * 3
    assert [points[f"b.{name}"] for name in ("score.No", "score.Sí", "prediction")] == [Fraction(1, 2)] * 2 + [1]
    assert "c.likelihood.No.Clima" in points
    assert "c.prior.No" not in points  # (a) has asked it
    assert points["e"] == 2


def test_ask_serves_at_the_top_and_marking_steps_decide():
    assert list(asked(problem(f'{TOP}{SUNNY}ask = "score.*"'))) == ["score.No", "score.Sí"]
    assert list(asked(problem(f'{TOP}{SUNNY}ask = "score.*"\nmarking.steps = ["evidence"]'))) == ["evidence"]


@pytest.mark.parametrize(
    ("answers", "verdict"),
    [
        ({"a.prior.No": "1/2", "b.score.No": "3/25"}, "carried"),
        ({"a.likelihood.No.Clima.Soleado": "3/14", "b.score.No": "3/98"}, "carried"),
        ({"a.likelihood.No.Clima.Soleado": "3/14", "b.likelihood.No.Clima": "3/14"}, "carried"),
        ({"a.prior.No": "1/2", "b.prior.No": "5/14", "b.score.No": "3/25"}, "wrong"),  # its own figure wins
        ({"a.prior.No": "1/2", "b.score.No": "3/35"}, "correct"),
        ({"a.likelihood.No.Clima.Cubierto": "1/5", "c.likelihood.No.Clima": "1/5"}, "wrong"),  # α makes it another step
        ({"b.score.No": "3/25", "d.posterior.No": "(3/25*4/5)/(3/25*4/5+2/21*3/9)"}, "carried"),
    ],
)
def test_a_slip_is_carried_into_the_parts_that_share_its_step(answers, verdict):
    assert nbexplain.solve("parts.toml").check(answers)[list(answers)[-1]].verdict == verdict


def test_the_data_and_each_step_are_told_once():
    text = nbexplain.solve("parts.toml").render(detail="brief")
    assert [text.count(words) for words in ("Temperatura  Humedad", "P(No) = 5/14", "One zero wipes")] == [1, 1, 1]
    questions = nbexplain.solve("parts.toml").render(questions=True)
    assert "Why smooth?" in questions
    assert not any(words in questions for words in ("5/14", "One zero wipes"))


@pytest.mark.parametrize(("label", "names"), [("2.b", {"2.b.score.No"}), ("1", {"1.prior.No"})])
def test_only_takes_a_label(run, label, names):
    assert set(json.loads(run("solve", "sheet.toml", "--only", label, "--format", "json").stdout)["steps"]) == names


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('[parts.a]\nafter = "z"', '[parts.a], after: there is no part "z"'),
        ('[parts.a]\nafter = "b"\n[parts.b]', "does not come before"),
        ('[parts.a]\nafter = "a"', "does not come before"),
        (f'[parts.a]\n[parts.b]\nafter = "a"\n{SUNNY}', "no posteriors to update"),
        (f'[parts.a]\n{SUNNY}[parts.b]\nafter = "a"\n{SUNNY}classes.No.prior = 0.5', "would not be used"),
        (f'[parts.a]\n{SUNNY}ask = "scor.No"', '[parts.a], ask: there is no step "scor.No". Did you mean "score.No"?'),
        (f'[parts.a]\n{SUNNY}ask = "risk.*"', "needs a loss table"),
        ("[parts.a]\nopen = true", "needs its wording"),
        ('[parts.a]\nopen = true\ntext = "?"\nask = "prior.*"', "asks for no step"),
        ('[parts.a]\nanswer = "Yes"', "Add open = true"),
        ("[parts.a]\npoints = -1", "negative"),
        ("[parts.a]\nalpha = 1", "of a part"),
        ("[parts.a]\n[parts.A]", "differ only in case"),
        ('[parts."a)"]', "a part's name"),
        ("[parts.score]", "a part's name"),
        (f"[[parts]]\n{SUNNY}", "[parts.a], [parts.b]"),
        ("".join(f"[parts.p{number}]\n" for number in range(41)), "40 parts"),
    ],
)
def test_a_fault_in_a_part(text, words):
    assert words in refusal(problem(TOP + text))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('[[items]]\nfile = "p.toml"', "item 1: file names the assignment itself"),
        ('[[items]]\nfile = "sheet.toml"', "an assignment itself"),
        ('[[items]]\ntext = "Hi"\n[[items]]\nfile = "lost.toml"', "item 2: there is no file lost.toml"),
        ('[[items]]\nfiel = "one.toml"', 'Did you mean "file"?'),
        ('[[items]]\nfile = "one.toml"\npionts = 2', 'p.toml, item 1: there is no key "pionts"'),
        ('[[items]]\nfile = "one.toml"\nquery.Clima = "Nieve"', "p.toml, item 1, one.toml: the query"),
        ('[[items]]\ntext = "Why?"\npoints = 2', "Add open = true"),
        ("[[items]]", "this item is empty"),
        ("items = []", "items is empty"),
        ('items = ["one.toml"]', "head each item with [[items]]"),
        ('[items]\nfile = "one.toml"', "head each item with [[items]]"),
        ('[[item]]\nfile = "one.toml"', "head each with [[items]]"),
        ('target = "Jugar"\n[[items]]\nfile = "one.toml"', "target is a key of one problem"),
        ('[[items]]\ntext = "Hi"\n' * 201, "200 items"),
    ],
    ids=lambda value: value[:40],
)
def test_a_fault_in_an_assignment(text, words):
    assert words in refusal(problem(text))


def test_problems_are_numbered_and_prose_is_not():
    assert asked("sheet.toml") == {"1.prior.No": 4, "2.a.prior.No": 1, "2.a.prior.Sí": 1, "2.b.score.No": 1, "2.c": 1}
    assert nbexplain.solve(["one.toml", "two.toml"]).steps["2.b.score.No"] == Fraction(3, 35)


def test_an_items_keys_override_its_file_and_each_path_is_relative_to_where_it_is_written():
    Path("week").mkdir()
    problem("Clima,Viento,Jugar\nSoleado,Débil,No\nSoleado,Débil,Sí\n", "week/tenis.csv")
    items = ["", "conventions.alpha = 1", 'data = "tenis.csv"']
    problem(
        'language = "es"\n' + "".join(f'[[items]]\nfile = "../one.toml"\n{keys}\n' for keys in items), "week/s.toml"
    )
    solution = nbexplain.solve("week/s.toml")
    assert [str(solution.steps[f"{number}.likelihood.No.Clima"]) for number in (1, 2, 3)] == ["3/5", "1/2", "1"]
    assert "Problema 3" in solution.render()


def test_an_open_part_goes_to_review_and_the_points_add_up(run):
    problem("student,1,2.a.1,2.a.2,2b,2c\nana,5/14,1/2,9/14,3/25,Just because.\n", "class.csv")
    run("grade", "sheet.toml", "class.csv", "-o", "out")
    (item,) = (row for row in read_csv("out/review.csv") if row["step"] == "2.c")
    assert item["typed"] == "Just because."
    problem(as_csv([item, (item | {"decision": "0.5"}).values()]), "out/review.csv")
    run("grade", "sheet.toml", "class.csv", "-o", "out")
    (row,) = read_csv("out/grades.csv")
    assert [row[name] for name in ("points", "out_of", "1", "2", "2.a")] == ["6.5", "8", "4", "2.5", "1"]
    run("grade", "sheet.toml", "class.csv", "-o", "out", "--out-of", 10)
    (row,) = read_csv("out/grades.csv")
    assert (float(row["points"]), row["out_of"]) == (pytest.approx(6.5 / 8 * 10, abs=0.006), "10")


@pytest.mark.parametrize(
    "heading",
    [
        "2.b.score.No",
        "2b",
        "2.b",
        "2.b.1",
        "2 (b)",
        "Question 2b",
        "Pregunta 2.b (1 punto)",
        "2b. Work it out",
        "Score of No, not normalised",
        "Producto de No",
    ],
)
def test_a_column_may_be_headed_as_the_paper_prints_it(heading):
    responses = pd.DataFrame([{"student": "ana", "1": "", "2a1": "", "2a2": "", heading: "3/35", "2c": ""}])
    assert nbexplain.grade("sheet.toml", responses).points.loc["ana", "2.b.score.No"] == 1


def test_a_heading_that_is_unknown_or_vague_is_mapped_by_a_flag(run):
    problem("student,1,2a,2.a.2,mine,2c\nana,5/14,5/14,9/14,3/35,\n", "class.csv")
    command = ["grade", "sheet.toml", "class.csv", "-o", "out"]
    assert "2.a.1, 2.a.2" in run(*command, status=2).stderr
    assert "--column" in run(*command, "--column", "2a=2.a.1", status=2).stderr
    run(*command, "--column", "2a=2.a.1", "--column", "mine=2.b.score.No")
    assert read_csv("out/grades.csv")[0]["points"] == "7"


@pytest.mark.parametrize(
    ("heading", "cell", "flags"), [("Variante", "Variante V01", []), ("Fila", "v1", ["--variant", "Fila"])]
)
def test_the_column_of_the_variant(run, heading, cell, flags):
    problem(f'{TOP}{SUNNY}marking.steps = ["score.*"]')
    run("exam", "p.toml", "--variants", 1, "--no-pdf", "-o", "exam")
    score = nbexplain.solve("exam/variants/V01.toml").score
    problem(f"student,{heading},1,mine\nana,{cell},{score['No']},{score['Sí']}\n", "class.csv")
    run("grade", "exam", "class.csv", "-o", "out", "--column", "mine=2", *flags)
    assert read_csv("out/grades.csv")[0]["points"] == "2"
