"""How long the app takes to answer an edit."""

import json
import re
import statistics
import subprocess
import sys
import tempfile
import time
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener


def edit_seconds(starter: str = "tennis", repeats: int = 30) -> float:
    """The median time of the page's four requests: to save an edit, solve, draw the form and fetch the solution."""
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "nbexplain", "app", "--no-browser", "--port", "0", "--folder", folder]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
            try:
                page = _Page(server.stdout.readline().strip(), starter)
                return statistics.median(page.edit(alpha) for alpha in range(1, repeats + 1))
            finally:
                server.terminate()


class _Page:
    def __init__(self, link: str, starter: str) -> None:
        self.origin = link.partition("/?")[0]
        self.opener = build_opener(ProxyHandler({}), HTTPCookieProcessor())
        self.fetch(link.removeprefix(self.origin))
        self.fetch("/static/main.js")
        self.work = self.job("/new", f"starter={starter}")["page"].removesuffix("/write")
        self.form = self.fetch(f"{self.work}/write")

    def edit(self, alpha: int) -> float:
        control = re.search(r"""data-at="conventions/alpha" data-edit='(.*?)'""", self.form)[1]
        seen = int(re.search(r'data-version="(\d+)"', self.form)[1])
        edit = json.loads(control) | {"value": str(alpha), "id": str(alpha), "author": "page", "seen": seen}
        start = time.perf_counter()
        assert not self.job(f"{self.work}/edits", json.dumps([edit]))["refusals"]
        self.job(f"{self.work}/solve", "")
        self.form = form = self.fetch(f"{self.work}/write")
        assert 'id="fault"' not in form
        self.fetch(re.search(r'data-document="(.*?)"', form)[1])
        return time.perf_counter() - start

    def job(self, path: str, body: str) -> dict:
        news = json.loads(self.fetch(path, body.encode()))
        while news["state"] == "running":
            news = json.loads(self.fetch(f"/jobs/{news['id']}"))
        assert news["state"] == "done", news
        return news

    def fetch(self, path: str, body: bytes | None = None) -> str:
        with self.opener.open(Request(self.origin + path, body, {"Origin": self.origin})) as response:
            return response.read().decode()


if __name__ == "__main__":
    for name in sys.argv[1:] or ["tennis"]:
        print(f"{name}: {1000 * edit_seconds(name):.0f} ms")
