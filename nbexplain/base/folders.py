"""Writing several files into a folder, whole or not at all."""

import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TypeAlias

from nbexplain.base import files

FolderContents: TypeAlias = Iterable[tuple[str, bytes]]  # each file's path within the folder, and its content


def write_folder(
    folder: Path,
    contents: FolderContents,
    names: Sequence[str],
    *,
    keep_in: Path | None = None,
    check_old: Callable[[Path], None] = lambda _: None,
) -> None:
    """Replace the files and subfolders `names` of the folder with `contents`.

    The old entries are deleted, or moved to the new folder `keep_in`. Before that, `check_old` is called with a
    temporary folder that holds them, where no other program can change them. If it raises, they are put back.
    """
    try:
        # The scratch folder must be on the same file system, where a move cannot stop halfway.
        nearby = folder if folder.is_dir() else next(parent for parent in folder.resolve().parents if parent.exists())
        with tempfile.TemporaryDirectory(prefix=".nbexplain-", dir=nearby) as scratch:
            new, old = Path(scratch, "new"), Path(scratch, "old")
            old.mkdir()
            for name, content in contents:
                (new / name).parent.mkdir(parents=True, exist_ok=True)
                (new / name).write_bytes(content)
            for path in new.rglob("*"):
                files.copy_permissions(folder / path.relative_to(new), path)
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
        raise files.unwritable_error(folder, error) from None


@contextmanager
def _moves_undone_on_failure() -> Iterator[Callable[[Path, Path], None]]:
    """Give a function that moves a path if it exists. If the block raises, every move is undone."""
    moves = []

    def move(source: Path, target: Path) -> None:
        if source.exists() or source.is_symlink():
            moves.append((source, target))
            source.rename(target)

    try:
        yield move
    except BaseException:  # such as a file held open by Excel, or Ctrl-C
        for source, target in reversed(moves):
            if not source.exists():
                target.rename(source)
        raise
