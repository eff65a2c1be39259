"""Numbers that are spelled out: "ninety-five", "50 thousand", "three quarters" or "zero point two"."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from sympy import Rational

from nbexplain.base.words import LETTER, cached_by_vocabulary, entries
from nbexplain.exams.text.wording import any_word

_DIGITS = r"(?<![\w.,])\d{1,3}(?:[.,]\d{1,2})?"


class SpelledNumber(NamedTuple):
    start: int
    end: int
    value: Rational


def spelled_numbers(text: str) -> Iterator[SpelledNumber]:
    """Those of a folded text, each with all of its words."""
    for match in _spelled_number().finditer(text):
        value = _cardinal(match["count"] or "")
        if match["half"]:
            value /= 2
        elif match["denominator"]:
            value /= _values("denominators")[match["denominator"]]
        elif match["and_a_half"]:
            value += Rational(1, 2)
        elif match["decimals"]:
            decimals = "".join(str(_cardinal(group)) for group in re.findall(_below_100(), match["decimals"]))
            value += Rational(int(decimals), 10 ** len(decimals))
        yield SpelledNumber(*match.span(), value)


def _cardinal(words: str) -> Rational:
    """The value of "two hundred and five thousand". It is 1 if there is only an article, as in "a third"."""
    values = _values("numbers")
    terms = re.findall(rf"{_DIGITS}|{_either(values)}", words)
    thousands = rest = Rational(0)
    for term in terms:
        value = Rational(values.get(term, term.replace(",", ".")))
        if value >= 1000:
            thousands, rest = thousands + (rest or 1) * value, Rational(0)
        elif value == 100:
            rest = (rest or 1) * value
        else:
            rest += value
    return thousands + rest if terms else Rational(1)


@cached_by_vocabulary
def _values(name: str) -> dict[str, int]:
    """The value of each word of a list whose entries are like "4=quarter,quarters"."""
    pairs = (entry.partition("=") for entry in entries(f"text_{name}"))
    return {word.strip(): int(value) for value, _, words in pairs if value.isdecimal() for word in words.split(",")}


def _either(words: Iterable[str]) -> str:
    longest_first = sorted(words, key=len, reverse=True)
    return rf"(?<!{LETTER})(?:{'|'.join(map(re.escape, longest_first))})(?!{LETTER})"


def _words_between(least: int, most: int) -> str:
    return _either(word for word, value in _values("numbers").items() if least <= value <= most)


def _joint() -> str:
    return rf"(?: +{any_word('and')} +| +|-)"


def _below_100() -> str:
    return rf"(?:{_words_between(20, 90)}{_joint()}{_words_between(1, 9)}|{_words_between(0, 99)})"


@cached_by_vocabulary
def _spelled_number() -> re.Pattern[str]:
    small, large, denominator = _below_100(), _words_between(100, 10**12), _either(_values("denominators"))
    multiplier = rf"(?:{small}|{_DIGITS}|{any_word('articles')})"
    large_number = rf"(?:{multiplier}[ -])?{large}(?:{_joint()}(?:{small} )?{large})*(?:{_joint()}{small})?"
    return re.compile(
        rf"(?P<count>{large_number}|{small}|{multiplier}(?=[ -]{denominator}| {any_word('and_a_half')}))"
        rf"(?:[ -](?P<denominator>{denominator})"
        rf"| (?P<and_a_half>{any_word('and_a_half')})"
        rf"| {any_word('decimal_point')}(?P<decimals>(?: {small})+))?"
        rf"|(?P<half>{any_word('half')})"
    )
