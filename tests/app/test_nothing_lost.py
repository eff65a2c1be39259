"""What the user gave comes back when a choice is changed back, and a stale page overwrites nothing."""

import pytest
from support import EXAMPLES, content, replaced
from workbench import Page, after, edited

import nbexplain
from nbexplain.app.editing.edit import Edit
from nbexplain.app.project import write_file
from nbexplain.app.tasks import edits, uploaded_problems
from nbexplain.app.uploads import Upload
from nbexplain.base import limits


@pytest.mark.parametrize("starter", ["tennis", "parts", "bins", "weights", "multinomial", "dependence"])
def test_every_role_of_every_column_can_be_changed_back(context, starter):
    start = edited(context, starter)
    names = start["table"].partition("\n")[0].split(",")
    page = Page(context)
    for name in set(names) - {start["target"]}:
        there, back = Edit("choose_target", value=name), Edit("choose_target", value=start["target"])
        assert after(context, there, back) == start, name
        old = "weight" if name == start.get("weight") else page.root["features"][name]["kind"].text
        for role in ["ignore", "gaussian", "bernoulli"]:
            there, back = (Edit("choose_kind", name=name, value=value) for value in (role, old))
            assert after(context, there, back) == start, (name, role)


def test_priors_and_costs_wait_for_their_class_column_through_a_rename(context):
    start = edited(
        context, "tennis", Edit("set_key", ("classes", "Yes", "prior"), "0.3", "number"), Edit("add_decision")
    )
    (note,) = edits.save(context, [Edit("choose_target", value="Wind")]).notes
    assert "set aside" in note and after(context).keys().isdisjoint(["classes", "loss"])
    end = after(context, Edit("rename_column", value="Go", column=4), Edit("choose_target", value="Go"))
    assert [end[key] for key in ("classes", "loss", "query")] == [start[key] for key in ("classes", "loss", "query")]


@pytest.mark.parametrize(
    ("typed", "do", "chosen", "other"),
    [
        (Edit("fill", ("conventions", "alpha"), "0.3", "number"), "smooth", "alpha", "m"),
        (Edit("fill", ("conventions", "m"), "7", "number"), "smooth", "m", "laplace"),
        (Edit("fill", ("evaluate", "table"), "Wind,Play\nWeak,No\n"), "evaluate", "test", "training"),
    ],
)
def test_what_was_typed_for_a_choice_comes_back_with_it(context, typed, do, chosen, other):
    start = edited(context, "tennis", Edit(do, value=chosen), typed)
    assert after(context, Edit(do, value=other), Edit(do, value=chosen)) == start


def test_an_undo_can_be_redone_and_a_change_by_hand_undone(context):
    edited(context, "tennis")
    write_file(context.project.problem, 'title = "By hand"\n')
    assert after(context, Edit("undo")) == content("tennis")
    assert after(context, Edit("redo")) == {"title": "By hand"}


def test_a_stale_problem_file_is_refused_until_it_is_meant_to_overwrite(context):
    edited(context, "tennis")
    stale, text = Page(context, "stale"), replaced(context.project.problem_text, "Do we", "Shall we")
    newer = after(context, Edit("remove_row"))
    assert stale.send("source", value=text).can_overwrite and after(context) == newer
    assert after(context, Edit("source", value=text))["title"].startswith("Shall we")


def test_an_edit_follows_its_problem_into_an_assignment_and_its_value_through_a_rename(context):
    edited(context, "risk")
    stale = Page(context, "stale")
    (feature,) = stale.root["query"].names
    value = stale.root["query"][feature].text
    rename = Edit("rename_value", ("items", 0), "+", name=feature, label=value)
    after(context, Edit("add_item", name="text"), rename, Edit("move_item", ("items", 0), row=1))
    assert stale.send("fill", stale.root["classes"]["ill"]["likelihoods"][feature][value], "1/3") is None
    assert after(context)["items"][1]["classes"]["ill"]["likelihoods"][feature]["+"] == "1/3"


def test_a_page_from_before_the_history_was_lost_changes_nothing(context):
    edited(context, "tennis")
    stale = Page(context)
    (context.project.folder / "records/history.json").unlink()
    assert stale.send("set_cell", stale.root, "Fog", row=0, column=0) and stale.send("source", value="")
    assert after(context) == content("tennis")


def test_an_uploaded_file_never_overwrites_the_table_of_another_problem(context):
    problem = Upload("p.toml", b'target = "c"\ndata = "t.csv"\nask = ["prior.a"]\n')
    uploaded_problems.start_from(context, [problem, Upload("t.csv", b"x,c\nu,a\nv,b\n")])
    uploaded_problems.add_problems(context, Edit("upload"), [problem, Upload("t.csv", b"x,c\nu,a\nv,b\nv,b\n")])
    steps = nbexplain.solve(context.project.problem).steps
    assert (str(steps["1.prior.a"]), str(steps["2.prior.a"])) == ("1/2", "1/3")


def test_undo_brings_back_a_large_table_whose_file_had_the_same_name(context, monkeypatch):
    monkeypatch.setattr(limits, "GRID_CELLS", 4)
    write_file(context.project.problem, EXAMPLES["tennis"].read_bytes())
    for rows in (b"u,a\nv,b\nv,b\n", b"u,a\nu,a\nv,b\n"):
        uploaded_problems.replace_table(context, Edit("upload"), [Upload("t.csv", b"x,c\n" + rows)])
    after(context, Edit("undo"))
    assert str(nbexplain.solve(context.project.problem).steps["prior.a"]) == "1/3"
