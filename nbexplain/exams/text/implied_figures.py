"""Figures that a text gives without writing them as one number. They are never rewritten.

"Of 100 sick people, 95 test positive" gives 0.95, "equally likely" gives the priors, and "never overcast" a count of 0.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby, pairwise

from sympy import Rational

from nbexplain.base.words import pattern
from nbexplain.exact.closed import rational_or_none
from nbexplain.exams.text.figure_mentions import FigureMention, Meaning, ReadNumber, of_own_part
from nbexplain.exams.text.number_context import HALF, LARGE
from nbexplain.exams.text.passages import Passage, Span
from nbexplain.exams.text.problem_figures import ProblemFigure
from nbexplain.exams.text.wording import any_word, ends_with, folded_in_place, is_listed, may_name, surely_names
from nbexplain.exams.text.written_numbers import WrittenDecimal

_POPULATION = 100  # a share of so many is unlikely to equal even a result by chance
_MOST_APART = 5  # places in a sentence's numbers, for two of them to be a pair


def implied_shares(
    passage: Passage, numbers: list[ReadNumber], figures: list[ProblemFigure]
) -> Iterator[FigureMention]:
    """The probabilities that whole numbers give as a part of a total, or as odds."""
    by_value = defaultdict(list)
    for figure in figures:
        if figure.kind in ("probability", "result"):
            by_value[rational_or_none(figure.value)].append(figure)
    for group, part, total in _shares([number for number in numbers if _may_be_a_count(number)]):
        if part < total and not all(number.meanings for number in group):
            equal = [figure for figure in by_value[part / total] if figure.is_given or total >= _POPULATION]
            if equal:
                meanings = of_own_part(map(Meaning, equal), passage)
                yield FigureMention(group[0].mention.start, group[-1].mention.end, meanings)


def equal_chances(passage: Passage, figures: list[ProblemFigure]) -> Iterator[FigureMention]:
    """The figures that "equally likely" or "a fair coin" gives."""
    priors = [figure for figure in figures if figure.role == "prior"]
    halves = [figure for figure in figures if figure.is_given and rational_or_none(figure.value) == HALF]
    even_likelihoods = [figure for figure in halves if figure.role == "likelihood"]
    classes = Counter(prior.part for prior in priors)
    equal_priors = [prior for prior in priors if rational_or_none(prior.value) == Rational(1, classes[prior.part])]
    for words, meant in [("equally_likely", equal_priors or even_likelihoods), ("fair_coin", even_likelihoods)]:
        for start, end in _spans(passage, words) if meant else ():
            yield FigureMention(start, end, of_own_part(map(Meaning, meant), passage))


def zeros_and_ones(
    passage: Passage, numbers: list[ReadNumber], figures: list[ProblemFigure]
) -> Iterator[FigureMention]:
    """The figures of 0 or 1 that a sentence names, if it has such a number, or a word such as "never"."""
    extremes = [figure for figure in figures if figure.labels and _is_zero_or_certain(figure)]
    cells = [figure for figure in extremes if figure.cell]
    claims = [(number.mention[:2], extremes) for number in numbers if _states_zero_or_one(number)]
    claims += ((span, cells) for span in (_spans(passage, "never_or_always") if cells else ()))
    for (start, end), candidates in claims:
        sentence = passage.text[slice(*passage.sentence_span(start))]  # in which `Outlook = Overcast` is not hidden
        named = [figure for figure in candidates if _is_subject(figure, sentence)]
        named = [figure for figure in named if figure.cell] or named
        named = [figure for figure in named if surely_names(sentence, figure.labels[0])] or named
        if named:
            yield FigureMention(start, end, of_own_part(map(Meaning, named), passage))


def _may_be_a_count(number: ReadNumber) -> bool:
    context, written = number.context, number.context.number
    is_count = isinstance(written, WrittenDecimal) and written.is_whole and written.value > 0
    return bool(is_count) and not (context.counts_points_or_time or context.has_unit)


def _shares(counts: list[ReadNumber]) -> Iterator[tuple[list[ReadNumber], Rational, Rational]]:
    """Each part and total that some numbers may give, with those numbers.

    They must be near each other in one sentence, or else follow each other and not both be small.
    """
    pairs = [pair for pair in pairwise(counts) if max(map(_value, pair)) >= LARGE]
    for count in counts:  # "a person in 50,000"
        if _value(count) > _POPULATION or ends_with(count.context.before, "per"):
            yield [count], Rational(1), _value(count)
    for _, grouped in groupby(counts, key=lambda count: count.context.passage.sentence_span(count.mention.start)):
        sentence = list(grouped)
        for index, first in enumerate(sentence, 1):
            pairs += ((first, second) for second in sentence[index : index + _MOST_APART])
        if len(sentence) > 2:  # "2 red, 3 green and 5 blue"
            total = sum(map(_value, sentence))
            yield from (([count], _value(count), total) for count in sentence)
    for first, second in pairs:
        if not _may_be_an_article(first) or ends_with(second.context.before, "per"):
            smaller, larger = sorted([_value(first), _value(second)])
            yield [first, second], smaller, larger
            yield from (([first, second], part, smaller + larger) for part in (smaller, larger))


def _value(number: ReadNumber) -> Rational:
    return number.context.number.value


def _may_be_an_article(number: ReadNumber) -> bool:
    """Whether it is the word for 1, as in "One coin is tossed twice"."""
    return _value(number) == 1 and number.context.passage.text[number.mention.start].isalpha()


def _is_zero_or_certain(figure: ProblemFigure) -> bool:
    if figure.kind in ("probability", "result"):
        return rational_or_none(figure.value) in (0, 1)
    return figure.kind == "count" and rational_or_none(figure.value) == 0


def _states_zero_or_one(number: ReadNumber) -> bool:
    """A whole 1 counts only as a value, as in "= 1" or "is 1"."""
    written, before = number.context.number, number.context.before
    if any(meaning.is_certain and meaning.figure.kind != "setting" for meaning in number.meanings):
        return False
    if written.value == 1 and isinstance(written, WrittenDecimal) and written.is_whole:
        return before.rstrip(" $*").endswith("=") or ends_with(before, "is")
    return written.value in (0, 1)


def _is_subject(figure: ProblemFigure, sentence: str) -> bool:
    """Whether a sentence names a figure's class; or its value, if it has one. "A rash" names Rash = yes."""
    if not figure.cell:
        return surely_names(sentence, figure.labels[-1])
    feature, value = figure.cell
    return may_name(sentence, feature if is_listed(value, "yes_or_no") else value)


def _spans(passage: Passage, words: str) -> list[Span]:
    return [match.span() for match in pattern(any_word(words)).finditer(folded_in_place(passage.readable))]
