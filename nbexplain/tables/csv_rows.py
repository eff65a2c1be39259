"""The careful reader of CSV. It knows the line of each row, and lets no stray quote swallow rows or vanish."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice, tee
from typing import Any

from nbexplain.base import limits
from nbexplain.base.errors import Place, input_error, line_place
from nbexplain.tables.cells import is_number
from nbexplain.tables.table import NumberedRow

_END_MARK = "\x04"  # added as a last line: if it ends up inside a cell, a quote was left open


@dataclass(frozen=True)
class CsvRows:
    """Splits lines into rows. Given the header's width and a sample, it can also tell stray quotes from real ones."""

    source: Place
    separator: str
    width: int = 0
    sample: Sequence[str] = ()  # the first lines below the header

    def read(self, lines: Iterator[str], first_line: int) -> Iterator[NumberedRow]:
        row_line = first_line  # where the next row starts

        def with_stray_quotes_escaped(lines: Iterator[str]) -> Iterator[str]:
            """Many programs write tab-separated text with no quoting at all, so its quotes may be plain text."""
            number = first_line
            while (text := next(lines, None)) is not None:
                if number == row_line and '"' in text and self._is_whole_row(text) and self._quotes_spoil(text):
                    lines, ahead = tee(lines)
                    following = next(filter(str.strip, ahead), None)
                    del ahead  # or it would hold on to every later line
                    if following is None or self._is_whole_row(following):
                        text = "\t".join(map(_quote, self._split_ignoring_quotes(text))) + "\n"
                yield text
                number += 1

        if self.separator == "\t" and self.width > 1:
            lines = with_stray_quotes_escaped(lines)
        lines = chain(lines, [_END_MARK])
        # Strict reading is quicker, as it needs no `_restore_quotes`. From the first row that it refuses, be lenient.
        for strict in (True, False):
            lines_to_parse, lines = tee(lines)  # `lines` stays at the start of the row being parsed
            reader, reader_start = self._reader(lines_to_parse, strict=strict), row_line
            with suppress(csv.Error):
                for cells in reader:
                    text, next_row_line = next(lines), reader_start + reader.line_num
                    if text == _END_MARK:
                        return
                    if further_lines := next_row_line - row_line - 1:
                        self._check_multiline_row([text, *islice(lines, further_lines)], row_line)
                    elif not strict and '"' in text:
                        self._restore_quotes(cells, text)
                    yield row_line, cells
                    row_line = next_row_line
        raise input_error(line_place(self.source, row_line), "table_long_cell", limit=limits.CELL_CHARACTERS)

    def first_row(self, lines: list[str]) -> list[str]:
        """The cells of the row that starts on the first line, with no checks. Empty if it cannot be split."""
        try:
            cells: list[str] = next(self._reader(lines), [])
        except csv.Error:
            return []
        self._restore_quotes(cells, lines[0])
        return cells

    def _reader(self, lines: Iterable[str], *, strict: bool = False) -> Any:
        return csv.reader(lines, delimiter=self.separator, skipinitialspace=True, strict=strict)

    def _restore_quotes(self, cells: list[str], text: str) -> None:
        """Put back as typed each cell that goes on after its closing quote, since csv reads `"5" disk` as 5 disk."""
        for position, match in enumerate(self._cell_pattern.finditer(text)):
            if match["after_quotes"] and match["after_quotes"].strip():
                cells[position] = match["cell"].rstrip()

    @cached_property
    def _cell_pattern(self) -> re.Pattern[str]:
        """One cell as it was typed, cut where the csv module cuts it."""
        separator = re.escape(self.separator)
        quoted = rf'"(?:[^"]|"")*+"?(?P<after_quotes>[^{separator}]*)'
        return re.compile(rf" *(?P<cell>{quoted}|[^{separator}]*){separator}?")

    def _split_ignoring_quotes(self, text: str) -> list[str]:
        return [cell.strip() for cell in text.split(self.separator)]

    def _is_whole_row(self, text: str) -> bool:
        return text.count(self.separator) + 1 >= self.width

    def _quotes_spoil(self, text: str) -> bool:
        """Whether obeying the line's quotes leaves a cell open, or gives fewer cells than the header has."""
        cells = next(self._reader([text.rstrip("\n"), _END_MARK]))
        return cells[-1].endswith(_END_MARK) or len(cells) < self.width

    def _check_multiline_row(self, lines: list[str], first_line: int) -> None:
        """Refuse a row of several lines if its quotes do not pair up, or if each line looks like a row by itself."""
        place = line_place(self.source, first_line)
        try:
            list(self._reader(map(str.rstrip, lines), strict=True))
        except csv.Error:
            raise input_error(place, "table_open_quote") from None
        rows = [self._split_ignoring_quotes(text.replace('"', "")) for text in lines if text.strip()]
        if len(rows) < 2 or any(len(row) != self.width for row in rows):
            return
        # They are rows if some column goes on through them with numbers, repeats or its usual cells.
        for cells, usual_cells in zip(zip(*rows, strict=True), self._usual_cells, strict=True):
            if all(cell in usual_cells or times > 1 or is_number(cell) for cell, times in Counter(cells).items()):
                raise input_error(place, "table_swallowed_rows", last=first_line + len(lines) - 1)

    @cached_property
    def _usual_cells(self) -> list[set[str]]:
        """For each column, its cells in the sample's lines that have no quote."""
        rows = [self._split_ignoring_quotes(text) for text in self.sample if '"' not in text]
        rows = [row for row in rows if len(row) == self.width]
        return [{row[position] for row in rows} - {""} for position in range(self.width)]


def _quote(cell: str) -> str:
    return '"' + cell.replace('"', '""') + '"'
