"""The functions and constants that every template may use."""

from typing import Any
from urllib.parse import urlencode

from flask import Blueprint, g, request

from nbexplain.app.server_state import server_state
from nbexplain.app.views.request_helpers import request_phrases
from nbexplain.base import limits
from nbexplain.base.errors import Phrase, join_names
from nbexplain.base.phrases import built_in

routes = Blueprint("template_globals", __name__)

_COOKIE_ARGUMENTS = ("language", "token", "visitor")  # needed in an address only once

routes.add_app_template_global(request_phrases, "phrases")
routes.add_app_template_global(built_in, "languages")


@routes.app_context_processor
def constants() -> dict[str, Any]:
    return {"upload_bytes": limits.UPLOAD_BYTES}


@routes.app_template_global("t")
def app_phrase(key: str, **details: object) -> str:
    return request_phrases().text(key, **details)


@routes.app_template_global()
def library(key: str) -> str:
    """One of the phrases that reports use too."""
    return request_phrases().translate(Phrase(key))


@routes.app_template_global()
def file_names(names: list[str]) -> str:
    return join_names(map(request_phrases().file_name, names))


@routes.app_template_global()
def running_jobs() -> list[str]:
    """The ids of the jobs that a page which has just been loaded should follow."""
    jobs = server_state().jobs.running(g.project.folder) if "project" in g else []
    return [job.id for job in jobs if not job.group.is_quick]


@routes.app_template_global()
def here(**changes: object) -> str:
    """This page's address, with some of its arguments changed."""
    arguments = {name: value for name, value in request.args.items() if name not in _COOKIE_ARGUMENTS}
    path = request.path if request.endpoint else "/"  # an unknown path might be a link to another site
    return f"{path}?{urlencode(arguments | changes)}"
