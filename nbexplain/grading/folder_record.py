"""The hidden file of a grades folder, which records the exam that was graded and each file as it was written."""

import hashlib
import json
from pathlib import Path
from typing import NamedTuple

from nbexplain.base.folders import FolderContents

RECORD = ".nbexplain"
_CHECKSUM_LENGTH = 16  # hexadecimal digits


class FolderRecord(NamedTuple):
    """The content of that file."""

    exam: str  # its digest; empty in the folder of a release that did not record it
    checksums: dict[str, str]  # by the file's path in the folder

    def is_unchanged(self, name: str, content: bytes) -> bool:
        return self.checksums[name] == _checksum(content)


def read_record(folder: Path) -> FolderRecord | None:
    """None if the folder has no record that can be read."""
    try:
        record = json.loads((folder / RECORD).read_bytes())
        return FolderRecord(checksums=dict(record["files"]), exam=str(record.get("exam", "")))
    except (OSError, ValueError, KeyError, TypeError):
        return None


def with_record(files: FolderContents, exam: str) -> FolderContents:
    """The files, and then their record."""
    checksums = {}
    for name, content in files:
        checksums[name] = _checksum(content)
        yield name, content
    yield RECORD, json.dumps({"format": 1, "exam": exam, "files": checksums}, indent=0).encode()


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:_CHECKSUM_LENGTH]
