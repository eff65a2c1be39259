"""Reading a formula in declared unknowns, such as 2^k/(2^k + n − 1), with the grammar of any other answer."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import combinations

from nbexplain.answers.grammar import LETTERS, ChainMember, Parser
from nbexplain.answers.spelling import levelled, spellings
from nbexplain.base import limits
from nbexplain.base.words import LETTER, folded
from nbexplain.exact.expr import Unknown

FUNCTIONS = ("sqrt", "frac", "exp", "log", "phi", "ln", "pi")
GREEK = {
    unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda"): letter for letter in "αβγδεζηθικλμνξρστχψω"
}
_ALSO_SPELLED = {"α": "alfa"}
_RAISED_LETTERS = "ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᴺᵅ"
_POWER = re.compile(rf"[⁻⁺⁰¹²³⁴-⁹]*[{_RAISED_LETTERS}][⁻⁺⁰¹²³⁴-⁹{_RAISED_LETTERS}]*")


def names_of(letter: str) -> set[str]:
    """The folded ways to type an unknown: α is also alpha."""
    own = GREEK.get(folded(letter), folded(letter))
    return {own, _ALSO_SPELLED.get(own, own), *(name for name, greek in GREEK.items() if greek == own)}


def formula_readings(
    typed: str, unknowns: Sequence[Unknown], *, odds: bool = False
) -> Iterator[tuple[ChainMember, ...]]:
    """Each way to read a chain of formulas, the likeliest first. What comes before them only names the answer."""
    if len(typed) > limits.ANSWER_CHARACTERS:
        return
    for lettered in _lettered(typed, unknowns):
        for text in spellings(lettered, measured=False, odds=odds):
            sides = [side.strip() for side in text.split("=") if side.strip()]
            doubts: set[str] = set()
            if first := _members(sides, unknowns, frozenset(), doubts):
                yield first
                choices = (frozenset(chosen) for size in (1, 2) for chosen in combinations(sorted(doubts), size))
                yield from filter(None, (_members(sides, unknowns, chosen, set()) for chosen in choices))


def _members(
    sides: list[str], unknowns: Sequence[Unknown], choices: frozenset[str], doubts: set[str]
) -> tuple[ChainMember, ...]:
    found: list[ChainMember] = []
    for at, side in enumerate(sides, 1):
        if not found and at < len(sides) and re.fullmatch(rf"[{LETTERS}](?: ?\([^()]*\))?", side):
            continue  # P(x) = …, where p and x are unknowns
        try:
            found.append(Parser(side, choices, doubts, unknowns).member())
        except ValueError:
            if found or re.search("[<>≤≥≠!]", side):
                return ()
    return tuple(found)


def _lettered(typed: str, unknowns: Sequence[Unknown]) -> list[str]:
    """With each unknown as its own sign. An x between two numbers is a product, and between brackets it may be."""
    text = folded(levelled(_POWER.sub(lambda raised: f"^({folded(raised[0])})", typed)))
    if set(text) & set(LETTERS):
        return []
    signs = {name: sign for one, sign in zip(unknowns, LETTERS, strict=False) for name in names_of(one.letter)}
    piece = "|".join(map(re.escape, sorted({*signs, *FUNCTIONS, "e"}, key=len, reverse=True)))

    def in_signs(word: re.Match[str]) -> str:
        """np is n·p, and a word with any other letter stays a word."""
        text = word[0].lstrip("\\")
        pieces = re.findall(rf"{piece}|[0-9]+", text)
        return "".join(signs.get(own, own) for own in pieces) if "".join(pieces) == text else word[0]

    text = re.sub(r"(?<=[0-9]) ?x ?(?=[0-9])", "*", re.sub(rf"(?<={LETTER})_\{{?([0-9]+)\}}?", r"\1", text))
    ways = dict.fromkeys([text, re.sub(r"(?<=[0-9)]) ?x ?(?=[0-9(])", "*", text)])
    return [re.sub(rf"\\?{LETTER}[^\W_]*", in_signs, way) for way in ways]
