"""What nbexplain tells a user about their input: an error that stops the work, or a note that does not."""

from collections.abc import Iterable
from difflib import get_close_matches
from itertools import islice


class InputError(ValueError):
    """Input that cannot be used. The message gives the place, the cause and the remedy."""


class Note:
    """A remark, worded later by the `[note]` table of a language file."""

    def __init__(self, key: str, **details: object) -> None:
        self.key = key
        self.details = details


def clipped(text: str, most: int = 60) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def listing(names: Iterable[object], most: int = 12) -> str:
    shown = [clipped(str(name)) for name in islice(names, most + 1)]
    return ", ".join(shown[:most] + ["…"] * (len(shown) > most))


def suggestion(typed: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known name, with a space before it; empty if none is near."""
    spellings = {name.casefold(): name for name in islice(known, 5000)}
    nearest = get_close_matches(typed.casefold()[:200], spellings, n=1)
    return f' Did you mean "{spellings[nearest[0]]}"?' if nearest else ""


def unknown(what: str, typed: str, known: Iterable[str]) -> str:
    names = list(known)
    return f'there is no {what} "{clipped(typed)}".{suggestion(typed, names)} Choose from: {listing(names, 30)}.'
