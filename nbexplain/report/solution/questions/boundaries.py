"""The boundaries in one unknown, and a picture of the posteriors or the risks against it."""

from collections.abc import Iterator
from math import isfinite

from sympy import Rational

from nbexplain.exact.cancelling import cancelled
from nbexplain.exact.expr import Step
from nbexplain.exact.interval import enclose
from nbexplain.exact.unknown import as_changes
from nbexplain.report.solution.part_context import PartContext
from nbexplain.report.solution.questions.split import derivation, stretches
from nbexplain.report.solution.shown_steps import ShownSteps
from nbexplain.solver.gaussian import GaussianFactor
from nbexplain.solver.questions.boundaries import Boundaries
from nbexplain.solver.questions.split import WinningRanges
from nbexplain.typeset.document import Paragraph, Section
from nbexplain.typeset.pictures import MOST_CURVES, BarValue
from nbexplain.typeset.plots import Curve, plot, spaced

_BITS = 64
_USUAL_SPAN = 10.0  # of an unknown that has no end and no boundary


def _split(scope: ShownSteps) -> WinningRanges:
    kind = scope.sheet.kind("boundaries")
    assert isinstance(kind, Boundaries)
    return kind.split


def sections(scope: ShownSteps) -> Iterator[Section]:
    blocks = list(derivation(scope, _split(scope)))
    counted = map(scope.told, scope.take(scope.of_roles("boundaries")))
    at = len(blocks) - (bool(blocks) and getattr(blocks[-1], "tone", None) == "answer")
    yield scope.section("heading.boundaries", *blocks[:at], *counted, *blocks[at:])


def headline(scope: ShownSteps) -> Paragraph:
    return stretches(scope.context, _split(scope))


def charts(scope: ShownSteps) -> Iterator[Section]:
    context, sheet, split = scope.context, scope.sheet, _split(scope)
    steps = sheet.risks if split.by_risk else sheet.posteriors
    if ("plot", *steps) in context.said.theory:
        return
    context.said.theory.add(("plot", *steps))
    winners = {label for best in split.winners for label in best}
    shown = sorted(steps, key=lambda step: step.subject[0] not in winners)[:MOST_CURVES]
    marks = [BarValue(float(enclose(step)), context.figures.text(step)) for step in split.steps]
    xs = spaced(*_span(context, split, [mark.size for mark in marks]), near=[mark.size for mark in marks])
    curves = [
        Curve(step.subject[0], list(_points(step, split, xs)), None if split.by_risk else context.tint(step.subject[0]))
        for step in steps
        if step in shown
    ]
    letter = context.number(split.unknown)
    caption = context.say("picture.risks" if split.by_risk else "picture.posteriors", unknown=letter)
    if marks:
        caption += (" ", *context.say("picture.boundaries", count=len(marks)))
    told = "; ".join([", ".join(best) for best in split.winners] + [mark.text for mark in marks])
    top = None if split.by_risk else 1
    picture = plot(curves, marks, split.unknown.letter, context.figures.decimal_sign, caption, told, top=top)
    title = context.say("heading.risk_curves" if split.by_risk else "heading.posterior_curves", unknown=letter)
    yield Section(title, (picture or context.paragraph("picture.undrawable", "aside"),), 2)


def _span(context: PartContext, split: WinningRanges, marks: list[float]) -> tuple[float, float]:
    """The unknown's range, as far as anything happens in it."""
    unknown, seen = split.unknown, list(marks)
    for factor in context.sheet.factors:
        if isinstance(factor, GaussianFactor) and any(x.formula is unknown for x in factor.points):
            for normal in factor.normals:
                mean, sd = float(enclose(normal.mean)), float(enclose(normal.sd))
                seen += [mean - 2 * sd, mean + 2 * sd]
    is_measured = len(seen) > len(marks)
    seen += [float(end) for end in (unknown.low, unknown.high) if end is not None]
    low = min(seen, default=0) if unknown.low is None else float(unknown.low)
    high = max(seen, default=0) if unknown.high is None else float(unknown.high)
    room = (high - low) * (0.12 if is_measured else 1) or max(_USUAL_SPAN, abs(low))
    if unknown.low is None:
        low -= room
    return low, high + room if unknown.high is None else high


def _points(step: Step, split: WinningRanges, xs: list[float]) -> Iterator[tuple[float, float]]:
    formula = cancelled(step)
    for x in xs:
        try:
            y = float(enclose(formula, _BITS, as_changes({split.unknown: Rational(x)})))
        except ArithmeticError:  # at an end, every score may be 0
            continue
        if isfinite(y):
            yield x, y
