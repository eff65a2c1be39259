"""Edits of an assignment's list of problems and texts."""

from pathlib import Path
from typing import Any

from nbexplain.app.editing.blanks import blank
from nbexplain.app.editing.edit import Edit, EditTarget
from nbexplain.app.editing.keys import KeyRef
from nbexplain.app.editing.mentions import tables_to_classify
from nbexplain.base.errors import require
from nbexplain.base.toml_file import read_toml
from nbexplain.problem.draft import merged
from nbexplain.tables.labels import fold

_OF_THE_WHOLE = ("course", "author", "language", "decimal_sign", "digits")


def add_item(edit_target: EditTarget, edit: Edit) -> None:
    append(edit_target.key, blank(edit.name, edit_target.wording))


def append(top: KeyRef, item: dict[str, Any]) -> None:
    """A lone problem first becomes an assignment of one item."""
    if not isinstance(top["items"].value, list):
        own = {key.name: key.value for key in top if fold(key.name) not in _OF_THE_WHOLE}
        for name in own:
            top.exactly(name).remove()
        top["items"].set([own])
    top["items"].value.append(item)


def move_item(edit_target: EditTarget, edit: Edit) -> None:
    """`row` is its new position."""
    items = edit_target.key.parent.value
    require(edit_target.key and isinstance(items, list) and 0 <= edit.row < len(items), "", "app_stale")
    items.insert(edit.row, items.pop(int(edit_target.key.name)))


def take_in(edit_target: EditTarget, _: Edit) -> None:
    """The problem that an item names by `file` is copied into it, where the forms can edit it."""
    item, path = edit_target.key, Path(edit_target.key["file"].text)
    named = KeyRef(read_toml(edit_target.folder / path).content)
    for holder in [named, *tables_to_classify(named)]:
        if holder["data"]:  # it was relative to its own file
            holder["data"].set((path.parent / holder["data"].text).as_posix())
    item["file"].remove()
    item.set(merged(named.content, item.value, whole=True))


EDITS = [add_item, move_item, take_in]
