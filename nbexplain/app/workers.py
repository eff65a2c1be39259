"""Processes that do the work, so that any of it can be given a time limit or be stopped."""

import multiprocessing
import queue
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from nbexplain.app.task_context import Progress
from nbexplain.app.worker import TaskCall, TaskReply, serve
from nbexplain.base.errors import InputError, fault

MOST = 8
_AT_FIRST = 2
_GLANCE = 0.05  # seconds between looks at whether a job has been cancelled
_PATIENCE = 1  # seconds in which a cancelled call may still finish, which spares its worker
_GRACE = 3  # seconds in which a stopped worker may undo a half-made move


class Cancelled(Exception):
    pass


@dataclass
class TaskMonitor:
    """How a call is followed and stopped from another thread."""

    progress: Progress = field(default_factory=Progress)
    cancelled: threading.Event = field(default_factory=threading.Event)

    def check(self) -> None:
        if self.cancelled.is_set():
            raise Cancelled


class _Worker:
    def __init__(self) -> None:
        context = multiprocessing.get_context("spawn")  # a fork of a process with threads may hang
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(target=serve, args=[theirs], daemon=True)
        self.process.start()
        theirs.close()

    def ask(self, call: TaskCall, seconds: float, monitor: TaskMonitor) -> TaskReply:
        deadline = time.monotonic() + seconds
        self.pipe.send(call)
        while time.monotonic() < deadline:
            if self.pipe.poll(_GLANCE):
                message = self.pipe.recv()
                if isinstance(message, TaskReply):
                    return message
                monitor.progress = message
            if monitor.cancelled.is_set():
                deadline = min(deadline, time.monotonic() + _PATIENCE)
        monitor.check()
        raise fault("", "app_too_long", seconds=seconds)

    def end(self) -> None:
        self.process.terminate()
        self.process.join(_GRACE)
        self.process.kill()


class Workers:
    """They stay alive between calls, since one takes a second or two to load the library."""

    def __init__(self) -> None:
        self._idle: queue.LifoQueue[_Worker] = queue.LifoQueue()  # the one used last has the fullest caches
        self._all: set[_Worker] = set()
        self._starting = 0
        self._is_stopped = False
        self._lock = threading.Lock()

    def start(self) -> None:
        for _ in range(_AT_FIRST):
            self._hire()

    def stop(self) -> None:
        with self._lock:
            self._is_stopped = True
            workers = list(self._all)
        for worker in workers:
            worker.end()

    def run(self, call: TaskCall, seconds: float, monitor: TaskMonitor) -> Any:
        worker = self._take(monitor)
        try:
            reply = worker.ask(call, seconds, monitor)
        except (Cancelled, InputError):
            self._dismiss(worker)
            raise
        except (EOFError, OSError):  # as when the system ends it for want of memory
            self._dismiss(worker)
            raise fault("", "app_lost") from None
        self._idle.put(worker)
        if reply.error:
            raise reply.error
        return reply.result

    def _take(self, monitor: TaskMonitor) -> _Worker:
        while True:
            monitor.check()
            if self._is_stopped:
                raise Cancelled
            if self._idle.qsize() <= 1 and not self._starting:  # so that one is ready for the next call
                self._hire()
            with suppress(queue.Empty):
                return self._idle.get(timeout=_GLANCE)

    def _hire(self) -> None:
        with self._lock:
            if self._is_stopped or len(self._all) >= MOST:
                return
            self._all.add(worker := _Worker())
            self._starting += 1
        threading.Thread(target=self._await, args=[worker], daemon=True).start()

    def _await(self, worker: _Worker) -> None:
        try:
            worker.pipe.recv()
            self._idle.put(worker)
        except (EOFError, OSError):
            self._dismiss(worker)
        finally:
            with self._lock:
                self._starting -= 1

    def _dismiss(self, worker: _Worker) -> None:
        worker.end()
        with self._lock:
            self._all.discard(worker)
