"""A column gives the clean table's result, or an error that names the cell."""

import json
import zipfile
from fractions import Fraction
from itertools import cycle
from pathlib import Path
from random import Random

import openpyxl
import pandas as pd
import pytest
import xlwt
from support import as_csv, read_csv, refusal, replaced

import nbexplain


def problem(cells, classes="A", **keys):
    """A problem whose column x holds the cells. The classes take turns."""
    return {"target": "y", "table": as_csv([["x", "y"], *zip(cells, cycle(classes))]), **keys}


def step(name, content, query, **settings):
    return Fraction(str(nbexplain.solve(content, query, **settings).steps[name]))


# Measurements and labels


@pytest.mark.parametrize(
    ("cells", "culprit"),
    [
        ("85 7o", "7o"),
        ("85 7o 65 80 90", "7o"),
        ("85 7o 6l 8O 9o 7z", "7o"),
        ("85 70 6l 80", "6l"),
        ("85 70 8..5 80", "8..5"),
        ("85 70 80? ~75", "80?"),
        ("85 70 seventy eighty", "seventy"),
        ("1.5 2.5 3.5 low high", "low"),
        ("1.5 2.5 <0.5", "<0.5"),
        ("85 72 65 80 91 >95", ">95"),
        ("5 7 l2 8", "l2"),
        ("85 - 70 --", "-"),
        ("85 70 6-5 90", "6-5"),
        ("5 7 o 3", "o"),
        ("7 5 - 8", "-"),
        ("85 70 90 >100", ">100"),
        ("1'70 1'65 1'80", "1'70"),
        ("O.5 O.7 O.9", "O.5"),
        ("5mW 6MW 7mW", "6MW"),
        ("85 070 65 90", "070"),
        ("125K 1.2M 90K", "1.2M"),
        ("25°C 77°F 30°C", "77°F"),
        ("$5 €6 $7", "€6"),
        ("95K 85 90K", "85"),
        ("80% 85 90%", "85"),
        ("80 85% 90", "85%"),
        ("0.5% 0.85 1.2%", "0.85"),
    ],
)
def test_a_faulty_measurement_is_named(cells, culprit):
    cells = cells.split()
    message = refusal(problem(cells))
    assert f'line {cells.index(culprit) + 2}: "{culprit}" in column "x"' in message


@pytest.mark.parametrize(
    "cells",
    [
        ["2", "3", "4", "5more"],
        ["2", "4", "more"],
        ["0", "1", "2", "3+"],
        ["0", "1", "2", "3", "4", "5", "6 or more"],
        ["10", "20", "30", "40", "50", "60 y más"],
        ["1st", "2nd", "3rd", "crew"],
        ["1st", "2nd", "3rd", "4th", "5th", "6th"],
        ["4th", "5th", "6th", "7th", "8th"],
        ["1º", "2º", "3º", "4º", "5º"],
        ["1ro", "2do", "3ro", "4to", "5to"],
        ["<=30", "31...40", ">40"],
        ["18", "19-25", "26+"],
        ["<=50K", ">50K"],
        ["20s", "30s", "40s", "50s", "60s"],
        ["1", "2A", "2B", "3A", "4"],
        ["01", "05", "03", "02", "04", "11"],
        ["08001", "28001", "41001", "46001", "50001"],
        ["1°", "2°", "3°", "4°", "5°"],
        ["1ºA", "1ºB", "2ºA"],
        ["+", "0", "-"],
        ["< 1 year", "1 year", "2 years", "3 years", "4 years", "6 years", "10+ years"],
        ["113803", "A/5 21171", "PC 17599", "373450", "330877", "17463", "LINE"],
        ["V1", "V2", "V3"],
        ["2WD", "4WD", "AWD"],
        ["red", "green", "17"],
        ["1", "2", "3"],
        ["2019", "2020", "2019", "2020"],
        ["25%", "50%", "25%", "50%"],
        ["3G", "4G", "3G", "4G"],
    ],
)
def test_labels_that_have_digits_stay_labels(cells):
    expected = Fraction(cells.count(cells[0]), len(cells))
    assert step("likelihood.A.x", problem(cells), {"x": cells[0]}) == expected


@pytest.mark.parametrize(
    "form",
    [
        "{}",
        "{}K",
        "{} °C",
        "${}",
        "{} €",
        "USD {}",
        "{} km/h",
        "${}k",
        "{} mm Hg",
        "{} años",
        "{} l/100km",
        "{} mil euros",
        "{}º",
    ],
)
def test_one_unit_throughout_is_numbers_in_that_unit(form):
    content = problem([*(form.format(number) for number in (95, 85, 90)), "NA"])
    for typed in (form.format(120), 120, [form.format(120)]):
        steps = nbexplain.solve(content, {"x": typed}).steps
        assert (steps["mean.A.x"], steps["variance.A.x"]) == (90, 25)
        assert float(steps["likelihood.A.x"]) == pytest.approx(1.2151765699646612e-09)  # scipy's norm.pdf(120, 90, 5)


@pytest.mark.parametrize(
    ("cells", "mean"),
    [
        (["1 año", "2 años", "6 Años"], 3),
        (["25°C", "26 º C", "30 ℃"], 27),
        (["-$1,200.50", "$0.50", "0"], -400),
        (["1,5 kg", "2,5 Kg", "5 kgs."], 3),
        (["80%", "0.85", "90 %"], Fraction(17, 20)),
    ],
)
def test_spellings_of_one_unit(cells, mean):
    assert step("mean.A.x", problem(cells), {"x": 1}) == mean


@pytest.mark.parametrize(
    ("cells", "typed", "words"),
    [
        ("95K 85K 90K", "1.2M", 'is not in "K"'),
        ("95K 85K 90K", 120000, "far too large"),
        ("80% 85% 90%", 85, "far too large"),
        ("80 85 90", "85%", "has a unit"),
    ],
)
def test_a_query_in_another_unit_is_refused(run, cells, typed, words):
    content = problem(cells.split())
    assert words in refusal(content, query={"x": typed})
    Path("train.csv").write_text(content["table"])
    Path("new.csv").write_text(f"x\n{typed}\n")
    message = run("predict", "train.csv", "new.csv", "--target", "y", status=2).stderr
    assert words in message and "line 2" in message


def test_bins_take_a_unit():
    content = problem(["95K", "85K", "125K"], features={"x": {"bins": [100]}})
    assert step("likelihood.A.x", content, {"x": "120K"}) == Fraction(1, 3)
    assert "bins" in refusal(problem(["80%", "40%", "65%"], features={"x": {"bins": [50]}}))


@pytest.mark.parametrize("ignore", [[], ["z"]])
def test_a_decimal_comma_bears_on_the_other_columns(ignore):
    content = {"target": "y", "table": "x\tz\ty\n1.200\t0,5\tA\n1.500\t0,7\tA\n900\t0,2\tA\n", "ignore": ignore}
    assert step("mean.A.x", content, {"x": 1300}) == 1200
    assert "ambiguous" in refusal(content, query={"x": "1.300"})


def test_a_toml_number_beside_thousands(run):
    Path("p.toml").write_text("target = 'y'\ntable = '''\nx;z;y\n1.200;0,5;A\n1.500;0,7;A\n'''\n[query]\nx = 1.300\n")
    assert "Write 1300 or 1,300" in run("solve", "p.toml", status=2).stderr


def test_bands_and_points_in_other_columns_settle_the_sign():
    bands = "x\tz\ty\n1.200\t<0,5\tA\n800\t0,5-1,5\tA\n"
    assert step("mean.A.x", {"target": "y", "table": bands}, {"x": 1}) == 1000
    assert step("mean.A.x", {"target": "y", "table": "x;z;y\n4.857;1.1;A\n1.143;1.4;A\n"}, {"x": 1}) == 3


def test_both_decimal_signs_in_a_file_settle_nothing():
    table = "x\tz\tw\ty\n1.200\t0,5\t0.5\tA\n1.500\t0,7\t0.7\tA\n"
    assert '"1.200" in column "x" is ambiguous' in refusal({"target": "y", "table": table})


def test_a_pandas_categorical_is_labels():
    frame = pd.DataFrame({"x": pd.Categorical([1, 5, 3, 2, 3, 4, 9]), "y": [*"aaabbb", None]})
    assert step("posterior.a", frame, {"x": 3}, target="y") == Fraction(1, 2)
    model = nbexplain.NaiveBayes().partial_fit(frame[["x"]], frame["y"])
    assert model.predict_proba(frame[["x"]][:1]).tolist() == [[1, 0]]


# Spellings


@pytest.mark.parametrize("cells", [["weak", "weak.", "strong"], ["weak.", "WEAK", "strong."]])
@pytest.mark.parametrize("typed", ["weak", "Weak."])
@pytest.mark.parametrize("features", [{}, {"x": {"values": ["weak", "strong"]}}])
def test_a_final_stop_is_merged(cells, typed, features):
    assert step("likelihood.A.x", problem(cells, features=features), {"x": typed}) == Fraction(2, 3)


def test_a_class_is_named_without_its_stop():
    solution = nbexplain.solve(problem("aaa", ["No.", "No", "Yes"]), {"x": "a"})
    assert list(solution.prior) == ["No", "Yes"]
    assert "No. → No" in solution.notes[0]


@pytest.mark.parametrize("other", ["debil", "DÈBIL", "débil,", "dé bil", "dÃ©bil", "d\ufffdbil"])
def test_labels_that_look_alike_are_an_error_unless_both_are_listed(other):
    cells = ["débil", other, "fuerte"]
    assert f'line 3: "{other}" in column "x" is nearly "débil"' in refusal(problem(cells))
    assert 'in column "y" is nearly' in refusal(problem("aaa", cells))
    assert step("likelihood.A.x", problem(cells, features={"x": {"values": cells}}), {"x": other}) == Fraction(1, 3)


@pytest.mark.parametrize("unseen", ["skip", "count"])
def test_a_lost_accent_is_no_unseen_value(unseen):
    assert 'Did you mean "débil"' in refusal(problem(["débil", "fuerte"]), query={"x": "debil"}, unseen=unseen)


def test_a_test_table_spells_its_classes_as_the_training_table_does(run):
    Path("train.csv").write_text("x,y\na,Sí\nb,No\n", "utf-8")
    Path("stops.csv").write_text("x,y\na.,sí.\nb,NO.\n", "utf-8")
    Path("accent.csv").write_text("x,y\nb,No\na,Si\n", "utf-8")
    assert "2/2" in run("predict", "train.csv", "stops.csv", "--target", "y").stderr
    assert 'line 3: "Si"' in run("predict", "train.csv", "accent.csv", "--target", "y", status=2).stderr


def test_case_is_kept_where_it_is_the_only_difference():
    genes = ["AA", "Aa", "aa", "aa"]
    assert step("likelihood.A.x", problem(genes), {"x": "aa"}) == Fraction(1, 2)
    assert step("prior.a", problem("xxxx", "Aaaa"), {"x": "x"}) == Fraction(3, 4)
    assert step("likelihood.A.x", problem([*genes, "b"]), {"x": "aa"}) == Fraction(4, 5)
    kept = problem([*genes, "b"], features={"x": {"case_sensitive": True}})
    assert step("likelihood.A.x", kept, {"x": "aa"}) == Fraction(2, 5)


@pytest.mark.parametrize("rest", ["u,Sí\n", "débil,No\n"])
@pytest.mark.parametrize(("name", "form"), [("t.csv", b"%s"), ("t.toml", b"table = '''\n%s'''")])
def test_two_encodings_in_one_file(run, rest, name, form):
    Path(name).write_bytes(form % ("x,y\nu,Sí\n".encode() + rest.encode("cp1252")))
    assert '"SÃ­" in column "y" is "Sí" in UTF-8' in run("solve", name, "--target", "y", status=2).stderr


# Spreadsheets


@pytest.mark.parametrize("error", ["#REF!", "#N/A", "#DIV/0!", "#¡VALOR!", "#¿NOMBRE?", "#N/D", "Err:502"])
def test_a_spreadsheets_error_is_no_label(error):
    assert f'line 3: "{error}" in column "x" is a spreadsheet error' in refusal(problem(["a", error]))
    assert 'in column "y" is a spreadsheet error' in refusal(problem("aa", ["A", error]))
    assert step("likelihood.A.x", problem(["a", error], missing=[error]), {"x": "a"}) == 1


def saved_xlsx(path, cell, change=None):
    book = openpyxl.Workbook()
    for row in [["x", "y"], ["u", "A"], [cell, "A"]]:
        book.active.append(row)
    book.save(path)
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    if change:
        parts["xl/worksheets/sheet1.xml"] = replaced(parts["xl/worksheets/sheet1.xml"], *change)
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return path


@pytest.mark.parametrize(
    ("cell", "change", "words"),
    [
        ("=A2", None, '"=A2" in column "x" is a formula'),
        ('=IF(1<2,"u")', None, "is a formula"),
        ("=A2", (b"<f>A2</f>", b'<f t="shared" si="0"/>'), "is a formula"),
        ("=A2", (b"<v />", b"<v>0</v>"), "is a formula"),  # as XlsxWriter saves it
        ("#REF!", None, "spreadsheet error"),
    ],
)
def test_formulas_and_errors_in_xlsx(tmp_path, cell, change, words):
    message = refusal(saved_xlsx(tmp_path / "t.xlsx", cell, change), target="y")
    assert "row 3" in message and words in message


def test_a_formula_with_its_value_is_that_value(tmp_path):
    path = saved_xlsx(tmp_path / "t.xlsx", "=A2", (b"><f>A2</f><v />", b' t="str"><f>A2</f><v>u</v>'))
    assert step("likelihood.A.x", path, {"x": "u"}, target="y", alpha=1) == 1


def test_a_number_format_gives_its_unit(tmp_path):
    def saved(*formats):
        book = openpyxl.Workbook()
        book.active.append(["x", "y"])
        for row, (value, code) in enumerate(zip([0.8, 0.7, 0.675], formats, strict=True), 2):
            book.active.append([85 if code == "General" else value, "A"])
            book.active.cell(row, 1).number_format = code
        book.save(tmp_path / "t.xlsx")
        return tmp_path / "t.xlsx"

    assert step("mean.A.x", saved("0%", "0.00%", "0.0%"), {"x": "85%"}, target="y") == Fraction(29, 40)
    assert "far too large" in refusal(saved("0%", "0%", "0%"), query={"x": 85}, target="y")
    assert 'row 4: "85"' in refusal(saved("0%", "0%", "General"), target="y")
    assert 'row 4: "0.675 lb"' in refusal(saved('0" kg"', '0" kg"', '0" lb"'), target="y")
    euros = "#,##0.00\\ [$€-C0A];[Red]-#,##0.00"
    assert step("mean.A.x", saved(euros, euros, euros), {"x": "1 €"}, target="y") == Fraction(29, 40)


def test_thousands_typed_as_text_in_a_workbook(tmp_path):
    pd.DataFrame({"x": ["1.200", 950], "y": "A"}).to_excel(tmp_path / "t.xlsx", index=False)
    assert "ambiguous" in refusal(tmp_path / "t.xlsx", target="y")


def test_errors_and_formulas_in_xls(tmp_path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("data")
    for row, column, cell in [(0, 0, "x"), (0, 1, "y"), (1, 1, "A")]:
        sheet.write(row, column, cell)
    sheet.row(1).set_cell_error(0, "#REF!")
    book.save(tmp_path / "t.xls")
    assert 'row 2: "#REF!"' in refusal(tmp_path / "t.xls", target="y")
    sheet.write(2, 0, xlwt.Formula("1+1"))
    sheet.write(2, 1, "A")
    book.save(tmp_path / "t.xls")
    assert "is a formula" in refusal(tmp_path / "t.xls", target="y", missing=["#REF!"])


def saved_ods(path, first_cells):
    """A sheet with an empty row, a header, and a row of class A for each of the cells, which are XML."""
    space = "urn:oasis:names:tc:opendocument:xmlns"
    text = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'.format
    rows = ["<table:table-cell/>", text("x") + text("y"), *(cell + text("A") for cell in first_cells)]
    body = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    with zipfile.ZipFile(path, "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", f'<manifest:manifest xmlns:manifest="{space}:manifest:1.0"/>')
        book.writestr(
            "content.xml",
            f'<office:document-content xmlns:office="{space}:office:1.0" xmlns:table="{space}:table:1.0" '
            f'xmlns:text="{space}:text:1.0" '
            'xmlns:calcext="urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0">'
            f'<office:body><office:spreadsheet><table:table table:name="S">{body}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return path


def test_merged_and_padded_cells_in_ods(tmp_path):
    cell = '<table:table-cell office:value-type="float" office:value="{0}" {1}><text:p>0{0}</text:p></table:table-cell>'
    cells = [cell.format(1, 'table:number-rows-spanned="2"'), "<table:covered-table-cell/>", cell.format(2, "")]
    assert step("likelihood.A.x", saved_ods(tmp_path / "t.ods", cells), {"x": "01"}, target="y") == Fraction(2, 3)


@pytest.mark.parametrize(
    ("cell", "words"),
    [
        ('<table:table-cell table:formula="of:=[.B3]"/>', "is a formula"),
        (
            '<table:table-cell table:formula="of:=1/0" office:value-type="string" office:string-value="" '
            'calcext:value-type="error"><text:p>#DIV/0!</text:p></table:table-cell>',
            "spreadsheet error",
        ),
    ],
)
def test_formulas_and_errors_in_ods(tmp_path, cell, words):
    message = refusal(saved_ods(tmp_path / "t.ods", [cell]), target="y")
    assert "row 3" in message and words in message


# Row numbers and ids

SKY, PLAY = "rrrrrssssssr", "nnnnnnyyyyyy"  # by the sky alone, s gives y with 5/6, and 10 rows of 12 are right
IDS = {
    "id": range(1, 13),
    "Day": [f"D{number}" for number in range(1, 13)],
    "Nº": [3, 14, 15, 92, 65, 35, 189, 179, 132, 138, 146, 126],
    "DNI": [7, 7, *range(20, 50, 3)],
    "PassengerId": range(100, 124, 2),
    "case": [2, 1, 4, 3, 6, 5, 8, 7, 10, 9, 12, 11],
    "Name": ["Ana", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal", "Ivy", "Jo", "Kai", "Lu"],
    "When": [f"2026-01-{day:02}" for day in range(1, 13)],
}


@pytest.mark.parametrize("heading", IDS)
def test_an_id_is_left_out_of_whole_rows(run, heading):
    rows = [[heading, "Sky", "y"], *zip(IDS[heading], SKY, PLAY, strict=True)]
    Path("train.csv").write_text(as_csv(rows), "utf-8")
    Path("new.csv").write_text(as_csv([[heading, "Sky"], [rows[1][0], "s"]]), "utf-8")
    Path("bare.csv").write_text("Sky\ns\n")
    for name in ("new.csv", "bare.csv"):
        predicted = run("predict", "train.csv", name, "--target", "y", "-o", "out.csv")
        assert float(read_csv("out.csv")[0]["posterior.y"]) == pytest.approx(5 / 6)
        assert f"{heading} looks like a row number or an id, so it was left out" in predicted.stderr
    assert step("posterior.y", "train.csv", None, target="y", query_from="new.csv", row=1) == Fraction(5, 6)
    frame = pd.read_csv("train.csv")
    assert step("posterior.y", frame, frame.iloc[5], target="y") == Fraction(5, 6)
    for way in ("training", "leave-one-out", {"data": "train.csv"}):
        solution = nbexplain.solve("train.csv", target="y", evaluate=way, ask=["accuracy"])
        assert Fraction(str(solution.steps["accuracy"])) == Fraction(10, 12)
        assert "left out" in " ".join(solution.notes) and "Sky" in solution.render()


@pytest.mark.parametrize(
    ("heading", "cells"),
    [
        ("Horas", range(1, 13)),
        ("Age", range(18, 30)),
        ("Size", [23, 19, 25, 18, 21, 27, 20, 24, 22, 26, 28, 29]),
        ("Index", [f"{number}.5" for number in range(12)]),
        ("No. of rooms", range(2, 26, 2)),
    ],
)
def test_a_measurement_is_no_id(heading, cells):
    table = as_csv([[heading, "Sky", "y"], *zip(cells, SKY, PLAY, strict=True)])
    assert f"mean.n.{heading}" in nbexplain.solve({"target": "y", "table": table}, row=1).steps


def test_an_id_that_is_named_or_alone_is_a_feature():
    table = as_csv([["id", "Sky", "y"], *zip(range(1, 13), SKY, PLAY, strict=True)])
    named = {"target": "y", "table": table, "features": {"id": {"kind": "gaussian"}}}
    for content in (named, {"target": "y", "table": table, "ignore": ["Sky"]}):
        assert step("mean.n.id", content, None, row=1) == Fraction(7, 2)


@pytest.mark.slow
def test_variants_keep_their_units_and_leave_out_their_ids():
    incomes = [f"{number}K" for number in (125, 100, 70, 120, 95, 60, 220, 85, 75, 90, 110, 65)]
    table = as_csv([["id", "Sky", "Income", "y"], *zip(range(1, 13), SKY, incomes, PLAY, strict=True)])
    content = {"target": "y", "table": table, "query": {"Sky": "s", "Income": "120K"}}
    assert "Income = 120 K" in nbexplain.solve(content).render()
    for variant in nbexplain.exam(content, variants=2, seed=1).variants.values():
        assert variant["table"].count("K,") == 12
        assert "id looks like a row number" in " ".join(nbexplain.solve(variant, row=1).notes)


def test_predict_gives_the_decision_of_least_risk(run):
    """P(A) is 1/2, 3/4 and 0 for u, v and w. Keeping costs 3·P(B) and dropping P(A), so v is an exact tie."""
    table = "x,y\nu,A\nu,B\nv,A\nv,A\nv,A\nv,B\nw,B\nz,A\n"
    loss = "[loss]\nkeep = { A = 0, B = 3 }\ndrop = { A = 1, B = 0 }"
    Path("p.toml").write_text(f"target = 'y'\ntable = '''\n{table}'''\n{loss}")
    Path("new.csv").write_text("x\nu\nv\nw\nz\n")
    assert "least risk, and the first is given: 2." in run("predict", "p.toml", "new.csv", "-o", "out.csv").stderr
    assert [row["decision"] for row in read_csv("out.csv")] == ["drop", "keep", "drop", "keep"]
    rows = json.loads(run("predict", "p.toml", "new.csv", "--format", "json").stdout)["rows"]
    assert (rows[0]["prediction"], rows[0]["decision"]) == ("A", "drop")


# Batches

CELL_POOLS = [
    ["NA", "1.5", "2.5", "7"],
    ["NA", "1", "2", "3+"],
    ["NA", "EU", "1", "2"],
    ["AA", "Aa", "aa", "b"],
    ["weak", "weak.", "débil", "debil"],
    ["1.200", "1.500", "0,5", "800"],
    ["1.5K", "2K", "2.5", "3.5%"],
    ["01", "02", "1.5", "x"],
    ["high", "15", "27", "2.5"],
]


@pytest.mark.slow
@pytest.mark.parametrize("pool", CELL_POOLS, ids=" ".join)
@pytest.mark.parametrize("kind", [None, "categorical", "gaussian"])
def test_batches_equal_fit_or_are_refused(pool, kind, tmp_path):
    random, y = Random(0), list("ababab")

    def learned(model):
        model.save(tmp_path / "model.json")
        counts = json.loads((tmp_path / "model.json").read_text("utf-8"))["counts"]
        return counts["features"]["x"]["kind"], counts["tallies"]["x"] | {"precision": None}

    for _ in range(25):
        X, cut = pd.DataFrame({"x": random.choices(pool, k=6)}), random.randint(1, 5)
        try:
            batched = nbexplain.NaiveBayes(kind=kind).partial_fit(X[:cut], y[:cut])
            batched.save(tmp_path / "first.json")
            batched = nbexplain.NaiveBayes.load(tmp_path / "first.json").partial_fit(X[cut:], y[cut:])
        except nbexplain.InputError:
            continue
        assert learned(batched) == learned(nbexplain.NaiveBayes(kind=kind).fit(X, y)), (list(X["x"]), cut)


@pytest.mark.parametrize(
    "cells", [["EU", "NA", "NA", "AS"], ["1,5 kg", "2 kg", "1.200 kg", "NA"], ["a", "b", "A", "B"]]
)
def test_ordinary_batches_are_not_refused(cells):
    X, y = pd.DataFrame({"x": cells}), list("aaaa")
    batched = nbexplain.NaiveBayes().partial_fit(X[:2], y[:2]).partial_fit(X[2:], y[2:])
    assert batched.explain(X[:1]).likelihood == nbexplain.NaiveBayes().fit(X, y).explain(X[:1]).likelihood
