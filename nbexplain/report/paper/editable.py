"""The papers as one plain Document, for a word processor, where the lecturer will move things about."""

from collections.abc import Iterator
from dataclasses import replace

from nbexplain.report.locale import sentences
from nbexplain.report.paper.paper import Paper
from nbexplain.report.paper.question import PaperQuestion
from nbexplain.typeset.document import Block, Columns, Content, Document, Paragraph, Section, Styled, Text
from nbexplain.typeset.maths import Gap, row

_TO_FILL = "_" * 24
_TO_TICK = "☐"
_GAP_PER_EM = 4  # a gap on its own line is an area, of a quarter of its width in height


def editable(papers: list[Paper]) -> Document:
    document = papers[0].report.titled([], "title.exam")
    sections = tuple(section for paper in papers for section in _sections(paper, document))
    return replace(document, title="", course="", author="", sections=sections)  # each paper has its own


def _sections(paper: Paper, document: Document) -> Iterator[Section]:
    say = paper.locale.say
    credits = " · ".join([*document.credits, paper.fingerprint])
    heading = (
        Paragraph((f"{credits} · ", *paper.out_of), "aside"),
        Paragraph(sentences(*((*label, f"\u00a0{filled or _TO_FILL}") for label, filled in paper.header))),
        Paragraph(say("exam.instructions", digits=paper.digits)),
    )
    yield Section((f"{document.title} · ", *say("exam.variant"), f" {paper.id}"), heading, starts_page=True)
    for item in paper.items:
        blocks = list[Content](item.opening)
        for part in item.parts:
            blocks += part.blocks
            blocks += (Columns(tuple(tuple(_asked(question)) for question in across)) for across in part.rows)
        yield Section(item.titled, tuple(blocks), level=2)


def _asked(question: PaperQuestion) -> Iterator[Block]:
    text: Text = (Styled(question.numeral, "strong"), " ", *question.wording)
    if question.shows_points:
        text += (" (", *question.points, ")")
    if question.choices:
        yield Paragraph((*text, *(f"\u2003{_TO_TICK}\u00a0{choice}" for choice in question.choices)))
        return
    yield Paragraph((*text, "\u2003", row(question.formula, "=")) if question.formula else text)
    yield Paragraph((Gap(round(question.room * _GAP_PER_EM)),))
