"""The inside of a worker process. Each task runs in its project's folder, and can read nothing outside it."""

import multiprocessing
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import chdir, suppress
from importlib import import_module
from importlib.resources import files as package_files
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, NamedTuple

import nbexplain
from nbexplain.app.phrases import AppPhrases
from nbexplain.app.project import Project
from nbexplain.app.task_context import TaskContext
from nbexplain.base import files
from nbexplain.base.errors import InputError, input_error


class TaskCall(NamedTuple):
    """A request to a worker: which task to run, and in which project."""

    folder: Path
    language: str
    task: Callable[..., Any]  # it takes a TaskContext, and then the arguments
    arguments: tuple[Any, ...]


class TaskReply(NamedTuple):
    """A worker's last message about a call. Any before it are Progress."""

    result: Any = None
    error: InputError | None = None


def serve(pipe: Connection) -> None:
    """Send an empty reply to show that the worker is ready, and then run calls until the pipe closes."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server, which then ends its workers
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # by unwinding, so that a folder is never left half replaced
    threading.Thread(target=_exit_with_server, daemon=True).start()
    _warm_up()
    with suppress(EOFError, ConnectionError):
        pipe.send(TaskReply())
        while True:
            pipe.send(_run(pipe.recv(), pipe))


def _run(call: TaskCall, pipe: Connection) -> TaskReply:
    # Paths are relative to the folder, so that no message shows a visitor where the server keeps it.
    context = TaskContext(Project(Path()), AppPhrases(call.language, call.folder), pipe.send)
    try:
        with chdir(call.folder), files.confined_to(call.folder):
            return TaskReply(call.task(context, *call.arguments))
    except InputError as error:
        return TaskReply(error=error)
    except MemoryError:
        return TaskReply(error=input_error("", "memory"))
    except Exception:
        traceback.print_exc()
        return TaskReply(error=input_error("", "app_crash"))


def _exit_with_server() -> None:
    if server := multiprocessing.parent_process():
        server.join()
        signal.raise_signal(signal.SIGTERM)


def _warm_up() -> None:
    """Load all that an edit needs, so that the first one is as quick as the rest."""
    import_module("nbexplain.app.tasks.live_solution")
    nbexplain.solve(str(package_files("nbexplain") / "examples/tennis.toml")).render("html")
