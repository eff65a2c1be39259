"""Writing several files into a folder, whole or not at all."""

import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TypeAlias

from nbexplain.base import files

Files: TypeAlias = Iterable[tuple[str, bytes]]  # each by its path within the folder


def write_folder(
    folder: Path,
    contents: Files,
    names: Sequence[str],
    *,
    keep_in: Path | None = None,
    check_old: Callable[[Path], None] = lambda _: None,
) -> None:
    """Replace the entries `names` of the folder. The old ones are deleted, unless `keep_in` names a new folder.

    `check_old` is given a folder with the old entries, once no one else can write to them. If it raises, they stay.
    """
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
            with _moves_undone_on_failure() as move:
                for name in names:
                    move(folder / name, old / name)
                check_old(old)
                for name in names:
                    move(new / name, folder / name)
                if keep_in:
                    move(old, keep_in)
    except OSError as error:
        raise files.unwritable(folder, error) from None


@contextmanager
def _moves_undone_on_failure() -> Iterator[Callable[[Path, Path], None]]:
    begun = []

    def move(source: Path, target: Path) -> None:
        if source.exists() or source.is_symlink():
            begun.append((source, target))
            source.rename(target)

    try:
        yield move
    except BaseException:  # such as a file held open by Excel, or Ctrl-C
        for source, target in reversed(begun):
            if not source.exists():
                target.rename(source)
        raise
