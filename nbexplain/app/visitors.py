"""The app's folder: its token, and for each visitor a folder of works."""

import re
import secrets
from dataclasses import dataclass
from pathlib import Path

from nbexplain.app.project import Project, stamp
from nbexplain.base import files, limits

_WORK_NAME = re.compile(r"[0-9a-f]{12}")


class Visitors:
    """`token` lets a browser in, and `owner` is the key of the visitor who starts the app. Both outlast a restart."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder / "visitors"
        try:
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.token = _secret(folder / "token")
            self.owner = _secret(folder / "owner")
        except OSError as error:
            raise files.unwritable(folder, error) from None
        self.name = stamp(str(folder))

    def get(self, key: str) -> "Visitor":
        return Visitor(key, self._folder / stamp(key, length=32))


@dataclass(frozen=True)
class Visitor:
    key: str  # a secret, which the folder's name does not give away
    folder: Path

    def works(self) -> list[Project]:
        """The one last edited comes first."""
        found = (self.find(path.name) for path in self.folder.glob("*"))
        return sorted(filter(None, found), key=lambda work: work.edited, reverse=True)

    def abandoned(self) -> list[Project]:
        """Those that were begun from files that could not be opened, or are being begun now."""
        return [Project(path) for path in self.folder.glob("*") if not Project(path).problem.is_file()]

    def find(self, name: str) -> Project | None:
        work = Project(self.folder / name)
        return work if _WORK_NAME.fullmatch(name) and work.problem.is_file() else None

    def new_work(self, name: str | None = None) -> Project:
        work = Project(self.folder / (name or secrets.token_hex(6)))
        work.folder.mkdir(parents=True, exist_ok=True)
        return work

    def check_room(self) -> None:
        entries = (entry for work in self.works() for entry in work.sizes())
        limits.within(limits.VISITOR_BYTES, sum(entries), "app_kept", "")


def _secret(path: Path) -> str:
    if not (path.is_file() and path.stat().st_size):
        path.touch(mode=0o600)
        files.write(path, secrets.token_urlsafe(24))
    return path.read_text(encoding="ascii").strip()
