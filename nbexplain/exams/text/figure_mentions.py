"""Which of a problem's figures each number in its text may mean, and whether that is sure enough to rewrite it."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from sympy import Rational

from nbexplain.exact.closed import rational_or_none
from nbexplain.exact.expr import number
from nbexplain.exact.order import compare
from nbexplain.exams.settings import USUAL_DIGITS
from nbexplain.exams.text.number_context import HALF, LARGE, NumberContext
from nbexplain.exams.text.passages import Passage, TextEdit
from nbexplain.exams.text.problem_figures import ProblemFigure
from nbexplain.exams.text.wording import listed_words
from nbexplain.exams.text.written_numbers import WrittenDecimal, WrittenNumber, WrittenRatio, numbers_in

_TINY = 5  # a whole number below this is usually no figure
_OTHER_UNITS = [Rational(10) ** power for power in range(-6, 7) if power]
_PERCENT_SIGN_ALONE = re.compile(r"[(\[a-z] ?\\?%")  # as in a heading "Prior (%)"


class Meaning(NamedTuple):
    """A figure that some words of the text may stand for."""

    figure: ProblemFigure
    number: WrittenNumber | None = None  # None if the words only imply the figure
    is_certain: bool = False

    def edits(self, new: ProblemFigure | None, decimal_sign: str) -> tuple[TextEdit, ...] | None:
        """The edits that make the number that of a variant. None if its notation cannot be."""
        old, written = self.figure, self.number
        if new is None:
            return None
        if isinstance(written, WrittenRatio) and old.terms == written.terms and new.terms:
            return written.edits(*new.terms)
        if compare(old.value, new.value) == 0:
            return ()
        if isinstance(written, WrittenDecimal):
            return written.edits(new.value, decimal_sign, was_exact=rational_or_none(old.value) == written.value)
        value = rational_or_none(new.value)
        return written.edits(Rational(value.p), Rational(value.q)) if written and value is not None else None


class FigureMention(NamedTuple):
    """Some characters of a passage, and the figures that they may stand for."""

    start: int
    end: int
    meanings: list[Meaning]


class ReadNumber(NamedTuple):
    """A number that may be about the problem, and the figures that it may repeat, if there are any."""

    context: NumberContext
    meanings: list[Meaning]

    @property
    def mention(self) -> FigureMention:
        return FigureMention(self.context.number.start, self.context.number.end, self.meanings)


def read_numbers(passage: Passage, figures: list[ProblemFigure]) -> Iterator[ReadNumber]:
    """A ratio that is no figure is read as two numbers, since 3/14 may still have the number of rows."""
    labels = {label for figure in figures for label in figure.labels}
    for readings in numbers_in(passage.readable):
        context = NumberContext(passage, readings[0], labels)
        if context.is_about_something_else:
            continue
        meanings = _meanings(context, readings, figures)
        if meanings or not isinstance(context.number, WrittenRatio):
            yield ReadNumber(context, meanings)
            continue
        for term in context.number.separate_terms():
            term_context = NumberContext(passage, term, labels)
            yield ReadNumber(term_context, _meanings(term_context, [term], figures))


def of_own_part(meanings: Iterable[Meaning], passage: Passage) -> list[Meaning]:
    """The meanings in the part that a passage belongs to, or all of them if it has none."""
    meanings = list(meanings)
    return [meaning for meaning in meanings if meaning.figure.part == passage.part] or meanings


def _meanings(context: NumberContext, readings: list[WrittenNumber], figures: list[ProblemFigure]) -> list[Meaning]:
    """The figures that equal a number; or else those that round to it; or else those that it gives in other units."""
    for matches in (_equals, _rounds_to):
        meanings = [
            Meaning(figure, written, _is_certain(context, written, figure))
            for written in readings
            for figure in figures
            if _can_express(written, figure) and matches(written, figure) and _may_mean(context, written, figure)
        ]
        if meanings:
            meanings = of_own_part(meanings, context.passage)
            meanings = [meaning for meaning in meanings if context.introduces(meaning.figure.role)] or meanings
            return [meaning for meaning in meanings if _has_same_terms(meaning.number, meaning.figure)] or meanings
    rescaled = (figure for figure in figures if any(_is_rescaled(context, written, figure) for written in readings))
    return of_own_part(map(Meaning, rescaled), context.passage)


def _can_express(written: WrittenNumber, figure: ProblemFigure) -> bool:
    if isinstance(written, WrittenRatio):
        if written.link == ":" or (written.is_split and not _has_same_terms(written, figure)):
            return figure.is_odds
        return figure.kind not in ("size", "count")
    if written.is_percentage:
        return figure.kind in ("probability", "result")
    if written.has_percent_unit:
        return figure.kind == "measurement"
    return not (written.is_whole and figure.kind == "probability")


def _equals(written: WrittenNumber, figure: ProblemFigure) -> bool:
    return compare(figure.value, number(written.value)) == 0


def _rounds_to(written: WrittenNumber, figure: ProblemFigure) -> bool:
    is_exact = figure.kind in ("size", "count", "setting")
    return isinstance(written, WrittenDecimal) and not is_exact and written.is_rounding_of(figure.value)


def _is_rescaled(context: NumberContext, written: WrittenNumber, figure: ProblemFigure) -> bool:
    """Whether a number may be a given figure in other units: 0.165 kg for 165 g, or a bare 95 for 0.95."""
    value = (
        rational_or_none(figure.value) if figure.is_given and figure.kind in ("measurement", "probability") else None
    )
    if not value or isinstance(written, WrittenRatio) or written.is_percentage or written.has_percent_unit:
        return False
    if written.value / value not in _OTHER_UNITS or context.counts_points_or_time:
        return False
    if figure.kind == "measurement":
        return context.has_unit or any(map(context.names, figure.labels))
    if listed_words(context.sentence, "scales") or _PERCENT_SIGN_ALONE.search(context.passage.readable):
        return bool(written.value > value)
    has_two_digits = written.value > LARGE and written.value % 10 != 0
    return bool(written.value == 100 * value and has_two_digits and context.is_about_the_problem)


def _may_mean(context: NumberContext, written: WrittenNumber, figure: ProblemFigure) -> bool:
    """Whether a number that has a figure's value may be meant as that figure."""
    if context.introduces(figure.role) or figure.kind == "setting":
        return True
    if figure.kind != "measurement" and (context.counts_points_or_time or context.has_unit):
        return False
    is_named = _is_named(context, figure)
    if isinstance(written, WrittenDecimal) and written.is_whole:
        return _may_mean_whole(written, figure, is_named=is_named) and (is_named or not context.passage.is_shared)
    if written.value in (0, 1) and not _has_same_terms(written, figure):  # `implied_figures` reads these
        return False
    is_spelled = isinstance(written, WrittenDecimal) and written.digits.is_spelled
    needs_support = context.passage.is_shared or is_spelled or written.value == HALF
    return is_named or figure.is_given or _is_distinctive(written, figure) or not needs_support


def _may_mean_whole(written: WrittenDecimal, figure: ProblemFigure, *, is_named: bool) -> bool:
    size = abs(written.value)
    if size >= LARGE:
        return True
    if figure.kind == "measurement":
        return bool(size > 1 and is_named if written.digits.is_spelled else size > 1 or is_named)
    if figure.kind == "size":
        return bool(size >= _TINY or (size > 1 and (is_named or not figure.labels)))
    return bool(size > 1 and is_named)


def _is_certain(context: NumberContext, written: WrittenNumber, figure: ProblemFigure) -> bool:
    """Whether a number that may mean a figure surely does, so that it can be rewritten."""
    if context.introduces(figure.role) or figure.kind == "setting":
        return True
    if not context.allows_rewriting:
        return False
    is_named = _is_named(context, figure)
    if isinstance(written, WrittenDecimal) and written.is_whole:
        return bool(abs(written.value) >= LARGE) and _equals(written, figure) and (figure.is_given or is_named)
    if _is_distinctive(written, figure):
        return True
    if written.value == HALF:  # also a constant of the normal density
        return figure.is_given and (is_named or not context.passage.is_maths(written.start))
    has_two_digits = isinstance(written, WrittenRatio) or written.digits.significant_digits > 1
    return figure.is_given or (has_two_digits and (is_named or context.passage.key == "answer"))


def _is_named(context: NumberContext, figure: ProblemFigure) -> bool:
    """Whether the sentence names what a figure is about. For a count, that must be its value."""
    return any(map(context.names, figure.labels[-1:] if figure.kind == "count" else figure.labels))


def _has_same_terms(written: WrittenNumber | None, figure: ProblemFigure) -> bool:
    return isinstance(written, WrittenRatio) and written.terms == figure.terms


def _is_distinctive(written: WrittenNumber, figure: ProblemFigure) -> bool:
    """Whether a number is unlikely to equal the figure by chance."""
    if isinstance(written, WrittenRatio):
        return bool(written.bottom.value >= (_TINY if _has_same_terms(written, figure) else LARGE))
    return written.digits.significant_digits >= USUAL_DIGITS
