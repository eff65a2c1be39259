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
from nbexplain.typeset.fit import fit_blocks, map_equations, mirrored, only_columns, table_beside, without_formula
from nbexplain.typeset.measure import SMALL_TYPE, equation_lines, height, least_width, table_width
from nbexplain.typeset.pictures.charts import stretched

# Sizes of body type, in points. The templates know each by its value, and set a table one size smaller.
_USUAL_TYPES = (12.0, 10.95, 10.0)
SMALLEST_USUAL_TYPE = _USUAL_TYPES[-1]
_PROSE_TYPE = 14.4  # only for a slide that is all sentences
_CRAMPED_TYPE = 9.0  # only for a slide with the data

_WIDEST_GAP = 1.1  # ems that may be added between blocks
_SPARE_FOR_GAPS = 0.75  # the share of the spare height that goes between blocks
_SPARE_FOR_PICTURES = 0.85
_PICTURE_WIDTH = 0.98  # of the slide's
_WIDEST_DATA = 0.6  # of the slide's width
_LEAST_BESIDE_DATA = 15  # ems


class FrameSize(NamedTuple):
    """The room for a slide's body, in points."""

    width: float
    height: float


@dataclass(frozen=True, eq=False)
class Frame:
    """A slide, as the templates get it."""

    content: tuple[Content, ...]
    size: float = SMALLEST_USUAL_TYPE
    fill: float = 1  # the share of the slide's height that the content takes
    text_fill: float = 1  # the share that the blocks beside its table take
    gap: float = 0  # points to add between its blocks
    title: Text = ()
    subtitle: Text = ()
    heading_height: int = 0  # the points that a stock theme may need for the title and subtitle

    @cached_property
    def _overlay_by_block_id(self) -> dict[int, int]:
        """The steps appear one by one, and the answer after them."""
        overlays, current = {}, 0
        for block in flat(self.content):
            is_step = isinstance(block, Equation) and block.step is not None
            is_answer = isinstance(block, Paragraph) and block.tone == "answer"
            if is_step or (is_answer and current > 0):
                current += 1
            overlays[id(block)] = max(current, 1)
        return overlays

    def appears(self, block: Block) -> int:
        """The number of the overlay on which the block appears."""
        return self._overlay_by_block_id[id(block)]

    @property
    def overlays(self) -> int:
        return max(self._overlay_by_block_id.values(), default=1)

    @property
    def data(self) -> TableBlock | None:
        """The table of data, if the slide starts with it in a column."""
        first = self.content[0] if self.content else None
        table = first.columns[0][0] if isinstance(first, Columns) else None
        return table if isinstance(table, TableBlock) and table.is_data else None

    @property
    def blocks(self) -> tuple[Block, ...]:
        """Every block but the data."""
        return flat(self.content)[1:] if self.data else flat(self.content)

    # Only the first release's templates, which users have copied, read the rest.

    roomy = False

    @property
    def appearances(self) -> list[int]:
        return list(map(self.appears, self.blocks))

    @property
    def share(self) -> float:
        """The share of the width that the data takes."""
        return self.content[0].shares[0] if isinstance(self.content[0], Columns) else 0

    @property
    def rest(self) -> float:
        """The share of the width that is left beside the data, after a gap."""
        return 0.97 - self.share


def plain_frame(content: Sequence[Content], room: FrameSize) -> Frame | None:
    """A slide with one block under another or, failing that, with its tables in columns. None if nothing fits."""
    sizes = (_PROSE_TYPE, *_USUAL_TYPES) if all(map(_is_prose, content)) else _USUAL_TYPES
    for size in sizes:
        line = room.width / size
        if least_width(content) <= line and (frame := _frame(fit_blocks(content, line / SMALL_TYPE, ()), size, room)):
            return frame
    tables = [block for block in content if isinstance(block, TableBlock)]
    others = tuple(block for block in content if not isinstance(block, TableBlock))
    if len(tables) == 2 and len(content) >= 4 and [content[-3], content[-1]] == tables:  # each after its sentence
        return plain_frame([*content[:-4], Columns((tuple(content[-4:-2]), tuple(content[-2:])))], room)
    if len(tables) != 1 or not others:
        return None
    for size in _USUAL_TYPES:
        columns = table_beside(tables[0], others, room.width / size / SMALL_TYPE, ())
        if columns and content[0] is not tables[0]:  # what introduces the table is read first
            columns = mirrored(columns)
        if columns and (frame := _frame((columns,), size, room)):
            return frame
    return None


def _is_prose(block: Content) -> bool:
    if isinstance(block, Paragraph):
        return block.tone != "answer"
    return isinstance(block, Equation) and block.is_centred


class _WrappingFrame(NamedTuple):
    """A slide that fits, though some of its equations wrap."""

    lacks_rows: bool
    wraps: int
    frame: Frame


def frame_with_data(content: Sequence[Content], data: TableBlock, room: FrameSize, *, whole: bool) -> Frame | None:
    """A slide with the data beside the content. Unless it must be `whole`, the data may shrink to an excerpt."""
    blocks = map_equations(without_formula, content)
    tables = [data] if whole else list(_excerpts(data, flat(blocks)))
    wrapping = []
    for table in tables:
        for size in (*_USUAL_TYPES, _CRAMPED_TYPE):
            line = room.width / size
            columns = (
                table_beside(table, blocks, line / SMALL_TYPE, ())
                if table_width(table) <= _WIDEST_DATA * line
                else None
            )
            if columns and (frame := _frame((columns,), size, room)):
                wraps = _count_wraps(columns.columns[1], line * columns.shares[1])
                if not wraps:
                    return frame
                wrapping.append(_WrappingFrame(len(table.rows) < len(data.rows), wraps, frame))
    if wrapping:
        return min(wrapping, key=lambda option: (option.lacks_rows, option.wraps)).frame
    return _frame_under_data(blocks, tables, room)


def _excerpts(data: TableBlock, blocks: tuple[Block, ...]) -> Iterator[TableBlock]:
    """Ever smaller tables: all the data; no row numbers; only the columns that the steps read; only their class."""
    yield data
    steps = [block for block in blocks if isinstance(block, Equation) and block.step]
    if not steps:
        return
    names = [column.name for column in data.columns]
    yield only_columns(data, [position for position, name in enumerate(names) if name is not None])
    needed = {CLASS_COLUMN, *(step.column for step in steps)} - {None}
    narrow = only_columns(data, [position for position, name in enumerate(names) if name in needed])
    yield narrow
    tints = {step.tint for step in steps}  # each class has its own
    if len(tints) == 1 and None not in tints and all(step.column != CLASS_COLUMN for step in steps):
        yield replace(narrow, rows=tuple(row for row in narrow.rows if row.cells[-1].tint in tints))


def _frame_under_data(blocks: tuple[Content, ...], tables: list[TableBlock], room: FrameSize) -> Frame | None:
    """On a slide too narrow for the two side by side, the steps go under the data, in two columns."""
    line = room.width / _CRAMPED_TYPE
    if line - table_width(tables[-1]) >= _LEAST_BESIDE_DATA:
        return None
    if all(isinstance(block, Equation) for block in blocks):
        half = (len(blocks) + 1) // 2
        blocks = (Columns((blocks[:half], blocks[half:])),)
    below = fit_blocks(blocks, line / SMALL_TYPE, ())
    if least_width(below) > line:
        return None
    for table in tables:
        above = Columns(((table,),), shares=(1,))
        if table_width(table) <= line and (frame := _frame((above, *below), _CRAMPED_TYPE, room)):
            return frame
    return None


def _count_wraps(content: Sequence[Content], line: float) -> int:
    """How many times the equations run on to another line."""
    return sum(len(equation_lines(block, line)) - 1 for block in content if isinstance(block, Equation))


def overfull_frame(content: Sequence[Content], room: FrameSize) -> Frame:
    """A slide for content that does not fit and cannot be cut. The template shrinks it."""
    return Frame(fit_blocks(content, room.width / SMALLEST_USUAL_TYPE / SMALL_TYPE, ()))


def _frame(content: tuple[Content, ...], size: float, room: FrameSize) -> Frame | None:
    """A slide in type of this size, its spare height given to pictures and gaps. None if the content is too tall."""
    line, full_height = room.width / size, room.height / size
    spare = full_height - height(content, line)
    if spare < 0:
        return None
    if pictures := sum(isinstance(block, Picture) for block in content):
        content = tuple(_grow_if_picture(block, line, spare / pictures) for block in content)
        spare = full_height - height(content, line)
    text, text_line = _main_column(content, line)
    text_height = height(text, text_line)
    gap = min(_SPARE_FOR_GAPS * (full_height - text_height) / (len(text) + 1), _WIDEST_GAP)
    return Frame(content, size, fill=1 - spare / full_height, text_fill=text_height / full_height, gap=gap * size)


def _main_column(content: tuple[Content, ...], line: float) -> tuple[tuple[Content, ...], float]:
    """The blocks between which gaps go, and their width. Among columns: the first with several, or the widest."""
    if len(content) != 1 or not isinstance(content[0], Columns):
        return content, line
    columns, shares = content[0].columns, content[0].shares
    main = next((position for position, column in enumerate(columns) if len(column) > 1), shares.index(max(shares)))
    return columns[main], line * shares[main]


def _grow_if_picture(block: Content, line: float, spare: float) -> Content:
    if not isinstance(block, Picture):
        return block
    return stretched(block, _PICTURE_WIDTH * line * block.EM, block.height + _SPARE_FOR_PICTURES * spare * block.EM)


def highlight_rows(frame: Frame) -> Frame:
    """The slide with each row of its data highlighted on the overlays of the steps that count that row."""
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
