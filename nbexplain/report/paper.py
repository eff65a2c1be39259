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
from nbexplain.report.document import Block, Paragraph, Table, TableColumn, Text, table_row
from nbexplain.report.feedback import points_text
from nbexplain.report.language import named
from nbexplain.report.maths import Maths, row, slashed
from nbexplain.report.story.conclusion import conventions
from nbexplain.report.story.data import data
from nbexplain.report.story.likelihoods import factor_steps
from nbexplain.report.story.narrator import Narrator
from nbexplain.report.story.question import answer, observed, statement
from nbexplain.solver.estimates import Frequency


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

    def __init__(self, variant: Variant, voice: Narrator) -> None:
        self.id = variant.id
        self.marker = variant.marker
        self.teller = voice.about(variant.sheet)
        self.digits = variant.marker.scheme.digits or USUAL_DIGITS

    @cached_property
    def setting(self) -> tuple[Block, ...]:
        """All that a student needs, and no hint: no cell is marked."""
        teller = self.teller.about(self.teller.sheet, blank=True)
        return (
            *statement(teller),
            *data(teller).blocks,
            *self._features(),
            teller.paragraph("question.observed", query=observed(teller)),
            teller.paragraph("remarks.conventions", "aside", conventions=conventions(teller)),
        )

    def _features(self) -> Iterator[Paragraph]:
        teller, sheet = self.teller, self.teller.sheet
        for factor in sheet.factors:
            feature, known = teller.model.features[factor.feature], teller.model.knowledge[factor.feature]
            details: dict[str, Any] = {"feature": named(factor.feature)}
            if factor.kind == "gaussian" or factor.kind in TEXT_KINDS:
                binarized = {True: "text.binarized", "training": "text.binarized_training"}.get(feature.binarize)
                yield Paragraph(
                    teller.say(f"exam.{factor.kind}", **details) + ((" ", *teller.say(binarized)) if binarized else ())
                )
            elif isinstance(known, Frequencies) and (feature.bins or feature.values):
                values = [teller.symbols.spelled(factor.feature, value) for value in known.values]
                yield teller.paragraph(
                    "exam.bins" if feature.bins else "exam.values", **details, values=teller.names(values)
                )
        yield from (Paragraph(teller.note(note)) for note in sheet.notes if note.key.startswith("unseen_"))

    @cached_property
    def questions(self) -> list[Question]:
        return [self._question(number, name) for number, name in enumerate(self.marker.scheme.asked, 1)]

    @property
    def out_of(self) -> Text:
        return self._points(sum(map(self.marker.scheme.worth, self.marker.scheme.asked)))

    def _points(self, worth: Rational) -> Text:
        return self.teller.say(
            "exam.points", count=worth, points=points_text(worth).replace(".", self.teller.figures.decimal_sign)
        )

    def _question(self, number: int, name: str) -> Question:
        teller, points = self.teller, self._points(self.marker.scheme.worth(name))
        if name in CHOICES:
            choices = teller.sheet.classes if name == "prediction" else teller.problem.loss
            return Question(number, name, teller.say(f"step.{name}"), None, list(choices), points, None)
        step = self.marker.step(name)
        formula = teller.symbols.heading(step)
        if step.role == "posterior" and (definition := teller.working.formula(step)):
            formula = row(formula, "=", definition)
        return Question(number, name, teller.title_of(step), formula, [], points, step)

    def right_labels(self, question: Question) -> list[str]:
        return self.teller.sheet.prediction if question.name == "prediction" else self.teller.sheet.decision

    def key(self, question: Question) -> Text:
        if question.step is None:
            return (", ".join(self.right_labels(question)),)
        counted = isinstance(question.step, Frequency) and self.teller.working.reference(question.step)
        return (
            slashed(counted.maths if counted and counted.exact else self.teller.figures.decimal(question.step).maths),
        )

    @cached_property
    def solution(self) -> tuple[Block, ...]:
        """The working alone; the paper has the data."""
        teller, sheet = self.teller, self.teller.sheet
        steps = [*sheet.priors]
        steps += [
            step
            for at in range(len(sheet.classes))
            for factor in sheet.factors
            for step in factor_steps(teller, factor, at)
        ]
        steps += [*sheet.scores, sheet.evidence, *sheet.posteriors, *sheet.risks]
        steps += [question.step for question in self.questions if question.step]
        return (
            teller.paragraph("question.observed", query=observed(teller)),
            *answer(teller),
            *map(teller.equation, dict.fromkeys(steps)),
        )


def answer_table(papers: list[Paper]) -> Table:
    first = papers[0]
    columns = (TableColumn((str(question.number),), "right") for question in first.questions)
    rows = (table_row(paper.id, *map(paper.key, paper.questions)) for paper in papers)
    return Table((TableColumn(first.teller.say("exam.variant")), *columns), tuple(rows))


def legend(paper: Paper) -> Paragraph:
    """What each column of the answer table is."""
    entries = (
        (
            f"{q.number}:\u00a0",
            *((paper.teller.symbols.heading(q.step),) if q.step and q.step.role != "likelihood" else q.title),
        )
        for q in paper.questions
    )
    return Paragraph(tuple(part for entry in entries for part in ("; ", *entry))[1:], "aside")
