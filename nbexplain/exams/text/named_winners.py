"""Whether a text says which class wins. That would be wrong in the variants where another class does."""

import re
from collections.abc import Iterable

from nbexplain.base.words import folded, pattern
from nbexplain.exams.text.passages import Passage
from nbexplain.exams.text.wording import any_word, listed_words, surely_names

_MARKUP = re.compile(r"""[*`"“”«»${}]|\\(?:text|math)[a-z]*|(?<![^\W_])_|_(?![^\W_])""")


def names_winner(passage: Passage, winner: str, options: Iterable[str]) -> bool:
    """`options` are all the classes, or all the decisions. To offer them, as in "Yes or No", names no winner."""
    option = "(?:" + "|".join(map(re.escape, options)) + ")"
    separator = rf"(?:,? {any_word('or', 'and')} (?:{any_word('articles')} )?|, |/)"
    offer = re.compile(rf"(?i)(?<!\w){option}(?:{separator}{option})+(?!\w)")
    sentences = [offer.sub("§", _MARKUP.sub("", sentence)).strip() for sentence in passage.sentences]
    if passage.key == "answer" and re.match(rf"\W*(?:\w+ ?[=:] ?)?{_clause_ending_in(winner)}", folded(sentences[0])):
        return True
    return any(_announces(sentence, winner, is_answer=passage.key == "answer") for sentence in sentences)


def _announces(sentence: str, winner: str, *, is_answer: bool) -> bool:
    """A model answer or a "Show that" is a claim. Other text may only set a task, so it must be more explicit."""
    plain = folded(sentence).replace("\n", " ")
    is_claim = is_answer or listed_words(plain, "claims")
    if not is_claim and (plain.endswith("?") or listed_words(plain, "conditions")):
        return False
    verb, ending = any_word("predicts"), _clause_ending_in(winner)
    if re.search(rf"(?<!\w){re.escape(folded(winner))} {any_word('wins')}", plain):
        return True
    if not is_claim:
        without_tasks = pattern(rf"(?:\A|{any_word('before_tasks')} ){verb}").sub("", plain)
        return bool(re.search(rf"{verb}(?:(?!{any_word('and')})[^.,;]){{0,30}}?{ending}", without_tasks))
    if re.search(rf"(?:{verb}[^.,;]{{0,30}}?|{any_word('is')} (?:{any_word('articles')} )?){ending}", plain):
        return True
    return surely_names(sentence, winner) and bool(listed_words(plain, "predicts", "wins", "outcomes"))


def _clause_ending_in(label: str) -> str:
    return rf"(?<!\w){re.escape(folded(label))}(?= ?(?:[.,;:!?()]|\Z)| - | {any_word('reasons', 'and')})"
