"""The Write page: the problem's form or its file, and the solution beside it."""

from typing import Any

import msgspec
from flask import abort, g, render_template, request

from nbexplain.app.editing.edit import Edit
from nbexplain.app.editing.form import ROWS_A_PAGE, is_prose
from nbexplain.app.editing.key_edits import SEVERAL
from nbexplain.app.editing.keys import KeyPath, anchor
from nbexplain.app.editing.patterns import FURTHER, family_of, pattern_label
from nbexplain.app.jobs import JobGroup
from nbexplain.app.tasks import edits, folders, live_solution, uploaded_problems
from nbexplain.app.views.jobs import job_status
from nbexplain.app.views.request_helpers import (
    project_blueprint,
    request_phrases,
    request_uploads,
    run_task,
    start_job,
    start_project,
)
from nbexplain.base.errors import InputError

routes = project_blueprint("write")


@routes.get("/write")
def page() -> str:
    project, arguments = g.project, request.args
    solution = project.load(live_solution.SolutionPreview)
    try:
        editor = run_task(live_solution.load_editor, arguments.get("item", 0, int), arguments.get("rows", 0, int))
    except InputError:  # it is not TOML, or is too slow to read; the file itself can always be edited
        editor = None
    return render_template(
        "write.j2",
        editor=editor,
        shows_file=editor is None or arguments.get("view") == "file",
        solution=solution,
        due=solution.due(live_solution.solution_digest(project, request_phrases().code)),
        can_undo=bool(project.load(edits.History).earlier_texts),
        offer_key=live_solution.offer_key,
        anchor=anchor,
        is_prose=is_prose,
        pattern_label=pattern_label,
        family_of=family_of,
        further=FURTHER,
        several=SEVERAL,
        rows_a_page=ROWS_A_PAGE,
    )


@routes.post("/edits")
def save() -> dict[str, Any]:
    return job_status(
        start_job(JobGroup.EDIT, edits.save, _decode_json(request.get_data(), list[Edit])), wait_seconds=None
    )


@routes.post("/solve")
def solve() -> dict[str, Any]:
    return job_status(start_job(JobGroup.SOLVE, live_solution.solve), wait_seconds=1)


@routes.post("/table")
def replace_table() -> dict[str, Any]:
    uploads = request_uploads()
    if any(upload.is_problem or upload.path.suffix == ".zip" for upload in uploads):  # these are no table
        return job_status(start_project(uploaded_problems.start_from, uploads))
    return job_status(
        start_job(JobGroup.EDIT, uploaded_problems.replace_table, _decode_json(request.form["at"], KeyPath), uploads)
    )


@routes.post("/test-table")
def replace_test_table() -> dict[str, Any]:
    return job_status(
        start_job(
            JobGroup.EDIT,
            uploaded_problems.replace_test_table,
            _decode_json(request.form["at"], KeyPath),
            request_uploads(),
        )
    )


@routes.post("/problems")
def add_problems() -> dict[str, Any]:
    return job_status(
        start_job(
            JobGroup.EDIT, uploaded_problems.add_problems, _decode_json(request.form["at"], KeyPath), request_uploads()
        )
    )


@routes.post("/problem-file")
def download() -> dict[str, Any]:
    return job_status(start_job(JobGroup.DOWNLOAD, folders.download_problem))


def _decode_json(text: str | bytes, expected_type: Any) -> Any:
    try:
        return msgspec.json.decode(text, type=expected_type)
    except msgspec.DecodeError:
        abort(400)
