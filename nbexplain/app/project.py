"""One problem or assignment in the app, and all that has been made from it."""

import hashlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, Protocol, TypeVar

import msgspec

from nbexplain.api.grades_folder import REVIEW
from nbexplain.base import files

PROBLEM, EXAM, GRADES, RESPONSES, SHOWN = "problem", "exam", "grades", "responses", "shown"
PROBLEM_FILE = "problem.toml"


class Record(Protocol):
    """A msgspec Struct that the pages remember. Users' folders hold its file, so that file keeps its name."""

    FILE: ClassVar[str]


AnyRecord = TypeVar("AnyRecord", bound=Record)


@dataclass(frozen=True)
class Project:
    """A folder. The first four of these are the commands' own, and the last two can be made again or done without.

    problem/     problem.toml, and the files that it names
    exam/        as `nbexplain exam` writes it
    responses/   the class's responses, as they were uploaded
    grades/      as `nbexplain grade` writes it; review.csv holds the decisions
    shown/       previews and downloads
    records/     what the pages remember, as JSON
    """

    folder: Path

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def problem(self) -> Path:
        return self.folder / PROBLEM / PROBLEM_FILE

    @property
    def exam(self) -> Path:
        return self.folder / EXAM

    @property
    def grades(self) -> Path:
        return self.folder / GRADES

    @property
    def review(self) -> Path:
        return self.grades / REVIEW

    @property
    def shown(self) -> Path:
        return self.folder / SHOWN

    @property
    def responses(self) -> Path | None:
        return next((self.folder / RESPONSES).glob("[!.]*"), None)

    @property
    def variants(self) -> list[Path]:
        return sorted(self.exam.glob("variants/[!.]*.toml"))

    @property
    def text(self) -> str:
        return self.problem.read_text(encoding="utf-8-sig", errors="replace")

    @property
    def edited(self) -> float:
        return self.problem.stat().st_mtime

    @property
    def problem_files(self) -> list[Path]:
        return sorted(path for path in self.problem.parent.rglob("[!.]*") if path.is_file())

    def sizes(self) -> Iterator[int]:
        for path in self.folder.rglob("*"):
            with suppress(FileNotFoundError):  # a job's scratch file
                yield path.stat().st_size

    def recall(self, kind: type[AnyRecord]) -> AnyRecord:
        """The record as it was kept, or else with its defaults."""
        try:
            return msgspec.json.decode(self._path_of(kind).read_bytes(), type=kind)
        except (FileNotFoundError, msgspec.DecodeError):
            return kind()

    def keep(self, record: Record) -> None:
        put(self._path_of(type(record)), msgspec.json.encode(record))

    def _path_of(self, kind: type[Record]) -> Path:
        return self.folder / "records" / kind.FILE


def put(path: Path, content: str | bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    files.write(path, content)


def stamp(*sources: object, length: int = 12) -> str:
    """It changes when any of its sources does. A result keeps that of its inputs, so a page can tell it is stale."""
    return hashlib.sha256(repr(list(map(_state, sources))).encode()).hexdigest()[:length]


def _state(source: object) -> object:
    if not isinstance(source, Path):
        return source
    try:
        found = source.stat()
    except FileNotFoundError:
        return None
    return source.name, found.st_ino, found.st_size, found.st_mtime_ns
