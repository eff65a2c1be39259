"""The app in this process, and a tab that asks for its pages and starts its jobs as the scripts would."""

import csv
import html
import io
import itertools
import json
import pickle
import re
import threading
from contextlib import chdir
from pathlib import Path

from workbench import as_bytes

from nbexplain.app.jobs import Jobs
from nbexplain.app.phrases import AppPhrases
from nbexplain.app.project import Project
from nbexplain.app.server import create_app
from nbexplain.app.server_state import ServerState
from nbexplain.app.task_context import TaskContext
from nbexplain.app.tasks import responses
from nbexplain.app.visitors import Visitors
from nbexplain.base.errors import InputError

_CHANGE_IDS = itertools.count()


class _InlineWorkers:
    """Runs each task in this process. A task's crash is kept, for the tab to raise."""

    def __init__(self):
        self.crashes = []
        self._lock = threading.Lock()

    def run(self, call, seconds, monitor):
        context = TaskContext(Project(Path()), AppPhrases(call.language, call.folder))
        with self._lock, chdir(call.folder):
            try:
                return pickle.loads(pickle.dumps(call.task(context, *pickle.loads(pickle.dumps(call.arguments)))))
            except InputError:
                raise
            except Exception as crash:
                self.crashes.append(crash)


class InlineApp:
    def __init__(self, folder):
        self.visitors = Visitors(folder)
        self.restart()

    def restart(self):
        """Forget all that is not on disk."""
        responses._cached_class.cache_clear()
        responses._cached_markers.cache_clear()
        self.workers = _InlineWorkers()
        self.flask = create_app(ServerState(self.visitors, Jobs(self.workers), {"localhost"}, [], None))
        self.flask.testing = True


class Tab:
    """`messages` has every note and error that the tab was sent."""

    def __init__(self, app, language="en", address=""):
        self.app, self.language, self.address, self.messages = app, language, address, []
        self._flask = None

    @property
    def project(self):
        visitors = self.app.visitors
        return visitors.get(visitors.owner).find(self.address.rpartition("/")[2])

    def open(self, files):
        """Start a project from these files."""
        self.address = self.post("/new", files=files)["page"].rpartition("/")[0]
        return self

    def get(self, path):
        with self._request("GET", path) as response:
            assert response.status_code == 200, response.get_data()[-1500:]
            return response.get_data()

    def page(self, path):
        """A page's HTML, once the job that it starts by itself has ended."""
        text = self.get(path).decode()
        if due := re.search(r'<form id="due"[^>]* action="([^"]*)"[^>]* data-due=', text):
            assert self.post(html.unescape(due[1]))["state"] == "done"
            text = self.get(path).decode()
            assert "data-due=" not in text
        return text

    def post(self, path, *, files=None, json=None, **fields):
        """Start a job, and give its last status."""
        if files:
            fields["files"] = [(io.BytesIO(as_bytes(content)), name) for name, content in files.items()]
        status = self._request("POST", path, **{"json": json} if json is not None else {"data": fields}).json
        while status["state"] == "running":
            status = self._request("GET", f"/jobs/{status['id']}").json
        for crash in self.app.workers.crashes:
            raise crash
        self.messages += filter(None, [status.get("message"), *status.get("notes", ()), *status.get("refused", ())])
        return status

    def actions(self, page, ending):
        """The addresses of a page's forms that have this ending before their arguments."""
        return [html.unescape(action) for action in re.findall(rf'action="([^"]*/{ending}\?[^"]*)"', self.page(page))]

    def give(self, files, choice=None):
        """Drop files on the Class page, and answer the offer."""
        status = self.post("class/responses", files=files)
        return self.post(self.actions("class", "offer")[-1], choice=choice) if choice else status

    def undo(self):
        (action,) = self.actions("class", "undo")
        return self.post(action)

    def queue(self):
        data = re.search(r'data-queue="([^"]*)"', self.page("review"))
        return json.loads(html.unescape(data[1]))

    def entry(self, student):
        return next(entry for entry in self.queue()["entries"] if entry["student"] == student)

    def decide(self, student, **cells):
        return self.post("review", json=[change_of(self.entry(student), **cells)])

    def download(self, path, **fields):
        status = self.post(path, **fields)
        assert status["state"] == "done", status
        return self.get(status["download"])

    def points(self):
        rows = csv.DictReader(io.StringIO(self.download("class/download", kind="table").decode("utf-8-sig")))
        return {row["student"]: row["points"] for row in rows}

    def _request(self, method, path, **content):
        if self._flask is not self.app.flask:
            self._flask, self._client = self.app.flask, self.app.flask.test_client()
            self._client.get(f"/?token={self.app.visitors.token}&visitor={self.app.visitors.owner}")
        headers = {"Origin": "http://localhost", "Accept-Language": self.language}
        address = path if path.startswith("/") else f"{self.address}/{path}"
        return self._client.open(address, method=method, headers=headers, **content)


def change_of(entry, **cells):
    """What the Review page sends for an entry. The entry then shows the change, as it does on that page."""
    seen = {column: entry[column] for column in ("decision", "read_as", "comment")}
    entry |= cells
    return {"id": str(next(_CHANGE_IDS)), "item": entry["item"], "cells": cells, "seen": seen}
