"""Results to standard output; notes, errors and progress to standard error, in the reader's language."""

import locale
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import pairwise
from pathlib import Path
from threading import Timer

import click

from nbexplain.base import files, limits
from nbexplain.base.errors import InputError, InputWarning, Phrase, require, told
from nbexplain.base.phrases import Phrases, built_in

_PATIENCE = 0.5  # seconds of work before a progress bar is worth showing
_STATED_LANGUAGE = re.compile(r"""^\s*["']?language["']?\s*[=:]\s*["'“]?([A-Za-z]+)""", re.IGNORECASE | re.MULTILINE)


class Console:
    """It speaks the language of --lang, or else of the problem file, or else of the locale."""

    def __init__(self, arguments: Sequence[str]) -> None:
        self.arguments = [
            os.fsencode(text).decode(errors="surrogateescape") for text in arguments
        ]  # whatever the locale
        self.stated: str | None = None  # by the problem

    def _flag(self, name: str) -> str | None:
        """From the raw arguments, since an error in them needs its language too."""
        values = [value for flag, value in pairwise(self.arguments) if flag == name]
        values += [text.partition("=")[2] for text in self.arguments if text.startswith(f"{name}=")]
        return values[-1] if values else None

    def reads(self, problem: Path) -> None:
        """Take the language that a problem or an exam states, even if the file is otherwise broken."""
        path = next((problem / "variants").glob("*.toml"), problem) if problem.is_dir() else problem
        if self.stated is None and path.is_file() and ".toml" in path.name.lower():
            with suppress(InputError), files.as_text(files.read_bytes(path, limits.TOML_BYTES), str(path)) as stream:
                self.heard(stream.read())

    def heard(self, toml: str) -> None:
        if self.stated is None and (found := _STATED_LANGUAGE.search(toml)):
            self.stated = found[1]

    @property
    def phrases(self) -> Phrases:
        code = (self._flag("--lang") or self.stated or _locale()).casefold()
        if folder := self._flag("--templates"):
            from nbexplain.typeset.language import load_language

            with suppress(InputError):  # which is then what is being reported
                return load_language(code, Path(folder), flags=True).phrases
        return Phrases(code if code in built_in() else "en", flags=True)

    def note(self, words: str | Phrase) -> None:
        click.echo(told(Phrase("console.note", text=words), self.phrases), err=True)

    def notes(self, notes: Iterable[str | Phrase]) -> None:
        for words in notes:
            self.note(words)

    def warn(self, warning: Warning | str) -> None:
        self.note(warning.note if isinstance(warning, InputWarning) else str(warning))

    def fail(self, error: InputError, status: int) -> int:
        click.echo(told(Phrase("console.error", text=error), self.phrases), err=True)
        return status

    @contextmanager
    def progress(self, work: str, total: int | None = None) -> Iterator[Callable[[], None]]:
        """A bar on the terminal, and a function that moves it one on. With no total it shows only that work goes on."""
        if not sys.stderr.isatty():
            yield lambda: None
            return
        from rich import console
        from rich.progress import Progress

        bar = Progress(console=console.Console(stderr=True), transient=True, redirect_stdout=False)
        task = bar.add_task(self.phrases.phrase(f"progress.{work}"), total=total)
        timer = Timer(0 if total else _PATIENCE, bar.start)
        timer.start()
        try:
            yield lambda: bar.advance(task)
        finally:
            timer.cancel()
            timer.join()
            bar.stop()


def _locale() -> str:
    for variable in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        if value := os.environ.get(variable):
            return value[:2]
    return "es" if (locale.setlocale(locale.LC_CTYPE) or "").startswith(("es", "Spanish")) else "en"  # Windows


def is_file(output: Path | None) -> bool:
    return output is not None and output != files.STANDARD_INPUT


def deliver(content: str | bytes, output: Path | None = None, inputs: Iterable[Path] = ()) -> None:
    if output and is_file(output):
        files.write(output, content, inputs)
    else:
        require(isinstance(content, str) or not sys.stdout.isatty(), "", "binary_to_terminal")
        click.echo(files.as_bytes(content), nl=False)
