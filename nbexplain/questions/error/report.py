"""The error and the Bayes risk as they are printed: input by input, or through Φ with the overlap shaded."""

from collections.abc import Iterator
from itertools import pairwise
from math import exp
from typing import NamedTuple

from nbexplain.exact.expr import Expr, Step
from nbexplain.exact.interval import enclose
from nbexplain.questions.boundaries.ranges_report import RangesReport
from nbexplain.questions.error.steps import BAYES_RISK, ERROR, DiscreteInput, ErrorSteps, Measure, measure_of
from nbexplain.report.question_report import QuestionReport
from nbexplain.report.solution.shown_steps import ShownSteps
from nbexplain.report.working import CELL_GAP
from nbexplain.solver.choice import Choice
from nbexplain.typeset.document import Block, Cell, Columns, Content, Section, TableBlock, TableColumn, TableRow, Text
from nbexplain.typeset.language import named
from nbexplain.typeset.maths.nodes import Symbol
from nbexplain.typeset.pictures.charts import MOST_CURVES
from nbexplain.typeset.pictures.plots import Curve, plot, sample_points

_PHI = Symbol("Φ")
_MOST_INPUTS = 40  # that are listed
_MOST_SCORES = 4  # classes
_DEVIATIONS_SHOWN = 3.4  # either side of each mean
_QUARTER_DEVIATIONS = range(-12, 13)  # at which each curve is sure to have a point
_FARTHEST_Z = 30  # beyond this a density is drawn as 0, and z² might overflow


class _Bell(NamedTuple):
    """A class's density times its prior, in floats, to draw."""

    mean: float
    sd: float
    prior: float

    def height(self, x: float) -> float:
        """Up to a constant, since the picture has no scale."""
        z = min(abs(x - self.mean) / self.sd, _FARTHEST_Z)
        return self.prior / self.sd * exp(-(z**2) / 2)


class ErrorReport(QuestionReport[ErrorSteps]):
    """A section for each measure. With a Gaussian feature, one on its thresholds comes first."""

    def _ranges_report(self, measure: Measure) -> RangesReport:
        return RangesReport(self.context, self.steps.ranges(measure))

    def sections(self, shown: ShownSteps) -> Iterator[Section]:
        for measure in (ERROR, BAYES_RISK):
            steps = shown.take(sorted(shown.of_roles(measure.role), key=lambda step: not step.subject))
            blocks: list[Content] = []
            if self.steps.gaussian_feature and (steps or shown.of_roles(measure.z_role, measure.threshold_role)):
                heading = "heading.risk_regions" if measure.by_risk else "heading.regions"
                yield shown.section(heading, *self._ranges_report(measure).derivation(shown))
                if steps:
                    blocks += shown.theory(f"error_rate.measured_{measure.role}", phi=_PHI)
                blocks += self._side_by_side(shown, [*shown.take(shown.of_roles(measure.z_role)), *steps])
            elif steps:
                blocks += [*shown.theory(f"error_rate.discrete_{measure.role}"), self._table_of_inputs(measure)]
            overall = (shown.equation(step) for step in steps if not step.subject)
            yield shown.section(f"heading.{measure.role}", *blocks, *overall)

    def _side_by_side(self, shown: ShownSteps, steps: list[Step]) -> list[Columns]:
        """The steps that are about a class, in a column for each class."""
        by_class = ([step for step in steps if step.subject[:1] == (label,)] for label in self.sheet.classes)
        columns = tuple(tuple(map(shown.equation, column)) for column in by_class if column)
        return [Columns(columns)] if columns else []

    # Discrete features

    def _table_of_inputs(self, measure: Measure) -> Block:
        context, classes, features = self.context, self.sheet.classes, self.steps.columns
        if self.steps.input_count > _MOST_INPUTS:
            return context.paragraph("error_rate.many_inputs", "aside", count=self.steps.input_count)
        choices = list(self.sheet.problem.loss if measure.by_risk else classes)
        scored = list(classes) if len(classes) <= _MOST_SCORES else []

        def line(case: DiscreteInput) -> TableRow:
            cells = [self._value_cell(column.name, value) for column, value in zip(features, case.values, strict=True)]
            for position, label in enumerate(scored):
                is_lost = not measure.by_risk and position != case.chosen
                cells.append(self._figure_cell(case.scores[position], label, marked=is_lost))
            cells.append(Cell((CELL_GAP if context.blank else choices[case.chosen],)))
            return TableRow((*cells, self._figure_cell(case.loss)))

        columns = [TableColumn((column.name,)) for column in features]
        for label in scored:
            columns.append(TableColumn(context.say("column.score_of", label=label), "right", tint=context.tint(label)))
        columns.append(TableColumn(context.say("column.decision" if measure.by_risk else "column.predicted")))
        columns.append(TableColumn(context.say("column.cost" if measure.by_risk else "column.error"), "right"))
        return TableBlock(tuple(columns), tuple(map(line, self.steps.inputs(measure))), keys=max(len(features), 1))

    def _value_cell(self, column: str, value: str) -> Cell:
        is_feature = column in self.context.model.features  # and not a word
        return Cell((self.context.symbols.printed_value(column, value) if is_feature else value,))

    def _figure_cell(self, value: Expr, label: str | None = None, *, marked: bool = False) -> Cell:
        context = self.context
        figure = CELL_GAP if context.blank else context.figures.decimal(value).maths
        return Cell((figure,), marked and not context.blank, tint=context.tint(label))

    # The picture of a Gaussian feature

    def charts(self, shown: ShownSteps) -> Iterator[Section]:
        feature = self.steps.gaussian_feature
        if feature and len(self.sheet.classes) <= MOST_CURVES:
            for measure in (ERROR, BAYES_RISK):
                if any(step not in shown.earlier for step in shown.of_roles(measure.role)):
                    yield self._overlap(feature, measure)

    def _overlap(self, feature: str, measure: Measure) -> Section:
        """Each class's curve, shaded where the classifier's choice has a cost for that class."""
        context, report, costs = self.context, self._ranges_report(measure), self.steps.costs(measure)
        bells = [
            _Bell(*(float(enclose(step)) for step in (normal.mean, normal.sd, prior)))
            for normal, prior in zip(self.sheet.normals(feature), self.sheet.priors, strict=True)
        ]
        low = min(bell.mean - _DEVIATIONS_SHOWN * bell.sd for bell in bells)
        high = max(bell.mean + _DEVIATIONS_SHOWN * bell.sd for bell in bells)
        thresholds = report.marks()
        marks = [mark for mark in thresholds if low < mark.size < high]
        near_means = [bell.mean + bell.sd * quarters / 4 for bell in bells for quarters in _QUARTER_DEVIATIONS]
        xs = sample_points(low, high, near=[*near_means, *(mark.size for mark in marks)])
        intervals = list(pairwise([low, *(mark.size for mark in thresholds), high]))
        chosen = [best[0] for best in report.ranges.regions.winners]
        curves = []
        for true, (label, bell) in enumerate(zip(self.sheet.classes, bells, strict=True)):
            points = [(x, bell.height(x)) for x in xs] if bell.sd else []
            by_interval = zip(intervals, chosen, strict=True)
            costly = [interval for interval, choice in by_interval if enclose(costs[choice][true]).sign > 0]
            curves.append(Curve(label, points, context.tint(label), shaded=costly))
        key = "costly" if measure.by_risk else "overlap"
        caption, sign = context.say(f"picture.{key}", feature=named(feature)), context.figures.decimal_sign
        picture = plot(curves, marks, feature, sign, caption, report.picture_text(), has_scale=False)
        return Section(context.say(f"heading.{key}"), (picture or context.paragraph("picture.undrawable", "aside"),), 2)

    # The hints

    def method_hint(self, answer: Step | Choice) -> Text:
        measure = measure_of(answer.role)
        if answer.role == measure.threshold_role:
            return self._ranges_report(measure).method_hint()
        if answer.role == measure.role:
            way = "measured" if self.steps.gaussian_feature else "discrete"
            return self.context.say(f"error_rate.{way}_{measure.role}", phi=_PHI)
        return ()

    def substitution_hint(self, answer: Step | Choice) -> tuple[Block, ...] | None:
        measure = measure_of(answer.role)
        return self._ranges_report(measure).substitution_hint(answer) if answer.role == measure.threshold_role else None
