"""Edits of what is asked, and of what the further questions need: rows to classify, unknowns and joint features."""

from dataclasses import replace
from itertools import chain, count

from nbexplain.app.editing.asking import family_of
from nbexplain.app.editing.edit import Edit, EditTarget
from nbexplain.app.editing.grid import Grid, read_grid
from nbexplain.app.editing.keys import KeyRef, problem_of, unused
from nbexplain.app.editing.stated_edits import statements

_FIRST_MEASURES = ["confusion.*", "accuracy"]
_SAMPLE_ROWS = 3
_LETTERS = "pxnkc"


def ask(edit_target: EditTarget, edit: Edit) -> None:
    """A tick beside the pattern `name`, or a pattern that was typed."""
    _tick(edit_target.key["ask"], (edit.name or edit.text).strip(), is_ticked=bool(edit.value))
    edit_target.key["ask"].prune()


def evaluate(edit_target: EditTarget, edit: Edit) -> None:
    """`value` is one of the library's ways, "test", or empty. Its first measures come and go with it."""
    rows, asked = edit_target.key["evaluate"], edit_target.key["ask"]
    others = [pattern for pattern in asked.texts if family_of(pattern) != "evaluation"]
    rows.remove()
    if edit.value == "test":
        _sample(edit_target).write_to(rows)
    elif edit.value:
        rows.set(edit.value)
    if not (rows or problem_of(edit_target.key)["evaluate"]):
        asked.set(others)
    elif others == asked.texts:
        asked.set([*others, *_FIRST_MEASURES])
    asked.prune()


def add_unknown(edit_target: EditTarget, _: Edit) -> None:
    """The first is a probability, as most are."""
    unknowns = edit_target.key["unknowns"]
    name = unused(chain(_LETTERS, (f"x{number}" for number in count(1))), unknowns.names)
    unknowns[name].set({"from": 0, "to": 1} if name == "p" else {})


def add_joint(edit_target: EditTarget, edit: Edit) -> None:
    """`value` has its columns, one on each line."""
    features = edit_target.key["features"]
    names = (edit_target.wording.say("new.joint", number=number) for number in count(1))
    taken = [*features.names, *problem_of(edit_target.key)["features"].names]
    features[unused(names, taken)].set({"joint": edit.text.splitlines()})


def join(edit_target: EditTarget, edit: Edit) -> None:
    """A tick beside the column `name`."""
    _tick(edit_target.key["joint"], edit.name, is_ticked=bool(edit.value))


def _tick(ticked: KeyRef, name: str, *, is_ticked: bool) -> None:
    others = [own for own in ticked.texts if own != name]
    ticked.set([*others, name] if is_ticked and name else others)


def _sample(edit_target: EditTarget) -> Grid:
    """A test table to start from, which shows its form and can be classified as it is."""
    problem = problem_of(edit_target.key)
    if grid := read_grid(problem, edit_target.folder):
        return replace(grid, rows=grid.rows[:_SAMPLE_ROWS], declared={}, left_out=0)
    stated = statements(problem)
    cells = ["0" if one.way == "gaussians" else next(iter(one.values), "") for one in stated]
    names = [*(one.name for one in stated), problem["target"].text or "C"]
    return Grid(names, [[*cells, label] for label in problem["classes"].names])


EDITS = [ask, evaluate, add_unknown, add_joint, join]
