"""The review queue as its page shows it: each answer beside its key, and the totals."""

from typing import ClassVar

import msgspec
from sympy import S

from nbexplain.api.grades import Grades
from nbexplain.api.grades_folder import page_name
from nbexplain.app.project import Project, stamp
from nbexplain.app.task_context import TaskContext
from nbexplain.app.tasks.responses import inputs_stamp
from nbexplain.base.formats import FORMATS
from nbexplain.grading.gradebook import Gradebook, MarkedScript
from nbexplain.grading.review import Decision, ReviewItem
from nbexplain.marking.mark import added
from nbexplain.typeset.fit import fit_blocks
from nbexplain.typeset.render import fill
from nbexplain.typeset.writers.plain import PlainWriter

_KEY_WIDTH = 24  # ems
_QUEUE_FORMAT = 2  # part of the stamp, so that a queue which an earlier release kept is made again


class ReviewDecision(msgspec.Struct, frozen=True):
    """With nothing in it, it takes a decision back."""

    item: str
    decision: str = ""
    read_as: str = ""
    comment: str = ""


class ReviewEntry(msgspec.Struct):
    ruling: ReviewDecision
    student: str
    typed: str
    reason: str  # its key
    why: str
    is_open: bool
    variant: str
    question: str = ""  # empty for a whole row
    wording: str = ""  # of an open question
    key: str = ""  # HTML, which the library has escaped
    verdict: str = ""
    points: str = ""
    out_of: str = ""
    total: str = ""  # the student's
    feedback: str = ""  # the name of their page


class ReviewQueue(msgspec.Struct):
    FILE: ClassVar[str] = "queue.json"

    stamp: str = ""
    entries: list[ReviewEntry] = []
    students: int = 0
    mean: str = ""
    out_of: str = ""

    @property
    def waiting(self) -> int:
        return sum(entry.is_open for entry in self.entries)


def marks_stamp(work: Project, language: str, inputs: str | None = None) -> str:
    return stamp(inputs or inputs_stamp(work), work.review, language, _QUEUE_FORMAT)


def keep_queue(context: TaskContext, grades: Grades, inputs: str) -> ReviewQueue:
    book, points = grades._book, grades._tutor().locale.points
    marked = [script for script in book.scripts if script.variant is not None]
    out_of = marked[0].totals[1] if marked else S.Zero
    scale = grades._out_of / out_of if grades._out_of and out_of else S.One
    queue = ReviewQueue(marks_stamp(context.work, context.wording.code, inputs), students=len(marked))
    if marked:
        queue.mean = points(scale * added(script.totals[0] for script in marked) / len(marked))
        queue.out_of = points(scale * out_of)
    taken: set[str] = set()
    pages = {script: page_name(script.student, taken) for script in marked}
    scripts = {id(item): script for script in marked for item in script.items}
    entries = _EntryBuilder(context, grades)
    for item in _still_of_interest(book):
        entry = entries.of(item, script := scripts.get(id(item)))
        if script:
            entry.total, entry.feedback = points(scale * script.totals[0]), pages[script]
        queue.entries.append(entry)
    context.work.keep(queue)
    return queue


def _still_of_interest(book: Gradebook) -> list[ReviewItem]:
    """Of a row that is left out, only that decision remains, to be taken back."""
    kept = {id(item) for script in book.scripts for item in script.items}
    return [item for item in book.items if id(item) in kept or item.drops_row]


class _EntryBuilder:
    def __init__(self, context: TaskContext, grades: Grades) -> None:
        self.wording = context.wording
        self.grades = grades
        self._keys: dict[tuple[str | None, str], str] = {}

    def of(self, item: ReviewItem, script: MarkedScript | None) -> ReviewEntry:
        decision = item.decision or Decision("", {})
        ruling = ReviewDecision(str(item.id), decision.ruling, decision["read_as"], decision["comment"])
        student = script.name if script else item.student
        entry = ReviewEntry(ruling, student, item.typed, item.reason, self._why(item), item.is_open, item.variant or "")
        if item.step:
            feedback_writer = self.grades._tutor(item.variant)
            entry.question, entry.key = PlainWriter().text(feedback_writer.title(item.step)), self._key(item)
            if item.is_open_question:
                entry.wording = PlainWriter().text(list(feedback_writer.wordings(item.step))[-1])
            if script:
                mark = script.marks[item.step]
                entry.verdict = mark.verdict
                entry.points, entry.out_of = map(feedback_writer.locale.points, (mark.points, mark.out_of))
        return entry

    def _why(self, item: ReviewItem) -> str:
        say = self.wording.say
        if item.precedent:
            return say("reason.precedent", student=item.precedent["student"])
        why = say(f"reason.{item.reason if self.wording.has(f'reason.{item.reason}') else 'other'}", **item.details)
        return f"{why} {say('reason.alike', count=item.alike)}" if item.alike else why

    def _key(self, item: ReviewItem) -> str:
        if (item.variant, item.step) not in self._keys:
            feedback_writer = self.grades._tutor(item.variant)
            render_options = feedback_writer.report.render_options
            blocks = fit_blocks(
                list(feedback_writer.right_way(item.step)), _KEY_WIDTH, render_options.language.say("continued")
            )
            self._keys[item.variant, item.step] = str(fill("content", FORMATS["html"], render_options, blocks=blocks))
        return self._keys[item.variant, item.step]
