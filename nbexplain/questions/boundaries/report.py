"""The boundaries in one unknown as they are printed, with a picture of the posteriors or the risks against it."""

from collections.abc import Iterator, Sequence
from math import isfinite
from typing import Any

from sympy import Rational

from nbexplain.exact.cancelling import cancel_denominators
from nbexplain.exact.expr import Step
from nbexplain.exact.interval import enclose
from nbexplain.exact.unknown import as_changes
from nbexplain.questions.boundaries.ranges_report import RangesReport
from nbexplain.questions.boundaries.steps import BoundariesSteps
from nbexplain.report.question_report import QuestionReport
from nbexplain.report.solution.shown_steps import ShownSteps
from nbexplain.solver.choice import Choice
from nbexplain.solver.gaussian import GaussianFactor
from nbexplain.typeset.document import Block, Paragraph, Section, Text
from nbexplain.typeset.pictures.charts import MOST_CURVES
from nbexplain.typeset.pictures.plots import Curve, plot, sample_points

_PLOT_BITS = 64
_USUAL_SPAN = 10.0  # of an unknown that has no end and no boundary
_DEVIATIONS_SHOWN = 2  # either side of each mean
_MARGIN_BESIDE_GAUSSIANS = 0.12  # of the span; without Gaussians, the margin is as wide as the span


class BoundariesReport(QuestionReport[BoundariesSteps]):
    """One section, which ends on who wins where; and one picture."""

    left_out_of_headline = ("boundaries", "boundary")  # the headline is a sentence that has them

    @property
    def _ranges_report(self) -> RangesReport:
        return RangesReport(self.context, self.steps.ranges)

    def sections(self, shown: ShownSteps) -> Iterator[Section]:
        blocks = list(self._ranges_report.derivation(shown))
        counts = map(shown.equation, shown.take(shown.of_roles("boundaries")))
        has_conclusion = blocks and isinstance(blocks[-1], Paragraph) and blocks[-1].tone == "answer"
        conclusion = [blocks.pop()] if has_conclusion else []
        yield shown.section("heading.boundaries", *blocks, *counts, *conclusion)

    def headline(self) -> Paragraph:
        return self._ranges_report.conclusion()

    # The picture

    def charts(self, shown: ShownSteps) -> Iterator[Section]:
        context, ranges, report = self.context, self.steps.ranges, self._ranges_report
        steps = self.sheet.risks if ranges.by_risk else self.sheet.posteriors
        if not context.already_shown.add(("plot", *steps)):
            return
        marks = report.marks()
        boundaries = [mark.size for mark in marks]
        curves = self._curves(steps, sample_points(*self._span(boundaries), near=boundaries))
        caption = context.say("picture.risks" if ranges.by_risk else "picture.posteriors", unknown=report.letter)
        if marks:
            caption += (" ", *context.say("picture.boundaries", count=len(marks)))
        axis, top = ranges.unknown.letter, None if ranges.by_risk else 1
        picture = plot(curves, marks, axis, context.figures.decimal_sign, caption, report.picture_text(), top=top)
        heading = "heading.risk_curves" if ranges.by_risk else "heading.posterior_curves"
        content = picture or context.paragraph("picture.undrawable", "aside")
        yield Section(context.say(heading, unknown=report.letter), (content,), 2)

    def _span(self, boundaries: list[float]) -> tuple[float, float]:
        """The part of the unknown's range in which anything happens."""
        unknown, bells = self.steps.ranges.unknown, list(self._ends_of_gaussians())
        ends = (float(end) for end in (unknown.low, unknown.high) if end is not None)
        notable = [*boundaries, *bells, *ends]
        low = min(notable, default=0) if unknown.low is None else float(unknown.low)
        high = max(notable, default=0) if unknown.high is None else float(unknown.high)
        margin = (high - low) * (_MARGIN_BESIDE_GAUSSIANS if bells else 1) or max(_USUAL_SPAN, abs(low))
        return low - margin if unknown.low is None else low, high + margin if unknown.high is None else high

    def _ends_of_gaussians(self) -> Iterator[float]:
        """Either side of each class's mean, if the unknown is the value of a Gaussian feature."""
        unknown = self.steps.ranges.unknown
        for factor in self.sheet.factors:
            if isinstance(factor, GaussianFactor) and any(x.formula is unknown for x in factor.points):
                for normal in factor.normals:
                    mean, sd = float(enclose(normal.mean)), float(enclose(normal.sd))
                    yield from (mean - _DEVIATIONS_SHOWN * sd, mean + _DEVIATIONS_SHOWN * sd)

    def _curves(self, steps: list[Step], xs: list[float]) -> list[Curve]:
        """If there are too many to draw, those that never win are dropped first."""
        ranges = self.steps.ranges
        winners = {label for best in ranges.winners for label in best}
        drawn = sorted(steps, key=lambda step: step.subject[0] not in winners)[:MOST_CURVES]
        curves = []
        for step in (step for step in steps if step in drawn):
            tint = None if ranges.by_risk else self.context.tint(step.subject[0])
            curves.append(Curve(step.subject[0], list(self._points(step, xs)), tint))
        return curves

    def _points(self, step: Step, xs: list[float]) -> Iterator[tuple[float, float]]:
        formula = cancel_denominators(step)
        for x in xs:
            try:
                y = float(enclose(formula, _PLOT_BITS, as_changes({self.steps.ranges.unknown: Rational(x)})))
            except ArithmeticError:  # at an end, every score may be 0
                continue
            if isfinite(y):
                yield x, y

    # The question and the hints

    def details(self, answer: Step | Choice) -> dict[str, Any]:
        changing = self.context.say("asked.changing_decision" if self.sheet.problem.loss else "asked.changing_class")
        return super().details(answer) | {"unknown": self.context.number(self.sheet.unknowns[0]), "answer": changing}

    def mention_several(self, answers: Sequence[Step | Choice]) -> list[Text]:
        """The boundaries are never listed, since how many there are is an answer."""
        if answers[0].role == "boundary":
            return [self.mention(answers[0], ending="_all")]
        return super().mention_several(answers)

    def method_hint(self, answer: Step | Choice) -> Text:
        return self._ranges_report.method_hint()

    def substitution_hint(self, answer: Step | Choice) -> tuple[Block, ...]:
        return self._ranges_report.substitution_hint(answer)
