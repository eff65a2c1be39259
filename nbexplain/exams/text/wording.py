"""Finding listed words, and a problem's labels, in a lecturer's text.

The lists are those under [words] in exams.toml. Their names there start with `text_`, which is left out here.
"""

import re

from nbexplain.base.words import any_of, folded, pattern

_SHORTEST_INFLECTED = 4  # letters of a label that may be written with another ending
_LONGEST_ENDING = 3
_APOSTROPHES = "’´′"


def any_word(*lists: str) -> str:
    """A pattern for any entry of these lists, in folded text."""
    return any_of(*(f"text_{name}" for name in lists))


def is_listed(word: str, *lists: str) -> bool:
    return bool(pattern(any_word(*lists)).fullmatch(folded(word)))


def listed_words(text: str, *lists: str) -> list[str]:
    """The entries of these lists that the text has."""
    return pattern(any_word(*lists)).findall(_one_line(text))


def starts_with(text: str, *lists: str) -> bool:
    """Whether the first word, after any markup, is in one of the lists."""
    return bool(pattern(rf"(?:[\s*_$`~{{}}¿-]|\\[,; ]|\\(?:text|mathrm))*{any_word(*lists)}").match(_one_line(text)))


def ends_with(text: str, *lists: str) -> bool:
    """Whether the last word is in one of the lists. Markup, and a colon or an equals sign, may follow it."""
    return bool(pattern(rf"{any_word(*lists)}(?:[\s*_$`:=~#{{}}≈]|\\approx)*\Z").search(_one_line(text)))


def folded_in_place(text: str) -> str:
    """The text in small letters and without accents, with every character still at its position."""

    def fold(character: str) -> str:
        plain = folded(character) if character.isalpha() or character in _APOSTROPHES else character
        return plain if len(plain) == 1 else character

    # A line break between digits is kept, because a space there may group the digits of one number.
    return re.sub(r"(?<!\d)\n|\n(?!\d)", " ", "".join(map(fold, text)))


def may_name(text: str, label: str, *, is_exact: bool = False) -> bool:
    """Whether the text has a label, in any case. Unless `is_exact`, "rainy" names Rain, and "soleada" names Soleado."""
    if len(label) == 1:  # the class A is not the word "a"
        return _has_word(text, re.escape(label))
    word, ending = _one_line(label).replace("_", " "), ""
    if len(word) >= _SHORTEST_INFLECTED and not is_exact:
        word, ending = re.sub(r"[aeo]?s?$", "", word), rf"[a-z]{{0,{_LONGEST_ENDING}}}"
    text = _one_line(text).replace("_", " ")
    return bool(word) and word in text and _has_word(text, re.escape(word) + ending)


def surely_names(sentence: str, label: str) -> bool:
    """Like `may_name`, but a label that is also an everyday word, such as A or No, must stand out as a label."""
    if not is_listed(label, "articles", "yes_or_no"):
        return may_name(sentence, label)
    after_first_word = re.sub(r"\A\s*\w+ (?=[a-z])", "", sentence)
    return _has_word(after_first_word, re.escape(label))


def _has_word(text: str, word_pattern: str) -> bool:
    return bool(re.search(rf"(?<![^\W_]){word_pattern}(?![^\W_])", text))


def _one_line(text: str) -> str:
    return folded(text).replace("\n", " ")
