"""The Export page: choose a document, preview it and download it."""

from typing import Any

from flask import g, render_template, request

from nbexplain.app.jobs import JobGroup
from nbexplain.app.tasks import exports
from nbexplain.app.tasks.exports import KINDS, ExportOptions, Preview
from nbexplain.app.views.jobs import job_status
from nbexplain.app.views.request_helpers import parse_fields, project_blueprint, request_phrases, start_job

routes = project_blueprint("export")


@routes.get("/export")
def page() -> str:
    choices, preview = parse_fields(ExportOptions, request.args), g.project.load(Preview)
    due = preview.due(exports.preview_digest(g.project, choices, request_phrases().code))
    return render_template("export.j2", kinds=KINDS, choices=choices, preview=preview, due=due)


@routes.post("/export/preview")
def preview() -> dict[str, Any]:
    return job_status(start_job(JobGroup.PREVIEW, exports.preview, parse_fields(ExportOptions, request.args)))


@routes.post("/export/download")
def download() -> dict[str, Any]:
    choices = parse_fields(ExportOptions, request.args)
    return job_status(start_job(JobGroup.DOWNLOAD, exports.download, choices, request.form["format"]))
