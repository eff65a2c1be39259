"""What would be misread in silence is said, at its place and in the reader's language."""

import json
from pathlib import Path

import pytest
from support import TENIS, TENIS_QUERY, content, read_csv, refusal, replaced

import nbexplain

TEXT = TENIS.read_text(encoding="utf-8")
TABLE = 'target = "y"\n\ntable = """\nf,y\na,A\nb,B,c\n"""\n'


def problem(text):
    Path("p.toml").write_text(text, encoding="utf-8")
    return "p.toml"


@pytest.mark.parametrize(
    ("line", "command"),
    [
        (r'statement = "$\frac{1}{2}$"', r"\frac"),
        (r'text = "$\theta$"', r"\theta"),
        (r'text = "$a \ne b$"', r"\ne"),
        (r'text = """$2 \times 3$"""', r"\times"),
        (r'text = "$\alpha$"', r"\alpha"),
        (r'text = "$a\,b$"', "\\,"),
        (r'data = "C:\tablas\nuevo.csv"', r"\tablas"),
    ],
)
def test_a_backslash_that_toml_would_swallow_is_refused(run, line, command):
    message = run("solve", problem(f"\n{line}\n"), status=2).stderr
    assert all(words in message for words in ("line 2", command, "single quotes"))


@pytest.mark.parametrize(
    ("line", "shown"),
    [
        (r"text = '$\frac{1}{2}$'", "1/2"),
        (r'text = "$\\frac{1}{2}$"', "1/2"),
        (r'text = "uno\ndos"  # "\frac"', "uno dos"),
        (r'text = "S\u00ed, \"sí\""', 'Sí, "sí"'),
    ],
)
def test_a_backslash_that_is_meant_is_read(run, line, shown):
    assert shown in run("solve", problem(f"[[items]]\n{line}\n")).stdout.splitlines()


@pytest.mark.parametrize(
    "line", ["target\u00a0= 'y'", "\u00a0\u00a0target = 'y'", "target = 'y'\u200b", "\ufeff[query]"]
)
def test_an_invisible_character_is_named(run, line):
    assert "line 2: this line has the invisible character U+" in run("solve", problem(f"\n{line}\n"), status=2).stderr


def test_a_feature_that_is_not_queried_is_noted():
    query = {name: value for name, value in TENIS_QUERY.items() if name != "Humedad"}
    forgotten, unknown = (nbexplain.solve(content("tenis", query=one)) for one in (query, query | {"Humedad": "?"}))
    assert forgotten.prediction == unknown.prediction == ["Sí"]  # with Humedad it is No
    assert ["Humedad" in note for note in forgotten.notes] == [True]
    assert unknown.notes == []


def test_a_missing_accent_is_suggested():
    stated = {"target": "y", "table": "Aval,y\nSí,A\nNo,B\n", "query": {"Aval": "Si"}}
    assert 'Did you mean "Sí"?' in refusal(stated)


def test_a_wrong_prior_is_carried_into_the_class_that_takes_the_rest(run):
    problem('[classes]\nA = { prior = 0.4, likelihoods.f.x = 0.5 }\nB = { likelihoods.f.x = 0.2 }\n[query]\nf = "x"\n')
    alone = json.loads(run("check", "p.toml", "--answer", "prior.A=0.3", "--format", "json", status=1).stdout)
    assert alone["answers"]["prior.A"]["verdict"] == "wrong"
    Path("class.csv").write_text("student,prior.A,prior.B\nana,0.3,0.6\nben,0.4,0.6\n")
    run("grade", "p.toml", "class.csv", "-o", "out")
    assert [row["points"] for row in read_csv("out/grades.csv")] == ["1", "2"]
    marks = nbexplain.solve("p.toml").check({"prior.A": "0.3", "prior.B": "1 - 0.3"})
    assert marks["prior.B"].verdict == "carried"


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (TABLE, 6),
        (replaced(TABLE, '"""', "'''"), 6),
        (replaced(TABLE, '"""\nf', '"""f'), 5),
        (replaced(TABLE, "\n", "\r\n"), 6),
        (f"[[items]]\n{replaced(TABLE, ',c', '')}[[items]]\n{TABLE}", 15),
    ],
)
def test_the_lines_of_an_inline_table_count_from_the_top_of_the_file(run, text, line):
    assert f"line {line}:" in run("solve", problem(text), status=2).stderr


@pytest.mark.parametrize(
    ("flag", "stated", "locale", "language"),
    [
        ([], "", "es_CL.UTF-8", "es"),
        ([], "", "fr_FR.UTF-8", "en"),
        ([], 'language = "es"', "en_GB.UTF-8", "es"),
        ([], 'language = "en"', "es_ES.UTF-8", "en"),
        (["--lang", "es"], 'language = "en"', "C", "es"),
        (["--lang=en"], 'language = "es"', "es_ES.UTF-8", "en"),
    ],
)
def test_errors_follow_the_flag_then_the_file_then_the_locale(run, monkeypatch, flag, stated, locale, language):
    for variable in ("LANGUAGE", "LC_ALL", "LC_MESSAGES"):
        monkeypatch.delenv(variable, raising=False)
    monkeypatch.setenv("LANG", locale)
    for broken in (TABLE, "alpha = 1/2"):  # the second is not even TOML
        message = run("solve", problem(f"{stated}\n{broken}"), *flag, status=2).stderr
        assert {"en": "p.toml, line", "es": "p.toml, línea"}[language] in message


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("solve p.toml --query Clima=Nieve", "Valores conocidos"),
        ("check p.toml --answer prior.Si=1", "¿Quiso decir"),
        ("grade p.toml nada.csv -o out", "no se puede leer"),
        ("solve p.toml --colour --lang es", "no existe la opción"),
    ],
)
def test_each_command_speaks_spanish(run, command, words):
    problem(TEXT)
    assert words in run(*command.split(), status=2).stderr


def test_an_error_in_python_is_english_and_can_be_told_in_spanish():
    with pytest.raises(nbexplain.InputError, match="Did you mean") as caught:
        nbexplain.solve(TENIS, {"Clima": "Soleada"})
    assert '¿Quiso decir "Soleado"?' in caught.value.told("es")
