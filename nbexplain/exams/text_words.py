"""The words by which a lecturer's text is understood. They are under [exam_words] in each language's file."""

import re
from functools import cache

from nbexplain.base.phrases import Phrases, built_in
from nbexplain.tables.labels import unaccented

_SHORTEST_INFLECTED = 4  # letters of a label that may be written with another ending
_LONGEST_ENDING = 3


def word_lists(key: str) -> list[list[str]]:
    """One for each language, since a text need not be in the language of its problem."""
    return [Phrases(code).phrase(f"exam_words.{key}").split(", ") for code in built_in()]


@cache
def any_word(key: str) -> str:
    """A regular expression for the words of a list, the longest first."""
    words = sorted({word for words in word_lists(key) for word in words}, key=lambda word: (-len(word), word))
    return "(?:" + "|".join(re.escape(word).replace(r"\ ", r"\s+") for word in words) + ")"


def ends_with(text: str, key: str) -> bool:
    """Whether the last word is of a list. Markup, and a colon or an equals sign, may follow it."""
    return bool(re.search(rf"(?i)(?:(?<!\w)|(?=\W)){any_word(key)}(?:[\s*_$`:=~#{{}}]|\\approx|≈)*\Z", text))


def starts_with(text: str, key: str) -> bool:
    return bool(re.match(rf"(?i)[\s*_$`~}}-]*{any_word(key)}(?!\w)", text))


def names(text: str, label: str, *, is_exact: bool = False) -> bool:
    """Whether a text has a label, in any case. Unless `is_exact`, "rainy" names Rain, and "soleada" names Soleado."""
    if len(label) == 1:  # the class A is not the word "a"
        return bool(re.search(rf"(?<![^\W_]){re.escape(label)}(?![^\W_])", text))
    word = unaccented(label).replace("_", " ")
    pattern = re.escape(word)
    if len(word) >= _SHORTEST_INFLECTED and not is_exact:
        pattern = re.escape(re.sub(r"[aeo]?s?$", "", word)) + rf"[a-z]{{0,{_LONGEST_ENDING}}}"
    return bool(word and re.search(rf"(?<!\w){pattern}(?!\w)", unaccented(text).replace("_", " ")))
