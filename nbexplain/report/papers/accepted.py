"""Accepted answers as plain data, for a quiz that must mark without us."""

from dataclasses import dataclass
from typing import NamedTuple

from nbexplain.exact.decimals import Decimals, of_interval, significant
from nbexplain.exams.settings import USUAL_DIGITS
from nbexplain.report.marked.feedback import Tutor
from nbexplain.report.voice import sentences
from nbexplain.typeset.document import Text

_GUARD = 4  # digits beyond those asked for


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

    def over(self, power: int) -> "Range":
        """Divided by a power of ten."""
        return Range(*(end._replace(exponent=end.exponent - power) if end.units else end for end in self))


class Mistaken(NamedTuple):
    range: Range
    mistakes: tuple[str, ...]  # each of which gives it
    feedback: Text


@dataclass(frozen=True)
class Accepted:
    """Of a step. A figure is tried against the right ranges first."""

    right: list[Range]  # the key's, and then those of the mistakes that the course accepts
    mistaken: list[Mistaken]


def accepted(tutor: Tutor, name: str) -> Accepted:
    askable = tutor.marker.askable(name)
    assert askable.step
    judge = tutor.marker.judges[askable.part]
    digits = (judge.rules.digits or USUAL_DIGITS) + _GUARD
    found = Accepted([Range.around(significant(askable.step, digits))], [])
    by_range: dict[Range, dict[str, Text]] = {}
    for (slip,), value in judge.alternatives.mistaken(askable.step):
        named = by_range.setdefault(Range.around(of_interval(value, digits)), {})
        if slip.name not in named:
            named[slip.name] = tutor.mistake(slip, name)
    for range, named in by_range.items():
        if judge.rules.accept.isdisjoint(named):
            lead = tutor.say("feedback.rivals") if len(named) > 1 else ()
            found.mistaken.append(Mistaken(range, tuple(named), sentences(lead, *named.values())))
        else:
            found.right.append(range)
    return found
