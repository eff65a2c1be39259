"""Write, in a browser, as a hasty person uses it: double clicks, a second tab, and keys that wait for nothing."""

from contextlib import contextmanager

import pytest
from playwright.sync_api import expect
from support import content, replaced

pytestmark = pytest.mark.needs("chromium")

TENNIS = content("tennis")["table"]
ROWS = TENNIS.splitlines()


@contextmanager
def server_unreachable(page):
    page.route("**/work/**", lambda route: route.abort())
    yield
    page.unroute("**/work/**")


def in_another_window(lecturer, edit):
    origin = {"Origin": lecturer.app.origin}
    assert lecturer.page.request.post(f"{lecturer.project_url}/edits", data=[edit], headers=origin).ok


def slow_double_click(lecturer, name):
    """The page is drawn again between the two clicks, so another button is under the second."""
    lecturer.click(name)
    lecturer.page.mouse.down(click_count=2)
    lecturer.page.mouse.up(click_count=2)


def test_a_double_click_removes_one_row_or_one_problem(lecturer):
    lecturer.start("tennis")
    lecturer.page.get_by_role("button", name="Remove row 1", exact=True).dblclick()
    lecturer.settle()
    slow_double_click(lecturer, "Remove row 1")
    assert lecturer.problem()["table"].splitlines() == [ROWS[0], *ROWS[3:]]
    lecturer.click("+ Text")
    lecturer.click("+ Text")
    slow_double_click(lecturer, "Remove Do we play tennis?")
    assert len(lecturer.problem()["items"]) == 2


def test_the_grid_takes_keys_while_the_server_is_away_and_another_window_removes_a_row(lecturer):
    page = lecturer.page
    lecturer.open({"t.csv": "Sky,Play\nsun,yes\nrain,no\nsun,no\n"})
    with server_unreachable(page):
        page.get_by_label("Name of column 1").fill("Weather")
        page.get_by_label("Play, 3", exact=True).fill("yes")
        for sky, play in [("fog", "no"), ("hail", "yes")]:
            page.keyboard.type(f"\n{sky}")
            page.keyboard.press("Tab")
            page.keyboard.type(play)
        in_another_window(lecturer, {"do": "remove_row", "row": 0})
    assert lecturer.problem()["table"] == "Weather,Play\nrain,no\nsun,yes\nfog,no\nhail,yes\n"
    expect(page.get_by_label("Play, 4", exact=True)).to_be_focused()


def test_a_figure_that_is_typed_just_after_a_rename_goes_to_the_renamed_class(lecturer):
    page = lecturer.page
    lecturer.start("risk")
    with server_unreachable(page):
        page.get_by_label("Name of class 1").fill("sick")
        page.keyboard.type("\n0.1")
    lecturer.settle()
    page.keyboard.type("5")
    classes = lecturer.problem()["classes"]
    assert list(classes) == ["sick", "healthy"] and classes["sick"]["prior"] == 0.15


def test_text_for_a_row_that_has_gone_stays_in_sight(lecturer):
    page = lecturer.page
    lecturer.start("tennis")
    page.get_by_label("Outlook, 3", exact=True).select_text()
    in_another_window(lecturer, {"do": "remove_row", "row": 2})
    page.keyboard.type("Fo")
    lecturer.settle()
    page.keyboard.type("ggy")
    expect(page.get_by_label("What you typed (Outlook, 3)")).to_have_value("Foggy")
    page.reload()
    expect(page.get_by_label("What you typed (Outlook, 3)")).to_have_value("Foggy")
    assert lecturer.problem()["table"].splitlines() == ROWS[:3] + ROWS[4:]


def test_a_stale_problem_file_overwrites_only_when_it_is_told_to(lecturer):
    page = lecturer.page
    lecturer.start("tennis")
    lecturer.click("Problem file", "link")
    mine = replaced(lecturer.problem_text(), "Do we", "Shall we")
    in_another_window(lecturer, {"do": "set_key", "at": ["author"], "value": "Ada"})
    lecturer.field("Problem file").fill(mine)
    expect(page.locator(".refusal textarea")).to_have_value(mine)
    assert lecturer.problem() == content("tennis", author="Ada")
    lecturer.click("Use mine instead")
    assert lecturer.problem_text() == mine


def test_two_tabs_both_keep_their_unsent_edits(lecturer):
    lecturer.start("tennis")
    tabs = [lecturer.page.context.new_page() for _ in range(2)]
    for tab in tabs:
        tab.goto(lecturer.page.url)
    for row, tab in enumerate(tabs, 1):
        tab.route("**/edits", lambda route: route.abort())
        tab.get_by_label(f"Outlook, {row}", exact=True).fill(f"Fog {row}")
    for tab in tabs:
        tab.close()
    lecturer.page.reload()
    expect(lecturer.page.locator('[value^="Fog"][aria-label^="Outlook"]')).to_have_count(2)


def test_rows_that_are_pasted_after_adding_a_row_join_the_table(lecturer):
    lecturer.start("tennis")
    lecturer.page.get_by_role("button", name="+ Row").click()
    lecturer.paste("Rain\tHot\tHigh\tWeak\tNo\nRain\tHot\tHigh\tWeak\tYes\n", ":focus")
    assert lecturer.problem()["table"] == TENNIS + "Rain,Hot,High,Weak,No\nRain,Hot,High,Weak,Yes\n"
    lecturer.paste("Sunny\tMild\tHigh\tWeak\tNo\nRain\tHot\tHigh\tWeak\tYes\n")
    lecturer.click("Replace the table with them instead")
    assert lecturer.problem()["table"].count("\n") == 3
    lecturer.click("Undo")
    assert lecturer.problem()["table"].count("\n") == 19


def test_enter_goes_on_to_the_next_page_and_an_error_there_is_found_from_the_first(lecturer):
    page = lecturer.page
    lecturer.open({"t.csv": "Size,Class\n" + "".join(f"{row % 13}.5,{'ab'[row % 2]}\n" for row in range(70))})
    with server_unreachable(page):
        page.get_by_label("Size, 50", exact=True).focus()
        page.keyboard.type("\n" * 7 + "1o.5")
    expect(page.locator("#fault")).to_contain_text("Row 57")
    lecturer.click("Previous", "link")
    lecturer.click("Show me where")
    expect(page.get_by_label("Size, 57", exact=True)).to_be_focused()


def test_a_slow_solution_is_shown_though_it_ends_while_the_form_is_being_fetched(lecturer):
    page, polls, forms = lecturer.page, [], []
    lecturer.start("tennis")
    page.route("**/solve", lambda route: route.fulfill(json={"state": "running", "id": "slow"}), times=1)
    page.route("**/jobs/slow", lambda route: polls.append(route))
    page.route("**/write", lambda route: forms.append((route, route.fetch())), times=1)
    lecturer.field("Smoothing").select_option("Laplace")
    while not (polls and forms):
        page.evaluate("new Promise(requestAnimationFrame)")
    status = page.request.post(f"{lecturer.project_url}/solve", headers={"Origin": lecturer.app.origin}).json()
    while status["state"] == "running":
        status = page.request.get(f"{lecturer.app.origin}/jobs/{status['id']}").json()
    polls[0].fulfill(json={"state": "done"})
    expect(page.locator(".notice.job")).to_have_count(0)
    forms[0][0].fulfill(response=forms[0][1])
    expect(lecturer.solution.locator(".answer mfrac").last).to_have_text("18153187")


def test_tab_goes_from_field_to_field_and_adds_a_row_at_the_end(lecturer):
    page = lecturer.page
    lecturer.open({"t.csv": "Sky,Wind,Go\nsun,weak,yes\nrain,strong,no\n"})
    page.get_by_label("Name of column 1").select_text()
    for text in ["The sky", "A gale", "Go on", "a", "b c", "no", "d", "e", "yes", "f", "g", "no"]:
        page.keyboard.type(text)
        page.keyboard.press("Tab")
    assert lecturer.problem()["table"] == "The sky,A gale,Go on\na,b c,no\nd,e,yes\nf,g,no\n,,\n"
    page.keyboard.press("Shift+Tab")
    expect(page.get_by_label("Go on, 3", exact=True)).to_be_focused()
    for _ in range(4):
        page.keyboard.press("Tab")
    expect(page.locator("#add-row")).to_be_focused()
    page.get_by_label("Name of column 2").press("Alt+ArrowDown")
    expect(page.locator("select.kind").nth(1)).to_be_focused()
    page.get_by_label("The sky, 1", exact=True).press("Escape")
    expect(page.locator("#add-row")).to_be_focused()


def test_a_key_removes_and_the_notice_says_what_went_and_undoes_it(lecturer):
    page, notices = lecturer.page, lecturer.page.locator("#notices")
    lecturer.start("risk")
    page.get_by_label("Name of class 1").press("Tab")
    expect(page.get_by_label("Name of class 2")).to_be_focused()
    page.keyboard.press("Alt+Shift+Delete")
    expect(notices).to_contain_text("Removed healthy.")
    assert "healthy" not in lecturer.problem()["classes"]
    notices.get_by_role("button", name="Undo").click()
    assert lecturer.problem() == content("risk")
    expect(notices).to_be_empty()


def test_the_notice_that_priors_are_set_aside_goes_when_they_are_back(lecturer):
    page = lecturer.page
    problem = 'target = "Go"\ntable = "Sky,Go\\nsun,yes\\nrain,no"\n[classes.yes]\nprior = 0.3\n'
    lecturer.open({"p.toml": problem})
    page.locator("#table-choices select").select_option("Sky")
    expect(page.locator("#notices")).to_contain_text("set aside")
    lecturer.settle()
    page.locator("#table-choices select").select_option("Go")
    expect(page.locator("#notices")).to_be_empty()
