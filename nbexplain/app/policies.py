"""What a browser may do with each response. Nothing may reach the network, and no text may run as a script."""

import base64
import hashlib
from functools import cache
from importlib.resources import files

from flask import Response

_NOTHING = "default-src 'none'; base-uri 'none'"
APP = (
    f"{_NOTHING}; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; frame-src 'self'; "
    "form-action 'self'; frame-ancestors 'none'"
)
_DOCUMENT = f"{_NOTHING}; style-src 'unsafe-inline'; img-src data:; form-action 'none'; frame-ancestors 'self'"
# The practice page is a program, so it runs as a stranger to the app: with no cookie, and no way to its pages.
PRACTICE = f"{_DOCUMENT}; script-src 'unsafe-inline'; sandbox allow-scripts allow-forms"


@cache
def for_reports() -> str:
    """A report may run the script that lights its rows, and no other."""
    script = "\n" + (files("nbexplain.templates") / "html/highlight.js").read_text(encoding="utf-8")
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return f"{_DOCUMENT}; script-src 'sha256-{digest}'"


def protect(response: Response) -> Response:
    response.headers.setdefault("Content-Security-Policy", APP)
    response.headers.setdefault("Cache-Control", "no-store")
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers["Referrer-Policy"] = "same-origin"
    response.headers["Cross-Origin-Resource-Policy"] = "same-origin"
    return response
