"""Review decisions, with no browser."""

import pytest
from browserless import InlineApp, Tab, change_of
from support import read_csv, replaced

from nbexplain.app.project import write_file

PROBLEM = 'target = "Play"\ntable = "Sky,Play\\nsun,yes\\nsun,yes\\nrain,yes\\nrain,no\\n"\nask = ["prior.yes"]\n'
HEADER = "student,prior.yes\n"
CLASS = f"{HEADER}Ana Gill,see over\nben,no idea\ncai,3/4\n"


@pytest.fixture
def marked(tmp_path):
    """Gives a tab on a class with these responses."""

    def mark(responses=CLASS):
        tab = Tab(InlineApp(tmp_path)).open({"p.toml": PROBLEM})
        tab.give({"class.csv": responses})
        return tab

    return mark


def test_a_decision_keeps_the_files_notes_and_is_named_once_it_stops_applying(marked):
    tab = marked()
    review = tab.project.review
    write_file(review, "checked on Monday\n" + review.read_text(encoding="utf-8-sig"))
    tab.decide("ben", decision="50%")
    assert tab.points()["ben"] == "0.5"
    write_file(tab.project.problem, replaced(PROBLEM, "rain,no", "rain,no\\nsun,no"))
    assert tab.points()["ben"] == "0"
    assert "ben (Prior of yes)" in tab.page("class")
    assert review.read_text(encoding="utf-8-sig").startswith("checked on Monday\n")


def test_a_decision_about_an_answer_that_has_changed_is_kept_and_not_applied(marked):
    tab = marked()
    change = change_of(tab.entry("ben"), decision="correct")
    tab.give({"class.csv": replaced(CLASS, "no idea", "see the back")}, "replace")
    assert "ben (Prior of yes) is kept and not applied" in tab.post("review", json=[change])["notes"][0]
    assert tab.points()["ben"] == "0"
    tab.undo()
    assert tab.points()["ben"] == "1"


def test_an_answer_whose_left_side_names_another_quantity_is_decided_once(marked):
    tab = marked(f"{HEADER}ana,P(no) = 3/4\nben,P(no) = 3/4\n")
    ana, ben = tab.queue()["entries"]
    assert "left side" in ana["why"] and ana["same_case"] == ben["same_case"] != ""
    tab.decide("ana", decision="close")
    assert tab.points() == {"ana": "0.5", "ben": "0.5"}


def test_a_refused_decision_names_its_student_each_time_and_holds_up_no_other(marked):
    tab = marked()
    ana, ben = tab.queue()["entries"]
    changes = [change_of(ana, decision="close"), change_of(ana, read_as="what"), change_of(ben, decision="correct")]
    for _ in range(2):
        (refusal,) = tab.post("review", json=changes)["refused"]
        assert "Ana Gill (Prior of yes) was not saved" in refusal and '"what"' in refusal
    assert tab.points() == {"Ana Gill": "0.5", "ben": "1", "cai": "1"}


def test_two_tabs_lose_neither_comment_and_are_told_of_each_others_decision(marked):
    tab = marked()
    here, there = tab.entry("ben"), tab.entry("ben")
    tab.post("review", json=[change_of(here, decision="wrong"), change_of(here, comment="Show it.")])
    typing = [change_of(there, comment=text) for text in ("S", "Se", "See me", "See")]
    notes = tab.post("review", json=[*typing, change_of(there, decision="close")])["notes"]
    assert "Both comments are kept" in notes[0] and "meanwhile: Wrong" in notes[1]
    assert (tab.entry("ben")["decision"], tab.entry("ben")["comment"]) == ("close", "Show it.\nSee")


def test_every_page_of_feedback_has_the_latest_decision(marked):
    tab = marked()
    tab.decide("ben", decision="close", comment="Nearly there.")
    for path in (f"review/feedback?item={tab.entry('ben')['item']}", "grades/feedback/ben.html"):
        assert b"Nearly there." in tab.get(path)


@pytest.mark.parametrize(
    ("before", "after"), [("Ana Gill", "Ana Gil"), ("Ana", "Gil Ruiz Ana"), ("", "zoe"), ("20261010", "20261001")]
)
def test_decisions_follow_a_name_that_is_corrected_in_the_responses(marked, before, after):
    tab = marked(replaced(CLASS, "Ana Gill", before))
    entry = next(entry for entry in tab.queue()["entries"] if entry["typed"] == "see over")
    tab.post("review", json=[change_of(entry, decision="close")])
    assert after in tab.give({"class.csv": replaced(CLASS, "Ana Gill", after)}, "replace")["notes"][0]
    tab.post("review", json=[change_of(entry, comment="From a page that is out of date")])
    assert tab.points()[after] == "0.5" and tab.entry(after)["comment"] == "From a page that is out of date"
    assert "not applied" not in tab.page("class")
    tab.undo()
    assert sorted(tab.points().values()) == ["0", "0.5", "1"]


def test_decisions_follow_a_name_that_is_given_in_the_review(marked):
    tab = marked(f"{HEADER}x,see over\nx,no idea\n")
    first, first_answer, _, _ = tab.queue()["entries"]
    changes = [change_of(first_answer, decision="close"), change_of(first, read_as="Zoe")]
    tab.post("review", json=[*changes, change_of(first_answer, comment="Sent after the name")])
    assert tab.points() == {"Zoe": "0.5", "x": "0"}
    tab.give({"class.csv": f"{HEADER}Zoe,see over\nx,no idea\n"}, "replace")
    assert tab.points() == {"Zoe": "0.5", "x": "0"} and tab.entry("Zoe")["comment"] == "Sent after the name"


def test_decisions_follow_another_choice_of_the_column_that_names_students(marked):
    tab = marked("email,name,prior.yes\na@u.es,Ana,see over\n")
    tab.decide("Ana (a@u.es)", decision="close")
    tab.post("class/columns", id_column="name")
    assert tab.points() == {"Ana": "0.5"}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("ana,see over\nben,1/2\n", "zoe,see over\nben,1/2\n"),
        ("student1,see over\nstudent2,see over\nben,1/2\n", "student2,see over\nben,1/2\n"),
        ("student1,see over\nben,1/2\n", "student2,see over\nstudent3,see over\nben,1/2\n"),
        ("student1,see over\nstudent2,1/2\n", "student3,see over\nstudent4,1/3\n"),
    ],
    ids=["another name", "one who was there", "either of two", "another class"],
)
def test_a_decision_does_not_follow_to_someone_else(marked, before, after):
    tab = marked(HEADER + before)
    tab.decide(before.partition(",")[0], decision="correct")
    tab.give({"class.csv": HEADER + after}, "replace")
    assert set(tab.points().values()) == {"0"}
    assert [row["decision"] for row in read_csv(tab.project.review)].count("correct") == 1
