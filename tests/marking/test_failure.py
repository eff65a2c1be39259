"""A bug in the marker stops no lecturer's class, and passes no test."""

from pathlib import Path

import pytest
from support import EXAMPLES, read_csv

import nbexplain
from nbexplain.marking.figure_judge import FigureJudge
from nbexplain.marking.marker import MarkerFailure


@pytest.fixture(autouse=True)
def bug(monkeypatch):
    monkeypatch.setattr(FigureJudge, "matches_key", lambda *_: 1 / 0)


@pytest.mark.filterwarnings("default::nbexplain.marking.marker.MarkerFailure")
def test_a_failure_on_one_answer_sends_it_to_review_and_marks_the_rest(run):
    Path("class.csv").write_text("student,prior.No,prediction\nana,1/3,No\n", encoding="utf-8")
    result = run("grade", EXAMPLES["tennis"], "class.csv", "-o", "out")
    assert "failed on an answer to prior.No" in result.stderr
    assert "ZeroDivisionError" in result.stderr
    (row,) = read_csv("out/review.csv")
    assert (row["step"], "nbexplain failed on this answer" in row["reason"]) == ("prior.No", True)
    assert read_csv("out/grades.csv")[0]["points"] == "1"


def test_a_failure_in_any_other_test_is_raised():
    with pytest.raises(MarkerFailure, match="ZeroDivisionError"):
        nbexplain.solve(EXAMPLES["tennis"]).check({"prior.No": "1/3"})
