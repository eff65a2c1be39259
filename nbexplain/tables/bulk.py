"""The regular part of a long CSV file, coded in numpy, which makes a string only of each distinct cell.

That needs blocks in which each line is one whole row and no separator is quoted. From the first block that is not so,
the rest of the file goes to the careful reader.
"""

import re
from collections.abc import Iterator
from itertools import chain, islice

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from nbexplain.base import limits
from nbexplain.tables.table import Block, Column

CELLS_AT_ONCE = 1_000_000
_SIMPLE = re.compile(r'[^"]*|"[^"]*"')
_WORD = 8  # bytes
_FIRST_BYTES = np.array([256**size - 1 for size in range(_WORD + 1)], np.uint64)  # masks
_LONGEST_IN_WORDS = 256  # bytes of a cell; past this, strings are quicker
_MIXER = np.uint64(0x9E3779B97F4A7C15)  # odd, so that no power of it loses a bit


class BulkRows:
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
        content = "".join(lines).encode()
        if b"\0" in content or b"\r" in content or not self.separator.isascii() or self.separator in ' "':
            return None
        padded = np.frombuffer(content + bytes(_LONGEST_IN_WORDS), np.uint8)
        ends = np.flatnonzero((padded == ord(self.separator)) | (padded == ord("\n")))
        if len(ends) != len(lines) * self.width or (padded[ends[self.width - 1 :: self.width]] != ord("\n")).any():
            return None
        starts = np.append(0, ends[:-1] + 1)
        if (ends - starts).max() > limits.CELL_CHARACTERS:
            return None
        by_column = (edges.reshape(-1, self.width).T.copy() for edges in (starts, ends))
        columns, blank, has_quotes = [], np.ones(len(lines), bool), b'"' in content
        for own_starts, own_ends in zip(*by_column, strict=True):
            codes, firsts = _distinct(padded, own_starts, own_ends - own_starts)
            spans = zip(own_starts[firsts].tolist(), own_ends[firsts].tolist(), strict=True)
            cells = [content[start:end].decode().lstrip(" ") for start, end in spans]
            if has_quotes:
                if not all(map(_SIMPLE.fullmatch, cells)):
                    return None
                cells = [cell.strip('"') for cell in cells]
            columns.append(Column("", codes, cells))
            if blank.any():
                blank &= np.array([not cell.strip() for cell in cells])[codes]
        return None if blank.any() else columns


def _distinct(content: np.ndarray, starts: np.ndarray, sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each cell's code, and the row where each code first is. Where that is not cheap, every row has its own."""
    import pandas as pd

    each, longest = np.arange(len(starts)), max(sizes.max(), 1)
    if longest > _LONGEST_IN_WORDS:
        return each, each
    offsets = np.arange(0, longest, _WORD)
    words = sliding_window_view(content, len(offsets) * _WORD)[starts].view("<u8")
    words &= _FIRST_BYTES.take(sizes[:, None] - offsets, mode="clip")
    codes, _ = pd.factorize(words @ np.full(len(offsets), _MIXER).cumprod())
    firsts = np.flatnonzero(np.diff(np.maximum.accumulate(codes), prepend=-1))
    is_sound = len(offsets) == 1 or (words == words[firsts].take(codes, axis=0)).all()  # two cells may mix alike
    return (codes, firsts) if is_sound else (each, each)
