"""review.csv, as people and spreadsheets save it. Whatever the lecturer wrote in it is written back."""

import csv
import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path

from nbexplain.base import files, limits
from nbexplain.base.errors import fault, line_of
from nbexplain.grading.item_ids import ItemId, exam_of_item
from nbexplain.grading.review import Decision
from nbexplain.grading.spreadsheet_changes import protected
from nbexplain.stored.review_ids import is_old_id
from nbexplain.tables.csv_rows import CsvRows
from nbexplain.tables.labels import fold
from nbexplain.typeset.spreadsheet import as_csv

RECORD = ".nbexplain"  # beside review.csv: the exam that was graded, and the checksum of each file as it was written
COLUMNS = ("student", "step", "typed", "reason", "decision", "read_as", "comment", "item")
_NEEDED = {"student", "step", "decision"}
_SEPARATORS = ",;\t|"
_BYTE_ORDER_MARK = "\ufeff"
_AGAIN = "\0"  # added to the name of a column whose heading is blank or already taken, until the name is unique


@dataclass(frozen=True)
class ReviewFile:
    decisions: list[Decision] = field(default_factory=list)
    extra_columns: list[str] = field(default_factory=list)
    notes_above: list[str] = field(default_factory=list)  # the lines above the header
    notes_below: list[str] = field(default_factory=list)  # the other lines that are neither items nor decisions
    content: bytes | None = None  # that it was read from; None if there was no file

    def with_notes_of(self, other: "ReviewFile") -> "ReviewFile":
        def joined(ours: list[str], theirs: list[str]) -> list[str]:
            return ours + [text for text in theirs if text not in ours]

        return replace(
            self,
            extra_columns=joined(self.extra_columns, other.extra_columns),
            notes_above=joined(self.notes_above, other.notes_above),
            notes_below=joined(self.notes_below, other.notes_below),
        )

    def text_with(self, rows: Iterable[Mapping[str, str]], separator: str = ",") -> str:
        """The file with these rows between its notes."""
        columns = [*COLUMNS, *self.extra_columns]
        table = [[column.rstrip(_AGAIN) for column in columns]]
        for row in rows:
            cells = {**row, **{column: protected(row.get(column, "")) for column in ("decision", "read_as")}}
            table.append([cells.get(column, "") for column in columns])
        above, below = ("".join(f"{note}\n" for note in notes) for notes in (self.notes_above, self.notes_below))
        return _BYTE_ORDER_MARK + above + as_csv(table, separator).removeprefix(_BYTE_ORDER_MARK) + below


def review_content(path: Path) -> bytes | None:
    return files.read_bytes(path, limits.TABLE_BYTES) if path.exists() else None


def read_review(path: Path) -> ReviewFile:
    content = review_content(path)
    if content is None:
        return ReviewFile()
    csv.field_size_limit(max(csv.field_size_limit(), limits.CELL_CHARACTERS))
    with files.as_text(content, str(path)) as stream:
        lines = list(stream)
    header_at, separator = _find_header(lines, path)
    # A spreadsheet may sort the header in among the rows.
    is_sorted_in = any(_is_item(cell.strip('" \n')) for line in lines[:header_at] for cell in line.split(separator))
    start = 0 if is_sorted_in else header_at
    rows = dict(CsvRows(str(path), separator).read(iter(lines[start:]), start + 1))  # by the number of their line
    columns = _column_names(rows.get(header_at + 1, []), width=max(map(len, rows.values())))
    decisions, notes, exam = [], [], _last_graded_exam(path.parent)
    for line, next_line in pairwise([*rows, len(lines) + 1]):
        if line == header_at + 1:
            continue
        cells = dict(zip(columns, map(_as_typed, rows[line]), strict=False))
        row = Decision(line_of(str(path), line), cells, exam_of_item(cells.get("item", "")) or exam)
        if row.written and (row["student"] or row["step"] or row["item"]):
            decisions.append(row)
        elif not _is_item(row["item"]):
            notes.append("".join(lines[line - 1 : next_line - 1]))
    used = {column for decision in decisions for column in decision.written}
    extra = [column for column in columns if column not in COLUMNS and (column.rstrip(_AGAIN) or column in used)]
    above = [line for line in lines[:start] if not re.fullmatch(r'"?sep=."?\W*', line, re.IGNORECASE)]
    return ReviewFile(decisions, extra, _trimmed(above, separator), _trimmed(notes, separator), content)


def _last_graded_exam(folder: Path) -> str:
    try:
        return str(json.loads((folder / RECORD).read_bytes())["exam"])
    except (OSError, ValueError, KeyError, TypeError):
        return ""


def _find_header(lines: list[str], path: Path) -> tuple[int, str]:
    """The position of the header among the lines, and its separator."""
    for at, line in enumerate(lines):
        for separator in _SEPARATORS if "decision" in line.casefold() else ():
            if set(map(fold, next(csv.reader([line], delimiter=separator, skipinitialspace=True)))) >= _NEEDED:
                return at, separator
    raise fault(str(path), "not_ours")


def _is_item(cell: str) -> bool:
    return bool(ItemId.read(cell)) or is_old_id(cell) or bool(exam_of_item(cell))


def _column_names(headings: list[str], width: int) -> list[str]:
    names: list[str] = []
    for heading in headings + [""] * (width - len(headings)):
        ours = fold(heading).replace(" ", "_")
        name = ours if ours in COLUMNS else heading.strip()
        while name in names:
            name += _AGAIN
        names.append(name)
    return names


def _trimmed(notes: list[str], separator: str) -> list[str]:
    """Without blank lines, and without the empty cells with which a spreadsheet pads each line."""
    return [text for note in notes if (text := note.rstrip(f"{separator} \n"))]


def _as_typed(cell: str) -> str:
    return cell.strip().removeprefix("'")
