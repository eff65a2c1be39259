"""Making an exam, and showing its paper and key."""

from typing import Annotated, ClassVar, Literal

import msgspec

import nbexplain
from nbexplain.app.project import CachedResult, Project, Record, digest_of
from nbexplain.app.task_context import TaskContext
from nbexplain.app.tasks import page_images
from nbexplain.app.tasks.live_solution import explain_error
from nbexplain.base.errors import InputError

_PREVIEW_FOLDER = "papers"
_WRITING_STEPS = 4  # the sources and the PDFs, of the paper and of the key
ExamDocument = Literal["paper", "key"]


class ExamRequest(msgspec.Struct, frozen=True):
    """The fields of the form that makes an exam."""

    variants: Annotated[int, msgspec.Meta(ge=1)] = 4
    seed: int = 0
    docx: bool = False


class ExamRecord(Record):
    """The last request for an exam, and its outcome. The digests tell an outdated or an uploaded exam."""

    FILE: ClassVar[str] = "made.json"

    request: ExamRequest = msgspec.field(default=ExamRequest(), name="order")
    problem_digest: str = msgspec.field(default="", name="problem")
    variants_digest: str = msgspec.field(default="", name="exam")
    fault: str = ""
    notes: list[str] = msgspec.field(default_factory=list)


class PaperPreviews(CachedResult):
    """The pictures of the paper or of the key, whichever was last shown."""

    FILE: ClassVar[str] = "papers.json"

    fault: str = ""
    images: page_images.PageImages = msgspec.field(default=page_images.PageImages(), name="drawn")


def preview_digest(project: Project, document: ExamDocument) -> str:
    return digest_of(project.exam / f"{document}.pdf", document)


def make(context: TaskContext, request: ExamRequest) -> None:
    project = context.project
    problem_digest = digest_of(project.problem_text)
    try:
        advance = context.stage("searching", request.variants)
        exam = nbexplain.exam(project.draft(), variants=request.variants, seed=request.seed, advance=advance)
        exam.save(project.exam, force=True, docx=request.docx, advance=context.stage("writing", _WRITING_STEPS))
    except InputError as error:
        project.save(
            msgspec.structs.replace(project.load(ExamRecord), request=request, fault=explain_error(context, error))
        )
    else:
        project.save(ExamRecord(request, problem_digest, digest_of(*project.variants), notes=exam.notes))


def preview(context: TaskContext, document: ExamDocument) -> None:
    project = context.project
    papers = PaperPreviews(preview_digest(project, document))
    context.stage("previewing")
    try:
        papers.images = page_images.save_page_images(
            project, (project.exam / f"{document}.pdf").read_bytes(), _PREVIEW_FOLDER
        )
    except InputError as error:
        papers.fault = context.phrases.error(error)
    except FileNotFoundError:  # as after `exam --no-pdf`
        papers.fault = context.phrases.text("exam.no_pdf")
    project.save(papers)
