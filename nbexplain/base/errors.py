"""What nbexplain tells a user about their input: an error that stops the work, or a note that does not.

Each is a key of the language files with its details. Whoever shows it chooses the language.
"""

import re
import unicodedata
import warnings
from collections.abc import Iterable
from difflib import get_close_matches
from itertools import islice
from typing import Any, TypeAlias

from nbexplain.base.phrases import Phrases

_PLACEHOLDER = re.compile(r"\{(\w+)\}")


class Phrase:
    """Words that are yet to be put into a language. A detail may be another phrase, or a place."""

    table = ""  # of the language files, that its key is in

    def __init__(self, key: str, /, **details: Any) -> None:
        self.key = key
        self.details = details

    def __str__(self) -> str:
        return told(self, Phrases())


class Note(Phrase):
    table = "note."


Place: TypeAlias = "str | Phrase | tuple[Place, ...]"  # from the outside in: a file, a table of it, a key


class InputError(ValueError):
    """Input that cannot be used. The message gives the place, the cause and the remedy."""

    place: Place = ""
    cause: Phrase | None = None  # None if it was raised with a text of its own

    @property
    def key(self) -> str | None:
        return self.cause.key.removeprefix("error.") if self.cause else None

    def told(self, language: str | Phrases = "en") -> str:
        """The message in a language: "en" or "es"."""
        if self.cause is None:
            return str(self)
        phrases = Phrases(language) if isinstance(language, str) else language
        return ": ".join(told(part, phrases) for part in (self.place, self.cause) if part)


class InputWarning(UserWarning):
    """A setting that has no effect, or a result that will not look as it should."""

    note: Note


def fault(place: Place, key: str, /, **details: Any) -> InputError:
    """The error that `key` words under [error]."""
    return placed(place, Phrase(f"error.{key}", **details))


def placed(place: Place, cause: Phrase, kind: type[InputError] = InputError) -> InputError:
    error = kind()
    error.place, error.cause = place, cause
    error.args = (error.told(),)
    return error


def require(condition: object, place: Place, key: str, /, **details: Any) -> None:
    if not condition:
        raise fault(place, key, **details)


def unknown_name(place: Place, what: str, typed: str, known: Iterable[str], advice: Phrase | None = None) -> InputError:
    """A name that is none of the `known` ones. `what` is a key under [noun]."""
    names = list(known)
    return fault(
        place,
        "unknown",
        what=Phrase(f"noun.{what}"),
        typed=clipped(typed),
        suggestion=suggestion(typed, names),
        known=listing(names, 30),
        advice=sentence(advice),
    )


def warn(note: Note) -> None:
    warning = InputWarning(str(note))
    warning.note = note
    warnings.warn(warning, stacklevel=3)


def told(words: object, phrases: Phrases) -> str:
    if isinstance(words, tuple):
        return ", ".join(told(part, phrases) for part in words if part)
    if isinstance(words, InputError):
        return words.told(phrases)
    if not isinstance(words, Phrase):
        return str(words)
    details = words.details
    phrase = phrases.phrase(words.table + words.key, details.get("count"))
    return _PLACEHOLDER.sub(lambda name: told(details.get(name[1], name[0]), phrases), phrase)


def line_of(source: Place, number: int, unit: str = "line") -> Place:
    """`unit` is line or row."""
    return source, Phrase(f"place.{unit}", number=number)


def sentence(phrase: Phrase | None) -> Phrase | str:
    """One that may or may not follow another, with the space before it."""
    return Phrase("then", sentence=phrase) if phrase else ""


def suggestion(typed: str, known: Iterable[str]) -> Phrase | str:
    """A sentence that offers the nearest known name, with a space before it; empty if none is near."""
    spellings = {bare(name): name for name in islice(known, 5000)}
    nearest = get_close_matches(bare(typed[:200]), spellings, n=1)
    return sentence(Phrase("advice.did_you_mean", name=spellings[nearest[0]]) if nearest else None)


def bare(text: str) -> str:
    """Without letter case or accents."""
    return "".join(c for c in unicodedata.normalize("NFD", text.casefold()) if not unicodedata.combining(c))


def clipped(text: str, most: int = 60) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def listing(names: Iterable[object], most: int = 12) -> str:
    shown = [clipped(str(name)) for name in islice(names, most + 1)]
    return ", ".join([*shown[:most], "…"] if len(shown) > most else shown)
