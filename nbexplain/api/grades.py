"""`grade`: a whole class marked, and the folder that hands it back."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from sympy import Rational

from nbexplain.api.grades_folder import FEEDBACK, GRADES, NAMES, PRINTOUT, REVIEW, SUMMARY, check_folder, page_name
from nbexplain.api.opening import OpenedProblem, open_problem
from nbexplain.base import files
from nbexplain.base.errors import InputError, Note, Phrase, join_names, require
from nbexplain.base.folders import FolderContents, write_folder
from nbexplain.base.formats import FORMATS
from nbexplain.base.phrases import built_in
from nbexplain.exams.folder import fingerprint_of, variant_files
from nbexplain.grading.folder_record import with_record
from nbexplain.grading.gradebook import Gradebook, MarkedScript, grade_class
from nbexplain.grading.reading.headings import Headings
from nbexplain.grading.reading.responses import MOST_LISTED, Responses, read_responses, response_table
from nbexplain.grading.reviewing.decisions import Decision
from nbexplain.grading.reviewing.review_file import ReviewFile, read_review, review_content
from nbexplain.grading.variant_markers import VariantMarkers
from nbexplain.marking.marker import Marker
from nbexplain.marking.scheme import read_scheme
from nbexplain.problem.assignment import Assignment
from nbexplain.problem.schema import convert
from nbexplain.questions import QUESTION_TYPES
from nbexplain.report.context import ReportContext
from nbexplain.report.feedback.pages import FeedbackPages
from nbexplain.report.feedback.printout import printout
from nbexplain.report.feedback.spreadsheets import as_text_rows, grade_rows, not_applied_note, review_rows
from nbexplain.report.feedback.summary import ClassSummary
from nbexplain.report.feedback.writer import FeedbackWriter
from nbexplain.report.options import ReportOptions
from nbexplain.solver.workbook import work
from nbexplain.stored import exam_variants
from nbexplain.tables.read import ReadOptions
from nbexplain.typeset.csv_output import as_csv
from nbexplain.typeset.document import Document
from nbexplain.typeset.language import load_vocabulary
from nbexplain.typeset.render import render
from nbexplain.typeset.writers.plain import PlainWriter

_REPORT_OPTIONS = ("language", "digits", "decimal_sign", "title", "author", "course", "templates", "flags")
_SAVE_TRIES = 3  # while review.csv keeps changing


class Grades:
    """A class's grades. `points` is a DataFrame with a row for each student, and `save` writes the folder."""

    def __init__(
        self,
        responses: Responses,
        markers: VariantMarkers,
        *,
        options: ReportOptions,
        scale: Rational | None,
        inputs: list[Path],
    ) -> None:
        assignment = markers.first.workbook.assignment
        self.scale = scale  # the total that `out_of` scales the points to
        self.render_options = options.render_options(assignment.presentation)
        self._responses = responses
        self._markers = markers
        self._options = options
        self._vocabulary = assignment.vocabulary
        self._inputs = [*inputs, *options.inputs]
        self._review = ReviewFile()
        self._review_path: Path | None = None  # where it was last read or written
        self._gradebook: Gradebook | None = None
        self._advance: Callable[[], None] = lambda: None
        self._writers: dict[str, FeedbackWriter] = {}  # by variant
        self._pages: dict[str, FeedbackPages] = {}

    @property
    def points(self) -> Any:
        """The columns of grades.csv, indexed by student. A student whose variant is unknown has NaN."""
        import pandas as pd

        header, *rows = grade_rows(self.gradebook, self.scale)
        cells = [[float(cell) if isinstance(cell, Rational) else cell for cell in row] for row in rows]
        return pd.DataFrame(cells, columns=header).set_index("student", drop=False).rename_axis(None)

    @property
    def to_review(self) -> int:
        """How many items await the lecturer's decision."""
        return sum(item.is_pending for item in self.gradebook.items)

    @property
    def notes(self) -> list[str]:
        return list(map(self.feedback_writer().locale.plain_note, self.all_notes()))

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
        for name in NAMES:
            files.protect_inputs(folder / name, self._inputs)
        check_folder(folder)
        for tries_left in reversed(range(_SAVE_TRIES)):
            try:
                self._write(folder, semicolons=semicolons, pdf=pdf)
                break
            except InputError as error:
                if error.key != "review_changed" or not tries_left:
                    raise

    def __len__(self) -> int:
        return len(self._responses.rows)

    def __repr__(self) -> str:
        return f"<Grades: {len(self.gradebook.scripts)} students, {self.to_review} to review>"

    # For the command and the app

    @property
    def gradebook(self) -> Gradebook:
        """The class, marked when it is first asked for, and again once the review has changed."""
        if self._gradebook is None:
            with self._vocabulary.in_use():
                self._gradebook = grade_class(self._responses, self._markers, self._review.decisions, self._advance)
        return self._gradebook

    def load_review(self, path: Path) -> None:
        """Take the decisions of a review.csv. Saving over that same file then takes any later ones too."""
        self.apply_review(read_review(path))
        self._review_path = path.resolve()

    def apply_review(self, review: ReviewFile, advance: Callable[[], None] | None = None) -> None:
        """Take these decisions in place of any others. `advance` is called for each student as they are marked."""
        self._review, self._gradebook = review, None
        self._advance = advance or self._advance

    def review_text(self, separator: str = ",") -> str:
        return self._review.text_with(review_rows(self.gradebook, self.feedback_writer), separator)

    def all_notes(self) -> list[Note]:
        """The `notes`, not yet put into a language."""
        book, notes = self.gradebook, list(self._responses.notes)
        if book.unused_columns:
            notes.append(Note("unused_columns", columns=join_names(book.unused_columns, MOST_LISTED)))
        if book.skipped:
            notes.append(Note("skipped", count=len(book.skipped), numbers=join_names(book.skipped, MOST_LISTED)))
        if book.not_applied:
            notes.append(not_applied_note(book))
        return notes

    def feedback_writer(self, variant: str | None = None) -> FeedbackWriter:
        """The writer for a variant, or by default for the first."""
        variant = next(iter(self._markers)) if variant is None else variant
        if variant not in self._writers:
            marker = self._markers[variant]
            report = ReportContext(marker.workbook, self._options, self.render_options, marker.scheme)
            self._writers[variant] = FeedbackWriter(report, marker)
        return self._writers[variant]

    # Writing the folder

    def _write(self, folder: Path, *, semicolons: bool, pdf: bool) -> None:
        """Nothing is written if the folder's review.csv is saved meanwhile."""
        path = folder / REVIEW
        present = read_review(path)
        self._keep_decisions_of(present, path)

        def check_review(old_folder: Path) -> None:
            require(review_content(old_folder / REVIEW) == present.content, str(path), "review_changed")

        contents = with_record(self._files(semicolons=semicolons, pdf=pdf), self.gradebook.exam)
        write_folder(folder, contents, NAMES, check_old=check_review)
        self._review_path = path.resolve()

    def _keep_decisions_of(self, present: ReviewFile, path: Path) -> None:
        """Lose nothing of the review.csv that is about to be replaced: take its decisions, or refuse to save."""
        if path.resolve() == self._review_path and present.content is not None:
            self.apply_review(present)
        elif not self._review.decisions:
            self.apply_review(present.with_notes_of(self._review))
            self._review_path = path.resolve()
        else:  # ours came from another file, so they must include all of this one's
            rewritten = (Decision("", row) for row in review_rows(self.gradebook, self.feedback_writer))
            ours = {decision.identity for decision in (*self._review.decisions, *rewritten)}
            require(all(decision.identity in ours for decision in present.decisions), str(path), "other_decisions")
            self._review = self._review.with_notes_of(present)

    def _files(self, *, semicolons: bool, pdf: bool) -> FolderContents:
        separator, decimal_sign = (";", ",") if semicolons else (",", ".")
        yield GRADES, as_csv(as_text_rows(grade_rows(self.gradebook, self.scale), decimal_sign), separator).encode()
        yield REVIEW, self.review_text(separator).encode()
        yield SUMMARY, self._summary()
        paths = self._page_paths()
        for script in self.gradebook.scripts:
            if script.variant is not None:
                yield paths[script], self._html(self._pages_of(script.variant).of_script(script))
            self._advance()
        if pdf and paths:
            yield PRINTOUT, printout(list(paths), self._pages_of, self.render_options)

    def _page_paths(self) -> dict[MarkedScript, str]:
        """Where the feedback goes, for each script that is marked."""
        taken: set[str] = set()
        marked = (script for script in self.gradebook.scripts if script.variant is not None)
        return {script: f"{FEEDBACK}/{page_name(script.student, taken)}" for script in marked}

    def _pages_of(self, variant: str) -> FeedbackPages:
        if variant not in self._pages:
            self._pages[variant] = FeedbackPages(self.feedback_writer(variant), with_questions=True, scale=self.scale)
        return self._pages[variant]

    def _summary(self) -> bytes:
        return self._html(ClassSummary(self.gradebook, self.feedback_writer, self._page_paths(), self.scale).document())

    def _html(self, document: Document) -> bytes:
        return str(render(document, FORMATS["html"], self.render_options)).encode()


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
    options = ReportOptions(**{name: settings.pop(name) for name in _REPORT_OPTIONS if name in settings})
    scale = convert(out_of, Rational | None, "out_of")
    require(scale is None or scale > 0, "", "out_of_range")
    markers = open_markers(problem, options, **settings)
    with markers.first.workbook.assignment.vocabulary.in_use():
        class_responses = read_responses(
            response_table(responses, id_column, ReadOptions(encoding, sheet)),
            markers,
            question_headings(markers, options, columns or {}),
            id_column=id_column,
            variant_column=variant_column,
            skip_missing=skip_missing,
        )
    if skip_missing:
        markers = markers.only_asking(class_responses.names)
    inputs = [path for marker in markers.values() for path in marker.workbook.inputs]
    if isinstance(responses, str | PathLike):
        inputs.append(Path(responses).absolute())
    grades = Grades(class_responses, markers, options=options, scale=scale, inputs=inputs)
    if review is not None:
        path = Path(review) / REVIEW if Path(review).is_dir() else Path(review)
        require(path.exists(), str(path), "unreadable", reason=Phrase("failure.ENOENT"))
        grades.load_review(path)
    return grades


def open_markers(problem: Any, options: ReportOptions | None = None, /, **settings: Any) -> VariantMarkers:
    """The marker of a problem, or of each variant in an exam's folder. `options` may name a user's own language."""
    options = options or ReportOptions()
    is_exam = isinstance(problem, str | PathLike) and Path(problem).is_dir()
    sources = variant_files(Path(problem)) if is_exam else {"": problem}
    opened: dict[str, OpenedProblem] = {}
    for variant, source in sources.items():  # the variants have one language, so its files are read once
        opened[variant] = open_problem(source, templates=None if opened else options.templates, **settings)
    vocabulary = next(iter(opened.values())).vocabulary
    if options.language:
        vocabulary = load_vocabulary(options.templates, [options.language])
    markers = {}
    for variant, outlined in opened.items():
        outlined = outlined._replace(vocabulary=vocabulary)
        workbook = work(_load_variant(outlined) if is_exam else outlined.load(), QUESTION_TYPES)
        require(workbook.parts, workbook.assignment.source, "nothing_to_mark")
        markers[variant] = Marker(workbook, read_scheme(workbook))
    fingerprint = fingerprint_of([outlined.draft for outlined in opened.values()]) if is_exam else None
    return VariantMarkers(markers, fingerprint)


def _load_variant(variant: OpenedProblem) -> Assignment:
    """A variant that an earlier release wrote loads even if its table would now be refused."""
    try:
        return variant.load()
    except InputError as error:
        if error.key not in exam_variants.REFUSED_SINCE:
            raise
    return variant._replace(draft=variant.draft.changed(exam_variants.with_values_listed)).load()


def question_headings(markers: VariantMarkers, options: ReportOptions, columns: Mapping[str, str]) -> Headings:
    """The headings by which the responses may name each question. `columns` overrides those of the schemes."""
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
