"""Accepted answers as plain data, for a quiz that must mark without us."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from nbexplain.answers.grammar import TypedNumber
from nbexplain.exact.decimals import Decimals, of_interval, significant
from nbexplain.exact.interval import Interval
from nbexplain.exams.settings import USUAL_DIGITS
from nbexplain.marking.allowed_numbers import AllowedNumbers
from nbexplain.marking.carry import Substitutions
from nbexplain.marking.matching import point
from nbexplain.marking.mistaken_values import MistakeInstance
from nbexplain.report.feedback.writer import FeedbackWriter
from nbexplain.report.locale import sentences
from nbexplain.solver.question_steps import also_right
from nbexplain.solver.roles import role_of
from nbexplain.typeset.document import Text

_GUARD = 4  # digits beyond those asked for
IN_FULL = 52  # digits; the marker takes two values that share 50 to be equal


class AcceptedRange(NamedTuple):
    """It takes a value rounded or cut off at the digits asked for, and neither neighbour."""

    value: Decimals
    tolerance: Decimals

    @staticmethod
    def around(value: Decimals) -> "AcceptedRange":
        if not value.units:
            return AcceptedRange(Decimals(0, 0, True), Decimals(0, 0, True))
        beyond = abs(value.units) % 10**_GUARD
        tenths = 10 * max(beyond, 10 ** (_GUARD - 1)) + 5  # of the last guard digit; the half is for floats
        return AcceptedRange(
            Decimals(value.units, value.exponent, True).trimmed(), Decimals(tenths, value.exponent - 1, True)
        )

    @staticmethod
    def only(value: Decimals) -> "AcceptedRange":
        """For a count, of which nothing is a rounding."""
        return AcceptedRange(value.trimmed(), Decimals(0, 0, True))

    def over(self, power: int) -> "AcceptedRange":
        """Divided by a power of ten."""
        return AcceptedRange(*(end._replace(exponent=end.exponent - power) if end.units else end for end in self))


class MistakenAnswer(NamedTuple):
    range: AcceptedRange
    mistakes: tuple[str, ...]  # each of which gives it
    feedback: Text
    value: Interval


class RightAnswer(NamedTuple):
    """A value that is right: the key, or what a mistake gives that the course accepts."""

    range: AcceptedRange
    value: Decimals  # to so many digits that only its equal meets it
    allowed_numbers: AllowedNumbers  # the numbers that arithmetic on decimals may use to reach it


@dataclass(frozen=True)
class AcceptedAnswers:
    """Of a step. A figure is tried against the right values first."""

    allowed: list[RightAnswer]  # the key first
    mistaken: list[MistakenAnswer]

    @property
    def right(self) -> list[AcceptedRange]:
        return [allowed.range for allowed in self.allowed]


def accepted(feedback_writer: FeedbackWriter, name: str, *, long_shots: bool = False) -> AcceptedAnswers:
    """`long_shots` adds the mistakes that an exam does not foresee, such as taking a neighbouring cell."""
    askable = feedback_writer.marker.askable(name)
    step, judge = askable.step, feedback_writer.marker.judges[askable.part]
    assert step
    alternatives, digits = judge.alternatives, (judge.rules.digits or USUAL_DIGITS) + _GUARD
    range_of, digits = (AcceptedRange.only, IN_FULL) if role_of(step).whole else (AcceptedRange.around, digits)
    key = RightAnswer(
        range_of(significant(step, digits)), significant(step, IN_FULL), AllowedNumbers(alternatives, step)
    )
    found = AcceptedAnswers([key], [])
    if (whole := also_right(step)) is not None:
        found.allowed.append(
            RightAnswer(AcceptedRange.only(Decimals(whole, 0, True)), Decimals(whole, 0, True), key.allowed_numbers)
        )
    by_range: dict[AcceptedRange, dict[str, tuple[MistakeInstance, Interval]]] = {}
    for (slip,), value in [*alternatives.mistaken(step), *(alternatives.neighbours(step) if long_shots else ())]:
        by_range.setdefault(range_of(of_interval(value, digits)), {}).setdefault(slip.name, (slip, value))
    for range, named in by_range.items():
        slips, values = zip(*named.values(), strict=True)
        if excused := next((slip for slip in slips if slip.name in judge.rules.accept), None):
            allowed_numbers = AllowedNumbers(alternatives, step, Substitutions.of(step, {}, excused.changes))
            found.allowed.append(RightAnswer(range, decimals(values[0], IN_FULL), allowed_numbers))
        else:
            found.mistaken.append(MistakenAnswer(range, tuple(named), said_of(feedback_writer, name, slips), values[0]))
    return found


def said_of(feedback_writer: FeedbackWriter, name: str, slips: Collection[MistakeInstance]) -> Text:
    """The feedback on an answer that each of these mistakes gives."""
    lead = feedback_writer.say("feedback.rivals") if len(slips) > 1 else ()
    return sentences(lead, *(feedback_writer.mistake(slip, name) for slip in slips))


def decimals(value: Interval, digits: int) -> Decimals:
    """To significant digits, and known to be exact where it is."""
    found = of_interval(value, digits)
    return found._replace(exact=point(TypedNumber(found.units, found.exponent, is_decimal=True)).meets(value))
