"""What users keep from earlier releases still opens. Nothing in tests/stored is ever written again."""

import json
import pickle
import shutil
import tomllib
from fractions import Fraction
from pathlib import Path
from statistics import NormalDist

import pandas as pd
import pytest
from support import EXAMPLES, TENIS, as_csv, content, naive_steps, read_csv

import nbexplain
from nbexplain.base.formats import FORMATS

STORED = Path(__file__).parent / "stored"
TEMPLATES = STORED / "templates-1"
EXAM_FILES = ("latex/key.j2", "latex/paper.j2", "typst/key.j2", "typst/paper.j2", "moodle/quiz.j2")
COPIES = sorted(path.relative_to(TEMPLATES).as_posix() for path in TEMPLATES.glob("*/*"))
# With what format 1 had no block for, none of which may vanish.
OPEN = {"open": True, "text": "1. *listed*\n\n> quoted\n\n```\nfenced\n```\n\n$$x + 987$$", "answer": "modelled"}
WORDS = ("listed", "quoted", "fenced", "987", "modelled")
PARTS = content("meningitis", parts={"a": {}, "b": OPEN})


def unpickled(name):
    return pickle.loads((STORED / f"{name}-1.pickle").read_bytes())


def chance_of_going():
    """Of the stored model, for sun, a heat of 17 and "go out out", from its six rows and with α = 1."""
    go = 4 / 6 * NormalDist.from_samples([20.5, 25, 18]).pdf(17) * 4 / 10 * (3 / 10) ** 2
    stay = 1 / 6 * NormalDist.from_samples([11, 9.5, 14]).pdf(17) * 1 / 10 * (2 / 10) ** 2
    return go / (go + stay)


@pytest.mark.parametrize(("name", "label", "posterior"), [("solution", "No", 243 / 368), ("explanation", "go", None)])
def test_a_pickled_solution(name, label, posterior):
    solution, posterior = unpickled(name), posterior or chance_of_going()
    assert (solution.outcome, solution.prediction) == ("winner", [label])
    assert float(solution.posterior[label]) == pytest.approx(posterior)
    assert f"{posterior:.4f}" in solution.render("text", decimal_sign=".")
    assert solution.check({f"posterior.{label}": f"{posterior:.4f}", "prediction": label}).points == 2
    assert pickle.loads(pickle.dumps(solution)).render("html") == solution.render("html")


def test_pickled_marks():
    marks = unpickled("marks")
    assert (marks.points, marks.out_of) == (2, 4)
    assert [answer.verdict for answer in marks.answers.values()] == ["wrong", "carried", "unreadable", "correct"]
    assert marks["likelihood.Sí.Clima"].mistakes == ["all-rows-denominator"]
    assert "no sé" in marks.render("html")


def test_a_pickled_model_predicts_explains_and_goes_on_learning(tmp_path):
    model, rows = unpickled("model"), pd.DataFrame([{"sky": "sun", "heat": 17, "note": "go out out"}])
    assert model.predict_proba(rows)[0, 0] == pytest.approx(chance_of_going())
    assert "heat holds numbers" in model.explain(rows.iloc[0]).notes[0]
    model.partial_fit(rows, ["stay"]).save(tmp_path / "model.json")
    assert nbexplain.NaiveBayes.load(tmp_path / "model.json").explain({}).prior["stay"] == Fraction(4, 7)


def test_a_copy_of_every_template_serves_every_format():
    solution = nbexplain.solve(PARTS)
    for name in FORMATS:
        page = solution.render(name, templates=TEMPLATES, only="a.score.*" if name in ("svg", "png") else ())
        assert page, name
        if name in ("text", "html", "latex", "beamer", "markdown"):
            assert all(word in page for word in WORDS), name


@pytest.mark.parametrize("copy", [copy for copy in COPIES if copy not in EXAM_FILES])
def test_a_copy_of_one_template_serves_beside_ours(tmp_path, copy):
    folder, file = copy.split("/")
    (tmp_path / folder).mkdir()
    shutil.copy(TEMPLATES / copy, tmp_path / copy)
    served = {"latex": ["latex", "beamer"], "typst": ["pdf", "slides"], "languages": ["text"]}.get(folder, [folder])
    language = "en" if file == "en.toml" else "es"
    for name in served:
        options = {"fragment": file == "fragment.j2", "language": language, "detail": "brief"}
        page = nbexplain.solve(PARTS).render(name, templates=tmp_path, **options)
        assert page.startswith(b"%PDF") if isinstance(page, bytes) else all(word in page for word in WORDS)


@pytest.mark.parametrize("copies", [COPIES, *([copy] for copy in EXAM_FILES)], ids=["all", *EXAM_FILES])
def test_copied_templates_set_an_exam(tmp_path, copies):
    for copy in copies:
        (tmp_path / copy).parent.mkdir(exist_ok=True)
        shutil.copy(TEMPLATES / copy, tmp_path / copy)
    has_typst = any(copy.startswith("typst") for copy in copies)
    nbexplain.exam(EXAMPLES["exam"], variants=2, templates=tmp_path).save(tmp_path / "exam", pdf=has_typst)
    for name in ("paper.tex", "key.tex", "moodle.xml"):
        assert "V02" in (tmp_path / "exam" / name).read_text(encoding="utf-8")


def test_a_grades_folder_keeps_its_decisions(run):
    shutil.copytree(STORED / "grades-1", "grades")
    for _ in range(2):
        run("grade", TENIS, STORED / "responses-1.csv", "-o", "grades")
        points = {row["student"]: row["points"] for row in read_csv("grades/grades.csv")}
        assert points == {"ana": "3", "ben": "1.5", "eva": "2", "leo": "3", "sol": "2"}
        assert "Lo hablamos en clase." in Path("grades/feedback/ben.html").read_text(encoding="utf-8")


def test_a_whole_exam_folder_is_solved_and_graded_from_its_own_responses_file(run):
    shutil.copytree(STORED / "whole-exam-1", "exam")
    asked = Path("exam/responses.csv").read_text(encoding="utf-8-sig").strip().split(",")[2:]
    for id in ("V01", "V02"):
        key = naive_steps(tomllib.loads(Path(f"exam/variants/{id}.toml").read_text(encoding="utf-8")))
        solved = json.loads(run("solve", f"exam/variants/{id}.toml", "--format", "json").stdout)
        assert solved["steps"]["posterior.No"]["exact"] == str(key["posterior.No"])
        key["prediction"] = max(["Yes", "No"], key=lambda label: key[f"score.{label}"])
        with Path("exam/responses.csv").open("a", encoding="utf-8") as file:
            file.write(as_csv([[f"student {id}", id, *map(key.get, asked)]]))
    run("grade", "exam", "exam/responses.csv", "-o", "grades")
    assert [row["points"] for row in read_csv("grades/grades.csv")] == ["11", "11"]


# app-work-2 is an app's folder of release 9095f1f. Its grades folder has a decision of each kind.
POINTS_2 = {"ana": "5", "ben": "1.5", "00123": "2", "leo": "2", "sol": "3", "eva": "1.25"}


def points_in(folder):
    return {row["student"]: row["points"] for row in read_csv(f"{folder}/grades.csv")}


@pytest.mark.parametrize("saved_id", ["00123", "123"])
def test_the_second_releases_decisions_apply_and_then_stay_with_their_exam(run, saved_id):
    shutil.copytree(STORED / "app-work-2", ".", dirs_exist_ok=True)
    review = Path("grades/review.csv")
    review.write_bytes(review.read_bytes().replace(b"00123,", f"{saved_id},".encode()))
    for _ in range(2):
        assert "gone (b)" in run("grade", "exam", "responses/class.csv", "-o", "grades").stderr
        assert read_csv("grades/grades.csv") == read_csv(STORED / "app-work-2/grades/grades.csv")
        assert points_in("grades") == POINTS_2
        assert "Say which zeros." in Path("grades/feedback/ana.html").read_text(encoding="utf-8")
    run("exam", "problem/problem.toml", "--variants", 2, "--seed", 5, "--no-pdf", "-o", "resit")
    assert "12 decisions" in run("grade", "resit", "responses/class.csv", "-o", "grades").stderr


def test_an_item_that_records_its_exam_keeps_its_meaning(run):
    """Users' files hold these ids, so a change to how they are worked out would set all their decisions aside."""
    item = "rbb8eb68ab2b6.6ce554c7bbaa.91d6039a01f5.YW5hCmI"
    Path("review.csv").write_text(f"student,step,decision,item\nana,b,3,{item}\n", encoding="utf-8")
    work = STORED / "app-work-2"
    assert nbexplain.grade(work / "exam", work / "responses/class.csv", review="review.csv").points["b"]["ana"] == 3


def test_a_copied_row_of_the_second_release_applies_to_what_it_says(run):
    shutil.copytree(STORED / "app-work-2", ".", dirs_exist_ok=True)
    (essay,) = (row for row in read_csv("grades/review.csv") if row["typed"] == "Zeros are bad")
    with Path("grades/review.csv").open("a", encoding="utf-8") as review:
        review.write(as_csv([(essay | {"student": "ben", "decision": "2"}).values()]))
    run("grade", "exam", "responses/class.csv", "-o", "grades")
    assert points_in("grades") == POINTS_2 | {"ben": "3.5"}


def test_an_exam_whose_labels_look_alike_is_graded_with_its_own_key(run):
    Path("exam/variants").mkdir(parents=True)
    table = "x,y\\ndébil,a\\ndebil,a\\n#REF!,a\\ndébil,b\\n"
    variant = f'target = "y"\ntable = "{table}"\nquery.x = "débil"\nfeatures.x.kind = "categorical"\n'
    Path("exam/variants/V01.toml").write_text(variant, encoding="utf-8")
    Path("r.csv").write_text("student,variant,likelihood.a.x\nana,V01,1/3\n")
    run("grade", "exam", "r.csv", "-o", "grades")
    assert points_in("grades") == {"ana": "1"}
