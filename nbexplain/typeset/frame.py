"""One slide: some blocks arranged in the largest type that fits, with the data beside the fractions that count it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from nbexplain.typeset.document import (
    CLASS_COLUMN,
    Block,
    Columns,
    Content,
    Equation,
    Paragraph,
    Picture,
    TableBlock,
    Text,
    flat,
)
from nbexplain.typeset.fit import beside, fit_blocks, only_columns, without_formula
from nbexplain.typeset.measure import SMALL, equation_lines, height, least_width, table_width
from nbexplain.typeset.pictures import stretched

# Points of body type, which the templates know by these sizes. A table is one size smaller.
SIZES = (12.0, 10.95, 10.0)
BESIDE_DATA, PROSE = 9.0, 14.4
_WIDEST_GAP = 1.1  # ems that may be added between blocks
_MOST_FOR_DATA = 0.6  # of the width
_LEAST_BESIDE = 15  # ems


class FrameSize(NamedTuple):
    """In points."""

    width: float
    height: float


@dataclass(frozen=True, eq=False)
class Frame:
    content: tuple[Content, ...]
    size: float = SIZES[-1]
    fill: float = 1  # the share of its height that it takes
    text_fill: float = 1  # the same of what is beside its table
    gap: float = 0  # points to add between its blocks
    title: Text = ()
    subtitle: Text = ()
    heading_height: int = 0  # the points that a stock theme may need for those two

    @cached_property
    def _overlays(self) -> dict[int, int]:
        """The steps come one by one, and the answer after them."""
        found, shown = {}, 0
        for block in flat(self.content):
            is_step = isinstance(block, Equation) and block.step is not None
            shown += is_step or (isinstance(block, Paragraph) and block.tone == "answer" and shown > 0)
            found[id(block)] = max(shown, 1)
        return found

    def appears(self, block: Block) -> int:
        """On which overlay."""
        return self._overlays[id(block)]

    @property
    def overlays(self) -> int:
        return max(self._overlays.values(), default=1)

    # A template that sets no columns has the data and the other blocks apart.

    @property
    def data(self) -> TableBlock | None:
        first = self.content[0] if self.content else None
        table = first.columns[0][0] if isinstance(first, Columns) else None
        return table if isinstance(table, TableBlock) and table.is_data else None

    @property
    def blocks(self) -> tuple[Block, ...]:
        return flat(self.content)[1:] if self.data else flat(self.content)

    @property
    def appearances(self) -> list[int]:
        return list(map(self.appears, self.blocks))

    @property
    def share(self) -> float:
        return self.content[0].shares[0] if isinstance(self.content[0], Columns) else 0

    @property
    def rest(self) -> float:
        return 0.97 - self.share

    @property
    def roomy(self) -> bool:
        return False


def stacked(content: Sequence[Content], room: FrameSize) -> Frame | None:
    """One block under another or, failing that, two tables side by side, or one with the rest at its side."""
    for size in (PROSE, *SIZES) if all(map(_is_prose, content)) else SIZES:
        line = room.width / size
        if least_width(content) <= line and (frame := _frame(fit_blocks(content, line / SMALL, ()), size, room)):
            return frame
    tables = [block for block in content if isinstance(block, TableBlock)]
    others = tuple(block for block in content if not isinstance(block, TableBlock))
    if len(tables) == 2 and list(content[-3::2]) == tables and len(content) >= 4:  # each after its sentence
        return stacked([*content[:-4], Columns((tuple(content[-4:-2]), tuple(content[-2:])))], room)
    for size in SIZES if len(tables) == 1 and others else ():
        columns = beside(tables[0], others, room.width / size / SMALL, ())
        if columns and content[0] is not tables[0]:  # what is said of it is read first
            columns = Columns(columns.columns[::-1], columns.shares[::-1])
        if columns and (frame := _frame((columns,), size, room)):
            return frame
    return None


def _is_prose(block: Content) -> bool:
    return (isinstance(block, Paragraph) and block.tone != "answer") or (
        isinstance(block, Equation) and block.is_centred
    )


def with_data(content: Sequence[Content], data: TableBlock, room: FrameSize, *, whole: bool = False) -> Frame | None:
    """With all of the table or, unless it must be `whole`, with just the columns and rows that the steps read."""
    blocks = tuple(without_formula(block) for block in content)
    tables, found = [data] if whole else list(_excerpts(data, flat(blocks))), []
    for table in tables:
        for size in (*SIZES, BESIDE_DATA):
            line = room.width / size
            columns = beside(table, blocks, line / SMALL, ()) if table_width(table) <= _MOST_FOR_DATA * line else None
            if columns and (frame := _frame((columns,), size, room)):
                wraps = _wraps(columns.columns[1], line * columns.shares[1])
                if not wraps:
                    return frame
                found.append((len(table.rows) < len(data.rows), wraps, frame))
    if found:
        return min(found, key=lambda each: each[:2])[2]
    return _under_data(blocks, tables, room)


def _under_data(blocks: tuple[Content, ...], tables: list[TableBlock], room: FrameSize) -> Frame | None:
    """On a slide too narrow for the two side by side, the steps go under the data, in two columns."""
    line = room.width / BESIDE_DATA
    if line - table_width(tables[-1]) >= _LEAST_BESIDE:
        return None
    if all(isinstance(block, Equation) for block in blocks):
        half = (len(blocks) + 1) // 2
        blocks = (Columns((blocks[:half], blocks[half:])),)
    below = fit_blocks(blocks, line / SMALL, ())
    fitting = (table for table in tables if table_width(table) <= line and least_width(below) <= line)
    frames = (_frame((Columns(((table,),), (1,)), *below), BESIDE_DATA, room) for table in fitting)
    return next(filter(None, frames), None)


def _wraps(content: Sequence[Content], line: float) -> int:
    """How many times its equations run on to another line."""
    return sum(len(equation_lines(block, line)) - 1 for block in content if isinstance(block, Equation))


def overflowing(content: Sequence[Content], room: FrameSize) -> Frame:
    """What cannot be cut any smaller, for the template to shrink."""
    return Frame(fit_blocks(content, room.width / SIZES[-1] / SMALL, ()))


def _frame(content: tuple[Content, ...], size: float, room: FrameSize) -> Frame | None:
    line, most = room.width / size, room.height / size
    spare = most - height(content, line)
    if spare < 0:
        return None
    pictures = sum(isinstance(block, Picture) for block in content)
    if pictures:
        grown = (_grown(block, line, spare / pictures) if isinstance(block, Picture) else block for block in content)
        content = tuple(grown)
        spare = most - height(content, line)
    flowing = content
    if len(content) == 1 and isinstance(content[0], Columns):
        widest = content[0].shares.index(max(content[0].shares))
        at = next((at for at, column in enumerate(content[0].columns) if len(column) > 1), widest)
        flowing, line = content[0].columns[at], line * content[0].shares[at]
    used = height(flowing, line)
    gap = min(0.75 * (most - used) / (len(flowing) + 1), _WIDEST_GAP)
    return Frame(content, size, fill=1 - spare / most, text_fill=used / most, gap=gap * size)


def _grown(picture: Picture, line: float, spare: float) -> Picture:
    return stretched(picture, 0.98 * line * picture.EM, picture.height + 0.85 * spare * picture.EM)


def _excerpts(data: TableBlock, blocks: tuple[Block, ...]) -> Iterator[TableBlock]:
    equations = [block for block in blocks if isinstance(block, Equation) and block.step]
    yield data
    if not equations:
        return
    yield only_columns(data, [at for at, column in enumerate(data.columns) if column.name is not None])
    read = {CLASS_COLUMN, *(equation.column for equation in equations)} - {None}
    narrow = only_columns(data, [at for at, column in enumerate(data.columns) if column.name in read])
    yield narrow
    tints = {equation.tint for equation in equations}
    if len(tints) == 1 and None not in tints and all(equation.column != CLASS_COLUMN for equation in equations):
        yield replace(narrow, rows=tuple(row for row in narrow.rows if row.cells[-1].tint in tints))


def lit(frame: Frame) -> Frame:
    """With each row of the data lit on the overlays of the steps that count it."""
    data, first = frame.data, frame.content[0]
    if data is None or not isinstance(first, Columns):
        return frame
    equations = [block for block in frame.blocks if isinstance(block, Equation)]
    rows = []
    for row in data.rows:
        overlays = tuple(frame.appears(equation) for equation in equations if row.number in equation.rows)
        rows.append(replace(row, cells=tuple(replace(cell, overlays=overlays) for cell in row.cells)))
    columns = replace(first, columns=((replace(data, rows=tuple(rows)),), *first.columns[1:]))
    return replace(frame, content=(columns, *frame.content[1:]))
