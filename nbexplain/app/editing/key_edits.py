"""Edits of single keys, parts and conventions."""

from collections.abc import Iterator
from itertools import count, product
from string import ascii_lowercase

from nbexplain.app.editing.edit import Edit, EditTarget
from nbexplain.app.editing.keys import is_part, new_name, problem_of, unused
from nbexplain.tables.labels import fold

SEVERAL = "*several*"  # the choice that turns a query's list of values into a box to type them in
_SMOOTHING: dict[str, dict[str, int | str]] = {
    "none": {"alpha": 0},
    "laplace": {"alpha": 1},
    "alpha": {"alpha": "1/2"},
    "m": {"m": 2},
}
# Tables that go when they are empty.
_OPTIONAL = ("conventions", "features", "parts", "loss", "classes", "marking", "exam", "unknowns")


def set_key(edit_target: EditTarget, edit: Edit) -> None:
    """An empty field removes its key."""
    if edit.typed in ("", [], {}) or edit.typed is False:
        remove(edit_target, edit)
    else:
        edit_target.key.set(edit.typed)


def fill(edit_target: EditTarget, edit: Edit) -> None:
    """For a field that would leave the page with its key."""
    edit_target.key.set(edit.typed)


def switch(edit_target: EditTarget, edit: Edit) -> None:
    """Yes, no, or whatever it inherits."""
    if edit.value:
        edit_target.key.set(edit.value == "true")
    else:
        remove(edit_target, edit)


def remove(edit_target: EditTarget, _: Edit) -> None:
    key = edit_target.key
    key.remove()
    if fold(key.parent.parent.name if len(key.path) > 2 else "") in ("features", "classes"):
        key = key.parent
        key.prune()
    if len(key.path) > 1 and fold(key.parent.name) in _OPTIONAL:
        key.parent.prune()


def rename(edit_target: EditTarget, edit: Edit) -> None:
    edit_target.key.rename(new_name(edit.value, edit_target.key.name, edit_target.key.parent.names))


def observe(edit_target: EditTarget, edit: Edit) -> None:
    """One value of a query. A part that had the problem's query starts from a copy of it."""
    query = edit_target.key["query"]
    if not query and is_part(edit_target.key) and not edit_target.key["after"]:
        query.set({key.name: key.value for key in problem_of(edit_target.key)["query"]})
    if edit.value == SEVERAL:
        query[edit.name].set(query[edit.name].texts)
    elif edit.value == "" and edit.form in ("text", "number"):
        query[edit.name].remove()
    else:
        query[edit.name].set(edit.typed)


def smooth(edit_target: EditTarget, edit: Edit) -> None:
    conventions = edit_target.key["conventions"]
    for name in ("alpha", "m", "p"):
        conventions[name].remove()
    for name, value in _SMOOTHING.get(edit.text, {}).items():
        conventions[name].set(value)
    conventions.prune()


def add_part(edit_target: EditTarget, edit: Edit) -> None:
    problem, parts = edit_target.key, edit_target.key["parts"]
    if not parts and edit.name == "open":  # what the problem asked until now is still asked
        parts["a"].set({})
    part = parts[unused(_letters(), parts.names)]
    part.set({"open": True, "text": edit_target.wording.say("new.question")} if edit.name == "open" else {})
    problem["open"].remove()


def add_decision(edit_target: EditTarget, edit: Edit) -> None:
    """`value` has the classes, one on each line."""
    loss = edit_target.key["loss"]
    for _ in range(1 if loss else 2):
        names = (edit_target.wording.say("new.decision", number=number) for number in count(1))
        taken = loss.names
        costs = {label: int(at != len(taken)) for at, label in enumerate(edit.text.splitlines())}
        loss[unused(names, taken)].set(costs)


def _letters() -> Iterator[str]:
    return ("".join(letters) for length in count(1) for letters in product(ascii_lowercase, repeat=length))


EDITS = [set_key, fill, switch, remove, rename, observe, smooth, add_part, add_decision]
