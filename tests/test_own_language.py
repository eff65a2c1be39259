"""A user's own language: its answer words count, and a phrase that cannot be used is only a note."""

import json
import re
import warnings
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from pathlib import Path

import pytest
from support import TENIS, read_csv

import nbexplain
from nbexplain.answers.figures import readings
from nbexplain.base.errors import InputWarning
from nbexplain.base.words import Vocabulary, entries
from nbexplain.typeset.language import load_vocabulary

STORED = Path(__file__).with_name("stored")
PORTUGUESE = """
[words]
equals = "é | é de | dá"
about = "cerca de|mais ou menos"
out_of = "em"
times = "vezes"
determiners = "o | a"
hedges = "ou | talvez"
choosing = "a | classe | previsão"
because = "porque | pois"
table_totals = "somatório"
"""
PROBLEM = """
language = "pt"
target = "Jogar"
table = '''
Tempo,Jogar
Sol,Sim
Sol,Não
Sol,Não
Chuva,Sim
Chuva,Sim
'''
[query]
Tempo = "Sol"
"""
ANSWERS = {
    "prior.Sim": "3 em 5",
    "prior.Não": "o resultado é 0,4",
    "likelihood.Sim.Tempo": "mais ou menos 3,33e-1",
    "score.Sim": "1/3 vezes 3/5 dá 0,2",
    "prediction": "a previsão é Não, pois 0,4 > 0,2",
}


def write_language(text, code="pt"):
    Path("mine/languages").mkdir(parents=True, exist_ok=True)
    Path(f"mine/languages/{code}.toml").write_text(text, encoding="utf-8")


@pytest.fixture
def course(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_language(PORTUGUESE)
    Path("jogar.toml").write_text(PROBLEM, encoding="utf-8")


def verdicts(marks):
    return [answer.verdict for answer in marks.answers.values()]


def test_the_words_count_for_the_solution_that_was_given_them_and_no_other(course):
    solution = nbexplain.solve("jogar.toml", templates="mine")
    marks = solution.check(ANSWERS)
    assert verdicts(marks) == ["correct"] * 5
    assert "3 em 5" in marks.render()
    assert verdicts(nbexplain.solve("jogar.toml", language="en").check(ANSWERS)) == ["unreadable"] * 5
    assert verdicts(solution.check({"prior.Sim": "3 out of 5", "prior.Não": "2 de 5"})) == ["correct"] * 2


def test_a_users_hedge_keeps_an_answer_from_being_read(course):
    hedged = {"prior.Sim": "0,6 (talvez)", "prior.Não": "o resultado talvez é 0,4"}
    assert verdicts(nbexplain.solve("jogar.toml", templates="mine").check(hedged)) == ["unreadable"] * 2


@pytest.mark.parametrize("typed", ["1.41e-2", "1.41 E -2", "1.4 E 2", "0.04 e^-0.79", "e^-1", "2 * e", "1/e", "e"])
def test_a_word_that_folds_to_e_leaves_the_number_e_alone(course, typed):
    def numbers():
        return [[(n.units, n.exponent) for side in reading for n in side.literals] for reading in readings(typed)]

    with load_vocabulary("mine", ["pt"]).in_use():
        in_portuguese = numbers()
    assert in_portuguese == numbers()


def test_another_thread_does_not_see_the_words():
    with Vocabulary(frozenset({("words.plus", "mais")})).in_use(), ThreadPoolExecutor() as pool:
        assert "mais" in entries("plus")
        assert "mais" not in pool.submit(entries, "plus").result()
    assert "mais" not in entries("plus")


def test_check_command(run, course):
    Path("jogar.toml").write_text(PROBLEM.partition('"pt"')[2], encoding="utf-8")
    answers = [word for name, typed in ANSWERS.items() for word in ("--answer", f"{name}={typed}")]
    run("check", "jogar.toml", *answers, "--templates", "mine", "--lang", "pt")
    run("check", "jogar.toml", *answers, "--templates", "mine", status=1)


def test_grade_command(run, course):
    Path("class.csv").write_text(f"student;{';'.join(ANSWERS)}\nana;{';'.join(ANSWERS.values())}\n", encoding="utf-8")
    run("grade", "jogar.toml", "class.csv", "-o", "out", "--skip-missing", "--templates", "mine")
    assert read_csv("out/grades.csv")[0]["points"] == "5"


def test_a_row_of_totals_is_known_by_the_users_word(course):
    table = "Peso,Jogar\n1,Sim\n2,Sim\n4,Não\n6,Não\n13,Somatório\n"
    problem = {"target": "Jogar", "table": table, "query": {"Peso": 2}, "features": {"Peso": {"kind": "categorical"}}}
    assert list(nbexplain.solve(problem, language="pt", templates="mine").prior) == ["Sim", "Não"]
    assert "Somatório" in nbexplain.solve(problem).prior


def test_an_exam_understands_a_text_by_the_users_words(course):
    write_language(PORTUGUESE + 'text_out_of = "em cada"\ntext_subject = "prevalência"')
    problem = {
        "text": "Prevalência do vírus Zika: 3 em cada 10.",
        "classes": {
            "Zika": {"prior": "3/10", "likelihoods": {"t": {"+": "4/5"}}},
            "Gripe": {"prior": "7/10", "likelihoods": {"t": {"+": "1/5"}}},
        },
        "query": {"t": "+"},
    }
    exam = nbexplain.exam(problem, variants=3, language="pt", templates="mine")
    priors = [Fraction(str(variant["classes"]["Zika"]["prior"])) for variant in exam.variants.values()]
    in_texts = [re.search(r"(\d+) em cada (\d+)", variant["text"]) for variant in exam.variants.values()]
    assert [Fraction(int(match[1]), int(match[2])) for match in in_texts] == priors
    assert len(set(priors)) > 1


def test_the_practice_page_gets_the_words(course):
    page = nbexplain.practice("jogar.toml", variants=1, templates="mine").render()
    data = json.loads(re.search(r'id="content">(.*?)</script>', page, re.DOTALL)[1])
    assert "vezes" in json.dumps(data["spelling"])
    assert "vezes" not in nbexplain.practice(TENIS, variants=1).render()


def render_with(phrases):
    """The English text of a solution with some phrases changed, and the one warning."""
    write_language(phrases, "en")
    with pytest.warns(InputWarning) as caught:
        text = nbexplain.solve(TENIS).render(language="en", templates="mine")
    (warning,) = {str(each.message) for each in caught}
    return text, warning


def test_an_unknown_phrase_is_a_note_and_the_others_count(course):
    text, warning = render_with('heading.dta = "Facts"\nand = "&"\nzzz = 1')
    assert re.search(r"en\.toml: .* heading\.dta, .* mean .?heading\.data.*One more is ignored: zzz", warning)
    assert " & " in text


def test_a_phrase_with_a_place_that_nothing_fills_gives_way_to_ours(course):
    text, warning = render_with('heading.data = "Facts of {year}"')
    assert re.search(r"en\.toml: the phrase heading\.data is ignored.*\{year\}", warning)
    assert text == nbexplain.solve(TENIS).render(language="en")


def test_the_command_gives_the_note_once(run, course):
    write_language('heading.dta = "Facts"', "es")
    with warnings.catch_warnings():
        warnings.simplefilter("always")
        assert run("solve", TENIS, "--templates", "mine").stderr.count("heading.dta") == 1


@pytest.mark.parametrize("language", ["en", "es"])
@pytest.mark.parametrize("release", ["templates-1", "templates-2"])
def test_a_whole_copied_folder_gives_one_short_note_at_most(release, language):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        solution = nbexplain.solve(TENIS, language=language, templates=STORED / release)
        assert "243" in solution.render()
        assert "3/14" in solution.check({"prior.No": "3/14"}).render()
    notes = {str(warning.message).replace(str(STORED), "") for warning in caught}
    assert len(notes) <= 1
    assert all(len(note) < 300 for note in notes)
