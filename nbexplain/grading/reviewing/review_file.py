"""review.csv, as people and spreadsheets save it. Whatever the lecturer wrote in it is written back."""

import csv
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path

from nbexplain.base import files, limits
from nbexplain.base.errors import input_error, line_place
from nbexplain.grading.folder_record import read_record
from nbexplain.grading.reviewing.decisions import Decision
from nbexplain.grading.reviewing.item_ids import ItemId, exam_of_item
from nbexplain.grading.spreadsheet_changes import with_apostrophe_if_needed, without_apostrophe
from nbexplain.stored.review_ids import is_old_id
from nbexplain.tables.csv_rows import CsvRows
from nbexplain.tables.labels import fold
from nbexplain.typeset.csv_output import as_csv

COLUMNS = ("student", "step", "typed", "reason", "decision", "read_as", "comment", "item")
_NEEDED_COLUMNS = {"student", "step", "decision"}
_SEPARATORS = ",;\t|"
_BYTE_ORDER_MARK = "\ufeff"
_DUPLICATE_MARK = "\0"  # is added to a heading that is blank or already taken, until it is unique
_SEPARATOR_HINT = re.compile(r'"?sep=."?\W*', re.IGNORECASE)  # a first line that some spreadsheets write


@dataclass(frozen=True)
class ReviewFile:
    """All that the lecturer has written in a review.csv."""

    decisions: list[Decision] = field(default_factory=list)
    extra_columns: list[str] = field(default_factory=list)
    notes_above: list[str] = field(default_factory=list)  # the lines above the header
    notes_below: list[str] = field(default_factory=list)  # the other lines that are neither items nor decisions
    content: bytes | None = None  # that it was read from; None if there was no file

    def with_notes_of(self, other: "ReviewFile") -> "ReviewFile":
        """This file, with the other's extra columns and notes too."""

        def joined(first: list[str], second: list[str]) -> list[str]:
            return first + [text for text in second if text not in first]

        return replace(
            self,
            extra_columns=joined(self.extra_columns, other.extra_columns),
            notes_above=joined(self.notes_above, other.notes_above),
            notes_below=joined(self.notes_below, other.notes_below),
        )

    def text_with(self, rows: Iterable[Mapping[str, str]], separator: str = ",") -> str:
        """The file with these rows between its notes."""
        columns = [*COLUMNS, *self.extra_columns]
        table = [[column.rstrip(_DUPLICATE_MARK) for column in columns]]
        for row in rows:
            cells = dict(row)
            for column in ("decision", "read_as"):
                cells[column] = with_apostrophe_if_needed(row.get(column, ""))
            table.append([cells.get(column, "") for column in columns])
        above = "".join(f"{note}\n" for note in self.notes_above)
        below = "".join(f"{note}\n" for note in self.notes_below)
        return _BYTE_ORDER_MARK + above + as_csv(table, separator).removeprefix(_BYTE_ORDER_MARK) + below


def review_content(path: Path) -> bytes | None:
    return files.read_bytes(path, limits.TABLE_BYTES) if path.exists() else None


def read_review(path: Path) -> ReviewFile:
    content = review_content(path)
    if content is None:
        return ReviewFile()
    csv.field_size_limit(max(csv.field_size_limit(), limits.CELL_CHARACTERS))
    with files.text_stream(content, str(path)) as stream:
        lines = list(stream)
    header, separator = _find_header(lines, path)
    # A spreadsheet may sort the header in among the rows.
    is_sorted_in = any(_is_item(cell.strip('" \n')) for line in lines[:header] for cell in line.split(separator))
    start, header_number = 0 if is_sorted_in else header, header + 1
    rows = dict(CsvRows(str(path), separator).read(iter(lines[start:]), start + 1))  # by the number of their line
    columns = _column_names(rows.get(header_number, []), width=max(map(len, rows.values())))
    record = read_record(path.parent)
    last_exam = record.exam if record else ""

    decisions, notes_below = [], []
    for number, next_number in pairwise([*rows, len(lines) + 1]):
        if number == header_number:
            continue
        cells = dict(zip(columns, map(without_apostrophe, rows[number]), strict=False))
        row = Decision(line_place(str(path), number), cells, exam_of_item(cells.get("item", "")) or last_exam)
        if row.written and (row["student"] or row["step"] or row["item"]):
            decisions.append(row)
        elif not _is_item(row["item"]):
            notes_below.append("".join(lines[number - 1 : next_number - 1]))
    notes_above = [line for line in lines[:start] if not _SEPARATOR_HINT.fullmatch(line)]
    return ReviewFile(
        decisions,
        _extra_columns(columns, decisions),
        _trimmed(notes_above, separator),
        _trimmed(notes_below, separator),
        content,
    )


def _extra_columns(columns: list[str], decisions: list[Decision]) -> list[str]:
    """The lecturer's own columns: those that have a heading, or anything written in them."""
    used = {column for decision in decisions for column in decision.written}
    return [
        column for column in columns if column not in COLUMNS and (column.rstrip(_DUPLICATE_MARK) or column in used)
    ]


def _find_header(lines: list[str], path: Path) -> tuple[int, str]:
    """The position of the header among the lines, and its separator."""
    for position, line in enumerate(lines):
        for separator in _SEPARATORS if "decision" in line.casefold() else ():
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
            if _NEEDED_COLUMNS.issubset(map(fold, cells)):
                return position, separator
    raise input_error(str(path), "not_ours")


def _is_item(cell: str) -> bool:
    return bool(ItemId.read(cell)) or is_old_id(cell) or bool(exam_of_item(cell))


def _column_names(headings: list[str], width: int) -> list[str]:
    """A unique name for each column. Ours are known whatever their case, and "Read as" is `read_as`."""
    names: list[str] = []
    for heading in headings + [""] * (width - len(headings)):
        standard = fold(heading).replace(" ", "_")
        name = standard if standard in COLUMNS else heading.strip()
        while name in names:
            name += _DUPLICATE_MARK
        names.append(name)
    return names


def _trimmed(notes: list[str], separator: str) -> list[str]:
    """The notes without blank lines, and without the empty cells with which a spreadsheet pads each line."""
    return [text for note in notes if (text := note.rstrip(f"{separator} \n"))]
