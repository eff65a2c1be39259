"""Left sides, model-written. Each list is parted by ¦ or by a line break."""

import json
import re
from functools import cache
from pathlib import Path

import pytest
from support import EXAMPLES, content, read_csv

import nbexplain
from nbexplain.marking.left_sides import LeftSides
from nbexplain.marking.marker import Marker
from nbexplain.marking.quantities import NamedQuantity, Observed, QuantityReader
from nbexplain.report.context import ReportContext
from nbexplain.report.feedback.writer import FeedbackWriter
from nbexplain.report.options import ReportOptions
from nbexplain.typeset.writers.plain import PlainWriter

CASES = Path(__file__).parents[1] / "cases"
TAX = {
    "target": "Evade",
    "table": "Refund,Status,Evade\nYes,Single,No\nNo,Married,No\nNo,Single,No\nNo,Single,Yes\nNo,Married,Yes\n",
    "query": {"Refund": "No", "Status": "Single"},
}


@cache
def solved(name):
    return nbexplain.solve(TAX if name == "tax" else content(name))


def marked(problem, step, typed):
    return json.loads(solved(problem).check({step: typed}).render("json"))["answers"][step]


def cases(table):
    return pytest.mark.parametrize(
        ("problem", "step", "left"),
        [(*key, left.strip()) for key, listed in table.items() for left in re.split("[¦\n]", listed) if left.strip()],
    )


@cases(
    {
        ("tennis", "prior.Yes"): r"""
            P(No) = ¦ p(no)= ¦ Pr[No] = ¦ P(Play=No) = ¦ P(C = No) ≈ ¦ P(class No): ¦ P(Yes|X) = ¦ P(Sunny|Yes) =
            P(X) =
            $P(\text{No})$ = ¦ \Pr(\mathrm{No}) \approx ¦ \hat{P}(No) = ¦ prior.No = ¦ prior(No) = ¦ posterior = ¦ No:
            The prior of No is ¦ probability of class No = ¦ P(not play) = ¦ P_No = ¦ answer = P(No) = ¦ P(C|X) =
            P(Play = 'No') = ¦ **P(No)** = ¦ a) P(No) = ¦ so the prior P(No) = ¦ Prior: P(No) = ¦ P(PlayTennis=No) =
        """,
        ("tennis", "likelihood.Yes.Outlook"): r"""
            P(Yes|Sunny) = ¦ P(Sunny|No) = ¦ P(Rain|Yes) = ¦ P(Mild|Yes) = ¦ P(Wind|Yes) = ¦ P(Sunny) = ¦ P(Yes) =
            P(Outlook = Rain | Play = Yes) = ¦ P(Yes \mid Sunny) = ¦ P(Sunny, Yes) = ¦ P(Sunny ∩ Yes) = ¦ P(X|Yes) =
            P(Yes given Sunny) is ¦ likelihood.Yes.Wind = ¦ P(Play=Yes|Outlook=Sunny) =
        """,
        ("tennis", "score.Yes"): """
            P(No|X) = ¦ P(No|X) ∝ ¦ P(X|No)P(No) = ¦ P(No)·P(X|No) = ¦ P(X|Yes) = ¦ P(Yes) = ¦ score(No) = ¦ P(X, No) =
            P(Sunny|No) P(Mild|No) P(High|No) P(Weak|No) P(No) = ¦ P(No|today) = ¦ evidence =
        """,
        ("tennis", "posterior.No"): "P(No) = ¦ P(X|No) = ¦ P(Yes|X) = ¦ P(No|Sunny) = ¦ prior = ¦ P(No|Rain,Mild) =",
        ("tennis", "log_score.Yes"): "ln P(No|X) = ¦ log(P(X|No)P(No)) = ¦ ln P(Yes) = ¦ log_score.No =",
        ("tennis", "evidence"): "P(Yes|X) = ¦ P(X|Yes) = ¦ P(Sunny) =",
        ("tenis", "prior.Sí"): "La probabilidad a priori de No es ¦ P(Jugar = No) = ¦ verosimilitud: ¦ P(no jugar) =",
        ("tenis", "likelihood.Sí.Clima"): "P(Si/Soleado) = ¦ P(Sí dado Soleado) = ¦ P(Débil|Sí) = ¦ P(Media|Sí) =",
        (
            "humedad",
            "variance.No.Humedad",
        ): r"μ = ¦ media = ¦ σ = ¦ \sigma_{No} = ¦ σ²_Sí = ¦ \sigma_{Sí}^2 = ¦ Var(Sí) =",
        ("humedad", "sd.No.Humedad"): r"σ² = ¦ \sigma^{2} = ¦ varianza: ¦ s^2 = ¦ mean =",
        ("humedad", "likelihood.No.Humedad"): "f(Humedad = 12 | No) = ¦ f(x|Sí) = ¦ μ_No =",
        ("multinomial", "likelihood.China.text.chinese"): "P(tokyo|China) = ¦ P(China|chinese) =",
        ("risk", "risk.treat"): "R(wait|X) = ¦ risk of wait: ¦ P(ill|X) =",
        ("tennis", "odds.Yes"): "O(No|X) = ¦ prior odds = ¦ P(Yes|X) =",
        ("tax", "likelihood.Yes.Refund"): "P(Refund=No|No) = ¦ P(Single|Yes) = ¦ P(Refund=Yes|Yes) =",
    }
)
def test_a_left_side_that_names_another_quantity_goes_to_review(problem, step, left):
    bare, named = marked(problem, step, "0.123"), marked(problem, step, f"{left} 0.123")
    assert (named["review"], named["verdict"]) == (True, bare["verdict"])


@cases(
    {
        ("tennis", "prior.Yes"): r"""
            P(Yes) = ¦ P(Play = Yes) = ¦ P(C) = ¦ P(Play) = ¦ 1 - P(No) = ¦ P(Yes) = 1 − P(No) = ¦ P(¬No) =
            P(not No) =
            prior = ¦ p = ¦ P(Y) = ¦ P(Yes|D) = ¦ answer: ¦ N_Yes/N = ¦ P(Yes) = P(No) = ¦ the complement of P(No) is
            P(No)' = ¦ P(\overline{No}) = ¦ P(No^c) = ¦ P(not Play=No) =
        """,
        ("tennis", "likelihood.Yes.Outlook"): """
            P(Sunny|Yes) = ¦ P(Outlook|Yes) = ¦ P(x|Yes) = ¦ P(x_1|C) = ¦ P(S|Y) = ¦ P(Sunny/Yes) = ¦ likelihood =
            P(Sunny, Yes)/P(Yes) = ¦ 1 - P(Rain|Yes) - P(Overcast|Yes) = ¦ P(Outlook=Suny|Yes) = ¦ Sunny:
        """,
        ("tennis", "score.Yes"): """
            P(Yes|X) = ¦ P(C|X) = ¦ P(Yes|X) ∝ ¦ P(X|Yes)P(Yes) = ¦ P(X, Yes) = ¦ likelihood of yes = ¦ Yes:
            P(Yes|x) =
            P(Yes|Sunny,Mild,High,Weak) = ¦ P(Yes|Sunny,…) = ¦ P(Yes|X)P(X) = ¦ P(X) - P(X|No)P(No) = ¦ posterior =
        """,
        (
            "tennis",
            "posterior.No",
        ): "P(No|E) = ¦ 1 - P(Yes|X) = ¦ P(X|No)P(No)/P(X) = ¦ normalised score = ¦ probability:",
        ("tennis", "log_score.Yes"): "ln P(Yes|X) = ¦ log P(X|Yes) + log P(Yes) = ¦ log score = ¦ score =",
        ("tennis", "evidence"): "P(X) = ¦ p(x) = ¦ P(Sunny,Mild,High,Weak) = ¦ P(X|Yes)P(Yes) + P(X|No)P(No) =",
        ("tenis", "likelihood.Sí.Temperatura"): "Media: ¦ P(Media|Si) = ¦ La probabilidad de Media dado Sí es",
        ("humedad", "sd.No.Humedad"): r"σ = ¦ \sqrt{\sigma^2} = ¦ s = ¦ desviación típica de No: ¦ σ(Humedad|No) =",
        ("humedad", "likelihood.No.Humedad"): "f(x|No) = ¦ f(x) = ¦ p(x) = ¦ densidad = ¦ P(Humedad|No) =",
        ("meningitis", "posterior.Meningitis"): "P(M|S) = ¦ P(Meningitis|X) =",
        ("tax", "likelihood.Yes.Refund"): "P(No|Yes) = ¦ P(Refund=No|Evade=Yes) = ¦ Refund = No:",
    }
)
def test_a_left_side_that_is_right_or_cannot_be_placed_does_not(problem, step, left):
    assert not marked(problem, step, f"{left} 0.123")["review"]


def test_the_left_side_of_a_running_chain_names_its_first_leg():
    mark = marked("tennis", "score.Yes", "P(X|Yes) = 2/9*4/9*3/9*6/9 = 0.0219 * 9/14 = 0.0141")
    assert (mark["verdict"], mark["review"]) == ("correct", False)


@pytest.mark.parametrize("language", ["en", "es"])
@pytest.mark.slow
def test_our_own_symbols_and_step_names_name_their_steps(language):
    for path in [*EXAMPLES.values(), *CASES.glob("ask-*.toml")]:
        workbook = nbexplain.solve(path)._workbook
        report = ReportContext(workbook, ReportOptions(language=language))
        feedback_writer = FeedbackWriter(report, Marker(workbook, report.scheme))
        for part in (part for part in workbook.parts if part.sheet):
            left_sides = LeftSides(part.sheet)
            for name in part.named:
                if (askable := part.find(name)) and askable.step:
                    for left in [name, *map(PlainWriter().text, feedback_writer.wordings(askable.name))]:
                        assert not left_sides.name_another(f"{left} = 1", askable.step), (path.stem, name, left)


def test_the_figures_own_mark_and_feedback_stand():
    mark = marked("tennis", "prior.Yes", "P(No) = 0.6")
    assert (mark["verdict"], mark["points"], mark["review"]) == ("close", 0.5, True)
    assert "names another quantity, and the question asks for P(Yes)" in mark["feedback"]
    assert "needs 2 significant digits" in mark["feedback"]


def test_it_reaches_the_review_file(run):
    Path("r.csv").write_text("student,prior.Yes\nana,P(No) = 9/14\nbo,P(Yes) = 9/14\n", encoding="utf-8")
    run("grade", EXAMPLES["tennis"], "r.csv", "-o", "g")
    assert [(row["student"], "left side" in row["reason"]) for row in read_csv("g/review.csv")] == [("ana", True)]
    assert [row["points"] for row in read_csv("g/grades.csv")] == ["1", "1"]


def test_text_with_two_meanings_names_both():
    reader = QuantityReader(solved("tax")._workbook.parts[0].sheet)
    assert set(reader.read("P(Single|Evade=No)")) == {
        NamedQuantity("likelihood", "No", frozenset([Observed("Status", "Single")]))
    }
    assert {quantity.role for quantity in reader.read("P(No)")} == {"prior", "evidence"}
    assert reader.read("1 - P(No)") == []


def test_a_false_formula_goes_to_review():
    assert marked("tennis", "prior.Yes", "1 - P(Yes) = 9/14")["review"]
    assert marked("tennis", "score.Yes", "P(X|Yes)P(No) = 0.0141")["review"]


def test_the_spanish_if_is_no_class():
    assert not marked("tenis", "likelihood.No.Clima", "probabilidad de Soleado si No: 3/5")["review"]


def test_the_page_says_why_a_right_figure_awaits_review():
    assert "names another quantity" in solved("tennis").check({"prior.Yes": "P(No) = 9/14"}).render()


@pytest.mark.parametrize(
    ("step", "typed"),
    [
        *(("prediction", typed) for typed in ("['No']", "np.str_('No')", "array(['No'], dtype='<U3')")),
        ("score.Yes", "array([0.01410935], dtype=float32)"),
        ("log_score.Yes", "np.log(8/567)"),
    ],
)
def test_what_python_prints_is_read(step, typed):
    assert marked("tennis", step, typed)["verdict"] == "correct"
