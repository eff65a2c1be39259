"""One variant as the questions of a paper, with their answers."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from nbexplain.exams.settings import HEADER, USUAL_DIGITS
from nbexplain.exams.variant import ExamVariants, Variant
from nbexplain.problem.assignment import Prose
from nbexplain.report.context import ReportContext
from nbexplain.report.locale import sentences
from nbexplain.report.paper.key import answer_table, worked_answers
from nbexplain.report.paper.points import Points
from nbexplain.report.paper.question import PaperQuestion, question_of
from nbexplain.report.solution.statement import ProblemStatement, run_in
from nbexplain.report.solution.text import own_words
from nbexplain.solver.workbook import WorkedExercise, WorkedPart
from nbexplain.tables.labels import fold, tidy
from nbexplain.typeset.document import Block, Content, Paragraph, Styled, TableBlock, Text, flat
from nbexplain.typeset.fit import beside, fit_blocks
from nbexplain.typeset.measure import height

_PORTRAIT, _LANDSCAPE = 50, 70  # ems of a table's type
_PAGE = 50  # ems that surely fit on one
_MOST_ON_A_PAGE = 20  # questions


@dataclass(frozen=True, eq=False)
class PaperPart:
    worked: WorkedPart
    statement_writer: ProblemStatement
    label: Text  # with its points; empty if the problem has no parts
    blocks: tuple[Block, ...]  # from its label to its conventions
    questions: list[PaperQuestion]

    @cached_property
    def solution(self) -> tuple[Content, ...]:
        """The working alone, under the paper's numbers. The paper has the data."""
        return worked_answers(self.statement_writer, self.worked, self.questions) if self.questions else ()

    @property
    def worth(self) -> Text:
        """Its label for the key, with what each answer earns if the answers do not say."""
        if len(self.questions) == 1 or any(question.shows_points for question in self.questions):
            return self.label
        return sentences(self.label, self.statement_writer.locale.say("exam.each", points=self.questions[0].points))

    @cached_property
    def fitted_solution(self) -> tuple[Content, ...]:
        return fit_blocks(self.solution, _PORTRAIT, self.statement_writer.locale.say("continued"))

    @property
    def flat_solution(self) -> tuple[Block, ...]:
        return flat(self.solution)

    @property
    def rows(self) -> list[list[PaperQuestion]]:
        """Two across, and those that need the same room side by side."""
        rows: list[list[PaperQuestion]] = []
        for question in self.questions:
            if rows and len(rows[-1]) == 1 and rows[-1][0].room == question.room:
                rows[-1].append(question)
            else:
                rows.append([question])
        return rows


@dataclass(frozen=True, eq=False)
class PaperItem:
    """A problem, or with no parts, prose."""

    heading: Text
    opening: tuple[Block, ...]  # its statement and its data
    parts: tuple[PaperPart, ...] = ()
    number: int = 1
    points: Text = ()

    @property
    def questions(self) -> list[PaperQuestion]:
        return [question for part in self.parts for question in part.questions]

    @property
    def titled(self) -> Text:
        return (*self.heading, " (", *self.points, ")") if self.heading and self.points else self.heading


class Paper:
    """As its templates see it. `setting`, `questions` and `solution` each have the whole of it in one list."""

    def __init__(self, variant: Variant, exam: ExamVariants, report: ReportContext) -> None:
        self.id = variant.id
        self.fingerprint = exam.fingerprint
        self.marker = variant.marker
        self.report = report
        self.locale = report.locale
        self.scheme = variant.marker.scheme
        self.points = Points(self.scheme, self.locale)
        self._settings = exam.settings
        self.digits = max(map(self.digits_of, report.workbook.parts))
        for part in report.workbook.parts:
            if part.sheet:
                context = report.context(part)
                context.wording = replace(context.wording, show=())
                context.figures = replace(context.figures, least=self.digits_of(part))  # so the key earns full marks
                context.working.figures = context.figures

    def digits_of(self, part: WorkedPart) -> int:
        return self.scheme.rules[part.label].digits or USUAL_DIGITS

    @property
    def out_of(self) -> Text:
        return self.points.exactly(self.scheme.asked)

    @property
    def header(self) -> list[tuple[Text, str]]:
        """Each field's label, and what is filled in already."""
        stated, date = self._settings.header, self._settings.date or ""
        fields = list(HEADER) if stated is None else [tidy(field) for field in stated]
        if date and "date" not in map(fold, fields):
            fields.append("date")
        return [
            (
                self.locale.say(f"exam.{fold(field)}") if fold(field) in HEADER else (f"{field.rstrip(':')}:",),
                date if fold(field) == "date" else "",
            )
            for field in fields
        ]

    @cached_property
    def items(self) -> list[PaperItem]:
        workbook, items = self.report.workbook, list(self.report.workbook.items)
        if workbook.assignment.is_numbered:
            items.insert(0, Prose(workbook.assignment.source, replace(workbook.assignment.wording, title=None)))
        found = (self._prose(item) if isinstance(item, Prose) else self._problem(item) for item in items)
        return [item for item in found if item.heading or item.opening or item.parts]

    @cached_property
    def is_long(self) -> bool:
        """Whether its paper, or its key, may take more than a page."""
        working = [block for item in self.items for part in item.parts for block in part.fitted_solution]
        return len(self.problems) > 1 or len(self.questions) > _MOST_ON_A_PAGE or height(working, _PORTRAIT) > _PAGE

    @property
    def problems(self) -> list[PaperItem]:
        return [item for item in self.items if item.parts]

    @cached_property
    def questions(self) -> list[PaperQuestion]:
        return [question for item in self.items for question in item.questions]

    @cached_property
    def setting(self) -> tuple[Block, ...]:
        """All that a student needs, and no hint: no cell is marked."""
        blocks: list[Block] = [Paragraph((self.fingerprint,), "aside")]
        for item in self.items:
            blocks += [*_heading(item.titled), *item.opening, *(block for part in item.parts for block in part.blocks)]
        return tuple(blocks)

    @cached_property
    def solution(self) -> tuple[Block, ...]:
        blocks: list[Block] = [Paragraph((self.fingerprint,), "aside")]
        for item in self.problems:
            blocks += _heading(item.titled)
            for part in item.parts:
                blocks += [*run_in(part.label, []), *part.flat_solution]
        return tuple(blocks)

    def passages(self, item: PaperItem) -> Iterator[tuple[tuple[Content, ...], list[list[PaperQuestion]]]]:
        """What is said, fitted to the page, and then the rows of questions that follow it."""
        table = item.opening[-1] if item.opening else None
        if len(item.parts) == 1 and isinstance(table, TableBlock):
            continued = self.locale.say("continued")
            if columns := beside(table, item.parts[0].blocks, _PORTRAIT, continued):
                yield (*self.fitted(item.opening[:-1]), columns), item.parts[0].rows
                return
        yield self.fitted(item.opening), []
        yield from ((self.fitted(part.blocks), part.rows) for part in item.parts)

    def fitted(self, content: tuple[Content, ...]) -> tuple[Content, ...]:
        return fit_blocks(content, _PORTRAIT, self.locale.say("continued"))

    def _prose(self, prose: Prose) -> PaperItem:
        title = tidy(prose.wording.title or "")
        return PaperItem((title,) if title else (), tuple(own_words(self.report, prose.wording, prose.source, [])))

    def _problem(self, worked: WorkedExercise) -> PaperItem:
        statement_writer = ProblemStatement(self.report, worked)
        statement = statement_writer.statement()
        opening = (*statement, *statement_writer.data(introduced=not statement))
        points = self.points.of_parts([part.label for part in worked.parts])
        parts = tuple(self._part(statement_writer, part, points[part.label]) for part in worked.parts)
        names = [question.name for part in parts for question in part.questions]
        return PaperItem(statement_writer.heading(), opening, parts, worked.number or 1, self.points.exactly(names))

    def _part(self, statement_writer: ProblemStatement, part: WorkedPart, points: Text) -> PaperPart:
        names, say = self.scheme.questions[part.label], statement_writer.locale.say
        are_shared = self.points.are_shared(names)
        shows_points = not are_shared and not (part.label and len(names) == 1)
        questions = [
            question_of(self.report, self.marker.askable(name), self.points.exactly([name]), shows_points=shows_points)
            for name in names
        ]
        label: Text = ()
        if part.part.label:
            title = f"({part.part.label}) {tidy(part.part.wording.title or '')}".strip()
            label = (Styled(title, "strong"), " [", *points, "]")
        blocks = statement_writer.part(part, explicit=True)
        has_own_digits = self.digits_of(part) != self.digits and any(question.step for question in questions)
        remarks = sentences(
            say("exam.own_digits", digits=self.digits_of(part)) if has_own_digits else (),
            say("exam.alike", count=len(names)) if are_shared else (),
        )
        return PaperPart(part, statement_writer, label, tuple(run_in(label, _followed(blocks, remarks))), questions)


def all_answers(papers: list[Paper]) -> tuple[Block, ...]:
    """A table for each part, with a row for each variant."""
    blocks: list[Content] = []
    for problems in zip(*(paper.problems for paper in papers), strict=True):
        for parts in zip(*(problem.parts for problem in problems), strict=True):
            if parts[0].questions and not parts[0].worked.part.is_open:
                label = (f"({parts[0].worked.part.label})",) if parts[0].label else ()
                blocks += _heading(sentences(problems[0].heading, label))
                asked = {paper.id: (paper.report, part.questions) for paper, part in zip(papers, parts, strict=True)}
                blocks += answer_table(asked)
    return flat(fit_blocks(blocks, _LANDSCAPE, papers[0].locale.say("continued")))


def _heading(text: Text) -> list[Block]:
    return [Paragraph.heading(text)] if text else []


def _followed(blocks: list[Block], text: Text) -> list[Block]:
    last = blocks[-1] if blocks else None
    if text and isinstance(last, Paragraph) and last.tone == "plain" and not last.depth:
        return [*blocks[:-1], Paragraph(sentences(last.text, text))]
    return [*blocks, Paragraph(text)] if text else blocks
