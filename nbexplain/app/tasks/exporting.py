"""Documents to hand out: their previews, and their files."""

import warnings
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal

import msgspec

import nbexplain
from nbexplain.api.practice import Practice
from nbexplain.app.project import Project, put, stamp
from nbexplain.app.task_context import TaskContext, TaskResult
from nbexplain.app.tasks import page_images
from nbexplain.app.tasks.folders import offer
from nbexplain.app.tasks.solving import trouble
from nbexplain.app.tasks.sources import drafted, file_name, worked
from nbexplain.base.errors import InputError, InputWarning, require
from nbexplain.base.formats import FORMATS
from nbexplain.report.context import ReportContext
from nbexplain.report.options import ReportOptions
from nbexplain.solver.workbook import Workbook
from nbexplain.typeset.writers.plain import PlainWriter

PREVIEW, PRACTICE, PICTURE = "preview", "practice.html", "step.png"
_ON_PAPER = ("pdf", "docx", "html", "latex", "markdown")
_ENDINGS = {"slides": ".pdf", "beamer": ".tex", "practice": ".html", "scorm": ".zip"}
# The preview's sandbox has no storage, and the page would warn of that as if the download had none either.
_FORGETFUL = (
    '<script>Object.defineProperty(window, "localStorage", {value: {getItem: () => null, setItem() {}}})</script>'
)
_SECTIONS = ("data", "charts")  # which are pictures too, as a step is


@dataclass(frozen=True)
class ExportKind:
    formats: tuple[str, ...]  # the usual one first
    options: dict[str, Any] = field(default_factory=dict)  # of `render`


KINDS = {
    "slides": ExportKind(("slides", "beamer")),
    "questions": ExportKind(_ON_PAPER, {"questions": True}),
    "brief": ExportKind(_ON_PAPER, {"questions": False, "detail": "brief"}),
    "full": ExportKind(_ON_PAPER, {"questions": False, "detail": "full"}),
    "blank": ExportKind(_ON_PAPER, {"questions": False, "blank": True}),
    "practice": ExportKind(("practice", "scorm")),
    "step": ExportKind(("png", "svg")),
}


class ExportOptions(msgspec.Struct, frozen=True):
    kind: Literal["slides", "questions", "brief", "full", "blank", "practice", "step"] = "slides"
    detail: Literal["", "brief", "full"] = ""  # of slides
    aspect: Literal["16:9", "4:3"] = "16:9"
    overlays: bool = True
    variants: int = 10  # of the practice page
    step: str = ""


class Preview(msgspec.Struct):
    FILE: ClassVar[str] = "preview.json"

    stamp: str = ""
    kind: str = ""
    fault: str = ""
    drawn: page_images.PageImages = page_images.PageImages()
    steps: dict[str, str] = {}  # the title of each
    step: str = ""
    latex: str = ""
    notes: list[str] = []


def preview_stamp(work: Project, choices: ExportOptions, language: str) -> str:
    return stamp(*work.problem_files, choices, language)


def preview(context: TaskContext, choices: ExportOptions) -> None:
    work = context.work
    shown = Preview(preview_stamp(work, choices, context.wording.code), choices.kind)
    context.stage("previewing")
    try:
        if choices.kind == "practice":
            practice = _practice(context, choices)
            put(work.shown / PRACTICE, practice.render().replace("<head>", f"<head>{_FORGETFUL}", 1))
            shown.notes = practice.notes
        elif choices.kind == "step":
            _preview_step(context, choices, shown)
        else:
            whole = msgspec.structs.replace(choices, overlays=False)  # a page for each slide
            pdf = _rendered(worked(drafted(work)), whole, KINDS[choices.kind].formats[0])
            shown.drawn = page_images.draw(work, pdf, PREVIEW)
    except InputError as error:
        shown.fault = trouble(context, error)
    work.keep(shown)


def download(context: TaskContext, choices: ExportOptions, format: str) -> TaskResult:
    work, wording = context.work, context.wording
    require(format in KINDS[choices.kind].formats, "", "app_stale")
    context.stage("writing")
    with warnings.catch_warnings(record=True, action="always", category=InputWarning) as caught:
        if choices.kind == "practice":
            content = _practice(context, choices).render("scorm" if format == "scorm" else "html")
        else:
            content = _rendered(worked(drafted(work)), choices, format)
    ending = _ENDINGS.get(format) or FORMATS[format].endings[0]
    done = offer(work, content, file_name(work, ending, wording.say(f"file.{choices.kind}")))
    done.notes.extend(wording.note(one.message.note) for one in caught if isinstance(one.message, InputWarning))
    return done


def _rendered(workbook: Workbook, choices: ExportOptions, format: str, **more: Any) -> Any:
    options = KINDS[choices.kind].options | more
    if choices.kind == "slides":
        options |= {"detail": choices.detail or None, "aspect": choices.aspect, "overlays": choices.overlays}
    if choices.kind == "step":
        step = choices.step or next(iter(_titles(workbook)), "data")
        options |= {"questions": False, "detail": "full", "show" if step in _SECTIONS else "only": step}
    return nbexplain.Solution(workbook).render(format, **options)


def _preview_step(context: TaskContext, choices: ExportOptions, shown: Preview) -> None:
    workbook = worked(drafted(context.work))
    solution = nbexplain.Solution(workbook)
    shown.steps = _titles(workbook) | {name: context.wording.say(f"export.section.{name}") for name in _SECTIONS}
    shown.step = choices.step if choices.step in shown.steps else next(iter(shown.steps))
    choices = msgspec.structs.replace(choices, step=shown.step)
    put(context.work.shown / PICTURE, _rendered(workbook, choices, "png"))
    is_equation = shown.step in solution.steps.keys() - _SECTIONS
    shown.latex = solution.latex(shown.step) if is_equation else _rendered(workbook, choices, "latex", fragment=True)


def _titles(workbook: Workbook) -> dict[str, str]:
    report, titles = ReportContext(workbook, ReportOptions()), {}
    for part in (part for part in workbook.parts if not part.part.is_open):
        for askable in part.matching("*"):
            title = PlainWriter().text(report.title_of(askable))
            titles[askable.name] = f"({part.label}) {title}" if part.label else title
    return titles


def _practice(context: TaskContext, choices: ExportOptions) -> Practice:
    advance = context.stage("searching", choices.variants)
    return nbexplain.practice(drafted(context.work), variants=choices.variants, advance=advance)
