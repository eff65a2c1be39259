"""The four pages of Verify: One student, Exam, Class and Review."""

import io
from typing import Any

from flask import Response, g, render_template, request, send_file

from nbexplain.app.jobs import JobGroup
from nbexplain.app.project import EXAM, CachedResult, digest_of
from nbexplain.app.tasks import class_grades, decisions, exam_papers, folders, one_student, responses, review_queue
from nbexplain.app.views.jobs import job_status
from nbexplain.app.views.request_helpers import (
    parse_fields,
    project_blueprint,
    request_phrases,
    request_uploads,
    run_task,
    start_job,
)
from nbexplain.base.errors import require

routes = project_blueprint("verify")

_COLUMN_FIELD = "column:"  # the field column:STEP holds the heading of the column that answers STEP


@routes.get("/student")
def student() -> str:
    checked, script = g.project.load(one_student.CheckedAnswers), g.project.load(one_student.TypedAnswers)
    due = checked.due(one_student.check_digest(g.project, request_phrases().code))
    return render_template("student.j2", checked=checked, script=script, due=due)


@routes.post("/student/check")
def check() -> dict[str, Any]:
    return job_status(start_job(JobGroup.CHECK, one_student.check), wait_seconds=1)


@routes.post("/student/feedback")
def download_feedback() -> dict[str, Any]:
    return job_status(start_job(JobGroup.DOWNLOAD, one_student.download_feedback))


@routes.get("/exam")
def exam() -> str:
    project, document = g.project, _requested_document()
    record, preview = project.load(exam_papers.ExamRecord), project.load(exam_papers.PaperPreviews)
    was_made_here = record.variants_digest == digest_of(*project.variants)
    return render_template(
        "exam.j2",
        record=record,
        notes=record.notes if was_made_here else [],
        is_outdated=was_made_here and record.problem_digest != digest_of(project.problem_text),
        document=document,
        preview=preview,
        due=preview.due(exam_papers.preview_digest(project, document)) if project.variants else None,
    )


@routes.post("/exam")
def make_exam() -> dict[str, Any]:
    return job_status(start_job(JobGroup.EXAM, exam_papers.make, parse_fields(exam_papers.ExamRequest, request.form)))


@routes.post("/exam/papers")
def preview_exam() -> dict[str, Any]:
    return job_status(start_job(JobGroup.PREVIEW, exam_papers.preview, _requested_document()))


@routes.post("/exam/download")
def download_exam() -> dict[str, Any]:
    return job_status(start_job(JobGroup.DOWNLOAD, folders.download_folders, [EXAM]))


@routes.post("/folders")
def import_folders() -> dict[str, Any]:
    return job_status(start_job(JobGroup.GRADE, folders.import_folders, request_uploads()))


@routes.get("/class")
def marks() -> str:
    grading = g.project.load(class_grades.GradingRecord)
    return render_template(
        "class.j2",
        grading=grading,
        queue=g.project.load(review_queue.ReviewQueue),
        settings=g.project.load(responses.GradingSettings),
        is_exam=responses.is_exam(g.project),
        due=_grading_due(grading),
    )


@routes.get("/class/responses.csv")
def empty_sheet() -> Response:
    sheet = io.BytesIO(run_task(class_grades.empty_sheet).encode())
    return send_file(sheet, "text/csv", as_attachment=True, download_name="responses.csv")


@routes.post("/class/responses")
def upload_responses() -> dict[str, Any]:
    return job_status(start_job(JobGroup.GRADE, class_grades.upload_responses, request_uploads()))


@routes.post("/class/settings")
def change_settings() -> dict[str, Any]:
    settings = parse_fields(responses.GradingSettings, request.form)
    changes = {"against_problem": settings.against_problem, "out_of": settings.out_of}
    return job_status(start_job(JobGroup.GRADE, class_grades.change_settings, changes))


@routes.post("/class/columns")
def match_columns() -> dict[str, Any]:
    columns: dict[str, str] = {}
    for field, heading in request.form.items():
        if field.startswith(_COLUMN_FIELD) and heading:
            require(heading not in columns, "", "app_column_twice", heading=heading)
            columns[heading] = field.removeprefix(_COLUMN_FIELD)
    special_columns = {name: request.form.get(name, "") for name in ("id_column", "variant_column")}
    changes = {**special_columns, "columns": columns, "skip_missing": "skip_missing" in request.form}
    return job_status(start_job(JobGroup.GRADE, class_grades.change_settings, changes))


@routes.post("/class/grade")
def grade() -> dict[str, Any]:
    return job_status(start_job(JobGroup.GRADE, class_grades.grade))


@routes.post("/class/download")
def download_grades() -> dict[str, Any]:
    return job_status(
        start_job(JobGroup.GRADE, class_grades.download, request.form["kind"], "semicolons" in request.form)
    )


@routes.post("/everything")
def download_everything() -> dict[str, Any]:
    return job_status(start_job(JobGroup.GRADE, class_grades.download_everything))


@routes.get("/review")
def review() -> str:
    queue, grading = g.project.load(review_queue.ReviewQueue), g.project.load(class_grades.GradingRecord)
    has_failed = bool(grading.fault) and not _grading_due(grading)
    position = queue.position_of(request.args.get("item", ""))
    if position is None:
        position = queue.next_open(0)
    due = None if has_failed else _grading_due(queue)
    return render_template("review.j2", queue=queue, position=position, has_failed=has_failed, due=due)


@routes.post("/review")
def decide() -> dict[str, Any]:
    return job_status(
        start_job(JobGroup.GRADE, decisions.decide, parse_fields(review_queue.ReviewDecision, request.form))
    )


@routes.post("/review/discard")
def discard_bad_decisions() -> dict[str, Any]:
    return job_status(start_job(JobGroup.GRADE, decisions.discard_bad_decisions))


def _requested_document() -> exam_papers.ExamDocument:
    return "key" if request.args.get("document") == "key" else "paper"


def _grading_due(result: CachedResult) -> str | None:
    """The digest for which the class must be marked again, or None if the result is current or there is no class."""
    if not g.project.responses:
        return None
    return result.due(review_queue.marks_digest(g.project, request_phrases().code))
