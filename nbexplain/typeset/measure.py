"""How much room blocks take, in ems of the body type. These are estimates, a little too large rather than too small."""

from collections.abc import Sequence
from math import ceil

from nbexplain.typeset.document import Columns, Content, Equation, LineBreak, Paragraph, Picture, TableBlock, Text, span
from nbexplain.typeset.maths import Maths, levels, pieces, width

LEADING = 1.22
GUTTER = 1.25  # between the columns of a table
BETWEEN = 1.2  # between columns of blocks
SMALL = 0.9  # the type of tables, reasons and asides
_SPACING = 0.45  # between blocks
_NARROWEST_PROSE = 14.0


def column_widths(table: TableBlock) -> list[float]:
    return [widest * 1.08 for widest in table.spans]  # a mark may be bold


def table_width(table: TableBlock) -> float:
    padding = 0.7 if table.is_data else 1.1
    return (sum(column_widths(table)) * 0.94 + padding * len(table.columns)) * SMALL


def least_width(blocks: Sequence[Content]) -> float:
    """Below which the blocks would overflow, or wrap so often as to read badly."""
    return max(map(_least_width, blocks), default=0)


def _least_width(block: Content) -> float:
    match block:
        case Columns(columns):
            return max(map(least_width, columns))
        case TableBlock():
            return table_width(block)
        case Picture():
            return block.width / block.EM
        case Paragraph(tone="code"):
            return 0.48 * max(map(len, block.lines))
        case Paragraph(text):
            unbroken = (width(piece) for part in text if isinstance(part, Maths) for piece in pieces(part))
            return max([min(span(text), _NARROWEST_PROSE), *unbroken])
    parts = [ems for ems, _ in block.extents]
    return max(max(parts) + 1.5, sum(parts) / 4, min(span(block.reason), _NARROWEST_PROSE))


def height(blocks: Sequence[Content], line: float) -> float:
    return sum(_height(block, line) + _SPACING for block in blocks)


def _height(block: Content, line: float) -> float:
    match block:
        case Columns(columns, shares):
            return max(height(column, line * share) for column, share in zip(columns, shares, strict=True)) - _SPACING
        case TableBlock():
            return sum(row_heights(block, line)) + 1.1
        case Picture():
            return block.height / block.EM + lines(block.caption, line / SMALL) * SMALL * LEADING + 0.4
        case Paragraph(text, tone):
            size = SMALL if tone == "aside" else 1
            padding = 1.2 if tone in ("answer", "code") else 0
            stacked = sum(levels(part) > 1 for part in text if isinstance(part, Maths))
            count = lines(text, (line - 1.5 * block.depth - padding) / size)
            return count * size * LEADING + padding + 0.3 * min(stacked, count)
    reason = lines(block.reason, (line - 1.5) / SMALL) * SMALL * LEADING if block.reason else 0
    return sum(min(stacked, 3) * 1.1 + 0.15 for stacked in equation_lines(block, line)) + reason


def equation_lines(equation: Equation, line: float) -> list[int]:
    """How many levels of type each of its lines stacks."""
    stacked, used = [1], 0.0
    for ems, stack in equation.extents:
        if used and used + ems * 0.97 > line:
            stacked.append(1)
            used = 1.5
        used += ems * 0.97
        stacked[-1] = max(stacked[-1], stack)
    return stacked


def lines(text: Text, line: float) -> int:
    count, used = 0, 0.0
    for part in (*text, LineBreak()):
        if isinstance(part, LineBreak):
            count, used = count + max(1, ceil(used * 0.96 / line)), 0.0
        used += span((part,))
    return count


def row_heights(table: TableBlock, line: float) -> list[float]:
    """The heading's, and then each row's."""

    def wrapped(texts: list[Text]) -> float:
        shares = (column.share for column in table.columns)
        found = (lines(text, share * line / 1.1) if share else 1 for text, share in zip(texts, shares, strict=True))
        return max(found) * SMALL * LEADING

    heading = wrapped([column.heading for column in table.columns])
    return [heading, *(wrapped([cell.text for cell in row.cells]) + 0.45 * row.ruled for row in table.rows)]
