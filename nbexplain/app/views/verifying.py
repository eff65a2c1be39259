"""Verify: one student, an exam, the class, and the review queue."""

import io
from typing import Any

from flask import Response, g, render_template, request, send_file

from nbexplain.app.jobs import JobGroup
from nbexplain.app.project import EXAM, stamp
from nbexplain.app.tasks import checking, examining, folders, grading, responses, review_queue, reviewing
from nbexplain.app.views.job_status import news
from nbexplain.app.views.request_helpers import ask, fields, of_a_work, start, uploads, wording
from nbexplain.base.errors import require

routes = of_a_work("verifying")

_COLUMN_OF = "column:"  # before a step's name, in the name of the field that chooses its column


@routes.get("/student")
def student() -> str:
    checked, due = g.work.recall(checking.CheckedAnswers), checking.checked_stamp(g.work, wording().code)
    script = g.work.recall(checking.TypedAnswers)
    return render_template("student.j2", checked=checked, script=script, due=None if checked.stamp == due else due)


@routes.post("/student/check")
def check() -> dict[str, Any]:
    return news(start(JobGroup.CHECK, checking.check), patience=1)


@routes.post("/student/feedback")
def download_feedback() -> dict[str, Any]:
    return news(start(JobGroup.DOWNLOAD, checking.download_feedback))


@routes.get("/exam")
def exam() -> str:
    work = g.work
    made, papers = work.recall(examining.ExamRecord), work.recall(examining.PaperPreviews)
    due, is_ours = examining.papers_stamp(work, _printed()), made.exam == stamp(*work.variants)
    return render_template(
        "exam.j2",
        made=made,
        notes=made.notes if is_ours else [],
        is_outdated=is_ours and made.problem != stamp(work.text),
        printed=_printed(),
        papers=papers,
        due=None if papers.stamp == due or not work.variants else due,
    )


@routes.post("/exam")
def make_exam() -> dict[str, Any]:
    return news(start(JobGroup.EXAM, examining.make, fields(examining.ExamRequest, request.form)))


@routes.post("/exam/papers")
def show_papers() -> dict[str, Any]:
    return news(start(JobGroup.PREVIEW, examining.show, _printed()))


@routes.post("/exam/download")
def download_exam() -> dict[str, Any]:
    return news(start(JobGroup.DOWNLOAD, folders.download_folders, [EXAM]))


@routes.post("/folders")
def carry_on() -> dict[str, Any]:
    return news(start(JobGroup.GRADE, folders.carry_on, uploads()))


@routes.get("/class")
def marks() -> str:
    marked = g.work.recall(grading.GradingRecord)
    return render_template(
        "class.j2",
        marked=marked,
        queue=g.work.recall(review_queue.ReviewQueue),
        settings=g.work.recall(responses.GradingSettings),
        is_exam=responses.is_exam(g.work),
        due=_due(marked.stamp),
    )


@routes.get("/class/responses.csv")
def empty_sheet() -> Response:
    sheet = io.BytesIO(ask(grading.empty_sheet).encode())
    return send_file(sheet, "text/csv", as_attachment=True, download_name="responses.csv")


@routes.post("/class/responses")
def take_responses() -> dict[str, Any]:
    return news(start(JobGroup.GRADE, grading.take_responses, uploads()))


@routes.post("/class/settings")
def choose() -> dict[str, Any]:
    chosen = fields(responses.GradingSettings, request.form)
    return news(
        start(JobGroup.GRADE, grading.choose, {"against_problem": chosen.against_problem, "out_of": chosen.out_of})
    )


@routes.post("/class/columns")
def match() -> dict[str, Any]:
    columns: dict[str, str] = {}
    for field, heading in request.form.items():
        if field.startswith(_COLUMN_OF) and heading:
            require(heading not in columns, "", "app_column_twice", heading=heading)
            columns[heading] = field.removeprefix(_COLUMN_OF)
    named = {name: request.form.get(name, "") for name in ("id_column", "variant_column")}
    changes = {**named, "columns": columns, "skip_missing": "skip_missing" in request.form}
    return news(start(JobGroup.GRADE, grading.choose, changes))


@routes.post("/class/grade")
def grade() -> dict[str, Any]:
    return news(start(JobGroup.GRADE, grading.grade))


@routes.post("/class/download")
def download_grades() -> dict[str, Any]:
    return news(start(JobGroup.GRADE, grading.download, request.form["what"], "semicolons" in request.form))


@routes.post("/everything")
def download_everything() -> dict[str, Any]:
    return news(start(JobGroup.GRADE, grading.download_everything))


@routes.get("/review")
def review() -> str:
    found, marked = g.work.recall(review_queue.ReviewQueue), g.work.recall(grading.GradingRecord)
    has_failed = bool(marked.fault) and not _due(marked.stamp)
    entries = list(enumerate(found.entries))
    chosen = (at for at, entry in entries if entry.ruling.item == request.args.get("item"))
    position = next(chosen, next((at for at, entry in entries if entry.is_open), None))
    due = None if has_failed else _due(found.stamp)
    return render_template("review.j2", queue=found, position=position, has_failed=has_failed, due=due)


@routes.post("/review")
def decide() -> dict[str, Any]:
    return news(start(JobGroup.GRADE, reviewing.decide, fields(review_queue.ReviewDecision, request.form)))


@routes.post("/review/discard")
def discard_bad_decisions() -> dict[str, Any]:
    return news(start(JobGroup.GRADE, reviewing.discard_bad_decisions))


def _printed() -> examining.Printed:
    return "key" if request.args.get("printed") == "key" else "paper"


def _due(kept: str) -> str | None:
    """The stamp that the class's marks should have, unless they have it or there is no class."""
    due = review_queue.marks_stamp(g.work, wording().code)
    return None if kept == due or not g.work.responses else due
