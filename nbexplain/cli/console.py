"""Results to standard output or a file; notes and progress to standard error."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Timer

import click

from nbexplain import files
from nbexplain.errors import InputError

_PATIENCE = 0.5  # seconds of work before a progress bar is worth showing


def note(text: str) -> None:
    click.echo(f"note: {text}", err=True)


def deliver(content: str | bytes, output: Path | None, inputs: Iterable[Path | None] = ()) -> None:
    if output is None or output == files.STANDARD_INPUT:
        if isinstance(content, bytes) and sys.stdout.isatty():
            raise InputError("a PDF cannot be shown in the terminal. Name a file with -o.")
        click.echo(content.encode() if isinstance(content, str) else content, nl=False)
    elif output.exists() and any(path and path.exists() and output.samefile(path) for path in inputs):
        raise InputError(f"{output}: this is one of the input files. Choose another name for the output.")
    else:
        files.write(output, content)


@contextmanager
def progress(work: str, total: int | None = None) -> Iterator[Callable[[], None]]:
    """A bar on the terminal, and a function that moves it one on. With no total it shows only that work goes on."""
    if not sys.stderr.isatty():
        yield lambda: None
        return
    from rich.console import Console
    from rich.progress import Progress

    bar = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
    task = bar.add_task(work, total=total)
    timer = Timer(0 if total else _PATIENCE, bar.start)
    timer.start()
    try:
        yield lambda: bar.advance(task)
    finally:
        timer.cancel()
        timer.join()
        bar.stop()
