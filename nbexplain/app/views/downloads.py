"""A work's files: documents and pictures to show in the page, and downloads."""

from pathlib import PurePosixPath

from flask import Response, abort, g, request, send_from_directory

from nbexplain.api.grades_folder import SUMMARY
from nbexplain.app import policies
from nbexplain.app.project import EXAM, GRADES, PROBLEM, SHOWN
from nbexplain.app.tasks.exporting import PRACTICE
from nbexplain.app.views.request_helpers import of_a_work

routes = of_a_work("sending")

_SHOWN_AS = {".html": "text/html", ".png": "image/png"}


@routes.get("/shown/<path:path>")
def shown(path: str) -> Response:
    return _shown(SHOWN, path, policies.PRACTICE if path == PRACTICE else policies.for_reports())


@routes.get("/grades/<path:path>")
def grades(path: str) -> Response:
    """The summary is the app's own, at an address from which its links lead to the folder's feedback."""
    is_ours = path == SUMMARY and (g.work.shown / SUMMARY).exists()
    return _shown(SHOWN if is_ours else GRADES, path, policies.for_reports())


@routes.get("/download/<path:path>")
def download(path: str) -> Response:
    folder, _, within = path.partition("/")
    if folder not in (PROBLEM, EXAM, SHOWN):
        abort(404)
    name = " ".join(request.args.get("name", PurePosixPath(path).name).split())
    return send_from_directory(g.work.folder / folder, within, as_attachment=True, download_name=name)


def _shown(folder: str, path: str, policy: str) -> Response:
    """Only these two folders are shown, as they hold nothing but what the library has written."""
    kind = _SHOWN_AS.get(PurePosixPath(path).suffix) or abort(404)
    response = send_from_directory(g.work.folder / folder, path, mimetype=kind)
    response.headers["Content-Security-Policy"] = policy
    return response
