"""`exam`: fair variants of a problem, and the folder of their paper, key and quiz."""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from dataclasses import replace
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any

import tomli_w

from nbexplain.api.opening import open_problem
from nbexplain.base import files
from nbexplain.base.errors import Note, require
from nbexplain.base.folders import write_folder
from nbexplain.base.formats import FORMATS, MOODLE
from nbexplain.exams.folder import VARIANTS
from nbexplain.exams.variant import ExamVariants, make_exam
from nbexplain.problem.schema import convert
from nbexplain.report.context import ReportContext
from nbexplain.report.options import ReportOptions
from nbexplain.report.paper.editable import editable
from nbexplain.report.paper.moodle import Category, Cloze, categories
from nbexplain.report.paper.paper import Paper, all_answers
from nbexplain.typeset.document import flat
from nbexplain.typeset.render import RenderOptions, fill, render
from nbexplain.typeset.spreadsheet import as_csv

RESPONSES = "responses.csv"
_PRINTED = ("paper", "key")
_NAMES = [VARIANTS, "paper.tex", "key.tex", "paper.pdf", "key.pdf", "paper.docx", "moodle.xml", RESPONSES]


class Exam:
    """`variants` has each one's problem file, by id. `fingerprint` names the exam, and `save` writes its folder."""

    def __init__(self, found: ExamVariants, options: ReportOptions) -> None:
        self._found = found
        self._options = options
        self._kept: Path | None = None
        self.variants = {variant.id: variant.content for variant in found.variants}
        self.fingerprint = found.fingerprint
        render_options = options.render_options(found.variants[0].marker.workbook.assignment.wording)
        self._papers = [
            Paper(
                variant, found, ReportContext(variant.marker.workbook, options, render_options, variant.marker.scheme)
            )
            for variant in found.variants
        ]

    @property
    def notes(self) -> list[str]:
        return list(map(self._papers[0].report.locale.plain_note, self._notes()))

    def save(
        self,
        path: str | Path,
        *,
        force: bool = False,
        pdf: bool = True,
        docx: bool = False,
        advance: Callable[[], None] | None = None,
    ) -> None:
        """Write the folder. With `force`, an exam that is there moves to old-1, old-2 and so on, inside it."""
        folder = Path(path)
        check_folder(folder, force=force)
        for name in _NAMES:
            files.keep_inputs(folder / name, [*self._found.inputs, *self._options.inputs])
        kept = None
        if _has_exam(folder):  # students may have sat it, and then it cannot be made again
            kept = next(old for number in count(1) if not (old := folder / f"old-{number}").exists())
        write_folder(folder, self._files(pdf, docx, advance or (lambda: None)), _NAMES, keep_in=kept)
        self._kept = kept

    def __repr__(self) -> str:
        return f"<Exam {self.fingerprint}: {len(self.variants)} variants>"

    @cached_property
    def _categories(self) -> list[Category]:
        return categories(self._papers)

    def _notes(self) -> list[Note]:
        notes = list(self._found.notes)
        if self._kept:
            notes.append(Note("exam_kept", path=str(self._kept)))
        if len(self._categories) > 1:
            marks = (self._papers[0].locale.points(category.points) for category in self._categories)
            notes.append(Note("moodle_marks", marks="; ".join(marks)))
        elif (scale := Cloze(self._papers[0]).scale) > 1:
            notes.append(Note("moodle_weights", scale=str(scale)))
        return notes

    def _files(self, pdf: bool, docx: bool, advance: Callable[[], None]) -> Iterator[tuple[str, bytes]]:
        papers, report = self._papers, self._papers[0].report
        for id, content in self.variants.items():
            yield f"{VARIANTS}/{id}.toml", f"# Variant {id}\n{tomli_w.dumps(content, multiline_strings=True)}".encode()
        if docx:
            yield "paper.docx", files.as_bytes(render(editable(papers), FORMATS["docx"], report.render_options))
        values = {
            "document": report.titled([], "title.exam"),
            "papers": papers,
            "answers": all_answers(papers),
            "categories": self._categories,
            "fitted": lambda blocks: flat(papers[0].fitted(blocks)),
            "Cloze": Cloze,
        }
        # Typst works outside the interpreter's lock, so the other files are written meanwhile.
        with ThreadPoolExecutor() as pool:
            pdfs = {name: _compiling(pool, name, report.render_options, values) for name in _PRINTED if pdf}
            for name in _PRINTED:
                yield f"{name}.tex", files.as_bytes(fill(name, FORMATS["latex"], report.render_options, **values))
                advance()
            yield "moodle.xml", files.as_bytes(fill("quiz", MOODLE, report.render_options, **values))
            for name, compiling in pdfs.items():
                yield f"{name}.pdf", files.as_bytes(compiling.result())
                advance()
        yield RESPONSES, as_csv([["student", "variant", *report.scheme.asked]]).encode()


def _compiling(
    pool: Executor, template: str, render_options: RenderOptions, values: dict[str, Any]
) -> Future[bytes | str]:
    from nbexplain.typeset.pdf import compiled

    source = fill(template, replace(FORMATS["pdf"], finish=""), render_options, **values)
    return pool.submit(compiled, str(source), "pdf", render_options.templates)


def check_folder(folder: Path, *, force: bool) -> None:
    require(force or not _has_exam(folder), str(folder), "exam_exists")


def _has_exam(folder: Path) -> bool:
    return any((folder / name).exists() for name in _NAMES)


def exam(
    problem: Any,
    query: Any = None,
    *,
    variants: int = 10,
    seed: int = 0,
    advance: Callable[[], None] | None = None,
    **settings: Any,
) -> Exam:
    """Make fair variants of what `solve` takes. `advance` is called for each, for a progress bar."""
    templates, flags = settings.pop("templates", None), settings.pop("flags", False)
    options = ReportOptions(templates=templates, flags=flags, detail="brief", questions=False)
    opened = open_problem(problem, query, **settings)  # the variants keep the wording, for `grade`
    found = make_exam(
        opened.outline, opened.load_query, convert(variants, int, "variants"), seed, advance or (lambda: None)
    )
    return Exam(found, options)
