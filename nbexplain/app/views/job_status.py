"""How a job is going, as the page's script is told it."""

from typing import Any

from flask import Blueprint, abort, g, url_for

from nbexplain.app.jobs import Job
from nbexplain.app.project import Project
from nbexplain.app.server_state import server_state
from nbexplain.app.views.request_helpers import wording
from nbexplain.base.errors import Phrase

routes = Blueprint("following", __name__, url_prefix="/jobs/<id>")

_PASSING = ("app_lost", "app_busy")  # errors that may not recur
_PATIENCE = 0.4  # seconds that a request waits for its job, so that a quick one needs no second request


@routes.get("")
def poll(id: str) -> dict[str, Any]:
    return news(_job(id))


@routes.post("/cancel")
def cancel(id: str) -> dict[str, Any]:
    (job := _job(id)).cancel()
    return news(job)


def news(job: Job, patience: float | None = _PATIENCE) -> dict[str, Any]:
    if not job.finished.wait(patience):
        stage, done, total = job.monitor.progress
        label = wording().tell(Phrase(f"progress.{stage or 'solving'}"))
        return {"state": "running", "id": job.id, "label": label, "done": done, "total": total}
    if job.error:
        return {"state": "failed", "message": wording().error(job.error), "passing": job.error.key in _PASSING}
    if job.done is None:
        return {"state": "cancelled"}
    ended, work = job.done, job.call.folder.name
    choices: dict[str, Any] = ended.choices
    return {
        "state": "done",
        "page": ended.page and url_for(ended.page, work=work, **choices),
        "download": ended.file and url_for("sending.download", work=work, path=ended.file, name=ended.file_name),
        "notes": ended.notes,
    }


def _job(id: str) -> Job:
    job = server_state().jobs.find(id, g.visitor.folder) or abort(404)
    g.work = Project(job.call.folder)
    return job
