"""What every template may use."""

from typing import Any
from urllib.parse import urlencode

from flask import Blueprint, g, request

from nbexplain.app.server_state import server_state
from nbexplain.app.tasks.sources import title_of
from nbexplain.app.views.request_helpers import wording
from nbexplain.base import limits
from nbexplain.base.errors import Phrase
from nbexplain.base.phrases import built_in

routes = Blueprint("context", __name__)

_ONCE_ONLY = ("language", "token", "visitor")  # in an address; cookies then hold them

routes.add_app_template_global(wording)
routes.add_app_template_global(title_of)
routes.add_app_template_global(built_in, "languages")


@routes.app_context_processor
def constants() -> dict[str, Any]:
    return {"upload_bytes": limits.UPLOAD_BYTES}


@routes.app_template_global("t")
def say(key: str, **details: object) -> str:
    return wording().say(key, **details)


@routes.app_template_global()
def library(key: str) -> str:
    """One of the phrases that reports use too."""
    return wording().tell(Phrase(key))


@routes.app_template_global()
def running() -> list[str]:
    """The jobs that a page which has just been loaded should follow."""
    return (
        [job.id for job in server_state().jobs.running(g.work.folder) if not job.group.is_quick] if "work" in g else []
    )


@routes.app_template_global()
def here(**changes: object) -> str:
    """This page's address, with some of its choices changed."""
    choices = {name: value for name, value in request.args.items() if name not in _ONCE_ONLY}
    path = request.path if request.endpoint else "/"  # any other came from outside, and might lead there
    return f"{path}?{urlencode(choices | changes)}"
