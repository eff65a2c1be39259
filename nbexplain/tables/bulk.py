"""The regular part of a long CSV file, through pandas' parser, which is twice as fast as the csv module.

pandas pads a short row and cannot say on which line a row was. So it gets only blocks in which each line is one whole
row, and from the first block that is not, the rest of the file goes to the careful reader.
"""

import csv
import io
import re
from collections.abc import Iterator
from itertools import chain, islice

import numpy as np

from nbexplain import limits
from nbexplain.tables.table import Block, Column

CELLS_AT_ONCE = 1_000_000
_SIMPLE = re.compile(r'[^"]*|"[^"]*"')


class Bulk:
    def __init__(self, lines: Iterator[str], line: int, separator: str, width: int) -> None:
        self.lines = lines  # those that are left
        self.line = line  # the number of the next one
        self.separator = separator
        self.width = width

    def __iter__(self) -> Iterator[Block]:
        size = max(1, CELLS_AT_ONCE // self.width)
        while True:
            lines = list(islice(self.lines, size))
            columns = self._columns(lines) if len(lines) == size else None  # a short file is not worth the import
            if columns is None:
                self.lines = chain(lines, self.lines)
                return
            yield np.arange(self.line, self.line + size), columns
            self.line += size

    def _columns(self, lines: list[str]) -> list[Column] | None:
        import pandas as pd

        text = "".join(lines)
        if text.count(self.separator) != len(lines) * (self.width - 1) or "\0" in text or "\ufeff" in text:
            return None
        try:
            frame = pd.read_csv(
                io.BytesIO(text.encode()),
                sep=self.separator,
                header=None,
                dtype=object,
                na_filter=False,
                quoting=csv.QUOTE_NONE,
                skipinitialspace=True,
                low_memory=False,
            )
        except (pd.errors.ParserError, pd.errors.EmptyDataError):  # a long row, and so a short one too
            return None
        if frame.shape != (len(lines), self.width):
            return None
        columns, blank = [], np.ones(len(lines), bool)
        for _, series in frame.items():
            codes, distinct = pd.factorize(series.to_numpy())
            cells = distinct.tolist()
            if max(map(len, cells)) > limits.CELL_CHARACTERS or (
                '"' in text and not all(map(_SIMPLE.fullmatch, cells))
            ):
                return None
            columns.append(Column("", codes, cells := [cell.strip('"') for cell in cells]))
            blank &= np.array([not cell.strip() for cell in cells])[codes]
        return None if blank.any() else columns
