"""Verify, in a browser, and back and forth with the commands."""

import csv
import io
from pathlib import Path

import pytest
from playwright.sync_api import expect
from support import EXAMPLES, as_csv, read_csv, replaced
from workbench import payloads, unzipped, zipped

import nbexplain

pytestmark = pytest.mark.needs("chromium")

PROBLEM = """target = "Play"
table = "Sky,Play\\nsun,yes\\nsun,yes\\nrain,yes\\nrain,no\\n"
[parts.a]
ask = ["prior.yes"]
[parts.b]
open = true
text = "Why smooth?"
answer = "One zero wipes out the product."
points = 4
"""
RESPONSES = "student,a.prior.yes,b\nana,3/4,Because of zeros\nben,three in four,\ncai,three in four,\n"


def points_of(table):
    return {row["student"]: row["points"] for row in csv.DictReader(io.StringIO(table.decode("utf-8-sig")))}


def give(lecturer, name, responses):
    lecturer.page.locator("#responses [type=file]").set_input_files(payloads({name: responses}))
    lecturer.settle()


def press(lecturer, key):
    lecturer.page.keyboard.press(key)
    lecturer.settle()


def test_one_student_is_marked_as_the_answers_are_typed(lecturer):
    page = lecturer.page
    lecturer.start("exam")
    page.get_by_role("link", name="Verify").click()
    page.get_by_label("Prior of Yes").fill("9/14")
    (score := page.get_by_label("Score of Yes")).fill("16/729")
    lecturer.settle()
    page.reload()
    expect(score).to_have_value("16/729")
    expect(page.locator(".script .wrong")).to_contain_text("You left out the prior")
    expect(page.locator(".total")).to_have_text("1 out of 11")
    assert lecturer.download("Download the feedback").startswith(b"%PDF")


def test_columns_are_matched_and_the_queue_is_worked_by_key(lecturer):
    page = lecturer.page
    lecturer.open({"p.toml": PROBLEM})
    lecturer.go("class")
    lecturer.drop("form.csv", replaced(RESPONSES, "student,a.prior.yes,b", "Who,The first,The second"))
    lecturer.field("Column that names the student").select_option("Who")
    lecturer.click("Take the columns in order")
    lecturer.click("Mark the class")
    expect(lecturer.solution).to_contain_text("3 students were marked out of 5")

    page.get_by_role("link", name="Open the review queue").click()
    lecturer.arrive("review")
    expect(page.locator(".compared > div")).to_contain_text(["Because of zeros", "One zero wipes out the product."])
    (points := lecturer.field("Or give points, from 0 to 4")).fill("7")
    press(lecturer, "Enter")
    expect(page.locator(".notice.bad")).to_contain_text("from 0 to 4")
    lecturer.field("Comment for ana, kept with your decision").fill("Say which zeros.")
    points.fill("3")
    press(lecturer, "Enter")
    expect(page.get_by_role("heading", name="ben")).to_be_visible()
    press(lecturer, "1")  # which settles cai too
    expect(page.locator("#queue-heading")).to_have_text("3 of 3 decided")
    expect(page.locator("#mean")).to_contain_text("the mean is 2 out of 5")
    assert points_of(lecturer.download("Grades (CSV)")) == {"ana": "4", "ben": "1", "cai": "1"}

    page.locator("#entries").get_by_role("link", name="ben").click()
    expect(page.get_by_role("button", name="Correct")).to_have_attribute("aria-pressed", "true")
    press(lecturer, "0")
    expect(page.locator("#queue-heading")).to_have_text("1 of 3 decided")


def test_a_decision_that_no_longer_fits_can_be_discarded(lecturer):
    review = "student,step,decision\nana,b,9\nben,a.prior.yes,correct\n"
    lecturer.open({"all.zip": zipped({"p.toml": PROBLEM, "responses/r.csv": RESPONSES, "grades/review.csv": review})})
    lecturer.go("class")
    lecturer.click("Discard the decisions that no longer fit")
    assert points_of(lecturer.download("Grades (CSV)")) == {"ana": "1", "ben": "1", "cai": "1"}


def test_the_commands_carry_on_from_the_app(lecturer, run, tmp_path):
    page = lecturer.page
    lecturer.start("exam")
    lecturer.go("exam")
    lecturer.field("Number of variants").fill("2")
    lecturer.click("Make the exam")
    expect(page.get_by_role("img", name="Page 1 of")).to_have_js_property("complete", True)
    exam = unzipped(lecturer.download("Download the whole folder"), tmp_path) / "exam"
    steps = nbexplain.solve(exam / "variants/V02.toml").steps
    header = (exam / "responses.csv").read_text(encoding="utf-8-sig").strip().split(",")
    responses = as_csv([header, ["ana", "V02", *(steps.get(name, "it depends") for name in header[2:])]])

    lecturer.go("student")
    expect(lecturer.field("The student sat")).to_have_value("V01")
    lecturer.go("class")
    give(lecturer, "class.csv", responses)
    lecturer.go("review")
    press(lecturer, "3")
    unzipped(lecturer.download("Grades and feedback pages (zip)"), tmp_path)
    Path("class.csv").write_text(responses, encoding="utf-8")
    assert "review.csv: 0" in run("grade", "exam", "class.csv", "-o", "grades").stderr
    assert read_csv("grades/grades.csv")[0]["points"] == "10.5"


def test_the_app_carries_on_from_the_commands(lecturer, run):
    Path("p.toml").write_text(PROBLEM, encoding="utf-8")
    responses = "student,variant,a.prior.yes,b\nana,V01,3/4,Because of zeros\nben,V01,three in four,\n"
    Path("class.csv").write_text(responses, encoding="utf-8")
    run("exam", "p.toml", "--variants", 1, "--no-pdf", "-o", "exam")
    run("grade", "exam", "class.csv", "-o", "grades")
    rows = [row | {"decision": "2"} if row["student"] == "ana" else row for row in read_csv("grades/review.csv")]
    Path("grades/review.csv").write_text(as_csv([rows[0], *(row.values() for row in rows)]), encoding="utf-8")

    lecturer.open({"other.toml": EXAMPLES["risk"].read_bytes()})
    lecturer.go("class")
    lecturer.page.get_by_role("heading", name="Folders").click()
    for folder in ("exam", "grades"):
        lecturer.page.get_by_label("Choose a folder").set_input_files(Path(folder).resolve())
        lecturer.settle()
    give(lecturer, "class.csv", responses)
    expect(lecturer.page.locator("#queue")).to_contain_text("One answer awaits")
    assert points_of(lecturer.download("Grades (CSV)")) == {"ana": "3", "ben": "0"}


def test_questions_that_the_form_did_not_ask_can_be_left_out(lecturer):
    lecturer.open({"all.zip": zipped({"p.toml": PROBLEM, "responses/r.csv": "student,a\nana,3/4\nben,1/9\n"})})
    lecturer.go("class")
    expect(lecturer.page.locator(".matching .banner")).to_contain_text("question b has no column")
    lecturer.page.get_by_label("Leave out the questions").check()
    lecturer.click("Mark the class")
    expect(lecturer.page.locator("#notes")).to_contain_text("Question b has no column")
    rows = lecturer.download("Grades (CSV)").decode("utf-8-sig").split()
    assert rows == ["student,points,out_of,a,a.prior.yes", "ana,1,1,1,1", "ben,0,1,0,0"]
    assert lecturer.download("Feedback to print (PDF)").startswith(b"%PDF")


def test_a_row_gets_its_variant_and_one_that_is_left_out_needs_no_more_decisions(lecturer, run):
    page = lecturer.page
    Path("p.toml").write_text(PROBLEM, encoding="utf-8")
    run("exam", "p.toml", "--variants", 1, "--no-pdf", "-o", "exam")
    responses = "student,variant,a,b\neva,,3/4,\nana,V01,3/4,First try\nana,V01,3/4,Second try\n"
    exam = {path.as_posix(): path.read_bytes() for path in Path("exam/variants").iterdir()}
    lecturer.open({"all.zip": zipped({"p.toml": PROBLEM, "responses/r.csv": responses, **exam})}, "exam")
    lecturer.go("review")
    expect(page.locator("#case .rulings button")).to_have_text(["1Variant V01", "Leave it out"])
    for key in "121":
        press(lecturer, key)
    expect(page.locator("#queue-heading")).to_have_text("3 of 4 decided")
    expect(page.locator("#case")).to_contain_text("Why smooth?")
    expect(page.locator(".typed")).to_have_text("Second try")
    press(lecturer, "1")
    assert points_of(lecturer.download("Grades (CSV)")) == {"eva": "1", "ana": "5"}


def test_a_dropped_file_is_added_or_replaces_and_can_be_undone(lecturer):
    page = lecturer.page
    lecturer.open({"all.zip": zipped({"p.toml": PROBLEM, "responses/r.csv": RESPONSES})})
    lecturer.go("class")
    lecturer.drop("¿Tarde?.csv", "student,a.prior.yes,b\ndan,3/4,\n")
    expect(page.locator(".offer")).to_contain_text("3 students of the class are not in it")
    page.get_by_role("button", name="Replace").dblclick()
    expect(page.locator(".file-name")).to_have_text(["¿Tarde?.csv"])
    lecturer.settle()
    page.get_by_role("button", name="Undo").dblclick()
    lecturer.settle()
    expect(page.locator(".offer")).to_have_count(0)
    lecturer.drop("¿Tarde?.csv", "student,a.prior.yes,b\ndan,3/4,\n")
    lecturer.click("Add")
    expect(lecturer.solution).to_contain_text("4 students were marked")
    expect(page.locator(".notice.bad")).to_have_count(0)


def test_the_lecturer_is_not_spoken_to_as_a_student_or_sent_to_a_file(lecturer, tmp_path):
    lecturer.open({"all.zip": zipped({"p.toml": PROBLEM, "responses/r.csv": RESPONSES})})
    lecturer.go("student")
    lecturer.page.get_by_label("Prior of yes").fill("three in four")
    expect(lecturer.page.locator(".unreadable .mark p")).to_have_text("That could not be read as one answer.")
    lecturer.go("class")
    expect(lecturer.solution).to_contain_text("3 items await your decision in the review queue")
    lecturer.solution.get_by_role("link", name="ana").first.click()
    expect(lecturer.solution).to_contain_text("Your lecturer will mark this answer")
    folder = unzipped(lecturer.download("Grades and feedback pages (zip)"), tmp_path)
    assert "in review.csv" in (folder / "grades/summary.html").read_text(encoding="utf-8")
