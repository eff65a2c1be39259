"""A student's own figures, and what later steps come to when they are used."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import product
from math import prod

from sympy import S

from nbexplain.exact.expr import Step
from nbexplain.exact.interval import Interval
from nbexplain.marking.alternatives import Alternatives
from nbexplain.marking.matching import Answer
from nbexplain.solver.roles import is_density, role_of

_MOST_COMBINATIONS = 256
_MOST_RANGES = 12
_ONE = Interval.around(S.One)


@dataclass(frozen=True)
class Figure:
    """A readable answer, once it is marked."""

    step: Step
    answer: Answer
    correct: bool
    held: Interval | None  # the value that it matched, which the calculator may have gone on with
    unexplained: bool = False
    is_asked: bool = True  # so that a slip in it has cost points

    @cached_property
    def offers(self) -> list[Interval]:
        """The values that a later step may have used. A chain offers each of its members."""
        found = [
            side.window if not self.correct and side.literal and side.literal.digits >= 2 else side.value
            for side in self.answer.sides
        ]
        if self.held and self.held.is_narrow(100) and not any(self.held.meets(offer) for offer in found):
            found.append(self.held)
        return list(dict.fromkeys(found))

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
        case "positive":
            return value.sign > 0
        case "logarithm":
            return value.sign < 0 or (is_density(step) and value.sign > 0)
        case "likelihood":
            return is_probability or (is_density(step) and value.sign > 0)
        case "probability":
            return is_probability


class Basis:
    """The student's figures for some steps. A step that the student left out is itself recomputed."""

    def __init__(self, steps: Iterable[Step], figures: dict[Step, Figure]) -> None:
        self.figures: list[Figure] = []
        self.between: set[Step] = set()  # recomputed on the way
        self.uses_data = False
        waiting = list(steps)
        seen = set(waiting)
        while waiting:
            step = waiting.pop()
            if step in figures:
                self.figures.append(figures[step])
            elif step.sources.isdisjoint(figures):
                self.uses_data |= not role_of(step).is_given
            else:
                self.between.add(step)
                waiting += (source for source in step.inputs if source not in seen)
                seen.update(step.inputs)

    @property
    def is_dead_end(self) -> bool:
        return any(figure.is_dead_end for figure in self.figures)

    @property
    def is_invented(self) -> bool:
        """Whether it is wholly two or more unexplained figures."""
        return not self.uses_data and len(self.figures) >= 2 and all(figure.unexplained for figure in self.figures)

    def as_typed(self) -> list[dict[Step, Interval]]:
        """With the first member of every chain, and with the last."""
        ways = [{figure.step: figure.answer.sides[end].value for figure in self.figures} for end in (0, -1)]
        return ways[: 1 + (ways[0] != ways[1])]

    def span(self) -> dict[Step, Interval]:
        return {figure.step: figure.span for figure in self.figures}

    def values(self, step: Step, alternatives: Alternatives) -> Iterator[Interval]:
        """What the step comes to, with each choice among the figures' offers."""
        offers = [figure.offers for figure in self.figures]
        if prod(map(len, offers)) <= _MOST_COMBINATIONS:
            choices: Iterator[tuple[Interval, ...]] = product(*offers)
        else:
            choices = (tuple(own[min(at, len(own) - 1)] for own in offers) for at in range(max(map(len, offers))))
        for choice in choices:
            changes = {figure.step: offer for figure, offer in zip(self.figures, choice, strict=True)}
            if value := _range(step, changes, alternatives):
                yield value


def _range(step: Step, changes: dict[Step, Interval], alternatives: Alternatives) -> Interval | None:
    """Interval arithmetic alone is too generous where a figure is used twice, as a score is in its posterior.

    So find which way each figure moves the step, and evaluate at the two extremes.
    """
    wide = [source for source, value in changes.items() if not value.is_narrow(100)]
    if not 0 < len(wide) <= _MOST_RANGES:
        return alternatives.value(step, changes)
    lowest = changes | {source: changes[source].ends[0] for source in wide}
    found = [alternatives.value(step, lowest)]
    found += [alternatives.value(step, lowest | {source: changes[source].ends[1]}) for source in wide]
    rises = {
        source: bool(found[0] and value and found[0].below(value))
        for source, value in zip(wide, found[1:], strict=True)
    }
    for up in (True, False):
        found.append(alternatives.value(step, changes | {s: changes[s].ends[rises[s] == up] for s in wide}))
    values = [value for value in found if value]
    return reduce(Interval.hull, values) if values else None
