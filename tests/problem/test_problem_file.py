import json
import unicodedata
from pathlib import Path

import pytest
from support import TENIS, TENIS_CSV, content, refusal, replaced

TEXT = TENIS.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("slip", "corrected"),
    [
        ("Presión = 74", '"Presión" = 74'),
        ("[classes.Sí]", '[classes."Sí"]'),
        ("alpha = 1/2", 'alpha = "1/2"'),
        ("alpha = 0,5", 'alpha = "0,5"'),
        ("Clima = Soleado  # hoy", 'Clima = "Soleado"'),
        ("Marital Status = Married", '"Marital Status" = "Married"'),
        ("likelihoods.Tos = { sí = 0,5, no = 1/2 }", 'likelihoods.Tos = { "sí" = "0,5", no = "1/2" }'),
        ("title = “Tenis”", 'title = "Tenis"'),
        ("smooth_prior = True", "smooth_prior = true"),
        ("values = [bajo, alto]", 'values = ["bajo", "alto"]'),
    ],
)
def test_a_slip_is_shown_corrected(run, slip, corrected):
    Path("p.toml").write_text(f'target = "y"\n{slip}\n', encoding="utf-8")
    message = run("solve", "p.toml", status=2).stderr
    assert "p.toml, line 2" in message
    assert message.rstrip().endswith(corrected)


@pytest.mark.parametrize(
    "saved",
    [
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        replaced(TEXT, "\n", "\r\n").encode("cp1252"),
        unicodedata.normalize("NFD", TEXT).encode(),
        replaced(replaced(TEXT, "[query]", "[Query]"), '"Clima" = "Soleado"', 'CLIMA = " soleado "').encode(),
    ],
    ids=["BOM", "UTF-16", "Windows", "decomposed", "letter case"],
)
def test_problem_files_as_people_save_them(run, saved):
    Path("p.toml").write_bytes(saved)
    assert json.loads(run("solve", "p.toml", "--format", "json").stdout)["steps"]["score.Sí"]["exact"] == "8/567"


def test_data_is_relative_to_the_problem_file(run):
    Path("course").mkdir()
    Path("course/tenis.csv").write_text(TENIS_CSV, encoding="utf-8")
    Path("course/p.toml").write_text('data = "tenis.csv"\ntarget = "Jugar"\n[query]\nClima = "Lluvia"\n')
    assert "3/9" in run("solve", "course/p.toml").stdout


@pytest.mark.parametrize(
    ("name", "changes", "words"),
    [
        ("tenis", {"titel": "x"}, ['Did you mean "title"']),
        ("tenis", {"query": {"Climma": "Soleado"}}, ['Did you mean "Clima"']),
        ("tenis", {"query": {"Clima": "Soleada"}}, ['Did you mean "Soleado"', "unseen"]),
        ("tenis", {"conventions": {"alpha": -1}}, ["[conventions]", "negative"]),
        ("tenis", {"conventions": {"alpha": 1, "m": 2}}, ["Keep one"]),
        ("tenis", {"conventions": {"alpha": "uno"}}, ["alpha", "not a number"]),
        ("tenis", {"conventions": {"variance": "poblacion"}}, ['Did you mean "population"']),
        ("tenis", {"features": {"Clima": {"values": ["Soleado", "Lluvia"]}}}, ["line 4", "Cubierto"]),
        ("tenis", {"features": {"Clima": {"kind": "gaussian"}}}, ["line 2", "not a number"]),
        ("tenis", {"alpha": 1}, ["under [conventions]"]),
        ("tenis", {"features": {"Clima": {"kind": "gaussiana"}}}, ['Did you mean "gaussian"']),
        ("humedad", {"features": {"Humedad": {"kind": "bernoulli"}}}, ["holds numbers", "columns"]),
        ("tenis", {"language": "xx"}, ["en, es"]),
        ("tenis", {"query": 3}, ["query", "a table"]),
        ("humedad", {"query": {"Humedad": "alta"}}, ["Humedad", "not a number"]),
        ("bins", {"features": {"Age": {"bins": [40, 30]}}}, ["must rise"]),
        ("risk", {"loss": {"treat": {"ill": 0}}}, ["[loss.treat]", "healthy"]),
        ("coins", {"query": {"Toss": ["edge"]}}, ["edge", "heads"]),
        ("counts", {"classes": {"A": {"count": 9, "counts": {"Size": {"within": 4}}}}}, ["other values"]),
    ],
)
def test_faults_name_their_place_and_remedy(name, changes, words):
    message = refusal(content(name, **changes))
    assert all(word in message for word in words), message
