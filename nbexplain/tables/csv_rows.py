"""The careful reader of CSV: it knows each row's line, and lets no stray quote swallow the rows below it."""

import csv
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice, tee

from nbexplain.base import limits
from nbexplain.base.errors import Place, fault, line_of
from nbexplain.tables.cells import is_number
from nbexplain.tables.table import Line

_END = "\x04"  # a last line of our own, which only an unclosed quote can swallow


@dataclass(frozen=True)
class CsvRows:
    source: Place
    separator: str
    width: int = 0  # of the header, once it is read
    sample: Sequence[str] = ()  # the first lines below it

    def read(self, lines: Iterator[str], start: int) -> Iterator[Line]:
        line = start  # on which the next row starts

        def with_stray_quotes_as_text(lines: Iterator[str]) -> Iterator[str]:
            number = start
            while (text := next(lines, None)) is not None:
                if number == line and '"' in text and self._is_whole_row(text) and self._splits_badly(text):
                    lines, ahead = tee(lines)
                    following = next(filter(str.strip, ahead), None)
                    del ahead  # or it would hold on to every later line
                    if following is None or self._is_whole_row(following):
                        text = "\t".join(map(_quoted, self._split(text))) + "\n"
                yield text
                number += 1

        # Many programs write tab-separated text with no quoting at all.
        may_be_unquoted = self.separator == "\t" and self.width > 1
        parsed, raw = tee(chain(with_stray_quotes_as_text(lines) if may_be_unquoted else lines, [_END]))
        reader = csv.reader(parsed, delimiter=self.separator, skipinitialspace=True)
        try:
            for cells in reader:
                text, end = next(raw), start + reader.line_num
                if text == _END:
                    return
                if end > line + 1:
                    self._check_quotes([text, *islice(raw, end - line - 1)], line)
                yield line, cells
                line = end
        except csv.Error:
            raise fault(line_of(self.source, line), "table_long_cell", limit=limits.CELL_CHARACTERS) from None

    def _split(self, text: str) -> list[str]:
        """With no regard for quotes."""
        return [cell.strip() for cell in text.split(self.separator)]

    def _is_whole_row(self, text: str) -> bool:
        return text.count(self.separator) + 1 >= self.width

    def _splits_badly(self, text: str) -> bool:
        """Whether heeding its quotes leaves a cell open, or joins cells that the header has apart."""
        cells = next(csv.reader([text.rstrip("\n"), _END], delimiter=self.separator, skipinitialspace=True))
        return cells[-1].endswith(_END) or len(cells) < self.width

    def _check_quotes(self, lines: list[str], line: int) -> None:
        """A cell may hold line breaks, if its quotes are in order and the lines are not rows in their own right."""
        try:
            list(csv.reader(map(str.rstrip, lines), delimiter=self.separator, skipinitialspace=True, strict=True))
        except csv.Error:
            raise fault(line_of(self.source, line), "table_open_quote") from None
        rows = [self._split(text.replace('"', "")) for text in lines if text.strip()]
        if len(rows) > 1 and all(len(row) == self.width for row in rows):
            for cells, usual in zip(zip(*rows, strict=True), self._usual, strict=True):
                times = Counter(cells)  # a column of classes or of numbers runs on through them
                if all(cell in usual or n > 1 or is_number(cell) for cell, n in times.items()):
                    raise fault(line_of(self.source, line), "table_swallowed_rows", last=line + len(lines) - 1)

    @cached_property
    def _usual(self) -> list[set[str]]:
        """By column, the cells of the first lines that have no quote."""
        rows = [row for text in self.sample if '"' not in text and len(row := self._split(text)) == self.width]
        return [{row[at] for row in rows} - {""} for at in range(self.width)]


def _quoted(cell: str) -> str:
    return '"' + cell.replace('"', '""') + '"'
