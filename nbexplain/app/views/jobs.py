"""The addresses at which the page's script follows and cancels a job."""

from typing import Any

from flask import Blueprint, abort, g, url_for

from nbexplain.app.jobs import Job
from nbexplain.app.project import Project
from nbexplain.app.server_state import server_state
from nbexplain.app.views.request_helpers import request_phrases
from nbexplain.base.errors import Phrase

routes = Blueprint("jobs", __name__, url_prefix="/jobs/<id>")

_TRANSIENT_ERRORS = ("app_lost", "app_busy")
_WAIT_SECONDS = 0.4


@routes.get("")
def poll(id: str) -> dict[str, Any]:
    return job_status(_find_job(id))


@routes.post("/cancel")
def cancel(id: str) -> dict[str, Any]:
    job = _find_job(id)
    job.cancel()
    return job_status(job)


def job_status(job: Job, wait_seconds: float | None = _WAIT_SECONDS) -> dict[str, Any]:
    """The job's state, as static/jobs.js reads it. A short wait spares a quick job a second request."""
    phrases = request_phrases()
    if not job.finished.wait(wait_seconds):
        stage, done, total = job.monitor.progress
        label = phrases.translate(Phrase(f"progress.{stage or 'solving'}"))
        return {"state": "running", "id": job.id, "label": label, "done": done, "total": total}
    if job.error:
        return {"state": "failed", "message": phrases.error(job.error), "transient": job.error.key in _TRANSIENT_ERRORS}
    if job.result is None:
        return {"state": "cancelled"}
    result, project = job.result, job.call.folder.name
    arguments: dict[str, Any] = result.page_arguments
    page = result.page and url_for(result.page, project=project, **arguments)
    download = result.file and url_for("downloads.download", project=project, path=result.file, name=result.file_name)
    return {"state": "done", "page": page, "download": download, "notes": result.notes}


def _find_job(id: str) -> Job:
    job = server_state().jobs.find(id, g.visitor.folder) or abort(404)
    g.project = Project(job.call.folder)
    return job
