"""One answer, marked."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from math import lcm
from typing import Literal, TypeAlias

from sympy import Rational, S

from nbexplain.marking.carry import StudentFigure
from nbexplain.marking.mistaken_values import MistakeInstance
from nbexplain.marking.scheme import Verdict

Cause: TypeAlias = Literal[
    "date",
    "ambiguous",
    "failed",
    "few_digits",
    "rounding",
    "percent",
    "repeated",
    "same_mistake",
    "dead_end",
    "invented",
    "left_side",
    "lecturer",
]


@dataclass(frozen=True)
class Mark:
    name: str
    typed: str
    verdict: Verdict
    cause: Cause | None = None  # why, where the verdict alone does not say
    slips: tuple[MistakeInstance, ...] = ()  # one for each named mistake that gives the answer, the diagnosis first
    together: bool = False  # the slips were made together, and are not rival explanations
    carried_from: tuple[StudentFigure, ...] = field(default=(), compare=False)
    figure: StudentFigure | None = field(default=None, compare=False)
    points: Rational = S.Zero
    out_of: Rational = S.Zero
    is_evident: bool = False  # the working shows the diagnosis, which is otherwise only likely
    read_as: str = ""  # what the lecturer took `typed` to mean
    figure_cause: Cause | None = None  # the cause of the figure's own verdict, where `cause` is "left_side"

    @property
    def mistakes(self) -> list[str]:
        return [slip.name for slip in self.slips]

    @property
    def diagnosis(self) -> tuple[MistakeInstance, ...]:
        """What the student is taken to have done."""
        return self.slips if self.together else self.slips[:1]

    @property
    def needs_review(self) -> bool:
        return self.verdict in ("unreadable", "open") or self.cause in ("invented", "left_side")


def totals(marks: Iterable[Mark]) -> tuple[Rational, Rational]:
    """The points, and what they are out of."""
    found = list(marks)
    return added(mark.points for mark in found), added(mark.out_of for mark in found)


def added(points: Iterable[Rational]) -> Rational:
    """In plain integers, since sympy takes long over each sum."""
    tops: dict[int, int] = defaultdict(int)
    for value in points:
        tops[value.q] += value.p
    bottom = lcm(*tops)
    return Rational(sum(top * (bottom // own) for own, top in tops.items()), bottom)
