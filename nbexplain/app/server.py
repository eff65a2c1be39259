"""The app behind a socket, from start to stop."""

import ipaddress
import logging
import socket
from contextlib import suppress
from pathlib import Path
from typing import Self

import platformdirs
from waitress.server import create_server

from nbexplain.app.jobs import Jobs
from nbexplain.app.server_state import ServerState
from nbexplain.app.uploads import gathered
from nbexplain.app.visitors import Visitors
from nbexplain.app.web import create_app
from nbexplain.app.workers import Workers
from nbexplain.base import limits
from nbexplain.base.errors import fault, require, unknown_name
from nbexplain.base.phrases import built_in

USUAL_PORT = 8765  # so that a bookmark, or a tab left open, works after a restart
_EVERY_ADDRESS = {"0.0.0.0": "127.0.0.1", "::": "::1"}  # and how this computer calls itself on each
_THREADS = 24  # most of them only wait for a worker


class Server:
    def __init__(
        self,
        folder: Path | None = None,
        *,
        host: str = "127.0.0.1",
        port: int | None = None,
        problem: Path | None = None,
        language: str | None = None,
    ) -> None:
        if language and language.casefold() not in built_in():
            raise unknown_name("--lang", "language", language, built_in())
        require(host.strip(), "--host", "app_no_host")
        self.folder = (folder or platformdirs.user_data_path("nbexplain", appauthor=False)).resolve()
        self._workers = Workers()
        self._site = ServerState(
            Visitors(self.folder),
            Jobs(self._workers),
            names=_names(host),
            given=gathered(problem) if problem else [],
            language=language and language.casefold(),
        )
        self._socket = _listening(host, port)
        self._host = host
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        self._waitress = create_server(
            create_app(self._site),
            sockets=[self._socket],
            threads=_THREADS,
            ident="nbexplain",
            # It stores a body before the app sees it. Just past the limit, the app words the refusal.
            max_request_body_size=2 * limits.UPLOAD_BYTES,
        )

    @property
    def is_shared(self) -> bool:
        return not ipaddress.ip_address(self._socket.getsockname()[0]).is_loopback

    @property
    def address(self) -> str:
        return self._link(socket.gethostname() if self._host in _EVERY_ADDRESS else self._host)

    @property
    def own_address(self) -> str:
        """For the browser that the command opens, which so finds its work even if it has lost its cookies."""
        return f"{self._link(_EVERY_ADDRESS.get(self._host, self._host))}&visitor={self._site.visitors.owner}"

    def _link(self, host: str) -> str:
        name = f"[{host}]" if ":" in host else host
        return f"http://{name}:{self._socket.getsockname()[1]}/?token={self._site.visitors.token}"

    def run(self) -> None:
        self._waitress.run()

    def __enter__(self) -> Self:
        self._workers.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._workers.stop()
        self._waitress.close()


def _names(host: str) -> frozenset[str]:
    """By which a browser may call the server, besides its numeric addresses."""
    own = [socket.gethostname(), f"{socket.gethostname()}.local", socket.getfqdn()] if host in _EVERY_ADDRESS else []
    return frozenset(name.casefold() for name in [host, "localhost", *own])


def _listening(host: str, port: int | None) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    if port is None:
        with suppress(OSError):
            return socket.create_server((host, USUAL_PORT), family=family)
    require(0 <= (port or 0) < 2**16, "--port", "app_port_range")
    try:
        return socket.create_server((host, port or 0), family=family)
    except OSError as error:
        raise fault(f"{host}:{port or USUAL_PORT}", "app_cannot_listen", reason=error.strerror) from None
