"""The processes that run tasks, so that any task can be given a time limit or be stopped."""

import multiprocessing
import queue
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from nbexplain.app.task_context import Progress
from nbexplain.app.worker import TaskCall, TaskReply, serve
from nbexplain.base.errors import InputError, input_error

MOST_WORKERS = 8
POLL_SECONDS = 0.05  # between checks of whether a job has been cancelled
_INITIAL_WORKERS = 2
_FINISH_SECONDS = 1  # in which a cancelled call may still finish, which spares its worker
_CLEANUP_SECONDS = 3  # in which a terminated worker may restore a half-replaced folder


class Cancelled(Exception):
    """The job was cancelled, or the server is stopping."""


@dataclass
class TaskMonitor:
    """How a call is followed and stopped from another thread."""

    progress: Progress = field(default_factory=Progress)
    cancelled: threading.Event = field(default_factory=threading.Event)

    def raise_if_cancelled(self) -> None:
        if self.cancelled.is_set():
            raise Cancelled


class _Worker:
    """The server's handle on one worker process."""

    def __init__(self) -> None:
        context = multiprocessing.get_context("spawn")  # a fork of a process with threads may hang
        self.pipe, child_pipe = context.Pipe()
        self.process = context.Process(target=serve, args=[child_pipe], daemon=True)
        self.process.start()
        child_pipe.close()

    def run(self, call: TaskCall, seconds: float, monitor: TaskMonitor) -> TaskReply:
        deadline = time.monotonic() + seconds
        self.pipe.send(call)
        while time.monotonic() < deadline:
            if self.pipe.poll(POLL_SECONDS):
                message = self.pipe.recv()
                if isinstance(message, TaskReply):
                    return message
                monitor.progress = message
            if monitor.cancelled.is_set():
                deadline = min(deadline, time.monotonic() + _FINISH_SECONDS)
        monitor.raise_if_cancelled()
        raise input_error("", "app_too_long", seconds=seconds)

    def stop(self) -> None:
        self.process.terminate()
        self.process.join(_CLEANUP_SECONDS)
        self.process.kill()


class WorkerPool:
    """Workers that stay alive between calls, since a new one takes a second or two to load the library."""

    def __init__(self) -> None:
        self._idle: queue.LifoQueue[_Worker] = queue.LifoQueue()  # the one used last has the fullest caches
        self._all: set[_Worker] = set()
        self._starting = 0
        self._is_stopped = False
        self._lock = threading.Lock()

    def start(self) -> None:
        for _ in range(_INITIAL_WORKERS):
            self._spawn()

    def stop(self) -> None:
        with self._lock:
            self._is_stopped = True
            workers = list(self._all)
        for worker in workers:
            worker.stop()

    def run(self, call: TaskCall, seconds: float, monitor: TaskMonitor) -> Any:
        """Return the task's result, or raise its error. A worker that overruns or is cancelled is discarded."""
        worker = self._take_idle(monitor)
        try:
            reply = worker.run(call, seconds, monitor)
        except (Cancelled, InputError):
            self._discard(worker)
            raise
        except (EOFError, OSError):  # as when the system ends it for want of memory
            self._discard(worker)
            raise input_error("", "app_lost") from None
        self._idle.put(worker)
        if reply.error:
            raise reply.error
        return reply.result

    def _take_idle(self, monitor: TaskMonitor) -> _Worker:
        while True:
            monitor.raise_if_cancelled()
            if self._is_stopped:
                raise Cancelled
            if self._idle.qsize() <= 1 and not self._starting:  # so that one is ready for the next call
                self._spawn()
            with suppress(queue.Empty):
                return self._idle.get(timeout=POLL_SECONDS)

    def _spawn(self) -> None:
        with self._lock:
            if self._is_stopped or len(self._all) >= MOST_WORKERS:
                return
            self._all.add(worker := _Worker())
            self._starting += 1
        threading.Thread(target=self._wait_until_ready, args=[worker], daemon=True).start()

    def _wait_until_ready(self, worker: _Worker) -> None:
        try:
            worker.pipe.recv()
            self._idle.put(worker)
        except (EOFError, OSError):
            self._discard(worker)
        finally:
            with self._lock:
                self._starting -= 1

    def _discard(self, worker: _Worker) -> None:
        worker.stop()
        with self._lock:
            self._all.discard(worker)
