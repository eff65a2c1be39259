"""The further questions in the app. Figures are the starters' own, or are worked by hand in the comments."""

import re
import tomllib

import pytest
from playwright.sync_api import expect
from support import EXAMPLES, content, replaced
from workbench import edited, payloads

import nbexplain
from nbexplain.app.editing.edit import Edit
from nbexplain.app.editing.patterns import FURTHER, pattern_label
from nbexplain.app.phrases import AppPhrases
from nbexplain.app.tasks import edits, exam_papers, exports, live_solution, one_student, uploaded_problems
from nbexplain.app.uploads import Upload

TEST_ROWS = "Outlook,Temperature,Humidity,Wind,Play\nOvercast,?,?,Weak,Yes\nSunny,?,?,Strong,Yes\n"  # Yes, then No


def test_each_further_pattern_has_a_label():
    assert all(AppPhrases("en").has(f"ask.{pattern}") for patterns in FURTHER.values() for pattern in patterns)
    assert pattern_label("bayes_factor.bent.fair", AppPhrases("en")) == "Bayes factors (bent, fair)"


@pytest.mark.parametrize(
    ("starter", "name", "typed"),
    [
        ("odds", "odds.bent", "27:32"),  # 1/4 · (3/2)³
        ("dependence", "b.independent.wet", "no"),  # 4/6 against 4/6 · 5/6
        ("evaluation", "predicted.1", "Yes"),  # 3·3·4·7·9/(12·12·11·11) against 3·2·4·2·4/(7·7·6·6)
        ("error", "error", "0.1538"),
        ("unknowns", "posterior.fake", "2^k/(2^k + n - 1)"),
        ("boundaries", "boundary.1", "1/7"),  # 0.9p = 0.15(1 − p)
    ],
)
def test_a_starter_is_marked_and_exported(context, starter, name, typed):
    edited(context, starter, Edit("answer", name=name, value=typed))
    one_student.check(context)
    questions = context.project.load(one_student.CheckedAnswers).questions
    assert [question.verdict for question in questions if question.verdict] == ["correct"]
    exports.preview(context, exports.ExportOptions("step", step=name))
    shown = context.project.load(exports.Preview)
    assert (shown.fault, shown.step) == ("", name) and shown.latex


@pytest.mark.parametrize(
    ("starter", "edit", "anchor", "message"),
    [
        ("tennis", Edit("ask", name="accuracy", value=True), "evaluate", "Accuracy. Choose the rows"),
        ("tennis", Edit("ask", name="boundaries", value=True), "unknowns", "How many boundaries. A boundary needs"),
        ("tennis", Edit("ask", name="bayes_risk", value=True), "loss", "A risk needs the costs"),
        ("parts", Edit("ask", ("parts", "b"), True, name="f1.*"), "parts/b/evaluate", "F1. Choose the rows"),
        ("risk", Edit("ask", name="joint", value=True), "ask/dependence", "Counted joint of the query. This is"),
        ("boundaries", Edit("set_key", ("unknowns", "p", "to"), "x"), "unknowns/p/to", '"x" is not a number'),
        (
            "dependence",
            Edit("join", ("parts", "d", "features", "Weather"), name="Air"),
            "parts/d/features/weather",
            "Tick",
        ),
        (
            "evaluation",
            Edit("fill", ("evaluate", "table"), TEST_ROWS + "a,b,c,d,e,f"),
            "evaluate/table",
            "Test table, line 4",
        ),
    ],
)
def test_an_error_says_which_question_lacks_what(context, starter, edit, anchor, message):
    edited(context, starter, edit)
    live_solution.solve(context)
    fault = context.project.load(live_solution.SolutionPreview).fault
    assert anchor in fault.anchors and fault.message.startswith(message), fault


def test_a_test_table_in_a_file_follows_its_problem_and_its_columns_names(context):
    problem = replaced(EXAMPLES["evaluation"].read_text(encoding="utf-8"), '"leave-one-out"', '{ data = "t.csv" }')
    given = {"sheet.toml": "[[items]]\nfile = 'sub/p.toml'", "sub/p.toml": problem, "sub/t.csv": TEST_ROWS}
    uploaded_problems.start_from(context, [Upload(name, text.encode()) for name, text in given.items()])
    exam_papers.make(context, exam_papers.ExamRequest(1))
    assert str(nbexplain.solve(context.project.variants[0]).steps["1.accuracy"]) == "1/2"
    edits.save(context, [Edit("take_in", ("items", 0)), Edit("rename_column", ("items", 0), "Sky")])
    assert tomllib.loads(context.project.problem_text)["items"][0]["evaluate"] == {
        "table": replaced(TEST_ROWS, "Outlook", "Sky")
    }


def test_a_joint_feature_follows_its_columns(context):
    problem = edited(context, "dependence", Edit("rename_column", value="Cloud"))
    assert problem["parts"]["d"]["features"] == {"Weather": {"joint": ["Cloud", "Air"]}}
    assert edited(context, "dependence", Edit("remove_column"))["parts"]["d"] == {"ask": ["posterior.wet"]}


def test_a_test_table_starts_as_a_sample_and_leaves_nothing_behind(context):
    sample = edited(context, "boundaries", Edit("evaluate", value="test"))["evaluate"]
    assert sample == {"table": "Test,Patient\npositive,ill\npositive,healthy\n"}
    assert edited(context, "risk", Edit("evaluate", value="test"), Edit("evaluate")) == content("risk")


@pytest.mark.needs("chromium")
def test_they_are_asked_with_no_toml(lecturer):
    page = lecturer.page
    lecturer.start("tennis")
    page.get_by_text("Further questions:").click()
    page.get_by_role("checkbox", name="Posterior odds").check()
    expect(lecturer.solution).to_contain_text(re.compile(r"243\D?125"))

    lecturer.field("Rows to classify").select_option("A test table")
    page.get_by_label("Take it from a file").set_input_files(payloads({"t.csv": TEST_ROWS}))
    expect(lecturer.field("Test table")).to_have_value(TEST_ROWS)
    assert lecturer.problem()["ask"] == ["odds.*", "confusion.*", "accuracy"]
    lecturer.field("Rows to classify").select_option("None")

    lecturer.click("+ Model columns together")
    page.get_by_role("group", name="Group 1").get_by_label("Wind").check()
    assert lecturer.problem()["features"] == {"Group 1": {"joint": ["Outlook", "Temperature", "Wind"]}}
    expect(lecturer.field("Wind")).to_have_value("Weak")
    lecturer.click("Remove Group 1")

    page.get_by_role("checkbox", name="Where the answer changes").check()
    expect(page.locator("#unknowns #fault-cause")).to_contain_text("needs one unknown")
    lecturer.click("+ Unknown")
    page.get_by_text("More conventions", exact=True).click()
    lecturer.field("Prior of Yes").fill("p")
    expect(lecturer.solution.locator(".answer").last).to_contain_text("p<0.7777")  # 48/625·(1 − p) = 16/729·p
