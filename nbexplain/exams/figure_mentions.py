"""Which of a problem's figures each number in its text may mean, and how sure that is."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from sympy import Rational

from nbexplain.exact.closed import fraction
from nbexplain.exact.expr import number
from nbexplain.exact.order import compare
from nbexplain.exams.passages import Passage
from nbexplain.exams.problem_figures import FigureKey, ProblemFigure
from nbexplain.exams.settings import USUAL_DIGITS
from nbexplain.exams.text_words import any_word, ends_with, names, starts_with
from nbexplain.exams.written_numbers import (
    TextEdit,
    WrittenDecimal,
    WrittenNumber,
    WrittenRatio,
    fractions_without_digits,
    numbers_in,
    terms_of,
)

_HALF = Rational(1, 2)
_SMALL, _TINY = 10, 5  # a whole number below the first might be anything, and below the second it usually is
_CONTEXT = 80  # characters that are read on each side of a number
_ODDS = ("odds", "prior_odds", "bayes_factor")


class Certainty(Enum):
    UNRELATED = 0
    DOUBTFUL = 1
    CERTAIN = 2


class PossibleFigure(NamedTuple):
    """A figure that a number may stand for."""

    key: FigureKey
    quantity: ProblemFigure
    written: WrittenNumber | None  # None for "half" or ¼
    certainty: Certainty

    def edits(self, new: ProblemFigure | None, decimal_sign: str) -> tuple[TextEdit, ...] | None:
        """What makes the number that of a variant. None if its notation cannot."""
        old, written = self.quantity, self.written
        if new is None:
            return None
        if isinstance(written, WrittenRatio) and old.terms == written.terms and new.terms:
            return tuple(written.edits(*new.terms))
        if compare(old.value, new.value) == 0:
            return ()
        if isinstance(written, WrittenDecimal):
            return tuple(written.edits(new.value, decimal_sign, was_exact=fraction(old.value) == written.value))
        value = fraction(new.value)
        return tuple(written.edits(Rational(value.p), Rational(value.q))) if written and value is not None else None


class FigureMention(NamedTuple):
    start: int
    end: int
    meanings: list[PossibleFigure]


def figure_mentions(passage: Passage, quantities: Mapping[FigureKey, ProblemFigure]) -> Iterator[FigureMention]:
    for readings in numbers_in(passage.readable):
        first = readings[0]
        context = _NearbyWords(passage, first.start, first.end)
        if context.is_about_something_else(first):
            continue
        if meanings := context.meanings(readings, quantities):
            yield FigureMention(first.start, first.end, meanings)
        elif isinstance(first, WrittenRatio):
            for term in terms_of(first):
                if meanings := _NearbyWords(passage, term.start, term.end).meanings([term], quantities):
                    yield FigureMention(term.start, term.end, meanings)
    for start, end, value in fractions_without_digits(passage.readable):
        equal = [(key, one) for key, one in quantities.items() if one.is_given and fraction(one.value) == value]
        if meanings := [
            PossibleFigure(key, one, None, Certainty.DOUBTFUL) for key, one in equal if one.sort == "probability"
        ]:
            yield FigureMention(start, end, meanings)


@dataclass(frozen=True)
class _NearbyWords:
    """The words round one number."""

    passage: Passage
    start: int
    end: int

    @property
    def before(self) -> str:
        return self.passage.readable[max(0, self.start - _CONTEXT) : self.start]

    @property
    def after(self) -> str:
        return self.passage.readable[self.end : self.end + _CONTEXT]

    def is_about_something_else(self, written: WrittenNumber) -> bool:
        """Such as "Question 2", "α = 1", "3 digits", "(5 points)", "above 50%" or the twos of 2σ²."""
        before, after = self.before, self.after
        is_large = isinstance(written, WrittenDecimal) and written.is_whole and written.value >= _SMALL
        can_be_numbering = isinstance(written, WrittenDecimal) and not written.is_percentage and written.value >= 1
        is_capitalised = re.search(r"\b[A-Z]\w+\W*\Z", before)
        is_coefficient = abs(written.value) < _SMALL and re.match(r"[σπμ]|\\(?:sigma|pi|mu)", after)
        is_allowance = before.endswith(("(", "[")) or ends_with(before, "allowance")
        return bool(
            ends_with(before, "settings")
            or (starts_with(after, "other_things") and not is_large)
            or (can_be_numbering and ends_with(before, "numbered_things") and (is_capitalised or not is_large))
            or (is_allowance and starts_with(after, "points_and_time"))
            or (written.value == _HALF and ends_with(before, "comparisons"))
            or re.search(r"(?:\^|[^\W_]_)[{(]?-?\Z", before)
            or is_coefficient
        )

    def meanings(
        self, readings: list[WrittenNumber], quantities: Mapping[FigureKey, ProblemFigure]
    ) -> list[PossibleFigure]:
        """The figures that equal it, or else those that round to it. Those of the passage's own part go first."""
        for matches in (_equals, _rounds_to):
            meanings = [
                PossibleFigure(key, quantity, written, certainty)
                for written in readings
                for key, quantity in quantities.items()
                if _can_express(written, quantity) and matches(written, quantity)
                if (certainty := self._certainty(written, quantity)) is not Certainty.UNRELATED
            ]
            if meanings:
                return self._likeliest(meanings)
        return []

    def _likeliest(self, meanings: list[PossibleFigure]) -> list[PossibleFigure]:
        meanings = [one for one in meanings if one.key.part == self.passage.part] or meanings
        meanings = [one for one in meanings if self._is_introduced(one.quantity)] or meanings
        return [one for one in meanings if _has_same_terms(one.written, one.quantity)] or meanings

    def _is_introduced(self, quantity: ProblemFigure) -> bool:
        """As in "a mean of 5" or "σ = 2"."""
        if quantity.role not in ("mean", "sd", "variance"):
            return False
        without_subscript = re.sub(r"_(?:\w+|\{[^=]*\})", "", self.before)
        return ends_with(re.sub(rf"\s{any_word('links')}\s+\Z", " ", without_subscript), quantity.role)

    def _certainty(self, written: WrittenNumber, quantity: ProblemFigure) -> Certainty:
        if self._is_introduced(quantity) or quantity.sort == "setting":
            return Certainty.CERTAIN
        labels = quantity.labels[-1:] if quantity.sort == "count" else quantity.labels
        is_named = any(names(self.passage.sentence_at(self.start), label) for label in labels)
        if isinstance(written, WrittenDecimal) and written.is_whole:
            certainty = self._of_whole_number(written, quantity, is_named=is_named)
            stands_out = is_named
        else:
            certainty = self._of_fraction(written, quantity, is_named=is_named)
            stands_out = is_named or quantity.is_given or _is_distinctive(written, quantity)
        if self.passage.is_shared and not stands_out:
            return Certainty.UNRELATED
        if starts_with(self.after, "points_and_time") and certainty is not Certainty.UNRELATED:
            return Certainty.DOUBTFUL if quantity.sort == "measurement" else Certainty.UNRELATED
        return certainty

    def _of_whole_number(self, written: WrittenDecimal, quantity: ProblemFigure, *, is_named: bool) -> Certainty:
        size, is_word = abs(written.value), self.passage.text[self.start].isalpha()
        if size >= _SMALL:
            is_expected = _equals(written, quantity) and (quantity.is_given or is_named)
            may_be_another = ends_with(self.before, "numbered_things") or starts_with(self.after, "other_things")
            return Certainty.CERTAIN if is_expected and not (may_be_another or is_word) else Certainty.DOUBTFUL
        if quantity.sort == "measurement":
            is_possible = not is_word and (size > 1 or is_named)
        elif quantity.sort == "size":
            is_possible = size >= _TINY or (size > 1 and (is_named or not quantity.labels))
        else:
            is_possible = size > 1 and is_named
        return Certainty.DOUBTFUL if is_possible else Certainty.UNRELATED

    def _of_fraction(self, written: WrittenNumber, quantity: ProblemFigure, *, is_named: bool) -> Certainty:
        if written.value in (0, 1) and not _has_same_terms(written, quantity):
            return Certainty.UNRELATED
        if _is_distinctive(written, quantity):
            return Certainty.CERTAIN
        if written.value == _HALF:  # also a threshold, and a constant of the normal density
            if is_named and quantity.is_given:
                return Certainty.CERTAIN
            return Certainty.DOUBTFUL if is_named or quantity.is_given else Certainty.UNRELATED
        has_two_digits = isinstance(written, WrittenRatio) or written.digits.significant_digits > 1
        is_expected = is_named or self.passage.key == "answer"
        return Certainty.CERTAIN if quantity.is_given or (has_two_digits and is_expected) else Certainty.DOUBTFUL


def _can_express(written: WrittenNumber, quantity: ProblemFigure) -> bool:
    if isinstance(written, WrittenRatio):
        return quantity.role in _ODDS if written.is_odds else quantity.sort not in ("size", "count")
    if written.is_percentage:
        return quantity.sort in ("probability", "result")
    if written.has_percent_unit:
        return quantity.sort == "measurement"
    return not (written.is_whole and quantity.sort == "probability")


def _equals(written: WrittenNumber, quantity: ProblemFigure) -> bool:
    return compare(quantity.value, number(written.value)) == 0


def _rounds_to(written: WrittenNumber, quantity: ProblemFigure) -> bool:
    is_count = quantity.sort in ("size", "count", "setting")
    return isinstance(written, WrittenDecimal) and not is_count and written.is_rounding_of(quantity.value)


def _has_same_terms(written: WrittenNumber | None, quantity: ProblemFigure) -> bool:
    return isinstance(written, WrittenRatio) and written.terms == quantity.terms


def _is_distinctive(written: WrittenNumber, quantity: ProblemFigure) -> bool:
    """Whether it is unlikely to equal the figure by chance."""
    if isinstance(written, WrittenRatio):
        return bool(written.bottom.value >= (_TINY if _has_same_terms(written, quantity) else _SMALL))
    return written.digits.significant_digits >= USUAL_DIGITS
