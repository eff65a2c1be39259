"""The wording of a report, from templates/languages/CODE.toml."""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from nbexplain.base.errors import Phrase, require, told, unknown_name
from nbexplain.base.phrases import Phrases, built_in, every_phrase, flattened
from nbexplain.base.toml_file import read_toml
from nbexplain.typeset.document import Inline, Link, Styled, Text
from nbexplain.typeset.maths import Maths, Symbol

_SYMBOLS = {letter: Symbol(letter) for letter in "kKnNMmpCXRx"} | {
    name: Symbol(letter) for name, letter in {"alpha": "α", "mu": "μ", "sigma": "σ", "epsilon": "ε"}.items()
}
# Copies of earlier language files still have these.
_RETIRED = {
    "why.rounded",
    "note.responses_kept",
    *(
        f"exam.{key}"
        for key in ("gaussian", "multinomial", "bernoulli", "values", "bins", "points.one", "points.other")
    ),
}


class Language:
    def __init__(self, phrases: Phrases, source: str) -> None:
        self.code = phrases.code
        self.source = source
        self.phrases = phrases

    def say(self, key: str, /, **details: Any) -> Text:
        """A phrase with its {places} filled in. `count` picks between its forms `one` and `other`."""
        phrase = self.phrases.phrase(key, details.get("count"))
        text: list[Inline] = []
        for position, part in enumerate(_split(phrase)):
            if position % 2 == 0:
                text += [part] if part else []
            elif part.startswith("*"):
                text.append(Styled(part.strip("*"), "strong"))
            elif (value := details.get(part[1:-1], _SYMBOLS.get(part[1:-1]))) is None:
                raise unknown_name((self.source, key), "place", part[1:-1], details)
            elif isinstance(value, tuple):
                text += value
            else:
                text.append(value if isinstance(value, Maths | Styled | Link) else self.told(value))
        return tuple(text)

    def word(self, key: str, /, **details: Any) -> str:
        """A phrase that has no maths."""
        return "".join(getattr(part, "text", str(part)) for part in self.say(key, **details))

    def told(self, words: object) -> str:
        """An error, a place or a phrase that the library has left unworded."""
        return told(words, self.phrases)

    def listed(self, items: Sequence[Text], conjunction: str = "and") -> Text:
        if len(items) < 2:
            return items[0] if items else ()
        # Spanish writes "padres e hijos" and "siete u ocho".
        following = getattr(items[-1][0], "text", items[-1][0])
        sounds = tuple(self.word(f"{conjunction}_changes_before").split())
        changes = isinstance(following, str) and following.casefold().startswith(sounds)
        word = self.word(f"{conjunction}_changed" if changes else conjunction)
        return (*[part for item in items[:-1] for part in (", ", *item)][1:], f" {word} ", *items[-1])


def named(text: str) -> Styled:
    """A user's label inside one of our sentences."""
    return Styled(text, "label")


def load_language(code: str, templates: Path | None = None, *, flags: bool = False) -> Language:
    """A user's own files need only the phrases that they change: the rest are ours, or else English."""
    own = {path.stem.casefold(): path for path in (templates / "languages").glob("*.toml")} if templates else {}
    code = code.casefold()
    if code not in own and code not in built_in():
        codes = sorted({*own, *built_in()})
        raise unknown_name("language", "language", code, codes, Phrase("advice.add_language"))
    paths = sorted((templates / "languages" / code).glob("*.toml")) if templates else []
    if code in own:
        paths.append(own[code])
    changes = {key: phrase for path in paths for key, phrase in _own_phrases(path).items()}
    return Language(Phrases(code, changes, flags), str(own.get(code, f"languages/{code}.toml")))


def _own_phrases(path: Path) -> dict[str, str]:
    known, phrases = every_phrase("en"), dict(flattened(read_toml(path).content))
    for key, phrase in phrases.items():
        if key not in known and key not in _RETIRED:
            raise unknown_name(str(path), "phrase", key, known)
        require(isinstance(phrase, str) and phrase, (str(path), key), "phrase_text")
    return phrases


@cache
def _split(phrase: str) -> list[str]:
    return re.split(r"(\{\w+\}|\*[^*{]+\*)", phrase)
