"""The number of parameters."""

from collections.abc import Iterator

from nbexplain.report.solution.data import MOST_VALUES
from nbexplain.report.solution.shown_steps import ShownSteps
from nbexplain.solver.questions.parameters import Parameters
from nbexplain.typeset.document import Block, Section, TableBlock, TableColumn, table_row


def sections(scope: ShownSteps) -> Iterator[Section]:
    blocks: list[Block] = []
    for step in scope.take(scope.of_roles("parameters")):
        blocks += scope.theory(f"parameters.{step.subject[0]}", classes=len(scope.sheet.classes))
        if step.subject == ("naive",) and not scope.is_brief:
            blocks += _sizes(scope)
        blocks.append(scope.told(step))
    yield scope.section("heading.parameters", *blocks)


def _sizes(scope: ShownSteps) -> Iterator[Block]:
    context, kind = scope.context, scope.sheet.kind("parameters")
    assert isinstance(kind, Parameters)
    for model in dict.fromkeys(feature.kind for feature in context.model.features.values()):
        if model in ("gaussian", "bernoulli"):
            yield from scope.theory(f"parameters.{model}")
    if 0 < len(kind.sizes) <= MOST_VALUES:
        headings = (TableColumn(context.say(f"column.{key}"), "right") for key in ("values", "free"))
        rows = (
            table_row(name, "–" if size.values is None else context.number(size.values), context.worked_out(size.free))
            for name, size in kind.sizes.items()
        )
        yield TableBlock((TableColumn(context.say("column.feature")), *headings), tuple(rows))
