"""An uploaded table, stored in a problem with a first guess at its class column and its query."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from nbexplain.app.editing import references
from nbexplain.app.editing.grid import Grid, read_any_table
from nbexplain.app.editing.keys import KeyRef
from nbexplain.app.editing.table_edits import NON_FEATURE_KEYS, row_as_query
from nbexplain.app.project import Project
from nbexplain.app.task_context import TaskContext
from nbexplain.app.uploads import Upload
from nbexplain.base.errors import InputError, require
from nbexplain.problem.draft import Draft
from nbexplain.problem.load import read_known
from nbexplain.tables.read import ReadOptions

_FEW_CLASSES = 4


def import_table(context: TaskContext, problem: KeyRef, upload: Upload) -> list[str]:
    """Make the upload the problem's table, and return the notes on how it was read."""
    with _temporary_file(context.project, upload) as path:
        table = read_any_table(path, ReadOptions())
        grid = Grid.of(table)
        notes = [context.phrases.note(note) for note in table.notes]
        _forget_other_columns(problem, grid)
        if not problem["target"]:
            problem["target"].set(_likely_target(grid))
            if problem["target"].text != grid.names[-1]:
                notes.append(context.phrases.text("write.guessed_target", name=problem["target"].text))
        _store(grid, path, problem, context.project, name="table" if upload.is_problem else path.name)
    if not problem["query"].value and not problem["parts"]:
        left_out = _id_and_date_columns(problem, context.project)
        if row_as_query(problem, grid, 0).keys() <= set(left_out):  # the last may be documents, all different
            left_out = left_out[:-1]
        if left_out:
            problem["ignore"].set([*problem["ignore"].texts, *left_out])
            notes += [context.phrases.text("write.left_out", name=name) for name in left_out]
        problem["query"].set(row_as_query(problem, grid, 0))
    return notes


def import_test_table(context: TaskContext, rows: KeyRef, upload: Upload) -> list[str]:
    with _temporary_file(context.project, upload) as path:
        table = read_any_table(path, ReadOptions())
        _store(replace(Grid.of(table), declared={}), path, rows, context.project, name=f"test-{path.name}")
    return [context.phrases.note(note) for note in table.notes]


def _likely_target(grid: Grid) -> str:
    """The last column, unless its values seldom repeat. In that case, the first column with the fewest values."""
    counts = [len(grid.values(column)) for column in range(len(grid.names))]
    repeating = [count for count in counts if 2 <= count <= len(grid.rows) / 2]
    is_too_varied = counts[-1] > max(_FEW_CLASSES, len(grid.rows) / 2)
    return grid.names[counts.index(min(repeating)) if is_too_varied and repeating else -1]


def _store(grid: Grid, path: Path, holder: KeyRef, project: Project, *, name: str) -> None:
    """Write the table into the problem file. One too large for the grid goes beside it, in the file `name`."""
    require(grid.rows, str(path), "table_empty")
    for key in ("sheet", "encoding", "table", "data"):
        holder[key].remove()
    if grid.left_out:
        holder["data"].set(name)
        shutil.copy(path, project.problem.parent / name)
    else:
        grid.write_to(holder)


def _forget_other_columns(problem: KeyRef, grid: Grid) -> None:
    """Remove what the problem says of columns that the new table lacks, and any figures stated in its place."""
    holders = references.with_parts(problem)
    names = [name for holder in holders for name in holder["query"].names]
    names += [feature.name for feature in problem["features"] if not (feature["columns"] or feature["joint"])]
    names += [name for holder in holders for feature in holder["features"] for name in feature["joint"].texts]
    names += [name for key in NON_FEATURE_KEYS for name in problem[key].texts]
    for name in names:
        if grid.position(name) is None and not problem["features"][name]["columns"]:
            references.forget_feature(problem, name)
    states_figures = any(key.name != "prior" for class_table in problem["classes"] for key in class_table)
    if not problem["target"] or states_figures:
        for name in ("classes", "loss", "evidence"):
            problem[name].remove()


def _id_and_date_columns(problem: KeyRef, project: Project) -> list[str]:
    with suppress(InputError):
        notes = read_known(Draft("", problem.value, project.problem.parent).with_table()).notes
        return [note.details["feature"] for note in notes if note.key in ("looks_like_id", "looks_like_date")]
    return []


@contextmanager
def _temporary_file(project: Project, upload: Upload) -> Iterator[Path]:
    project.problem.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".upload-", dir=project.folder) as folder:
        path = project.folder / Path(folder).name / upload.path.name
        path.write_bytes(upload.content)
        yield path
