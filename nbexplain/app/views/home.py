"""The first screen: ways to start, and the visitor's earlier work."""

import shutil
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

from flask import Blueprint, abort, g, redirect, render_template, request, url_for
from werkzeug import Response

from nbexplain.app.project import stamp
from nbexplain.app.server_state import server_state
from nbexplain.app.tasks import opening
from nbexplain.app.uploads import Upload
from nbexplain.app.views.job_status import news
from nbexplain.app.views.request_helpers import begin, uploads

routes = Blueprint("home", __name__)

# The starters that come first, and those that come last. The rest are about kinds of data.
_FIRST = ("tennis", "tenis", "parts", "apartados", "assignment", "hoja", "lecture", "exam")
_FURTHER = ("risk", "odds", "dependence", "evaluation", "error", "unknowns", "boundaries")


class Starter(NamedTuple):
    title: str
    about: str
    language: str
    group: str
    text: str


@routes.get("/")
def page() -> str:
    link = url_for("home.page", token=server_state().visitors.token, visitor=g.visitor.key, _external=True)
    return render_template(
        "home.j2",
        works=g.visitor.works(),
        starters=_starters(),
        private_link=link,
    )


@routes.get("/given")
def given() -> Response:
    """The visitor's copy of the problem that the command was given. It is made again only if that has changed."""
    name = stamp(server_state().given)
    if g.visitor.find(name) is None:
        job = begin(opening.start_from, server_state().given, name=name)
        job.finished.wait()
        if job.error:
            raise job.error
    return redirect(url_for("writing.page", work=name))


@routes.post("/new")
def new() -> dict[str, Any]:
    if "blank" in request.form:
        return news(begin(opening.start_blank, request.form["blank"]))
    if "starter" in request.form:
        starter = _starters().get(request.form["starter"]) or abort(404)
        return news(begin(opening.start_from, [Upload("starter.toml", starter.text.encode())]))
    return news(begin(opening.start_from, uploads()))


@routes.post("/delete")
def delete() -> dict[str, Any]:
    work = g.visitor.find(request.form["work"]) or abort(404)
    for job in server_state().jobs.running(work.folder):
        job.cancel()
        job.finished.wait()
    shutil.rmtree(work.folder)
    return {"state": "done"}


@routes.get("/report.css")
def report_style() -> Response:
    """For the pieces of a report that a page sets among its own words."""
    return Response((files("nbexplain.templates") / "html/style.css").read_bytes(), mimetype="text/css")


@cache
def _starters() -> dict[str, Starter]:
    found = {}
    for file in sorted((files("nbexplain") / "examples").iterdir(), key=lambda file: file.name):
        content = tomllib.loads(text := file.read_text(encoding="utf-8"))
        name, about = file.name.removesuffix(".toml"), text.partition("\n")[0].lstrip("# ")
        about = about.removesuffix(" (en español)")
        group = "first" if name in _FIRST else "further" if name in _FURTHER else "data"
        found[name] = Starter(content.get("title", name), about, content.get("language", "en"), group, text)
    return {name: found[name] for name in (*_FIRST, *_FURTHER, *found) if name in found}
