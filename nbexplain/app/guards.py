"""Who is let in: a browser that has had the link, calls the server by its own name, and acts from its pages."""

import hmac
import ipaddress
import re
import secrets
from urllib.parse import urlsplit

from flask import abort, g, redirect, request, url_for
from werkzeug import Response

from nbexplain.app.server_state import server_state

_VISITOR = "nbexplain-visitor"
_KEY = re.compile(r"[\w-]{32,64}", re.ASCII)
_COOKIE_SECONDS = 400 * 24 * 3600  # the longest that browsers allow


def admit() -> Response | None:
    if not _is_our_name(request.headers.get("Host", "")) or not _is_from_our_pages():
        abort(403)
    if request.endpoint == "static":
        return None
    if request.endpoint == "home.page" and _is_token(request.args.get("token")):
        return _welcome()
    key = _visitor_key(request.cookies.get(_VISITOR))
    if key is None or not _is_token(request.cookies.get(_token_cookie())):
        abort(403)
    g.visitor = server_state().visitors.get(key)
    return None


def remember(response: Response, name: str, value: str) -> None:
    # Not Strict: a link followed from an e-mail would then arrive without the cookie, and start a new visitor.
    response.set_cookie(name, value, max_age=_COOKIE_SECONDS, httponly=True, samesite="Lax")


def _welcome() -> Response:
    """Move the token from the address into a cookie. A browser that has work of its own never gives it up."""
    own, linked = _visitor_key(request.cookies.get(_VISITOR)), _visitor_key(request.args.get("visitor"))
    if own and server_state().visitors.get(own).works():
        linked = None
    response = redirect(url_for("home.given" if server_state().given else "home.page"))
    remember(response, _token_cookie(), server_state().visitors.token)
    remember(response, _VISITOR, linked or own or secrets.token_urlsafe(32))
    return response


def _is_our_name(host: str) -> bool:
    """Another site can point a name of its own at this machine, but it cannot own a numeric address."""
    try:
        name = urlsplit(f"//{host}").hostname or ""
        if name in server_state().names:
            return True
        address = ipaddress.ip_address(name)
    except ValueError:
        return False
    return address.is_loopback or not server_state().names.isdisjoint(["0.0.0.0", "::"])


def _is_from_our_pages() -> bool:
    origin = request.headers.get("Origin")
    if origin is None:
        return request.method in ("GET", "HEAD")
    return origin in (f"http://{request.headers['Host']}", f"https://{request.headers['Host']}")


def _is_token(given: str | None) -> bool:
    return hmac.compare_digest((given or "").encode(), server_state().visitors.token.encode())


def _token_cookie() -> str:
    """Browsers share cookies between ports, and two apps may run at once."""
    return f"nbexplain-token-{server_state().visitors.name}"


def _visitor_key(given: str | None) -> str | None:
    return given if given and _KEY.fullmatch(given) else None
