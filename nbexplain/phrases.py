"""The wording of each language: templates/languages/CODE.toml, and the files of the folder CODE beside it."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from typing import Any

_SETTING = re.compile(r"\{--([\w-]+)(?: ([^{}]+))?\}")
_KEYWORDS = {"lang": "language", "id": "id_column", "variant": "variant_column", "column": "columns"}


@dataclass(frozen=True)
class Phrases:
    """A user's own phrases go before ours, and English stands in for what both lack."""

    code: str = "en"
    own: Mapping[str, str] = field(default_factory=dict)
    flags: bool = False  # the reader is at the command line, and not in Python

    def phrase(self, key: str, count: object = None) -> str:
        """`count` picks between the forms `one` and `other`."""
        form = f"{key}.{'one' if count == 1 else 'other'}"
        for table in self._tables():
            if found := table.get(key) or table.get(form):
                return _SETTING.sub(self._setting, found) if "{--" in found else found
        raise KeyError(key)

    def _tables(self) -> Iterator[Mapping[str, str]]:
        yield self.own
        for code in (self.code, "en"):
            if code in built_in():
                yield _pages(code)
                yield _messages(code)

    def _setting(self, found: re.Match[str]) -> str:
        """{--table-decimal ,} is that flag for the command, and table_decimal="," for Python."""
        name, value = found.groups("")
        if self.flags:
            return f"--{name} {value}".strip()
        keyword = _KEYWORDS.get(name, name.replace("-", "_"))
        return f"{keyword}={value}" if value.isdecimal() or not value else f'{keyword}="{value}"'


@cache
def built_in() -> list[str]:
    return sorted(file.name.removesuffix(".toml") for file in _folder().iterdir() if file.name.endswith(".toml"))


def every_phrase(code: str) -> dict[str, str]:
    return _pages(code) | _messages(code)


def flattened(table: Mapping[str, Any], prefix: str = "") -> list[tuple[str, Any]]:
    """Nested TOML tables under dotted keys."""
    pairs = []
    for key, value in table.items():
        if isinstance(value, Mapping):
            pairs += flattened(value, f"{prefix}{key}.")
        else:
            pairs.append((f"{prefix}{key}", value))
    return pairs


def _folder() -> Any:
    return files("nbexplain.templates") / "languages"


@cache
def _pages(code: str) -> dict[str, str]:
    return _read(_folder() / f"{code}.toml")


@cache
def _messages(code: str) -> dict[str, str]:
    """Read only when one is needed, which a plain solution spares."""
    return {key: phrase for file in (_folder() / code).iterdir() for key, phrase in _read(file).items()}


def _read(file: Any) -> dict[str, str]:
    return dict(flattened(tomllib.loads(file.read_text(encoding="utf-8"))))
