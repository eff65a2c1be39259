"""The app's words in a visitor's language. languages/CODE/app.toml has them."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from nbexplain.app.project import GRADES, PROBLEM, PROBLEM_FILE, RESPONSES
from nbexplain.base.errors import InputError, Phrase, Place, told
from nbexplain.base.phrases import Phrases, every_phrase
from nbexplain.typeset.language import Language
from nbexplain.typeset.render import RenderOptions

_INSTEAD = "app.instead."  # the library's messages whose remedy is a flag or a line of TOML, worded for the forms
_OUR_FOLDERS = re.compile(rf"(?<![^\s(])({PROBLEM}|{RESPONSES}|{GRADES}|\.upload-\w+)[/\\]")


@dataclass(frozen=True)
class AppPhrases:
    code: str
    folder: Path | None = None  # of the work, whose place on the server is no business of a visitor's

    def say(self, key: str, /, **details: Any) -> str:
        return self.tell(Phrase(f"app.{key}", **details))

    def has(self, key: str) -> bool:
        return f"app.{key}" in _every_phrase(self.code)

    def tell(self, words: object) -> str:
        return told(words, _phrases(self.code))

    def note(self, note: Phrase) -> str:
        return self._own_names(self.tell(note))

    def error(self, error: InputError, *, placed: bool = True) -> str:
        """As a sentence. Beside its own field it needs no place."""
        steps = [step for step in steps_of(error.place) if step != str(Path(PROBLEM, PROBLEM_FILE))] if placed else []
        place, cause = self._own_names(self.tell(tuple(steps))), self._own_names(self.tell(error.cause or error))
        return f"{place}: {cause}" if place else cause[:1].upper() + cause[1:]

    def _own_names(self, text: str) -> str:
        """Files go by the names that the visitor gave them."""
        return _OUR_FOLDERS.sub("", text.replace(f"{self.folder}{os.sep}", "") if self.folder else text)


def reworded(render_options: RenderOptions) -> RenderOptions:
    """For the library's words that are shown only in the app, to the lecturer."""
    return replace(
        render_options, language=Language(_phrases(render_options.language.code), render_options.language.source)
    )


def steps_of(place: Place) -> Iterator[str | Phrase]:
    if isinstance(place, tuple):
        for part in place:
            yield from steps_of(part)
    elif place:
        yield place


_every_phrase = cache(every_phrase)


@cache
def _phrases(code: str) -> Phrases:
    every = _every_phrase(code)
    return Phrases(code, {key.removeprefix(_INSTEAD): every[key] for key in every if key.startswith(_INSTEAD)})
