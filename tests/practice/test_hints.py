"""The hints that the practice page offers at each step."""

import html
import re
from functools import cache

import pytest
from support import EXAMPLES, content

import nbexplain

FURTHER = ["odds", "dependence", "evaluation", "error", "unknowns", "boundaries"]


def hints_of(problem, **settings):
    """The hints by step and kind, as text in which a fraction is {top/bottom}."""
    data = nbexplain.practice(problem, variants=1, **settings)._page.content

    def text(positions):
        markup = "".join(data.pieces[position] for position in positions)
        markup = re.sub(r"<mfrac><mn>(\d+)</mn><mn>(\d+)</mn></mfrac>", r"{\1/\2}", markup)
        return " ".join(html.unescape(re.sub(r"<[^>]*>", "", markup)).split())

    tasks = (task for part in data.problems[0].exercises[0].parts for task in part.tasks)
    return {task.name: {hint.kind: text(hint.html) for hint in task.hints} for task in tasks}


@cache
def of_starter(name, language="en"):
    return hints_of(EXAMPLES[name], language=language)


@pytest.mark.parametrize("language", ["en", "es"])
@pytest.mark.parametrize("name", FURTHER)
def test_every_further_question_has_a_method_and_then_its_figures(name, language):
    for hints in of_starter(name, language).values():
        assert list(hints) in (["formula", "substitution"], ["formula", "rows", "substitution"])
        assert re.search(r"\d", hints["substitution"])


def test_a_row_is_scored_without_itself_and_its_label_is_kept_back():
    hints = of_starter("evaluation")["predicted.1"]
    assert hints["rows"] == "Classify row 1."
    # Of the other 4 rows of No, 2 are Sunny, 1 Hot, 3 High and 1 Weak; Laplace adds 1 to each.
    assert "{3/7}⋅{2/7}⋅{4/6}⋅{2/6}⋅{4/13}" in hints["substitution"]
    assert "0.0" not in hints["substitution"]


def test_a_count_of_predictions_and_a_boundary_are_set_up_and_not_given():
    hints = of_starter("evaluation")["confusion.No.Yes"]
    assert hints["rows"] == "Classify rows 1, 2, 6, 8 and 14."
    assert hints["substitution"].endswith("1 → Yes, 2 → No, 6 → Yes, 8 → Yes and 14 → Yes.")
    assert of_starter("boundaries")["boundary.1"]["substitution"].startswith("0.9p=0.15(1−p)")


def test_a_test_row_lights_no_training_row():
    test = "Outlook,Temperature,Humidity,Wind,Play\nRain,Hot,High,Weak,No"
    hints = hints_of(content("evaluation", evaluate={"table": test}, ask=["predicted.1", "confusion.No.No"]))
    assert [list(by_kind) for by_kind in hints.values()] == [["formula", "substitution"]] * 2


def test_a_substitution_works_the_steps_that_are_not_asked():
    # The threshold is 45 + 2.5 ln 1.5, and the error in trout 1 − Φ(1.2027).
    substitution = of_starter("error")["error"]["substitution"]
    assert re.search(r"46\.0137.*1−Φ\(1\.2027\).*P\(error\)≈0\.6⋅", substitution)
    assert "0.1538" not in substitution


def test_no_class_has_the_rows_of_a_posterior():
    hints = hints_of(content("tennis", ask=["score.No", "posterior.No"]))
    assert hints["score.No"]["rows"] == "Rows 1, 2, 6, 8 and 14 count."
    assert "rows" not in hints["posterior.No"]
