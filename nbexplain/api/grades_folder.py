"""The folder that grades are saved in. Only what we can tell that we wrote there is replaced."""

import csv
import hashlib
import json
import re
from collections.abc import Iterator
from pathlib import Path

from nbexplain.base.errors import fault, require
from nbexplain.base.folders import Files
from nbexplain.grading.review_file import RECORD

GRADES, REVIEW, SUMMARY, FEEDBACK = "grades.csv", "review.csv", "summary.html", "feedback"
PRINTOUT = "feedback.pdf"
NAMES = [GRADES, REVIEW, SUMMARY, FEEDBACK, PRINTOUT, RECORD]
_LITTER = (".DS_Store", "Thumbs.db", "desktop.ini")  # that a file manager leaves, and makes again
_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)  # which Windows takes for no file


def with_record(contents: Files, exam: str) -> Files:
    record = {}
    for name, content in contents:
        record[name] = _checksum(content)
        yield name, content
    yield RECORD, json.dumps({"format": 1, "exam": exam, "files": record}, indent=0).encode()


def check_folder(folder: Path) -> None:
    """review.csv is not looked at here: it is the lecturer's to edit, and all that they write in it is carried over."""
    record = _record(folder)
    recognised = _of_format_1(folder) if record is None else set()
    for path in _present(folder):
        name = path.relative_to(folder).as_posix()
        if name not in recognised:
            require(record and name in record and path.is_file(), str(path), "not_ours")
            if record and record[name] != _checksum(path.read_bytes()):
                raise fault(str(path), "changed_since")


def _present(folder: Path) -> Iterator[Path]:
    for path in (folder / name for name in NAMES if name not in (REVIEW, RECORD)):
        if path.is_dir() and path.name == FEEDBACK and not path.is_symlink():
            yield from (page for page in sorted(path.iterdir()) if page.name not in _LITTER)
        elif path.exists():
            yield path


def _record(folder: Path) -> dict[str, str] | None:
    try:
        return dict(json.loads((folder / RECORD).read_bytes())["files"])
    except (OSError, ValueError, KeyError, TypeError):
        return None


def _of_format_1(folder: Path) -> set[str]:
    """A folder with no record is ours if it has our four entries, and then so is the page of each student in it."""
    if not all((folder / name).is_file() for name in (GRADES, REVIEW, SUMMARY)):
        return set()
    text = (folder / GRADES).read_bytes().decode(errors="replace")
    heading = re.match("\ufeffstudent([,;])points[,;]out_of[,;]", text)
    if heading is None:
        return set()
    _, *rows = csv.reader(text.splitlines(keepends=True), delimiter=heading[1])
    taken: set[str] = set()
    students = (row[0] for row in rows if len(row) > 1 and row[1])
    pages = [page_name(re.sub(r"^'(?=\s*[-=+@])", "", student), taken) for student in students]
    return {GRADES, SUMMARY, *(f"{FEEDBACK}/{page}" for page in pages)}


def page_name(student: str, taken: set[str]) -> str:
    stem = re.sub(r"\.{2,}|[^\w@.-]+", "_", student)[:50].strip("._-") or "student"
    name = stem = "_" + stem if _DEVICES.match(stem) else stem
    copy = 1
    while name.casefold() in taken:
        copy += 1
        name = f"{stem}-{copy}"
    taken.add(name.casefold())
    return f"{name}.html"


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
