"""A solution as a Document: the whole story, or a few of its steps."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from nbexplain.exact.expr import Step
from nbexplain.report.story import conclusion, rule
from nbexplain.report.story.data import data
from nbexplain.report.story.likelihoods import likelihoods
from nbexplain.report.story.narrator import Narrator
from nbexplain.report.story.question import answer, question
from nbexplain.tables.labels import tidy
from nbexplain.typeset.document import Document, Section


def tell(narrator: Narrator, *, every_note: bool = False) -> Document:
    sections = [
        question(narrator),
        data(narrator),
        rule.rule(narrator),
        *worked_sections(narrator),
        conclusion.remarks(narrator, every_note=every_note),
    ]
    return replace(titled(narrator, sections), answer=answer(narrator))


def worked_sections(narrator: Narrator) -> list[Section]:
    sections = [
        rule.priors(narrator),
        *likelihoods(narrator),
        conclusion.scores(narrator),
        *conclusion.normalisation(narrator),
        *conclusion.decision(narrator),
    ]
    numbers = count(1)
    return [replace(section, number=next(numbers)) if section.level == 1 else section for section in sections]


def tell_steps(narrator: Narrator, steps: list[Step]) -> Document:
    return titled(narrator, [Section((), tuple(map(narrator.equation, steps)))])


def titled(narrator: Narrator, sections: Sequence[Section], default: str = "title.solution") -> Document:
    wording = narrator.wording
    title = tidy(wording.title or "") or narrator.language.word("title.handout" if narrator.blank else default)
    return Document(
        title,
        narrator.language.code,
        tuple(sections),
        course=tidy(wording.course or ""),
        author=tidy(wording.author or ""),
    )
