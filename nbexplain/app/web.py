"""The Flask application: its guards, views and templates put together."""

from importlib.resources import files
from pathlib import Path

import jinja2
from flask import Flask

from nbexplain.app import guards, policies
from nbexplain.app.server_state import ServerState
from nbexplain.app.views import (
    context,
    downloads,
    exporting,
    failures,
    home,
    job_status,
    request_helpers,
    verifying,
    writing,
)
from nbexplain.base import limits

_TEMPLATES = Path(str(files("nbexplain.templates")))


def create_app(server_state: ServerState) -> Flask:
    app = Flask(__name__, template_folder=_TEMPLATES / "app", static_folder=_TEMPLATES / "app/static")
    app.extensions["nbexplain"] = server_state
    app.config.update(
        MAX_CONTENT_LENGTH=limits.UPLOAD_BYTES,
        MAX_FORM_MEMORY_SIZE=limits.UPLOAD_BYTES,
        MAX_FORM_PARTS=limits.UPLOADED_FILES,
    )
    app.jinja_options = {
        "autoescape": True,
        "undefined": jinja2.StrictUndefined,
        "trim_blocks": True,
        "lstrip_blocks": True,
    }
    app.before_request(guards.admit)
    app.after_request(policies.protect)
    for views in (request_helpers, context, failures, home, writing, exporting, verifying, job_status, downloads):
        app.register_blueprint(views.routes)
    return app
