"""An evaluation: the rows one by one, the confusion matrix, and its measures."""

from collections.abc import Iterator
from dataclasses import replace

from nbexplain.report.solution.part_context import PartContext
from nbexplain.report.solution.shown_steps import ShownSteps
from nbexplain.report.working import RESULT_GAP
from nbexplain.solver.choice import Choice
from nbexplain.solver.questions.evaluation import Evaluation
from nbexplain.typeset.document import (
    Block,
    Cell,
    Inline,
    Paragraph,
    Section,
    TableBlock,
    TableColumn,
    TableRow,
    table_row,
)
from nbexplain.typeset.language import named
from nbexplain.typeset.maths import Gap

_MOST_ROWS = 60  # that are all listed, and with their scores
_MOST_SCORES = 4  # classes
_MOST_SIDES = 12  # of a matrix
_MEASURES = ("accuracy", "precision", "recall", "f1")


def sections(scope: ShownSteps) -> Iterator[Section]:
    context, kind = scope.context, _kind(scope.context)
    counts = scope.take(scope.of_roles("confusion"))
    rows = [int(choice.subject[0]) - 1 for choice in scope.further_choices if choice.role == "predicted"]
    if counts and len(kind.records) <= _MOST_ROWS and ("rows", kind.identity) not in context.said.theory:
        rows = list(range(len(kind.records)))
    if len(rows) == len(kind.records):
        context.said.theory.add(("rows", kind.identity))
    blocks: list[Block] = scope.theory(f"evaluation.{kind.way}")
    if rows and not scope.is_brief and not context.blank:
        blocks += _first_row(context, kind, rows[0])
    if rows:
        blocks += [*scope.theory("evaluation.rows"), _row_by_row(context, kind, sorted(rows))]
    for note in () if context.blank else kind.notes:
        if (text := context.note(note)) not in context.said.theory:
            context.said.theory.add(text)
            blocks.append(Paragraph(text, "aside"))
    yield scope.section("heading.evaluation", *blocks)

    blocks = []
    if counts and len(kind.records.classes) <= _MOST_SIDES:
        blocks += [*scope.theory("evaluation.matrix"), _matrix(scope, kind)]
    elif counts:
        blocks += map(scope.told, counts)
    for role in _MEASURES:
        if steps := scope.take(scope.of_roles(role)):
            # The definition is the first one's reason, so that no page break comes between them.
            reasons = (block.text for block in scope.theory(f"evaluation.{role}") if isinstance(block, Paragraph))
            blocks += [replace(scope.told(step), reason=next(reasons, ())) for step in steps]
    yield scope.section("heading.confusion", *blocks)


def chosen(context: PartContext, choice: Choice) -> Paragraph:
    row = choice.subject[0]
    if context.blank:
        return context.paragraph("evaluation.predicted", "answer", number=row, label=RESULT_GAP)
    if not choice.winners:
        return context.paragraph("evaluation.unpredicted", "answer", number=row)
    sheet = _kind(context).sheet_of(int(row) - 1)
    best = sorted(sheet.scores, key=lambda score: score.subject[0] not in sheet.prediction)[:_MOST_SCORES]
    scores = [
        context.say("evaluation.score", label=named(s.subject[0]), score=context.figures.decimal(s).maths) for s in best
    ]
    said = context.say("evaluation.predicted", number=row, label=named(choice.winners[0]))
    return Paragraph((*said, " ", *context.say("evaluation.scores", scores=context.language.listed(scores))), "answer")


def _kind(context: PartContext) -> Evaluation:
    kind = context.sheet.kind("evaluation")
    assert isinstance(kind, Evaluation)
    return kind


def _first_row(context: PartContext, kind: Evaluation, row: int) -> Iterator[Block]:
    own = context.about(kind.sheet_of(row))
    if len(own.sheet.classes) <= _MOST_SCORES:
        yield context.paragraph("evaluation.example", number=row + 1)
        yield from (replace(own.line(score), step=None) for score in own.sheet.scores)


def _row_by_row(context: PartContext, kind: Evaluation, rows: list[int]) -> TableBlock:
    records, classes = kind.records, context.sheet.classes
    scored = list(classes) if len(classes) <= _MOST_SCORES and len(rows) <= _MOST_ROWS else []
    has_actual, body = bool((records.actual >= 0).any()), []
    for row in rows:
        winner, actual = kind.predicted[row], records.actual[row]
        scores = (
            {score.subject[0]: score for score in kind.sheet_of(row).scores} if scored and not context.blank else {}
        )
        cells = [Cell((str(row + 1),))]
        for label in scored:
            figure: Inline = context.figures.decimal(scores[label]).maths if label in scores else "0"
            cells.append(Cell((Gap(4.5) if context.blank else figure,)))
        is_miss = actual >= 0 and winner != actual and not context.blank
        cells.append(Cell((Gap(4.5) if context.blank else classes[winner] if winner >= 0 else "–",), marked=is_miss))
        if has_actual:
            cells.append(Cell((records.classes[actual] if actual >= 0 else "?",), marked=is_miss))
        if records.weights is not None:
            cells.append(Cell((context.number(records.weight(row)),)))
        body.append(TableRow(tuple(cells)))
    columns = [TableColumn(("#",), "right")]
    columns += (TableColumn(context.say("column.score_of", label=c), "right", tint=context.tint(c)) for c in scored)
    columns += (TableColumn(context.say(f"column.{key}")) for key in ("predicted", "actual")[: 1 + has_actual])
    if records.weights is not None:
        columns.append(TableColumn(context.say("data.class_rows"), "right"))
    return TableBlock(tuple(columns), tuple(body))


def _matrix(scope: ShownSteps, kind: Evaluation) -> TableBlock:
    context, classes = scope.context, list(scope.sheet.classes)
    has_undefined = bool((kind.predicted < 0).any()) and not context.blank
    rows = []
    for actual in kind.records.classes:
        steps = [kind.step("confusion", actual, predicted) for predicted in classes]
        context.said.steps |= {step: context.label for step in steps if step not in context.said.steps}
        cells = [context.worked_out(step) for step in steps]
        if has_undefined:
            cells.append(context.number(kind.records.weighed(kind.rows_of(actual, None))))
        rows.append(table_row(context.say("column.actual_class", label=actual), *cells))
    columns = [TableColumn(context.say("column.predicted_as", label=c), "right", tint=context.tint(c)) for c in classes]
    if has_undefined:
        columns.append(TableColumn(context.say("column.unpredicted"), "right"))
    return TableBlock((TableColumn(()), *columns), tuple(rows))
