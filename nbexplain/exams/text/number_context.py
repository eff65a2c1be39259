"""What the words round a number say about it: whether it is about the problem, or about something else."""

import re
from collections.abc import Collection
from functools import cached_property

from sympy import Rational

from nbexplain.base.words import folded, pattern
from nbexplain.exams.settings import USUAL_DIGITS
from nbexplain.exams.text.passages import Passage
from nbexplain.exams.text.wording import any_word, ends_with, listed_words, may_name, starts_with, surely_names
from nbexplain.exams.text.written_numbers import WrittenDecimal, WrittenNumber, WrittenRatio

HALF = Rational(1, 2)
LARGE = 10  # a whole number below this might be anything
_REACH = 250  # characters of a sentence that are read on each side; a table in the text is one long sentence
_VERY_SMALL = Rational(1, 1000)
_LAST_DAY_OF_A_MONTH = 31
_PROBABILITY_SIGN = re.compile(r"(?i)(?<![^\W_])pr?\}?\s*(?:\\left)?[(\[=]")
_INDEX_OR_POWER = re.compile(r"(?:\^|[^\W_]_)[{(]?-?\Z")
_GREEK_FACTOR = re.compile(r"[σπμ]|\\(?:sigma|pi|mu)")


class NumberContext:
    """A number in its sentence. `labels` are the problem's classes, features and values."""

    def __init__(self, passage: Passage, number: WrittenNumber, labels: Collection[str]) -> None:
        self.passage = passage
        self.number = number
        self.labels = labels
        start, end = passage.sentence_span(number.start)
        start, end = max(start, number.start - _REACH), min(end, number.end + _REACH)
        self.sentence = passage.readable[start:end]
        self.before = passage.readable[start : number.start]
        self.after = passage.readable[number.end : end]

    def names(self, label: str) -> bool:
        return may_name(self.sentence, label)

    def introduces(self, role: str) -> bool:
        """Whether the number is given as a mean, an sd or a variance, as in "a mean of 5" or "σ = 2"."""
        if role not in ("mean", "sd", "variance"):
            return False
        without_subscript = re.sub(r"_(?:\w+|\{[^=]*\})", "", self.before)
        return ends_with(pattern(rf"\s{any_word('of', 'is')}\Z").sub("", folded(without_subscript)), role)

    @property
    def has_unit(self) -> bool:
        return starts_with(self.after, "units")

    @property
    def counts_points_or_time(self) -> bool:
        return starts_with(self.after, "points_and_time")

    @property
    def is_about_something_else(self) -> bool:
        """Whether it surely is, as in "Question 2", "α = 1", "3 digits", "(5 points)" or "A late paper loses 10%"."""
        before, value = self.before, self.number.value
        is_allowance = before.endswith(("(", "[")) or ends_with(before, "allowances")
        return bool(
            ends_with(before, "before_other_numbers")
            or self._is_numbering
            or (starts_with(self.after, "after_other_numbers") and not self._is_large_and_whole)
            or (is_allowance and self.counts_points_or_time)
            or (value == HALF and ends_with(before, "bounds"))
            or _INDEX_OR_POWER.search(before)
            or (abs(value) < LARGE and _GREEK_FACTOR.match(self.after))
            or (self._is_in_instruction and not (self.is_about_the_problem or self._is_unmistakable))
        )

    @cached_property
    def is_about_the_problem(self) -> bool:
        """Whether anything in the sentence says so: a label, a word such as "probability", or "5% of"."""
        return bool(
            self.passage.key == "answer"
            or _PROBABILITY_SIGN.search(self.sentence)
            or listed_words(self.sentence, "subject", "mean", "variance")
            or (isinstance(self.number, WrittenRatio) and listed_words(self.number.link, "per"))
            or starts_with(self.after, "of", "is", "after_shares", "units")
            or any(surely_names(self.sentence, label) for label in self.labels)
        )

    @property
    def may_be_another_number(self) -> bool:
        """Whether some word suggests an instruction, a threshold or a reference."""
        return bool(
            self._is_in_instruction
            or listed_words(self._up_to_end_of_clause, "coursework")
            or starts_with(self.sentence, "requests")
            or ends_with(self.before, "bounds", "allowances")
            or (self._may_be_date and ends_with(self.before, "before_dates") and not starts_with(self.after, "of"))
            or (ends_with(self.before, "numbered_things") and not self._is_percentage)
            or starts_with(self.after, "after_other_numbers", "points_and_time")
        )

    @property
    def allows_rewriting(self) -> bool:
        return (self._is_unmistakable or self.is_about_the_problem) and not self.may_be_another_number

    @property
    def _is_unmistakable(self) -> bool:
        """Whether no instruction or date would have such a number."""
        number = self.number
        if isinstance(number, WrittenRatio):
            return bool(number.bottom.value > LARGE) and not self._may_be_date
        is_round = number.is_whole and number.value % 10 == 0
        return bool(
            0 < number.value < _VERY_SMALL or (number.digits.significant_digits >= USUAL_DIGITS and not is_round)
        )

    @property
    def _may_be_date(self) -> bool:
        number = self.number
        return isinstance(number, WrittenRatio) and number.link == "/" and max(number.terms) <= _LAST_DAY_OF_A_MONTH

    @property
    def _is_numbering(self) -> bool:
        """Whether it numbers something, as in "Sheet 1 of 5" or "in step 2". In "on a sunny day 2/9" it may not."""
        if self._is_percentage or self.before.rstrip().endswith((":", "=")):
            return False
        is_capitalised = re.search(r"\b[A-Z]\w+\W*\Z", self.before)
        return ends_with(self.before, "numbered_things") and bool(is_capitalised or 1 <= self.number.value < LARGE)

    @cached_property
    def _is_in_instruction(self) -> bool:
        words = listed_words(self._up_to_end_of_clause, "instructions")
        return bool(words and set(words) - set(map(folded, self.labels)))

    @property
    def _up_to_end_of_clause(self) -> str:
        return self.before + " " + re.split(r"[,;]\s", self.after)[0]

    @property
    def _is_percentage(self) -> bool:
        return isinstance(self.number, WrittenDecimal) and self.number.is_percentage

    @property
    def _is_large_and_whole(self) -> bool:
        return isinstance(self.number, WrittenDecimal) and self.number.is_whole and bool(self.number.value >= LARGE)
