"""One change to a problem, as a control of the page sends it."""

import re
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any, Literal

import msgspec

from nbexplain.app.editing.keys import KeyRef
from nbexplain.app.phrases import AppPhrases

_PLAIN_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,17})(\.[0-9]{1,30})?")
_BETWEEN_VALUES = re.compile(r";|,(?![0-9])")  # a comma before a digit is a decimal sign


class Edit(msgspec.Struct, frozen=True):
    """A change. Browsers store unsent ones, so the names of its fields and of the functions in `do` are fixed."""

    do: str  # the name of a function in one of the modules of edits
    at: tuple[str | int, ...] = ()  # the key that it changes, or the problem that it is about
    value: str | bool = ""
    form: Literal["text", "number", "list", "numbers", "counts"] = "text"  # how the value is to be read
    name: str = ""  # of a column, a class or a feature
    label: str = ""  # of a value of that feature
    row: int = 0
    column: int = 0
    id: str = ""  # so that one which is sent again, after a reload, is not made twice

    @property
    def text(self) -> str:
        return str(self.value)

    @property
    def toml_value(self) -> Any:
        """The value as the file should hold it. What is no plain number stays text, for the library to read."""
        if isinstance(self.value, bool) or self.form == "text":
            return self.value
        pieces = [piece.strip() for piece in _BETWEEN_VALUES.split(self.value) if piece.strip()]
        match self.form:
            case "number":
                return _number(self.value.strip())
            case "list":
                return pieces
            case "numbers":
                return list(map(_number, pieces))
        pairs = (piece.partition("=") for piece in pieces)
        return {name.strip(): _number(count.strip() or "1") for name, _, count in pairs}


def _number(text: str) -> Decimal | int | str:
    if not _PLAIN_NUMBER.fullmatch(text):
        return text
    return Decimal(text) if "." in text else int(text)


@dataclass(frozen=True)
class EditTarget:
    """What an edit applies to."""

    key: KeyRef  # at the path `Edit.at`
    folder: Path  # that holds the problem's files
    phrases: AppPhrases  # for the names of new things
