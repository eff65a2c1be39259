"""Reads what a student types for a figure: a chain a = b ≈ c, perhaps after a name, which may mean several things."""

import re
from fractions import Fraction
from functools import partial

from nbexplain.answers import patterns
from nbexplain.answers.chains import chains_in
from nbexplain.answers.grammar import Doubts, Parser, Reading, each_reading
from nbexplain.answers.spelling import spellings
from nbexplain.base import limits
from nbexplain.base.words import cached_by_vocabulary, folded, pattern

LOGARITHMS = ("log", "logten", "logtwo")  # the grammar's words for what a bare "log" may mean, the natural one first

_DAY_AND_MONTH = re.compile(r"\d\d?[-/ ][^\W\d]{3}\.?")
_END_OF_RANGE = r"((?!0[0-9])[0-9]{1,20}(?:[.,][0-9]{1,20})?) ?%?"
_RANGE = re.compile(rf"(?:^|[=:~≈] ?|[^\W\d] ){_END_OF_RANGE} ?- ?{_END_OF_RANGE}(?: ?[^\W\d]*)?\.?$")
_ONE_MINUS = r"(?:^|[=:(] ?|[^\W\d] )(?:1(?:[.,]0+)?|100 ?%?) ?(?:-|<minus>)"


@cached_by_vocabulary
def readings(typed: str, *, measured: bool = False, odds: bool = False, log: str = "log") -> tuple[Reading, ...]:
    """Each way to read an answer, the likeliest first; none if it is unreadable.

    A `measured` figure may have a unit, and a % after it is first read as a unit.
    `log` is one of LOGARITHMS.
    """
    if len(typed) > limits.ANSWER_CHARACTERS or pattern(patterns.DATE).match(typed.strip()):
        return ()
    is_plain = pattern(patterns.NEEDS_NO_RESPELLING).match(typed)
    all_readings: list[Reading] = []
    for text in [typed] if is_plain else spellings(typed, measured=measured, odds=odds):
        for sides in chains_in(pattern(patterns.BARE_LOG).sub(log, text)):
            all_readings += each_reading(partial(_parse_chain, sides))
    return tuple(all_readings)


def _parse_chain(sides: list[str], doubts: Doubts) -> Reading:
    """One reading of a chain. In `2/9*100 = 22.2%`, the side before the percentage may be a percentage too."""
    last_percentage = max((position for position, side in enumerate(sides) if side.endswith("%")), default=0)
    return tuple(
        Parser(side, doubts).member(before_percent=position < last_percentage and "%" not in side)
        for position, side in enumerate(sides)
    )


def may_take_best_reading(typed: str) -> bool:
    """Whether an answer's readings differ only in what a % is, or in how much of a running chain they keep.

    A student who types such an answer is not hedging, so any of its readings may stand.
    """
    return is_running_chain(typed) or any("%" in text for text in spellings(typed, measured=False))


def is_running_chain(typed: str) -> bool:
    """Whether an answer goes on from its own result, as 2/9·4/9 = 0.099·9/14 = 0.063 does."""
    return any(len(chains_in(text)) > 1 for text in spellings(typed, measured=False))


def looks_like_date(typed: str) -> bool:
    """Whether an answer is a date, such as the 2026-09-02 or 2-Sep that a spreadsheet makes of 2/9."""
    return bool(pattern(patterns.DATE).match(typed.strip()) or _DAY_AND_MONTH.fullmatch(typed.strip()))


def looks_like_range(typed: str) -> bool:
    """Whether an answer is like 0.2-0.3, which would pass for a subtraction."""
    text = folded(typed[: limits.ANSWER_CHARACTERS])
    ends = _RANGE.search(text) if "-" in text else None
    if ends is None:
        return False
    low, high = (Fraction(end.replace(",", ".")) for end in ends.groups())
    return low < high


@cached_by_vocabulary
def looks_like_complement(typed: str) -> bool:
    """Whether an answer takes something from 1, as 1 − 0.36 and 1 − P(Yes) = 0.64 do."""
    if "1" not in typed or len(typed) > limits.ANSWER_CHARACTERS:
        return False
    return pattern(_ONE_MINUS).search(folded(typed)) is not None
