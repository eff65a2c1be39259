import shutil
from random import Random

import pytest
from playwright.sync_api import sync_playwright
from support import AWKWARD, EXAMPLES, TENIS, awkward_problem, large_problem

import nbexplain

pytestmark = pytest.mark.needs("chromium")


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        flags = ["--disable-gpu", "--disable-quic"]
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)


@pytest.fixture
def opened(browser, tmp_path):
    """A solution's page on a phone. It may ask for nothing more, and raise no error."""
    page, events = browser.new_page(viewport={"width": 360, "height": 740}), []
    page.on("request", lambda request: request.url.startswith(("file:", "data:")) or events.append(request.url))
    page.on("pageerror", lambda error: events.append(error))

    def open_page(problem):
        nbexplain.solve(problem).save(tmp_path / "page.html")
        page.goto((tmp_path / "page.html").as_uri())
        return page

    yield open_page
    page.close()
    assert events == []


def lit(page):
    return [row.locator("td").first.inner_text() for row in page.locator("tr.lit").all()]


def test_pointing_at_a_fraction_lights_its_rows(opened):
    page = opened(TENIS)
    page.locator('[id="score.Sí"] [data-step="likelihood.Sí.Clima"]').hover()
    assert lit(page) == ["9", "11"]
    assert 0 <= page.locator("tr.lit").first.bounding_box()["y"] < 740
    page.locator("h1").hover()
    assert lit(page) == []


def test_tabbing_to_a_fraction_lights_its_rows(opened):
    page = opened(TENIS)
    page.keyboard.press("Tab")
    assert lit(page) == ["1", "2", "6", "8", "14"]


@pytest.mark.parametrize("name", [*EXAMPLES, "large"])
def test_nothing_runs_off_a_phone(opened, name):
    page = opened(EXAMPLES.get(name) or large_problem(Random(0)))
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert (
        page.evaluate(
            "[...document.querySelectorAll('.equation')].filter(e => e.scrollWidth > e.clientWidth + 1).length"
        )
        == 0
    )


def test_awkward_labels_stay_text(opened):
    page = opened(awkward_problem())
    assert set(AWKWARD) <= set(page.locator(".data td").all_inner_texts())
    assert page.locator("b").count() == 0


def test_pictures_have_a_text_alternative(opened):
    labels = [svg.get_attribute("aria-label") for svg in opened(EXAMPLES["humedad"]).locator("svg").all()]
    assert len(labels) == 3
    assert "86,2" in labels[0]
    assert "0,7685" in labels[1]
    assert "×1,84 → Sí" in labels[2]
