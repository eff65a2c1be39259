"""`grade`: a whole class marked, and the folder that hands it back."""

from collections.abc import Callable, Iterator, Mapping
from copy import copy
from dataclasses import replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

from sympy import Rational

from nbexplain.api import grades_folder
from nbexplain.api.grades_folder import FEEDBACK, GRADES, PRINTOUT, REVIEW, SUMMARY
from nbexplain.api.opening import OpenedProblem, open_problem
from nbexplain.base import files
from nbexplain.base.errors import InputError, Note, Phrase, listing, require
from nbexplain.base.folders import write_folder
from nbexplain.base.phrases import built_in
from nbexplain.exams.folder import fingerprint_of, variant_files
from nbexplain.grading.gradebook import Gradebook, grade_class
from nbexplain.grading.reading.headings import Headings
from nbexplain.grading.responses import Responses, read_responses, response_table
from nbexplain.grading.review import Decision
from nbexplain.grading.review_file import ReviewFile, read_review, review_content
from nbexplain.grading.variant_markers import VariantMarkers
from nbexplain.marking.marker import Marker
from nbexplain.marking.scheme import read_scheme
from nbexplain.problem.assignment import Assignment
from nbexplain.problem.schema import convert
from nbexplain.report.context import ReportContext
from nbexplain.base.formats import FORMATS
from nbexplain.grading.folder_record import with_record
from nbexplain.typeset.render import render
from nbexplain.report.feedback.pages import FeedbackPages
from nbexplain.report.feedback.printout import printout
from nbexplain.report.feedback.spreadsheets import grade_rows, not_applied_note, review_rows, as_text_rows
from nbexplain.report.feedback.summary import ClassSummary
from nbexplain.report.feedback.writer import FeedbackWriter
from nbexplain.report.options import ReportOptions
from nbexplain.solver.workbook import work
from nbexplain.stored import exam_variants
from nbexplain.tables.read import ReadOptions
from nbexplain.typeset.render import RenderOptions
from nbexplain.typeset.spreadsheet import as_csv
from nbexplain.typeset.writers.plain import PlainWriter

_OPTIONS = ("language", "digits", "decimal_sign", "title", "author", "course", "templates")
_SAVE_TRIES = 3  # while review.csv keeps changing


class Grades:
    """`points` is a DataFrame with a row for each student, and `save` writes the folder."""

    def __init__(
        self,
        responses: Responses,
        markers: VariantMarkers,
        *,
        options: ReportOptions,
        out_of: Rational | None,
        inputs: list[Path],
    ) -> None:
        self._responses = responses
        self._markers = markers
        self._review = ReviewFile()
        self._review_path: Path | None = None  # where it was last read or written
        self._options = options
        self._out_of = out_of
        self._inputs = [*inputs, *options.inputs]
        self._look = options.render_options(markers.first.workbook.assignment.wording)
        self._tutors: dict[str, FeedbackWriter] = {}
        self._pages_of: dict[str, FeedbackPages] = {}
        self._advance: Callable[[], None] = lambda: None

    @property
    def points(self) -> Any:
        """The columns of grades.csv, indexed by student. A student whose variant is unknown has NaN."""
        import pandas as pd

        heading, *rows = grade_rows(self._book, self._out_of)
        cells = [[float(cell) if isinstance(cell, Rational) else cell for cell in row] for row in rows]
        return pd.DataFrame(cells, columns=heading).set_index("student", drop=False).rename_axis(None)

    @property
    def to_review(self) -> int:
        """How many items await the lecturer's decision."""
        return sum(item.is_pending for item in self._book.items)

    @property
    def notes(self) -> list[str]:
        return list(map(self._tutor().locale.plain_note, self._notes()))

    def save(
        self,
        path: str | Path,
        *,
        semicolons: bool = False,
        pdf: bool = False,
        advance: Callable[[], None] | None = None,
    ) -> None:
        """Write the folder. The decisions in its review.csv are applied first, so that none is lost.

        `pdf` adds the feedback as one file to print. `advance` is called twice for each student, for a progress bar.
        """
        folder = Path(path)
        self._advance = advance or self._advance
        for name in grades_folder.NAMES:
            files.keep_inputs(folder / name, self._inputs)
        grades_folder.check_folder(folder)
        for tries_left in reversed(range(_SAVE_TRIES)):
            try:
                self._write(folder, semicolons=semicolons, pdf=pdf)
                break
            except InputError as error:
                if error.key != "review_changed" or not tries_left:
                    raise

    @property
    def gradebook(self) -> Gradebook:
        return self._book

    @property
    def scale(self) -> Rational | None:
        return self._out_of

    @property
    def render_options(self) -> RenderOptions:
        return self._look

    def feedback_writer(self, variant: str | None = None) -> FeedbackWriter:
        return self._tutor(variant)

    def all_notes(self) -> list[Note]:
        return self._notes()

    def load_review(self, path: Path) -> None:
        self._use(path)

    def apply_review(self, review: ReviewFile, advance: Callable[[], None] | None = None) -> None:
        self._advance = advance or self._advance
        self._decide(review)

    def review_text(self) -> str:
        return self._review_text()

    def summary_page(self, render_options: RenderOptions) -> bytes:
        shown = copy(self)
        shown._look, shown._tutors = render_options, {}
        return next(page for name, page in shown._files(semicolons=False, pdf=False) if name == SUMMARY)

    def __len__(self) -> int:
        return len(self._responses.rows)

    def __repr__(self) -> str:
        return f"<Grades: {len(self._book.scripts)} students, {self.to_review} to review>"

    @cached_property
    def _book(self) -> Gradebook:
        return grade_class(self._responses, self._markers, self._review.decisions, self._advance)

    def _write(self, folder: Path, *, semicolons: bool, pdf: bool) -> None:
        """Nothing is written if the folder's review.csv is saved meanwhile."""
        path = folder / REVIEW
        present = read_review(path)
        self._take_decisions(present, path)

        def check_review(old: Path) -> None:
            require(review_content(old / REVIEW) == present.content, str(path), "review_changed")

        contents = with_record(self._files(semicolons=semicolons, pdf=pdf), self._book.exam)
        write_folder(folder, contents, grades_folder.NAMES, check_old=check_review)
        self._review_path = path.resolve()

    def _use(self, path: Path) -> None:
        self._decide(read_review(path))
        self._review_path = path.resolve()

    def _decide(self, review: ReviewFile) -> None:
        self._review = review
        vars(self).pop("_book", None)

    def _take_decisions(self, present: ReviewFile, path: Path) -> None:
        """`present` is the review.csv that is about to be replaced, at `path`."""
        is_same_file = path.resolve() == self._review_path
        if is_same_file and present.content is not None:
            self._decide(present)
        elif not self._review.decisions:
            self._decide(present.with_notes_of(self._review))
            self._review_path = path.resolve()
        else:
            kept = [*self._review.decisions, *(Decision("", row) for row in review_rows(self._book, self._tutor))]
            keys = {decision.identity for decision in kept}
            require(all(decision.identity in keys for decision in present.decisions), str(path), "other_decisions")
            self._review = self._review.with_notes_of(present)

    def _review_text(self, separator: str = ",") -> str:
        return self._review.text_with(review_rows(self._book, self._tutor), separator)

    def _notes(self) -> list[Note]:
        book, notes = self._book, list(self._responses.notes)
        if book.unused_columns:
            notes.append(Note("unused_columns", columns=listing(book.unused_columns, 50)))
        if book.skipped:
            notes.append(Note("skipped", count=len(book.skipped), numbers=listing(book.skipped, 50)))
        if book.not_applied:
            notes.append(not_applied_note(book))
        return notes

    def _tutor(self, variant: str | None = None) -> FeedbackWriter:
        variant = next(iter(self._markers)) if variant is None else variant
        if variant not in self._tutors:
            marker = self._markers[variant]
            self._tutors[variant] = FeedbackWriter(
                ReportContext(marker.workbook, self._options, self._look, marker.scheme), marker
            )
        return self._tutors[variant]

    def _pages(self, variant: str) -> FeedbackPages:
        if variant not in self._pages_of:
            self._pages_of[variant] = FeedbackPages(self._tutor(variant), with_questions=True, scale=self._out_of)
        return self._pages_of[variant]

    def _files(self, *, semicolons: bool, pdf: bool) -> Iterator[tuple[str, bytes]]:
        book = self._book
        separator, decimal_sign = (";", ",") if semicolons else (",", ".")
        yield GRADES, as_csv(as_text_rows(grade_rows(book, self._out_of), decimal_sign), separator).encode()
        yield REVIEW, self._review_text(separator).encode()
        taken: set[str] = set()
        marked = [script for script in book.scripts if script.variant is not None]
        paths = {script: f"{FEEDBACK}/{grades_folder.page_name(script.student, taken)}" for script in marked}
        yield SUMMARY, str(render(ClassSummary(book, self._tutor, paths, self._out_of).document(), FORMATS["html"], self._look)).encode()
        for script in book.scripts:
            if script.variant is not None:
                page = self._pages(script.variant).of_script(script)
                yield paths[script], str(render(page, FORMATS["html"], self._look)).encode()
            self._advance()
        if pdf and marked:
            yield PRINTOUT, printout(marked, self._pages, self._look)


def grade(
    problem: Any,
    responses: Any,
    *,
    review: str | Path | None = None,
    id_column: str | None = None,
    variant_column: str | None = None,
    columns: Mapping[str, str] | None = None,
    skip_missing: bool = False,
    out_of: Any = None,
    sheet: str | None = None,
    encoding: str | None = None,
    **settings: Any,
) -> Grades:
    """Mark a class. `problem` is what `solve` takes, or an exam's folder; `responses` is a path or a DataFrame.

    `review` is an earlier grades folder, or its review.csv. `columns` maps headings to step names or question numbers.
    `skip_missing` leaves out the questions that have no column, where they would be an error.
    `out_of` scales the points. `sheet` and `encoding` are about the responses.
    """
    options = ReportOptions(**{name: settings.pop(name) for name in (*_OPTIONS, "flags") if name in settings})
    scale = convert(out_of, Rational | None, "out_of")
    require(scale is None or scale > 0, "", "out_of_range")
    markers = _markers(problem, settings)
    table = response_table(responses, id_column, ReadOptions(encoding, sheet))
    headings = _headings(markers, options, columns or {})
    read = read_responses(
        table, markers, headings, id_column=id_column, variant_column=variant_column, skip_missing=skip_missing
    )
    if skip_missing:
        markers = markers.only_asking(read.names)
    inputs = [path for marker in markers.values() for path in marker.workbook.inputs]
    if isinstance(responses, str | PathLike):
        inputs.append(Path(responses).absolute())
    grades = Grades(read, markers, options=options, out_of=scale, inputs=inputs)
    if review is not None:
        path = Path(review) / REVIEW if Path(review).is_dir() else Path(review)
        require(path.exists(), str(path), "unreadable", reason=Phrase("failure.ENOENT"))
        grades._use(path)
    return grades


def _markers(problem: Any, settings: dict[str, Any]) -> VariantMarkers:
    is_exam = isinstance(problem, str | PathLike) and Path(problem).is_dir()
    sources = variant_files(Path(problem)) if is_exam else {"": problem}
    opened = {id: open_problem(source, **settings) for id, source in sources.items()}
    markers = {}
    for id, one in opened.items():
        workbook = work(_loaded_variant(one) if is_exam else one.load())
        require(workbook.parts, workbook.assignment.source, "nothing_to_mark")
        markers[id] = Marker(workbook, read_scheme(workbook))
    return VariantMarkers(markers, fingerprint_of([one.outline for one in opened.values()]) if is_exam else None)


def _loaded_variant(variant: OpenedProblem) -> Assignment:
    try:
        return variant.load()
    except InputError as error:
        if error.key not in exam_variants.REFUSED_SINCE:
            raise
    return variant.outline.changed(exam_variants.with_values_listed).load(variant.load_query)


def _headings(markers: VariantMarkers, options: ReportOptions, columns: Mapping[str, str]) -> Headings:
    mapped = {heading: name for marker in markers.values() for heading, name in marker.scheme.columns.items()}
    return Headings(markers.first, _wordings(markers.first, options), {**mapped, **columns})


def _wordings(marker: Marker, options: ReportOptions) -> dict[str, list[str]]:
    """How a paper words each question, in every language."""
    wordings: dict[str, list[str]] = {name: [] for name in marker.scheme.numbers}
    for language in dict.fromkeys([options.language, *built_in()]):
        report = ReportContext(marker.workbook, replace(options, language=language), scheme=marker.scheme)
        for name in wordings:
            wordings[name] += map(PlainWriter().text, FeedbackWriter(report, marker).wordings(name))
    return wordings


def open_markers(problem: Any, **settings: Any) -> VariantMarkers:
    return _markers(problem, settings)


question_headings = _headings
