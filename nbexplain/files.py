"""Reading users' files as text, and writing results whole or not at all."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from nbexplain import limits
from nbexplain.errors import InputError

STANDARD_INPUT = Path("-")
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        if path == STANDARD_INPUT:
            content = sys.stdin.buffer.read(limit + 1)
        else:
            limits.within(limit, path.stat().st_size, "bytes", str(path))
            with path.open("rb") as file:
                content = file.read(path.stat().st_size or limit + 1)  # a pipe has no size
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}). Check the name and the folder.") from None
    limits.within(limit, len(content), "bytes", str(path))
    return content


@contextmanager
def as_text(content: bytes, place: str, encoding: str | None = None) -> Iterator[TextIO]:
    """The content as a stream of text, without its byte order mark and with its line ends made \\n."""
    import charset_normalizer

    remedy = "Save it as UTF-8, or name its encoding with --encoding."
    if encoding is None:
        # Of the encodings that fit, the first of ours: the library's own ranking reads ≤30 as Windows-1252.
        matches = charset_normalizer.from_bytes(content, cp_isolation=_ENCODINGS, threshold=float("inf"))
        fitting = [name for match in matches for name in match.could_be_from_charset]
        encoding = min(set(fitting) & set(_ENCODINGS), key=_ENCODINGS.index, default=None)
        if encoding is None:
            raise InputError(f"{place}: this is not text in UTF-8, UTF-16 or Windows-1252. {remedy}")
    try:
        stream = io.TextIOWrapper(io.BytesIO(content), encoding)
    except LookupError:
        raise InputError(f'{place}: there is no encoding "{encoding}". Try one such as latin-1 or cp1250.') from None
    try:
        if stream.read(1) != "\ufeff":
            stream.seek(0)
        yield stream
    except UnicodeError:
        raise InputError(f"{place}: this is not text in {encoding}. {remedy}") from None


def write(path: Path, content: str | bytes) -> None:
    """Replace a file in one move, so that a failure or Ctrl-C leaves the old one."""
    data = content.encode() if isinstance(content, str) else content
    target = path.resolve()
    draft = target.with_name(f".nbexplain-{os.getpid()}.part")
    try:
        if path.exists() and not path.is_file():  # a device or a pipe must not be replaced
            path.write_bytes(data)
            return
        try:
            draft.write_bytes(data)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise _unwritable(path, error) from None


@contextmanager
def staged(folder: Path, owned: list[str]) -> Iterator[Path]:
    """A scratch folder. If the work in it succeeds, its entries replace the `owned` ones of `folder`."""
    import tempfile

    try:
        home = folder if folder.is_dir() else next(parent for parent in folder.resolve().parents if parent.exists())
        with tempfile.TemporaryDirectory(prefix=".nbexplain-", dir=home) as scratch:
            new, old = Path(scratch, "new"), Path(scratch, "old")
            new.mkdir()
            old.mkdir()
            yield new
            folder.mkdir(parents=True, exist_ok=True)
            _swap(folder, new, old, owned)
    except OSError as error:
        raise _unwritable(folder, error) from None


def _swap(folder: Path, new: Path, old: Path, names: list[str]) -> None:
    moves = [(source / name, target / name) for source, target in [(folder, old), (new, folder)] for name in names]
    done = []
    try:
        for source, target in moves:
            if source.exists():
                source.rename(target)
                done.append((source, target))
    except BaseException:  # such as a file held open by Excel
        for source, target in reversed(done):
            target.rename(source)
        raise


def _unwritable(path: Path, error: OSError) -> InputError:
    return InputError(f"{path}: cannot be written ({error.strerror}). Choose another place, or close what has it open.")
