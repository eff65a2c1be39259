"""The folder that `nbexplain grade` writes."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path

from nbexplain import files
from nbexplain.errors import InputError
from nbexplain.marking.grading import Gradebook
from nbexplain.marking.marker import Marker
from nbexplain.report.marked.feedback import Tutor
from nbexplain.report.marked.summary import summary
from nbexplain.report.options import Options
from nbexplain.report.spreadsheets import as_csv, grade_rows, review_rows
from nbexplain.typeset.render import render

REVIEW = "review.csv"
_OWNED = ["grades.csv", REVIEW, "summary.html", "feedback"]
_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)  # which Windows takes for no file


def check_folder(folder: Path, responses: Path) -> None:
    """Refuse to replace what an earlier `grade` did not write."""
    for path in (folder / name for name in _OWNED):
        if responses.resolve().is_relative_to(path.resolve()):
            raise InputError(f"{responses}: grading would replace this file. Choose another folder with -o.")
    pages = folder / "feedback"
    if foreign := next((path for path in pages.glob("*") if path.suffix != ".html" and path.name[0] != "."), None):
        raise InputError(f"{foreign}: grading replaces feedback/, and this is not one of its pages. Move it out.")


def write_gradebook(
    book: Gradebook,
    markers: Mapping[str, Marker],
    folder: Path,
    options: Options,
    semicolons: bool,
    advance: Callable[[], None],
) -> None:
    first = next(iter(markers.values()))
    look = options.look(first.sheet.problem.wording)
    tutors = {variant: Tutor(options.narrator(marker.sheet, look), marker) for variant, marker in markers.items()}
    separator, decimal_sign = (";", ",") if semicolons else (",", ".")
    with files.staged(folder, _OWNED) as scratch:
        files.write(scratch / "grades.csv", as_csv(grade_rows(book, decimal_sign), separator))
        files.write(scratch / REVIEW, as_csv(review_rows(book, look.language), separator))
        files.write(scratch / "summary.html", render(summary(book, next(iter(tutors.values()))), "html", look))
        (scratch / "feedback").mkdir()
        taken: set[str] = set()
        for script in book.scripts:
            if script.variant is not None:
                comments = {
                    item.step: item.decision["comment"]
                    for item in script.items
                    if item.decision and item.decision["comment"]
                }
                student = f"{script.student} ({script.variant})" if script.variant else script.student
                page = render(tutors[script.variant].feedback(script.marks, student, comments), "html", look)
                (scratch / "feedback" / _page_name(script.student, taken)).write_text(str(page), encoding="utf-8")
            advance()


def _page_name(student: str, taken: set[str]) -> str:
    stem = re.sub(r"\.{2,}|[^\w@.-]+", "_", student)[:50].strip("._-") or "student"
    name = stem = "_" + stem if _DEVICES.match(stem) else stem
    copy = 1
    while name.casefold() in taken:
        copy += 1
        name = f"{stem}-{copy}"
    taken.add(name.casefold())
    return f"{name}.html"
