"""The pieces of a lecturer's own text in an exercise or an assignment."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from nbexplain.base.errors import Place
from nbexplain.base.phrases import Phrases
from nbexplain.exams.written_numbers import TextEdit
from nbexplain.problem.assignment import Prose
from nbexplain.problem.problem import Presentation
from nbexplain.solver.workbook import Workbook, WorkedExercise

_HIDDEN = "§"  # stands for each character that is not to be read
_PLACEHOLDER = r"(?<![\w}\\^])\{\s*(?:\w+\.)*[^\W\d][^{}$\n]*\}"
_ADDRESS = r"https?://\S+"
_LIST_MARKER = r"^[ \t]*\(?\d{1,2}[.)](?=\s)"
_DATE = r"\b\d{1,4}([/.-])\d{1,2}\1\d{2,4}\b"
_NEVER_A_FIGURE = re.compile("|".join([_PLACEHOLDER, _ADDRESS, _LIST_MARKER, _DATE]), re.MULTILINE)
_COMMA_OF_A_NORMAL = re.compile(r"N\}?\([\d.-]+(,)[^,;()]+\)")  # in N(150,20) it is no decimal sign
_MATHS = re.compile(r"\$\$.+?\$\$|\$[^$]+\$(?!\d)|\\\(.+?\\\)|\\\[.+?\\\]", re.DOTALL)
_SENTENCE_END = re.compile(r"[.?!](?=\s|\Z)|\n\s*\n")


@dataclass(frozen=True)
class Passage:
    source: Place
    key: str  # title, statement, text or answer
    text: str
    readable: str  # the text, of the same length, with whatever is not to be read hidden
    wording: Presentation
    part: str = ""  # the label of the part that it belongs to
    is_shared: bool = False  # it is printed once for all the variants, so it cannot be rewritten

    @property
    def place(self) -> Place:
        return self.source, self.key

    def hiding(self, spans: Iterable[tuple[int, int]]) -> "Passage":
        hidden = (TextEdit(start, end, _HIDDEN * (end - start)) for start, end in spans)
        return replace(self, readable=edited(self.readable, hidden))

    @property
    def is_markdown(self) -> bool:
        return self.key in ("text", "answer")

    def is_maths(self, position: int) -> bool:
        return self.is_markdown and any(start < position < end for start, end in self._maths)

    def decimal_sign(self, position: int) -> str:
        sign = self.wording.decimal_sign or Phrases(self.wording.language).phrase("decimal_sign")
        return "{,}" if sign == "," and self.is_maths(position) else sign

    def sentence_at(self, position: int) -> str:
        start = max(end for end in self._sentence_ends if end <= position)
        return self.readable[start : min(end for end in self._sentence_ends if end > position)]

    @property
    def sentences(self) -> list[str]:
        return _SENTENCE_END.split(self.readable)

    @cached_property
    def _maths(self) -> list[tuple[int, int]]:
        return [match.span() for match in _MATHS.finditer(self.text)]

    @cached_property
    def _sentence_ends(self) -> list[int]:
        return [0, *(match.end() for match in _SENTENCE_END.finditer(self.readable)), len(self.readable)]


def edited(text: str, edits: Iterable[TextEdit]) -> str:
    for start, end, replacement in sorted(edits, reverse=True):
        text = text[:start] + replacement + text[end:]
    return text


def passages_of(worked: WorkedExercise, verbatim: Iterable[str]) -> Iterator[Passage]:
    yield from _passages(worked.exercise.source, worked.exercise.wording, None, verbatim)
    for part in (worked_part.part for worked_part in worked.parts):
        yield from (
            replace(one, part=part.label) for one in _passages(part.source, part.wording, part.answer, verbatim)
        )


def shared_passages(workbook: Workbook, verbatim: Iterable[str]) -> list[Passage]:
    """Those of an assignment that belong to no problem with figures, and may speak of any."""
    assignment, exercises = workbook.assignment, workbook.exercises
    if not assignment.is_numbered:
        return []
    prose = [
        Prose(assignment.source, assignment.wording),
        *(item for item in assignment.items if isinstance(item, Prose)),
    ]
    passages = [passage for item in prose for passage in _passages(item.source, item.wording, None, verbatim)]
    passages += (passage for worked in exercises if not worked.sheets for passage in passages_of(worked, verbatim))
    return [replace(passage, is_shared=True) for passage in passages]


def _passages(source: Place, wording: Presentation, answer: str | None, verbatim: Iterable[str]) -> Iterator[Passage]:
    texts = {"title": wording.title, "statement": wording.statement, "text": wording.text, "answer": answer}
    for key, text in texts.items():
        if text:
            spans = [match.span() for match in _NEVER_A_FIGURE.finditer(text)]
            spans += (match.span(1) for match in _COMMA_OF_A_NORMAL.finditer(text))
            for phrase in verbatim:
                spans += (match.span() for match in re.finditer(r"\s+".join(map(re.escape, phrase.split())), text))
            yield Passage(source, key, text, text, wording, is_shared=key == "title").hiding(spans)
