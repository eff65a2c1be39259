"""The phrases of each built-in language: templates/languages/CODE.toml, and the files of the folder CODE."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import Any

_SETTING = re.compile(r"\{--([\w-]+)(?: ([^{}]+))?\}")  # {--flag} or {--flag value}
# The flags whose keyword in Python has another name, and those that take no value.
_KEYWORDS = {"lang": "language", "id": "id_column", "variant": "variant_column", "column": "columns"}
_SWITCHES = {"force", "skip-missing"}


@dataclass(frozen=True)
class Phrases:
    """The phrases of one language, by key. A user's phrase goes first, and English stands in for a missing one."""

    code: str = "en"
    user_phrases: Mapping[str, str] = field(default_factory=dict)
    flags: bool = False  # the reader is at the command line, and not in Python

    def phrase(self, key: str, count: object = None) -> str:
        """A phrase with its {places} still to fill. `count` picks between the forms `one` and `other`."""
        form = f"{key}.{'one' if count == 1 else 'other'}"
        phrase = self.user_phrases.get(key) or self.user_phrases.get(form) or _built_in_phrase(self.code, key, form)
        return _SETTING.sub(self._setting, phrase) if "{--" in phrase else phrase

    def _setting(self, setting: re.Match[str]) -> str:
        """{--table-decimal ,} is that flag for the command, and table_decimal="," for Python."""
        name, value = setting.groups("")
        if self.flags:
            return f"--{name} {value}".strip()
        keyword = _KEYWORDS.get(name, name.replace("-", "_"))
        if name in _SWITCHES:
            return f"{keyword}=True"
        return f"{keyword}={value}" if value.isdecimal() or not value else f'{keyword}="{value}"'


@cache
def built_in() -> list[str]:
    """The codes of the languages that come with nbexplain."""
    return sorted(file.name.removesuffix(".toml") for file in _folder().iterdir() if file.name.endswith(".toml"))


@cache
def every_phrase(code: str) -> Mapping[str, str]:
    """All the phrases of a built-in language, by key."""
    return {key: phrase for name in _file_names(code) for key, phrase in _read(name).items()}


def flattened(table: Mapping[str, Any], prefix: str = "") -> list[tuple[str, Any]]:
    """The values of nested TOML tables, each with its dotted key."""
    pairs = []
    for key, value in table.items():
        if isinstance(value, Mapping):
            pairs += flattened(value, f"{prefix}{key}.")
        else:
            pairs.append((f"{prefix}{key}", value))
    return pairs


def _folder() -> Traversable:
    return files("nbexplain.templates") / "languages"


@cache
def _built_in_phrase(code: str, key: str, form: str) -> str:
    names = _file_names(code) if code in built_in() else []
    last_segment = key.rpartition(".")[2]
    for name in names:
        if last_segment not in _text(name):  # parsing all the files would take a tenth of a small command's time
            continue
        table = _read(name)
        if (phrase := table.get(key, table.get(form))) is not None:
            return phrase
    if code == "en":
        raise KeyError(key)
    return _built_in_phrase("en", key, form)


@cache
def _file_names(code: str) -> list[str]:
    """A language's files. The first has all that a plain solution needs."""
    return [f"{code}.toml", *sorted(f"{code}/{file.name}" for file in (_folder() / code).iterdir())]


@cache
def _text(name: str) -> str:
    return (_folder() / name).read_text(encoding="utf-8")


@cache
def _read(name: str) -> dict[str, str]:
    return dict(flattened(tomllib.loads(_text(name))))
