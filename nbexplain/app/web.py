"""The Flask application: its guards, views and templates put together."""

from importlib.resources import files
from pathlib import Path

import jinja2
from flask import Flask

from nbexplain import limits
from nbexplain.app import guards, policies
from nbexplain.app.site import Site
from nbexplain.app.views import context, exporting, failures, following, home, sending, verifying, visit, writing

_TEMPLATES = Path(str(files("nbexplain.templates")))


def create_app(site: Site) -> Flask:
    app = Flask(__name__, template_folder=_TEMPLATES / "app", static_folder=_TEMPLATES / "app/static")
    app.extensions["nbexplain"] = site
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
    for views in (visit, context, failures, home, writing, exporting, verifying, following, sending):
        app.register_blueprint(views.routes)
    return app
