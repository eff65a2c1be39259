"""Export: a document chosen, previewed and downloaded."""

from typing import Any

from flask import g, render_template, request

from nbexplain.app.jobs import Lane
from nbexplain.app.tasks import exporting
from nbexplain.app.tasks.exporting import KINDS, Choices, Preview
from nbexplain.app.views.following import news
from nbexplain.app.views.visit import fields, of_a_work, start, wording

routes = of_a_work("exporting")


@routes.get("/export")
def page() -> str:
    choices, preview = fields(Choices, request.args), g.work.recall(Preview)
    due = exporting.preview_stamp(g.work, choices, wording().code)
    return render_template(
        "export.j2", kinds=KINDS, choices=choices, preview=preview, due=None if preview.stamp == due else due
    )


@routes.post("/export/preview")
def preview() -> dict[str, Any]:
    return news(start(Lane.PREVIEW, exporting.preview, fields(Choices, request.args)))


@routes.post("/export/download")
def download() -> dict[str, Any]:
    return news(start(Lane.DOWNLOAD, exporting.download, fields(Choices, request.args), request.form["format"]))
