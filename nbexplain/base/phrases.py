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
_SWITCHES = {"force", "skip-missing"}


@dataclass(frozen=True)
class Phrases:
    """A user's own phrases go before ours, and English stands in for what both lack."""

    code: str = "en"
    own: Mapping[str, str] = field(default_factory=dict)
    flags: bool = False  # the reader is at the command line, and not in Python

    def phrase(self, key: str, count: object = None) -> str:
        """`count` picks between the forms `one` and `other`."""
        form = f"{key}.{'one' if count == 1 else 'other'}"
        found = self.own.get(key) or self.own.get(form) or _ours(self.code, key, form) or _ours("en", key, form)
        if not found:
            raise KeyError(key)
        return _SETTING.sub(self._setting, found) if "{--" in found else found

    def _setting(self, found: re.Match[str]) -> str:
        """{--table-decimal ,} is that flag for the command, and table_decimal="," for Python."""
        name, value = found.groups("")
        if self.flags:
            return f"--{name} {value}".strip()
        keyword = _KEYWORDS.get(name, name.replace("-", "_"))
        if name in _SWITCHES:
            return f"{keyword}=True"
        return f"{keyword}={value}" if value.isdecimal() or not value else f'{keyword}="{value}"'


@cache
def built_in() -> list[str]:
    return sorted(file.name.removesuffix(".toml") for file in _folder().iterdir() if file.name.endswith(".toml"))


@cache
def every_phrase(code: str) -> Mapping[str, str]:
    """All the phrases of a built-in language, by key."""
    return {key: phrase for table in _tables(code) for key, phrase in table.items()}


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
def _ours(code: str, key: str, form: str) -> str | None:
    tables = _tables(code) if code in built_in() else ()
    return next((found for table in tables if (found := table.get(key) or table.get(form))), None)


def _tables(code: str) -> Iterator[Mapping[str, str]]:
    """A file is read only when those before it lack a phrase, and the first has all that a plain solution needs."""
    yield _read(f"{code}.toml")
    for name in sorted(file.name for file in (_folder() / code).iterdir()):
        yield _read(f"{code}/{name}")


@cache
def _read(name: str) -> dict[str, str]:
    return dict(flattened(tomllib.loads((_folder() / name).read_text(encoding="utf-8"))))
