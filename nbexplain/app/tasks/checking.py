"""One student's answers, marked as they are typed."""

from typing import ClassVar

import msgspec

import nbexplain
from nbexplain import limits
from nbexplain.app.errand import Done, Errand
from nbexplain.app.tasks.folders import offer
from nbexplain.app.tasks.solving import trouble
from nbexplain.app.tasks.sources import drafted, file_name, worked
from nbexplain.app.wording import Wording, reworded
from nbexplain.app.work import Work, stamp
from nbexplain.errors import InputError, Phrase
from nbexplain.marking.mark import totals
from nbexplain.marking.marker import Marker
from nbexplain.report.marked.feedback import Tutor
from nbexplain.report.options import Options
from nbexplain.report.telling import Telling
from nbexplain.solver.choice import Choice
from nbexplain.solver.workbook import Workbook
from nbexplain.typeset.writers.plain import PlainWriter

VARIANT, EVERY_ANSWER = "*variant*", "*"  # as the names of answers, which no step has


class Script(msgspec.Struct):
    FILE: ClassVar[str] = "script.json"

    variant: str | None = None  # of the exam; empty for the problem itself
    answers: dict[str, str] = {}

    def sat(self, work: Work) -> str:
        """Until one is chosen, an exam's first variant, since no student sat the problem that it was drawn from."""
        return next((path.stem for path in work.variants), "") if self.variant is None else self.variant


class Question(msgspec.Struct):
    name: str
    title: str
    is_open: bool
    labels: list[str]  # that it may be answered with
    verdict: str = ""  # empty until it is answered
    points: str = ""
    why: str = ""


class Checked(msgspec.Struct):
    FILE: ClassVar[str] = "checked.json"

    stamp: str = ""
    fault: str = ""
    questions: list[Question] = []
    points: str = ""
    out_of: str = ""


def checked_stamp(work: Work, language: str) -> str:
    return stamp(*work.problem_files, *work.variants, work.recall(Script), language)


def note_answer(work: Work, name: str, typed: str) -> None:
    script = work.recall(Script)
    if name == VARIANT:
        script.variant = typed
    elif name == EVERY_ANSWER:
        script.answers = {}
    else:
        script.variant = script.sat(work)  # a later exam does not change what these answer
        script.answers[name] = typed
    limits.within(limits.TOML_BYTES, len(msgspec.json.encode(script)), "bytes", "")
    work.keep(script)


def check(errand: Errand) -> None:
    work = errand.work
    checked = Checked(checked_stamp(work, errand.wording.code))
    try:
        _mark(checked, work.recall(Script), errand)
    except InputError as error:
        checked.fault = trouble(errand, error)
    work.keep(checked)


def download_feedback(errand: Errand) -> Done:
    work = errand.work
    script = work.recall(Script)
    workbook = _workbook(work, script)
    marks = nbexplain.Solution(workbook).check(_given(script, Telling(workbook, Options())))
    return offer(work, marks.render("pdf"), file_name(work, ".pdf", errand.wording.say("file.feedback")))


def _mark(checked: Checked, script: Script, errand: Errand) -> None:
    workbook = _workbook(errand.work, script)
    options = Options(language=errand.wording.code)
    telling = Telling(workbook, options, reworded(options.look(workbook.assignment.wording)))
    tutor, points = Tutor(telling, Marker(workbook, telling.scheme)), telling.voice.points
    given = _given(script, telling)
    marks = tutor.marker.mark(given) if given else {}
    for name in telling.scheme.numbers:
        askable = tutor.marker.askable(name)
        labels = _labels(askable.choice, errand.wording) if askable.choice else []
        question = Question(name, PlainWriter().text(tutor.title(name)), askable.what is None, labels)
        if name in given:
            mark = marks[name]
            question.verdict, question.why = mark.verdict, PlainWriter().text(tutor.why(mark))
            question.points = f"{points(mark.points)}/{points(mark.out_of)}"
        checked.questions.append(question)
    if marks:
        checked.points, checked.out_of = map(points, totals(marks.values()))


def _labels(choice: Choice, wording: Wording) -> list[str]:
    return [*choice.labels, *(wording.tell(Phrase(f"choice.{word}")) for word in choice.own_words)]


def _workbook(work: Work, script: Script) -> Workbook:
    return worked(next((path for path in work.variants if path.stem == script.sat(work)), None) or drafted(work))


def _given(script: Script, telling: Telling) -> dict[str, str]:
    """An answer to a question that has since been dropped is kept, in case that comes back."""
    return {name: typed for name in telling.scheme.numbers if (typed := script.answers.get(name, "")).strip()}
