"""Write, in a browser. The figures are the lecture's, or are worked by hand in the comments."""

import io
import tomllib

import openpyxl
import pytest
from playwright.sync_api import expect
from support import EXAMPLES, TENIS_CSV, content, replaced

pytestmark = pytest.mark.needs("chromium")

TENNIS = content("tennis")["table"]
WEIGHTS = "Weight,Fruit\n110,apple\n120,apple\n135,apple\n150,pear\n165,pear\n171,pear\n"


def answers(lecturer, label, fraction):
    answer = lecturer.solution.locator(".answer").last
    expect(answer.locator("strong")).to_have_text(label)
    expect(answer.locator("mfrac")).to_have_text(fraction.replace("/", ""))


def test_pasted_cells_are_solved_and_the_solution_follows_each_change(lecturer):
    page = lecturer.page
    lecturer.paste(replaced(replaced(TENNIS, ",", "\t"), "\n", "\r\n"))
    lecturer.arrive()
    answers(lecturer, "No", "486/611")  # the first row is the query: 3·2·4·2·5/625 against 2·2·3·6·9/6561

    page.get_by_role("button", name="Make row 8 the query").click()
    answers(lecturer, "No", "243/368")
    lecturer.field("Smoothing").select_option("Laplace")
    answers(lecturer, "No", "1815/3187")
    lecturer.field("Smoothing").select_option("None")
    for feature in ("Temperature", "Humidity", "Wind"):
        lecturer.field(feature).select_option("not observed")
    answers(lecturer, "No", "3/5")  # of the five sunny days
    page.get_by_label("Play, 1", exact=True).fill("Yes")
    answers(lecturer, "Yes", "3/5")
    lecturer.click("Undo")
    answers(lecturer, "No", "3/5")
    lecturer.field("Class column").select_option("Wind")
    expect(lecturer.solution).to_contain_text("Which value of Wind")


def test_a_dropped_workbook_opens_below_its_title_and_above_its_totals(lecturer):
    book = openpyxl.Workbook()
    for row in [["Fruit weighed in class"], [], ["Weight", "Fruit"], *([w, f] for w, f in [(1.5, "a"), (2, "b")] * 2)]:
        book.active.append(row)
    book.active.append([7, "Total"])
    book.save(saved := io.BytesIO())
    lecturer.drop("fruit.xlsx", saved.getvalue())
    lecturer.arrive()
    assert lecturer.problem()["table"] == "Weight,Fruit\n1.5,a\n2,b\n1.5,a\n2,b\n"
    expect(lecturer.page.locator(".notice")).to_contain_text("A row of totals was left out")


def test_the_grid_is_worked_by_keyboard_and_takes_a_block_of_cells(lecturer):
    page = lecturer.page
    lecturer.open({"t.csv": "Sky,Play\nsun,yes\nrain,no\n"})
    page.get_by_label("Sky, 1", exact=True).focus()
    for key in ["ArrowDown", "ArrowRight", "Enter"]:
        page.keyboard.press(key)
    expect(page.get_by_label("Sky, 3", exact=True)).to_be_focused()
    page.keyboard.type("fog")
    page.keyboard.press("Tab")
    page.keyboard.type("no")
    lecturer.settle()
    expect(page.get_by_label("Play, 3", exact=True)).to_be_focused()
    lecturer.paste("snow\tno\nsun\tyes\n", '[aria-label="Sky, 2"]')
    page.get_by_label("Name of column 1").fill("Weather")
    page.keyboard.press("Tab")
    problem = lecturer.problem()
    assert (problem["table"], problem["query"]) == ("Weather,Play\nsun,yes\nsnow,no\nsun,yes\n", {"Weather": "sun"})


def test_an_error_shows_at_its_cell_and_the_last_good_solution_stays(lecturer):
    page = lecturer.page
    lecturer.open({"fruit.csv": WEIGHTS})
    expect(lecturer.solution.locator(".answer").last).to_contain_text("apple")
    (cell := page.get_by_label("Weight, 4", exact=True)).fill("15o")
    expect(cell).to_have_attribute("aria-invalid", "true")
    expect(cell).to_have_accessible_description(
        '"15o" is not a number, and the rest of the column "Weight" is. '
        "Correct it, write ? if it is unknown, or make the column categorical."
    )
    expect(page.locator("#fault")).to_contain_text("Row 4")
    page.reload()
    expect(lecturer.solution.locator(".answer").last).to_contain_text("apple")
    cell.fill("150")
    expect(page.locator("#fault, [aria-invalid]")).to_have_count(0)


def test_stated_probabilities_need_no_table(lecturer):
    page = lecturer.page
    page.get_by_role("button", name="stated probabilities").click()
    lecturer.arrive()
    page.get_by_label("Name of class 1").fill("ill")
    page.keyboard.press("Enter")
    page.get_by_label("Prior of ill").fill("1/4")
    expect(page.get_by_label("Feature 1, no, Class 2")).to_have_value("")  # the samples have gone
    (cell := page.get_by_label("Feature 1, yes, ill")).fill("8")
    expect(cell).to_have_attribute("aria-invalid", "true")
    cell.fill("80%")
    page.get_by_label("Feature 1, yes, Class 2").fill("0.1")
    answers(lecturer, "ill", "8/11")  # 0.25·0.8 against 0.75·0.1
    lecturer.click("+ Feature with probabilities")
    page.get_by_label("Feature 2, yes, ill").fill("0.1")
    page.get_by_label("Feature 2, yes, Class 2").fill("0.5")
    answers(lecturer, "Class 2", "15/23")  # 0.02 against 0.0375


def test_parts_and_then_an_assignment_are_built_from_a_problem(lecturer):
    page = lecturer.page
    lecturer.start("tennis")
    lecturer.click("+ Part")
    first = page.get_by_role("region", name="Part (a)")
    first.get_by_text("Asks for:").click()
    first.get_by_role("checkbox", name="Priors").check()
    lecturer.click("+ Part")
    page.get_by_role("region", name="Part (b)").get_by_role("combobox", name="Outlook").select_option("Rain")
    lecturer.click("+ Open question")
    lecturer.click("+ Text")
    lecturer.field("Text").fill("Good **luck**.")
    expect(lecturer.solution.locator("strong", has_text="luck")).to_be_visible()
    lecturer.click("Move up: Good **luck**.")
    lecturer.click("+ Problem with probabilities")
    expect(lecturer.solution).to_contain_text("Problem 2")
    prose, tennis, stated = lecturer.problem()["items"]
    assert (prose, len(stated["classes"]), tennis["table"]) == ({"text": "Good **luck**."}, 2, TENNIS)
    assert tennis["parts"] == {
        "a": {"ask": ["prior.*"]},
        "b": {"query": content("tennis")["query"] | {"Outlook": "Rain"}},
        "c": {"open": True, "text": "Explain your answer."},
    }


def test_the_problem_file_is_read_edited_and_downloaded_with_every_key_and_comment(lecturer):
    page, original = lecturer.page, EXAMPLES["exam"].read_text(encoding="utf-8")
    lecturer.open({"mine.toml": original})
    assert lecturer.download("Download the problem").decode() == original
    lecturer.field("Wind").select_option("Strong")
    assert lecturer.download("Download the problem").decode() == replaced(
        original, '"Wind" = "Weak"', '"Wind" = "Strong"'
    )

    lecturer.click("Problem file", "link")
    lecturer.field("Problem file").fill(replaced(original, "rows = 14", "rows = fourteen"))
    expect(page.locator("#fault-cause")).to_contain_text('rows = "fourteen"')
    lecturer.field("Problem file").fill(replaced(original, "Do we play", "Shall we play"))
    lecturer.click("Form", "link")
    expect(lecturer.field("Title")).to_have_value("Shall we play tennis?")


def test_an_assignment_opens_with_its_files_and_asks_for_one_that_is_missing(lecturer):
    page = lecturer.page
    problem = 'target = "Jugar"\ndata = "tenis.csv"\nquery = { Clima = "Soleado" }\n'
    sheet = '[[items]]\nfile = "one.toml"\n[[items]]\nfile = "two.toml"\npoints = 2\n'
    lecturer.open({"one.toml": problem, "sheet.toml": sheet, "tenis.csv": TENIS_CSV})
    lecturer.click("Open that problem", "link")
    page.get_by_label("Choose its file").set_input_files(EXAMPLES["risk"])
    expect(lecturer.solution).to_contain_text("Treat, or wait?")
    page.get_by_role("link", name="one.toml").click()
    lecturer.click("Copy it here to edit it")
    expect(page.get_by_label("Clima, 1", exact=True)).to_have_value("Soleado")
    assert lecturer.problem()["items"] == [tomllib.loads(problem), content("risk", points=2)]


def test_a_link_shows_that_its_page_is_coming(lecturer):
    page, held = lecturer.page, []
    lecturer.start("assignment")
    link = page.locator(".items a").last
    page.route("**/write?item=*", lambda route: held.append(route), times=1)
    with page.expect_request("**/write?item=*"):
        link.click()
    expect(link).to_have_css("cursor", "progress")
    expect(link).not_to_have_attribute("aria-current", "true")
    held[0].continue_()
    expect(link).to_have_attribute("aria-current", "true")
    expect(link).to_have_css("cursor", "pointer")
