"""Labels: text that is printed as typed, and looked up whatever its case, padding or Unicode form."""

import unicodedata
from collections.abc import Iterable, Iterator
from datetime import datetime, time
from functools import lru_cache

import numpy as np
from sympy import Rational

from nbexplain.base.errors import without_case_or_accents
from nbexplain.exact.decimals import rational_text

_INVISIBLE = dict.fromkeys(map(ord, "\0\u200b\ufeff"))
_FULL_WIDTH_TO_ASCII = dict(zip(range(ord("！"), ord("～") + 1), range(ord("!"), ord("~") + 1), strict=True))


@lru_cache(maxsize=2048)
def tidy(text: str) -> str:
    """A label as it is printed: with single spaces, composed accents and no invisible characters."""
    if text.isascii() and text.isprintable() and " " not in text:
        return text
    return " ".join(unicodedata.normalize("NFC", text).translate(_INVISIBLE).split())


@lru_cache(maxsize=2048)
def fold(text: str) -> str:
    """A label as it is compared: tidied, in lower case, and with its accents."""
    return tidy((text if text.isascii() else text.translate(_FULL_WIDTH_TO_ASCII)).casefold())


@lru_cache(maxsize=2048)
def label_key(text: str) -> str:
    """The folded label without the second dot that folding gives a Turkish İ, so that İyi is iyi."""
    return fold(text).replace("i\u0307", "i")


def unaccented(text: str) -> str:
    """The folded label without its accents."""
    return without_case_or_accents(fold(text))


def label_of(value: object) -> str:
    """The text of a cell that arrived as a Python object. A float is its shortest decimal, and 1.0 is 1."""
    if isinstance(value, str):
        return str(value)
    if isinstance(value, float | np.floating):
        return "" if value != value else str(value + 0).removesuffix(".0")  # NaN is empty, and -0.0 + 0 is 0
    if isinstance(value, Rational):
        return rational_text(value)
    if value is None or type(value).__name__ in ("NAType", "NaTType"):
        return ""
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return str(value)


class Labels:
    """Distinct labels in order of first appearance, each under its first spelling."""

    def __init__(self, labels: Iterable[str] = (), *, case_sensitive: bool = False) -> None:
        self.case_sensitive = case_sensitive
        self.key = tidy if case_sensitive else label_key
        self.merged: dict[str, str] = {}  # another spelling → the first
        self._names: list[str] = []
        self._positions: dict[str, int] = {}
        for label in labels:
            self.add(label)

    @classmethod
    def of_folded(cls, words: Iterable[str], *, case_sensitive: bool) -> "Labels":
        """Labels from words that are already distinct and folded, which saves folding each again."""
        labels = cls(case_sensitive=case_sensitive)
        labels._names = list(words)
        labels._positions = {word: position for position, word in enumerate(labels._names)}
        return labels

    def add(self, label: str) -> int:
        """Add the label if it is new, and return its position."""
        position = self._positions.setdefault(self.key(label), len(self._names))
        if position == len(self._names):
            self._names.append(tidy(label))
        elif label != self._names[position]:
            self.merged[label] = self._names[position]
        return position

    def position(self, label: str) -> int | None:
        """The label's position. Among case-sensitive labels, the wrong case is accepted if it matches just one."""
        position = self._positions.get(self.key(label))
        if position is None and self.case_sensitive:
            wanted = label_key(label)
            alike = [index for index, name in enumerate(self._names) if label_key(name) == wanted]
            return alike[0] if len(alike) == 1 else None
        return position

    def find(self, label: str) -> str | None:
        """The first spelling of the label."""
        position = self.position(label)
        return None if position is None else self._names[position]

    def copy(self) -> "Labels":
        labels = Labels(case_sensitive=self.case_sensitive)
        labels._names, labels._positions = self._names.copy(), self._positions.copy()
        return labels

    def __contains__(self, label: str) -> bool:
        return self.key(label) in self._positions

    def __getitem__(self, position: int) -> str:
        return self._names[position]

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)
