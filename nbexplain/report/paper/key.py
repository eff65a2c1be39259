"""The key: each part's working under the paper's numbers and points, and a table of every variant's answers."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from nbexplain.report.context import ReportContext
from nbexplain.report.paper.question import PaperQuestion
from nbexplain.report.solution.document import model_answer, solution_of
from nbexplain.report.solution.statement import ProblemStatement, run_in
from nbexplain.solver.estimates import Frequency
from nbexplain.solver.workbook import WorkedPart
from nbexplain.typeset.document import (
    Block,
    Columns,
    Content,
    Equation,
    Paragraph,
    Styled,
    TableBlock,
    TableColumn,
    Text,
    table_row,
)
from nbexplain.typeset.maths import Word, row, slashed
from nbexplain.typeset.writers.plain import PlainWriter


def worked_answers(
    statement_writer: ProblemStatement, part: WorkedPart, questions: list[PaperQuestion]
) -> tuple[Content, ...]:
    if part.part.is_open:
        number = (Styled(questions[0].number, "strong"),) if not part.label else ()
        return tuple(run_in(number, model_answer(statement_writer, part)))
    report = statement_writer.report
    working = report.context(part).working
    waiting = {working.name(question.step) if question.step else question.name: question for question in questions}
    content = _numbered(
        (block for section in solution_of(statement_writer, part) for block in section.content), waiting
    )
    return (*content, *(_stated(report, question) for question in waiting.values()))


def _numbered(content: Iterable[Content], waiting: dict[str, PaperQuestion]) -> tuple[Content, ...]:
    """Takes from `waiting` each question whose equation it meets. The verdict gives way to a numbered answer."""
    found: list[Content] = []
    for block in content:
        if isinstance(block, Columns):
            found.append(Columns(tuple(_numbered(_in_order(column, waiting), waiting) for column in block.columns)))
        elif isinstance(block, Equation) and (question := waiting.pop(block.step or "", None)):
            tag = Word(f"{question.number}{_worth(question)}\u00a0\u00a0")
            found.append(replace(block, members=(row(tag, block.members[0]), *block.members[1:])))
        elif not (isinstance(block, Paragraph) and block.tone == "answer"):
            found.append(block)
    return tuple(found)


def _in_order(column: tuple[Content, ...], waiting: dict[str, PaperQuestion]) -> Iterable[Content]:
    """Counted fractions use none of each other, so they can follow the paper and not the variant's rows."""
    counted = [name for name, question in waiting.items() if isinstance(question.step, Frequency)]
    by_step = {block.step: block for block in column if isinstance(block, Equation) and block.step in counted}
    return [by_step[name] for name in counted if name in by_step] if len(by_step) == len(column) else column


def _worth(question: PaperQuestion) -> str:
    """Its number, and then the figure alone of its points."""
    figure = PlainWriter().text(question.points).split()[0]
    stop = "" if "." in question.number else "."
    return f"{stop}\u00a0[{figure}]" if question.shows_points else stop


def _stated(report: ReportContext, question: PaperQuestion) -> Paragraph:
    text = (f"{question.number}{_worth(question)}\u00a0\u00a0", *question.wording, ": ", *answer(report, question))
    return Paragraph(text, "plain" if question.step else "answer")


def answer(report: ReportContext, question: PaperQuestion) -> Text:
    step = question.step
    if step is None:
        return (", ".join(label for label, is_right in report.options_of(question.askable).items() if is_right),)
    context = report.context(question.askable.part)
    counted = isinstance(step, Frequency) and context.working.reference(step)
    return (slashed(counted.maths if counted and counted.exact else context.figures.decimal(step).maths),)


def answer_table(variants: dict[str, tuple[ReportContext, list[PaperQuestion]]]) -> Iterator[Block]:
    """Of one part, by variant, after what each of its columns is."""
    report, questions = next(iter(variants.values()))
    entries = ((Styled(question.number, "strong"), "\u00a0", *_named(report, question)) for question in questions)
    yield Paragraph(tuple(part for entry in entries for part in ("; ", *entry))[1:], "aside")
    columns = (TableColumn((question.number,), "right") for question in questions)
    rows = (table_row(id, *(answer(own, question) for question in asked)) for id, (own, asked) in variants.items())
    yield TableBlock((TableColumn(report.locale.say("exam.variant")), *columns), tuple(rows))


def _named(report: ReportContext, question: PaperQuestion) -> Text:
    """A likelihood's symbol has the observed value, which is not that of every variant."""
    step = question.step
    if step is None or len(step.subject) > 1:
        return question.wording
    return (report.context(question.askable.part).symbols.heading(step),)
