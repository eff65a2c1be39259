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
from nbexplain.base.errors import InputError, InputWarning, Phrase, require, translate
from nbexplain.base.phrases import Phrases, built_in

_PROGRESS_DELAY = 0.5  # seconds of work before a progress bar is worth showing
_LANGUAGE_KEY = re.compile(r"""^\s*["']?language["']?\s*[=:]\s*["'“]?([A-Za-z]+)""", re.IGNORECASE | re.MULTILINE)


class Console:
    """Writes messages in the language of --lang, or else of the problem file, or else of the locale."""

    def __init__(self, arguments: Sequence[str]) -> None:
        # The arguments are read as UTF-8, whatever the locale.
        self.arguments = [os.fsencode(text).decode(errors="surrogateescape") for text in arguments]
        self._problem_language: str | None = None
        self._warned: set[str] = set()

    def _flag_value(self, name: str) -> str | None:
        """A flag's value, from the raw arguments, since an error in parsing them needs a language too."""
        values = [value for flag, value in pairwise(self.arguments) if flag == name]
        values += [text.partition("=")[2] for text in self.arguments if text.startswith(f"{name}=")]
        return values[-1] if values else None

    def take_language_from_file(self, problem: Path) -> None:
        """Take the language that a problem or an exam states, even if the file is otherwise broken."""
        path = next((problem / "variants").glob("*.toml"), problem) if problem.is_dir() else problem
        if self._problem_language is None and path.is_file() and ".toml" in path.name.lower():
            with (
                suppress(InputError),
                files.text_stream(files.read_bytes(path, limits.TOML_BYTES), str(path)) as stream,
            ):
                self.take_language_from_text(stream.read())

    def take_language_from_text(self, toml: str) -> None:
        if self._problem_language is None and (match := _LANGUAGE_KEY.search(toml)):
            self._problem_language = match[1]

    @property
    def phrases(self) -> Phrases:
        code = (self._flag_value("--lang") or self._problem_language or _locale_language()).casefold()
        if folder := self._flag_value("--templates"):
            from nbexplain.typeset.language import load_phrases

            with suppress(InputError):  # which is then what is being reported
                phrases, _ = load_phrases(code, Path(folder), flags=True)
                return phrases
        return Phrases(code if code in built_in() else "en", flags=True)

    def note(self, words: str | Phrase) -> None:
        click.echo(translate(Phrase("console.note", text=words), self.phrases), err=True)

    def notes(self, notes: Iterable[str | Phrase]) -> None:
        for words in notes:
            self.note(words)

    def warn(self, warning: Warning | str) -> None:
        """Show a warning, but only once: a command may load its language several times."""
        if str(warning) not in self._warned:
            self._warned.add(str(warning))
            self.note(warning.note if isinstance(warning, InputWarning) else str(warning))

    def fail(self, error: InputError, status: int) -> int:
        click.echo(translate(Phrase("console.error", text=error), self.phrases), err=True)
        return status

    @contextmanager
    def progress(self, stage: str, total: int | None = None) -> Iterator[Callable[[], None]]:
        """Show a bar on a terminal, and yield a function that advances it. With no total, the bar only pulses."""
        if not sys.stderr.isatty():
            yield lambda: None
            return
        from rich import console
        from rich.progress import Progress

        bar = Progress(console=console.Console(stderr=True), transient=True, redirect_stdout=False)
        task = bar.add_task(self.phrases.phrase(f"progress.{stage}"), total=total)
        timer = Timer(0 if total else _PROGRESS_DELAY, bar.start)
        timer.start()
        try:
            yield lambda: bar.advance(task)
        finally:
            timer.cancel()
            timer.join()
            bar.stop()


def _locale_language() -> str:
    for variable in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        if value := os.environ.get(variable):
            return value[:2]
    name = (locale.setlocale(locale.LC_CTYPE) or "").partition("_")[0]  # Windows has es_ES, or Spanish_Spain
    return locale.normalize(name)[:2]


def is_file(output: Path | None) -> bool:
    """Whether the output goes to a file, and not to standard output."""
    return output is not None and output != files.STANDARD_INPUT


def deliver(content: str | bytes, output: Path | None = None, inputs: Iterable[Path] = ()) -> None:
    """Write to the output file, which must be none of the inputs, or else to standard output."""
    if output and is_file(output):
        files.write(output, content, inputs)
    else:
        require(isinstance(content, str) or not sys.stdout.isatty(), "", "binary_to_terminal")
        click.echo(files.as_bytes(content), nl=False)
