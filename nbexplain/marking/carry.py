"""A student's own figures, and what later steps come to when they are used."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache, reduce
from itertools import product
from math import prod
from typing import TypeAlias

from sympy import S

from nbexplain.exact.expr import Expr, Step, references
from nbexplain.exact.interval import Interval
from nbexplain.marking.depth import height
from nbexplain.marking.matching import EvaluatedMember, TypedAnswer, window_with_zeros
from nbexplain.marking.mistaken_values import MistakeInstance, MistakenValues
from nbexplain.solver.roles import is_density, role_of

Values: TypeAlias = dict[Step, Expr | Interval]
_MOST_COMBINATIONS = 256
_MOST_RANGES = 12
_ONE = Interval.around(S.One)


@dataclass(frozen=True)
class StudentFigure:
    """A readable answer, once it is marked."""

    step: Step
    answer: TypedAnswer
    correct: bool
    held: Interval | None  # the value that it matched, which the calculator may have gone on with
    unexplained: bool = False
    is_asked: bool = True  # so that a slip in it has cost points
    name: str = ""  # that it was answered under
    slips: tuple[MistakeInstance, ...] = ()  # every way of every mistake that gives it
    is_recomputed: bool = False  # it is correct from the student's own rounded figures, and is not the key

    @cached_property
    def offers(self) -> list[Interval]:
        """The values that a later step may have used. A chain offers each of its members."""
        offers = [self._offer(side) for side in self.answer.sides]
        if self.held and self.held.is_narrow(100) and not any(self.held.meets(offer) for offer in offers):
            offers.append(self.held)
        return list(dict.fromkeys(offers))

    def _offer(self, side: EvaluatedMember) -> Interval:
        if self._stands_for_more(side):
            return side.window
        if not self.correct and side.literal and side.literal.is_decimal:  # 0.5 may have been typed as 0.50
            return window_with_zeros(side.literal, None) or side.value
        return side.value

    def _stands_for_more(self, side: EvaluatedMember) -> bool:
        """Whether the calculator may have held digits that the key does not tell us."""
        digits = side.literal.digits if side.literal else 0
        if not self.correct:
            return digits >= 2
        return digits >= 4 and height(self.step) > 1  # it may have been worked from rounded figures

    @property
    def may_differ(self) -> bool:
        """Whether the student may have gone on with a value that is not the key's."""
        return not self.correct or self.is_recomputed or self._stands_for_more(self.answer.result)

    @cached_property
    def kept(self) -> Interval:
        """What a calculator would have gone on with."""
        return self.held if self.held and self.held.is_narrow(100) else self.answer.result.value

    @cached_property
    def span(self) -> Interval:
        return reduce(Interval.hull, self.offers)

    @property
    def is_dead_end(self) -> bool:
        """Nothing is carried from an unexplained figure that is 0 or impossible."""
        return self.unexplained and any(not _is_possible(self.step, side.value) for side in self.answer.sides)


def _is_possible(step: Step, value: Interval) -> bool:
    is_probability = value.sign > 0 and not _ONE.below(value)
    match role_of(step).range:
        case "real":
            return value.sign != 0
        case "count":
            return value.sign >= 0
        case "positive":
            return value.sign > 0
        case "logarithm":
            return value.sign < 0 or (is_density(step) and value.sign > 0)
        case "likelihood":
            return is_probability or (is_density(step) and value.sign > 0)
        case _:
            return is_probability


@lru_cache(maxsize=4096)  # every script is tried against the same mistakes
def _inputs(formula: Expr) -> tuple[Step, ...]:
    return tuple(dict.fromkeys(references(formula)))


class Substitutions:
    """What some steps are made from: the student's figures, and the omitted steps, which are recomputed.

    `changes` are other formulas for omitted steps, and `reasons` the figures that show the student to use them.
    """

    def __init__(
        self,
        steps: Iterable[Step],
        figures: Mapping[Step, StudentFigure],
        changes: Mapping[Step, Expr] | None = None,
        reasons: Iterable[StudentFigure] = (),
    ) -> None:
        changes = changes or {}
        self.figures: list[StudentFigure] = []
        self.reasons = list(reasons)
        self.changes: dict[Step, Expr] = {}  # those that are reached
        self.from_data = 0  # how many omitted steps owe nothing to the student's figures
        self._recomputed: list[Step] = []
        self._untouched: list[Step] = []
        waiting = list(dict.fromkeys(steps))
        seen = set(waiting)
        while waiting:
            step = waiting.pop()
            inputs: Iterable[Step] = ()
            if step in figures:
                self.figures.append(figures[step])
            elif step in changes:
                self.changes[step] = changes[step]
                inputs = _inputs(changes[step])
                self.from_data += all(role_of(source).is_given for source in inputs)
            elif step.sources.isdisjoint(figures) and step.sources.isdisjoint(changes):
                self.from_data += not role_of(step).is_given
                self._untouched.append(step)
            else:
                self._recomputed.append(step)
                inputs = step.inputs
            waiting += (source for source in inputs if source not in seen)
            seen.update(inputs)

    @staticmethod
    def of(
        step: Step,
        figures: Mapping[Step, StudentFigure],
        changes: Mapping[Step, Expr] | None = None,
        reasons: Iterable[StudentFigure] = (),
    ) -> "Substitutions":
        """Of one step that is being judged, whose own formula may be among the changes."""
        if not changes or step not in changes:
            return Substitutions(step.inputs, figures, changes, reasons)
        substitutions = Substitutions(
            (source for source in _inputs(changes[step]) if source is not step), figures, changes, reasons
        )
        substitutions.changes[step] = changes[step]
        return substitutions

    @property
    def omitted(self) -> set[Step]:
        """The steps on the way that the student has no figure for."""
        return {*self._recomputed, *self._untouched}.union(*(step.sources for step in self._untouched))

    @cached_property
    def faulty(self) -> tuple[StudentFigure, ...]:
        return tuple({figure.name: figure for figure in (*self.reasons, *self.figures) if not figure.correct}.values())

    @property
    def is_dead_end(self) -> bool:
        return any(figure.is_dead_end for figure in self.faulty)

    @property
    def is_invented(self) -> bool:
        """Whether two or more, and over half, of the figures are unexplained."""
        unexplained = sum(figure.unexplained for figure in self.figures)
        return unexplained >= 2 and 2 * unexplained > len(self.figures) + self.from_data

    def as_typed(self) -> list[Values]:
        """With the first member of every chain, with the last, and with what the calculator held."""
        ways = [[figure.answer.sides[end].value for figure in self.figures] for end in (0, -1)]
        ways.append([figure.kept for figure in self.figures])
        return [self._with(way) for way in dict.fromkeys(map(tuple, ways))]

    def span(self) -> Values:
        return self._with(figure.span for figure in self.figures)

    def _with(self, values: Iterable[Interval]) -> Values:
        return {**self.changes, **{figure.step: value for figure, value in zip(self.figures, values, strict=True)}}

    def values(self, step: Step, alternatives: MistakenValues) -> Iterator[Interval]:
        """What the step comes to, with each choice among the figures' offers."""
        offers = [figure.offers for figure in self.figures]
        if prod(map(len, offers)) <= _MOST_COMBINATIONS:
            choices: Iterator[tuple[Interval, ...]] = product(*offers)
        else:
            choices = (tuple(own[min(at, len(own) - 1)] for own in offers) for at in range(max(map(len, offers))))
        for choice in choices:
            if value := extent(step, self._with(choice), alternatives):
                yield value


def extent(step: Step, changes: Values, alternatives: MistakenValues) -> Interval | None:
    """Interval arithmetic alone is too generous where a figure is used twice, as a score is in its posterior.

    So find which way each figure moves the step, and evaluate at the two extremes.
    """
    wide = {
        source: value.ends
        for source, value in changes.items()
        if isinstance(value, Interval) and not value.is_narrow(100)
    }
    if not 0 < len(wide) <= _MOST_RANGES:
        return alternatives.value(step, changes)
    lowest = changes | {source: ends[0] for source, ends in wide.items()}
    found = [alternatives.value(step, lowest)]
    found += [alternatives.value(step, lowest | {source: ends[1]}) for source, ends in wide.items()]
    rises = {
        source: bool(found[0] and value and found[0].below(value))
        for source, value in zip(wide, found[1:], strict=True)
    }
    for up in (True, False) if len(wide) > 1 else ():
        found.append(alternatives.value(step, changes | {s: ends[rises[s] == up] for s, ends in wide.items()}))
    values = [value for value in found if value]
    return reduce(Interval.hull, values) if values else None
