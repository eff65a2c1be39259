"""Cells that are typed or pasted over a table which already has priors and a query."""

import pytest
from support import replaced
from workbench import after

from nbexplain.app.editing.edit import Edit
from nbexplain.app.editing.history import History
from nbexplain.app.project import write_file
from nbexplain.app.tasks import edits, live_solution

PROBLEM = '''target = "Go"
ask = ["prior.yes", "likelihood.yes.Wet.yes"]
table = """
Sky,Wet,Temp,Go
sun,yes,hot,yes
rain,no,cold,no
cloud,no,mild,yes
rain,no,mild,no
"""
query = { Sky = "sun", Wet = "yes" }
classes = { yes = { prior = 0.3 }, no = { prior = 0.7 } }
'''


@pytest.fixture(autouse=True)
def problem(context):
    write_file(context.project.problem, PROBLEM)


def typed(context, row, column, text):
    """Each key is saved by itself, after the cell has been emptied."""
    for length in range(len(text) + 1):
        content = after(context, Edit("set_cell", row=row, column=column, value=text[:length]))
    return content


def preview(context):
    live_solution.solve(context)
    return context.project.load(live_solution.SolutionPreview)


@pytest.mark.parametrize("name", ["si", "now"])  # the second is typed by way of the other class
def test_a_prior_follows_the_last_cell_of_its_class(context, name):
    assert "yes" in typed(context, 0, 3, name)["classes"]
    content = typed(context, 2, 3, name)
    assert content["classes"] == {name: {"prior": 0.3}, "no": {"prior": 0.7}}
    assert content["ask"] == [f"prior.{name}", f"likelihood.{name}.Wet.yes"]
    assert preview(context).fault is None


def test_a_prior_follows_a_pasted_column(context):
    content = after(context, Edit("paste", column=3, value="si\nnon\nsi\nnon\n"))
    assert content["classes"] == {"si": {"prior": 0.3}, "non": {"prior": 0.7}}


def test_a_class_that_joins_another_has_its_prior_set_aside_until_it_is_back(context):
    typed(context, 0, 3, "no")
    assert typed(context, 2, 3, "no")["classes"] == {"no": {"prior": 0.7}}
    assert typed(context, 0, 3, "yes")["classes"]["yes"] == {"prior": 0.3}


def test_a_queried_value_follows_and_a_class_of_the_same_name_does_not(context):
    content = typed(context, 0, 1, "very")
    assert content["query"] == {"Sky": "sun", "Wet": "very"}
    assert content["ask"] == ["prior.yes", "likelihood.yes.Wet.very"]


def test_a_narrower_table_in_the_first_cell_replaces_the_table(context):
    table = "Color,Size,Buy\nred,big,y\nblue,small,n\nred,small,y\n"
    assert after(context, Edit("paste", value=replaced(table, ",", "\t")))["table"] == table
    assert after(context, Edit("other_way"))["table"].startswith("Sky,Wet,Temp,Go\nColor,Size,Buy,yes\n")


def test_narrower_cells_that_suit_the_table_go_over_it_and_the_other_way_is_offered(context):
    content = after(context, Edit("paste", value="rain\tyes\nsun\tyes\n"))
    assert content["table"].startswith("Sky,Wet,Temp,Go\nrain,yes,hot,yes\nsun,yes,cold,no\ncloud")
    assert context.project.load(History).other_way.name == "table"


def test_a_table_with_no_header_says_that_its_columns_were_numbered(context):
    write_file(context.project.problem, 'target = "B"\ntable = "A,B"\n')
    notes = edits.save(context, [Edit("paste", value="sun\tno\tno\nsun\tyes\tno\nrain\tno\tyes\n")]).notes
    assert any("columns were numbered" in note for note in notes)


def test_a_typo_among_plain_numbers_is_not_said_to_lack_their_unit(context):
    write_file(context.project.problem, 'target = "C"\ntable = "X;C\\n21,5;a\\n12,3;a\\n2x;b\\n14,1;b\\n9,7;b"\n')
    assert '"2x" in column "X" is not a number like the others' in preview(context).fault.message


def test_one_more_step_offers_only_steps_that_exist(context):
    for row, text in enumerate(["21.5", "12.3", "17.2", "9.1"]):
        after(context, Edit("set_cell", row=row, column=2, value=text))
    after(context, Edit("observe", name="Temp", value="15"), Edit("observe", name="Wet"))
    (patterns,) = preview(context).narrower.values()
    assert {"mean.yes.Temp", "likelihood.no.Sky", "prior.no"} <= set(patterns)
    assert not {"mean.yes.Sky", "sd.no.Wet", "variance.no.Sky"} & set(patterns)
    after(context, *(Edit("ask", value=pattern) for pattern in patterns))
    assert preview(context).fault is None
