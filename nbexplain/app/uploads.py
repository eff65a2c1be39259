"""Files on their way in or out. A name that comes from outside is checked here before it becomes a path."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from nbexplain.base import files, limits
from nbexplain.base.errors import InputError, clipped, fault, require
from nbexplain.base.toml_file import read_toml

_UNSAFE = re.compile(r'[\x00-\x1f:*?"<>|]|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)|[. ]$|^$', re.IGNORECASE)
_LONGEST_NAME = 200  # bytes
_DEEPEST = 8
_WORKBOOK_MARKS = {"[Content_Types].xml", "mimetype"}


class Upload(NamedTuple):
    name: str  # with any folders that it is in, as it was given
    content: bytes

    @property
    def path(self) -> PurePosixPath:
        """Relative, and with no way up."""
        parts = self.name.replace("\\", "/").removeprefix("./").split("/")
        is_plain = all(not _UNSAFE.search(part) and len(part.encode()) <= _LONGEST_NAME for part in parts)
        require(is_plain and len(parts) <= _DEEPEST, "", "app_file_name", name=clipped(self.name))
        return PurePosixPath(*parts)

    @property
    def is_problem(self) -> bool:
        return ".toml" in (suffix.lower() for suffix in self.path.suffixes[-2:])


def unpacked(uploads: Iterable[Upload]) -> list[Upload]:
    """With each zip's files in its place, and without hidden ones."""
    found: list[Upload] = []
    for upload in uploads:
        room = limits.UNZIPPED_BYTES - sum(len(one.content) for one in found)
        found += _unzipped(upload, room) if upload.content.startswith(b"PK") else [upload]
        limits.within(limits.UPLOADED_FILES, len(found), "app_files", clipped(upload.name))
    shown = [one for one in found if not any(part.startswith((".", "__MACOSX")) for part in one.path.parts)]
    require(shown, "", "app_nothing_given")
    return shown


def _unzipped(upload: Upload, room: int) -> list[Upload]:
    place = clipped(upload.name)
    if not zipfile.is_zipfile(io.BytesIO(upload.content)):
        return [upload]
    try:
        with zipfile.ZipFile(io.BytesIO(upload.content)) as archive:
            entries = [entry for entry in archive.infolist() if not entry.is_dir()]
            if _WORKBOOK_MARKS & set(archive.namelist()):
                return [upload]
            limits.within(limits.UPLOADED_FILES, len(entries), "app_files", place)
            size = limits.UNZIPPED_BYTES - room + sum(entry.file_size for entry in entries)
            limits.within(limits.UNZIPPED_BYTES, size, "app_unzipped", place)
            # Other methods unpack a whole block at once, whatever size the entry claims.
            require(all(entry.compress_type <= zipfile.ZIP_DEFLATED for entry in entries), place, "app_bad_zip")
            return [Upload(entry.filename, archive.open(entry).read(entry.file_size)) for entry in entries]
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):  # the last is for a password
        raise fault(place, "app_bad_zip") from None


def zipped(paths: Iterable[Path], within: Path) -> bytes:
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for path in paths:
            archive.write(path, path.relative_to(within))
    return content.getvalue()


def gathered(path: Path) -> list[Upload]:
    """What the command is given, as if it had been uploaded: a folder's files, or a file and those that it names."""
    if path.is_dir():
        folder, paths = path, sorted(one for one in path.rglob("[!.]*") if one.is_file())
        limits.within(limits.UPLOADED_FILES, len(paths), "app_files", str(path))
    else:
        folder, paths = path.parent, [path]
        for known in paths:  # it grows
            paths += [named for named in dict.fromkeys(_named_by(known, folder)) if named not in paths]
    return [Upload(one.relative_to(folder).as_posix(), files.read_bytes(one, limits.UNZIPPED_BYTES)) for one in paths]


def _named_by(problem: Path, folder: Path) -> Iterator[Path]:
    """The files within the folder that any of its keys names."""
    if ".toml" not in problem.name.lower():
        return
    with suppress(InputError):  # which the page will show
        for text in _texts(read_toml(problem).content):
            with suppress(OSError, ValueError):  # most texts are no names at all
                named = (problem.parent / text).resolve()
                if named.is_file():
                    yield folder / named.relative_to(folder.resolve())


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _texts(inner)
