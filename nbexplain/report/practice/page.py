"""The whole page: every problem with all its variants, the phrases that its script says, and that script."""

import hashlib
from dataclasses import replace
from functools import cached_property

import markupsafe
import msgspec

from nbexplain.base.errors import require
from nbexplain.base.phrases import Phrases, built_in, every_phrase
from nbexplain.base.words import folded
from nbexplain.marking.marker import Marker
from nbexplain.marking.mistakes import mistake_names
from nbexplain.problem.assignment import Prose
from nbexplain.report.context import ReportContext
from nbexplain.report.feedback.writer import FeedbackWriter
from nbexplain.report.options import ReportOptions
from nbexplain.report.practice.data import ModelAnswer, NumberKey, PracticeData, PracticeProblem, PracticeStep
from nbexplain.report.practice.exercise import ExerciseBuilder
from nbexplain.report.practice.markup import Markup
from nbexplain.report.practice.script import script
from nbexplain.report.practice.topics import Topics
from nbexplain.report.solution.text import own_words
from nbexplain.tables.labels import tidy
from nbexplain.typeset.document import Block, Document, Paragraph

_SCRIPT_PHRASES = "practice.script."
_WORD_LISTS = ("percent", "root", "out_of", "odds_against")


class PracticePage:
    def __init__(self, markers: list[Marker], options: ReportOptions) -> None:
        """`markers` has one for each variant, that of the problem as it is written first."""
        workbook = markers[0].workbook
        require(markers[0].scheme.numbers, workbook.assignment.source, "nothing_to_mark")
        self.render_options = options.render_options(workbook.assignment.wording)
        self.markup = Markup(self.render_options)
        self.report = ReportContext(workbook, options, self.render_options, markers[0].scheme)
        self._markers = markers

    @property
    def document(self) -> Document:
        return self.report.titled([], "practice.title")

    def html(self) -> str:
        # So that no label of the lecturer's can end the element that holds the data, or open a comment in it.
        data = msgspec.json.encode(self.content, enc_hook=str).decode().replace("</", "<\\/").replace("<!", "<\\u0021")
        code = script(self.render_options.templates)
        return self.markup.filled(
            "page", document=self.document, data=markupsafe.Markup(data), script=markupsafe.Markup(code)
        )

    @cached_property
    def content(self) -> PracticeData:
        problems, locale = self._problems(), self.report.locale
        meanings = {name: self.markup.text(locale.say(f"meaning.{name}")) for name in mistake_names()}
        keys = (key for key in every_phrase("en") if key.startswith(_SCRIPT_PHRASES))
        return PracticeData(
            id=_identity(problems),
            problems=problems,
            pieces=self.markup.pieces,
            mistakes=meanings,
            phrases={key.removeprefix(_SCRIPT_PHRASES): locale.language.phrases.phrase(key) for key in keys},
            words=answer_words(),
            decimal_sign=locale.figures.decimal_sign,
        )

    def _problems(self) -> list[PracticeProblem]:
        """Each after the prose that comes before it. The last has that which ends the assignment too."""
        workbook, found = self.report.workbook, []
        waiting: list[Block] = []
        if workbook.assignment.is_numbered:
            waiting += self._prose(Prose(workbook.assignment.source, replace(workbook.assignment.wording, title=None)))
        for item in workbook.items:
            if isinstance(item, Prose):
                waiting += self._prose(item)
            elif any(map(self.report.questions, item.parts)):
                found.append(self._problem(workbook.exercises.index(item), waiting))
                waiting = []
        found[-1].after = self.markup.blocks(waiting)
        return found

    def _prose(self, prose: Prose) -> list[Block]:
        title = tidy(prose.wording.title or "")
        blocks = own_words(self.report, prose.wording, prose.source, [])
        return [Paragraph.heading((title,)), *blocks] if title else blocks

    def _problem(self, position: int, before: list[Block]) -> PracticeProblem:
        topics = Topics()
        setters = [
            ExerciseBuilder(self._tutor(marker), marker.workbook.exercises[position], self.markup, topics)
            for marker in self._markers
        ]
        exercises = [setter.exercise() for setter in setters]
        return PracticeProblem(
            number=position + 1,
            heading=self.markup.text(setters[0].statement_writer.heading()),
            language=setters[0].statement_writer.locale.language.code,
            before=self.markup.blocks(before),
            after=[],
            topics=[self.markup.text(title) for title in topics.titles],
            exercises=list({repr(exercise): exercise for exercise in exercises}.values()),  # a fixed one comes once
        )

    def _tutor(self, marker: Marker) -> FeedbackWriter:
        """With a telling of its own, since each solution must stand alone."""
        return FeedbackWriter(
            ReportContext(marker.workbook, self.report.options, self.render_options, marker.scheme), marker
        )


def answer_words() -> dict[str, list[str]]:
    """Of every language, as the marker reads them, and the longest first."""
    found = {}
    for name in _WORD_LISTS:
        entries = {folded(entry) for code in built_in() for entry in Phrases(code).phrase(f"words.{name}").split(" | ")}
        found[name] = sorted(entries, key=lambda entry: (-len(entry), entry))
    return found


def _key(task: PracticeStep) -> object:
    if isinstance(task.expects, NumberKey):
        return task.expects.right[0].value
    return None if isinstance(task.expects, ModelAnswer) else task.expects.right


def _identity(problems: list[PracticeProblem]) -> str:
    """It goes by the questions and their answers, so progress outlives a change of wording."""
    answers = [
        (task.name, _key(task))
        for problem in problems
        for exercise in problem.exercises
        for part in exercise.parts
        for task in part.tasks
    ]
    return hashlib.sha256(repr(answers).encode()).hexdigest()[:12]
