"""The key: each part's working under the paper's numbers and points, and a table of every variant's answers."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from nbexplain.report.papers.question import Question
from nbexplain.report.story.posing import Posing, run_in
from nbexplain.report.story.tell import model_answer, solution_of
from nbexplain.report.telling import Telling
from nbexplain.solver.estimates import Frequency
from nbexplain.solver.workbook import WorkedPart
from nbexplain.typeset.document import (
    Block,
    Columns,
    Content,
    Equation,
    Paragraph,
    Styled,
    Table,
    TableColumn,
    Text,
    table_row,
)
from nbexplain.typeset.maths import Word, row, slashed
from nbexplain.typeset.writers.plain import PlainWriter


def worked_answers(posing: Posing, part: WorkedPart, questions: list[Question]) -> tuple[Content, ...]:
    if part.part.is_open:
        number = (Styled(questions[0].number, "strong"),) if not part.label else ()
        return tuple(run_in(number, model_answer(posing, part)))
    telling = posing.telling
    working = telling.narrator(part).working
    waiting = {working.name(question.step) if question.step else question.name: question for question in questions}
    content = _numbered((block for section in solution_of(posing, part) for block in section.content), waiting)
    return (*content, *(_stated(telling, question) for question in waiting.values()))


def _numbered(content: Iterable[Content], waiting: dict[str, Question]) -> tuple[Content, ...]:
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


def _in_order(column: tuple[Content, ...], waiting: dict[str, Question]) -> Iterable[Content]:
    """Counted fractions use none of each other, so they can follow the paper and not the variant's rows."""
    counted = [name for name, question in waiting.items() if isinstance(question.step, Frequency)]
    by_step = {block.step: block for block in column if isinstance(block, Equation) and block.step in counted}
    return [by_step[name] for name in counted if name in by_step] if len(by_step) == len(column) else column


def _worth(question: Question) -> str:
    """Its number, and then the figure alone of its points."""
    figure = PlainWriter().text(question.points).split()[0]
    stop = "" if "." in question.number else "."
    return f"{stop}\u00a0[{figure}]" if question.shows_points else stop


def _stated(telling: Telling, question: Question) -> Paragraph:
    text = (f"{question.number}{_worth(question)}\u00a0\u00a0", *question.wording, ": ", *answer(telling, question))
    return Paragraph(text, "plain" if question.step else "answer")


def answer(telling: Telling, question: Question) -> Text:
    step = question.step
    if step is None:
        return (", ".join(label for label, is_right in telling.options_of(question.askable).items() if is_right),)
    narrator = telling.narrator(question.askable.part)
    counted = isinstance(step, Frequency) and narrator.working.reference(step)
    return (slashed(counted.maths if counted and counted.exact else narrator.figures.decimal(step).maths),)


def answer_table(variants: dict[str, tuple[Telling, list[Question]]]) -> Iterator[Block]:
    """Of one part, by variant, after what each of its columns is."""
    telling, questions = next(iter(variants.values()))
    entries = ((Styled(question.number, "strong"), "\u00a0", *_named(telling, question)) for question in questions)
    yield Paragraph(tuple(part for entry in entries for part in ("; ", *entry))[1:], "aside")
    columns = (TableColumn((question.number,), "right") for question in questions)
    rows = (table_row(id, *(answer(own, question) for question in asked)) for id, (own, asked) in variants.items())
    yield Table((TableColumn(telling.voice.say("exam.variant")), *columns), tuple(rows))


def _named(telling: Telling, question: Question) -> Text:
    """A likelihood's symbol has the observed value, which is not that of every variant."""
    step = question.step
    if step is None or len(step.subject) > 1:
        return question.wording
    return (telling.narrator(question.askable.part).symbols.heading(step),)
