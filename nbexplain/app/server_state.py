"""What the requests to one server share."""

from dataclasses import dataclass

from flask import current_app

from nbexplain.app.jobs import Jobs
from nbexplain.app.uploads import Upload
from nbexplain.app.visitors import Visitors


@dataclass(frozen=True)
class ServerState:
    visitors: Visitors
    jobs: Jobs
    names: frozenset[str]  # that a request's Host may have
    given: list[Upload]  # the problem that the command was given, with its files
    language: str | None  # for a visitor who has not chosen one; None leaves it to the browser


def server_state() -> ServerState:
    return current_app.extensions["nbexplain"]
