"""The words that answers may hold, from every built-in language at once: students mix them."""

import re
import unicodedata
from functools import cache

from nbexplain.base.phrases import Phrases, built_in

LETTER = r"[^\W\d_]"
_LOOKALIKES = str.maketrans(
    dict.fromkeys("−–—‒―‐‑⁃˗➖", "-")
    | dict.fromkeys("´`‘’′ʼ", "'")
    | dict.fromkeys("º˚", "°")
    | dict.fromkeys("\0\ufe0e\ufe0f", "")
    | {"➕": "+", "\u2062": "*", "\u2064": "+"}  # the last two are an equation editor's invisible signs
)


def folded(text: str) -> str:
    """In lower case, without accents or invisible characters, and with one form of each sign and of each gap."""
    text = text.translate(_LOOKALIKES)
    if not text.isascii():
        visible = "".join(c for c in text if unicodedata.category(c) != "Cf")
        text = "".join(map(_unaccented, unicodedata.normalize("NFKC", visible))).translate(_LOOKALIKES)
    # A line break is kept, since it parts two numbers where a space may group the digits of one.
    return re.sub(r"\s+", lambda gap: "\n" if gap[0].strip(" ") else " ", text.lower().strip())


def _unaccented(character: str) -> str:
    base = unicodedata.normalize("NFD", character)[0]
    return base if base.isascii() and base.isalpha() else character


@cache
def entries(*lists: str) -> tuple[str, ...]:
    """The entries of these lists in every language, folded, and the longest first."""
    distinct = {
        folded(entry)
        for code in built_in()
        for name in lists
        for entry in Phrases(code).phrase(f"words.{name}").split(" | ")
    }
    return tuple(sorted(distinct, key=lambda entry: (-len(entry), entry)))


@cache
def any_of(*lists: str) -> str:
    """A pattern for any whole entry of these lists, in folded text. The longest entry wins."""
    return rf"(?:(?<!{LETTER})(?>(?:{'|'.join(map(re.escape, entries(*lists)))})(?!{LETTER})))"


@cache
def pattern(template: str) -> re.Pattern[str]:
    """A regular expression in which <about> is any entry of that list, and <plus,minus> any of either."""
    return re.compile(re.sub(r"(?<!\?P)<([a-z_,]+)>", lambda lists: any_of(*lists[1].split(",")), template))
