"""Whole exercises, played in Chromium from a file with no network."""

import re
from contextlib import closing
from functools import cache
from itertools import product
from pathlib import Path
from random import Random

import pytest
from browsing import DESKTOP, PHONE, overflow, settle, violations
from playwright.sync_api import expect
from practising import Student
from support import AWKWARD, EXAMPLES, awkward_problem, content, large_problem, replaced

import nbexplain

pytestmark = pytest.mark.needs("chromium")
CASES = Path(__file__).parents[1] / "cases"
WITH_KEYBOARD_UP = {"width": 360, "height": 440}


@cache
def page_of(name, variants=1):
    return nbexplain.practice(EXAMPLES[name], variants=variants).render()


@pytest.fixture(scope="module")
def tabs(browser):
    """By whether it is a touch screen. The tests share them, since a new window costs a second."""
    return {touch: browser.new_page(has_touch=touch, offline=True) for touch in (False, True)}


@pytest.fixture
def sit(tabs, tmp_path):
    """At a new page, with no progress kept. The page may ask for nothing more, and raise no error."""
    events = []
    listeners = {
        "request": lambda request: request.url.startswith(("file:", "data:")) or events.append(request.url),
        "pageerror": lambda error: events.append(error),
    }

    def seated(html, device=DESKTOP):
        tab, path = tabs[device is PHONE], tmp_path / "page.html"
        tab.set_viewport_size(device["viewport"])
        for text in ("<script>localStorage.clear()</script>", html):
            path.write_text(text, encoding="utf-8")
            tab.goto(path.as_uri())
        return Student(tab, touch=device is PHONE)

    for tab, event in product(tabs.values(), listeners):
        tab.on(event, listeners[event])
    yield seated
    for tab, event in product(tabs.values(), listeners):
        tab.remove_listener(event, listeners[event])
    assert events == []


def is_in_sight(locator):
    box, screen = locator.bounding_box(), locator.page.viewport_size
    return (
        box["y"] >= 0
        and box["y"] + box["height"] <= screen["height"] + 1
        and box["x"] + box["width"] <= screen["width"]
    )


def lit_rows(student):
    return student.page.locator(".panel .lit td:first-child").all_inner_texts()


def test_two_whole_exercises_by_touch(sit):
    student, tables = sit(page_of("tennis", 3), PHONE), set()
    for _ in range(2):
        tables.add(student.table()[1])
        answers = student.work_it_out()
        while student.card.count():
            student.answer(answers.pop(student.title))
            assert student.text(".feedback") == ""
        assert answers == {}
        assert student.text(".result h2") == "You earned 15 of 15 points"
        assert "Normalisation" in student.text(".solution")
        student.press(".another")
    assert len(tables) == 2


def test_a_whole_exercise_by_keyboard(sit):
    student = sit(page_of("tennis", 3))
    page, keyboard, answers = student.page, student.page.keyboard, student.work_it_out()
    focused = page.locator(":focus")
    while not focused.and_(student.box).count():
        keyboard.press("Tab")
    for key in ["Tab", "Tab", *["Enter"] * 5]:  # past Check; three hints, the answer, and Continue
        keyboard.press(key)
    while student.title != "Predicted class":
        keyboard.type(answers[student.title] + "\n")
    assert student.text("#announcer") == "Step 14 is right."
    for key in ["ArrowDown", "ArrowUp", "Enter"]:
        keyboard.press(key)
    assert focused.inner_text() == "You earned 14 of 15 points"
    keyboard.press("Tab")
    keyboard.press("Enter")
    assert focused.inner_text() == "Exercise 2"


def test_a_wrong_answer_names_its_mistake_and_keeps_the_key(sit):
    student = sit(page_of("tennis"))
    student.give_up_until("Likelihood of Outlook in class Yes")
    for typed, feedback in {
        "2/14": "divided by all 14 rows",
        "1/9": "off by one",
        "0.2": "needs 2 significant digits",
        "0.71": "None of the usual mistakes",
        "2/(9": "could not read that",
    }.items():
        student.answer(typed)
        assert feedback in student.text(".feedback")
        assert not re.search(r"0\.22|2 (out )?of", student.text(".feedback"))
    student.answer("22,2 %")
    assert student.title == "Likelihood of Temperature in class Yes"
    assert student.text(".points") == "1 of 15 points"


def test_hints_come_in_order_and_an_answer_that_was_shown_earns_nothing(sit):
    student = sit(page_of("tennis"))
    student.give_up_until("Likelihood of Outlook in class Yes")
    shown = []
    for _ in range(4):
        student.press(".help")
        shown.append((student.page.locator(".note").last.text_content().replace("\n", ""), lit_rows(student)))
    formula, rows, substitution, answer = shown
    assert "=kn" in formula[0]
    assert not re.search(r"\d", formula[0])
    assert (formula[1], rows[1]) == ([], ["9", "11"])
    assert "Rows 9 and 11 count" in rows[0]
    assert substitution[0].endswith("=29")
    assert "0.2222" in answer[0]
    student.page.reload()  # which must not give the step back
    assert student.title == "Likelihood of Temperature in class Yes"
    assert student.text(".points") == "0 of 15 points"
    for hints, typed, points in [(2, "4/9", "1"), (3, "3/9", "1.5")]:
        for _ in range(hints):
            student.press(".help")
        student.answer(typed)
        assert student.text(".points") == f"{points} of 15 points"


def test_the_last_label_left_earns_nothing_and_either_class_of_a_tie_is_right(sit):
    student = sit(page_of("tennis"))
    student.give_up_until("Predicted class")
    student.answer("Yes")
    student.page.reload()
    assert student.card.get_by_role("radio", name="Yes").is_disabled()
    student.answer("No")
    assert student.text(".result h2") == "You earned 0 of 15 points"
    tie = nbexplain.practice(CASES / "edge-exact-tie.toml", variants=1).render()
    for position in (0, 1):
        student = sit(tie)
        student.give_up_until("Predicted class")
        student.answer(student.page.locator(".options label").nth(position).inner_text())
        assert student.text(".result h2").startswith("You earned 1 of")


def test_a_box_shows_how_it_was_read_and_has_keys_for_signs(sit):
    student = sit(page_of("tenis"), PHONE)
    assert student.box.get_attribute("inputmode") in (None, "text")  # the numeric keyboards have no slash
    student.press(student.box)
    for typed, key in [("1", "dividido por"), ("2", "pi")]:
        student.page.keyboard.type(typed)
        student.press(student.page.get_by_role("button", name=key, exact=True))
    assert student.box.input_value() == "1/2π"
    assert student.page.locator(".reading mfrac").text_content() == "12"
    assert student.page.locator(".reading").text_content().endswith("π≈1,5708")


def test_on_a_phone_the_table_is_in_sight_of_the_box(sit):
    student = sit(page_of("tenis"), PHONE)
    student.give_up_until("Verosimilitud de Viento en la clase No")
    student.page.set_viewport_size(WITH_KEYBOARD_UP)
    student.answer("2/5")
    table = student.page.locator(".panel table")
    assert is_in_sight(student.box)
    assert is_in_sight(table)
    student.page.set_viewport_size(PHONE["viewport"])
    student.press(".help")
    student.press(".help")
    assert is_in_sight(table)
    assert is_in_sight(student.box)
    student.give_up_until()
    student.press(student.page.locator('.worked [data-step="likelihood.Sí.Clima"]').last)
    assert lit_rows(student) == ["9", "11"]
    assert is_in_sight(student.page.locator(".panel .lit").first)


def test_progress_survives_a_reload_and_shows_what_keeps_coming_back(sit):
    student = sit(page_of("tennis", 3))
    for typed in ["5/14", "1/2", "9/14", "3/14", "3/14", "3/5", "2/14", "2/5"]:
        student.answer(typed)
    student.press(".help")
    student.box.fill("4/")
    student.page.reload()
    assert (student.title, student.box.input_value()) == ("Likelihood of Humidity in class No", "4/")
    assert student.text(".note h4") == "Formula"
    student.press("#show-progress")
    assert re.fullmatch(r"The likelihoods of .* 0 of 2 The priors 1 of 2", student.text(".topics"))
    assert student.text(".mistakes") == "Divided by all the rows, not the class's 2 times Equal priors used once"
    assert student.text(".score") == "27%"
    student.press(".forget summary")
    student.press(".forget button")
    student.page.reload()
    assert student.title == "Prior of No"


def test_no_variant_comes_twice_before_the_others_and_a_repeat_does_not_score(sit):
    student, tables = sit(page_of("tennis", 3)), []
    for _ in range(3):
        tables.append(student.table()[1])
        student.press(".skip")
    assert len(set(tables)) == 3
    assert student.table()[1] == tables[0]
    student.answer("5/14")
    assert "does not change your best score" in student.text(".repeat")
    student.press("#show-progress")
    assert student.text(".score") == "0%"


ROUNDED = ["0,36", "0,64", "0,6", "0,4", "0,8", "0,4", "0,22", "0,44", "0,33", "0,67"]  # tennis, up to the scores


def test_a_calculators_figures_are_carried_through_a_reload_and_shown_as_typed(sit):
    student = sit(page_of("tenis"))
    for typed in ROUNDED:
        student.answer(typed)
    assert student.page.locator(".card .symbol").text_content() == "P(X∣No)⋅P(No)"
    student.answer("0,0276")
    student.page.reload()
    for typed in ["0,22·0,44·0,33·0,67·0,64", "0,0276/(0,0276+0,0137)", "0,332", "No"]:
        student.answer(typed)
    assert student.text(".result h2") == "Has obtenido 15 de 15 puntos"
    assert student.page.locator(".row .typed").all_inner_texts()[9:12] == ["0,67", "0,0276", "0,22·0,44·0,33·0,67·0,64"]
    assert "≈0,013698" in student.page.locator(".row").nth(11).text_content()
    assert "0,0274" not in student.text(".steps")


def test_a_double_click_acts_once(sit):
    student = sit(page_of("tennis", 3))
    for typed, following in [("5/14", "Prior of Yes"), ("9/14", "Likelihood of Outlook in class No")]:
        student.box.fill(typed)
        student.page.locator(".check").dblclick()
        assert (student.title, student.text(".feedback"), student.text(".hints")) == (following, "", "")
        assert student.box.and_(student.page.locator(":focus")).count() == 1
    student.page.locator(".help").dblclick()
    assert student.text(".note h4") == "Formula"
    student.page.locator('.keys [data-types="("]').dblclick()
    assert student.box.input_value() == "(("
    student.page.locator(".skip").dblclick()
    assert student.text(".problem") == "Exercise 2"


def test_a_skip_is_undone_with_nothing_lost(sit):
    student = sit(page_of("tennis", 3))
    student.answer("0.36")
    student.box.fill("9/")
    student.press(".skip")
    student.page.reload()
    student.press(student.page.get_by_role("button", name="Back to exercise 1"))
    assert (student.title, student.box.input_value(), student.text(".typed")) == ("Prior of Yes", "9/", "0.36")
    assert student.page.locator(".back").count() == 0


def test_two_tabs_follow_each_other(browser, tmp_path):
    (path := tmp_path / "page.html").write_text(page_of("tennis", 3), encoding="utf-8")
    with closing(browser.new_context(**DESKTOP)) as context:
        first, second = (Student(context.new_page()) for _ in range(2))
        for student in (first, second):
            student.page.goto(path.as_uri())
        first.answer("0.36")
        expect(second.card).to_contain_text("Step 2 of 15")
        second.answer("0.64")
        expect(first.card).to_contain_text("Step 3 of 15")
        second.press(".skip")
        first.answer("0.6")
        second.box.fill("1")
        for student in (first, second):  # each tab comes back to its own exercise, whichever saved last
            student.page.reload()
        expect(second.card).to_contain_text("Step 1 of 15")
        assert first.text(".typed") == "0.36 0.64 0.6"


def test_an_assignment_with_parts_and_an_open_question(sit):
    student = sit(page_of("assignment", 2), PHONE)
    assert "Show your working" in student.text("main")
    student.answer("0.95*0.02")
    student.give_up_until()
    student.press(".next")
    assert student.text(".problem") == "Problem 2. Seedlings"
    assert "(b)" not in student.text(".question")
    student.give_up_until("Open question")
    student.press(".check")
    assert "posterior of 0" not in student.text("main")
    student.answer("<b>A zero</b> wipes the product out.")
    assert "posterior of 0" in student.text(".hints")
    student.press(".onward")
    assert student.text("blockquote") == "<b>A zero</b> wipes the product out."
    assert student.text(".result h2") == "You earned 0 of 4 points"
    student.press(student.page.get_by_role("button", name=re.compile("Problem 1.*finished")))
    assert student.text(".result h2") == "You earned 0.4 of 2 points"


def test_the_further_questions_by_touch_in_spanish(sit):
    items = [content(name) for name in ("odds", "unknowns", "evaluation")]
    items.append(content("dependence", parts={"a": {"ask": ["independent.wet", "parameters.joint"]}}))
    items.append(
        content("laplace", unknowns={"α": {"from": 0}}, conventions={"alpha": "α"}, ask=["likelihood.No.Clima"])
    )
    student = sit(nbexplain.practice({"items": items}, variants=1, language="es").render(), PHONE)
    student.press(student.box)
    student.page.keyboard.type("4")
    student.press(student.page.get_by_role("button", name=":", exact=True))
    student.page.keyboard.type("1\n")
    assert "Invertiste el cociente" in student.text(".feedback")
    for answers in [
        ["1:4", "27 a 8", "27/32", "ln(27/32)", "0,614"],
        ["2^k/(2^k+n-1)"],
        ["Yes", "1", "4", "3", "6", "50 %", "6/10", "6/9", "12/19"],
        ["No", "7"],
    ]:
        for typed in answers:
            student.answer(typed)
        assert student.text(".result h2").startswith(f"Has obtenido {len(answers)} de {len(answers)} ")
        student.press(".next")
    student.box.fill("(5+alfa)/(8+3")
    student.press(student.page.get_by_role("button", name="α", exact=True))
    student.page.keyboard.type(")")
    assert student.page.locator(".reading mfrac").text_content() == "5+α8+3⋅α"
    assert violations(student.page) == {}
    student.press(".check")
    assert student.text(".result h2") == "Has obtenido 1 de 1 punto"
    student.press("#show-progress")
    assert student.text(".mistakes").endswith("una vez")


def test_values_beyond_floating_point_are_judged_or_left_to_the_student(sit):
    def far(x, ask="likelihood.*.x"):
        classes = {"a": {"prior": 0.5, "gaussians": {"x": {"mean": 0, "sd": 1}}}}
        classes["b"] = {"prior": 0.5, "gaussians": {"x": {"mean": 1, "sd": 1}}}
        problem = {"target": "y", "classes": classes, "query": {"x": x}, "ask": [ask]}
        return sit(nbexplain.practice(problem, variants=1).render())

    student = far(100)  # exp(−5000)/√(2π) = 1.344 × 10^−2172
    for typed in ("0", "1.34e-2171", "exp(-5000)"):
        student.answer(typed)
        assert "Not right" in student.text(".feedback")
    student.answer("1.34e-2172")
    student.answer("exp(-99^2/2)/sqrt(2pi)")
    assert student.text(".result h2") == "You earned 2 of 2 points"
    for x, ask in [(10**6, "likelihood.a.x"), (3000, "odds.b")]:  # too small to type, and too great
        student = far(x, ask)
        student.answer("0")
        assert "Does yours say the same?" in student.text(".hints")


def test_it_works_where_nothing_can_be_kept(sit):
    blocked = "<script>Object.defineProperty(window, 'localStorage', { get() { throw new Error(); } })</script>"
    student = sit(replaced(page_of("tennis"), "<body", f"{blocked}<body"))
    student.answer("5/14")
    assert student.title == "Prior of Yes"
    assert "will be lost" in student.text("#forgetful")


def test_a_lecturers_text_stays_text(sit):
    ending = "</script><!--<script>"
    problem = awkward_problem()
    problem |= {"title": ending, "table": replaced(problem["table"], ",50%\n", f",{ending}\n")}
    student = sit(nbexplain.practice(problem, variants=1).render())
    assert student.page.title() == ending
    assert all(label in student.text(".panel") for label in AWKWARD if label != "50%")
    student.give_up_until("Predicted class")
    assert student.page.locator(".options label").all_inner_texts() == ["<=50K", ending]


@pytest.mark.parametrize(
    ("name", "device"), [("tenis", PHONE), ("assignment", DESKTOP)], ids=["phone-es", "desktop-en"]
)
def test_every_state_is_clean_under_axe_and_fits_the_screen(sit, name, device):
    student = sit(page_of(name), device)

    def render_options():
        settle(student.page)
        assert violations(student.page) == {}
        assert overflow(student.page) == []

    if name == "assignment":
        student.press("nav button >> nth=1")
    student.answer("1/2")
    for _ in range(3):
        student.press(".help")
    student.press("footer summary")
    render_options()
    student.press(".help")
    render_options()
    student.press(".onward")
    student.give_up_until("Open question" if name == "assignment" else "Clase predicha")
    render_options()
    student.give_up_until()
    render_options()
    student.press("#show-progress")
    render_options()


@pytest.mark.parametrize(
    "problem",
    [
        large_problem(Random(1), rows=50, features=12, classes=3) | {"ask": ["score.*", "prediction"]},
        content("tennis", query={}),
        CASES / "edge-all-zero.toml",
        CASES / "parts-murphy-mixed.toml",
    ],
    ids=["large", "no query", "all zero", "mixed parts"],
)
def test_unusual_problems_can_be_played_to_the_end_on_a_phone(sit, problem):
    student = sit(nbexplain.practice(problem, variants=1).render(), PHONE)
    settle(student.page)
    assert overflow(student.page) == []
    student.give_up_until()
    assert student.text(".result h2").startswith("You earned 0 of")
    assert student.page.evaluate("document.documentElement.scrollWidth") <= 360


@pytest.mark.filterwarnings("ignore::nbexplain.base.errors.InputWarning")
def test_a_page_made_with_templates_of_an_earlier_release_runs_our_script(sit):
    copied = Path(__file__).parents[1] / "stored/templates-2"
    student = sit(nbexplain.practice(EXAMPLES["tennis"], variants=2, templates=copied).render())
    student.answer("the prior is 5 out of 14")
    assert student.text(".row.is-right .typed") == "the prior is 5 out of 14"
    student.press(".skip")
    student.press(".back")
    student.give_up_until()
    assert student.text(".result h2")
    student.press("#show-progress")
    assert student.text(".overview .finished") == "1"
