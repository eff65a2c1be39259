"""What a task is given, and what it gives back."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from nbexplain.app.phrases import AppPhrases
from nbexplain.app.project import Project


class Progress(NamedTuple):
    stage: str = ""  # a key under [progress]
    done: int = 0
    total: int | None = None


@dataclass(frozen=True)
class TaskContext:
    work: Project
    wording: AppPhrases
    report: Callable[[Progress], None] = lambda _: None

    def stage(self, name: str, total: int | None = None) -> Callable[[], None]:
        """Say that a stage has begun. The function moves its bar one on, as the library's `advance` does."""
        done = 0

        def advance() -> None:
            nonlocal done
            done += 1
            self.report(Progress(name, done, total))

        self.report(Progress(name, 0, total))
        return advance


@dataclass(frozen=True)
class TaskResult:
    """What the browser does next, besides showing the page again."""

    page: str | None = None  # the endpoint to go to
    choices: dict[str, str] = field(default_factory=dict)  # of that page
    file: str | None = None  # to download, within the work's folder
    file_name: str | None = None
    notes: list[str] = field(default_factory=list)
