"""Making an exam, and showing its paper and key."""

from typing import Annotated, ClassVar, Literal

import msgspec

import nbexplain
from nbexplain.app.errand import Errand
from nbexplain.app.tasks import pages
from nbexplain.app.tasks.solving import trouble
from nbexplain.app.tasks.sources import drafted
from nbexplain.app.work import Work, stamp
from nbexplain.errors import InputError

PAPERS = "papers"
Printed = Literal["paper", "key"]


class Order(msgspec.Struct, frozen=True):
    variants: Annotated[int, msgspec.Meta(ge=1)] = 4
    seed: int = 0
    docx: bool = False


class Made(msgspec.Struct):
    FILE: ClassVar[str] = "made.json"

    order: Order = Order()
    problem: str = ""  # its stamp then
    exam: str = ""  # the stamp of the variants, which an uploaded exam does not have
    fault: str = ""
    notes: list[str] = []


class Papers(msgspec.Struct):
    FILE: ClassVar[str] = "papers.json"

    stamp: str = ""
    fault: str = ""
    drawn: pages.Pages = pages.Pages()


def papers_stamp(work: Work, printed: Printed) -> str:
    return stamp(work.exam / f"{printed}.pdf", printed)


def make(errand: Errand, order: Order) -> None:
    work = errand.work
    problem = stamp(work.text)
    try:
        advance = errand.stage("searching", order.variants)
        exam = nbexplain.exam(drafted(work), variants=order.variants, seed=order.seed, advance=advance)
        exam.save(work.exam, force=True, docx=order.docx, advance=errand.stage("writing", 4))
    except InputError as error:
        work.keep(msgspec.structs.replace(work.recall(Made), order=order, fault=trouble(errand, error)))
    else:
        work.keep(Made(order, problem, stamp(*work.variants), notes=exam.notes))


def show(errand: Errand, printed: Printed) -> None:
    work = errand.work
    papers = Papers(papers_stamp(work, printed))
    errand.stage("previewing")
    try:
        papers.drawn = pages.draw(work, (work.exam / f"{printed}.pdf").read_bytes(), PAPERS)
    except InputError as error:
        papers.fault = errand.wording.error(error)
    except FileNotFoundError:  # as after `exam --no-pdf`
        papers.fault = errand.wording.say("exam.no_pdf")
    work.keep(papers)
