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
from nbexplain.marking.matching import LEAST_DIGITS, EvaluatedMember, TypedAnswer, window_with_zeros
from nbexplain.marking.mistaken_values import MistakeInstance, MistakenValues
from nbexplain.solver.roles import is_density, role_of

Replacements: TypeAlias = dict[Step, Expr | Interval]  # other formulas or values for some steps

_LONG_RESULT_DIGITS = 4  # a correct result with so many may stand for a value that is not quite the key
_ONE_VALUE_BITS = 100  # an interval whose ends agree in so many bits is one value, and not a range
_MOST_COMBINATIONS = 256
_MOST_RANGES = 12
_ONE = Interval.around(S.One)


@dataclass(frozen=True)
class StudentFigure:
    """A readable answer, once it is marked, as later answers may use it."""

    name: str  # that it was answered under
    step: Step
    answer: TypedAnswer
    is_correct: bool
    matched_value: Interval | None = None  # unrounded, as the calculator may have gone on with it
    possible_mistakes: tuple[MistakeInstance, ...] = ()  # every way of every mistake that gives it
    is_unexplained: bool = False  # it is wrong, and no named mistake gives it
    is_recomputed: bool = False  # it is correct from the student's own rounded figures, and is not the key
    is_asked: bool = True  # so that a mistake in it has cost points

    @cached_property
    def usable_values(self) -> list[Interval]:
        """The values that a later step may have used: any member of the chain, or the value that it matched."""
        values = [self._usable_value(member) for member in self.answer.members]
        if self._unrounded and not any(map(self._unrounded.meets, values)):
            values.append(self._unrounded)
        return list(dict.fromkeys(values))

    @cached_property
    def span(self) -> Interval:
        """One range that holds all the usable values."""
        return reduce(Interval.hull, self.usable_values)

    @property
    def calculator_value(self) -> Interval:
        """What a calculator would have gone on with."""
        return self._unrounded or self.answer.result.value

    @property
    def may_differ_from_key(self) -> bool:
        """Whether the student may have gone on with a value that is not the key's."""
        return not self.is_correct or self.is_recomputed or self._may_hide_digits(self.answer.result)

    @property
    def is_dead_end(self) -> bool:
        """Nothing is carried from an unexplained figure that is 0 or impossible."""
        return self.is_unexplained and not all(_is_possible(self.step, member.value) for member in self.answer.members)

    @cached_property
    def _unrounded(self) -> Interval | None:
        return self.matched_value if self.matched_value and self.matched_value.is_narrow(_ONE_VALUE_BITS) else None

    def _usable_value(self, member: EvaluatedMember) -> Interval:
        if self._may_hide_digits(member):
            return member.window
        if not self.is_correct and member.literal and member.literal.is_decimal:  # 0.5 may have been typed as 0.50
            return window_with_zeros(member.literal, None) or member.value
        return member.value

    def _may_hide_digits(self, member: EvaluatedMember) -> bool:
        """Whether the calculator may have held digits that the key does not tell us."""
        digits = member.literal.digits if member.literal else 0
        if not self.is_correct:
            return digits >= LEAST_DIGITS
        return digits >= _LONG_RESULT_DIGITS and height(self.step) > 1  # it may have been worked from rounded figures


def _is_possible(step: Step, value: Interval) -> bool:
    """Whether the value is in the step's range. Only a count may be 0."""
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
    """The student's figures and the other formulas that go into some steps, in place of the key's.

    They are found by walking down from the steps. The walk stops at each step that the student has a figure for, and
    goes on through the steps that they omit, which are recomputed.
    """

    def __init__(
        self,
        steps: Iterable[Step],
        figures: Mapping[Step, StudentFigure],
        changes: Mapping[Step, Expr] | None = None,
        evidence: Iterable[StudentFigure] = (),
    ) -> None:
        """`changes` are other formulas for omitted steps, and `evidence` the figures that show them in use."""
        changes = changes or {}
        self.figures: list[StudentFigure] = []  # those that the walk reaches
        self.changes: dict[Step, Expr] = {}  # likewise
        self._evidence = list(evidence)
        self._recomputed: list[Step] = []
        self._as_in_key: list[Step] = []
        self._steps_from_data = 0  # how many omitted steps owe nothing to the student's figures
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
                self._steps_from_data += all(role_of(source).is_given for source in inputs)
            elif step.sources.isdisjoint(figures) and step.sources.isdisjoint(changes):
                self._as_in_key.append(step)
                self._steps_from_data += not role_of(step).is_given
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
        evidence: Iterable[StudentFigure] = (),
    ) -> "Substitutions":
        """What goes into a step that is being judged. The walk starts below it, and its own formula may be changed."""
        if not changes or step not in changes:
            return Substitutions(step.inputs, figures, changes, evidence)
        inputs = (source for source in _inputs(changes[step]) if source is not step)
        substitutions = Substitutions(inputs, figures, changes, evidence)
        substitutions.changes[step] = changes[step]
        return substitutions

    @property
    def omitted(self) -> set[Step]:
        """The steps on the way that the student has no figure for."""
        return {*self._recomputed, *self._as_in_key}.union(*(step.sources for step in self._as_in_key))

    @cached_property
    def faulty(self) -> tuple[StudentFigure, ...]:
        """The figures that an answer would be carried from: those that are not correct."""
        by_name = {figure.name: figure for figure in (*self._evidence, *self.figures) if not figure.is_correct}
        return tuple(by_name.values())

    @property
    def is_dead_end(self) -> bool:
        return any(figure.is_dead_end for figure in self.faulty)

    @property
    def is_invented(self) -> bool:
        """Whether two or more, and over half, of the figures are unexplained."""
        unexplained = sum(figure.is_unexplained for figure in self.figures)
        return unexplained >= 2 and 2 * unexplained > len(self.figures) + self._steps_from_data

    def as_typed(self) -> list[Replacements]:
        """Up to three choices: the first member of every chain, the last, and what the calculator held."""
        choices = [
            tuple(figure.answer.first.value for figure in self.figures),
            tuple(figure.answer.result.value for figure in self.figures),
            tuple(figure.calculator_value for figure in self.figures),
        ]
        return [self._replacements(choice) for choice in dict.fromkeys(choices)]

    def as_spans(self) -> Replacements:
        """Each figure as a range of all its usable values, so that one evaluation covers every combination."""
        return self._replacements(figure.span for figure in self.figures)

    def values(self, step: Step, mistaken_values: MistakenValues) -> Iterator[Interval]:
        """What the step comes to, with each combination of the figures' usable values."""
        for combination in self._combinations():
            if value := _range_of(step, self._replacements(combination), mistaken_values):
                yield value

    def _combinations(self) -> Iterator[tuple[Interval, ...]]:
        """If there are too many: every figure's first value, then every figure's second, and so on."""
        options = [figure.usable_values for figure in self.figures]
        if prod(map(len, options)) <= _MOST_COMBINATIONS:
            yield from product(*options)
        else:
            for position in range(max(map(len, options))):
                yield tuple(values[min(position, len(values) - 1)] for values in options)

    def _replacements(self, values: Iterable[Interval]) -> Replacements:
        return {**self.changes, **{figure.step: value for figure, value in zip(self.figures, values, strict=True)}}


def _range_of(step: Step, replacements: Replacements, mistaken_values: MistakenValues) -> Interval | None:
    """The values of a step, where some of the replacements are ranges.

    Interval arithmetic alone is too generous where a figure is used twice, as a score is in its posterior. So this
    finds which way each figure moves the step, and evaluates at the two extremes.
    """
    ends = {
        source: value.ends
        for source, value in replacements.items()
        if isinstance(value, Interval) and not value.is_narrow(_ONE_VALUE_BITS)
    }
    if not 0 < len(ends) <= _MOST_RANGES:
        return mistaken_values.value(step, replacements)

    def with_high_ends(raised: Iterable[Step]) -> Interval | None:
        lows = {source: low for source, (low, _) in ends.items()}
        return mistaken_values.value(step, replacements | lows | {source: ends[source][1] for source in raised})

    all_low = with_high_ends([])
    one_high = {source: with_high_ends([source]) for source in ends}
    corners = [all_low, *one_high.values()]
    if len(ends) > 1:
        rising = {source for source, value in one_high.items() if all_low and value and all_low.below(value)}
        corners += [with_high_ends(rising), with_high_ends(ends.keys() - rising)]
    values = [value for value in corners if value]
    return reduce(Interval.hull, values) if values else None
