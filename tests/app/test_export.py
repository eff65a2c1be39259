"""Export, in a browser."""

import io
import zipfile

import pypdfium2
import pytest
from playwright.sync_api import expect
from support import EXAMPLES

import nbexplain

pytestmark = pytest.mark.needs("chromium")


def text_of(pdf):
    return " ".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(pdf))


def choose(lecturer, kind):
    lecturer.page.get_by_role("radio", name=kind).check()
    expect(lecturer.page.get_by_role("heading", name=kind)).to_be_visible()
    lecturer.settle()


def test_each_document_has_a_preview_and_its_downloads(lecturer):
    page = lecturer.page
    lecturer.start("tennis")
    page.get_by_role("link", name="Slides and handouts").click()
    expect(page.get_by_role("img", name="Page 1 of")).to_have_js_property("naturalWidth", 1100)
    assert "243" in text_of(lecturer.download("Download PDF"))

    choose(lecturer, "Questions")
    expect(page.get_by_role("img", name="Page 1 of 1")).to_be_visible()
    questions = text_of(lecturer.download("Download PDF"))
    assert "Overcast" in questions and "243" not in questions

    solution = nbexplain.solve(EXAMPLES["tennis"])
    choose(lecturer, "Brief solution")
    assert lecturer.download("Download LaTeX").decode() == solution.render("latex", detail="brief")
    choose(lecturer, "Full solution")
    assert b"243" in zipfile.ZipFile(io.BytesIO(lecturer.download("Download Word"))).read("word/document.xml")


def test_the_practice_page_works_in_its_preview(lecturer):
    lecturer.start("tennis")
    lecturer.go("export?kind=practice&variants=2")
    preview = lecturer.page.frame_locator("iframe").locator("body")
    preview.get_by_role("textbox").fill("5/14")
    preview.get_by_role("textbox").press("Enter")
    expect(preview).to_contain_text("1 of 15 points")
    expect(preview.get_by_text("keep your progress")).to_be_hidden()
    page = nbexplain.practice(EXAMPLES["tennis"], variants=2).render()
    assert lecturer.download("Download Web page").decode() == page
    assert "imsmanifest.xml" in zipfile.ZipFile(io.BytesIO(lecturer.download("Download SCORM package"))).namelist()


def test_a_step_is_copied_as_latex_and_as_a_picture(lecturer):
    page = lecturer.page
    lecturer.start("tennis")
    lecturer.go("export?kind=step")
    lecturer.field("Step").select_option("score.Yes")
    expect(page.get_by_role("img", name="Score of Yes")).to_be_visible()
    lecturer.click("Copy the LaTeX")
    expect(page.get_by_text("Copied.")).to_be_visible()
    assert r"\frac{8}{567}" in page.evaluate("navigator.clipboard.readText()")
    lecturer.click("Close")
    lecturer.click("Copy the picture")
    expect(page.get_by_text("Copied.")).to_be_visible()
    assert page.evaluate("navigator.clipboard.read().then(([item]) => item.types)") == ["image/png"]
