"""`practice`: a problem and its fair variants, as one page for students or as a SCORM package."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Literal, overload

from nbexplain.api.opening import OpenedProblem, open_problem
from nbexplain.api.pickling import Pickled
from nbexplain.api.result import without_lost_templates
from nbexplain.base import files, limits
from nbexplain.base.errors import InputError, Note, input_error, require, unknown_name_error
from nbexplain.exams.items import list_items
from nbexplain.exams.variant import make_exam
from nbexplain.marking.marker import Marker
from nbexplain.marking.mistake_registry import mistake_registry
from nbexplain.marking.scheme import read_scheme
from nbexplain.problem.schema import convert
from nbexplain.questions import QUESTION_TYPES
from nbexplain.report.context import ReportContext
from nbexplain.report.feedback.writer import FeedbackWriter
from nbexplain.report.options import ReportOptions
from nbexplain.report.practice.exercise import PracticeVariant
from nbexplain.report.practice.page import PracticePage
from nbexplain.report.practice.scorm import package
from nbexplain.solver.workbook import work

_FORMATS = {".html": "html", ".htm": "html", ".zip": "scorm"}


class Practice(Pickled):
    """A practice page, ready to `save`. It holds so many `variants`, counting the problem as it is written."""

    def __init__(self, markers: list[Marker], options: ReportOptions, notes: list[Note]) -> None:
        self.variants = len(markers)
        self._markers = markers
        self._options = options
        self._notes = notes
        with markers[0].workbook.assignment.vocabulary.in_use():
            self._page = _page_of(markers, options)

    @property
    def notes(self) -> list[str]:
        return list(map(self._page.report.locale.plain_note, self._notes))

    def all_notes(self) -> list[Note]:
        """The `notes`, not yet put into a language, for the command and the app."""
        return list(self._notes)

    @overload
    def render(self, format: Literal["html"] = "html") -> str: ...
    @overload
    def render(self, format: Literal["scorm"]) -> bytes: ...
    @overload
    def render(self, format: str) -> str | bytes: ...
    def render(self, format: str = "html") -> str | bytes:
        """The page as text; or, for "scorm", the bytes of a zip that holds it."""
        if format not in _FORMATS.values():
            raise unknown_name_error("format", "format", format, dict.fromkeys(_FORMATS.values()))
        return package(self._page, self._html) if format == "scorm" else self._html

    def save(self, path: str | Path) -> None:
        """Write the page if the name ends in .html, and a SCORM 1.2 package if it ends in .zip."""
        inputs = [*self._markers[0].workbook.inputs, *self._options.inputs]
        files.write(Path(path), self.render(format_for(Path(path))), inputs)

    def __repr__(self) -> str:
        return f"<Practice: {self.variants} variants>"

    def _stored(self) -> dict[str, Any]:
        return {"markers": self._markers, "options": self._options, "notes": self._notes}

    def _restore(self, stored: dict[str, Any]) -> None:
        options = without_lost_templates(stored["options"], stored["markers"][0].workbook)
        Practice.__init__(self, stored["markers"], options, stored["notes"])

    @cached_property
    def _html(self) -> str:
        return self._page.html()


def _page_of(markers: list[Marker], options: ReportOptions) -> PracticePage:
    workbook = markers[0].workbook
    require(markers[0].scheme.numbers, workbook.assignment.source, "nothing_to_mark")
    render_options = options.render_options(workbook.assignment.presentation)

    def feedback_writer(marker: Marker) -> FeedbackWriter:
        return FeedbackWriter(ReportContext(marker.workbook, options, render_options, marker.scheme), marker)

    variants = [
        PracticeVariant(list_items(marker, thorough=True), partial(feedback_writer, marker)) for marker in markers
    ]
    return PracticePage(variants, list(mistake_registry(workbook.question_types)))


def format_for(path: Path) -> str:
    """The format that a file's ending names: "html" or "scorm"."""
    if path.suffix.lower() not in _FORMATS:
        raise input_error(str(path), "practice_ending")
    return _FORMATS[path.suffix.lower()]


def practice(
    problem: Any,
    query: Any = None,
    *,
    variants: int = 10,
    seed: int = 0,
    advance: Callable[[], None] | None = None,
    **settings: Any,
) -> Practice:
    """Make a page to practise what `solve` takes. `advance` is called for each variant, for a progress bar."""
    presentation = {name: settings.pop(name) for name in ("templates", "flags", "detail") if name in settings}
    count, seed = convert(variants, int, "variants"), convert(seed, int, "seed")
    require(count >= 1, "", "at_least_one", key="variants")
    opened = open_problem(problem, query, templates=presentation.get("templates"), **settings)
    with opened.vocabulary.in_use():
        workbook = work(opened.load(), QUESTION_TYPES)
        limits.enforce(limits.VARIANTS, count, "variants", workbook.assignment.source)
        require(workbook.parts, workbook.assignment.source, "nothing_to_mark")
        written = Marker(workbook, read_scheme(workbook))
        others, notes = _further_variants(opened, written, count - 1, seed, advance or (lambda: None))
    return Practice([written, *others], ReportOptions(**presentation, questions=False), notes)


def _further_variants(
    opened: OpenedProblem, written: Marker, count: int, seed: int, advance: Callable[[], None]
) -> tuple[list[Marker], list[Note]]:
    """`count` variants to follow the problem as it is written, or as many as there are, and notes on them."""
    if count == 0:
        return [], []
    try:
        drawn = make_exam(opened.draft, opened.load_query, count, seed, advance, "practice", QUESTION_TYPES)
    except InputError as error:
        reached = error.cause.details["found"] if error.cause and error.key == "search_ended" else 0
        others, notes = _further_variants(opened, written, reached, seed, lambda: None)
        if not others:
            return [], [Note("practice_unvaried", cause=(error,))]
        other_notes = (note for note in notes if note.key != "practice_fewer")
        return others, [Note("practice_fewer", found=len(others) + 1, cause=(error,)), *other_notes]
    # An exam asks for three digits unless the problem says otherwise. Here the rules are those of `check`.
    scheme = replace(drawn.variants[0].marker.scheme, rules=written.scheme.rules)
    return [Marker(variant.marker.workbook, scheme) for variant in drawn.variants], drawn.notes
