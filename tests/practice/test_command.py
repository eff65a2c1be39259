"""What `practice` writes, and what it refuses."""

import json
import re
from fractions import Fraction
from pathlib import Path
from zipfile import ZipFile

import pytest
from support import EXAMPLES, TENIS, content

import nbexplain


def data_of(html):
    return json.loads(re.search(r'id="content">(.*?)</script>', html, re.DOTALL)[1])


def keys_of(html, name):
    """The key of one step in each variant, as a float."""
    tasks = (task for exercise in data_of(html)["problems"][0]["exercises"] for task in exercise["parts"][0]["tasks"])
    return [float(task["expects"]["right"][0].rstrip("~")) for task in tasks if task["name"] == name]


@pytest.mark.slow
def test_thirty_variants_of_the_tennis_problem_make_one_small_file(run):
    run("practice", TENIS, "--variants", 30, "-o", "practice.html")
    html = Path("practice.html").read_text(encoding="utf-8")
    assert len(html.encode()) <= 1_500_000
    assert '<html lang="es">' in html
    assert re.findall(r"https?://[^\s\"']+", html) == ["http://www.w3.org/1998/Math/MathML"]
    posteriors = keys_of(html, "posterior.No")
    assert posteriors[0] == pytest.approx(243 / 368)
    assert len(set(posteriors)) == 30
    assert all(0.05 <= abs(posterior - 0.5) < 0.5 for posterior in posteriors)


@pytest.mark.slow
def test_a_seed_repeats_the_page():
    assert (
        nbexplain.practice(TENIS, variants=4, seed=7).render() == nbexplain.practice(TENIS, variants=4, seed=7).render()
    )


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.slow
def test_the_page_holds_no_variant_of_any_exam(seed):
    odds = content("odds")
    assignment = {"language": "es", "items": [content("meningitis"), odds | {"title": "Otra"}]}
    examined = [
        *nbexplain.exam(odds, variants=20, seed=seed).variants.values(),
        *(variant["items"][1] for variant in nbexplain.exam(assignment, variants=10, seed=seed + 5).variants.values()),
    ]
    practised = keys_of(nbexplain.practice(odds, variants=10, seed=seed).render(), "odds.bent")
    assert len(set(practised)) == 10
    for variant in examined:
        prior, heads = Fraction(variant["classes"]["bent"]["prior"]), int(variant["query"]["Toss"]["heads"])
        assert pytest.approx(float(prior / (1 - prior) * Fraction(3, 2) ** heads)) not in practised


@pytest.mark.slow
def test_the_asked_figures_differ_from_an_exams_where_they_are_not_the_results():
    problem = content("risk", marking={"steps": ["score.ill"]})
    practised = keys_of(nbexplain.practice(problem, variants=15).render(), "score.ill")[1:]
    assert len(practised) == 14
    for variant in nbexplain.exam(problem, variants=40).variants.values():
        ill = variant["classes"]["ill"]
        score = float(ill["prior"]) * float(ill["likelihoods"]["Test"][variant["query"]["Test"]])
        assert pytest.approx(score) not in practised


def test_an_exam_may_take_every_variant():
    made = nbexplain.practice(content("odds", exam={"practice": False}))
    assert made.variants == 1
    assert "practice = false" in made.notes[0]


def test_variants_ask_for_the_digits_that_check_asks_for():
    for marking, digits in [({}, None), ({"digits": 4}, 4)]:
        problem = data_of(nbexplain.practice(content("tenis", marking=marking), variants=2).render())["problems"][0]
        keys = [exercise["parts"][0]["tasks"][0]["expects"] for exercise in problem["exercises"]]
        assert [key.get("digits") for key in keys] == [digits] * 2


def test_a_problem_that_cannot_be_varied_still_gives_a_page():
    made = nbexplain.practice(content("tennis", query={}), variants=5)
    assert made.variants == 1
    assert "only the problem as it is written" in made.notes[0]
    assert "[query]" in made.notes[0]


@pytest.mark.slow
def test_with_too_few_fair_variants_the_page_has_those_that_there_are():
    made = nbexplain.practice(content("tennis", exam={"fixed": ["table"], "attempts": 400}), variants=200)
    assert 1 < made.variants < 36  # the table has 36 queries
    assert f"only {made.variants} variants" in made.notes[0]


def test_the_ending_chooses_between_a_page_and_a_package(run):
    run("practice", TENIS, EXAMPLES["humedad"], "--variants", 1, "--lang", "en", "-o", "both.ZIP")
    html = ZipFile("both.ZIP").read("index.html").decode()
    assert [problem["language"] for problem in data_of(html)["problems"]] == ["en", "en"]
    assert run("practice", TENIS, EXAMPLES["humedad"], "--variants", 1, "--lang", "en", "-o", "-").stdout == html
    assert "termine el nombre en .html" in run("practice", TENIS, "-o", "practice.pdf", status=2).stderr
    assert "SCORM" in run("practice", "--help").stdout


@pytest.mark.parametrize(
    ("problem", "settings", "words"),
    [
        (TENIS, {"variants": 0}, "1 or more"),
        (TENIS, {"variants": 10**6}, "5,000"),
        (TENIS, {"detail": "long"}, "detail"),
        ({"items": [{"text": "Only words."}]}, {}, "no problem here"),
    ],
)
def test_refusals(problem, settings, words):
    with pytest.raises(nbexplain.InputError, match=words):
        nbexplain.practice(problem, **{"variants": 1} | settings).render()


def test_a_users_phrase_is_used_and_their_copied_script_is_not(tmp_path):
    for name, text in {"practice/main.js": "// mine", "languages/en.toml": 'practice.script.read_as = "Taken"'}.items():
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text(text)
    html = nbexplain.practice(EXAMPLES["tennis"], variants=1, templates=tmp_path).render()
    assert "// mine" not in html
    assert data_of(html)["phrases"]["read_as"] == "Taken"
