"""What a report says, whatever its format."""

import re
from pathlib import Path

import pytest
from support import EXAMPLES, TENIS, content, replaced

import nbexplain


def test_the_answer_comes_first_and_counts_stay_unreduced():
    text = nbexplain.solve(EXAMPLES["tennis"]).render()
    assert text.index("243/368") < text.index("The data") < text.index("Bayes' theorem")
    assert "P(X | Yes) · P(Yes) = 2/9 · 4/9 · 3/9 · 6/9 · 9/14 = 8/567 ≈ 0.0141" in text
    assert "2 of the 9 rows of class Yes have Outlook = Sunny." in text


def test_a_part_with_points_and_nothing_marked_is_worth_none():
    sheet = content("assignment", marking={"steps": ["1.prediction", "2.c"]})
    assert "(a) [0\xa0points]" in nbexplain.solve(sheet).render()


def test_smoothing_is_shown_beside_the_plain_fractions():
    text = nbexplain.solve(EXAMPLES["laplace"]).render(language="en")
    assert re.search(r"Soleado \* +5/8 +6/11 +0/6 +1/9", text)
    assert "3 for Clima (Soleado, Cubierto, Lluvia)" in text


@pytest.mark.parametrize("language", ["en", "es"])
def test_a_query_of_many_features_works_those_that_weigh_most(language):
    names = [f"f{index}" for index in range(101)]
    idle, report = {"a": "1/2", "b": "1/2"}, {"a": "1/5", "b": "4/5"}
    classes = {
        "A": {"prior": "1/2", "likelihoods": dict.fromkeys(names, idle)},
        "B": {"prior": "1/2", "likelihoods": dict.fromkeys(names, idle) | dict.fromkeys(names[-12:], report)},
    }
    solution = nbexplain.solve({"classes": classes, "query": dict.fromkeys(names, "a")}, language=language)
    text = " ".join(solution.render().split())
    assert set(re.findall(r"\bf\d+", text)) == set(names[-12:])
    assert re.search(r"89 (other features|atributos más)", text)
    assert len(re.findall(r"R\[[AB]\] ≈ 1[.,]616×10⁻²⁷", text)) == 2  # 2⁻⁸⁹
    assert "P(f0 " not in solution.render(detail="brief")
    assert "f0 " in solution.render(blank=True)


def test_a_query_of_many_features_works_the_one_with_an_unknown():
    names = [f"f{index}" for index in range(101)]
    classes = {
        label: {"prior": "1/2", "likelihoods": {name: {"a": share} for name in names}}
        for label, share in [("A", "1/2"), ("B", "1/3")]
    }
    classes["A"]["likelihoods"]["f100"] = {"a": "p"}
    problem = {"classes": classes, "query": dict.fromkeys(names, "a"), "unknowns": {"p": {"from": 0, "to": 1}}}
    assert "P(f100 = a | A)" in nbexplain.solve(problem).render()


def test_a_mean_that_rounding_leaves_alone_is_written_once():
    text = nbexplain.solve(Path(__file__).parents[1] / "cases/lecture-humedad-rounded.toml").render()
    assert re.findall(r"μ\[No\] = .*", text) == ["μ[No] = (Σx)/n = (85+90+70+95+91)/5 = 86,2"]


def test_text_shows_powers_and_explains_the_denominator():
    text = nbexplain.solve(EXAMPLES["multinomial"]).render()
    assert all(part in text for part in ("(5+1)/(8+6) = 6/14 = 3/7", "(6/14)³", "8 + 6 = 14 for China", "3 · ln(6/14)"))


@pytest.mark.parametrize(
    ("options", "figure"),
    [({}, "≈ 0,6603"), ({"decimal_sign": "."}, "≈ 0.6603"), ({"language": "en", "digits": 7}, "≈ 0.6603261")],
)
def test_digits_and_decimal_sign(options, figure):
    assert figure in nbexplain.solve(TENIS).render(**options)


def test_a_small_number_never_prints_as_zero():
    classes = {"A": {"prior": 0.5, "likelihoods": {"u": {"yes": "1/3e12"}}}, "B": {"likelihoods": {"u": {"yes": 0.5}}}}
    text = nbexplain.solve({"classes": classes, "query": {"u": "yes"}}).render(digits=2)
    assert "1.7×10⁻¹³" in text
    assert not re.search(r"0\.00\b", text)


def test_rounded_figures_are_reused_with_enough_digits():
    text = nbexplain.solve(EXAMPLES["humedad"]).render(language="en")
    quotients = re.findall(r"≈ ([\d.]+)/([\d.]+) ≈ ([\d.]+)", text)
    assert len(quotients) == 3
    assert all(f"{float(top) / float(bottom):.4f}" == result for top, bottom, result in quotients)


@pytest.mark.parametrize("format", ["text", "html", "latex", "beamer", "markdown"])
def test_a_handout_does_not_depend_on_the_answer(format):
    """Two tables with the same shape and other figures give handouts that differ in their data alone."""
    problem = content("tennis")
    other = problem | {"table": replaced(problem["table"], "Sunny,Mild,High,Weak,No", "Sunny,Mild,High,Weak,Yes")}
    assert nbexplain.solve(problem).prediction != nbexplain.solve(other).prediction
    first, second = (nbexplain.solve(p).render(format, blank=True).splitlines() for p in (problem, other))
    assert sum(a != b for a, b in zip(first, second, strict=True)) == 1


@pytest.mark.parametrize(
    ("settings", "rows", "other_rows"),
    [
        ({"loss": {"act": {"A": 0, "B": 1}}}, "u,u,A\nv,v,B\nu,v,B", "u,u,A\nv,v,B\nv,v,B"),  # every score is 0
        ({"features": {"f": {"kind": "multinomial"}}}, "u,v,A\nv,v,B\nu,v,B", "u,v,A\nv,v,B\nv,v,B"),  # no logarithm
    ],
)
def test_a_handout_does_not_show_that_a_step_has_no_value(settings, rows, other_rows):
    problems = [{"target": "y", "table": f"f,g,y\n{r}", "query": {"f": "u", "g": "v"}} for r in (rows, other_rows)]
    first, second = (nbexplain.solve(p | settings).render(blank=True).splitlines() for p in problems)
    assert sum(a != b for a, b in zip(first, second, strict=True)) == 1


def test_a_handout_does_not_show_which_variance_is_floored():
    problem = {"target": "y", "table": "x,y\n1.5,A\n1.5,A\n2.5,B\n9.5,B\n", "query": {"x": 2}}
    text = nbexplain.solve(problem, variance_floor=0.1).render(blank=True)
    assert "σ²[A] = max" in text
    assert "σ²[B] = max" in text


def test_a_class_of_one_row_is_written_in_the_singular():
    solution = nbexplain.solve({"target": "y", "table": "f,y\nu,Sí\nv,No\nu,No\n", "query": {"f": "v"}})
    assert "The only row of class Sí does not have f = v." in solution.render()
    assert "En la clase No, 1 de las 2 filas tiene f = v." in solution.render(language="es")


def test_a_stated_deviation_is_not_derived_from_its_own_square():
    text = nbexplain.solve(EXAMPLES["gaussians"]).render()
    assert "Standard deviation of Weight in class apple: given." in text
    assert "√400" not in text
    assert "√625 = 25" in text


def test_a_setting_that_has_no_effect_gets_a_note(run, tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/style.css").write_text("")
    assert run("solve", TENIS, "--templates", tmp_path / "mine").stderr.count("html/style.css") == 1
    assert "no tiene efecto" in run("solve", TENIS, "--theme", "Madrid").stderr
    assert "no un PDF" in run("solve", TENIS, "--format", "beamer", "-o", tmp_path / "deck.pdf").stderr


def test_a_handout_has_no_figure_of_a_gaussian():
    text = nbexplain.solve(EXAMPLES["humedad"]).render("html", blank=True)
    assert not re.findall(r"86,2|9,73|0,0187|0,7685|<svg|data-rows=", text)


def test_only_some_steps():
    solution = nbexplain.solve(TENIS)
    text = solution.render(only=["score.*", "PRIOR.sí"])
    assert len(re.findall(r"^  P\(", text, re.MULTILINE)) == 3
    assert "243/368" not in text
    assert solution.latex("score.Sí").endswith(r"\frac{6}{9} \cdot \frac{9}{14} = \frac{8}{567} \approx 0{,}0141")
    with pytest.raises(nbexplain.InputError, match=r"score\.No"):
        solution.render(only="scor.*")


def test_own_templates_and_language(run):
    run("templates", "mine")
    Path("mine/text/document.j2").write_text("{{ document.title }} by {{ document.author }}: {{ say('and') }}")
    Path("mine/languages/pt.toml").write_text('and = "e"')
    options = ["--templates", "mine", "--lang", "pt", "--title", "T", "--author", "A"]
    assert run("solve", TENIS, *options).stdout == "T by A: e"
    assert "243" in run("solve", TENIS, *options, "--format", "html").stdout
    assert "already has" in run("templates", "mine", status=2).stderr


@pytest.mark.parametrize("fault", ["{% if %}", "{{ nothing.here }}", "{{ 1 / 0 }}"])
def test_a_broken_template_gives_its_file_and_line(run, tmp_path, fault):
    (tmp_path / "html").mkdir()
    (tmp_path / "html/style.css").write_text(f"/* mine */\n{fault}\n")
    assert "style.css, línea 2" in run("solve", TENIS, "--format", "html", "--templates", tmp_path, status=2).stderr


def test_spanish_conjunctions():
    text = nbexplain.solve(
        {"target": "y", "table": "a,Ingreso,y\nx,z,Uno\nx,z,Otro\n"}, {"a": "x", "Ingreso": "z"}
    ).render(language="es")
    assert "a = x e Ingreso = z" in text
    assert "Uno u Otro" in text


def test_an_update_recalls_nothing_that_it_does_not_use():
    update = nbexplain.solve(EXAMPLES["parts"]).render().split("(d) ")[-1]
    assert "Season = quiet" in update
    assert "Route" not in update


def test_hidden_data_stays_hidden_in_every_part():
    assert "country" not in nbexplain.solve(EXAMPLES["parts"]).render(show="question")


def test_chosen_questions_give_no_answer():
    text = nbexplain.solve(TENIS).render(questions=True, only="score.*", language="en")
    assert "Score of No" in text
    assert "875" not in text


def test_text_has_no_heading_for_a_chart_that_it_cannot_draw():
    solution = nbexplain.solve(EXAMPLES["parts"])
    assert "From prior to posterior" in solution.render("html", detail="full")
    assert "From prior to posterior" not in solution.render(detail="full")


def test_a_part_with_nothing_to_show_has_no_label():
    text = nbexplain.solve(EXAMPLES["parts"]).render(show="scores")
    assert "(b)" in text
    assert "(a)" not in text
