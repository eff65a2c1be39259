"""One student's answers, marked as they are typed."""

from typing import ClassVar

import msgspec

import nbexplain
from nbexplain.app.phrases import AppPhrases, reworded
from nbexplain.app.project import Project, stamp
from nbexplain.app.task_context import TaskContext, TaskResult
from nbexplain.app.tasks.folders import offer
from nbexplain.app.tasks.solving import trouble
from nbexplain.app.tasks.sources import drafted, file_name, worked
from nbexplain.base import limits
from nbexplain.base.errors import InputError, Phrase
from nbexplain.marking.mark import totals
from nbexplain.marking.marker import Marker
from nbexplain.report.context import ReportContext
from nbexplain.report.feedback.writer import FeedbackWriter
from nbexplain.report.options import ReportOptions
from nbexplain.solver.choice import Choice
from nbexplain.solver.workbook import Workbook
from nbexplain.typeset.writers.plain import PlainWriter

VARIANT, EVERY_ANSWER = "*variant*", "*"  # as the names of answers, which no step has


class TypedAnswers(msgspec.Struct):
    FILE: ClassVar[str] = "script.json"

    variant: str | None = None  # of the exam; empty for the problem itself
    answers: dict[str, str] = {}

    def sat(self, work: Project) -> str:
        """Until one is chosen, an exam's first variant, since no student sat the problem that it was drawn from."""
        return next((path.stem for path in work.variants), "") if self.variant is None else self.variant


class QuestionField(msgspec.Struct):
    name: str
    title: str
    is_open: bool
    labels: list[str]  # that it may be answered with
    verdict: str = ""  # empty until it is answered
    points: str = ""
    why: str = ""


class CheckedAnswers(msgspec.Struct):
    FILE: ClassVar[str] = "checked.json"

    stamp: str = ""
    fault: str = ""
    questions: list[QuestionField] = []
    points: str = ""
    out_of: str = ""


def checked_stamp(work: Project, language: str) -> str:
    return stamp(*work.problem_files, *work.variants, work.recall(TypedAnswers), language)


def note_answer(work: Project, name: str, typed: str) -> None:
    script = work.recall(TypedAnswers)
    if name == VARIANT:
        script.variant = typed
    elif name == EVERY_ANSWER:
        script.answers = {}
    else:
        script.variant = script.sat(work)  # a later exam does not change what these answer
        script.answers[name] = typed
    limits.within(limits.TOML_BYTES, len(msgspec.json.encode(script)), "bytes", "")
    work.keep(script)


def check(context: TaskContext) -> None:
    work = context.work
    checked = CheckedAnswers(checked_stamp(work, context.wording.code))
    try:
        _mark(checked, work.recall(TypedAnswers), context)
    except InputError as error:
        checked.fault = trouble(context, error)
    work.keep(checked)


def download_feedback(context: TaskContext) -> TaskResult:
    work = context.work
    script = work.recall(TypedAnswers)
    workbook = _workbook(work, script)
    marks = nbexplain.Solution(workbook).check(_given(script, ReportContext(workbook, ReportOptions())))
    return offer(work, marks.render("pdf"), file_name(work, ".pdf", context.wording.say("file.feedback")))


def _mark(checked: CheckedAnswers, script: TypedAnswers, context: TaskContext) -> None:
    workbook = _workbook(context.work, script)
    options = ReportOptions(language=context.wording.code)
    report = ReportContext(workbook, options, reworded(options.render_options(workbook.assignment.wording)))
    feedback_writer, points = FeedbackWriter(report, Marker(workbook, report.scheme)), report.locale.points
    given = _given(script, report)
    marks = feedback_writer.marker.mark(given) if given else {}
    for name in report.scheme.numbers:
        askable = feedback_writer.marker.askable(name)
        labels = _labels(askable.choice, context.wording) if askable.choice else []
        question = QuestionField(name, PlainWriter().text(feedback_writer.title(name)), askable.what is None, labels)
        if name in given:
            mark = marks[name]
            question.verdict, question.why = mark.verdict, PlainWriter().text(feedback_writer.why(mark))
            question.points = f"{points(mark.points)}/{points(mark.out_of)}"
        checked.questions.append(question)
    if marks:
        checked.points, checked.out_of = map(points, totals(marks.values()))


def _labels(choice: Choice, wording: AppPhrases) -> list[str]:
    return [*choice.labels, *(wording.tell(Phrase(f"choice.{word}")) for word in choice.own_words)]


def _workbook(work: Project, script: TypedAnswers) -> Workbook:
    return worked(next((path for path in work.variants if path.stem == script.sat(work)), None) or drafted(work))


def _given(script: TypedAnswers, report: ReportContext) -> dict[str, str]:
    """An answer to a question that has since been dropped is kept, in case that comes back."""
    return {name: typed for name in report.scheme.numbers if (typed := script.answers.get(name, "")).strip()}
