"""Tables that could be misread in silence, or refused for no good reason."""

import csv
import io
import json
import zipfile
from pathlib import Path
from random import Random
from unittest.mock import patch

import openpyxl
import pytest
import xlwt
from python_calamine import PasswordError
from support import as_csv, refusal, replaced

import nbexplain
from nbexplain.base.words import Vocabulary
from nbexplain.problem.observations import words_of
from nbexplain.tables.read import ReadOptions, read_inline, read_table


def read(text, key="y", **settings):
    return read_inline(text, "table", [key], ReadOptions(), **settings)


def cells(table, name):
    return [table.column(name).cell(row) for row in range(len(table))]


def keys(table):
    return [note.key for note in table.notes]


@pytest.mark.parametrize(
    ("document", "words"),
    [
        ("दिन, दान।", ["दिन", "दान"]),
        ("நல்ல படம்", ["நல்ல", "படம்"]),
        ("İyi iyi", ["iyi", "iyi"]),
        ("می\u200cخواهم क्\u200dष", ["می\u200cخواهم", "क्\u200dष"]),
        ("كَتَبَ ọ̀rọ̀", ["كَتَبَ", "ọ̀rọ̀"]),
        ("ok ❤\ufe0f 👩\u200d💻 Nin\u0303o m² co\u00adoperar a_1", ["ok", "niño", "m²", "cooperar", "a_1"]),
    ],
)
def test_words_are_whole(document, words):
    assert words_of(document) == words


def test_words_that_differ_in_a_vowel_sign_are_no_tie():
    problem = {"target": "y", "table": "t,y\nदिन,A\nदान,B\n", "features": {"t": {"kind": "multinomial"}}}
    assert str(nbexplain.solve(problem, {"t": "दिन"}, alpha=1).posterior["A"]) == "2/3"


COUNTED = "f,n,y\na,1,A\nb,2,A\na,3,B\n"
MARKS = "student,prior,prediction\nAna,0.64,Sí\nLeo,0.36,No\nEva,9/14,Sí\n"


@pytest.mark.parametrize(
    ("table", "footer"),
    [
        *((COUNTED, f",6,{word}") for word in ("Total", "TOTALES:", "Suma", "Sum", "Grand Total", "Total general")),
        *((COUNTED, f"{word},2,") for word in ("Promedio", "Average", "Media", "Mean")),
        (COUNTED, "Total,6,3"),
        (COUNTED, ",99,Total"),
        (COUNTED, "Total,-,2 A / 1 B"),
        (COUNTED, "Total,=SUM(B2:B4),"),
        (COUNTED, ",6,Total\n,2,Media\n,3,Máximo"),
        ("x,y\n1,A\n2,A\n4,B\n", "7,Total"),
        ("x,y\n1,Y\n2,N\n4,N\n", "7,Total"),
        ("x,y\n1,A\n2,A\n4,B\n", "2.33,Mean"),
        ("t,x,y\nAlta,1,A\nMedia,2,A\nBaja,6,B\n", "Media,3,"),
        ("| f | n | y |\n|---|---|---|\n| a | 1 | A |\n| b | 2 | A |\n| a | 3 | B |\n", "| | **6** | **Total** |"),
        (MARKS, "Total,2,2"),
        (MARKS, "Total,,"),
        (MARKS, "Media,0.55,"),
        ("student,a,b\nAna,0.6,1/3\nLeo,0.5,1/3\nEva,0.6,2/3\n", "Total,2,2"),
        *(
            ("Apellido,student,nota\nGil,a@x.es,7\nPaz,b@x.es,8\nRey,c@x.es,-\n", f"{label},,7.50 (2)")
            for label in ("Overall average", "Promedio general", "Promedio del grupo")
        ),
    ],
)
def test_totals_are_left_out_with_a_note(table, footer):
    result = read(table + footer, "student" if "student" in table else "y")
    assert (len(result), keys(result)) == (3, ["totals_left_out"])


@pytest.mark.parametrize(
    ("table", "row"),
    [
        (COUNTED, "a,6,Total"),
        (COUNTED, "Media,2,B"),
        (COUNTED, "?,6,Total"),
        ("f,n,y\na,1,Total\nb,2,Parcial\na,4,Parcial\n", ",3,Total"),
        ("x,y\n1,Baja\n3,Alta\n2,Alta\n", "2,Media"),
        ("x,y\n1,Parcial\n2,Parcial\n9,Total\n", "8,Total"),
        (MARKS, "Total,0.64,Sí"),
        (MARKS, "Media,0.55,No"),
        (MARKS, "Max,,"),
        ("student,a,b\nAna,0.64,0.2\nLeo,0.643,0.2\nEva,0.6429,0.2\n", "Media,0.64,0.2"),
        ("student,a,b\nAna,9/14,0.2\nLeo,9/14,0.3\nEva,0.5,0.2\n", "Total,9/14,0.2"),
    ],
)
def test_a_class_a_value_or_a_student_is_not_taken_for_totals(table, row):
    assert len(read(table + row, "student" if "student" in table else "y")) == 4


def test_a_row_that_may_be_either_is_pointed_out():
    assert keys(read("x,y\n1,A\n5,B\n4,Total\n")) == ["totals_kept"]
    assert "line 5: this row may hold totals" in refusal({"target": "y", "table": COUNTED + ",5,Media"})
    assert "line 5: this row may hold totals" in refusal({"target": "y", "table": COUNTED + ",6,Subtotal\nb,1,B"})


def test_a_users_own_language_has_its_word_for_totals():
    table = COUNTED + ",6,Gesamt"
    with Vocabulary(frozenset({("words.table_totals", "gesamt")})).in_use():
        assert len(read(table)) == 3
    assert len(read(table)) == 4


def test_totals_are_no_class():
    solution = nbexplain.solve({"target": "y", "weight": "n", "table": COUNTED + ",6,Total"}, {"f": "a"})
    assert {label: str(prior) for label, prior in solution.prior.items()} == {"A": "1/2", "B": "1/2"}
    assert "line 5: Total" in solution.notes[0]
    assert "línea 5: Total" in solution.render("json", language="es")


def test_a_guessed_encoding_gets_a_note(run):
    def notes(content, *flags):
        return run("solve", "-", "--target", "y", "--query", "f=a", *flags, input=content).stderr

    assert "Windows-1252" in notes("f,y\na,Sí\n".encode("cp1252"))
    assert "Windows-1252" not in notes("f,y\na,Sí\n".encode("cp1252"), "--encoding", "cp1252")
    assert all("Windows-1252" not in notes("f,y\na,Sí\n".encode(form)) for form in ("utf-8", "utf-8-sig", "utf-16"))


@pytest.mark.parametrize(
    "text",
    [
        "title\n\nf,y\na,A\n",
        "\n| f | y |\n|---|---|\n| a | A |\n",
        "@relation r\n@attribute y {A}\n@data\nA\n",
    ],
)
def test_lines_count_from_the_top_of_the_file(text):
    assert read(text, first_line=10).lines.tolist() == [13]
    with pytest.raises(nbexplain.InputError, match="line 14") as caught:
        read(text + "| a, | b, | c |\n", first_line=10)
    assert "línea 14" in caught.value.told("es")


@pytest.mark.parametrize(
    "texts",
    [
        ['"Hello there', "Win", "Bye"],
        ['"Hello there', "Win", 'Bye"'],
        ['"Hello there', 'Bye"', '"Again'],
        ["Hi", 'a 5" disk', '"'],
    ],
)
@pytest.mark.parametrize("layout", ["{1}\t{0}\n", "{0}\t{1}\n", "{1}\t{0}\n\n"])
def test_stray_quotes_between_tabs_are_text(texts, layout):
    rows = zip(["text", *texts], ["y", "ham", "spam", "ham"], strict=True)
    table = read("".join(layout.format(*row) for row in rows))
    assert (cells(table, "text"), cells(table, "y")) == (texts, ["ham", "spam", "ham"])


@pytest.mark.parametrize("cell", ['"5" disk', '"5"x', '"Hello," she said', '"5" or "6"', '"a ""b""" c', '"" x'])
@pytest.mark.parametrize("separator", "\t,;")
def test_a_cell_that_goes_on_after_its_closing_quote_is_kept_whole(cell, separator):
    rows = [[cell, "y", "last"], [cell, '"A" ', cell], ['a 7" disk', f'"B{separator}C"', f" {cell}"]]
    table = read("\n".join(map(separator.join, rows)), cell)
    assert cells(table, cell) == [cell, 'a 7" disk']
    assert cells(table, "y") == ["A ", f"B{separator}C"]
    assert cells(table, "last") == [cell, cell]


@pytest.mark.parametrize("separator", "\t,")
@pytest.mark.parametrize("order", [1, -1])
def test_quoted_cells_as_excel_writes_them(separator, order):
    texts = ["plain", '"Hello there', "two\nlines", "a\n\nb\n", "tab\tand, comma", "Hi\nthanks, bye", "Hi, you\nbye"]
    rows = [row[::order] for row in [["y", "text"], *(["ham", text] for text in texts)]]
    assert cells(read(as_csv(rows, delimiter=separator, quoting=csv.QUOTE_MINIMAL)), "text") == texts


ARFF = """@relation r
@attribute x numeric
@attribute f {a,'b %c',50%}
@attribute y {A,B}
@data
1,a,A
2.5,'b %c',B
3,50%,B
"""


@pytest.mark.parametrize(
    "change",
    [
        ("numeric", "INTEGER [0,9]"),
        ("numeric", "real[0.0, 1.0] % it's a range"),
        ("relation r", "relation 'my data' % from {here}"),
        ("{A,B}", "{ 'A' , 'B' } % the class's {values}"),
        ("y {A,B}", "'y'\t{ 'A', 'B' }"),
        ("y {A,B}", "y{A B}%class"),
        ("@data", "@DATA % 3 rows"),
        ("@data\n", "@data "),
        ("a,A", "a,A % it's the first, of 3"),
        ("a,A", "a,A%first"),
        ("c',B", "c',B\t% second"),
        ("1,a,A", "1 a\tA"),
        ("1,a,A", "1 , a ,A,"),
        ("1,a,A", "{0 1} % sparse"),
        ("50%,B", "50%,B\n%\n  % the end"),
    ],
)
def test_spellings_of_arff(change):
    table = read(replaced(ARFF, *change))
    assert [cells(table, name) for name in "xfy"] == [["1", "2.5", "3"], ["a", "b %c", "50%"], ["A", "B", "B"]]
    assert table.declared == {"x": None, "f": ["a", "b %c", "50%"], "y": ["A", "B"]}


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (("x numeric", "x relational"), "line 2: .* declares no attribute"),
        (("attribute f", "attribute x"), "line 3: .* repeats the name"),
        (("1,a,A", "1,a"), "line 6: .* one value for each"),
        (("1,a,A", "one,a,A"), "line 6: .* numeric"),
        (("1,a,A", "1,a,A,{2}"), "line 6: .* weight"),
        (("@data", ""), "@data"),
        (("@data\n1,a,A", "1,a,A\n@data"), "line 5: this is not ARFF here"),
    ],
)
def test_faults_of_arff(change, words):
    with pytest.raises(nbexplain.InputError, match=words):
        read(replaced(ARFF, *change))


def test_a_declared_class_with_no_rows_beside_numbers(run):
    Path("t.arff").write_text("@relation r\n@attribute x real\n@attribute y {A,none,B}\n@data\n1,A\n2,A\n5,B\n6,B\n")
    solution = nbexplain.solve("t.arff", {"x": 3.5}, target="y")
    assert (solution.outcome, list(solution.prior)) == ("tie", ["A", "B"])
    assert "none is declared and has no rows" in solution.notes[0]
    rows = json.loads(run("predict", "t.arff", "t.arff", "--target", "y", "--format", "json").stdout)["rows"]
    assert [row["prediction"] for row in rows] == list("AABB")


def workbooks():
    new, old, saved = openpyxl.Workbook(), xlwt.Workbook(), [io.BytesIO(), io.BytesIO()]
    sheet = old.add_sheet("data")
    for number, row in enumerate([["x", "y"], [1.5, "A"], [2, "B"]]):
        new.active.append(row)
        for column, cell in enumerate(row):
            sheet.write(number, column, cell)
    new.save(saved[0])
    old.save(saved[1])
    return [content.getvalue() for content in saved]


def outcome(content, folder):
    (folder / "book").write_bytes(content)
    try:
        return len(read_table(folder / "book", ["y"], ReadOptions()))
    except nbexplain.InputError as error:
        return error.key


def test_a_workbook_cut_short_or_damaged_is_refused(tmp_path):
    random, (new, old) = Random(0), workbooks()
    damaged = [content[:end] for content in (new, old) for end in range(8, len(content) - 600, 300)]
    for _ in range(100):
        start = random.randrange(4, len(new))
        damaged.append(new[:start] + random.randbytes(4) + new[start + 4 :])
    assert {outcome(content, tmp_path) for content in damaged} <= {2, "workbook_unreadable", "limit", "table_empty"}


def test_a_zip_that_is_no_workbook_is_refused(tmp_path):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("word/document.xml", "<document/>")
    assert outcome(content.getvalue(), tmp_path) == "workbook_unreadable"


@pytest.mark.parametrize(
    ("failure", "key"),
    [(type("PanicException", (BaseException,), {}), "workbook_unreadable"), (PasswordError, "workbook_password")],
)
def test_calamines_panics_and_passwords_are_input_errors(tmp_path, failure, key):
    with patch("python_calamine.CalamineWorkbook") as workbook:
        workbook.from_filelike.side_effect = failure
        assert outcome(workbooks()[0], tmp_path) == key


def test_a_bar_in_maths_stays_in_its_cell():
    table = read("| y | $P(a|b)$ | cost |\n|---|---|---|\n| A | $P(A|B)$ | |\n| B | $5 | $10 |\n| B | `a|b` | 1 |\n")
    assert cells(table, "$P(a|b)$") == ["$P(A|B)$", "$5", "`a|b`"]
    assert cells(table, "cost") == ["", "$10", "1"]


def test_no_row_is_lost_below_a_stray_line_in_markdown():
    table = "| f | y |\n|---|---|\n| a | A |\n{}\n| b | B |\n"
    assert len(read(table.format(""))) == 2
    assert "line 4: this line is not a row" in refusal({"target": "y", "table": table.format("b, A")})
    assert len(read("| f | y |\n|---|---|\n| a | A |\n\nFind it.\n\nThen P(B|a).\n")) == 1


def test_a_first_column_with_no_name_is_dropped_only_if_it_is_an_index():
    assert keys(read(",f,y\nAna,a,A\nLeo,b,B\n")) == ["unnamed_column"]
    with pytest.raises(nbexplain.InputError, match="column 1 has no name"):
        read(",f,y\nsun,a,A\nsun,b,B\nrain,b,B\nrain,a,B\n")


def test_a_repeated_heading_is_numbered_where_the_reader_allows_it(tmp_path):
    (tmp_path / "t.csv").write_text("y,1.0,1.0 (2),1.0\nA,b,c,d\n")
    table = read_table(tmp_path / "t.csv", ["y"], ReadOptions(repeated_names=True))
    assert (cells(table, "1.0 (3)"), table.repeats) == (["d"], {"1.0 (3)": "1.0"})


def test_a_row_that_holds_the_targets_name_is_no_header():
    assert cells(read(",word,spam\n0,hi,ham\n1,win,spam\n2,hi,ham\n", "spam"), "word") == ["hi", "win", "hi"]


def test_a_rule_between_the_rows_of_a_markdown_table_loses_none():
    assert cells(read("| f | y |\n|---|---|\n| a | A |\n|---|---|\n| b | B |\n| c | B |\n"), "f") == ["a", "b", "c"]


def test_a_percent_sign_in_arff_cuts_no_cell():
    with pytest.raises(nbexplain.InputError, match="line 5"):
        read("@relation r\n@attribute y {A}\n@attribute t string\n@data\nA,50% off\n")
