"""Export: a document chosen, previewed and downloaded."""

from typing import Any

from flask import g, render_template, request

from nbexplain.app.jobs import JobGroup
from nbexplain.app.tasks import exporting
from nbexplain.app.tasks.exporting import KINDS, ExportOptions, Preview
from nbexplain.app.views.job_status import news
from nbexplain.app.views.request_helpers import fields, of_a_work, start, wording

routes = of_a_work("exporting")


@routes.get("/export")
def page() -> str:
    choices, preview = fields(ExportOptions, request.args), g.work.recall(Preview)
    due = exporting.preview_stamp(g.work, choices, wording().code)
    return render_template(
        "export.j2", kinds=KINDS, choices=choices, preview=preview, due=None if preview.stamp == due else due
    )


@routes.post("/export/preview")
def preview() -> dict[str, Any]:
    return news(start(JobGroup.PREVIEW, exporting.preview, fields(ExportOptions, request.args)))


@routes.post("/export/download")
def download() -> dict[str, Any]:
    return news(
        start(JobGroup.DOWNLOAD, exporting.download, fields(ExportOptions, request.args), request.form["format"])
    )
