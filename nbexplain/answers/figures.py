"""What a student types for a figure: a chain a = b ≈ c, perhaps after a name, which may read in several ways."""

import re
from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations

from nbexplain.answers.grammar import ChainMember, Parser, TypedNumber
from nbexplain.answers.running_chains import continued
from nbexplain.answers.spelling import spellings
from nbexplain.base import limits
from nbexplain.base.words import LETTER, cached_by_vocabulary, folded, pattern

__all__ = [
    "LOGARITHMS",
    "ChainMember",
    "Reading",
    "TypedNumber",
    "is_running_chain",
    "looks_like_complement",
    "looks_like_date",
    "looks_like_range",
    "means_one_thing",
    "readings",
]

Reading = tuple[ChainMember, ...]
LOGARITHMS = ("log", "logten", "logtwo")  # the grammar's words for what a bare "log" may mean, the natural one first

_FIGURE = r"[0-9]++[.,/][0-9]++"
_PLAIN = re.compile(rf"-?[0-9]+|-?{_FIGURE}(?: ?[*=] ?{_FIGURE})*")  # needs no respelling
_DATE = re.compile(
    r"\d{4}([-/])\d\d?\1\d\d?([ T].*)?|\d\d?([-/])\d\d?\3(19|20)\d\d( .*)?|[0-3]?\d([-/])[0-3]?\d\6[2-9]\d"
)
_DAY_AND_MONTH = re.compile(r"\d\d?[-/ ][^\W\d]{3}\.?")
_END_OF_RANGE = r"((?!0[0-9])[0-9]{1,20}(?:[.,][0-9]{1,20})?) ?%?"
_RANGE = re.compile(rf"(?:^|[=:~≈] ?|[^\W\d] ){_END_OF_RANGE} ?- ?{_END_OF_RANGE}(?: ?[^\W\d]*)?\.?$")
_FUNCTION = re.compile(r"sqrt|exp|frac|ln|log(?:ten|two)?|phi|pi|e")
_ARGUMENTS = re.compile(rf"(?<={LETTER})(?<!sqrt)(?<!exp)(?<!frac)(?<!phi)[0-9_]{{0,3}}\s?\((?:[^()]|\([^()]*+\))*+\)")
_BARE_LOG = re.compile("log(?!ten|two)")
_ODDS_SYMBOL = re.compile(rf"\bo(?=\({LETTER})")  # O(Sí | X), where it is not the Spanish "or"


def looks_like_date(typed: str) -> bool:
    """A spreadsheet turns 2/9 into one, and 2026-09-02 would pass for a subtraction."""
    return any(date.fullmatch(typed.strip()) for date in (_DATE, _DAY_AND_MONTH))


def looks_like_range(typed: str) -> bool:
    """0.2-0.3 would pass for a subtraction."""
    found = "-" in (text := folded(typed[: limits.ANSWER_CHARACTERS])) and _RANGE.search(text)
    if not found:
        return False
    low, high = (Fraction(end.replace(",", ".")) for end in found.groups())
    return low < high


@cached_by_vocabulary
def looks_like_complement(typed: str) -> bool:
    """1 − 0.36, and also 1 − P(Sí) = 0.64, whose first side is no arithmetic."""
    if "1" not in typed or len(typed) > limits.ANSWER_CHARACTERS:
        return False
    return pattern(r"(?:^|[=:(] ?|[^\W\d] )(?:1(?:[.,]0+)?|100 ?%?) ?(?:-|<minus>)").search(folded(typed)) is not None


def means_one_thing(typed: str) -> bool:
    """Whether its readings differ only in what a % is, or in how much of a running chain they keep.

    A student who types one of these is not hedging, so any of its readings may stand.
    """
    return is_running_chain(typed) or any("%" in text for text in spellings(typed, measured=False))


def is_running_chain(typed: str) -> bool:
    """Whether it goes on from a result, as 2/9·4/9 = 0.099·9/14 = 0.063 does."""
    return any(len(_chains(text)) > 1 for text in spellings(typed, measured=False))


@cached_by_vocabulary
def readings(typed: str, *, measured: bool = False, odds: bool = False, log: str = "log") -> tuple[Reading, ...]:
    """Each way to read an answer, the likeliest first; none if it is unreadable.

    A `measured` figure may have a unit, and its % is first taken for one. `log` is one of LOGARITHMS.
    """
    if len(typed) > limits.ANSWER_CHARACTERS or _DATE.fullmatch(typed.strip()):
        return ()
    texts = [typed] if _PLAIN.fullmatch(typed) else spellings(typed, measured=measured, odds=odds)
    chains = (sides for text in texts for sides in _chains(_BARE_LOG.sub(log, text)))
    return tuple(reading for sides in chains for reading in _readings(sides))


def _chains(text: str) -> list[list[str]]:
    """The sides that are arithmetic, provided that what comes before them only names the answer."""
    sides = [side.strip() for side in text.split("=") if side.strip()]
    if len(sides) <= 1:
        return [sides] if sides else []
    start = len(sides)
    while start and _is_arithmetic(sides[start - 1]):
        start -= 1
    if start == len(sides) or (start and not _is_name("=".join(sides[:start]))):
        return []
    return [*continued(sides[start:]), sides[start:]]


def _readings(sides: list[str]) -> Iterator[Reading]:
    doubts: set[str] = set()
    if not (first := _members(sides, frozenset(), doubts)):
        return
    yield first
    for count in (1, 2):
        for choices in combinations(sorted(doubts), count):
            if other := _members(sides, frozenset(choices), set()):
                yield other


def _members(sides: list[str], choices: frozenset[str], doubts: set[str]) -> Reading:
    last_percent = max((at for at, side in enumerate(sides) if side.endswith("%")), default=0)
    try:
        return tuple(
            Parser(side, choices, doubts).member(before_percent=at < last_percent and "%" not in side)
            for at, side in enumerate(sides)
        )
    except ValueError:
        return ()


def _is_arithmetic(side: str) -> bool:
    return bool(_members([side], frozenset(), set()))


def _is_name(text: str) -> bool:
    """Such as P(Clima = Soleado | Sí), σ² or 1 - p: nothing that could be another answer, a bound or a denial."""
    outside = _ARGUMENTS.sub("", _ODDS_SYMBOL.sub("odds", text))
    if pattern(r"[<>≤≥≠]|!\s?(?:=|$)|<hedges,denials,bounds>").search(outside):
        return False
    return all(_is_wording(side) or _is_formula(side) for side in outside.split("="))


def _is_wording(side: str) -> bool:
    starts_with_letter = re.match(r"[\s(\\¿]*+(?!sqrt|exp(?![a-z])|frac|phi)[^\W\d]", side)
    return bool(starts_with_letter) and not re.search(r"(?<![\w.])[0-9]*+[.,][0-9]", side)


def _is_formula(side: str) -> bool:
    """Whether it has symbols, and would be arithmetic with numbers in their place."""

    def filled(symbol: re.Match[str]) -> str:
        if _FUNCTION.fullmatch(symbol[0]):
            return symbol[0]
        # Only a letter that touches its neighbour multiplies it: 2σ does, and "2 y" does not.
        return "1" if side[: symbol.start()].endswith(" ") else "(1)"

    arithmetic = re.sub(rf"sqrt|\\?(?:(?!sqrt){LETTER})+(?:_\w+)?", filled, side)
    return arithmetic != side and _is_arithmetic(arithmetic)
