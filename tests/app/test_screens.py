"""Every screen is clean under axe and fits its window, in both languages."""

import re
from importlib.resources import files

import pytest
from browsing import DESKTOP, PHONE, overflow, violations
from support import EXAMPLES
from workbench import payloads, zipped

from nbexplain.phrases import every_phrase

pytestmark = pytest.mark.needs("chromium")

RESPONSES = "student,1.prediction,2.c\nana,no idea,Because\n"


@pytest.mark.parametrize(
    ("device", "locale", "starter"), [(DESKTOP, "en", "assignment"), (PHONE, "es-CL", "hoja")], ids=["desktop", "phone"]
)
def test_screens(arriving, app, device, locale, starter):
    lecturer = arriving(app, device, locale)
    page, found = lecturer.page, {}
    sheet = EXAMPLES[starter].read_text(encoding="utf-8") + '[marking]\nsteps = ["1.prediction", "2.c"]\n'
    given = zipped({"sheet.toml": sheet, "responses/class.csv": RESPONSES})
    page.locator("[type=file]").set_input_files(payloads({"all.zip": given}))
    lecturer.arrive()
    work = lecturer.work
    screens = ["write?item=1", "write?item=2", "export?kind=step", "student", "exam", "class?view=columns", "review"]
    for address in [*(f"{work}/{name}" for name in screens), app.origin]:
        page.goto(address)
        lecturer.settle()
        page.evaluate("document.querySelectorAll('details').forEach((details) => (details.open = true))")
        assert page.get_attribute("html", "lang") == locale[:2]
        assert not page.locator(".bad:visible").all_inner_texts()
        found[address] = violations(page) or overflow(page)
    assert {address: faults for address, faults in found.items() if faults} == {}


def test_the_language_is_chosen_once(lecturer):
    lecturer.click("Español", "link")
    lecturer.start("tennis")
    assert lecturer.page.get_by_role("link", name="Redactar").is_visible()


def test_every_phrase_that_a_template_names_is_there():
    folder = files("nbexplain.templates") / "app"
    named = {
        key for path in folder.rglob("*.j2") for key in re.findall(r"\bt\(.([\w.]+).[,)]", path.read_text("utf-8"))
    }
    phrases = {key.removesuffix(".other") for key in every_phrase("en")}
    assert len(named) > 150
    assert {key for key in named if f"app.{key}" not in phrases} == set()


def test_each_reworded_message_stands_for_one_of_the_library_and_needs_no_other_details():
    phrases = every_phrase("en")
    for key in (key for key in phrases if key.startswith("app.instead.")):
        original = phrases[key.removeprefix("app.instead.")]
        assert set(re.findall(r"{\w+}", phrases[key])) <= set(re.findall(r"{\w+}", original)), key
