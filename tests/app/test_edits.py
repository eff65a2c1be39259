"""Opening tables, edits and the places of errors, with no browser."""

import re
import tomllib
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from support import AWKWARD, EXAMPLES, content
from workbench import edited

import nbexplain
from nbexplain.app.editing.edit import Edit
from nbexplain.app.editing.toml_writer import rewrite_toml
from nbexplain.app.phrases import AppPhrases
from nbexplain.app.project import write_file
from nbexplain.app.tasks import edits, live_solution, one_student, uploaded_problems
from nbexplain.app.uploads import Upload, read_as_uploads
from nbexplain.base.toml_file import parse_toml

CASES = sorted((Path(__file__).parent.parent / "cases").glob("*.toml"))


def opened(context, text):
    uploaded_problems.start_from(context, [Upload("t.csv", text.encode())])
    return tomllib.loads(context.project.problem_text)


@pytest.mark.parametrize(
    ("text", "table"),
    [
        ("x;y;c\n1,5;2,5;a\n2,5;3,5;b\n", "x;y;c\n1,5;2,5;a\n2,5;3,5;b\n"),
        ("Weather, 2024\n\nx\ty\tc\nu\tv\ta\nw\tv\tb\n", "x,y,c\nu,v,a\nw,v,b\n"),
        ("text\tc\nbuy, buy, buy\tspam\nhi, you\tham\n", 'text,c\n"buy, buy, buy",spam\n"hi, you",ham\n'),
        (",x,c\n0,u,a\n1,v,b\n", "x,c\nu,a\nv,b\n"),
        ("Some prose.\n\n| x | c |\n|---|---|\n| u | a |\n| v | b |\n", "x,c\nu,a\nv,b\n"),
    ],
)
def test_a_table_is_found_with_no_class_column_named(context, text, table):
    problem = opened(context, text)
    assert (problem["table"], problem["target"]) == (table, "c")


def test_a_ragged_row_is_an_error_and_never_the_start_of_another_table(context):
    with pytest.raises(nbexplain.InputError, match="line 3: the number of cells is 4"):
        opened(context, "x,y,c\nu,v,a\nu,v,w,b\nu,w,a\nv,v,b\n")


def test_what_an_arff_header_declares_is_kept(context):
    arff = "@relation r\n@attribute x {u,v,w}\n@attribute n numeric\n@attribute c {a,b}\n@data\n"
    opened(context, arff + "u,1,a\nu,2,a\nv,1,b\nv,3,b\n")
    solution = nbexplain.solve(context.project.problem, alpha=1)
    assert str(solution.steps["likelihood.a.x"]) == "3/5" and "mean.b.n" in solution.steps


def test_an_id_is_left_out_of_every_row_that_becomes_the_query(context):
    rows = "".join(f"D{day},{'uv'[day % 2]},{'ab'[day % 3 > 0]}\n" for day in range(14))
    assert opened(context, "Day,x,c\n" + rows)["query"] == {"x": "u"}
    edits.save(context, [Edit("query_row", row=1)])
    assert tomllib.loads(context.project.problem_text)["query"] == {"x": "v"}


def test_the_command_gathers_the_files_that_a_problem_names_within_its_folder(tmp_path):
    texts = {"in/sheet.toml": "[[items]]\nfile = 'sub/p.toml'\n[[items]]\nfile = '../out.toml'", "out.toml": ""}
    for name, text in (texts | {"in/sub/p.toml": "data = 't.csv'", "in/sub/t.csv": "", "in/other.csv": ""}).items():
        write_file(tmp_path / name, text)
    assert [upload.name for upload in read_as_uploads(tmp_path / "in/sheet.toml")] == [
        "sheet.toml",
        "sub/p.toml",
        "sub/t.csv",
    ]


@pytest.mark.parametrize("starter", EXAMPLES)
def test_an_edit_changes_nothing_else_in_a_starter(context, starter):
    before = EXAMPLES[starter].read_text(encoding="utf-8")
    after = edited(context, starter, Edit("set_key", ("author",), "Ada"))
    assert after == content(starter, author="Ada")
    assert [line for line in before.splitlines() if line not in context.project.problem_text] == []
    live_solution.solve(context)
    assert context.project.load(live_solution.SolutionPreview).fault is None


def test_every_case_keeps_its_keys_when_it_joins_an_assignment(context):
    for path in CASES:
        with suppress(tomllib.TOMLDecodeError):
            before = tomllib.loads(text := path.read_text(encoding="utf-8"))
        write_file(context.project.problem, text)
        if not edits.save(context, [Edit("add_item", name="text")]).refusals:
            after = tomllib.loads(context.project.problem_text)
            assert after["items"].pop() == {"text": "Show your working."}
            assert before == (after if "items" in before else after.pop("items")[0] | after), path.name


TEXTS = st.sampled_from([*AWKWARD, "'''", "a\n'", '"""', "\\", "\t\x07"]) | st.text(max_size=6)


@given(st.sampled_from(["tennis", "risk", "hoja"]), TEXTS, TEXTS)
@example("tennis", "a\b", '\f"\\')
def test_any_text_is_written_so_that_the_library_reads_it_back(starter, key, value):
    text = EXAMPLES[starter].read_text(encoding="utf-8")
    wanted = parse_toml(text, "") | {"text": value, "query": {key: [value]}, "classes": {key: {"prior": value}}}
    assert parse_toml(rewrite_toml(text, wanted), "") == wanted


def test_a_new_name_is_followed_wherever_the_old_one_was(context):
    problem = edited(context, "exam", Edit("rename_column", value="Sky", column=0))
    assert "likelihood.*.Sky" in problem["marking"]["steps"] and problem["query"]["Sky"] == "Sunny"
    problem = edited(context, "risk", Edit("rename_class", name="ill", value="sick"))
    assert list(problem["classes"]) == ["sick", "healthy"] and problem["loss"]["wait"].keys() == {"sick", "healthy"}
    problem = edited(context, "assignment", Edit("rename_class", ("items", 1), name="smoke", value="fire"))
    assert "{prior.fire:%}" in problem["items"][1]["text"]


def test_an_edit_that_is_sent_again_is_made_once_and_a_run_of_typing_is_undone_at_once(context):
    assert edited(context, "tennis", *[Edit("remove_row", id="7")] * 2)["table"].count("\n") == 14
    typing = [Edit("set_key", ("title",), title) for title in ("A", "Ab", "Abc")]
    assert edited(context, "tennis", *typing, Edit("undo")) == content("tennis")


@pytest.mark.parametrize(
    ("starter", "path", "value", "anchor"),
    [
        ("tennis", ("conventions", "alpha"), "-1", "conventions/alpha"),
        ("tennis", ("query", "Wind"), "Gale", "query/wind"),
        ("tennis", ("text",), r"$\input{x}$", "text"),
        ("tennis", ("digits",), "99", "digits"),
        ("tennis", ("ask",), "nothing", "ask"),
        ("parts", ("parts", "c", "conventions", "alpha"), "one", "parts/c/conventions/alpha"),
        ("parts", ("parts", "b", "query", "Size"), "huge", "parts/b/query/size"),
        ("risk", ("loss", "wait", "ill"), "much", "loss/wait/ill"),
        ("risk", ("classes", "ill", "prior"), "0.5", "prior"),
        (
            "assignment",
            ("items", 3, "classes", "hen", "gaussians", "Weight", "sd"),
            "x",
            "items/3/classes/hen/gaussians/weight/sd",
        ),
    ],
)
def test_an_error_names_its_field(context, starter, path, value, anchor):
    edited(context, starter, Edit("set_key", path, value))
    live_solution.solve(context)
    assert anchor in context.project.load(live_solution.SolutionPreview).fault.anchors[:2]


def test_a_renamed_value_or_feature_keeps_its_place(context):
    figures = "likelihoods = { Test = { yes = 0.8, no = 0.2 }, Cough = { dry = 0.5, wet = 0.5 } }"
    write_file(context.project.problem, f"[classes.Ill] # the rare one\n{figures}\n[classes.Well]\n{figures}\n")
    value = Edit("rename_value", name="Test", label="yes", value="+")
    edits.save(context, [value, Edit("rename_feature", name="Test", value="Swab")])
    stated = tomllib.loads(context.project.problem_text)["classes"]["Ill"]["likelihoods"]
    assert list(stated) == ["Swab", "Cough"]
    assert list(stated["Swab"].items()) == [("+", 0.8), ("no", 0.2)]
    assert "# the rare one" in context.project.problem_text


@pytest.mark.parametrize(("last", "target"), [("1,5 2 3,5 4 5 6,25", "Passed"), ("1 2 3 1 2 3", "Last")])
def test_a_last_column_of_measurements_is_not_taken_for_the_class(context, last, target):
    rows = zip("abcabc", "ynynyn", last.split(), strict=True)
    assert opened(context, "Group\tPassed\tLast\n" + "\n".join(map("\t".join, rows)))["target"] == target


def test_another_page_tells_a_fault_as_the_form_does(context):
    items = '[[items]]\ntext = "Show your working."\n[[items]]\nclasses = { Ill = { prior = 1.3 }, Well = {} }\n'
    write_file(context.project.problem, items)
    one_student.check(context)
    assert context.project.load(one_student.CheckedAnswers).fault == "Problem 1. A prior must lie from 0 to 1."


INTERNAL_NAME = re.compile(
    r"\b(kind|prior|points|bins|parts|evidence|gaussian|categorical|sd|alpha)\b|\w_\w|\.\*|[a-z]\.[A-Z]"
)


@pytest.mark.parametrize(
    ("starter", "edit"),
    [
        ("humedad", Edit("choose_kind", name="Humedad")),
        ("humedad", Edit("choose_kind", name="Humedad", value="multinomial")),
        ("humedad", Edit("set_key", ("features", "Humedad", "bins"), "80; 70", "numbers")),
        ("humedad", Edit("set_key", ("conventions", "variance_floor"), "0", "number")),
        ("tenis", Edit("ask", name="likelihood.Quizá.Clima", value=True)),
        ("tenis", Edit("set_key", ("conventions", "alpha"), "-1", "number")),
        ("apartados", Edit("rename", ("parts", "a"), "a b")),
        ("apartados", Edit("set_key", ("parts", "a", "points"), "-1", "number")),
        ("meningitis", Edit("set_key", ("evidence",))),
        ("meningitis", Edit("set_prior", ("classes", "Meningitis", "prior"), "2", "number")),
    ],
)
def test_no_internal_name_is_in_a_spanish_error_or_note(context, starter, edit):
    edited(context, starter, edit)
    live_solution.solve(replace(context, phrases=AppPhrases("es")))
    shown = context.project.load(live_solution.SolutionPreview)
    texts = [shown.fault.message, shown.fault.cause] if shown.fault else shown.warnings + shown.notes
    assert texts and list(filter(INTERNAL_NAME.search, texts)) == []
