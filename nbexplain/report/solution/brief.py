"""A part as a lecturer writes it on the board: each class's fractions, a product for each class, and the answer."""

from collections.abc import Iterable, Iterator

from nbexplain.exact.expr import Step
from nbexplain.report.solution import charts
from nbexplain.report.solution.conclusion import told_notes, verdict
from nbexplain.report.solution.further import further
from nbexplain.report.solution.likelihoods import abridgement
from nbexplain.report.solution.shown_steps import ShownSteps
from nbexplain.solver.roles import is_stated
from nbexplain.typeset.document import Columns, Content, Equation, Section


def board(scope: ShownSteps) -> list[Section]:
    context, sheet = scope.context, scope.sheet
    columns = []
    for position, prior in enumerate(sheet.priors):
        steps = [prior, *(step for feature in scope.features for step in scope.estimates(feature, position))]
        columns.append(tuple(_lines(scope, (step for step in steps if _is_news(scope, step)))))
    rows = context.all_rows if scope.counts_rows(scope.features) else ()
    estimates = (
        [Section((), (Columns(tuple(filter(None, columns))),), rows=rows, beside_data=True)] if any(columns) else []
    )
    results = tuple(_results(scope))
    return [*estimates, *([Section((), results)] if results else []), *further(scope)]


def _results(scope: ShownSteps) -> Iterator[Content]:
    context, sheet = scope.context, scope.sheet
    if scope.shows("likelihoods") or scope.shows("remarks"):
        yield from told_notes(context, tone="aside")
    if others := _lines(scope, context.abridged.others):
        yield from abridgement(context)
        yield from others
    for label, likelihood, score in zip(sheet.classes, sheet.likelihoods, sheet.scores, strict=True):
        log = sheet.log_scores.get(label)
        steps = [likelihood] if likelihood in scope.asked else []
        if log and (log in scope.asked or context.abridged.in_logarithms):
            steps += [log, score] if context.abridged.in_logarithms else [score, log]
        yield from _lines(scope, [*steps, score])
    yield from _lines(scope, [sheet.evidence] if _is_news(scope, sheet.evidence) else [])
    for steps in (sheet.posteriors, sheet.risks):
        if lines := _lines(scope, steps):
            yield Columns(tuple((line,) for line in lines))
    yield from verdict(scope)
    if "charts" in context.wording.show:
        yield from (*charts.shift(context), *charts.pushes(context))


def _lines(scope: ShownSteps, steps: Iterable[Step]) -> list[Equation]:
    return [scope.context.line(step) for step in scope.take(steps)]


def _is_news(scope: ShownSteps, step: Step) -> bool:
    """What the problem states stands in its data already."""
    is_known = is_stated(step) or step in scope.context.abridged.stated_deviations
    only_squared = step.role == "variance" and all(source.role == "stated_sd" for source in step.inputs)
    return step in scope.asked or not (is_known or only_squared or step.role == "exact_mean")
