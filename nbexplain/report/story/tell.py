"""A workbook as a Document: its questions, its solutions in either detail, or a few of its steps."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count

from nbexplain.errors import listing, require
from nbexplain.problem.assignment import Prose
from nbexplain.problem.problem import Topic, Wording
from nbexplain.report.story import conclusion, rule
from nbexplain.report.story.brief import board
from nbexplain.report.story.further import further, further_answer
from nbexplain.report.story.likelihoods import likelihoods
from nbexplain.report.story.naming import in_words
from nbexplain.report.story.narrator import Narrator
from nbexplain.report.story.posing import Posing, run_in, uses_query
from nbexplain.report.story.question import answer, observed
from nbexplain.report.story.scope import Scope
from nbexplain.report.story.text import own_words
from nbexplain.report.telling import Telling
from nbexplain.solver.roles import feature_of
from nbexplain.solver.workbook import Askable, WorkedExercise, WorkedPart
from nbexplain.tables.labels import tidy
from nbexplain.typeset.document import Block, Document, Paragraph, Section, Table, Text
from nbexplain.typeset.maths import Gap

_DEEPEST = 2  # level of heading


def tell(telling: Telling, *, every_note: bool = False) -> Document:
    workbook, wording = telling.workbook, telling.voice.wording
    if workbook.lone and wording.detail == "full" and not wording.questions and not workbook.parts[0].part.is_open:
        document = _in_full(telling, every_note)
    else:
        is_sheet = workbook.assignment.is_numbered
        default = "title.handout" if wording.questions or telling.options.blank else "title.solution"
        document = telling.titled(list(_items(telling)), "title.sheet" if is_sheet else default)
    require(document.sections, "", "nothing_shown", sections=listing(wording.show))
    return document


def _in_full(telling: Telling, every_note: bool) -> Document:
    """A lone problem, with its answer first and its steps numbered."""
    worked = telling.workbook.exercises[0]
    posing, part = _strict_posing(telling, worked), worked.parts[0]
    scope, narrator = scope_of(telling, part), telling.narrator(part)
    sections: list[Section] = []
    if scope.shows("question"):
        query = observed(narrator, without=_left_out(telling, part))
        seen = [narrator.paragraph("question.observed", query=query)] if uses_query(part) else []
        blocks = (*posing.statement(), *seen, Paragraph(posing.request(part)))
        sections.append(Section(narrator.say("heading.question"), blocks))
    if scope.shows("data"):
        sections.append(
            Section(narrator.say("heading.data"), tuple(posing.data(marked=True, without=_left_out(telling, part))))
        )
    sections += rule.rule(scope)
    numbers = count(1)
    for section in _steps(scope):
        sections.append(replace(section, number=next(numbers)) if section.title and section.level == 1 else section)
    if scope.shows("remarks"):
        blocks = (*conclusion.remarks(narrator, every_note=every_note), *conclusion.cautions([narrator]))
        sections.append(Section(narrator.say("heading.remarks"), blocks))
    document = telling.titled(sections, "title.handout" if narrator.blank else "title.solution")
    if not (scope.shows("question") and scope.shows("decision")):
        return document
    return replace(document, answer=answer(narrator) if "prediction" in scope.choices else further_answer(scope))


def _steps(scope: Scope) -> list[Section]:
    return [
        *rule.priors(scope),
        *likelihoods(scope),
        *conclusion.scores(scope),
        *conclusion.normalisation(scope),
        *conclusion.decision(scope),
        *further(scope),
    ]


def scope_of(telling: Telling, part: WorkedPart) -> Scope:
    """Unless the part says what it asks, a full solution goes on to the end, and a brief one shows what is marked."""
    narrator = telling.narrator(part)
    is_whole = part.classifies and not part.stated and (narrator.wording.detail == "full" or narrator.blank)
    if is_whole:
        return Scope(narrator, [], is_whole=True)
    left_out = _left_out(telling, part)
    questions = part.asked if part.stated else telling.questions(part)
    asked = (one.what for one in questions if one.what and not (one.step and feature_of(one.step) in left_out))
    return Scope(narrator, asked, is_whole=False)


def _left_out(telling: Telling, part: WorkedPart) -> set[str]:
    """The features of a very long query that are not worked, unless the part says what it asks."""
    return telling.narrator(part).abridged.left_out if part.classifies and not part.stated else set()


def _items(telling: Telling) -> Iterator[Section]:
    assignment = telling.workbook.assignment
    if assignment.is_numbered:
        yield from _prose(telling, Prose(assignment.source, replace(assignment.wording, title=None)))
    for position, item in enumerate(telling.workbook.items, 1):
        sections = _prose(telling, item) if isinstance(item, Prose) else _exercise(telling, item)
        yield from (replace(section, item=position) for section in sections)
    narrators = [telling.narrator(part) for part in telling.workbook.parts if part.classifies]
    told = [
        n for n in narrators if n.wording.detail == "full" and not n.wording.questions and _shows(n.wording, "remarks")
    ]
    if told:
        last = len(telling.workbook.items)
        yield Section(telling.voice.say("heading.remarks"), tuple(conclusion.cautions(told)), item=last)


def _prose(telling: Telling, prose: Prose) -> Iterator[Section]:
    title, blocks = tidy(prose.wording.title or ""), own_words(telling, prose.wording, prose.source, [])
    if title or blocks:
        yield Section((title,) if title else (), tuple(blocks))


def _shows(wording: Wording, topic: Topic) -> bool:
    return not wording.show or topic in wording.show


def _exercise(telling: Telling, worked: WorkedExercise) -> Iterator[Section]:
    posing = _strict_posing(telling, worked)
    wording, heading, first = posing.voice.wording, posing.heading(), worked.parts[0]
    is_single = not first.part.label
    opening = posing.statement() if _shows(wording, "question") else []
    marked = is_single and not wording.questions
    left_out = _left_out(telling, first) if marked else ()
    data = posing.data(marked=marked, introduced=not opening and wording.questions, without=left_out)
    if not _shows(wording, "data"):
        data = []  # it counts as told, so no later part brings it up
    if is_single and _shows(wording, "question"):
        # Rows come last, so that the fractions can stand beside them. Stated figures are part of the statement.
        is_table = any(isinstance(block, Table) and block.is_data for block in data)
        opening, data = (
            (opening + posing.question(first), data) if is_table else (opening, data + posing.question(first))
        )
    points = worked.exercise.points
    worth = (" (", *posing.voice.worth(points), ")") if heading and points is not None else ()
    sections = [Section(heading + worth, (*opening, *data))] if heading or opening or data else []
    for part in worked.parts:
        asks = not is_single and _shows(telling.options.wording(part.part.wording), "question")
        question = posing.question(part) if asks else run_in(posing.label(part), [])
        found = solution_of(posing, part, depth=bool(heading))
        if question and (asks or any(section.blocks for section in found)):  # no label with nothing under it
            found.insert(0, Section((), tuple(question), beside_data=True))
        sections += (replace(section, part=part.part.label) for section in found)
    return (replace(section, context=heading) for section in sections)


def solution_of(posing: Posing, part: WorkedPart, *, depth: int = 0) -> list[Section]:
    """The working of one part, in its own detail; of an open part, its model answer."""
    telling = posing.telling
    wording = telling.voice_of(part.part.wording).wording
    if wording.questions:
        return []
    if part.part.is_open:
        blocks = model_answer(posing, part) if _shows(wording, "decision") else []
        return [Section((), tuple(blocks))] if blocks else []
    scope = scope_of(telling, part)
    wording = scope.narrator.wording
    recalled = [Section((), (recall,), beside_data=True) for recall in _recall(scope)]
    if wording.detail == "brief":
        return [*(rule.rule(scope) if "rule" in wording.show else ()), *recalled, *board(scope)]
    notes = tuple(conclusion.told_notes(scope.narrator)) if scope.shows("remarks") else ()
    sections = [*rule.rule(scope), *recalled, *_steps(scope), *([Section((), notes)] if notes else [])]
    return [_lowered(section, max(depth, bool(part.part.label))) for section in sections]


def _strict_posing(telling: Telling, worked: WorkedExercise) -> Posing:
    posing = Posing(telling, worked)
    posing.refuse_faulty_text()
    return posing


def model_answer(posing: Posing, part: WorkedPart) -> list[Block]:
    if posing.telling.options.blank:
        return [Paragraph((Gap(28),))]
    blocks = posing.answer_of(part)
    first = blocks[0] if blocks else None
    if isinstance(first, Paragraph) and first.tone == "plain" and len(blocks) == 1:
        return [replace(first, tone="answer")]
    return run_in(posing.voice.say("answer.model"), blocks) if blocks else []


def _recall(scope: Scope) -> Iterator[Paragraph]:
    narrator, recalled = scope.narrator, scope.recalled()
    if narrator.sheet.after:  # the question has said where the priors come from
        recalled = {step: label for step, label in recalled.items() if step.role != "posterior"}
    if recalled and not narrator.wording.show:
        labels: list[Text] = [(f"({label.rpartition('.')[2]})",) for label in dict.fromkeys(recalled.values())]
        things = in_words(narrator, recalled)
        yield narrator.paragraph("question.recalled", "aside", parts=narrator.language.listed(labels), things=things)


def _lowered(section: Section, levels: int) -> Section:
    """Below the deepest level, a title becomes a paragraph of its own."""
    if section.level + levels <= _DEEPEST or not section.title:
        return replace(section, level=min(section.level + levels, _DEEPEST))
    return replace(section, title=(), content=(Paragraph.heading(section.title), *section.content), level=_DEEPEST)


def tell_steps(telling: Telling, chosen: list[Askable]) -> Document:
    sections: list[Section] = []
    for part in dict.fromkeys(askable.part for askable in chosen):
        worked = next(worked for worked in telling.workbook.exercises if part in worked.parts)
        posing, blocks = _strict_posing(telling, worked), list[Block]()
        for askable in (askable for askable in chosen if askable.part is part):
            if telling.voice_of(part.part.wording).wording.questions:
                blocks += [Paragraph(telling.title_of(askable))] if askable.what else posing.words_of(part)
            else:
                blocks += _alone(telling.narrator(part), askable) if askable.what else model_answer(posing, part)
        heading = posing.heading() if not sections or sections[-1].item != (worked.number or 0) else ()
        content = tuple(run_in(posing.label(part), blocks))
        sections.append(Section(heading, content, item=worked.number or 0, context=posing.heading()))
    return telling.titled(sections, "title.handout" if telling.options.blank else "title.solution")


def _alone(narrator: Narrator, askable: Askable) -> list[Block]:
    if askable.step:
        return [narrator.line(askable.step) if narrator.wording.detail == "brief" else narrator.equation(askable.step)]
    assert askable.choice
    return [conclusion.chosen(narrator, askable.choice)]
