"""The review screen's tasks, with no browser."""

from pathlib import Path

import pytest
from support import read_csv, replaced

from nbexplain.app.project import write_file
from nbexplain.app.tasks import class_grades, decisions
from nbexplain.app.tasks.review_queue import ReviewDecision, ReviewQueue

PROBLEM = 'target = "Play"\ntable = "Sky,Play\\nsun,yes\\nsun,yes\\nrain,yes\\nrain,no\\n"\nask = ["prior.yes"]\n'


@pytest.fixture
def marked(context):
    """Marks the class, and gives the items of its queue."""

    def mark(responses, problem=PROBLEM):
        write_file(context.project.problem, problem)
        write_file(Path("responses/class.csv"), responses)
        class_grades.grade(context)
        return [entry.decision.item for entry in context.project.load(ReviewQueue).entries]

    return mark


def test_a_decision_keeps_the_files_notes_and_is_named_once_it_stops_applying(context, marked):
    responses = "email,name,prior.yes\na@u.es,Ana,see over\n"
    (item,) = marked(responses)
    write_file(context.project.review, "checked on Monday\n" + context.project.review.read_text(encoding="utf-8-sig"))
    decisions.decide(context, ReviewDecision(item, "50%"))
    marked(responses)
    assert read_csv("grades/grades.csv")[0]["points"] == "0.5"
    marked(responses, replaced(PROBLEM, "rain,no", "rain,no\\nsun,no"))
    assert read_csv("grades/grades.csv")[0]["points"] == "0"
    assert "a@u.es (prior.yes)" in context.project.load(class_grades.GradingRecord).notes[-1]
    assert context.project.review.read_text(encoding="utf-8-sig").startswith("checked on Monday\n")


def test_a_decision_from_a_page_whose_answer_has_changed_is_refused(context, marked):
    (item,) = marked("student,prior.yes\nana,see over\n")
    write_file(Path("responses/class.csv"), "student,prior.yes\nana,see the back\n")
    with pytest.raises(ValueError, match="no longer there"):
        decisions.decide(context, ReviewDecision(item, "correct"))


def test_an_answer_whose_left_side_names_another_quantity_is_decided_once(context, marked):
    responses = "student,prior.yes\nana,P(no) = 3/4\nben,P(no) = 3/4\n"
    first, _ = marked(responses)
    assert "left side" in read_csv("grades/review.csv")[0]["reason"]
    assert "left side" in context.project.load(ReviewQueue).entries[0].why
    decisions.decide(context, ReviewDecision(first, "close"))
    marked(responses)
    assert [row["points"] for row in read_csv("grades/grades.csv")] == ["0.5", "0.5"]
