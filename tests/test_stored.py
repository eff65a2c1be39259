"""The folders and templates that users keep from earlier releases still open. tests/stored is never written again."""

import json
import shutil
import tomllib
from pathlib import Path

import pytest
from support import EXAMPLES, TENIS, as_csv, content, naive_steps, read_csv, replaced

import nbexplain
from nbexplain.base.formats import FORMATS

STORED = Path(__file__).parent / "stored"
EXAM_FILES = ("latex/key.j2", "latex/paper.j2", "typst/key.j2", "typst/paper.j2", "moodle/quiz.j2")
RELEASES = ["1", "2"]  # the samples of 708bde8 and of 9095f1f
COPIES = {release: sorted((STORED / f"templates-{release}").glob("*/*.*")) for release in RELEASES}
# For a folder of templates: the formats that read it, where they are not the one of its name.
FORMATS_OF = {"latex": ["latex", "beamer"], "typst": ["pdf", "slides"], "languages": ["text"], "picture": ["svg"]}
# With text that 708bde8 had no block for, none of which may vanish.
OPEN = {"open": True, "text": "1. *listed*\n\n> quoted\n\n```\nfenced\n```\n\n$$x + 987$$", "answer": "modelled"}
WORDS = ("listed", "quoted", "fenced", "987", "modelled")
PARTS = content("meningitis", parts={"a": {}, "b": OPEN})


def name_of(template):
    return f"{template.parent.name}/{template.name}"


def sample_id(template):
    return template.relative_to(STORED).as_posix()


def copy_templates(templates, folder):
    for template in templates:
        (folder / template.parent.name).mkdir(exist_ok=True)
        shutil.copy(template, folder / name_of(template))


def assert_renders_whole(format, **options):
    is_picture = format in ("svg", "png")
    page = nbexplain.solve(PARTS).render(format, only="a.score.*" if is_picture else (), **options)
    assert page
    if format in ("text", "html", "latex", "beamer", "markdown"):
        assert [word for word in WORDS if word not in page] == []


@pytest.mark.slow
@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("release", RELEASES)
def test_a_copy_of_every_template_serves_every_format(release, format):
    assert_renders_whole(format, templates=STORED / f"templates-{release}")


DOCUMENT_COPIES = [
    template
    for release in RELEASES
    for template in COPIES[release]
    if name_of(template) not in EXAM_FILES and template.parent.name != "practice"
]


@pytest.mark.slow
@pytest.mark.parametrize("template", DOCUMENT_COPIES, ids=sample_id)
def test_a_copy_of_one_template_serves_beside_ours(tmp_path, template):
    copy_templates([template], tmp_path)
    language = "en" if template.name == "en.toml" else "es"
    for format in FORMATS_OF.get(template.parent.name, [template.parent.name]):
        is_fragment = template.name == "fragment.j2"
        assert_renders_whole(format, templates=tmp_path, fragment=is_fragment, language=language, detail="brief")


@pytest.mark.slow
@pytest.mark.parametrize("copied", ["all", *EXAM_FILES])
@pytest.mark.parametrize("release", RELEASES)
def test_copied_templates_set_an_exam(tmp_path, release, copied):
    copy_templates([template for template in COPIES[release] if copied in ("all", name_of(template))], tmp_path)
    exam = nbexplain.exam(EXAMPLES["exam"], variants=2, templates=tmp_path)
    exam.save(tmp_path / "exam", pdf=copied.startswith(("all", "typst")), docx=copied == "all")
    for name in ("paper.tex", "key.tex", "moodle.xml"):
        assert "V02" in (tmp_path / "exam" / name).read_text(encoding="utf-8")


@pytest.mark.parametrize("release", RELEASES)
def test_copied_templates_word_feedback_and_never_run_their_scripts(tmp_path, release):
    templates = shutil.copytree(STORED / f"templates-{release}", tmp_path / "templates")
    for script in templates.rglob("*.js"):
        script.write_text("runOldScript();\n")
    solution = nbexplain.solve(TENIS)
    pages = [
        solution.render("html", templates=templates),
        solution.render("html", templates=templates, fragment=True),
        solution.check({"prior.No": "1/2"}).render("html", templates=templates),
        nbexplain.practice(TENIS, variants=1, templates=templates).render(),
    ]
    assert ["Soleado" in page or "1/2" in page for page in pages] == [True] * 4
    assert ["runOldScript" in page for page in pages] == [False] * 4


def test_only_the_templates_that_users_should_change_are_copied(run):
    run("templates", "mine")
    copied = {path.relative_to("mine").as_posix() for path in Path("mine").rglob("*.*")}
    assert {"html/style.css", "latex/preamble.j2", "languages/es.toml", "languages/es/marks.toml"} <= copied
    assert [name for name in copied if name.endswith(".js") or "app" in name] == []
    assert run("solve", TENIS, "--templates", "mine").output == run("solve", TENIS).output


def test_a_grades_folder_with_semicolons_keeps_its_decision(run):
    shutil.copytree(STORED / "grades-2", "grades")
    for _ in range(2):
        run("grade", EXAMPLES["tennis"], STORED / "responses-2.csv", "-o", "grades")
        assert points_in("grades") == {"ana": "2", "ben": "0.5"}
        assert "Half, as we agreed." in Path("grades/feedback/ben.html").read_text(encoding="utf-8")


def test_a_grades_folder_keeps_its_decisions(run):
    shutil.copytree(STORED / "grades-1", "grades")
    for _ in range(2):
        run("grade", TENIS, STORED / "responses-1.csv", "-o", "grades")
        points = {row["student"]: row["points"] for row in read_csv("grades/grades.csv")}
        assert points == {"ana": "3", "ben": "1.5", "eva": "2", "leo": "3", "sol": "2"}
        assert "Lo hablamos en clase." in Path("grades/feedback/ben.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("release", RELEASES)
def test_a_whole_exam_folder_is_solved_and_graded_from_its_own_responses_file(run, release):
    shutil.copytree(STORED / f"whole-exam-{release}", "exam")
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
    review.write_bytes(replaced(review.read_bytes(), b"00123,", f"{saved_id},".encode()))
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
