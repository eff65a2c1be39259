"""An uploaded table, put into a problem."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from nbexplain.app.editing import header, mentions
from nbexplain.app.editing.grid import Grid
from nbexplain.app.editing.keys import KeyRef
from nbexplain.app.editing.table_edits import row_as_query
from nbexplain.app.project import Project
from nbexplain.app.task_context import TaskContext
from nbexplain.app.uploads import Upload
from nbexplain.base.errors import InputError, require
from nbexplain.problem.draft import Draft
from nbexplain.problem.load import read_known
from nbexplain.tables.read import ReadOptions

_FEW_CLASSES = 4


def put_table(context: TaskContext, problem: KeyRef, upload: Upload) -> list[str]:
    """What the problem says of the columns that remain is kept. It returns the notes on how the table was read."""
    with _on_disk(context.work, upload) as path:
        table = header.read_file(path, ReadOptions())
        grid = Grid.of(table)
        notes = [context.wording.note(note) for note in table.notes]
        _forget_other_columns(problem, grid)
        if not problem["target"]:
            problem["target"].set(_likely_target(grid))
            if problem["target"].text != grid.names[-1]:
                notes.append(context.wording.say("write.guessed_target", name=problem["target"].text))
        _keep(grid, path, problem, context.work, name="table" if upload.is_problem else path.name)
    if not problem["query"].value and not problem["parts"]:
        useless = _useless_columns(problem, context.work)
        if row_as_query(problem, grid, 0).keys() <= set(useless):  # the last may be documents, all different
            useless = useless[:-1]
        if useless:
            problem["ignore"].set([*problem["ignore"].texts, *useless])
            notes += [context.wording.say("write.left_out", name=name) for name in useless]
        problem["query"].set(row_as_query(problem, grid, 0))
    return notes


def put_test_table(context: TaskContext, rows: KeyRef, upload: Upload) -> list[str]:
    with _on_disk(context.work, upload) as path:
        table = header.read_file(path, ReadOptions())
        _keep(replace(Grid.of(table), declared={}), path, rows, context.work, name=f"test-{path.name}")
    return [context.wording.note(note) for note in table.notes]


def _likely_target(grid: Grid) -> str:
    """The last column, unless its values seldom repeat. Then it is the first of those with the fewest."""
    counts = [len(grid.values(column)) for column in range(len(grid.names))]
    repeating = [count for count in counts if 2 <= count <= len(grid.rows) / 2]
    is_too_varied = counts[-1] > max(_FEW_CLASSES, len(grid.rows) / 2)
    return grid.names[counts.index(min(repeating)) if is_too_varied and repeating else -1]


def _keep(grid: Grid, path: Path, holder: KeyRef, work: Project, *, name: str) -> None:
    """In the problem file, or if it is too large for the grid, in a file of that name beside it."""
    require(grid.rows, str(path), "table_empty")
    for key in ("sheet", "encoding", "table", "data"):
        holder[key].remove()
    if grid.left_out:
        holder["data"].set(name)
        shutil.copy(path, work.problem.parent / name)
    else:
        grid.write_to(holder)


def _forget_other_columns(problem: KeyRef, grid: Grid) -> None:
    named = [key.name for holder in mentions.with_parts(problem) for key in holder["query"]]
    named += [feature.name for feature in problem["features"] if not (feature["columns"] or feature["joint"])]
    named += [
        name for holder in mentions.with_parts(problem) for one in holder["features"] for name in one["joint"].texts
    ]
    named += [name for key in ("target", "weight", "ignore") for name in problem[key].texts]
    for name in named:
        if grid.position(name) is None and not problem["features"][name]["columns"]:
            mentions.forget_feature(problem, name)
    if not problem["target"] or any(key.name != "prior" for given in problem["classes"] for key in given):
        for name in ("classes", "loss", "evidence"):
            problem[name].remove()


def _useless_columns(problem: KeyRef, work: Project) -> list[str]:
    """Those that the library takes for ids or dates."""
    with suppress(InputError):
        notes = read_known(Draft("", problem.value, work.problem.parent).with_table()).notes
        return [note.details["feature"] for note in notes if note.key in ("looks_like_id", "looks_like_date")]
    return []


@contextmanager
def _on_disk(work: Project, upload: Upload) -> Iterator[Path]:
    work.problem.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".upload-", dir=work.folder) as folder:
        path = work.folder / Path(folder).name / upload.path.name
        path.write_bytes(upload.content)
        yield path
