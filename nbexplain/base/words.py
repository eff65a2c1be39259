"""The words that input may hold, such as "out of" or "total". They are listed under [words] in the language files.

Every built-in language counts at once, since students mix them. A user's own language counts too while its
`Vocabulary` is in use.
"""

import re
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import lru_cache, wraps
from typing import Any, ParamSpec, TypeVar

from nbexplain.base.phrases import Phrases, built_in

LETTER = r"[^\W\d_]"
# The tables of a language file that list what input may hold.
WORD_TABLES = ("words.", "heading_words.", "responses.", "decision.")
_LIST_NAMES = re.compile(r"(?<!\?P)<([a-z_,]+)>")  # in a template for `pattern`
LOOKALIKES = (
    dict.fromkeys("−–—‒―‐‑⁃˗➖", "-")
    | dict.fromkeys("´`‘’′ʼ", "'")
    | dict.fromkeys("º˚", "°")
    | dict.fromkeys("\0\ufe0e\ufe0f", "")
    | {"➕": "+", "\u2062": "*", "\u2064": "+"}  # the last two are an equation editor's invisible signs
)
_LOOKALIKE_TABLE = str.maketrans(LOOKALIKES)
_CACHED_RESULTS = 20_000  # for each function: enough for the distinct answers of a large class

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")
_user_lists: ContextVar[frozenset[tuple[str, str]]] = ContextVar("user_lists", default=frozenset())


@dataclass(frozen=True)
class Vocabulary:
    """The word lists of a user's own language files. `Vocabulary()` has none, and leaves the built-in words alone."""

    lists: frozenset[tuple[str, str]] = frozenset()  # each a key and its phrase: ("words.plus", "mais")

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Count these words within a `with` block, and in this thread only."""
        token = _user_lists.set(self.lists)
        try:
            yield
        finally:
            _user_lists.reset(token)


def cached_by_vocabulary(function: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    """`functools.cache` for a function that reads words: a result is reused only under the same vocabulary."""

    @lru_cache(maxsize=_CACHED_RESULTS)
    def cached(_lists: object, /, *arguments: Any, **keywords: Any) -> _Result:
        return function(*arguments, **keywords)

    @wraps(function)
    def lookup(*arguments: Any, **keywords: Any) -> _Result:
        return cached(_user_lists.get(), *arguments, **keywords)

    return lookup


def in_each_language(key: str) -> list[str]:
    """A phrase of WORD_TABLES, as each built-in language and then the vocabulary in use writes it."""
    user_phrases = sorted(phrase for user_key, phrase in _user_lists.get() if user_key == key)
    return [Phrases(code).phrase(key) for code in built_in()] + user_phrases


@cached_by_vocabulary
def entries(*lists: str) -> tuple[str, ...]:
    """The entries of these lists in every language, folded, and the longest first."""
    phrases = [phrase for name in lists for phrase in in_each_language(f"words.{name}")]
    distinct = {folded(entry) for phrase in phrases for entry in phrase.split("|")} - {""}
    return tuple(sorted(distinct, key=lambda entry: (-len(entry), entry)))


@cached_by_vocabulary
def any_of(*lists: str) -> str:
    """A pattern for any whole entry of these lists, in folded text. The longest entry wins.

    An entry such as "approx*" stands for every word that starts so.
    """
    choices = "|".join(re.sub(r"(?<=\w)\\\*$", "[a-z]*", re.escape(entry)) for entry in entries(*lists))
    return rf"(?:(?<!{LETTER})(?>(?:{choices})(?!{LETTER})))"


@cached_by_vocabulary
def pattern(template: str) -> re.Pattern[str]:
    """A regular expression in which <about> is any entry of that list, and <plus,minus> any of either."""
    return re.compile(pattern_source(template))


def pattern_source(template: str) -> str:
    """The text of the regular expression that `pattern` compiles."""
    return _LIST_NAMES.sub(lambda names: any_of(*names[1].split(",")), template)


def folded(text: str) -> str:
    """The text in lower case, without accents or invisible characters, and with one form of each sign and gap."""
    text = text.translate(_LOOKALIKE_TABLE)
    if not text.isascii():
        visible = "".join(character for character in text if unicodedata.category(character) != "Cf")
        text = "".join(map(_unaccented, unicodedata.normalize("NFKC", visible))).translate(_LOOKALIKE_TABLE)
    # A line break is kept, since it parts two numbers where a space may group the digits of one.
    return re.sub(r"\s+", lambda gap: "\n" if gap[0].strip(" ") else " ", text.lower().strip())


def _unaccented(character: str) -> str:
    base = unicodedata.normalize("NFD", character)[0]
    return base if base.isascii() and base.isalpha() else character
