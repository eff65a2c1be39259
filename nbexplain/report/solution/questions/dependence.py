"""The counted joint share beside the naive product, and what the difference does to the posteriors."""

from collections.abc import Iterator
from contextlib import suppress

from nbexplain.base.errors import InputError
from nbexplain.exact.expr import Expr, total
from nbexplain.exact.order import compare, sign
from nbexplain.report.solution.part_context import PartContext
from nbexplain.report.solution.shown_steps import ShownSteps
from nbexplain.report.working import RESULT_GAP
from nbexplain.solver.choice import Choice
from nbexplain.solver.questions.dependence import Dependence
from nbexplain.typeset.document import Block, Paragraph, Section, TableBlock, TableColumn, table_row
from nbexplain.typeset.language import named

_MOST_CLASSES = 8


def sections(scope: ShownSteps) -> Iterator[Section]:
    context, blocks = scope.context, list[Block]()
    choices = {choice.subject: choice for choice in scope.further_choices if choice.role == "independent"}
    for subject in [(), *((label,) for label in scope.sheet.classes)]:
        steps = [] if subject else scope.of_roles("marginal")
        steps += (step for step in scope.of_roles("marginals", "joint") if step.subject == subject)
        if (shown := scope.take(steps)) or subject in choices:
            blocks += scope.theory("dependence.within" if subject else "dependence.lead")
            blocks += map(scope.told, shown)
        if subject in choices:
            blocks.append(chosen(context, choices[subject]))
    yield scope.section("heading.dependence", *blocks)
    within = [step for step in scope.of_roles("joint") if step.subject]
    is_wanted = len(within) == len(scope.sheet.classes) if scope.is_brief else bool(within)
    if is_wanted and blocks and not context.blank:
        with suppress(InputError):  # a class may have no row that knows all the values
            yield scope.section("heading.bias", *_bias(scope), level=2)


def chosen(context: PartContext, choice: Choice) -> Paragraph:
    if context.blank:
        return Paragraph((*context.title_of(choice), " ", RESULT_GAP), "answer")
    joint, naive = (context.working.statement(step) for step in choice.allowed_numbers)
    key = f"dependence.{choice.winners[0]}" + ("_within" if choice.subject else "")
    return context.paragraph(key, "answer", joint=joint, naive=naive, label=named("".join(choice.subject)))


def _bias(scope: ShownSteps) -> list[Block]:
    context, sheet, kind = scope.context, scope.sheet, scope.sheet.kind("dependence")
    assert isinstance(kind, Dependence)
    if not 1 < len(sheet.classes) <= _MOST_CLASSES or sheet.unknowns or len(sheet.factors) < 2:
        return []
    naive, counted = ([kind.step(role, label) for label in sheet.classes] for role in ("marginals", "joint"))
    scores = [[own * prior for own, prior in zip(way, sheet.priors, strict=True)] for way in (naive, counted)]
    if not all(sign(total(way)) for way in scores):
        return []
    posteriors = [[score / total(way) for score in way] for way in scores]
    columns: list[list[Expr]] = [list(naive), list(counted), *posteriors]
    rows = (
        table_row(label, *(context.figures.decimal(own[at]).maths for own in columns), tint=context.tint(label))
        for at, label in enumerate(sheet.classes)
    )
    keys = ("naive_likelihood", "counted_likelihood", "naive_posterior", "counted_posterior")
    headings = (TableColumn(context.say(f"column.{key}"), "right") for key in keys)
    differs = any(compare(a, b) for a, b in zip(*posteriors, strict=True))
    return [
        context.paragraph("dependence.bias" if differs else "dependence.no_bias"),
        TableBlock((TableColumn(context.say("column.class")), *headings), tuple(rows)),
    ]
