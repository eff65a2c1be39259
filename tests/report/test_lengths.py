"""How long the lecture and the problem sheet come to, and what each slide holds."""

import re
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest
from support import compile_latex

import nbexplain

CASES = Path(__file__).parents[1] / "cases"
BRIEF = {"detail": "brief"}
MOST_PAGES = [
    ("lecture-tenis", BRIEF, 1),
    ("lecture-tenis", {}, 3),
    ("assignment-sheet", {"questions": True}, 2),
    ("assignment-sheet", {}, 3),
]
MOST_SLIDES = [  # with the title
    ("lecture-meningitis", BRIEF, 2),
    ("lecture-tenis", BRIEF, 5),
    ("lecture-tenis", {}, 11),
    ("assignment-lecture", {}, 20),
]
tex = pytest.mark.needs("pdflatex")
pytestmark = [pytest.mark.needs("pdftotext"), pytest.mark.filterwarnings("ignore::UserWarning")]


def pages(folder, name, format, **options):
    """The text of each page."""
    output = nbexplain.solve(CASES / f"{name}.toml").render(format, **options)
    if isinstance(output, str):
        compile_latex(output, folder)
    else:
        (folder / "out.pdf").write_bytes(output)
    text = subprocess.run(["pdftotext", folder / "out.pdf", "-"], capture_output=True, text=True).stdout
    return text.split("\f")[:-1]


def frames(name, **options):
    source = nbexplain.solve(CASES / f"{name}.toml").render("beamer", overlays=False, **options)
    return source.split(r"\begin{frame}")[1:]


def height(svg):
    return float(ElementTree.fromstring(svg).get("height").removesuffix("pt"))


@pytest.mark.parametrize("language", ["en", "es"])
@pytest.mark.parametrize("format", ["pdf", pytest.param("latex", marks=tex)])
@pytest.mark.parametrize(("name", "options", "most"), MOST_PAGES)
def test_pages(tmp_path, name, options, most, format, language):
    assert 1 <= len(pages(tmp_path, name, format, language=language, **options)) <= most


@pytest.mark.parametrize("language", ["en", "es"])
@pytest.mark.parametrize("format", ["slides", pytest.param("beamer", marks=tex)])
@pytest.mark.parametrize(("name", "options", "most"), MOST_SLIDES)
def test_slides(tmp_path, name, options, most, format, language):
    assert 2 <= len(pages(tmp_path, name, format, language=language, overlays=False, **options)) <= most


@tex
def test_the_deck_is_the_same_without_tex(tmp_path):
    with_tex, without = (pages(tmp_path, "lecture-tenis", format) for format in ("beamer", "slides"))
    assert [page.splitlines()[0] for page in with_tex] == [page.splitlines()[0] for page in without]


@pytest.mark.parametrize("aspect", ["16:9", "4:3"])
@pytest.mark.parametrize("detail", ["brief", "full"])
def test_all_of_a_classs_fractions_are_with_the_data(detail, aspect):
    deck = frames("lecture-tenis", detail=detail, aspect=aspect)
    (frame,) = [frame for frame in deck if re.search(r"Soleado\} \\mid \\text\{Sí", frame)]
    assert r"\begin{tabular}" in frame
    for feature in ("Temperatura", "Humedad", "Viento"):
        assert re.search(rf"{feature}.*\\mid \\text\{{Sí", frame)


@pytest.mark.parametrize("detail", ["brief", "full"])
def test_the_scores_share_a_slide(detail):
    first = next(frame for frame in frames("lecture-tenis", detail=detail) if "{24}{875}" in frame)
    assert "{8}{567}" in first


@pytest.mark.parametrize("options", [{}, {"only": "prediction"}, {"only": "score.*"}])
def test_a_fragment_starts_with_its_title(options):
    assert frames("lecture-tenis", fragment=True, title="Tenis", **options)[0].startswith("{Tenis}")


@tex
def test_a_fragment_fits_a_narrow_host_with_a_stock_theme(tmp_path):
    fragment = nbexplain.solve(CASES / "lecture-humedad.toml").render("beamer", fragment=True, aspect="4:3")
    packages = fragment.splitlines()[0].removeprefix("% Needs: ")
    host = [r"\documentclass{beamer}\usetheme{Warsaw}", packages, r"\begin{document}", fragment, r"\end{document}"]
    assert "7685" in compile_latex("\n".join(host), tmp_path)


def test_a_step_is_a_picture_of_its_own_size(tmp_path):
    solution = nbexplain.solve(CASES / "lecture-tenis.toml")
    assert height(solution.render("svg", only="score.Sí")) < 60
    assert height(solution.render("svg", show="data")) > 14 * 10
    solution.save(tmp_path / "step.png", only="score.Sí")
    assert (tmp_path / "step.png").read_bytes().startswith(b"\x89PNG")


def test_a_whole_solution_is_not_a_picture():
    with pytest.raises(nbexplain.InputError, match="only"):
        nbexplain.solve(CASES / "lecture-tenis.toml").render("png")


def test_only_what_applies_is_printed():
    one_observation, tenis, rounded = (
        nbexplain.solve(CASES / f"lecture-{name}.toml").render(language="en")
        for name in ("meningitis", "tenis", "humedad-rounded")
    )
    assert "independence" in tenis
    assert "independence" not in one_observation
    assert "variance" in rounded
    assert "variance" not in tenis
    assert not re.search(r"round\((\d+\.\d)[;,] 1\) = \1", rounded)
