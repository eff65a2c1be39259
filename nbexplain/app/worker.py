"""Inside a worker: each task runs in its work's folder, and can read nothing outside it."""

import multiprocessing
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import chdir, suppress
from importlib import import_module
from importlib.resources import files as resources
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, NamedTuple

import nbexplain
from nbexplain.app.phrases import AppPhrases
from nbexplain.app.project import Project
from nbexplain.app.task_context import TaskContext
from nbexplain.base import files
from nbexplain.base.errors import InputError, fault


class TaskCall(NamedTuple):
    folder: Path
    language: str
    task: Callable[..., Any]  # it takes an Errand, and then the arguments
    arguments: tuple[Any, ...]


class TaskReply(NamedTuple):
    result: Any = None
    error: InputError | None = None


def serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server, which then ends its workers
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # by unwinding, so that a folder is never left half replaced
    threading.Thread(target=_end_with_the_server, daemon=True).start()
    _warm_up()
    with suppress(EOFError, ConnectionError):
        pipe.send(TaskReply())
        while True:
            pipe.send(_answer(pipe.recv(), pipe))


def _answer(call: TaskCall, pipe: Connection) -> TaskReply:
    # Paths are relative to the folder, so that no message shows a visitor where the server keeps it.
    context = TaskContext(Project(Path()), AppPhrases(call.language, call.folder), pipe.send)
    try:
        with chdir(call.folder), files.confined_to(call.folder):
            return TaskReply(call.task(context, *call.arguments))
    except InputError as error:
        return TaskReply(error=error)
    except MemoryError:
        return TaskReply(error=fault("", "memory"))
    except Exception:
        traceback.print_exc()
        return TaskReply(error=fault("", "app_crash"))


def _end_with_the_server() -> None:
    if server := multiprocessing.parent_process():
        server.join()
        signal.raise_signal(signal.SIGTERM)


def _warm_up() -> None:
    """Load all that an edit needs, so that the first one is as quick as the rest."""
    import_module("nbexplain.app.tasks.solving")
    nbexplain.solve(str(resources("nbexplain") / "examples/tennis.toml")).render("html")
