"""What makes a variant a fair question. Each check gives the name of the constraint that fails, or None."""

from collections.abc import Iterator
from typing import NamedTuple

from sympy import Rational

from nbexplain.exact.closed import rational
from nbexplain.exact.decimals import significant
from nbexplain.exact.expr import ONE, Step, number, total
from nbexplain.exact.interval import Interval, power_of_ten
from nbexplain.exact.order import compare, sign
from nbexplain.exams.settings import USUAL_DIGITS, Settings
from nbexplain.marking.marker import Marker
from nbexplain.problem.counts import Frequencies
from nbexplain.solver.estimates import Frequency
from nbexplain.solver.sheet import Sheet


class Collision(NamedTuple):
    """A mistake that gives the key's answer to a step."""

    step: str
    mistake: str
    way: object

    @property
    def kind(self) -> tuple[str, str]:
        return self.mistake, self.step.partition(".")[0]


def counted_cells(sheet: Sheet) -> list[Frequency]:
    return [cell for factor in sheet.factors for row in factor.cells for cell in row if isinstance(cell, Frequency)]


def wants_zero(sheet: Sheet, settings: Settings) -> bool:
    automatic = settings.zeros == "auto" and sheet.problem.conventions.smooths
    return (automatic or settings.zeros == "some") and bool(counted_cells(sheet))


def figures_fault(sheet: Sheet, original: Sheet, settings: Settings) -> str | None:
    if settings.zeros != "any":
        has_zero = any(rational(cell.count) == 0 for cell in counted_cells(sheet))
        ruled_out = settings.zeros != "some" and len(sheet.log_scores) < len(sheet.classes)
        if ruled_out or has_zero != wants_zero(original, settings):
            return "zeros"
    if "table" not in settings.fixed and not _takes_the_same_work(sheet, original):
        return "work"
    if original.outcome == "partial":
        return None if sheet.outcome == "partial" and _is_coherent(sheet) else "solvable"
    if sheet.outcome != "winner" or len(sheet.decision) > 1:
        return "margin"
    best = sheet.posteriors[sheet.classes.position(sheet.prediction[0]) or 0]
    rivals = (rival for rival in sheet.posteriors if rival is not best)
    return "margin" if any(compare(best, rival + number(settings.margin)) < 0 for rival in rivals) else None


def _takes_the_same_work(sheet: Sheet, original: Sheet) -> bool:
    def shape(of: Sheet) -> list[tuple[str, int, int]]:
        known = (of.problem.model.knowledge[factor.feature] for factor in of.factors)
        sizes = (len(tally.values) if isinstance(tally, Frequencies) else 0 for tally in known)
        return [(f.feature, len(f.observations), size) for f, size in zip(of.factors, sizes, strict=True)]

    trivial = any(rational(cell) == 1 and rational(cell.values) > 1 for cell in counted_cells(sheet))
    return not trivial and shape(sheet) == shape(original)


def _is_coherent(sheet: Sheet) -> bool:
    """The classes that a partial problem leaves out must be able to make up its evidence."""
    rest = sheet.evidence - total(sheet.scores)
    has_density = any(factor.kind == "gaussian" for factor in sheet.factors)
    return sign(rest) > 0 and (has_density or compare(rest, ONE - total(sheet.priors)) <= 0)


def collisions(marker: Marker) -> Iterator[Collision]:
    """Cheapest steps first, so that a bad variant is dropped early."""
    asked = ((askable, askable.step) for askable in map(marker.askable, marker.scheme.asked) if askable.step)
    for askable, step in sorted(asked, key=lambda pair: len(pair[1].sources)):
        judge = marker.judges[askable.part]
        near = _too_near(step, judge.rules.digits or USUAL_DIGITS)
        for slip, value in judge.alternatives.slipped(step):
            if value and value.meets(near) and slip.name not in judge.rules.accept:
                yield Collision(askable.name, slip.name, slip.way)


def _too_near(step: Step, digits: int) -> Interval:
    """Two units in the last place either side, so that no rounding or cutting brings two answers together."""
    units, exponent, _ = significant(step, digits)
    around = Interval.around(Rational(units - 2)).hull(Interval.around(Rational(units + 2)))
    return around.times(power_of_ten(exponent)) if units else Interval.around(Rational(0))
