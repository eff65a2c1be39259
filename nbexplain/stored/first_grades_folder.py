"""The grades folders of release 708bde8, which have no record of the files that were written in them."""

import csv
import re

_HEADER = re.compile("\ufeffstudent([,;])points[,;]out_of[,;]")
_FORMULA_GUARD = re.compile(r"^'(?=\s*[-=+@])")  # the apostrophe that keeps a spreadsheet from running a cell


def students_with_pages(grades_csv: bytes) -> list[str] | None:
    """The students who were given a page of feedback, in order. None if that release did not write this grades.csv."""
    text = grades_csv.decode(errors="replace")
    header = _HEADER.match(text)
    if header is None:
        return None
    _, *rows = csv.reader(text.splitlines(keepends=True), delimiter=header[1])
    marked = (row for row in rows if len(row) > 1 and row[1])
    return [_FORMULA_GUARD.sub("", student) for student, *_ in marked]
