"""A student's feedback: their total, the first thing that went wrong, and then each question with its marks."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from sympy import Rational

from nbexplain.grading.gradebook import MarkedScript
from nbexplain.marking.depth import height
from nbexplain.marking.mark import Mark, totals
from nbexplain.report.feedback.writer import FeedbackWriter
from nbexplain.report.locale import sentences
from nbexplain.report.solution.statement import ProblemStatement
from nbexplain.solver.workbook import WorkedExercise, WorkedPart
from nbexplain.typeset.document import (
    Block,
    Cell,
    Document,
    LineBreak,
    Link,
    Paragraph,
    Section,
    Styled,
    TableBlock,
    TableColumn,
    TableRow,
    Text,
)

STYLESHEET = "marked.css"


class _ExerciseStatement(NamedTuple):
    """An exercise as it was put, which is the same on every page."""

    heading: Text
    opening: tuple[Block, ...]
    parts: dict[WorkedPart, tuple[Block, ...]]


class FeedbackPages:
    """The feedback on one workbook. `posed` adds the questions and their data, and `scale` is what --out-of gives."""

    def __init__(self, feedback_writer: FeedbackWriter, *, posed: bool = False, scale: Rational | None = None) -> None:
        self.feedback_writer = feedback_writer
        self.locale = feedback_writer.locale
        self.say = feedback_writer.say
        self.posed = posed
        self.scale = scale
        self._rows: dict[object, TableRow] = {}
        self._positions = {name: position for position, name in enumerate(feedback_writer.marker.scheme.numbers)}

    def of_script(self, script: MarkedScript) -> Document:
        document = self.document(script.marks, script.comments, script.variant or "")
        return replace(document, title=f"{document.title} — {script.name}")

    def document(
        self, marks: Mapping[str, Mark], comments: Mapping[str, str] | None = None, variant: str = ""
    ) -> Document:
        comments = comments or {}
        by_part: dict[WorkedPart, list[Mark]] = defaultdict(list)
        for mark in marks.values():
            by_part[self.feedback_writer.part(mark.name)].append(mark)
        first = self._first_fault(by_part)
        sections = [Section((), tuple(self._standing(list(marks.values()), variant)))]
        if first:
            sections.append(Section(self.say("heading.first"), ()))
            sections.append(self._explained(first, comments.get(first.name)))
        for worked in self.feedback_writer.marker.workbook.exercises:
            sections += self._exercise(worked, by_part, comments, told=first)
        return replace(self.feedback_writer.report.titled(sections, "title.feedback"), stylesheet=STYLESHEET)

    def _standing(self, marks: list[Mark], variant: str) -> Iterator[Block]:
        points, out_of = totals(marks)
        write = self.locale.points
        said = [self.say("feedback.total", points=Styled(write(points), "strong"), out_of=write(out_of))]
        if self.scale and out_of and self.scale != out_of:
            said.append(
                self.say("feedback.scaled", points=write(points * self.scale / out_of), out_of=write(self.scale))
            )
        if pending := sum(mark.needs_review for mark in marks):
            said.append(self.say("feedback.pending", count=pending))
        elif all(mark.verdict == "correct" for mark in marks):
            said.append(self.say("feedback.all_right"))
        if variant:
            yield self.locale.paragraph("feedback.variant", "aside", variant=variant)
        yield Paragraph(sentences(*said), "answer")

    def _first_fault(self, by_part: dict[WorkedPart, list[Mark]]) -> Mark | None:
        """In the order of the working, since later answers may only follow from it."""
        marker = self.feedback_writer.marker

        def lateness(mark: Mark) -> tuple[bool, int]:
            step = marker.askable(mark.name).step
            return step is None, height(step) if step else 0

        for verdicts in (("wrong", "close"), ("blank",)):
            for part in marker.workbook.parts:
                if faults := [mark for mark in by_part.get(part, ()) if mark.verdict in verdicts]:
                    return min(faults, key=lateness)
        return None

    def _exercise(
        self,
        worked: WorkedExercise,
        by_part: dict[WorkedPart, list[Mark]],
        comments: Mapping[str, str],
        told: Mark | None,
    ) -> Iterator[Section]:
        marks = [mark for part in worked.parts for mark in by_part.get(part, ())]
        posed, item = self._posed[worked], worked.number or 0
        if posed.heading:
            yield Section((*posed.heading, f" · {self._share(*totals(marks))}"), posed.opening, item=item)
        elif self.posed:
            yield Section(self.say("heading.posed"), posed.opening, item=item)
        for part in worked.parts:
            own = by_part.get(part, [])
            if posed.parts[part]:
                yield Section((), posed.parts[part], item=item, style="posed")
            if own and not part.part.is_open:
                title = () if part.label else self.say("heading.answers")
                yield Section(title, (self._table(part, own),), item=item, style="answers")
            for mark in own:
                if mark is not told and (_needs_words(mark) or mark.name in comments or part.part.is_open):
                    yield self._explained(mark, comments.get(mark.name))

    @cached_property
    def _posed(self) -> dict[WorkedExercise, _ExerciseStatement]:
        found = {}
        for worked in self.feedback_writer.marker.workbook.exercises:
            statement_writer = ProblemStatement(self.feedback_writer.report, worked)
            statement = statement_writer.statement() if self.posed else []
            opening = (*statement, *statement_writer.data(introduced=not statement)) if self.posed else ()
            parts = {part: tuple(statement_writer.question(part)) if self.posed else () for part in worked.parts}
            found[worked] = _ExerciseStatement(statement_writer.heading(), opening, parts)
        return found

    def _table(self, part: WorkedPart, marks: list[Mark]) -> TableBlock:
        rows = [self._row(mark) for mark in marks]
        if part.part.label and len(marks) > 1:
            texts = [
                (Styled(f"({part.part.label})", "strong"),),
                (),
                (),
                (Styled(self._share(*totals(marks)), "strong"),),
            ]
            rows.append(TableRow(tuple(map(Cell, texts)), ruled=True))
        return TableBlock(self._columns, tuple(rows))

    @cached_property
    def _columns(self) -> tuple[TableColumn, ...]:
        columns = [TableColumn(self.say(f"column.{name}")) for name in ("step", "typed", "verdict")]
        return (*columns, TableColumn(self.say("column.points"), "right"))

    def _row(self, mark: Mark) -> TableRow:
        said = mark.name, mark.typed, mark.verdict, mark.points, mark.read_as
        if said not in self._rows:
            self._rows[said] = self._new_row(mark)
        return self._rows[said]

    def _new_row(self, mark: Mark) -> TableRow:
        verdict = self.say(f"verdict.{mark.verdict}")
        return TableRow(
            (
                Cell(self.feedback_writer.title(mark.name)),
                Cell((" ".join(mark.typed.split()),), style="typed"),
                Cell(
                    (Link(verdict, f"#{self._anchor(mark)}"),) if _needs_words(mark) else verdict,
                    marked=mark.verdict != "correct",
                    style=mark.verdict,
                ),
                Cell((self._share(mark.points, mark.out_of),)),
            )
        )

    @cached_property
    def _leads(self) -> dict[str, Paragraph]:
        leads = ("model_answer", "with_the_key", "solution")
        return {lead: self.locale.paragraph(f"feedback.{lead}", "aside") for lead in leads}

    def _anchor(self, mark: Mark) -> str:
        return f"answer-{self._positions.setdefault(mark.name, len(self._positions)) + 1}"

    def _share(self, points: Rational, out_of: Rational) -> str:
        return f"{self.locale.points(points)}/{self.locale.points(out_of)}" if out_of else "–"

    def _explained(self, mark: Mark, comment: str | None) -> Section:
        part, share = self.feedback_writer.part(mark.name), self._share(mark.points, mark.out_of)
        title = (*self.feedback_writer.title(mark.name), ": ", *self.say(f"verdict.{mark.verdict}"), f" · {share}")
        said = [self.say("feedback.wrote", typed=_quoted(mark.typed))] if mark.typed.strip() else []
        if mark.read_as:
            said.append(self.say("feedback.read_as", meant=_quoted(mark.read_as)))
        if part.part.is_open and said:  # an essay has its own full stop
            blocks = [
                Paragraph((*self.say("column.typed"), ": ", *_quoted(mark.typed))),
                Paragraph(self.feedback_writer.why(mark)),
            ]
        else:
            blocks = [Paragraph(sentences(*said, self.feedback_writer.why(mark)))]
        if comment:
            blocks.append(self.locale.paragraph("feedback.comment", comment=comment))
        if right_way := self.feedback_writer.right_way(mark.name):
            lead = "model_answer" if part.part.is_open else "with_the_key" if mark.verdict == "carried" else "solution"
            blocks.append(self._leads[lead])
        content = (*blocks, *right_way)
        return Section(
            title, content, 2, item=part.number or 0, anchor=self._anchor(mark), style=f"note {mark.verdict}"
        )


def _needs_words(mark: Mark) -> bool:
    return mark.verdict != "correct" or bool(mark.read_as) or mark.needs_review


def _quoted(typed: str) -> Text:
    lines = (Styled(line, "typed") for line in typed.splitlines() if line.strip())
    return tuple(part for line in lines for part in (LineBreak(), line))[1:]
