"""Jinja filters that do for plain text what other formats' engines do: wrap lines and align columns."""

import textwrap
import unicodedata
from collections.abc import Callable
from itertools import zip_longest
from typing import Any

from markupsafe import Markup

from nbexplain.typeset.document import Inline, TableBlock, TableColumn, TableRow, Text
from nbexplain.typeset.maths.nodes import Maths, width
from nbexplain.typeset.writers.plain import LINE, PlainWriter

_STAR = " *"  # in place of shading
_UNBREAKABLE_SPACE = "\x00"
_WIDEST_UNBROKEN_MATHS = 25  # ems


def wrapped(text: Text, indent: int = 0, hang: int = 0) -> Markup:
    """The text wrapped to the terminal's line. `hang` is a further indent for each line after the first."""
    margin = " " * indent
    wrapper = textwrap.TextWrapper(LINE, margin, margin + " " * hang, break_on_hyphens=False)
    lines = []
    for typed_line in "".join(map(_with_short_maths_unbreakable, text)).split("\n"):
        lines += wrapper.wrap(typed_line) or [""]
    return Markup("\n".join(lines).replace(_UNBREAKABLE_SPACE, " "))


def _with_short_maths_unbreakable(part: Inline) -> str:
    text = _plain((part,))
    is_short_maths = isinstance(part, Maths) and width(part) < _WIDEST_UNBROKEN_MATHS
    return text.replace(" ", _UNBREAKABLE_SPACE) if is_short_maths else text


def underlined(text: Text, rule: str) -> Markup:
    heading = wrapped(text)
    length = max(map(_display_width, heading.split("\n")))
    return Markup(f"{heading}\n{rule * length}")


def grid(table: TableBlock) -> Markup:
    """The table in aligned columns."""
    heading = _wrap_cells([_plain(column.heading) for column in table.columns], table)
    body = [_wrap_cells(_cell_texts(row, star_every=table.is_data), table) for row in table.rows]
    widths = [
        max((_display_width(line) for cell in cells for line in cell), default=0)
        for cells in zip(heading, *body, strict=True)
    ]

    def aligned_lines(cells: list[list[str]]) -> list[str]:
        return ["  ".join(map(_pad, line, widths, table.columns)) for line in zip_longest(*cells, fillvalue="")]

    lines = aligned_lines(heading)
    for position, (row, cells) in enumerate(zip(table.rows, body, strict=True)):
        if position == 0 or row.ruled:
            lines.append("  ".join("─" * column_width for column_width in widths))
        lines += aligned_lines(cells)
    return Markup("\n".join(f"  {line}".rstrip() for line in lines))


def _wrap_cells(texts: list[str], table: TableBlock) -> list[list[str]]:
    """The lines of each cell of one row."""
    return [
        textwrap.wrap(text, int(column.share * LINE), break_on_hyphens=False) if column.share else [text]
        for text, column in zip(texts, table.columns, strict=True)
    ]


def _pad(text: str, column_width: int, column: TableColumn) -> str:
    padding = " " * (column_width - _display_width(text))
    return padding + text if column.align == "right" else text + padding


def _cell_texts(row: TableRow, *, star_every: bool) -> list[str]:
    """The row's cells, with a star on those that are marked. If they are marked to the row's end, one star will do."""
    starred = [position for position, cell in enumerate(row.cells) if cell.marked]
    if starred and not star_every and all(cell.marked for cell in row.cells[starred[0] :]):
        starred = starred[:1]
    return [_plain(cell.text) + (_STAR if position in starred else "") for position, cell in enumerate(row.cells)]


def _plain(text: Text) -> str:
    return PlainWriter().text(text)


def _display_width(text: str) -> int:
    """How many cells of a terminal the text takes. A Chinese character takes two."""
    return len(text) if text.isascii() else sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in text)


FILTERS: dict[str, Callable[..., Any]] = {"wrapped": wrapped, "underlined": underlined, "grid": grid}
