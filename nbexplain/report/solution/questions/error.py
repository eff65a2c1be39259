"""The error and the Bayes risk: input by input, or through Φ with the overlap shaded."""

from collections.abc import Iterator
from math import exp

from nbexplain.exact.expr import Expr
from nbexplain.exact.interval import enclose
from nbexplain.report.solution.part_context import PartContext
from nbexplain.report.solution.questions.split import derivation
from nbexplain.report.solution.shown_steps import ShownSteps
from nbexplain.solver.questions.error import ErrorRate, Input
from nbexplain.typeset.document import Block, Cell, Columns, Content, Section, TableBlock, TableColumn, TableRow
from nbexplain.typeset.language import named
from nbexplain.typeset.maths import Gap, Symbol
from nbexplain.typeset.pictures import MOST_CURVES, BarValue
from nbexplain.typeset.plots import Curve, plot, spaced

_MOST_INPUTS = 40
_MOST_SCORES = 4  # classes
_ROLES = {"error": "z", "bayes_risk": "risk_z"}


def _kind(scope: ShownSteps) -> ErrorRate:
    kind = scope.sheet.kind("error")
    assert isinstance(kind, ErrorRate)
    return kind


def sections(scope: ShownSteps) -> Iterator[Section]:
    kind = _kind(scope)
    for role, z in _ROLES.items():
        by_risk = role == "bayes_risk"
        steps = scope.take(sorted(scope.of_roles(role), key=lambda step: not step.subject))
        blocks: list[Content] = []
        if kind.measured and (steps or scope.of_roles(z, "risk_threshold" if by_risk else "threshold")):
            heading = "heading.risk_regions" if by_risk else "heading.regions"
            yield scope.section(heading, *derivation(scope, kind.split(by_risk=by_risk)))
            if steps:
                blocks += scope.theory(f"error_rate.measured_{role}", phi=Symbol("Φ"))
            zs = scope.take(scope.of_roles(z))
            columns = (
                [step for step in (*zs, *steps) if step.subject[:1] == (label,)] for label in scope.sheet.classes
            )
            if by_class := tuple(tuple(map(scope.told, own)) for own in columns if own):
                blocks.append(Columns(by_class))
        elif steps:
            blocks += [*scope.theory(f"error_rate.discrete_{role}"), _inputs(scope.context, kind, by_risk=by_risk)]
        yield scope.section(f"heading.{role}", *blocks, *(scope.told(step) for step in steps if not step.subject))


def _inputs(context: PartContext, kind: ErrorRate, *, by_risk: bool) -> Block:
    if kind.size > _MOST_INPUTS:
        return context.paragraph("error_rate.many_inputs", "aside", count=kind.size)
    classes, labels = context.sheet.classes, kind.labels(by_risk=by_risk)
    scored = list(classes) if len(classes) <= _MOST_SCORES else []

    def figure(value: Expr, tint: int | None = None, *, marked: bool = False) -> Cell:
        shown = Gap(4.5) if context.blank else context.figures.decimal(value).maths
        return Cell((shown,), marked and not context.blank, tint=tint)

    def line(one: Input) -> TableRow:
        pairs = zip(kind.columns, one.values, strict=True)
        cells = [
            Cell((context.symbols.spelled(own.name, v) if own.name in context.model.features else v,))
            for own, v in pairs
        ]
        for at, label in enumerate(scored):
            cells.append(figure(one.scores[at], context.tint(label), marked=not by_risk and at != one.chosen))
        return TableRow(
            (*cells, Cell((Gap(4.5) if context.blank else labels[one.chosen],)), figure(one.losses[one.chosen]))
        )

    columns = [TableColumn((column.name,)) for column in kind.columns]
    columns += (TableColumn(context.say("column.score_of", label=c), "right", tint=context.tint(c)) for c in scored)
    columns.append(TableColumn(context.say("column.decision" if by_risk else "column.predicted")))
    columns.append(TableColumn(context.say("column.cost" if by_risk else "column.error"), "right"))
    return TableBlock(tuple(columns), tuple(map(line, kind.inputs(by_risk=by_risk))), keys=max(len(kind.columns), 1))


def charts(scope: ShownSteps) -> Iterator[Section]:
    kind = _kind(scope)
    if not kind.measured or len(scope.sheet.classes) > MOST_CURVES:
        return
    for role in _ROLES:
        if any(step not in scope.earlier for step in scope.of_roles(role)):
            yield _overlap(scope.context, kind, kind.measured, by_risk=role == "bayes_risk")


def _overlap(context: PartContext, kind: ErrorRate, feature: str, *, by_risk: bool) -> Section:
    sheet, split, costs = context.sheet, kind.split(by_risk=by_risk), kind.costs(by_risk=by_risk)
    figures = [(own.mean, own.sd, prior) for own, prior in zip(sheet.normals(feature), sheet.priors, strict=True)]
    bells = [[float(enclose(step)) for step in own] for own in figures]
    low, high = min(mean - 3.4 * sd for mean, sd, _ in bells), max(mean + 3.4 * sd for mean, sd, _ in bells)
    ends = [BarValue(float(enclose(step)), context.figures.text(step)) for step in split.steps]
    marks = [mark for mark in ends if low < mark.size < high]
    near = [mean + sd * at / 4 for mean, sd, _ in bells for at in range(-12, 13)]
    xs, curves = spaced(low, high, near=[*near, *(mark.size for mark in marks)]), []
    for at, (label, (mean, sd, prior)) in enumerate(zip(sheet.classes, bells, strict=True)):
        points = [(x, prior / sd * exp(-(min(abs(x - mean) / sd, 30) ** 2) / 2)) for x in xs if sd]
        edges = [low, *(mark.size for mark in ends), high]
        lost = [
            (start, end)
            for start, end, best in zip(edges, edges[1:], split.regions.winners, strict=False)
            if enclose(costs[best[0]][at]).sign > 0
        ]
        curves.append(Curve(label, points, context.tint(label), shaded=lost))
    caption = context.say("picture.costly" if by_risk else "picture.overlap", feature=named(feature))
    told = "; ".join([", ".join(best) for best in split.winners] + [mark.text for mark in ends])
    picture = plot(curves, marks, feature, context.figures.decimal_sign, caption, told, has_scale=False)
    heading = context.say("heading.costly" if by_risk else "heading.overlap")
    return Section(heading, (picture or context.paragraph("picture.undrawable", "aside"),), 2)
