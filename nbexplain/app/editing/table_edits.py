"""Edits of a problem's table, and of what its columns are for."""

import csv
import io
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import count

from nbexplain.app.editing import mentions
from nbexplain.app.editing.edit import Edit, EditTarget
from nbexplain.app.editing.grid import Grid, read_grid
from nbexplain.app.editing.keys import KeyRef, new_name, unused
from nbexplain.base import limits
from nbexplain.base.errors import InputError, fault, require
from nbexplain.tables.labels import fold

_OF_A_KIND = {"bins": ("categorical",), "values": ("categorical",), "binarize": ("multinomial",)}


def set_cell(edit_target: EditTarget, edit: Edit) -> None:
    with _changed(edit_target, edit) as grid:
        grid.rows[edit.row][edit.column] = edit.text


def paste(edit_target: EditTarget, edit: Edit) -> None:
    """A spreadsheet's cells, from this one on. The table grows to hold them."""
    block = list(csv.reader(io.StringIO(edit.text.rstrip("\r\n")), delimiter="\t"))
    width = edit.column + max(map(len, block), default=0)
    limits.within(limits.GRID_CELLS, (edit.row + len(block)) * width, "app_cells", "")
    with _changed(edit_target, edit) as grid:
        while len(grid.names) < width:
            _add_column(grid, edit_target)
        while len(grid.rows) < edit.row + len(block):
            grid.rows.append([""] * len(grid.names))
        for row, cells in enumerate(block, edit.row):
            grid.rows[row][edit.column : edit.column + len(cells)] = cells


def add_row(edit_target: EditTarget, edit: Edit) -> None:
    with _changed(edit_target, edit) as grid:
        grid.rows.append([""] * len(grid.names))


def remove_row(edit_target: EditTarget, edit: Edit) -> None:
    with _changed(edit_target, edit) as grid:
        del grid.rows[edit.row]


def add_column(edit_target: EditTarget, edit: Edit) -> None:
    with _changed(edit_target, edit) as grid:
        _add_column(grid, edit_target)


def remove_column(edit_target: EditTarget, edit: Edit) -> None:
    with _changed(edit_target, edit) as grid:
        require(len(grid.names) > 2, "", "app_last_columns")
        name = grid.names.pop(edit.column)
        for row in grid.rows:
            del row[edit.column]
    mentions.forget_feature(edit_target.key, name)


def rename_column(edit_target: EditTarget, edit: Edit) -> None:
    with _changed(edit_target, edit) as grid:
        old = grid.names[edit.column]
        grid.names[edit.column] = new = new_name(edit.value, old, grid.names)
    mentions.rename_feature(edit_target.key, old, new)
    for rows in mentions.tables_to_classify(edit_target.key):
        with suppress(InputError):  # the solution says what is wrong with it
            if (test := read_grid(rows, edit_target.folder)) and (column := test.position(old)) is not None:
                test.names[column] = new
                replace(test, declared={}).write_to(rows)


def choose_target(edit_target: EditTarget, edit: Edit) -> None:
    """The old class column becomes a feature, and what was said of its classes goes."""
    problem, grid = edit_target.key, _grid(edit_target)
    old = grid.position(problem["target"].text)
    problem["target"].set(edit.text)
    _use(problem, edit.text)
    mentions.forget_observed(problem, edit.text)
    problem["features"][edit.text]["kind"].remove()
    problem["features"][edit.text].prune()
    if old is not None:
        for label in grid.values(old):
            mentions.forget_class(problem, label)
        for key in (*problem["loss"], problem["loss"], problem["classes"]):
            key.prune()
        if problem["query"].value and grid.values(old):
            problem["query"][grid.names[old]].set(grid.values(old)[0])


def choose_kind(edit_target: EditTarget, edit: Edit) -> None:
    """`value` is a kind, "ignore", "weight", or empty to leave it to the library."""
    problem, feature = edit_target.key, edit_target.key["features"][edit.name]
    _use(problem, edit.name)
    if edit.value in ("ignore", "weight"):
        feature.remove()
        mentions.forget_observed(problem, edit.name)
        problem[edit.text].set(edit.name if edit.value == "weight" else [*problem["ignore"].texts, edit.name])
    elif edit.value:
        feature["kind"].set(edit.value)
        for name in (name for name, kinds in _OF_A_KIND.items() if edit.value not in kinds):
            feature[name].remove()
    else:
        feature["kind"].remove()
    feature.prune()
    problem["features"].prune()


def query_row(edit_target: EditTarget, edit: Edit) -> None:
    """`value` is the part whose query the row becomes, or empty for the problem's own."""
    grid, problem = _grid(edit_target), edit_target.key
    require(0 <= edit.row < len(grid.rows), "", "app_stale")
    holder = problem["parts"][edit.text] if edit.value else problem
    holder["query"].set(row_as_query(problem, grid, edit.row))


def row_as_query(problem: KeyRef, grid: Grid, row: int) -> dict[str, str]:
    others = {fold(name) for key in ("target", "weight", "ignore") for name in problem[key].texts}
    cells = zip(grid.names, grid.rows[row], strict=False)
    return {name: cell.strip() for name, cell in cells if fold(name) not in others and cell.strip() not in ("", "?")}


def _use(problem: KeyRef, name: str) -> None:
    """The column is no longer left out, nor the weights."""
    problem["ignore"].set([own for own in problem["ignore"].texts if fold(own) != fold(name)])
    problem["ignore"].prune()
    if fold(problem["weight"].text) == fold(name):
        problem["weight"].remove()


def _add_column(grid: Grid, edit_target: EditTarget) -> None:
    names = (edit_target.wording.say("new.column", number=number) for number in count(len(grid.names) + 1))
    grid.names.append(unused(names, grid.names))
    for row in grid.rows:
        row += [""] * (len(grid.names) - len(row))


def _grid(edit_target: EditTarget) -> Grid:
    if (grid := read_grid(edit_target.key, edit_target.folder)) is None:
        raise fault("", "app_stale")
    return grid


@contextmanager
def _changed(edit_target: EditTarget, edit: Edit) -> Iterator[Grid]:
    grid = _grid(edit_target)
    require(min(edit.row, edit.column) >= 0, "", "app_stale")
    try:
        yield grid
    except IndexError:  # the row or the column has gone, in another window
        raise fault("", "app_stale") from None
    grid.write_to(edit_target.key)


EDITS = [
    set_cell,
    paste,
    add_row,
    remove_row,
    add_column,
    remove_column,
    rename_column,
    choose_target,
    choose_kind,
    query_row,
]
