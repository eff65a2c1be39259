"""Reads cloze questions as Moodle's documentation of embedded answers describes them."""

import html
import re
from typing import NamedTuple
from xml.etree import ElementTree

_GAP = re.compile(r"\{(\d*):(NUMERICAL|MULTICHOICE_V):(.*?)(?<!\\)\}", re.DOTALL)
_ANSWER = re.compile(r"(?:(=)|%(-?\d+)%)?(.+?)(?:(?<![\\&])#(.*))?", re.DOTALL)


class Answer(NamedTuple):
    percent: int
    text: str
    feedback: str


class Gap(NamedTuple):
    weight: int
    kind: str
    answers: list[Answer]

    def mark(self, typed):
        """The first answer that matches."""
        for answer in self.answers:
            key, _, tolerance = answer.text.partition(":")
            if key == "*" or abs(float(typed) - float(key)) <= float(tolerance):
                return answer
        raise AssertionError("no answer matches")


def _decoded(text):
    return html.unescape(text or "").replace(r"\}", "}").replace(r"\#", "#")


def _answer(text):
    right, percent, answer, feedback = _ANSWER.fullmatch(text).groups()
    return Answer(100 if right else int(percent or 0), _decoded(answer), _decoded(feedback))


def read_quiz(path):
    """Each question's text, gaps and general feedback."""
    category, *questions = ElementTree.parse(path).getroot()
    assert category.findtext("category/text").startswith("$course$/top/")
    for question in questions:
        assert question.get("type") == "cloze"
        text = question.findtext("questiontext/text")
        gaps = [
            Gap(int(weight), kind, [_answer(part) for part in re.split(r"(?<![\\&])~", body)])
            for weight, kind, body in _GAP.findall(text)
        ]
        assert all(any(answer.percent == 100 for answer in gap.answers) for gap in gaps)
        yield text, gaps, question.findtext("generalfeedback/text")
