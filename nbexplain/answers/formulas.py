"""Reads a formula in declared unknowns, such as 2^k/(2^k + n − 1), with the grammar of any other answer."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import partial

from nbexplain.answers import patterns
from nbexplain.answers.chains import sides_of
from nbexplain.answers.grammar import UNKNOWN_SIGNS, ChainMember, Doubts, Parser, Reading, each_reading
from nbexplain.answers.spelling import flat_text, spellings
from nbexplain.base import limits
from nbexplain.base.words import entries, folded, pattern
from nbexplain.exact.expr import Unknown

FUNCTIONS = ("sqrt", "frac", "exp", "log", "phi", "ln", "pi")
# The Greek letters that may be unknowns, by name. Unicode spells one of them "lamda".
GREEK = {
    unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda"): letter for letter in "αβγδεζηθικλμνξρστχψω"
}


def names_of(letter: str) -> set[str]:
    """The folded ways to type an unknown: α is also alpha."""
    symbol = GREEK.get(folded(letter), folded(letter))
    names = {symbol, *(name for name, greek in GREEK.items() if greek == symbol)}
    return names | set(entries("alpha")) if symbol == "α" else names


def formula_readings(typed: str, unknowns: Sequence[Unknown], *, odds: bool = False) -> Iterator[Reading]:
    """Each way to read a chain of formulas, the likeliest first. What comes before them only names the answer."""
    if len(typed) > limits.ANSWER_CHARACTERS:
        return
    for with_signs in _with_unknown_signs(typed, unknowns):
        for text in spellings(with_signs, measured=False, odds=odds):
            yield from each_reading(partial(_parse_chain, sides_of(text), unknowns))


def _parse_chain(sides: list[str], unknowns: Sequence[Unknown], doubts: Doubts) -> Reading:
    members: list[ChainMember] = []
    for number, side in enumerate(sides, 1):
        if not members and number < len(sides) and pattern(patterns.NAME_MADE_OF_UNKNOWNS).match(side):
            continue
        try:
            members.append(Parser(side, doubts, unknowns).member())
        except ValueError:
            if members or pattern(patterns.INEQUALITY).search(side):
                raise
    return tuple(members)


def _with_unknown_signs(typed: str, unknowns: Sequence[Unknown]) -> list[str]:
    """The text with each unknown as its own sign. There are two if an x between brackets may be a product."""
    text = flat_text(pattern(patterns.RAISED_UNKNOWN).sub(lambda raised: f"^({folded(raised[0])})", typed))
    if set(text) & set(UNKNOWN_SIGNS):
        return []
    signs = {
        name: sign for unknown, sign in zip(unknowns, UNKNOWN_SIGNS, strict=False) for name in names_of(unknown.letter)
    }
    names = sorted({*signs, *FUNCTIONS, "e"}, key=len, reverse=True)
    name_or_number = "|".join([*map(re.escape, names), "[0-9]+"])

    def as_signs(word: re.Match[str]) -> str:
        """np is n·p, and a word with any other letter stays a word."""
        letters = word[0].lstrip("\\")
        pieces = re.findall(name_or_number, letters)
        return "".join(signs.get(piece, piece) for piece in pieces) if "".join(pieces) == letters else word[0]

    text = pattern(patterns.SUBSCRIPT).sub(r"\1", text)
    text = pattern(patterns.X_BETWEEN_NUMBERS).sub("*", text)
    texts = dict.fromkeys([text, pattern(patterns.X_BETWEEN_BRACKETS).sub("*", text)])
    return [pattern(patterns.WORD).sub(as_signs, text) for text in texts]
