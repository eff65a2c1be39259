"""The response to a request that fails: a page for a person, or a failed job's status for the page's script."""

from typing import Any

from flask import Blueprint, render_template, request
from werkzeug.exceptions import HTTPException

from nbexplain.app.views.request_helpers import request_phrases
from nbexplain.base import limits
from nbexplain.base.errors import InputError

routes = Blueprint("failures", __name__)

_PHRASE_OF_STATUS = {403: "forbidden", 404: "not_found", 413: "too_large", 500: "crash"}


@routes.app_errorhandler(InputError)
def input_error(error: InputError) -> tuple[Any, int]:
    return _failure_body(request_phrases().error(error)), 422


@routes.app_errorhandler(HTTPException)
def http_error(error: HTTPException) -> tuple[Any, int]:
    key = _PHRASE_OF_STATUS.get(error.code or 500, "bad_request")
    return _failure_body(
        request_phrases().text(f"failure.{key}", megabytes=limits.UPLOAD_BYTES // 10**6)
    ), error.code or 500


def _failure_body(message: str) -> Any:
    if request.method == "POST" or request.blueprint == "jobs":
        return {"state": "failed", "message": message}
    return render_template("failure.j2", message=message)
