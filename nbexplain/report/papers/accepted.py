"""Accepted answers as plain data, for a quiz that must mark without us."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from nbexplain.exact.decimals import Decimals, of_interval, significant
from nbexplain.exact.grammar import Literal
from nbexplain.exact.interval import Interval
from nbexplain.exams.settings import USUAL_DIGITS
from nbexplain.marking.alternatives import Slip
from nbexplain.marking.carry import Basis
from nbexplain.marking.grounds import Grounds
from nbexplain.marking.matching import point
from nbexplain.report.marked.feedback import Tutor
from nbexplain.report.voice import sentences
from nbexplain.solver.questions.kind import also_right
from nbexplain.solver.roles import role_of
from nbexplain.typeset.document import Text

_GUARD = 4  # digits beyond those asked for
IN_FULL = 52  # digits; the marker takes two values that share 50 to be equal


class Range(NamedTuple):
    """It takes a value rounded or cut off at the digits asked for, and neither neighbour."""

    value: Decimals
    tolerance: Decimals

    @staticmethod
    def around(value: Decimals) -> "Range":
        if not value.units:
            return Range(Decimals(0, 0, True), Decimals(0, 0, True))
        beyond = abs(value.units) % 10**_GUARD
        tenths = 10 * max(beyond, 10 ** (_GUARD - 1)) + 5  # of the last guard digit; the half is for floats
        return Range(Decimals(value.units, value.exponent, True).trimmed(), Decimals(tenths, value.exponent - 1, True))

    @staticmethod
    def only(value: Decimals) -> "Range":
        """For a count, of which nothing is a rounding."""
        return Range(value.trimmed(), Decimals(0, 0, True))

    def over(self, power: int) -> "Range":
        """Divided by a power of ten."""
        return Range(*(end._replace(exponent=end.exponent - power) if end.units else end for end in self))


class Mistaken(NamedTuple):
    range: Range
    mistakes: tuple[str, ...]  # each of which gives it
    feedback: Text
    value: Interval


class Allowed(NamedTuple):
    """A value that is right: the key, or what a mistake gives that the course accepts."""

    range: Range
    value: Decimals  # to so many digits that only its equal meets it
    grounds: Grounds  # the numbers that arithmetic on decimals may use to reach it


@dataclass(frozen=True)
class Accepted:
    """Of a step. A figure is tried against the right values first."""

    allowed: list[Allowed]  # the key first
    mistaken: list[Mistaken]

    @property
    def right(self) -> list[Range]:
        return [allowed.range for allowed in self.allowed]


def accepted(tutor: Tutor, name: str, *, long_shots: bool = False) -> Accepted:
    """`long_shots` adds the mistakes that an exam does not foresee, such as taking a neighbouring cell."""
    askable = tutor.marker.askable(name)
    step, judge = askable.step, tutor.marker.judges[askable.part]
    assert step
    alternatives, digits = judge.alternatives, (judge.rules.digits or USUAL_DIGITS) + _GUARD
    range_of, digits = (Range.only, IN_FULL) if role_of(step).whole else (Range.around, digits)
    key = Allowed(range_of(significant(step, digits)), significant(step, IN_FULL), Grounds(alternatives, step))
    found = Accepted([key], [])
    if (whole := also_right(step)) is not None:
        found.allowed.append(Allowed(Range.only(Decimals(whole, 0, True)), Decimals(whole, 0, True), key.grounds))
    by_range: dict[Range, dict[str, tuple[Slip, Interval]]] = {}
    for (slip,), value in [*alternatives.mistaken(step), *(alternatives.neighbours(step) if long_shots else ())]:
        by_range.setdefault(range_of(of_interval(value, digits)), {}).setdefault(slip.name, (slip, value))
    for range, named in by_range.items():
        slips, values = zip(*named.values(), strict=True)
        if excused := next((slip for slip in slips if slip.name in judge.rules.accept), None):
            grounds = Grounds(alternatives, step, Basis.of(step, {}, excused.changes))
            found.allowed.append(Allowed(range, decimals(values[0], IN_FULL), grounds))
        else:
            found.mistaken.append(Mistaken(range, tuple(named), said_of(tutor, name, slips), values[0]))
    return found


def said_of(tutor: Tutor, name: str, slips: Collection[Slip]) -> Text:
    """The feedback on an answer that each of these mistakes gives."""
    lead = tutor.say("feedback.rivals") if len(slips) > 1 else ()
    return sentences(lead, *(tutor.mistake(slip, name) for slip in slips))


def decimals(value: Interval, digits: int) -> Decimals:
    """To significant digits, and known to be exact where it is."""
    found = of_interval(value, digits)
    return found._replace(exact=point(Literal(found.units, found.exponent, is_decimal=True)).meets(value))
