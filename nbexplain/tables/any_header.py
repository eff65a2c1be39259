"""The header of a file in which no column's name is known."""

import csv
import io
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from nbexplain.base import files, limits
from nbexplain.tables.delimited import HEADER_WITHIN, SEPARATORS
from nbexplain.tables.read import ReadOptions
from nbexplain.tables.spreadsheet import Spreadsheet, is_spreadsheet


def a_heading_of(path: Path, reading: ReadOptions) -> str | None:
    """One of the file's headings, by which `read_table` can find the header. None if the file holds no table."""
    content = files.read_bytes(path, limits.TABLE_BYTES)
    if is_spreadsheet(content):
        return _in_workbook(Spreadsheet(content, str(path)), reading.sheet)
    with files.as_text(content, str(path), reading.encoding) as stream:
        return a_heading_in("".join(islice(stream, HEADER_WITHIN)))


def a_heading_in(text: str) -> str | None:
    """Under the separator that gives the earliest header. A comma may be a decimal sign, so it comes after the rest."""
    headers = (_header(_rows(text, separator)) for separator in SEPARATORS)
    return min(filter(None, headers), key=lambda header: header[0], default=(0, None))[1]


def _rows(text: str, separator: str) -> Iterator[list[str]]:
    with suppress(csv.Error):
        yield from csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)


def _in_workbook(workbook: Spreadsheet, sheet: str | None) -> str | None:
    for name in [sheet] if sheet in workbook.sheet_names else workbook.sheet_names:
        if header := _header(cells for _, cells in workbook.lines(name or "")):
            return header[1]
    return None


def _header(rows: Iterable[list[str]]) -> tuple[int, str] | None:
    """The position and last name of the first row that is as wide as most are. A title above it is narrower."""
    top = list(islice(rows, HEADER_WITHIN))
    widths = [max((at for at, cell in enumerate(row, 1) if cell.strip()), default=0) for row in top]
    counts = Counter(width for width in widths if width > 1)
    if 3 * counts.total() < sum(map(bool, widths)) or not counts:
        return None
    usual = max(counts, key=lambda width: (counts[width], width))
    at = next(at for at, width in enumerate(widths) if width >= usual)
    return at, top[at][widths[at] - 1]
