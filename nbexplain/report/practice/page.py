"""The whole page: every problem with all its variants, the phrases that its script says, and that script."""

import hashlib
from dataclasses import replace
from functools import cached_property

import markupsafe
import msgspec

from nbexplain.errors import require
from nbexplain.exact.words import folded
from nbexplain.marking.marker import Marker
from nbexplain.marking.mistakes import mistake_names
from nbexplain.phrases import Phrases, built_in, every_phrase
from nbexplain.problem.assignment import Prose
from nbexplain.report.marked.feedback import Tutor
from nbexplain.report.options import Options
from nbexplain.report.practice.data import Compared, Content, Number, Problem, Task
from nbexplain.report.practice.exercise import Setter
from nbexplain.report.practice.markup import Markup
from nbexplain.report.practice.script import script
from nbexplain.report.practice.topics import Topics
from nbexplain.report.story.text import own_words
from nbexplain.report.telling import Telling
from nbexplain.tables.labels import tidy
from nbexplain.typeset.document import Block, Document, Paragraph

_SCRIPT_PHRASES = "practice.script."
_WORD_LISTS = ("percent", "root", "out_of", "odds_against")


class Page:
    def __init__(self, markers: list[Marker], options: Options) -> None:
        """`markers` has one for each variant, that of the problem as it is written first."""
        workbook = markers[0].workbook
        require(markers[0].scheme.numbers, workbook.assignment.source, "nothing_to_mark")
        self.look = options.look(workbook.assignment.wording)
        self.markup = Markup(self.look)
        self.telling = Telling(workbook, options, self.look, markers[0].scheme)
        self._markers = markers

    @property
    def document(self) -> Document:
        return self.telling.titled([], "practice.title")

    def html(self) -> str:
        # So that no label of the lecturer's can end the element that holds the data, or open a comment in it.
        data = msgspec.json.encode(self.content, enc_hook=str).decode().replace("</", "<\\/").replace("<!", "<\\u0021")
        code = script(self.look.templates)
        return self.markup.filled(
            "page", document=self.document, data=markupsafe.Markup(data), script=markupsafe.Markup(code)
        )

    @cached_property
    def content(self) -> Content:
        problems, voice = self._problems(), self.telling.voice
        meanings = {name: self.markup.text(voice.say(f"meaning.{name}")) for name in mistake_names()}
        keys = (key for key in every_phrase("en") if key.startswith(_SCRIPT_PHRASES))
        return Content(
            id=_identity(problems),
            problems=problems,
            pieces=self.markup.pieces,
            mistakes=meanings,
            phrases={key.removeprefix(_SCRIPT_PHRASES): voice.language.phrases.phrase(key) for key in keys},
            words=answer_words(),
            decimal_sign=voice.figures.decimal_sign,
        )

    def _problems(self) -> list[Problem]:
        """Each after the prose that comes before it. The last has that which ends the assignment too."""
        workbook, found = self.telling.workbook, []
        waiting: list[Block] = []
        if workbook.assignment.is_numbered:
            waiting += self._prose(Prose(workbook.assignment.source, replace(workbook.assignment.wording, title=None)))
        for item in workbook.items:
            if isinstance(item, Prose):
                waiting += self._prose(item)
            elif any(map(self.telling.questions, item.parts)):
                found.append(self._problem(workbook.exercises.index(item), waiting))
                waiting = []
        found[-1].after = self.markup.blocks(waiting)
        return found

    def _prose(self, prose: Prose) -> list[Block]:
        title = tidy(prose.wording.title or "")
        blocks = own_words(self.telling, prose.wording, prose.source, [])
        return [Paragraph.heading((title,)), *blocks] if title else blocks

    def _problem(self, position: int, before: list[Block]) -> Problem:
        topics = Topics()
        setters = [
            Setter(self._tutor(marker), marker.workbook.exercises[position], self.markup, topics)
            for marker in self._markers
        ]
        exercises = [setter.exercise() for setter in setters]
        return Problem(
            number=position + 1,
            heading=self.markup.text(setters[0].posing.heading()),
            language=setters[0].posing.voice.language.code,
            before=self.markup.blocks(before),
            after=[],
            topics=[self.markup.text(title) for title in topics.titles],
            exercises=list({repr(exercise): exercise for exercise in exercises}.values()),  # a fixed one comes once
        )

    def _tutor(self, marker: Marker) -> Tutor:
        """With a telling of its own, since each solution must stand alone."""
        return Tutor(Telling(marker.workbook, self.telling.options, self.look, marker.scheme), marker)


def answer_words() -> dict[str, list[str]]:
    """Of every language, as the marker reads them, and the longest first."""
    found = {}
    for name in _WORD_LISTS:
        entries = {folded(entry) for code in built_in() for entry in Phrases(code).phrase(f"words.{name}").split(" | ")}
        found[name] = sorted(entries, key=lambda entry: (-len(entry), entry))
    return found


def _key(task: Task) -> object:
    if isinstance(task.expects, Number):
        return task.expects.right[0].value
    return None if isinstance(task.expects, Compared) else task.expects.right


def _identity(problems: list[Problem]) -> str:
    """It goes by the questions and their answers, so progress outlives a change of wording."""
    answers = [
        (task.name, _key(task))
        for problem in problems
        for exercise in problem.exercises
        for part in exercise.parts
        for task in part.tasks
    ]
    return hashlib.sha256(repr(answers).encode()).hexdigest()[:12]
