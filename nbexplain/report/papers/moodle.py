"""The gaps of Moodle cloze questions."""

from collections.abc import Iterator
from math import lcm

from markupsafe import Markup

from nbexplain.exact.decimals import Decimals, of_interval, significant
from nbexplain.exact.expr import Step
from nbexplain.report.marked.feedback import Tutor
from nbexplain.report.papers.paper import Paper, Question
from nbexplain.typeset.document import Text
from nbexplain.typeset.writers.moodle import in_gap
from nbexplain.typeset.writers.plain import PlainWriter

_GUARD = 4  # digits beyond those asked for
_SMALLEST = -290  # Moodle computes in doubles


class Cloze:
    def __init__(self, paper: Paper) -> None:
        self.paper = paper
        self.scheme = paper.marker.scheme
        self.tutor = Tutor(paper.telling, paper.marker)
        self.scale = weight_scale(paper)

    def gap(self, question: Question) -> Markup:
        weight = self.scheme.worth(question.name) * self.scale
        if question.step is None:
            right = self.paper.right_labels(question)
            options = ["=" * (choice in right) + in_gap(choice) for choice in question.choices]
            return Markup(f"{{{weight}:MULTICHOICE_V:{'~'.join(options)}}}")
        return Markup(f"{{{weight}:NUMERICAL:{'~'.join(self._answers(question.name, question.step))}}}")

    def _answers(self, name: str, step: Step) -> Iterator[str]:
        """The first that matches wins, so the key leads, and then the mistakes that the course accepts."""
        say, digits = self.paper.narrator.say, self.paper.digits + _GUARD
        judge = self.paper.marker.judges[self.paper.marker.askable(name).part]
        yield f"={_window(significant(step, digits))}#{_feedback(say('feedback.correct'))}"
        slips: dict[str, dict[str, Text]] = {}
        for (slip,), value in judge.alternatives.mistaken(step):
            if (found := of_interval(value, digits)).magnitude > _SMALLEST:
                slips.setdefault(_window(found), {})[slip.name] = self.tutor.mistake(slip, name)
        for window, named in sorted(slips.items(), key=lambda item: judge.rules.accept.isdisjoint(item[1])):
            if judge.rules.accept.isdisjoint(named):
                lead = [say("feedback.rivals")] * (len(named) > 1)
                yield f"%0%{window}#{_feedback(*lead, *named.values())}"
            else:
                yield f"={window}#{_feedback(say('feedback.correct'))}"
        yield f"%0%*#{_feedback(say('exam.other_answer'))}"


def weight_scale(paper: Paper) -> int:
    """Moodle's weights are whole numbers."""
    scheme = paper.marker.scheme
    return lcm(*(scheme.worth(name).q for name in scheme.asked))


def _window(value: Decimals) -> str:
    """A key and a tolerance that take the value rounded or cut off at the digits asked for, and neither neighbour."""
    if not value.units:
        return "0:0"
    beyond = abs(value.units) % 10**_GUARD
    tenths = 10 * max(beyond, 10 ** (_GUARD - 1)) + 5  # of the last guard digit; the half is for Moodle's floats
    return f"{value.trimmed()}:{Decimals(tenths, value.exponent - 1, True)}"


def _feedback(*sentences: Text) -> str:
    return in_gap(" ".join(map(PlainWriter().text, sentences)))
