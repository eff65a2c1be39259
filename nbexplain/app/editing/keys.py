"""A place in a problem file's content, which need not exist yet. Forms read through it, and edits write."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, TypeAlias

from nbexplain.base.errors import require
from nbexplain.tables.labels import fold, tidy

KeyPath: TypeAlias = tuple[str | int, ...]


@dataclass(frozen=True)
class KeyRef:
    """It is true if the file has it. It never raises for a file of the wrong shape: the library says what is wrong."""

    content: dict[str, Any]
    path: KeyPath = ()

    @property
    def value(self) -> Any:
        found: Any = self.content
        for step in self.path:
            if isinstance(found, list) and isinstance(step, int) and 0 <= step < len(found):
                found = found[step]
            else:
                found = found.get(step) if isinstance(found, dict) else None
        return found

    @property
    def name(self) -> str:
        return str(self.path[-1])

    @property
    def names(self) -> list[str]:
        """Of the keys that it holds."""
        return [key.name for key in self]

    @property
    def parent(self) -> "KeyRef":
        return KeyRef(self.content, self.path[:-1])

    @property
    def anchor(self) -> str:
        return anchor(self.path)

    @property
    def text(self) -> str:
        """As a field shows it."""
        return _as_text(self.value)

    @property
    def texts(self) -> list[str]:
        """Of a key that takes a list, or one value alone."""
        return [_as_text(one) for one in self.value] if isinstance(self.value, list) else [self.text] if self else []

    def __getitem__(self, name: str | int) -> "KeyRef":
        """Under the file's own spelling, since the library takes Target for target."""
        table = self.value
        if isinstance(table, dict) and isinstance(name, str) and name not in table:
            alike = [own for own in table if fold(own) == fold(name)]
            name = alike[0] if len(alike) == 1 else name
        return self.exactly(name)

    def exactly(self, name: str | int) -> "KeyRef":
        return KeyRef(self.content, (*self.path, name))

    def __iter__(self) -> Iterator["KeyRef"]:
        held = self.value
        names = list(held) if isinstance(held, dict) else range(len(held)) if isinstance(held, list) else ()
        return (self.exactly(name) for name in names)

    def __bool__(self) -> bool:
        return self.value is not None

    def set(self, value: Any) -> None:
        parent, step = self.parent, self.path[-1]
        if isinstance(step, int):
            require(self, "", "app_stale")
        elif not isinstance(parent.value, dict):
            parent.set({})
        parent.value[step] = value

    def remove(self) -> None:
        if self:
            del self.parent.value[self.path[-1]]

    def prune(self) -> None:
        """Remove it if it is an empty table or list."""
        if self.value in ({}, []):
            self.remove()

    def rename(self, name: str) -> None:
        """It keeps its place among the others."""
        if self:
            table = self.parent.value
            pairs = [(name if own == self.name else own, value) for own, value in table.items()]
            table.clear()
            table.update(pairs)


def anchor(path: KeyPath) -> str:
    """By which an error finds its field."""
    return "/".join(fold(str(step)) for step in path)


def is_part(key: KeyRef) -> bool:
    return len(key.path) > 1 and fold(key.parent.name) == "parts"


def problem_of(holder: KeyRef) -> KeyRef:
    """Of a part, or the problem itself."""
    return holder.parent.parent if is_part(holder) else holder


def new_name(typed: object, old: str, taken: list[str]) -> str:
    name = tidy(str(typed or ""))
    require(name, "", "app_no_name")
    require(all(fold(name) != fold(own) for own in taken if own != old), "", "app_name_taken", name=name)
    return name


def unused(names: Iterator[str], taken: list[str]) -> str:
    return next(name for name in names if fold(name) not in map(fold, taken))


def _as_text(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(_as_text, value))
    if isinstance(value, dict):
        return ", ".join(f"{name} = {_as_text(inner)}" for name, inner in value.items())
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)
