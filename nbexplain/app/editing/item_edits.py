"""Edits of an assignment's list of problems and texts."""

from pathlib import Path
from typing import Any

from nbexplain.app.editing.blanks import blank
from nbexplain.app.editing.edit import Desk, Edit
from nbexplain.app.editing.keys import Key
from nbexplain.app.editing.mentions import tables_to_classify
from nbexplain.errors import require
from nbexplain.problem.draft import merged
from nbexplain.tables.labels import fold
from nbexplain.toml_file import read_toml

_OF_THE_WHOLE = ("course", "author", "language", "decimal_sign", "digits")


def add_item(desk: Desk, edit: Edit) -> None:
    append(desk.key, blank(edit.name, desk.wording))


def append(top: Key, item: dict[str, Any]) -> None:
    """A lone problem first becomes an assignment of one item."""
    if not isinstance(top["items"].value, list):
        own = {key.name: key.value for key in top if fold(key.name) not in _OF_THE_WHOLE}
        for name in own:
            top.exactly(name).remove()
        top["items"].set([own])
    top["items"].value.append(item)


def move_item(desk: Desk, edit: Edit) -> None:
    """`row` is its new position."""
    items = desk.key.parent.value
    require(desk.key and isinstance(items, list) and 0 <= edit.row < len(items), "", "app_stale")
    items.insert(edit.row, items.pop(int(desk.key.name)))


def take_in(desk: Desk, _: Edit) -> None:
    """The problem that an item names by `file` is copied into it, where the forms can edit it."""
    item, path = desk.key, Path(desk.key["file"].text)
    named = Key(read_toml(desk.folder / path).content)
    for holder in [named, *tables_to_classify(named)]:
        if holder["data"]:  # it was relative to its own file
            holder["data"].set((path.parent / holder["data"].text).as_posix())
    item["file"].remove()
    item.set(merged(named.content, item.value, whole=True))


EDITS = [add_item, move_item, take_in]
