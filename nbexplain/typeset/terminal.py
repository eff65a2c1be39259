"""Jinja filters that do for plain text what other formats' engines do: wrap lines and align columns."""

import textwrap
import unicodedata
from collections.abc import Callable
from itertools import zip_longest
from typing import Any

from markupsafe import Markup

from nbexplain.typeset.document import Inline, TableBlock, TableRow, Text
from nbexplain.typeset.maths import Maths, width
from nbexplain.typeset.writers.plain import LINE, PlainWriter

_MARK = " *"
_GLUE = "\x00"  # stands for a space at which no line may break


def wrapped(text: Text, indent: int = 0, hang: int = 0) -> Markup:
    margin = " " * indent
    glued = "".join(_plain((part,)).replace(" ", _GLUE if _is_short_maths(part) else " ") for part in text)
    wrapper = textwrap.TextWrapper(LINE, margin, margin + " " * hang, break_on_hyphens=False)
    lines = [line for part in glued.split("\n") for line in wrapper.wrap(part) or [""]]
    return Markup("\n".join(lines).replace(_GLUE, " "))


def _is_short_maths(part: Inline) -> bool:
    return isinstance(part, Maths) and width(part) < 25


def underlined(text: Text, rule: str) -> Markup:
    lines = wrapped(text)
    return Markup(f"{lines}\n{rule * max(map(_columns, lines.split(chr(10))))}")


def grid(table: TableBlock) -> Markup:
    texts = [[_plain(column.heading) for column in table.columns]]
    texts += [_marked(row, every=table.is_data) for row in table.rows]
    rows = [
        [
            textwrap.wrap(text, int(column.share * LINE), break_on_hyphens=False) if column.share else [text]
            for text, column in zip(row, table.columns, strict=True)
        ]
        for row in texts
    ]
    widths = [max(_columns(line) for row in rows for line in row[at] or [""]) for at in range(len(table.columns))]
    rule = "  ".join("─" * room for room in widths)
    lines = []
    for at, row in enumerate(rows):
        lines += [rule] if at == 1 or (at > 1 and table.rows[at - 1].ruled) else []
        for line in zip_longest(*row, fillvalue=""):
            gaps = (" " * (room - _columns(text)) for text, room in zip(line, widths, strict=True))
            cells = zip(line, gaps, table.columns, strict=True)
            lines.append(
                "  ".join(gap + text if column.align == "right" else text + gap for text, gap, column in cells)
            )
    return Markup("\n".join(f"  {line}".rstrip() for line in lines))


def _marked(row: TableRow, *, every: bool) -> list[str]:
    """Where a row is shaded to its end in other formats, one star says as much."""
    starred = [at for at, cell in enumerate(row.cells) if cell.marked]
    if not every and all(cell.marked for cell in row.cells[min(starred, default=0) :]):
        starred = starred[:1]
    return [_plain(cell.text) + _MARK * (at in starred) for at, cell in enumerate(row.cells)]


def _plain(text: Text) -> str:
    return PlainWriter().text(text)


def _columns(text: str) -> int:
    return len(text) if text.isascii() else sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in text)


FILTERS: dict[str, Callable[..., Any]] = {"wrapped": wrapped, "underlined": underlined, "grid": grid}
