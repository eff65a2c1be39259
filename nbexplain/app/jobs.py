"""Tasks that outlast their request: a page follows them, finds them again after a reload, and may cancel them."""

import secrets
import threading
from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path
from typing import Any

from nbexplain.app.task_context import TaskResult
from nbexplain.app.worker import TaskCall
from nbexplain.app.workers import MOST, Cancelled, TaskMonitor, Workers
from nbexplain.base import limits
from nbexplain.base.errors import InputError, require

_REMEMBERED = 500  # finished jobs
_GLANCE = 0.05  # seconds


class JobGroup(Enum):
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
        return self in (JobGroup.EDIT, JobGroup.SOLVE, JobGroup.CHECK)

    @property
    def supersedes(self) -> bool:
        """Only the latest job matters, as it shows what the problem now is."""
        return self in (JobGroup.SOLVE, JobGroup.CHECK, JobGroup.PREVIEW)

    @property
    def seconds(self) -> float:
        return limits.QUICK_SECONDS if self.is_quick else limits.LONG_SECONDS


@dataclass(eq=False)
class Job:
    call: TaskCall
    group: JobGroup
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    monitor: TaskMonitor = field(default_factory=TaskMonitor)
    finished: threading.Event = field(default_factory=threading.Event)
    done: TaskResult | None = None  # it has neither this nor an error if it was cancelled
    error: InputError | None = None

    def cancel(self) -> None:
        self.monitor.cancelled.set()


class Jobs:
    def __init__(self, workers: Workers) -> None:
        self._workers = workers
        self._jobs: dict[str, Job] = {}
        self._lock = threading.RLock()
        self._long = threading.Semaphore(MOST // 2)  # the other workers stay free for pages and edits

    def ask(self, call: TaskCall) -> Any:
        """For a page: the result of a task that writes nothing."""
        return self._workers.run(call, limits.QUICK_SECONDS, TaskMonitor())

    def start(self, call: TaskCall, group: JobGroup) -> Job:
        with self._lock:
            before = [job for job in self.running(call.folder) if job.group is group]
            for job in before if group.supersedes else ():
                job.cancel()
            own = [job for job in self.running(call.folder.parent) if not job.monitor.cancelled.is_set()]
            require(len(own) < limits.VISITOR_JOBS or (group.is_quick and not before), "", "app_busy")
            for old in [job for job in self._jobs.values() if job.finished.is_set()][:-_REMEMBERED]:
                del self._jobs[old.id]
            job = Job(call, group)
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
                    job.monitor.check()
            job.done = self._in_turn(job) or TaskResult()
        except InputError as error:
            job.error = error
        except Cancelled:
            pass
        finally:
            job.call = job.call._replace(arguments=())  # which may hold an upload
            job.finished.set()

    def _in_turn(self, job: Job) -> TaskResult | None:
        if job.group.is_quick:
            return self._workers.run(job.call, job.group.seconds, job.monitor)
        while not self._long.acquire(timeout=_GLANCE):
            job.monitor.check()
        try:
            return self._workers.run(job.call, job.group.seconds, job.monitor)
        finally:
            self._long.release()
