"""An exam as Moodle questions: a category of cloze questions for each problem, and essays for open parts."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from math import lcm

from markupsafe import Markup
from sympy import Rational

from nbexplain.grading.moodle_responses import as_option, cloze_tag, essay_tag, power_of
from nbexplain.report.feedback.writer import FeedbackWriter
from nbexplain.report.paper.accepted import AcceptedRange, accepted
from nbexplain.report.paper.paper import Paper, PaperItem, PaperPart
from nbexplain.report.paper.question import PaperQuestion
from nbexplain.typeset.document import Block, Paragraph, TableBlock, Text
from nbexplain.typeset.writers.moodle import in_gap
from nbexplain.typeset.writers.plain import PlainWriter

_MAGNITUDES = range(-25, 290)  # that Moodle can tell from 0, and can hold in a double
_NO_MATCH = "_" * 60  # a short answer needs one that is right, and its box is as wide as that


class Cloze:
    """The gaps of some of a paper's questions; by default, of all."""

    def __init__(self, paper: Paper, questions: list[PaperQuestion] | None = None) -> None:
        self.paper = paper
        self.feedback_writer = FeedbackWriter(paper.report, paper.marker)
        self.scale = lcm(*(paper.scheme.worth(question.name).q for question in questions or paper.questions))

    def gap(self, question: PaperQuestion) -> Markup:
        weight = self.paper.scheme.worth(question.name) * self.scale  # Moodle's are whole numbers
        if labels := self.paper.report.options_of(question.askable):
            options = (("=" if is_right else "") + in_gap(as_option(label)) for label, is_right in labels.items())
            return Markup(f"{{{weight}:MULTICHOICE_V:{'~'.join(options)}}}")
        if question.step is None or question.step.symbolic:
            return Markup(f"{{{weight}:SHORTANSWER:={_NO_MATCH}~%0%*#{self._say('exam.by_hand')}}}")
        power = power_of(question.step, self.paper.digits_of(question.askable.part))
        gap = f"{{{weight}:NUMERICAL:{'~'.join(self._answers(question.name, power))}}}"
        return Markup(f"{gap} × 10<sup>{power}</sup>" if power else gap)

    def _answers(self, name: str, power: int) -> Iterator[str]:
        """The first that matches wins."""
        answers = accepted(self.feedback_writer, name)
        for range in _in_reach(answers.right, power):
            yield f"={range}#{self._say('feedback.correct')}"
        for mistaken in answers.mistaken:
            yield from (f"%0%{range}#{_feedback(mistaken.feedback)}" for range in _in_reach([mistaken.range], power))
        yield f"%0%*#{self._say('exam.other_answer')}"

    def _say(self, key: str) -> str:
        return _feedback(self.feedback_writer.say(key))


def _in_reach(ranges: list[AcceptedRange], power: int) -> Iterator[str]:
    for value, tolerance in (range.over(power) for range in ranges):
        if value.magnitude in _MAGNITUDES:
            yield f"{value}:{tolerance}"


@lru_cache(maxsize=4096)  # variants make the same mistakes
def _feedback(text: Text) -> str:
    return in_gap(PlainWriter().text(text))


@dataclass(frozen=True)
class QuizQuestion:
    paper: Paper
    tag: str  # by which `grade` knows it in a Responses report
    item: PaperItem  # with the parts that it asks
    closing: tuple[Block, ...] = ()

    @property
    def cloze(self) -> Cloze:
        return Cloze(self.paper, self.item.questions)


@dataclass(frozen=True)
class Category:
    """A quiz takes one random question from each."""

    name: str  # empty for the only problem of an exam
    points: Rational
    questions: list[QuizQuestion]
    is_essay: bool = False


def categories(papers: list[Paper]) -> list[Category]:
    first, found = papers[0], []
    for versions in zip(*map(_with_prose, papers), strict=True):
        problem = versions[0].item
        essays = _essays([version.item for version in versions])
        clozes = [_without(version, essays) for version in versions]
        if names := [question.name for question in clozes[0].item.questions]:
            found.append(Category(PlainWriter().text(problem.heading), first.points.total(names), clozes))
        for part in (problem.parts[at] for at in essays):
            name = part.questions[0].name
            alone = replace(problem, parts=(part,), opening=() if names else problem.opening)
            essay = QuizQuestion(first, essay_tag(first.fingerprint, name), alone, () if names else versions[0].closing)
            title = f"{PlainWriter().text(part.questions[0].wording)} {part.questions[0].number}"
            found.append(Category(title, first.scheme.worth(name), [essay], is_essay=True))
    return found


def _with_prose(paper: Paper) -> list[QuizQuestion]:
    """Each problem, after the prose that comes before it. The last has that which ends the exam too."""
    found: list[QuizQuestion] = []
    waiting: tuple[Block, ...] = ()
    for item in paper.items:
        waiting += (Paragraph.heading(item.heading), *item.opening) if item.heading else item.opening
        if item.questions:
            found.append(QuizQuestion(paper, "", replace(item, opening=waiting)))
            waiting = ()
    return [*found[:-1], replace(found[-1], closing=waiting)]


def _essays(versions: list[PaperItem]) -> list[int]:
    """A problem's open parts, by position. Moodle draws an essay apart, so they must read alike in every variant."""
    positions = [at for at, part in enumerate(versions[0].parts) if part.worked.part.is_open]
    is_all_open = not any(part.questions and not part.worked.part.is_open for part in versions[0].parts)
    texts = {
        (_said(item.opening) if is_all_open else (), *(_wording(item.parts[at]) for at in positions))
        for item in versions
    }
    return positions if len(texts) == 1 else []


def _wording(part: PaperPart) -> tuple[object, ...]:
    return _said((*part.blocks, *part.flat_solution))


def _said(blocks: tuple[Block, ...]) -> tuple[object, ...]:
    """Equations compare by identity."""
    return tuple(
        block if isinstance(block, Paragraph | TableBlock) else getattr(block, "members", ()) for block in blocks
    )


def _without(question: QuizQuestion, essays: list[int]) -> QuizQuestion:
    paper = question.paper
    item = replace(question.item, parts=tuple(part for at, part in enumerate(question.item.parts) if at not in essays))
    return replace(question, item=item, tag=cloze_tag(paper.fingerprint, paper.id, item.number, len(item.questions)))
