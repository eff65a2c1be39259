"""An evaluation: the rows one by one, the confusion matrix, and its measures."""

from collections.abc import Iterator
from dataclasses import replace

from nbexplain.report.story.narrator import Narrator
from nbexplain.report.story.scope import Scope
from nbexplain.report.working import RESULT_GAP
from nbexplain.solver.choice import Choice
from nbexplain.solver.questions.evaluation import Evaluation
from nbexplain.typeset.document import Block, Cell, Inline, Paragraph, Section, Table, TableColumn, TableRow, table_row
from nbexplain.typeset.language import named
from nbexplain.typeset.maths import Gap

_MOST_ROWS = 60  # that are all listed, and with their scores
_MOST_SCORES = 4  # classes
_MOST_SIDES = 12  # of a matrix
_MEASURES = ("accuracy", "precision", "recall", "f1")


def sections(scope: Scope) -> Iterator[Section]:
    narrator, kind = scope.narrator, _kind(scope.narrator)
    counts = scope.take(scope.of_roles("confusion"))
    rows = [int(choice.subject[0]) - 1 for choice in scope.further_choices if choice.role == "predicted"]
    if counts and len(kind.records) <= _MOST_ROWS and ("rows", kind.identity) not in narrator.said.theory:
        rows = list(range(len(kind.records)))
    if len(rows) == len(kind.records):
        narrator.said.theory.add(("rows", kind.identity))
    blocks: list[Block] = scope.theory(f"evaluation.{kind.way}")
    if rows and not scope.is_brief and not narrator.blank:
        blocks += _first_row(narrator, kind, rows[0])
    if rows:
        blocks += [*scope.theory("evaluation.rows"), _row_by_row(narrator, kind, sorted(rows))]
    for note in () if narrator.blank else kind.notes:
        if (text := narrator.note(note)) not in narrator.said.theory:
            narrator.said.theory.add(text)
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


def chosen(narrator: Narrator, choice: Choice) -> Paragraph:
    row = choice.subject[0]
    if narrator.blank:
        return narrator.paragraph("evaluation.predicted", "answer", number=row, label=RESULT_GAP)
    if not choice.winners:
        return narrator.paragraph("evaluation.unpredicted", "answer", number=row)
    sheet = _kind(narrator).sheet_of(int(row) - 1)
    best = sorted(sheet.scores, key=lambda score: score.subject[0] not in sheet.prediction)[:_MOST_SCORES]
    scores = [
        narrator.say("evaluation.score", label=named(s.subject[0]), score=narrator.figures.decimal(s).maths)
        for s in best
    ]
    said = narrator.say("evaluation.predicted", number=row, label=named(choice.winners[0]))
    return Paragraph(
        (*said, " ", *narrator.say("evaluation.scores", scores=narrator.language.listed(scores))), "answer"
    )


def _kind(narrator: Narrator) -> Evaluation:
    kind = narrator.sheet.kind("evaluation")
    assert isinstance(kind, Evaluation)
    return kind


def _first_row(narrator: Narrator, kind: Evaluation, row: int) -> Iterator[Block]:
    own = narrator.about(kind.sheet_of(row))
    if len(own.sheet.classes) <= _MOST_SCORES:
        yield narrator.paragraph("evaluation.example", number=row + 1)
        yield from (replace(own.line(score), step=None) for score in own.sheet.scores)


def _row_by_row(narrator: Narrator, kind: Evaluation, rows: list[int]) -> Table:
    records, classes = kind.records, narrator.sheet.classes
    scored = list(classes) if len(classes) <= _MOST_SCORES and len(rows) <= _MOST_ROWS else []
    has_actual, body = bool((records.actual >= 0).any()), []
    for row in rows:
        winner, actual = kind.predicted[row], records.actual[row]
        scores = (
            {score.subject[0]: score for score in kind.sheet_of(row).scores} if scored and not narrator.blank else {}
        )
        cells = [Cell((str(row + 1),))]
        for label in scored:
            figure: Inline = narrator.figures.decimal(scores[label]).maths if label in scores else "0"
            cells.append(Cell((Gap(4.5) if narrator.blank else figure,)))
        is_miss = actual >= 0 and winner != actual and not narrator.blank
        cells.append(Cell((Gap(4.5) if narrator.blank else classes[winner] if winner >= 0 else "–",), marked=is_miss))
        if has_actual:
            cells.append(Cell((records.classes[actual] if actual >= 0 else "?",), marked=is_miss))
        if records.weights is not None:
            cells.append(Cell((narrator.number(records.weight(row)),)))
        body.append(TableRow(tuple(cells)))
    columns = [TableColumn(("#",), "right")]
    columns += (TableColumn(narrator.say("column.score_of", label=c), "right", tint=narrator.tint(c)) for c in scored)
    columns += (TableColumn(narrator.say(f"column.{key}")) for key in ("predicted", "actual")[: 1 + has_actual])
    if records.weights is not None:
        columns.append(TableColumn(narrator.say("data.class_rows"), "right"))
    return Table(tuple(columns), tuple(body))


def _matrix(scope: Scope, kind: Evaluation) -> Table:
    narrator, classes = scope.narrator, list(scope.sheet.classes)
    has_undefined = bool((kind.predicted < 0).any()) and not narrator.blank
    rows = []
    for actual in kind.records.classes:
        steps = [kind.step("confusion", actual, predicted) for predicted in classes]
        narrator.said.steps |= {step: narrator.label for step in steps if step not in narrator.said.steps}
        cells = [narrator.worked_out(step) for step in steps]
        if has_undefined:
            cells.append(narrator.number(kind.records.weighed(kind.rows_of(actual, None))))
        rows.append(table_row(narrator.say("column.actual_class", label=actual), *cells))
    columns = [
        TableColumn(narrator.say("column.predicted_as", label=c), "right", tint=narrator.tint(c)) for c in classes
    ]
    if has_undefined:
        columns.append(TableColumn(narrator.say("column.unpredicted"), "right"))
    return Table((TableColumn(()), *columns), tuple(rows))
