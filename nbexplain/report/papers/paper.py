"""An exam's variants as the questions of a paper, and as its key."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from sympy import Rational

from nbexplain.exact.expr import Step
from nbexplain.exams.settings import USUAL_DIGITS
from nbexplain.exams.variant import Variant
from nbexplain.marking.scheme import CHOICES
from nbexplain.problem.counts import Frequencies
from nbexplain.problem.features import TEXT_KINDS
from nbexplain.report.marked.feedback import points_text
from nbexplain.report.story.conclusion import conventions
from nbexplain.report.story.data import data
from nbexplain.report.story.likelihoods import factor_steps
from nbexplain.report.story.narrator import Narrator
from nbexplain.report.story.question import answer, observed, statement
from nbexplain.solver.estimates import Frequency
from nbexplain.typeset.document import Block, Paragraph, Table, TableColumn, Text, table_row
from nbexplain.typeset.language import named
from nbexplain.typeset.maths import Maths, row, slashed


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

    def __init__(self, variant: Variant, narrator: Narrator) -> None:
        self.id = variant.id
        self.marker = variant.marker
        self.narrator = narrator.about(variant.sheet)
        self.digits = variant.marker.scheme.digits or USUAL_DIGITS

    @cached_property
    def setting(self) -> tuple[Block, ...]:
        """All that a student needs, and no hint: no cell is marked."""
        narrator = self.narrator.about(self.narrator.sheet, blank=True)
        return (
            *statement(narrator),
            *data(narrator).blocks,
            *self._features(),
            narrator.paragraph("question.observed", query=observed(narrator)),
            narrator.paragraph("remarks.conventions", "aside", conventions=conventions(narrator)),
        )

    def _features(self) -> Iterator[Paragraph]:
        narrator, sheet = self.narrator, self.narrator.sheet
        for factor in sheet.factors:
            feature, known = narrator.model.features[factor.feature], narrator.model.knowledge[factor.feature]
            details: dict[str, Any] = {"feature": named(factor.feature)}
            if factor.kind == "gaussian" or factor.kind in TEXT_KINDS:
                binarized = {True: "text.binarized", "training": "text.binarized_training"}.get(feature.binarize)
                yield Paragraph(
                    narrator.say(f"exam.{factor.kind}", **details)
                    + ((" ", *narrator.say(binarized)) if binarized else ())
                )
            elif isinstance(known, Frequencies) and (feature.bins or feature.values):
                values = [narrator.symbols.spelled(factor.feature, value) for value in known.values]
                yield narrator.paragraph(
                    "exam.bins" if feature.bins else "exam.values", **details, values=narrator.names(values)
                )
        yield from (Paragraph(narrator.note(note)) for note in sheet.notes if note.key.startswith("unseen_"))

    @cached_property
    def questions(self) -> list[Question]:
        return [self._question(number, name) for number, name in enumerate(self.marker.scheme.asked, 1)]

    @property
    def out_of(self) -> Text:
        return self._points(sum(map(self.marker.scheme.worth, self.marker.scheme.asked)))

    def _points(self, worth: Rational) -> Text:
        return self.narrator.say(
            "exam.points", count=worth, points=points_text(worth).replace(".", self.narrator.figures.decimal_sign)
        )

    def _question(self, number: int, name: str) -> Question:
        narrator, points = self.narrator, self._points(self.marker.scheme.worth(name))
        if name in CHOICES:
            choices = narrator.sheet.classes if name == "prediction" else narrator.problem.loss
            return Question(number, name, narrator.say(f"step.{name}"), None, list(choices), points, None)
        step = self.marker.step(name)
        formula = narrator.symbols.heading(step)
        if step.role == "posterior" and (definition := narrator.working.formula(step)):
            formula = row(formula, "=", definition)
        return Question(number, name, narrator.title_of(step), formula, [], points, step)

    def right_labels(self, question: Question) -> list[str]:
        return self.narrator.sheet.prediction if question.name == "prediction" else self.narrator.sheet.decision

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
        narrator, sheet = self.narrator, self.narrator.sheet
        steps = [*sheet.priors]
        steps += [
            step
            for at in range(len(sheet.classes))
            for factor in sheet.factors
            for step in factor_steps(narrator, factor, at)
        ]
        steps += [*sheet.scores, sheet.evidence, *sheet.posteriors, *sheet.risks]
        steps += [question.step for question in self.questions if question.step]
        return (
            narrator.paragraph("question.observed", query=observed(narrator)),
            *answer(narrator),
            *map(narrator.equation, dict.fromkeys(steps)),
        )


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
