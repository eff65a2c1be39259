"""Making an exam, and showing its paper and key."""

from typing import Annotated, ClassVar, Literal

import msgspec

import nbexplain
from nbexplain.app.project import Project, stamp
from nbexplain.app.task_context import TaskContext
from nbexplain.app.tasks import page_images
from nbexplain.app.tasks.solving import trouble
from nbexplain.app.tasks.sources import drafted
from nbexplain.base.errors import InputError

PAPERS = "papers"
Printed = Literal["paper", "key"]


class ExamRequest(msgspec.Struct, frozen=True):
    variants: Annotated[int, msgspec.Meta(ge=1)] = 4
    seed: int = 0
    docx: bool = False


class ExamRecord(msgspec.Struct):
    FILE: ClassVar[str] = "made.json"

    order: ExamRequest = ExamRequest()
    problem: str = ""  # its stamp then
    exam: str = ""  # the stamp of the variants, which an uploaded exam does not have
    fault: str = ""
    notes: list[str] = []


class PaperPreviews(msgspec.Struct):
    FILE: ClassVar[str] = "papers.json"

    stamp: str = ""
    fault: str = ""
    drawn: page_images.PageImages = page_images.PageImages()


def papers_stamp(work: Project, printed: Printed) -> str:
    return stamp(work.exam / f"{printed}.pdf", printed)


def make(context: TaskContext, order: ExamRequest) -> None:
    work = context.work
    problem = stamp(work.text)
    try:
        advance = context.stage("searching", order.variants)
        exam = nbexplain.exam(drafted(work), variants=order.variants, seed=order.seed, advance=advance)
        exam.save(work.exam, force=True, docx=order.docx, advance=context.stage("writing", 4))
    except InputError as error:
        work.keep(msgspec.structs.replace(work.recall(ExamRecord), order=order, fault=trouble(context, error)))
    else:
        work.keep(ExamRecord(order, problem, stamp(*work.variants), notes=exam.notes))


def show(context: TaskContext, printed: Printed) -> None:
    work = context.work
    papers = PaperPreviews(papers_stamp(work, printed))
    context.stage("previewing")
    try:
        papers.drawn = page_images.draw(work, (work.exam / f"{printed}.pdf").read_bytes(), PAPERS)
    except InputError as error:
        papers.fault = context.wording.error(error)
    except FileNotFoundError:  # as after `exam --no-pdf`
        papers.fault = context.wording.say("exam.no_pdf")
    work.keep(papers)
