"""The wording of a report, from templates/languages/CODE.toml."""

import re
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from nbexplain.errors import InputError, unknown
from nbexplain.problem.toml_file import parse_toml, read_toml
from nbexplain.report.document import Inline, Styled, Text
from nbexplain.report.maths import Maths, Symbol

_SYMBOLS = {letter: Symbol(letter) for letter in "kKnNMmpCXRx"} | {
    name: Symbol(letter) for name, letter in {"alpha": "α", "mu": "μ", "sigma": "σ", "epsilon": "ε"}.items()
}


class Language:
    def __init__(self, code: str, phrases: dict[str, Any], source: str) -> None:
        self.code = code
        self.source = source
        self.phrases = phrases

    def say(self, key: str, /, **details: Any) -> Text:
        """A phrase with its {places} filled in. `count` picks between its forms `one` and `other`."""
        phrase = self.phrases.get(key) or self.phrases[f"{key}.{'one' if details.get('count') == 1 else 'other'}"]
        text: list[Inline] = []
        for position, part in enumerate(_split(phrase)):
            if position % 2 == 0:
                text += [part] if part else []
            elif part.startswith("*"):
                text.append(Styled(part.strip("*"), "strong"))
            elif (value := details.get(part[1:-1], _SYMBOLS.get(part[1:-1]))) is None:
                raise InputError(f"{self.source}, {key}: {unknown('place', part[1:-1], details)}")
            else:
                text += (
                    value if isinstance(value, tuple) else [value if isinstance(value, Maths | Styled) else str(value)]
                )
        return tuple(text)

    def word(self, key: str, /, **details: Any) -> str:
        """A phrase that has no maths."""
        return "".join(getattr(part, "text", str(part)) for part in self.say(key, **details))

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


def load_language(code: str, templates: Path | None = None) -> Language:
    """A user's own file needs only the phrases that it changes: the rest are ours, or else English."""
    own = {path.stem.casefold(): path for path in (templates / "languages").glob("*.toml")} if templates else {}
    code = code.casefold()
    if code not in own and code not in _built_in():
        codes = sorted({*own, *_built_in()})
        raise InputError(f"language: {unknown('language', code, codes)} To add one, see --templates.")
    phrases = {**_phrases("en"), **(_phrases(code) if code in _built_in() else {})}
    if code not in own:
        return Language(code, phrases, f"languages/{code}.toml")
    changes = _flat(read_toml(own[code]))
    for key, phrase in changes.items():
        if key not in phrases:
            raise InputError(f"{own[code]}: {unknown('phrase', key, phrases)}")
        if not isinstance(phrase, str) or not phrase:
            raise InputError(f"{own[code]}, {key}: a phrase is text in quotes. Write one, or remove the line.")
    return Language(code, phrases | changes, str(own[code]))


@cache
def _built_in() -> dict[str, Any]:
    folder = files("nbexplain.templates") / "languages"
    return {file.name.removesuffix(".toml"): file for file in folder.iterdir() if file.name.endswith(".toml")}


@cache
def _phrases(code: str) -> dict[str, str]:
    return _flat(parse_toml(_built_in()[code].read_text(encoding="utf-8"), f"languages/{code}.toml"))


def _flat(table: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, value in table.items():
        flat |= _flat(value, f"{prefix}{key}.") if isinstance(value, dict) else {prefix + key: value}
    return flat


@cache
def _split(phrase: str) -> list[str]:
    return re.split(r"(\{\w+\}|\*[^*{]+\*)", phrase)
