"""The review queue as its page shows it: each answer beside its key, and the totals."""

from typing import ClassVar

import msgspec
from sympy import S

from nbexplain.api.grades import Grades
from nbexplain.api.grades_folder import page_name
from nbexplain.app.project import CachedResult, Project, digest_of
from nbexplain.app.task_context import TaskContext
from nbexplain.app.tasks.responses import inputs_digest
from nbexplain.base.formats import FORMATS
from nbexplain.grading.gradebook import Gradebook, MarkedScript
from nbexplain.grading.reviewing.decisions import Decision, ReviewItem
from nbexplain.marking.mark import sum_points
from nbexplain.typeset.fit import fit_blocks
from nbexplain.typeset.render import fill
from nbexplain.typeset.writers.plain import PlainWriter

_KEY_WIDTH = 24  # ems
_QUEUE_FORMAT = 2  # part of the digest, so that a queue which an earlier release kept is made again


class ReviewDecision(msgspec.Struct, frozen=True):
    """The cells of review.csv that the lecturer fills in for one item. If all are empty, the item is undecided."""

    item: str
    value: str = msgspec.field(default="", name="decision")  # a verdict, points, "keep" or "drop"
    read_as: str = ""
    comment: str = ""


class ReviewEntry(msgspec.Struct):
    """One doubtful answer or row, with all that the Review page shows of it."""

    decision: ReviewDecision = msgspec.field(name="ruling")
    student: str
    typed: str
    reason: str  # a key under [app.reason]
    why: str  # the reason in words
    is_open: bool
    variant: str
    question: str = ""  # empty for a whole row
    wording: str = ""  # of an open question
    key: str = ""  # HTML, which the library has escaped
    verdict: str = ""
    points: str = ""
    out_of: str = ""
    total: str = ""  # the student's
    feedback: str = ""  # the file name of the student's page


class ReviewQueue(CachedResult):
    """The entries, decided or not, and the class's totals."""

    FILE: ClassVar[str] = "queue.json"

    entries: list[ReviewEntry] = msgspec.field(default_factory=list)
    students: int = 0
    mean: str = ""
    out_of: str = ""

    @property
    def waiting(self) -> int:
        return sum(entry.is_open for entry in self.entries)

    def position_of(self, item: str) -> int | None:
        return next((index for index, entry in enumerate(self.entries) if entry.decision.item == item), None)

    def next_open(self, start: int) -> int | None:
        """The position of the first undecided entry from `start` on, going round to the beginning."""
        positions = [*range(start, len(self.entries)), *range(start)]
        return next((position for position in positions if self.entries[position].is_open), None)


def marks_digest(project: Project, language: str, inputs: str | None = None) -> str:
    """The digest of all that the marks depend on. `inputs` is an `inputs_digest` taken before marking began."""
    return digest_of(inputs or inputs_digest(project), project.review, language, _QUEUE_FORMAT)


def save_queue(context: TaskContext, grades: Grades, inputs: str) -> ReviewQueue:
    book, points = grades.gradebook, grades.feedback_writer().locale.points
    marked = [script for script in book.scripts if script.variant is not None]
    out_of = marked[0].totals[1] if marked else S.Zero
    scale = grades.scale / out_of if grades.scale and out_of else S.One
    queue = ReviewQueue(marks_digest(context.project, context.phrases.code, inputs), students=len(marked))
    if marked:
        queue.mean = points(scale * sum_points(script.totals[0] for script in marked) / len(marked))
        queue.out_of = points(scale * out_of)
    used_names: set[str] = set()
    pages = {script: page_name(script.student, used_names) for script in marked}
    script_of_item = {id(item): script for script in marked for item in script.items}
    builder = _EntryBuilder(context, grades)
    for item in _listed_items(book):
        script = script_of_item.get(id(item))
        entry = builder.build(item, script)
        if script:
            entry.total, entry.feedback = points(scale * script.totals[0]), pages[script]
        queue.entries.append(entry)
    context.project.save(queue)
    return queue


def _listed_items(book: Gradebook) -> list[ReviewItem]:
    """The items that the queue lists. A dropped row has only the decision to drop it, which can be taken back."""
    kept = {id(item) for script in book.scripts for item in script.items}
    return [item for item in book.items if id(item) in kept or item.drops_row]


class _EntryBuilder:
    """Builds the entries, and typesets the key of each question once."""

    def __init__(self, context: TaskContext, grades: Grades) -> None:
        self.phrases = context.phrases
        self.grades = grades
        self._keys: dict[tuple[str | None, str], str] = {}

    def build(self, item: ReviewItem, script: MarkedScript | None) -> ReviewEntry:
        decision = item.decision or Decision("", {})
        cells = ReviewDecision(str(item.id), decision.ruling, decision["read_as"], decision["comment"])
        student = script.name if script else item.student
        entry = ReviewEntry(cells, student, item.typed, item.reason, self._why(item), item.is_open, item.variant or "")
        if item.step:
            feedback = self.grades.feedback_writer(item.variant)
            entry.question, entry.key = PlainWriter().text(feedback.title(item.step)), self._key(item)
            if item.is_open_question:
                entry.wording = PlainWriter().text(list(feedback.wordings(item.step))[-1])
            if script:
                mark = script.marks[item.step]
                entry.verdict = mark.verdict
                entry.points, entry.out_of = map(feedback.locale.points, (mark.points, mark.out_of))
        return entry

    def _why(self, item: ReviewItem) -> str:
        if item.shared_decision:
            return self.phrases.text("reason.precedent", student=item.shared_decision["student"])
        reason = item.reason if self.phrases.has(f"reason.{item.reason}") else "other"
        why = self.phrases.text(f"reason.{reason}", **item.details)
        return (
            f"{why} {self.phrases.text('reason.alike', count=item.others_with_same_text)}"
            if item.others_with_same_text
            else why
        )

    def _key(self, item: ReviewItem) -> str:
        if (item.variant, item.step) not in self._keys:
            feedback = self.grades.feedback_writer(item.variant)
            render_options = feedback.report.render_options
            blocks = fit_blocks(
                list(feedback.worked_answer(item.step)), _KEY_WIDTH, render_options.language.say("continued")
            )
            self._keys[item.variant, item.step] = str(fill("content", FORMATS["html"], render_options, blocks=blocks))
        return self._keys[item.variant, item.step]
