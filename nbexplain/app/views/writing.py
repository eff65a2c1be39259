"""Write: the problem's form or its file, and the solution beside it."""

from typing import Any

import msgspec
from flask import abort, g, render_template, request

from nbexplain.app.editing.asking import FURTHER, family_of, in_words
from nbexplain.app.editing.edit import Edit
from nbexplain.app.editing.form import ROWS_A_PAGE, is_prose
from nbexplain.app.editing.key_edits import SEVERAL
from nbexplain.app.editing.keys import KeyPath, anchor
from nbexplain.app.jobs import JobGroup
from nbexplain.app.tasks import editing, folders, opening, solving
from nbexplain.app.views.job_status import news
from nbexplain.app.views.request_helpers import ask, begin, of_a_work, start, uploads, wording
from nbexplain.base.errors import InputError

routes = of_a_work("writing")


@routes.get("/write")
def page() -> str:
    work, choices = g.work, request.args
    solved, due = work.recall(solving.SolutionPreview), solving.solved_stamp(work, wording().code)
    try:
        editor = ask(solving.editor, choices.get("item", 0, int), choices.get("rows", 0, int))
    except InputError:  # it is not TOML, or is too slow to read; the file itself can always be edited
        editor = None
    return render_template(
        "write.j2",
        editor=editor,
        shows_file=editor is None or choices.get("view") == "file",
        solved=solved,
        due=None if solved.stamp == due else due,
        can_undo=bool(work.recall(editing.History).before),
        offer_key=solving.offer_key,
        anchor=anchor,
        is_prose=is_prose,
        in_words=in_words,
        family_of=family_of,
        further=FURTHER,
        several=SEVERAL,
        rows_a_page=ROWS_A_PAGE,
    )


@routes.post("/edits")
def save() -> dict[str, Any]:
    return news(start(JobGroup.EDIT, editing.save, _decoded(request.get_data(), list[Edit])), patience=None)


@routes.post("/solve")
def solve() -> dict[str, Any]:
    return news(start(JobGroup.SOLVE, solving.solve), patience=1)


@routes.post("/table")
def replace_table() -> dict[str, Any]:
    given = uploads()
    if any(upload.is_problem or upload.path.suffix == ".zip" for upload in given):  # dropped here, to be opened
        return news(begin(opening.start_from, given))
    return news(start(JobGroup.EDIT, opening.replace_table, _decoded(request.form["at"], KeyPath), given))


@routes.post("/test-table")
def replace_test_table() -> dict[str, Any]:
    return news(start(JobGroup.EDIT, opening.replace_test_table, _decoded(request.form["at"], KeyPath), uploads()))


@routes.post("/problems")
def add_problems() -> dict[str, Any]:
    return news(start(JobGroup.EDIT, opening.add_problems, _decoded(request.form["at"], KeyPath), uploads()))


@routes.post("/problem-file")
def download() -> dict[str, Any]:
    return news(start(JobGroup.DOWNLOAD, folders.download_problem))


def _decoded(text: str | bytes, kind: Any) -> Any:
    try:
        return msgspec.json.decode(text, type=kind)
    except msgspec.DecodeError:
        abort(400)
