"""The state of a running server, where its views and its security checks can reach it."""

from dataclasses import dataclass

from flask import current_app

from nbexplain.app.jobs import Jobs
from nbexplain.app.uploads import Upload
from nbexplain.app.visitors import Visitors


@dataclass(frozen=True)
class ServerState:
    """What all the requests to one server share."""

    visitors: Visitors
    jobs: Jobs
    host_names: frozenset[str]  # the names that a request's Host may have
    initial_files: list[Upload]  # the problem that the command was given, with its files
    language: str | None  # for a visitor who has not chosen one; None leaves it to the browser


def server_state() -> ServerState:
    return current_app.extensions["nbexplain"]
