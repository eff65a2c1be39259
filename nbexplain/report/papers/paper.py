"""An exam's variants as the questions of a paper, and as its key."""

from dataclasses import dataclass, replace
from functools import cached_property

from nbexplain.exact.expr import Step
from nbexplain.exams.settings import USUAL_DIGITS
from nbexplain.exams.variant import Variant
from nbexplain.report.story.posing import Posing
from nbexplain.report.story.tell import solution_of
from nbexplain.report.telling import Telling
from nbexplain.solver.estimates import Frequency
from nbexplain.typeset.document import Block, Paragraph, Table, TableColumn, Text, table_row
from nbexplain.typeset.maths import Maths, slashed


@dataclass(frozen=True)
class Question:
    number: int
    name: str
    title: Text
    formula: Maths | None  # that it asks for; a prediction or a decision has choices instead
    choices: list[str]
    points: Text
    step: Step | None


class Paper:
    """One variant, as its templates see it."""

    def __init__(self, variant: Variant, telling: Telling) -> None:
        self.id = variant.id
        self.marker = variant.marker
        self.telling = telling
        self.part = telling.workbook.parts[0]
        self.posing = Posing(telling, telling.workbook.exercises[0])
        self.narrator = telling.narrator(self.part)
        self.digits = variant.marker.scheme.rules[self.part.label].digits or USUAL_DIGITS
        self.narrator.figures = replace(self.narrator.figures, least=self.digits)  # so that the key earns full marks
        self.narrator.working.figures = self.narrator.figures

    @cached_property
    def setting(self) -> tuple[Block, ...]:
        """All that a student needs, and no hint: no cell is marked."""
        return (*self.posing.statement(), *self.posing.data(), *self.posing.part(self.part, explicit=True))

    @cached_property
    def questions(self) -> list[Question]:
        return [self._question(number, name) for number, name in enumerate(self.marker.scheme.asked, 1)]

    @property
    def out_of(self) -> Text:
        return self.narrator.worth(sum(map(self.marker.scheme.worth, self.marker.scheme.asked)))

    def _question(self, number: int, name: str) -> Question:
        askable, points = self.marker.askable(name), self.narrator.worth(self.marker.scheme.worth(name))
        formula = self.narrator.symbols.heading(askable.step) if askable.step else None
        choices = list(askable.choice.labels) if askable.choice else []
        return Question(number, name, self.telling.title_of(askable), formula, choices, points, askable.step)

    def right_labels(self, question: Question) -> list[str]:
        choice = self.marker.askable(question.name).choice
        return choice.winners if choice else []

    def key(self, question: Question) -> Text:
        if question.step is None:
            return (", ".join(self.right_labels(question)),)
        counted = isinstance(question.step, Frequency) and self.narrator.working.reference(question.step)
        return (
            slashed(counted.maths if counted and counted.exact else self.narrator.figures.decimal(question.step).maths),
        )

    @cached_property
    def solution(self) -> tuple[Block, ...]:
        """The working alone; the paper has the data."""
        self.narrator.wording = replace(self.narrator.wording, detail="brief")
        return tuple(block for section in solution_of(self.posing, self.part) for block in section.blocks)


def answer_table(papers: list[Paper]) -> Table:
    first = papers[0]
    columns = (TableColumn((str(question.number),), "right") for question in first.questions)
    rows = (table_row(paper.id, *map(paper.key, paper.questions)) for paper in papers)
    return Table((TableColumn(first.narrator.say("exam.variant")), *columns), tuple(rows))


def legend(paper: Paper) -> Paragraph:
    """What each column of the answer table is."""
    entries = (
        (
            f"{q.number}:\u00a0",
            *((paper.narrator.symbols.heading(q.step),) if q.step and q.step.role != "likelihood" else q.title),
        )
        for q in paper.questions
    )
    return Paragraph(tuple(part for entry in entries for part in ("; ", *entry))[1:], "aside")
