"""What the app makes of pasted cells, and what becomes of its own samples."""

import io

import openpyxl
import pytest
from support import content
from workbench import Page, after, edited

import nbexplain
from nbexplain.app.editing.edit import Edit
from nbexplain.app.tasks import live_solution, uploaded_problems
from nbexplain.app.uploads import PASTED, Upload

MESSAGES = [
    ("win money now", "spam"),
    ("win a prize", "spam"),
    ("money, money, money", "spam"),
    ("lunch at noon", "ham"),
    ("see you now", "ham"),
    ("a short meeting", "ham"),
]
WEATHER = "Sky\tWind\tPlay\nsun\tweak\tno\nrain\tweak\tyes\nsun\tstrong\tno\nrain\tstrong\tyes\n"
TENNIS = content("tennis")["table"]


def cells(rows):
    return "".join("\t".join(row) + "\n" for row in rows)


def started(context, text):
    uploaded_problems.start_from(context, [Upload(PASTED, text.encode())])
    return after(context)


def dropped(context, text):
    uploaded_problems.replace_table(context, Edit("upload"), [Upload(PASTED, text.encode())])
    return after(context)


def preview(context):
    live_solution.solve(context)
    return context.project.load(live_solution.SolutionPreview)


def step(context, name):
    return str(nbexplain.solve(context.project.problem).steps[name])


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("header", [[("Message", "Class")], [("text", "spam")], []])
def test_messages_are_read_as_text_and_a_new_one_as_its_words(context, header, order):
    (name,) = started(context, cells(row[::order] for row in header + MESSAGES))["query"]
    after(context, Edit("observe", name=name, value="win money"))
    assert step(context, "posterior.spam") == "15/16"  # both classes have 9 words: (2 + 1)(4 + 1) against 1·1


@pytest.mark.parametrize(
    ("column", "role"),
    [
        ("D1|D2|D3|D4|D5|D6", "ignore"),
        ("2024-01-01|2024-01-02|2024-01-03|2024-01-04|2024-01-05|2024-01-06", "ignore"),
        ("125K|100K|70K|120K|95K|60K", None),
        ("very high risk|very low risk|very high risk|very low risk|very low risk|very high risk", None),
        ("Ana María López|Juan Pablo Soto|Eva de la Cruz|Luis Mora Paz|Sol Díaz Rey|Leo Gil Mar", None),
        ("the film was good|a bad plot|good fun for all|not my thing|bad and long|I liked it", "multinomial"),
    ],
)
def test_a_column_is_known_by_its_cells(context, column, role):
    problem = started(context, cells([("A", "B", "C"), *zip(column.split("|"), "uvuvuv", "aaabbb", strict=True)]))
    assert ("ignore" if "ignore" in problem else problem.get("features", {}).get("A", {}).get("kind")) == role
    assert preview(context).fault is None


def test_a_query_that_was_typed_as_a_value_is_cut_into_words_once_its_column_is_text(context):
    started(context, cells([("Message", "Class"), *MESSAGES]))
    typed = Edit("observe", name="Message", value="win money", form="list")
    after(context, Edit("choose_kind", name="Message"), typed)
    assert live_solution.load_editor(context, context.project.problem_text, 0, 0).form.unread_texts == ["Message"]
    after(context, Edit("choose_kind", name="Message", value="multinomial"))
    assert step(context, "posterior.spam") == "15/16"


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        (TENNIS.partition("\n")[2], 14),
        ("5.1,3.5,a\n4.9,3.0,a\n6.2,2.9,b\n5.9,3.1,b\n", 4),
        ("yes;yes;no\nno;yes;si\nyes;no;no\n", 3),
        ("D1\tsun\tno\nD2\train\tyes\nD3\tsun\tno\n", 3),
        ("Overcast,Cool,Yes\nSunny,Hot,No\nSunny,Hot,Yes\nRain,Mild,No\nRain,Mild,Yes\n", 5),
        ("sun\tno\t\nrain\tyes\t\nsun\tno\t\n", 3),
    ],
)
def test_a_table_with_no_header_keeps_its_first_row(context, text, rows):
    table = started(context, text)["table"]
    assert table.startswith("Column 1") and table.count("\n") == rows + 1
    assert preview(context).fault is None


@pytest.mark.parametrize(
    "text", ["2019,2020,c\n1.5,2,a\n2.5,3,a\n4,1,b\n7,9,b\n", "A,B,C\nA,x,1\nB,y,0\nA,x,1\n", "x1,x2,y\n0,1,1\n1,0,0\n"]
)
def test_a_header_that_looks_a_little_like_data_is_still_a_header(context, text):
    assert started(context, text)["table"] == text


def test_the_textbooks_four_documents_need_only_their_query(context):
    documents = ["Chinese Beijing Chinese", "Chinese Chinese Shanghai", "Chinese Macao", "Tokyo Japan Chinese"]
    started(context, cells([("Doc", "Words", "c"), *zip(["d1", "d2", "d3", "d4"], documents, "cccj", strict=True)]))
    after(context, Edit("observe", name="Words", value="Chinese Chinese Chinese Tokyo Japan"))
    assert step(context, "score.c") == "81/268912"  # 3/4 · (3/7)³ · (1/14)²


def test_a_workbook_with_no_header_keeps_its_first_row(context):
    book = openpyxl.Workbook()
    for row in [(1.5, "a"), (2, "b"), (2.5, "a"), (4, "b")]:
        book.active.append(row)
    book.save(saved := io.BytesIO())
    uploaded_problems.start_from(context, [Upload("t.xlsx", saved.getvalue())])
    assert after(context)["table"] == "Column 1,Column 2\n1.5,a\n2,b\n2.5,a\n4,b\n"


@pytest.mark.parametrize(
    ("text", "other"),
    [("x,c\nu,a\nv,b\n", "Column 1,Column 2\nx,c\nu,a\nv,b\n"), ("u,a\nu,b\nv,a\n", "u,a\nu,b\nv,a\n")],
)
def test_a_guess_about_the_header_can_be_turned_round(context, text, other):
    started(context, text)
    assert after(context, Edit("other_way"))["table"] == other


@pytest.mark.parametrize("text", [WEATHER, WEATHER.translate({9: ","})])
@pytest.mark.parametrize("start", ["blank", "tennis"])
def test_a_header_that_is_pasted_into_the_first_cell_is_a_header(context, start, text):
    uploaded_problems.start_blank(context, "table") if start == "blank" else edited(context, start)
    problem = after(context, Edit("paste", value=text))
    assert (problem["table"], problem["target"]) == (WEATHER.translate({9: ","}), "Play")
    assert problem["query"].keys() <= {"Sky", "Wind"}


@pytest.mark.parametrize("do", ["paste_names", "paste"])
def test_sample_rows_go_when_rows_are_pasted_under_the_users_names(context, do):
    uploaded_problems.start_blank(context, "table")
    after(context, Edit(do, value="Sky\tWind\tPlay"))
    problem = after(context, Edit("paste", value=WEATHER.partition("\n")[2]))
    assert (problem["table"], problem["target"]) == (WEATHER.translate({9: ","}), "Play")
    assert step(context, "posterior.no") == "1"


def test_sample_rows_go_when_a_cell_is_typed_and_come_back_with_undo(context):
    uploaded_problems.start_blank(context, "table")
    sample = after(context, Edit("rename_column", value="Sky"))
    typed = [
        Edit("set_cell", value=cell, row=at // 2, column=at % 2) for at, cell in enumerate(["sun", "a", "fog", "b"])
    ]
    assert after(context, *typed)["table"] == "Sky,Class\nsun,a\nfog,b\n,\n,\n,\n"
    assert preview(context).fault is None
    assert after(context, *[Edit("undo")] * 4) == sample
    assert after(context, typed[0])["table"] == "Sky,Class\nsun,\n,\n,\n,\n,\n"


def test_one_class_with_a_given_evidence_takes_three_figures(context):
    uploaded_problems.start_blank(context, "stated")
    page = Page(context)
    first = page.root["classes"]["Class 1"]
    page.send("rename_class", page.root, "Meningitis", name="Class 1")
    page.send("set_prior", first["prior"], "1/50000", form="number")
    assert "Fill it in" in preview(context).fault.message  # and not an answer from the sample's figures
    page.send("fill", first["likelihoods"]["Feature 1"]["yes"], "0.5", form="number")
    page.send("set_key", page.root["evidence"], "1/20", form="number")
    assert step(context, "posterior.Meningitis") == "1/5000"
    assert list(after(context)["classes"]) == ["Meningitis"]


def test_only_the_figures_of_an_added_feature_go_when_one_of_them_is_typed(context):
    edited(context, "risk", Edit("add_feature", name="gaussians"))
    classes = after(context, Edit("fill", ("classes", "ill", "gaussians", "Feature 1", "mean"), "3", "number"))[
        "classes"
    ]
    assert [table.pop("gaussians")["Feature 1"] for table in classes.values()] == [
        {"mean": 3, "sd": ""},
        {"mean": "", "sd": ""},
    ]
    assert classes == content("risk")["classes"]
    assert preview(context).fault.message == "This figure is empty. Fill it in."


def test_rows_with_no_header_are_added_and_may_replace_the_table_instead(context):
    rows = "Rain,Hot,High,Weak,No\nSunny,Cool,High,Weak,Yes\n"
    edited(context, "tennis", Edit("add_row"))
    assert dropped(context, rows)["table"] == TENNIS + rows
    assert after(context, Edit("other_way"))["table"] == TENNIS.partition("\n")[0] + "\n" + rows
    assert after(context, Edit("undo"))["table"] == TENNIS + rows


def test_a_table_replaces_the_old_one_and_may_be_added_to_it_instead(context):
    edited(context, "tennis")
    table = "Play,Wind,Humidity,Temperature,Outlook\nNo,Weak,High,Hot,Rain\n"
    assert dropped(context, table)["table"] == table
    assert after(context, Edit("other_way"))["table"] == TENNIS + "Rain,Hot,High,Weak,No\n"


@pytest.mark.parametrize("separator", "\t,")
def test_rows_that_are_pasted_into_a_new_row_lose_only_their_header(context, separator):
    header, row = TENNIS.partition("\n")[0], "Rain,Hot,High,Weak,No\n"
    pasted = Edit("paste", value=f"{header}\n{row}".translate({ord(","): separator}), row=14)
    assert edited(context, "tennis", Edit("add_row"), pasted)["table"] == TENNIS + row


def test_a_note_that_bears_on_the_answer_is_apart_from_the_routine_ones(context):
    started(context, "Size,Sky,C\n1.5,sun,a\n2.5,sun,a\n3.5,sun,b\n5.5,fog,b\n")
    after(context, Edit("set_key", ("conventions", "unseen"), "skip"), Edit("observe", name="Sky", value="hail"))
    shown = preview(context)
    assert shown.warnings == ["The data have no Sky = hail, so it gives no factor."]
    assert [note.partition(",")[0] for note in shown.notes] == ["Size holds numbers"]
