"""Pages in Chromium. A test that takes the fixture `visit` is marked needs("chromium")."""

import shutil
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import sync_playwright

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True}
DESKTOP = {"viewport": {"width": 1280, "height": 720}}


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        flags = ["--disable-gpu", "--disable-quic"]
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a file, or a page's text. The page may ask for nothing more, and raise no error."""
    pages, events = [], []

    def opened(source, device=PHONE, **settings):
        path = source
        if not isinstance(source, Path):
            path = tmp_path / f"page-{len(pages)}.html"
            path.write_text(source, encoding="utf-8")
        page = browser.new_page(**device, **settings)
        pages.append(page)
        page.on("request", lambda request: request.url.startswith(("file:", "data:")) or events.append(request.url))
        page.on("pageerror", lambda error: events.append(error))
        page.goto(path.resolve().as_uri())
        return page

    yield opened
    for page in pages:
        page.close()
    assert events == []


def violations(page):
    """What axe-core finds under its default rules and WCAG 2.2's size of targets, as {rule: elements}."""
    options = {"resultTypes": ["violations"], "rules": {"target-size": {"enabled": True}}}
    found = Axe().run(page, options=options).response["violations"]
    return {rule["id"]: [node["html"][:200] for node in rule["nodes"]] for rule in found}


def overflow(page):
    """The text of what runs off the screen or out of its equation."""
    return page.evaluate(
        """[document.documentElement, ...document.querySelectorAll(".equation")]
        .filter((box) => box.scrollWidth > box.clientWidth + 1).map((box) => box.innerText.slice(0, 80))"""
    )


def settle(page):
    """Wait for the frame in which scrolling and resizing are heard."""
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")


def swipe(page, pixels):
    """Scroll down with a finger, along the left edge."""
    touch = page.context.new_cdp_session(page)
    touch.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [{"x": 4, "y": 370}]})
    for moved in [*range(0, pixels, 10), pixels]:
        touch.send("Input.dispatchTouchEvent", {"type": "touchMove", "touchPoints": [{"x": 4, "y": 370 - moved}]})
    page.wait_for_timeout(200)  # a finger that rests before it lifts flings nothing
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    settle(page)
