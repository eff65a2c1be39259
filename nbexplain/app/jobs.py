"""Tasks that outlast their request: a page follows them, finds them again after a reload, and may cancel them."""

import secrets
import threading
from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path
from typing import Any

from nbexplain import limits
from nbexplain.app.errand import Done
from nbexplain.app.worker import Call
from nbexplain.app.workers import MOST, Cancelled, Watch, Workers
from nbexplain.errors import InputError, require

_REMEMBERED = 500  # finished jobs
_GLANCE = 0.05  # seconds


class Lane(Enum):
    """The jobs of one work and one lane write the same files, so they take turns."""

    OPEN = "open"
    EDIT = "edit"
    SOLVE = "solve"
    CHECK = "check"
    PREVIEW = "preview"
    DOWNLOAD = "download"
    EXAM = "exam"
    GRADE = "grade"

    @property
    def is_quick(self) -> bool:
        return self in (Lane.EDIT, Lane.SOLVE, Lane.CHECK)

    @property
    def supersedes(self) -> bool:
        """Only the latest job matters, as it shows what the problem now is."""
        return self in (Lane.SOLVE, Lane.CHECK, Lane.PREVIEW)

    @property
    def seconds(self) -> float:
        return limits.QUICK_SECONDS if self.is_quick else limits.LONG_SECONDS


@dataclass(eq=False)
class Job:
    call: Call
    lane: Lane
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    watch: Watch = field(default_factory=Watch)
    finished: threading.Event = field(default_factory=threading.Event)
    done: Done | None = None  # it has neither this nor an error if it was cancelled
    error: InputError | None = None

    def cancel(self) -> None:
        self.watch.cancelled.set()


class Jobs:
    def __init__(self, workers: Workers) -> None:
        self._workers = workers
        self._jobs: dict[str, Job] = {}
        self._lock = threading.RLock()
        self._long = threading.Semaphore(MOST // 2)  # the other workers stay free for pages and edits

    def ask(self, call: Call) -> Any:
        """For a page: the result of a task that writes nothing."""
        return self._workers.run(call, limits.QUICK_SECONDS, Watch())

    def start(self, call: Call, lane: Lane) -> Job:
        with self._lock:
            before = [job for job in self.running(call.folder) if job.lane is lane]
            for job in before if lane.supersedes else ():
                job.cancel()
            own = [job for job in self.running(call.folder.parent) if not job.watch.cancelled.is_set()]
            require(len(own) < limits.VISITOR_JOBS or (lane.is_quick and not before), "", "app_busy")
            for old in [job for job in self._jobs.values() if job.finished.is_set()][:-_REMEMBERED]:
                del self._jobs[old.id]
            job = Job(call, lane)
            self._jobs[job.id] = job
        threading.Thread(target=self._run, args=[job, before], daemon=True).start()
        return job

    def find(self, id: str, visitor_folder: Path) -> Job | None:
        job = self._jobs.get(id)
        return job if job and job.call.folder.parent == visitor_folder else None

    def running(self, folder: Path) -> list[Job]:
        """Those of a work's folder, or of a visitor's."""
        with self._lock:
            unfinished = (job for job in self._jobs.values() if not job.finished.is_set())
            return [job for job in unfinished if job.call.folder.is_relative_to(folder)]

    def _run(self, job: Job, before: list[Job]) -> None:
        try:
            for earlier in before:
                while not earlier.finished.wait(_GLANCE):
                    job.watch.check()
            job.done = self._in_turn(job) or Done()
        except InputError as error:
            job.error = error
        except Cancelled:
            pass
        finally:
            job.call = job.call._replace(arguments=())  # which may hold an upload
            job.finished.set()

    def _in_turn(self, job: Job) -> Done | None:
        if job.lane.is_quick:
            return self._workers.run(job.call, job.lane.seconds, job.watch)
        while not self._long.acquire(timeout=_GLANCE):
            job.watch.check()
        try:
            return self._workers.run(job.call, job.lane.seconds, job.watch)
        finally:
            self._long.release()
