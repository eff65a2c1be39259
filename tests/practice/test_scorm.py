"""The package in a platform made of scorm-again, which npm installs."""

import io
import json
import os
import re
from functools import cache
from pathlib import Path
from xml.etree import ElementTree
from zipfile import ZipFile

import pytest
from browsing import DESKTOP
from playwright.sync_api import expect
from practising import Student
from support import EXAMPLES, content

import nbexplain

RUNTIME = Path(__file__).parents[2] / "node_modules/scorm-again/dist/scorm12.min.js"
SITE = "http://localhost/"  # whose requests Playwright answers itself
NAMES = {"": "http://www.imsproject.org/xsd/imscp_rootv1p1p2"}
# The lesson is two frames down, as in Moodle. scorm-again does not throw, so each call's error is noted.
PLATFORM = """<!DOCTYPE html><script src="runtime.js"></script><script>
window.API = new Scorm12API({ logLevel: 5 });
API.loadFromJSON(%s);
window.calls = [];
for (const name of ["LMSInitialize", "LMSGetValue", "LMSSetValue", "LMSCommit", "LMSFinish"]) {
  const original = API[name].bind(API);
  API[name] = (...given) => {
    const result = original(...given);
    calls.push([name, API.LMSGetLastError()]);
    return result;
  };
}
</script><iframe srcdoc='<iframe name="lesson" src="%s" width="1100" height="640"></iframe>' width="1200" height="680">
</iframe>"""


@cache
def tennis():
    return nbexplain.practice(EXAMPLES["tennis"], variants=2).render("scorm")


def start_of(archive):
    return ElementTree.fromstring(archive.read("imsmanifest.xml")).find("resources/resource", NAMES).get("href")


class Sitting(Student):
    def __init__(self, tab):
        super().__init__(tab.frame("lesson"))
        self.tab = tab

    @property
    def record(self):
        return json.loads(self.tab.evaluate("JSON.stringify(API.cmi)"))

    @property
    def standing(self):
        core = self.record["core"]
        return core["lesson_status"], core["score"]["raw"]

    def leave(self):
        """What a platform would keep for the next visit."""
        self.page.goto("about:blank")
        calls, record = self.tab.evaluate("calls"), self.record
        assert {error for _, error in calls} == {"0"}
        assert [name for name, _ in calls if name in ("LMSInitialize", "LMSFinish")] == ["LMSInitialize", "LMSFinish"]
        assert calls[-1][0] == "LMSFinish"
        assert record["core"]["exit"] == "suspend"
        assert re.fullmatch(r"\d\d:\d\d:\d\d", record["core"]["session_time"])
        assert len(record["suspend_data"].encode()) <= 4096
        kept = {name: record["core"][name] for name in ("lesson_status", "score")}
        return {"suspend_data": record["suspend_data"], "core": kept | {"entry": "resume"}}


@pytest.fixture
def launch(browser):
    """Each visit is from another computer, unless it is in a tab `beside` an earlier one."""
    if not RUNTIME.is_file():
        (pytest.fail if os.environ.get("NBEXPLAIN_NO_SKIPS") else pytest.skip)("scorm-again needs `npm install`")
    tabs, errors = [], []

    def launched(package, kept=None, beside=None):
        archive = ZipFile(io.BytesIO(package))
        served = {name: archive.read(name) for name in archive.namelist()}
        served |= {
            "": PLATFORM % (json.dumps({"cmi": kept or {}}), start_of(archive)),
            "runtime.js": RUNTIME.read_bytes(),
        }
        tabs.append(tab := (beside.tab.context if beside else browser.new_context(**DESKTOP)).new_page())
        tab.on("pageerror", lambda error: errors.append(error))

        def serve(route):
            name = route.request.url.removeprefix(SITE)
            route.fulfill(body=served.get(name, ""), content_type="text/javascript" if ".js" in name else "text/html")

        tab.route("**", serve)
        tab.goto(SITE)
        return Sitting(tab)

    yield launched
    for tab in tabs:
        tab.context.close()
    assert errors == []


def test_the_package_is_the_page_and_a_manifest():
    made = nbexplain.practice(content("tennis", title='R&D <\x01> "Sí"'), variants=1)
    archive = ZipFile(io.BytesIO(made.render("scorm")))
    manifest = ElementTree.fromstring(archive.read("imsmanifest.xml"))
    (item,), (resource,) = manifest.findall(".//item", NAMES), manifest.findall("resources/resource", NAMES)
    assert manifest.findtext("metadata/schemaversion", namespaces=NAMES) == "1.2"
    assert re.fullmatch(r'R&D <.*> "Sí"', item.findtext("title", namespaces=NAMES))
    assert item.get("identifierref") == resource.get("identifier")
    assert resource.get("type") == "webcontent"
    assert resource.get("{http://www.adlnet.org/xsd/adlcp_rootv1p2}scormtype") == "sco"
    assert archive.read(start_of(archive)).decode() == made.render()


@pytest.mark.needs("chromium")
def test_it_reports_score_and_completion_and_resumes(launch):
    student = launch(tennis())
    assert student.standing == ("incomplete", "")
    answers = student.work_it_out()
    student.give_up_until("Prior of Yes")
    for _ in range(3):
        student.answer(answers[student.title])
    student.box.fill("2×")
    assert student.standing == ("incomplete", "20")

    student = launch(tennis(), student.leave())
    assert (student.title, student.box.input_value()) == ("Likelihood of Humidity in class No", "2×")
    while student.card.count():
        student.answer(answers[student.title])
    assert student.standing == ("completed", "93.33")
    student.press(".another")
    table = student.table()

    student = launch(tennis(), student.leave())
    assert student.table() == table
    student.give_up_until()
    assert student.standing == ("completed", "93.33")
    assert student.page.evaluate("localStorage.length") == 0  # the next student may use this computer


@pytest.mark.needs("chromium")
def test_an_assignment_is_complete_with_its_last_problem_and_a_long_answer_does_not_lose_it(launch):
    package = nbexplain.practice(EXAMPLES["assignment"], variants=1).render("scorm")
    student = launch(package)
    student.answer("0.019")
    student.give_up_until()
    student.press(".next")
    student.give_up_until("Open question")
    student.answer("ñ" * 5000)
    assert student.standing == ("incomplete", "4.44")  # 0.4 of the 9 points that are not open

    student = launch(package, student.leave())
    student.press(".next")
    student.give_up_until()
    assert student.standing == ("completed", "4.44")


@pytest.mark.needs("chromium")
def test_progress_from_another_package_is_set_aside_and_its_score_is_not(launch):
    student = launch(nbexplain.practice(EXAMPLES["meningitis"], variants=1).render("scorm"))
    student.give_up()
    kept = student.leave()
    kept["core"] |= {"lesson_status": "completed", "score": {"raw": "80"}}
    student = launch(tennis(), kept)
    student.answer("5/14")
    assert student.title == "Prior of Yes"
    assert student.standing == ("completed", "80")


@pytest.mark.needs("chromium")
def test_a_tab_that_is_left_last_does_not_undo_what_another_has_done(launch):
    idle = launch(tennis())
    working = launch(tennis(), beside=idle)
    working.answer("0.36")
    expect(idle.card).to_contain_text("Step 2 of 15")
    working.leave()
    student = launch(tennis(), idle.leave())
    assert (student.text(".typed"), student.standing) == ("0.36", ("incomplete", "6.67"))
