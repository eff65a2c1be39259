"""A request that fails, in words: as a page for a person, or as news of a job for the page's script."""

from typing import Any

from flask import Blueprint, render_template, request
from werkzeug.exceptions import HTTPException

from nbexplain.app.views.request_helpers import wording
from nbexplain.base import limits
from nbexplain.base.errors import InputError

routes = Blueprint("failures", __name__)

_WORDED = {403: "forbidden", 404: "not_found", 413: "too_large", 500: "crash"}


@routes.app_errorhandler(InputError)
def refused(error: InputError) -> tuple[Any, int]:
    return _told(wording().error(error)), 422


@routes.app_errorhandler(HTTPException)
def failed(error: HTTPException) -> tuple[Any, int]:
    key = _WORDED.get(error.code or 500, "bad_request")
    return _told(wording().say(f"failure.{key}", megabytes=limits.UPLOAD_BYTES // 10**6)), error.code or 500


def _told(message: str) -> Any:
    if request.method == "POST" or request.blueprint == "following":
        return {"state": "failed", "message": message}
    return render_template("failure.j2", message=message)
