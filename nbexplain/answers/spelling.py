"""Rewrites the many spellings of an answer in the few signs that the grammar knows, by the rules of spelling.

Text that no rule knows is left as it is, and so the grammar refuses it.
"""

import re

from nbexplain.answers.spelling_rules import BEFORE_FOLDING, STAGES, Condition, SpellingRule, Stage
from nbexplain.base import limits
from nbexplain.base.words import LETTER, cached_by_vocabulary, folded, pattern

_MOST_SPELLINGS = 8
_LONGEST_FOLDED = 2 * limits.ANSWER_CHARACTERS  # one character may unfold into many


def spellings(typed: str, *, measured: bool, odds: bool = False) -> list[str]:
    """Each plain text that an answer may stand for, the likeliest first.

    A `measured` figure may have a unit. In `odds`, 7:5 is a quotient.
    """
    texts = [flat_text(typed)]
    if len(texts[0]) > _LONGEST_FOLDED:
        return []
    for stage in STAGES:
        if _holds(stage.condition, texts[0], measured=measured, odds=odds):
            for rule, spelling in _compiled(stage):
                if any(map(spelling.search, texts)):
                    texts = _rewritten(texts, rule, spelling)
    return texts


def flat_text(typed: str) -> str:
    """The text folded, once it says what its raised digits and one-character fractions mean: x² is x^(2)."""
    if not typed.isascii():
        for rule in BEFORE_FOLDING:
            typed = pattern(rule.pattern).sub(rule.meaning, typed)
    return folded(typed)


def _holds(condition: Condition, text: str, *, measured: bool, odds: bool) -> bool:
    if condition == "has_letters":
        return re.search(LETTER, text) is not None
    return {"always": True, "odds": odds, "measured": measured, "unmeasured": not measured}[condition]


@cached_by_vocabulary
def _compiled(stage: Stage) -> list[tuple[SpellingRule, re.Pattern[str]]]:
    return [(rule, pattern(rule.pattern)) for rule in stage.rules]


def _rewritten(texts: list[str], rule: SpellingRule, spelling: re.Pattern[str]) -> list[str]:
    rewritten = (spelling.sub(meaning, text) for text in texts for meaning in rule.meanings)
    distinct = dict.fromkeys(re.sub(r"\s\s+", " ", text).strip() for text in rewritten)
    return list(distinct)[:_MOST_SPELLINGS]
