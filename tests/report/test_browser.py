import shutil
from pathlib import Path
from random import Random

import pytest
from browsing import DESKTOP, PHONE, overflow, settle, swipe, violations
from support import AWKWARD, EXAMPLES, TENIS, as_csv, awkward_problem, large_problem, replaced

import nbexplain

pytestmark = pytest.mark.needs("chromium")

CASES = Path(__file__).parents[1] / "cases"
RELEASED = Path(__file__).parents[1] / "stored" / "templates-1"
SHEET, LECTURE = CASES / "assignment-sheet.toml", CASES / "assignment-lecture.toml"
TWO_NINTHS = '[id="score.Sí"] [data-step="likelihood.Sí.Clima"]'
LONG_FORMULAS = r"""
In a line, $P(C) P(x_1 \mid C) P(x_2 \mid C) P(x_3 \mid C) P(x_4 \mid C) P(x_5 \mid C) P(x_6 \mid C) = a + b$:

$$P(C \mid X) = \frac{P(x_1 \mid C) P(x_2 \mid C) P(x_3 \mid C) P(x_4 \mid C) P(x_5 \mid C) P(C)}{P(X)} = -1 + 2$$

- In a list, $\sqrt{a + b + c + d + e + f + g + h + i + j + k + l + m + n + o + p + q + r + s}$.
"""


def html(problem, **options):
    return nbexplain.solve(problem).render("html", **options)


def lit(page):
    return [row.locator("td").first.inner_text() for row in page.locator("tr.lit").all()]


def floating(page):
    """The numbers of the rows that the floating table highlights, or None while there is none."""
    settle(page)
    if not page.locator(".counted").is_visible():
        return None
    return page.locator(".counted .match td:first-child").all_inner_texts()


def test_a_tap_lights_rows_again_after_scrolling(visit):
    page = visit(html(TENIS))
    page.tap(TWO_NINTHS)
    assert lit(page) == floating(page) == ["9", "11"]
    before = page.evaluate("scrollY")
    swipe(page, 60)
    assert page.evaluate("scrollY") > before
    assert lit(page) == floating(page) == ["9", "11"]
    page.tap(TWO_NINTHS)
    assert lit(page) == floating(page) == ["9", "11"]


def test_the_floating_table_closes_and_comes_back(visit):
    page = visit(html(TENIS))
    page.tap(TWO_NINTHS)
    assert page.get_by_role("status").inner_text() == "Se resaltan las filas que cuenta esta fracción."
    page.get_by_role("button", name="Cerrar").tap()
    assert (lit(page), floating(page)) == ([], None)
    page.tap(TWO_NINTHS)
    assert floating(page) == ["9", "11"]
    page.locator(".reason").last.tap()
    assert (lit(page), floating(page)) == ([], None)


def test_taps_do_not_pass_through_the_floating_table(visit):
    page = visit(html(TENIS))
    page.locator('[data-step="likelihood.Sí.Clima"]').first.evaluate("e => e.scrollIntoView({block: 'start'})")
    page.locator('[data-step="likelihood.Sí.Clima"]').first.tap()
    table = page.locator(".counted table").bounding_box()
    for down in range(5, int(table["height"]), 30):
        for across in range(5, int(table["width"]), 40):
            page.touchscreen.tap(table["x"] + across, table["y"] + down)
            assert page.evaluate("document.activeElement.closest('.counted') !== null")
    assert lit(page) == floating(page) == ["9", "11"]


@pytest.mark.parametrize("block", ["start", "center", "end"])
def test_the_floating_table_never_covers_its_fraction(visit, block):
    page = visit(html(TENIS), {**PHONE, "viewport": {"width": 360, "height": 480}})
    page.tap(TWO_NINTHS)
    page.locator(TWO_NINTHS).evaluate("(e, block) => e.scrollIntoView({block})", block)
    assert floating(page) == ["9", "11"]
    fraction, panel = (page.locator(selector).bounding_box() for selector in (TWO_NINTHS, ".counted"))
    assert fraction["y"] + fraction["height"] <= panel["y"] or panel["y"] + panel["height"] <= fraction["y"]
    assert page.locator(".counted tbody tr:visible").count() == 2  # all 14 have no room


@pytest.mark.parametrize(
    ("language", "hint", "none"),
    [("en", "Tap a", "No row of the table matches."), ("es", "Toca o", "Ninguna fila de la tabla coincide.")],
)
def test_a_count_of_zero_says_so(visit, language, hint, none):
    page = visit(nbexplain.solve(TENIS, {"Clima": "Cubierto"}).render("html", language=language, detail="brief"))
    assert page.locator(".hint").inner_text().startswith(hint)
    page.locator('[data-step="likelihood.No.Clima"]').first.tap()
    assert lit(page) == floating(page) == []
    assert page.get_by_role("status").inner_text() == none


@pytest.mark.parametrize("problem", [TENIS, SHEET])
def test_fractions_are_big_enough_to_tap(visit, problem):
    boxes = [fraction.bounding_box() for fraction in visit(html(problem)).locator(".countable").all()]
    assert len(boxes) > 10
    assert min(min(box["width"], box["height"]) for box in boxes) >= 24  # WCAG 2.2, criterion 2.5.8


def test_pointing_at_a_fraction_lights_its_rows(visit):
    page = visit(html(TENIS), DESKTOP)
    page.hover(TWO_NINTHS)
    assert lit(page) == floating(page) == ["9", "11"]
    page.hover("h1")
    assert (lit(page), floating(page)) == ([], None)


def test_the_keyboard_lights_closes_and_lights_again(visit):
    page = visit(html(TENIS), DESKTOP)
    settle(page)
    page.keyboard.press("Tab")
    assert lit(page) == ["1", "2", "6", "8", "14"]
    page.focus(TWO_NINTHS)
    assert floating(page) == ["9", "11"]
    page.keyboard.press("Escape")
    assert (lit(page), floating(page)) == ([], None)
    page.keyboard.press("Enter")
    assert floating(page) == ["9", "11"]


def test_a_resting_mouse_leaves_the_keyboard_its_rows(visit):
    page = visit(html(TENIS), DESKTOP)
    page.locator(".countable").first.hover()
    for fraction in page.locator(".countable").all():
        page.keyboard.press("Tab")
        settle(page)
        rows = fraction.get_attribute("data-rows").split()
        assert lit(page) == [str(int(row) + 1) for row in rows]


def test_a_fraction_lights_only_its_own_exercise(visit):
    page = visit(html(LECTURE))
    tables = page.locator("section:has(.data)").all()
    assert len(tables) == page.locator(".hint").count() == 3
    for section in tables:
        selector = f'section[data-item="{section.get_attribute("data-item")}"]'
        page.keyboard.press("Escape")
        page.locator(f'{selector} .countable:not([data-rows=""])').first.tap()
        assert page.locator(".lit").count() == page.locator(f"{selector} .lit").count() > 0


def test_fragments_share_a_page(visit):
    fragments = (html(TENIS, fragment=True, language=language) for language in ("es", "en"))
    page = visit(f'<!DOCTYPE html><meta charset="utf-8"><div style="contain: paint">{"".join(fragments)}</div>')
    first, second = page.locator(".nbexplain").all()
    first.locator(TWO_NINTHS).tap()
    assert (lit(first), lit(second)) == (["9", "11"], [])
    page.keyboard.press("Escape")
    second.locator(TWO_NINTHS).tap()
    assert (lit(first), lit(second)) == ([], ["9", "11"])
    page.get_by_role("button", name="Close").tap()
    assert lit(page) == []


def test_without_scripts_a_page_promises_nothing(visit):
    text = visit(html(TENIS), java_script_enabled=False).inner_text("body")
    assert "0,6603" in text
    assert "Toca" not in text
    assert "Ninguna fila" not in text


@pytest.mark.parametrize("name", ["blocks.j2", "document.j2", "fragment.j2", "highlight.js", "style.css", "*"])
def test_released_templates_work_with_ours(visit, tmp_path, name):
    (tmp_path / "own" / "html").mkdir(parents=True)
    for path in (RELEASED / "html").glob(name):
        shutil.copy(path, tmp_path / "own" / "html")
    page = visit(html(TENIS, templates=tmp_path / "own"), DESKTOP)
    page.hover(TWO_NINTHS)
    assert lit(page) == ["9", "11"]
    assert "GaussianNB" in visit(html(LECTURE, templates=tmp_path / "own")).inner_text("body")


@pytest.mark.parametrize("name", [*EXAMPLES, "large"])
def test_nothing_runs_off_a_phone(visit, name):
    assert overflow(visit(html(EXAMPLES.get(name) or large_problem(Random(0))))) == []


def test_a_long_formula_wraps_or_scrolls_and_loses_nothing(visit):
    page = visit(html({"items": [{"text": LONG_FORMULAS}, {"file": str(TENIS)}]}))
    assert overflow(page) == []
    assert page.locator(".wide").count() == 2
    assert "".join(page.locator(".centred").inner_text().split()).endswith("=−1+2")
    assert violations(page) == {}


PAGES = {
    "full": lambda: html(TENIS),
    "pictures": lambda: html(EXAMPLES["humedad"], language="en"),
    "brief": lambda: html(TENIS, detail="brief"),
    "blank": lambda: html(TENIS, blank=True),
    "only": lambda: html(TENIS, only="score.*"),
    "parts": lambda: html(CASES / "parts-tenis.toml", detail="full"),
    "questions": lambda: html(SHEET, questions=True),
    "blank sheet": lambda: html(SHEET, blank=True),
    "sheet": lambda: html(SHEET),
    "lecture": lambda: html(LECTURE, detail="full"),
    "compare": lambda: nbexplain.compare(TENIS).render("html"),
    "check": lambda: nbexplain.solve(TENIS).check({"score.Sí": "16/729", "prior.No": "5/14"}).render("html"),
}


@pytest.mark.parametrize("kind", PAGES)
def test_each_kind_of_page_is_accessible_on_a_phone(visit, kind):
    page = visit(PAGES[kind]())
    assert overflow(page) == []
    assert violations(page) == {}


@pytest.mark.parametrize("device", [PHONE, DESKTOP], ids=["phone", "desktop"])
def test_the_floating_table_is_accessible(visit, device):
    page = visit(html(TENIS), device)
    page.focus(TWO_NINTHS)
    assert floating(page) == ["9", "11"]
    assert violations(page) == {}


def test_the_pages_of_a_graded_class_are_accessible(visit, run):
    rows = [["student", "score.Sí", "posterior.Sí"], ["ana", "8/567", "0,34"], ["ben", "16/729", "no sé"]]
    Path("class.csv").write_text(as_csv(rows), encoding="utf-8")
    run("grade", TENIS, "class.csv", "-o", "out")
    for name in ("summary.html", "feedback/ben.html"):
        page = visit(Path("out", name))
        assert overflow(page) == []
        assert violations(page) == {}


def test_axe_finds_a_fault(visit):
    assert "html-has-lang" in violations(visit(replaced(html(TENIS), '<html lang="es">', "<html>")))


def test_awkward_labels_stay_text(visit):
    page = visit(html(awkward_problem()))
    page.locator('.countable:not([data-rows=""])').last.tap()
    for table in (".data", ".counted"):
        assert set(AWKWARD) <= set(page.locator(f"{table} td").all_text_contents())
    assert page.locator("b").count() == 0


def test_pictures_have_a_text_alternative(visit):
    labels = [svg.get_attribute("aria-label") for svg in visit(html(EXAMPLES["humedad"])).locator("svg").all()]
    assert len(labels) == 3
    assert "86,2" in labels[0]
    assert "0,7685" in labels[1]
    assert "×1,84 → Sí" in labels[2]
