"""What a task is given, and what it gives back."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from nbexplain.app.phrases import AppPhrases
from nbexplain.app.project import Project


class Progress(NamedTuple):
    """How far a task has got. With no total, the page shows only that it is running."""

    stage: str = ""  # a key under [progress]
    done: int = 0
    total: int | None = None


@dataclass(frozen=True)
class TaskContext:
    """The first argument of every task: its project, the visitor's language, and where to report progress."""

    project: Project
    phrases: AppPhrases
    on_progress: Callable[[Progress], None] = lambda _: None

    def stage(self, name: str, total: int | None = None) -> Callable[[], None]:
        """Report that a stage has begun, and return a function that advances its progress bar by one."""
        done = 0

        def advance() -> None:
            nonlocal done
            done += 1
            self.on_progress(Progress(name, done, total))

        self.on_progress(Progress(name, 0, total))
        return advance


@dataclass(frozen=True)
class TaskResult:
    """What the browser does next, besides showing the page again."""

    page: str | None = None  # the endpoint to go to
    page_arguments: dict[str, str] = field(default_factory=dict)
    file: str | None = None  # to download, within the project's folder
    file_name: str | None = None
    notes: list[str] = field(default_factory=list)
