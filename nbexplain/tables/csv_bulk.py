"""The fast reader of long CSV files.

Most of the time of reading goes into making a Python string for each cell. This reader takes a block of lines as one
array of bytes, finds the separators and groups equal cells with numpy, and makes a string only of each distinct cell.

That works where each line is one whole row and no separator is quoted. From the first block that is otherwise, the
rest of the file is left to csv_rows.py.
"""

import re
from collections.abc import Iterator
from itertools import chain, islice

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from nbexplain.base import limits
from nbexplain.tables.table import Column, RowBlock

CELLS_AT_ONCE = 1_000_000
_UNQUOTED_OR_WHOLLY_QUOTED = re.compile(r'[^"]*|"[^"]*"')
_WORD_BYTES = 8
_FIRST_BYTES_MASKS = np.array([256**size - 1 for size in range(_WORD_BYTES + 1)], np.uint64)
_LONGEST_HASHED = 256  # bytes of a cell; past this, strings are quicker
_HASH_BASE = np.uint64(0x9E3779B97F4A7C15)  # odd, so that multiplying by it loses no bit


class BulkRows:
    """Iterates over the regular blocks at the start of some lines. Afterwards, `lines` holds those still unread."""

    def __init__(self, lines: Iterator[str], line_number: int, separator: str, width: int) -> None:
        self.lines = lines
        self.line_number = line_number  # of the first unread line
        self.separator = separator
        self.width = width

    def __iter__(self) -> Iterator[RowBlock]:
        size = max(1, CELLS_AT_ONCE // self.width)
        while True:
            lines = list(islice(self.lines, size))
            # Less than a block is not worth the time that pandas takes to import.
            columns = self._columns(lines) if len(lines) == size else None
            if columns is None:
                self.lines = chain(lines, self.lines)
                return
            yield np.arange(self.line_number, self.line_number + size), columns
            self.line_number += size

    def _columns(self, lines: list[str]) -> list[Column] | None:
        """The block's columns, or None if the block is not regular or has a blank row."""
        content = "".join(lines).encode()
        if b"\0" in content or b"\r" in content or not self.separator.isascii() or self.separator in ' "':
            return None
        padded = np.frombuffer(content + bytes(_LONGEST_HASHED), np.uint8)
        ends = np.flatnonzero((padded == ord(self.separator)) | (padded == ord("\n")))
        row_ends = ends[self.width - 1 :: self.width]
        if len(ends) != len(lines) * self.width or (padded[row_ends] != ord("\n")).any():
            return None
        starts = np.append(0, ends[:-1] + 1)
        if (ends - starts).max() > limits.CELL_CHARACTERS:
            return None

        columns = []
        is_blank_row, has_quotes = np.ones(len(lines), bool), b'"' in content
        for cell_starts, cell_ends in zip(self._by_column(starts), self._by_column(ends), strict=True):
            codes, first_rows = _group_equal_cells(padded, cell_starts, cell_ends - cell_starts)
            spans = zip(cell_starts[first_rows].tolist(), cell_ends[first_rows].tolist(), strict=True)
            cells = [content[start:end].decode().lstrip(" ") for start, end in spans]
            if has_quotes:
                if not all(map(_UNQUOTED_OR_WHOLLY_QUOTED.fullmatch, cells)):
                    return None
                cells = [cell.strip('"') for cell in cells]
            columns.append(Column("", codes, cells))
            if is_blank_row.any():
                is_blank_row &= np.array([not cell.strip() for cell in cells])[codes]
        return None if is_blank_row.any() else columns

    def _by_column(self, offsets: np.ndarray) -> np.ndarray:
        return offsets.reshape(-1, self.width).T.copy()


def _group_equal_cells(content: np.ndarray, starts: np.ndarray, sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A code for each cell of a column, and the first row that has each code.

    A cell's bytes are read as 64-bit words and hashed into one, and pandas numbers the distinct hashes. If a cell is
    too long for that, or two different cells have one hash, every row gets a code of its own.
    """
    import pandas as pd

    every_row, longest = np.arange(len(starts)), max(sizes.max(), 1)
    if longest > _LONGEST_HASHED:
        return every_row, every_row
    offsets = np.arange(0, longest, _WORD_BYTES)
    words = sliding_window_view(content, len(offsets) * _WORD_BYTES)[starts].view("<u8")
    words &= _FIRST_BYTES_MASKS.take(sizes[:, None] - offsets, mode="clip")  # clear what lies past each cell's end
    codes, _ = pd.factorize(words @ np.full(len(offsets), _HASH_BASE).cumprod())
    # Codes count up in order of appearance, so a new one is wherever their running maximum grows.
    first_rows = np.flatnonzero(np.diff(np.maximum.accumulate(codes), prepend=-1))
    has_collision = len(offsets) > 1 and (words != words[first_rows].take(codes, axis=0)).any()
    return (every_row, every_row) if has_collision else (codes, first_rows)
