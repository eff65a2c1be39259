"""Writing several files into a folder, whole or not at all."""

import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TypeAlias

from nbexplain import files

Files: TypeAlias = Iterable[tuple[str, bytes]]  # each by its path within the folder


def write_folder(folder: Path, contents: Files, names: Sequence[str], *, keep_in: Path | None = None) -> None:
    """Replace the entries `names` of the folder. The old ones are deleted, unless `keep_in` names a new folder."""
    try:
        home = folder if folder.is_dir() else next(parent for parent in folder.resolve().parents if parent.exists())
        with tempfile.TemporaryDirectory(prefix=".nbexplain-", dir=home) as scratch:
            new, old = Path(scratch, "new"), Path(scratch, "old")
            old.mkdir()
            for name, content in contents:
                (new / name).parent.mkdir(parents=True, exist_ok=True)
                (new / name).write_bytes(content)
            for path in new.rglob("*"):
                files.keep_mode(folder / path.relative_to(new), path)
            folder.mkdir(parents=True, exist_ok=True)
            moves = [(folder / name, old / name) for name in names] + [(new / name, folder / name) for name in names]
            _move_all([*moves, (old, keep_in)] if keep_in else moves)
    except OSError as error:
        raise files.unwritable(folder, error) from None


def _move_all(moves: list[tuple[Path, Path]]) -> None:
    begun = []
    try:
        for source, target in moves:
            if source.exists() or source.is_symlink():
                begun.append((source, target))
                source.rename(target)
    except BaseException:  # such as a file held open by Excel, or Ctrl-C
        for source, target in reversed(begun):
            if not source.exists():
                target.rename(source)
        raise
