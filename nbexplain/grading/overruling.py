"""A mark as the lecturer has decided it."""

from dataclasses import replace

from sympy import Rational

from nbexplain.base.errors import InputError
from nbexplain.exact.decimals import to_places
from nbexplain.exact.expr import Number
from nbexplain.grading.review import Decision
from nbexplain.marking.mark import Mark
from nbexplain.marking.marker import Marker
from nbexplain.marking.scheme import VERDICTS, Verdict
from nbexplain.problem.schema import convert


def overruled(mark: Mark, decision: Decision, marker: Marker) -> Mark:
    """The decision is a verdict, a number of points, or a percentage of the points."""
    ruling = decision.ruling
    if ruling in VERDICTS and ruling != "open":
        slips = mark.mistake_instances if ruling == "wrong" else ()
        return marker.with_points(replace(mark, verdict=ruling, cause="lecturer", mistake_instances=slips))
    points = _points(ruling, mark.out_of)
    if points is None or not 0 <= points <= mark.out_of:
        raise decision.fault("bad_decision", typed=ruling, most=str(to_places(Number(mark.out_of), 4).trimmed()))
    verdict: Verdict = "wrong" if points == 0 else "correct" if points == mark.out_of else "close"
    return replace(
        mark,
        verdict=verdict,
        cause="lecturer",
        mistake_instances=mark.mistake_instances if points == 0 else (),
        points=points,
    )


def _points(text: str, out_of: Rational) -> Rational | None:
    try:
        number = convert(text.removesuffix("%").strip(), Rational, "")
    except InputError:
        return None
    if text.endswith("%"):
        return out_of * number / 100
    is_full_marks_as_printed = number in (to_places(Number(out_of), places).value for places in (2, 4))
    return out_of if is_full_marks_as_printed else number
