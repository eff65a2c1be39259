"""A workbook as a Document: its questions, its solutions in either detail, or a few of its steps."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count

from nbexplain.base.errors import listing, require
from nbexplain.problem.assignment import Prose
from nbexplain.problem.problem import Presentation, Topic
from nbexplain.report.context import ReportContext
from nbexplain.report.solution import conclusion, rule
from nbexplain.report.solution.brief import board
from nbexplain.report.solution.further import further, further_answer
from nbexplain.report.solution.likelihoods import likelihoods
from nbexplain.report.solution.naming import in_words
from nbexplain.report.solution.part_context import PartContext
from nbexplain.report.solution.question import answer, observed
from nbexplain.report.solution.shown_steps import ShownSteps
from nbexplain.report.solution.statement import ProblemStatement, run_in, uses_query
from nbexplain.report.solution.text import own_words
from nbexplain.solver.roles import feature_of
from nbexplain.solver.workbook import Askable, WorkedExercise, WorkedPart
from nbexplain.tables.labels import tidy
from nbexplain.typeset.document import Block, Document, Paragraph, Section, TableBlock, Text
from nbexplain.typeset.maths import Gap

_DEEPEST = 2  # level of heading


def tell(report: ReportContext, *, every_note: bool = False) -> Document:
    workbook, wording = report.workbook, report.locale.wording
    if workbook.lone and wording.detail == "full" and not wording.questions and not workbook.parts[0].part.is_open:
        document = _in_full(report, every_note)
    else:
        is_sheet = workbook.assignment.is_numbered
        default = "title.handout" if wording.questions or report.options.blank else "title.solution"
        document = report.titled(list(_items(report)), "title.sheet" if is_sheet else default)
    require(document.sections, "", "nothing_shown", sections=listing(wording.show))
    return document


def _in_full(report: ReportContext, every_note: bool) -> Document:
    """A lone problem, with its answer first and its steps numbered."""
    worked = report.workbook.exercises[0]
    statement_writer, part = _strict_posing(report, worked), worked.parts[0]
    scope, context = scope_of(report, part), report.context(part)
    sections: list[Section] = []
    if scope.shows("question"):
        query = observed(context, without=_left_out(report, part))
        seen = [context.paragraph("question.observed", query=query)] if uses_query(part) else []
        blocks = (*statement_writer.statement(), *seen, Paragraph(statement_writer.request(part)))
        sections.append(Section(context.say("heading.question"), blocks))
    if scope.shows("data"):
        sections.append(
            Section(
                context.say("heading.data"), tuple(statement_writer.data(marked=True, without=_left_out(report, part)))
            )
        )
    sections += rule.rule(scope)
    numbers = count(1)
    for section in _steps(scope):
        sections.append(replace(section, number=next(numbers)) if section.title and section.level == 1 else section)
    if scope.shows("remarks"):
        blocks = (*conclusion.remarks(context, every_note=every_note), *conclusion.cautions([context]))
        sections.append(Section(context.say("heading.remarks"), blocks))
    document = report.titled(sections, "title.handout" if context.blank else "title.solution")
    if not (scope.shows("question") and scope.shows("decision")):
        return document
    return replace(document, answer=answer(context) if "prediction" in scope.choices else further_answer(scope))


def _steps(scope: ShownSteps) -> list[Section]:
    return [
        *rule.priors(scope),
        *likelihoods(scope),
        *conclusion.scores(scope),
        *conclusion.normalisation(scope),
        *conclusion.decision(scope),
        *further(scope),
    ]


def scope_of(report: ReportContext, part: WorkedPart) -> ShownSteps:
    """Unless the part says what it asks, a full solution goes on to the end, and a brief one shows what is marked."""
    context = report.context(part)
    is_whole = part.classifies and not part.stated and (context.wording.detail == "full" or context.blank)
    if is_whole:
        return ShownSteps(context, [], is_whole=True)
    left_out = _left_out(report, part)
    questions = part.asked if part.stated else report.questions(part)
    asked = (one.what for one in questions if one.what and not (one.step and feature_of(one.step) in left_out))
    return ShownSteps(context, asked, is_whole=False)


def _left_out(report: ReportContext, part: WorkedPart) -> set[str]:
    """The features of a very long query that are not worked, unless the part says what it asks."""
    return report.context(part).abridged.left_out if part.classifies and not part.stated else set()


def _items(report: ReportContext) -> Iterator[Section]:
    assignment = report.workbook.assignment
    if assignment.is_numbered:
        yield from _prose(report, Prose(assignment.source, replace(assignment.wording, title=None)))
    for position, item in enumerate(report.workbook.items, 1):
        sections = _prose(report, item) if isinstance(item, Prose) else _exercise(report, item)
        yield from (replace(section, item=position) for section in sections)
    part_contexts = [report.context(part) for part in report.workbook.parts if part.classifies]
    told = [
        n
        for n in part_contexts
        if n.wording.detail == "full" and not n.wording.questions and _shows(n.wording, "remarks")
    ]
    if told:
        last = len(report.workbook.items)
        yield Section(report.locale.say("heading.remarks"), tuple(conclusion.cautions(told)), item=last)


def _prose(report: ReportContext, prose: Prose) -> Iterator[Section]:
    title, blocks = tidy(prose.wording.title or ""), own_words(report, prose.wording, prose.source, [])
    if title or blocks:
        yield Section((title,) if title else (), tuple(blocks))


def _shows(wording: Presentation, topic: Topic) -> bool:
    return not wording.show or topic in wording.show


def _exercise(report: ReportContext, worked: WorkedExercise) -> Iterator[Section]:
    statement_writer = _strict_posing(report, worked)
    wording, heading, first = statement_writer.locale.wording, statement_writer.heading(), worked.parts[0]
    is_single = not first.part.label
    opening = statement_writer.statement() if _shows(wording, "question") else []
    marked = is_single and not wording.questions
    left_out = _left_out(report, first) if marked else ()
    data = statement_writer.data(marked=marked, introduced=not opening and wording.questions, without=left_out)
    if not _shows(wording, "data"):
        data = []  # it counts as told, so no later part brings it up
    if is_single and _shows(wording, "question"):
        # Rows come last, so that the fractions can stand beside them. Stated figures are part of the statement.
        is_table = any(isinstance(block, TableBlock) and block.is_data for block in data)
        opening, data = (
            (opening + statement_writer.question(first), data)
            if is_table
            else (opening, data + statement_writer.question(first))
        )
    points = worked.exercise.points
    worth = (" (", *statement_writer.locale.worth(points), ")") if heading and points is not None else ()
    sections = [Section(heading + worth, (*opening, *data))] if heading or opening or data else []
    for part in worked.parts:
        asks = not is_single and _shows(report.options.wording(part.part.wording), "question")
        question = statement_writer.question(part) if asks else run_in(statement_writer.label(part), [])
        found = solution_of(statement_writer, part, depth=bool(heading))
        if question and (asks or any(section.blocks for section in found)):  # no label with nothing under it
            found.insert(0, Section((), tuple(question), beside_data=True))
        sections += (replace(section, part=part.part.label) for section in found)
    return (replace(section, context=heading) for section in sections)


def solution_of(statement_writer: ProblemStatement, part: WorkedPart, *, depth: int = 0) -> list[Section]:
    """The working of one part, in its own detail; of an open part, its model answer."""
    report = statement_writer.report
    wording = report.voice_of(part.part.wording).wording
    if wording.questions:
        return []
    if part.part.is_open:
        blocks = model_answer(statement_writer, part) if _shows(wording, "decision") else []
        return [Section((), tuple(blocks))] if blocks else []
    scope = scope_of(report, part)
    wording = scope.context.wording
    recalled = [Section((), (recall,), beside_data=True) for recall in _recall(scope)]
    if wording.detail == "brief":
        return [*(rule.rule(scope) if "rule" in wording.show else ()), *recalled, *board(scope)]
    notes = tuple(conclusion.told_notes(scope.context)) if scope.shows("remarks") else ()
    sections = [*rule.rule(scope), *recalled, *_steps(scope), *([Section((), notes)] if notes else [])]
    return [_lowered(section, max(depth, bool(part.part.label))) for section in sections]


def _strict_posing(report: ReportContext, worked: WorkedExercise) -> ProblemStatement:
    statement_writer = ProblemStatement(report, worked)
    statement_writer.refuse_faulty_text()
    return statement_writer


def model_answer(statement_writer: ProblemStatement, part: WorkedPart) -> list[Block]:
    if statement_writer.report.options.blank:
        return [Paragraph((Gap(28),))]
    blocks = statement_writer.answer_of(part)
    first = blocks[0] if blocks else None
    if isinstance(first, Paragraph) and first.tone == "plain" and len(blocks) == 1:
        return [replace(first, tone="answer")]
    return run_in(statement_writer.locale.say("answer.model"), blocks) if blocks else []


def _recall(scope: ShownSteps) -> Iterator[Paragraph]:
    context, recalled = scope.context, scope.recalled()
    if context.sheet.after:  # the question has said where the priors come from
        recalled = {step: label for step, label in recalled.items() if step.role != "posterior"}
    if recalled and not context.wording.show:
        labels: list[Text] = [(f"({label.rpartition('.')[2]})",) for label in dict.fromkeys(recalled.values())]
        things = in_words(context, recalled)
        yield context.paragraph("question.recalled", "aside", parts=context.language.listed(labels), things=things)


def _lowered(section: Section, levels: int) -> Section:
    """Below the deepest level, a title becomes a paragraph of its own."""
    if section.level + levels <= _DEEPEST or not section.title:
        return replace(section, level=min(section.level + levels, _DEEPEST))
    return replace(section, title=(), content=(Paragraph.heading(section.title), *section.content), level=_DEEPEST)


def tell_steps(report: ReportContext, chosen: list[Askable]) -> Document:
    sections: list[Section] = []
    for part in dict.fromkeys(askable.part for askable in chosen):
        worked = next(worked for worked in report.workbook.exercises if part in worked.parts)
        statement_writer, blocks = _strict_posing(report, worked), list[Block]()
        for askable in (askable for askable in chosen if askable.part is part):
            if report.voice_of(part.part.wording).wording.questions:
                blocks += [Paragraph(report.title_of(askable))] if askable.what else statement_writer.words_of(part)
            else:
                blocks += (
                    _alone(report.context(part), askable) if askable.what else model_answer(statement_writer, part)
                )
        heading = statement_writer.heading() if not sections or sections[-1].item != (worked.number or 0) else ()
        content = tuple(run_in(statement_writer.label(part), blocks))
        sections.append(Section(heading, content, item=worked.number or 0, context=statement_writer.heading()))
    return report.titled(sections, "title.handout" if report.options.blank else "title.solution")


def _alone(context: PartContext, askable: Askable) -> list[Block]:
    if askable.step:
        return [context.line(askable.step) if context.wording.detail == "brief" else context.equation(askable.step)]
    assert askable.choice
    return [conclusion.chosen(context, askable.choice)]
