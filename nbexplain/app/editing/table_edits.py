"""Edits of a problem's table, and of what its columns are for."""

import csv
import io
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import count

from nbexplain.app.editing import references
from nbexplain.app.editing.edit import Edit, EditTarget
from nbexplain.app.editing.grid import Grid, read_grid
from nbexplain.app.editing.keys import KeyRef, checked_name, first_unused
from nbexplain.base import limits
from nbexplain.base.errors import InputError, fault, require
from nbexplain.tables.labels import fold

NON_FEATURE_KEYS = ("target", "weight", "ignore")  # the columns that these name are no features
# The keys of a feature that only some kinds take.
_KINDS_OF_KEY = {"bins": ("categorical",), "values": ("categorical",), "binarize": ("multinomial",)}


def set_cell(target: EditTarget, edit: Edit) -> None:
    with _editing_grid(target, edit) as grid:
        grid.rows[edit.row][edit.column] = edit.text


def paste(target: EditTarget, edit: Edit) -> None:
    """Paste a spreadsheet's cells, from this cell on. The table grows to hold them."""
    block = list(csv.reader(io.StringIO(edit.text.rstrip("\r\n")), delimiter="\t"))
    width = edit.column + max(map(len, block), default=0)
    limits.within(limits.GRID_CELLS, (edit.row + len(block)) * width, "app_cells", "")
    with _editing_grid(target, edit) as grid:
        while len(grid.names) < width:
            _add_column(grid, target)
        while len(grid.rows) < edit.row + len(block):
            grid.rows.append([""] * len(grid.names))
        for row, cells in enumerate(block, edit.row):
            grid.rows[row][edit.column : edit.column + len(cells)] = cells


def add_row(target: EditTarget, edit: Edit) -> None:
    with _editing_grid(target, edit) as grid:
        grid.rows.append([""] * len(grid.names))


def remove_row(target: EditTarget, edit: Edit) -> None:
    with _editing_grid(target, edit) as grid:
        del grid.rows[edit.row]


def add_column(target: EditTarget, edit: Edit) -> None:
    with _editing_grid(target, edit) as grid:
        _add_column(grid, target)


def remove_column(target: EditTarget, edit: Edit) -> None:
    with _editing_grid(target, edit) as grid:
        require(len(grid.names) > 2, "", "app_last_columns")
        name = grid.names.pop(edit.column)
        for row in grid.rows:
            del row[edit.column]
    references.forget_feature(target.key, name)


def rename_column(target: EditTarget, edit: Edit) -> None:
    with _editing_grid(target, edit) as grid:
        old = grid.names[edit.column]
        grid.names[edit.column] = new = checked_name(edit.value, old, grid.names)
    references.rename_feature(target.key, old, new)
    for rows in references.tables_to_classify(target.key):
        with suppress(InputError):  # the solution says what is wrong with it
            if (test := read_grid(rows, target.folder)) and (column := test.position(old)) is not None:
                test.names[column] = new
                replace(test, declared={}).write_to(rows)


def choose_target(target: EditTarget, edit: Edit) -> None:
    """Choose the class column. The old one becomes a feature, and the keys about its classes are removed."""
    problem, grid = target.key, _grid(target)
    old = grid.position(problem["target"].text)
    problem["target"].set(edit.text)
    _stop_excluding(problem, edit.text)
    references.forget_observed(problem, edit.text)
    problem["features"][edit.text]["kind"].remove()
    problem["features"][edit.text].prune()
    if old is not None:
        for label in grid.values(old):
            references.forget_class(problem, label)
        for key in (*problem["loss"], problem["loss"], problem["classes"]):
            key.prune()
        if problem["query"].value and grid.values(old):
            problem["query"][grid.names[old]].set(grid.values(old)[0])


def choose_kind(target: EditTarget, edit: Edit) -> None:
    """Set a column's kind. `edit.value` may also be "ignore", "weight", or empty to leave it to the library."""
    problem, feature = target.key, target.key["features"][edit.name]
    _stop_excluding(problem, edit.name)
    if edit.value in ("ignore", "weight"):
        feature.remove()
        references.forget_observed(problem, edit.name)
        problem[edit.text].set(edit.name if edit.value == "weight" else [*problem["ignore"].texts, edit.name])
    elif edit.value:
        feature["kind"].set(edit.value)
        for name in (name for name, kinds in _KINDS_OF_KEY.items() if edit.value not in kinds):
            feature[name].remove()
    else:
        feature["kind"].remove()
    feature.prune()
    problem["features"].prune()


def query_row(target: EditTarget, edit: Edit) -> None:
    """Make a row the query of the part `edit.value`, or of the problem if that is empty."""
    grid, problem = _grid(target), target.key
    require(0 <= edit.row < len(grid.rows), "", "app_stale")
    holder = problem["parts"][edit.text] if edit.value else problem
    holder["query"].set(row_as_query(problem, grid, edit.row))


def row_as_query(problem: KeyRef, grid: Grid, row: int) -> dict[str, str]:
    others = {fold(name) for key in NON_FEATURE_KEYS for name in problem[key].texts}
    cells = zip(grid.names, grid.rows[row], strict=False)
    return {name: cell.strip() for name, cell in cells if fold(name) not in others and cell.strip() not in ("", "?")}


def _stop_excluding(problem: KeyRef, name: str) -> None:
    """Take the column out of `ignore` and `weight`."""
    problem["ignore"].set([ignored for ignored in problem["ignore"].texts if fold(ignored) != fold(name)])
    problem["ignore"].prune()
    if fold(problem["weight"].text) == fold(name):
        problem["weight"].remove()


def _add_column(grid: Grid, target: EditTarget) -> None:
    names = (target.phrases.text("new.column", number=number) for number in count(len(grid.names) + 1))
    grid.names.append(first_unused(names, grid.names))
    for row in grid.rows:
        row += [""] * (len(grid.names) - len(row))


def _grid(target: EditTarget) -> Grid:
    if (grid := read_grid(target.key, target.folder)) is None:
        raise fault("", "app_stale")
    return grid


@contextmanager
def _editing_grid(target: EditTarget, edit: Edit) -> Iterator[Grid]:
    """The grid, which is written back to the problem when the block ends."""
    grid = _grid(target)
    require(min(edit.row, edit.column) >= 0, "", "app_stale")
    try:
        yield grid
    except IndexError:  # the row or the column has gone, in another window
        raise fault("", "app_stale") from None
    grid.write_to(target.key)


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
