"""A solution as a Document: the whole story, or a few of its steps."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from nbexplain.exact.expr import Step
from nbexplain.report.document import Document, Section
from nbexplain.report.story import conclusion, rule
from nbexplain.report.story.data import data
from nbexplain.report.story.likelihoods import likelihoods
from nbexplain.report.story.narrator import Narrator
from nbexplain.report.story.question import answer, question
from nbexplain.tables.labels import tidy


def tell(teller: Narrator, *, every_note: bool = False) -> Document:
    sections = [
        question(teller),
        data(teller),
        rule.rule(teller),
        *worked_sections(teller),
        conclusion.remarks(teller, every_note=every_note),
    ]
    return replace(titled(teller, sections), answer=answer(teller))


def worked_sections(teller: Narrator) -> list[Section]:
    sections = [
        rule.priors(teller),
        *likelihoods(teller),
        conclusion.scores(teller),
        *conclusion.normalisation(teller),
        *conclusion.decision(teller),
    ]
    numbers = count(1)
    return [replace(section, number=next(numbers)) if section.level == 1 else section for section in sections]


def tell_steps(teller: Narrator, steps: list[Step]) -> Document:
    return titled(teller, [Section((), tuple(map(teller.equation, steps)))])


def titled(teller: Narrator, sections: Sequence[Section], default: str = "title.solution") -> Document:
    wording = teller.wording
    title = tidy(wording.title or "") or teller.language.word("title.handout" if teller.blank else default)
    return Document(
        title,
        teller.language.code,
        tuple(sections),
        course=tidy(wording.course or ""),
        author=tidy(wording.author or ""),
    )
