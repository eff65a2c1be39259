"""What every view needs of its request: the language, the work, the uploads, and a way to start a job."""

import shutil
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import msgspec
from flask import Blueprint, abort, g, request
from werkzeug import Response

from nbexplain.app.guards import remember
from nbexplain.app.jobs import Job, JobGroup
from nbexplain.app.phrases import AppPhrases
from nbexplain.app.server_state import server_state
from nbexplain.app.task_context import TaskResult
from nbexplain.app.tasks.opening import PASTED
from nbexplain.app.uploads import Upload
from nbexplain.app.worker import TaskCall
from nbexplain.base.errors import fault
from nbexplain.base.phrases import built_in

Fields = TypeVar("Fields", bound=msgspec.Struct)

routes = Blueprint("visit", __name__)

_LANGUAGE = "nbexplain-language"


def wording() -> AppPhrases:
    if "language" not in g:
        chosen = [request.args.get("language"), request.cookies.get(_LANGUAGE), server_state().language]
        preferred = request.accept_languages.best_match(built_in()) or "en"
        g.language = next((code for code in chosen if code in built_in()), preferred)
    return AppPhrases(g.language, g.work.folder if "work" in g else None)


@routes.after_app_request
def remember_language(response: Response) -> Response:
    if request.args.get("language") in built_in():
        remember(response, _LANGUAGE, request.args["language"])
    return response


def of_a_work(name: str) -> Blueprint:
    """For views under /work/NAME, which find it in `g.work`. A visitor can name only their own."""
    blueprint = Blueprint(name, __name__, url_prefix="/work/<work>")

    @blueprint.before_request
    def find_work() -> None:
        g.work = g.visitor.find((request.view_args or {}).pop("work")) or abort(404)

    @blueprint.url_defaults
    def name_work(_: str, values: dict[str, Any]) -> None:
        if "work" not in values:
            values["work"] = g.work.name

    return blueprint


def fields(kind: type[Fields], given: Mapping[str, str]) -> Fields:
    try:
        return msgspec.convert({name: given[name] for name in given}, kind, strict=False)
    except msgspec.ValidationError:
        raise fault("", "app_bad_field") from None


def uploads() -> list[Upload]:
    given = [Upload(file.filename, file.read()) for file in request.files.getlist("files") if file.filename]
    pasted = request.form.get("cells", "")
    return given or ([Upload(PASTED, pasted.encode())] if pasted.strip() else [])


def ask(task: Callable[..., Any], *arguments: Any) -> Any:
    return server_state().jobs.ask(TaskCall(g.work.folder, wording().code, task, arguments))


def start(group: JobGroup, task: Callable[..., TaskResult | None], *arguments: Any) -> Job:
    if request.files or group in (
        JobGroup.OPEN,
        JobGroup.EXAM,
    ):  # a full folder can still be edited, marked and taken away
        g.visitor.check_room()
    return server_state().jobs.start(TaskCall(g.work.folder, wording().code, task, arguments), group)


def begin(task: Callable[..., TaskResult], *arguments: Any, name: str | None = None) -> Job:
    """A new work. The folders of any that came to nothing are cleared away."""
    for work in g.visitor.abandoned():
        if not server_state().jobs.running(work.folder):
            shutil.rmtree(work.folder, ignore_errors=True)
    g.work = g.visitor.new_work(name)
    return start(JobGroup.OPEN, task, *arguments)
