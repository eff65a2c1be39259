"""The letters of the parts that follow one which is removed."""

import pytest
from support import replaced
from workbench import Page, after

import nbexplain
from nbexplain.app.project import write_file

PROBLEM = """target = "Go"
table = "Sky,Wind,Go\\nsun,weak,yes\\nrain,weak,no\\nsun,strong,no\\nrain,strong,yes"
marking = { steps = ["b.prior.*", "c.posterior.*"], points = { "b.prior.*" = 2, "c.posterior.*" = 3 } }
[parts.a]
query = { Sky = "sun" }
[parts.b]
query = { Sky = "rain" }
[parts.c]
text = "Start from {b.posterior.no}."
after = "b"
query = { Wind = "weak" }
"""


def without_first_part(context, text):
    write_file(context.project.problem, text)
    page = Page(context)
    assert page.send("remove", page.root["parts"]["a"]) is None
    return page


def test_later_parts_move_up_a_letter_with_all_that_names_them(context):
    page = without_first_part(context, PROBLEM)
    assert page.send("set_key", page.root["parts"]["b"]["title"], "Rain") is None  # from the page as it was
    content = after(context)
    assert content["parts"] == {
        "a": {"query": {"Sky": "rain"}, "title": "Rain"},
        "b": {"text": "Start from {a.posterior.no}.", "after": "a", "query": {"Wind": "weak"}},
    }
    assert list(content["parts"]) == ["a", "b"]
    assert content["marking"] == {
        "steps": ["a.prior.*", "b.posterior.*"],
        "points": {"a.prior.*": 2, "b.posterior.*": 3},
    }
    assert str(nbexplain.solve(context.project.problem).steps["b.posterior.no"]) == "1/2"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Start from", "Use part b and"),
        ("Start from", "As in (a), take"),
        ("{b.", "{a."),
        ('after = "b"', 'after = "a"'),
        ('["b.prior', '["a.prior'),
        ('["b.prior', '["*.b.prior'),
    ],
)
def test_letters_stay_if_something_would_then_name_another_part(context, old, new):
    without_first_part(context, replaced(PROBLEM, old, new))
    assert list(after(context)["parts"]) == ["b", "c"]


@pytest.mark.parametrize("folder", ["exam", "responses", "grades"])
def test_letters_stay_once_students_may_have_seen_them(context, folder):
    write_file(context.project.folder / folder / "file.csv", "")
    without_first_part(context, PROBLEM)
    assert list(after(context)["parts"]) == ["b", "c"]
