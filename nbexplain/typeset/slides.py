"""A Document cut into frames that fit, with the data beside the fractions that count it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from math import ceil

from nbexplain.typeset.document import (
    CLASS_COLUMN,
    Block,
    Document,
    Equation,
    Paragraph,
    Picture,
    Section,
    Table,
    Text,
    flat,
)
from nbexplain.typeset.fit import fit_blocks, only_columns
from nbexplain.typeset.maths import WIDEST, levels, pieces, width
from nbexplain.typeset.measure import column_widths, span

# In points. These are the sizes that templates/beamer/frames.j2 asks for.
_BODY, _TABLE, _BESIDE, _SMALL = 10.0, 9.0, 9.0, 8.0
_LEADING, _ROOMY = 1.22, 1.25
_HEIGHT, _LEAD = 200.0, 32.0  # of a frame, and of the sentence that may come before a table
_BOTH_COLUMNS = 0.97  # of the width
DECK_WIDTH, GUEST_WIDTH = 398.0, 307.0  # a fragment may land in a 4:3 deck


@dataclass(frozen=True)
class Frame:
    title: Text
    blocks: tuple[Block, ...]
    data: Table | None = None  # its cells know on which overlays they are lit
    share: float = 0  # of the width, that the data takes
    roomy: bool = False  # it has room for larger type and pictures

    @property
    def rest(self) -> float:
        return _BOTH_COLUMNS - self.share

    @property
    def appearances(self) -> list[int]:
        return _appearances(self.blocks)


def _appearances(blocks: Sequence[Block]) -> list[int]:
    """The overlay on which each block appears: the steps come one by one."""
    steps = accumulate(int(isinstance(block, Equation) and block.step is not None) for block in blocks)
    return [max(1, shown) for shown in steps]


def frames(document: Document, line: float, continued: Text, *, overlays: bool) -> list[Frame]:
    data, found = document.data, []
    for section in document.sections:
        beside = list(_beside_data(section, data, line, overlays)) if data else []
        parts = beside or [
            Frame((), blocks, roomy=_is_roomy(blocks, line)) for blocks in _packed(section.blocks, line, continued)
        ]
        for at, frame in enumerate(parts, 1):
            found.append(replace(frame, title=section.title + ((f" ({at}/{len(parts)})",) if len(parts) > 1 else ())))
    return found


def _is_roomy(blocks: Sequence[Block], line: float) -> bool:
    widest = max((block.width for block in blocks if isinstance(block, Picture)), default=WIDEST * _BODY)
    return widest * _ROOMY <= line and _height(blocks, line / _ROOMY, _BODY) * _ROOMY <= _HEIGHT


def _packed(blocks: tuple[Block, ...], line: float, continued: Text) -> Iterator[tuple[Block, ...]]:
    frame: list[Block] = []
    for block in _short_tables(flat(fit_blocks(blocks, line / _TABLE, continued)), line):
        if frame and _height([*frame, block], line, _BODY) > _HEIGHT:
            # A sentence goes with the table that it introduces.
            lead = frame[-1:] if isinstance(frame[-1], Paragraph) and isinstance(block, Table) else []
            lead = lead if _height([*lead, block], line, _BODY) <= _HEIGHT else []
            if len(frame) > len(lead):
                yield tuple(frame[: len(frame) - len(lead)])
            frame = lead
        frame.append(block)
    if frame:
        yield tuple(frame)


def _short_tables(blocks: tuple[Block, ...], line: float) -> Iterator[Block]:
    for block in blocks:
        if not isinstance(block, Table):
            yield block
            continue
        heading, *rows = _row_heights(block, line, _TABLE)
        room = _HEIGHT - 14 - heading
        room -= _LEAD * (sum(rows) > room)
        goal = min(room, sum(rows) / max(1, ceil(sum(rows) / room)) + max(rows, default=0))
        start, used = 0, 0.0
        for at, height in enumerate(rows):
            if at > start and used + height > goal:
                yield _part(block, start, at)
                start, used = at, 0.0
            used += height
        yield _part(block, start, len(rows))


def _part(table: Table, start: int, end: int) -> Table:
    """Some rows. If they start inside a group, such as one feature's values, its name is repeated."""
    first, *rest = table.rows[start:end]
    names = (row.cells[0] for row in reversed(table.rows[: start + 1]) if any(row.cells[0].text))
    return replace(table, rows=(replace(first, cells=(next(names, first.cells[0]), *first.cells[1:])), *rest))


def _beside_data(section: Section, data: Table, line: float, overlays: bool) -> Iterator[Frame]:
    """Nothing if the section counts no rows, or if the rows will not fit."""
    if not section.rows:
        return
    most_rows = int(_HEIGHT / (_SMALL * _LEADING)) - 3
    if len(data.rows) > most_rows:
        data = replace(data, rows=tuple(row for row in data.rows if row.number in section.rows))
    blocks = [_without_formula(block) if isinstance(block, Equation) else block for block in section.blocks]
    if len(data.rows) > most_rows or not all(_frame([block], data, line, overlays) for block in blocks):
        return
    while blocks:
        taken = 1
        while taken < len(blocks) and _frame(blocks[: taken + 1], data, line, overlays):
            taken += 1
        yield _frame(blocks[:taken], data, line, overlays) or Frame((), ())
        blocks = blocks[taken:]


def _frame(blocks: list[Block], data: Table, line: float, overlays: bool) -> Frame | None:
    """With all the data's columns if they fit, or else with those that the steps read."""
    every = {column.name for column in data.columns} - {None}
    read = {CLASS_COLUMN, *(block.column for block in blocks if isinstance(block, Equation))} & every
    tables = (
        only_columns(data, [at for at, c in enumerate(data.columns) if c.name in names]) for names in (every, read)
    )
    return next(filter(None, (_frame_with(blocks, table, line, overlays) for table in tables)), None)


def _frame_with(blocks: list[Block], table: Table, line: float, overlays: bool) -> Frame | None:
    equations = [block for block in blocks if isinstance(block, Equation)]
    share = (sum(column_widths(table)) + 0.5 * len(table.columns)) * _SMALL * 0.96 / line
    rest = line * (_BOTH_COLUMNS - share)
    unbroken = max((width(piece) for eq in equations for member in eq.members for piece in pieces(member)), default=0)
    if share > 0.58 or (unbroken + 1) * _BESIDE > rest or _height(blocks, rest, _BESIDE) > _HEIGHT:
        return None
    rows, shown = [], list(zip(_appearances(blocks), blocks, strict=True))
    for row in table.rows:
        counting = [(at, eq) for at, eq in shown if isinstance(eq, Equation) and row.number in eq.rows]
        cells = (
            replace(
                cell,
                marked=not overlays and any(eq.column == column.name != CLASS_COLUMN for _, eq in counting),
                overlays=tuple(at for at, _ in counting) if overlays else (),
            )
            for cell, column in zip(row.cells, table.columns, strict=True)
        )
        rows.append(replace(row, cells=tuple(cells)))
    return Frame((), tuple(blocks), replace(table, rows=tuple(rows)), share, _is_roomy(blocks, rest))


def _without_formula(equation: Equation) -> Equation:
    """Beside the data there is room for the figures alone; the frame before has given the formula."""
    if not equation.column or equation.formula is None:
        return equation
    return replace(equation, members=tuple(m for at, m in enumerate(equation.members) if at != equation.formula))


def _height(blocks: Sequence[Block], line: float, size: float) -> float:
    return sum(_block_height(block, line, size) for block in blocks)


def _block_height(block: Block, line: float, size: float) -> float:
    match block:
        case Paragraph(text):
            return _lines(text, line, size) * size * _LEADING + 6
        case Table():
            return sum(_row_heights(block, line, _TABLE)) + 14
        case Picture():
            return block.height + _lines(block.caption, line, _SMALL) * _SMALL * _LEADING + 10
    heights, used = [1], 0.0
    for member in block.members:
        for part in [member] if (width(member) + 2) * size < line else pieces(member):
            if used and used + width(part) * size > line:
                heights.append(1)
                used = 1.5 * size
            used += width(part) * size
            heights[-1] = max(heights[-1], levels(part))
    reason = _lines(block.reason, line, _SMALL) * _SMALL * _LEADING
    return sum(min(stacked, 3) * size * 1.2 + 3 for stacked in heights) + reason + 4


def _lines(text: Text, line: float, size: float) -> int:
    return ceil(span(text) * size * 0.95 / line)


def _row_heights(table: Table, line: float, size: float) -> list[float]:
    def lines(texts: list[Text]) -> int:
        shares = (column.share for column in table.columns)
        return max(
            ceil(span(text) * size * 1.2 / (share * line)) if share else 1
            for text, share in zip(texts, shares, strict=True)
        )

    heading = lines([column.heading for column in table.columns]) * size * _LEADING
    return [
        heading,
        *(max(1, lines([c.text for c in row.cells])) * size * _LEADING + 4 * row.ruled for row in table.rows),
    ]
