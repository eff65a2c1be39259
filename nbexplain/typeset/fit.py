"""Making blocks fit a line: long cells wrap, spare columns go to a further table, and what is narrow is paired."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TypeGuard

from nbexplain.typeset.document import (
    CLASS_COLUMN,
    Columns,
    Content,
    Document,
    Equation,
    Paragraph,
    Section,
    TableBlock,
    TableColumn,
    Text,
    span,
)
from nbexplain.typeset.measure import BETWEEN, GUTTER, SMALL, column_widths, height, least_width, table_width

_MOST_ACROSS = 3
_SLACK = 0.3  # ems of its gutter that a wrapped column takes, in case its longest word is wider than measured
_WORTH_PAIRING = 0.75  # of the height
_WORTH_MOVING = 3  # ems that a table must save by standing beside its sentences
_LEAST_BESIDE = 17  # ems left on a page at a table's side
_TALLEST_COLUMN = 34  # ems; a column cannot break across pages


def only_columns(table: TableBlock, kept: list[int]) -> TableBlock:
    rows = tuple(replace(row, cells=tuple(row.cells[at] for at in kept)) for row in table.rows)
    return replace(table, columns=tuple(table.columns[at] for at in kept), rows=rows)


def split_table(table: TableBlock, line: float) -> list[TableBlock]:
    """Every part has the table's keys and, in the data, the class, without which no row could be counted."""
    natural = column_widths(table)
    if sum(natural) + GUTTER * len(natural) <= line:
        return [table]
    keys = [at for at, column in enumerate(table.columns) if at < table.keys or column.name == CLASS_COLUMN]
    widths = _wrapped(_with_headings_wrapped(table), len(keys), line)
    columns = (
        replace(column, share=(given + _SLACK) / line) if given < wanted else column
        for column, given, wanted in zip(table.columns, widths, natural, strict=True)
    )
    table, parts = replace(table, columns=tuple(columns)), [keys.copy()]
    for at in (at for at in range(len(widths)) if at not in keys):
        if parts[-1] != keys and sum(widths[kept] + GUTTER for kept in [*parts[-1], at]) > line:
            parts.append(keys.copy())
        parts[-1].append(at)
    return [only_columns(table, sorted(kept)) for kept in parts]


def _with_headings_wrapped(table: TableBlock) -> list[float]:
    """Each column as wide as its cells, and as its heading's longest word."""

    def longest_word(column: TableColumn) -> TableColumn:
        words = (word for part in column.heading for word in (part.split() if isinstance(part, str) else [part]))
        return replace(column, heading=max(((word,) for word in words), key=span, default=()))

    return column_widths(replace(table, columns=tuple(map(longest_word, table.columns))))


def _wrapped(natural: list[float], keys: int, line: float) -> list[float]:
    """The widest columns narrowed until the table fits, but not so far that a word could not."""
    room = line - GUTTER * len(natural)
    for cap in range(int(line), 11, -1):
        if sum(min(wanted, cap) for wanted in natural) <= room:
            return [min(wanted, cap) for wanted in natural]
    return [min(wanted, 14, line / (keys + 1) - GUTTER) for wanted in natural]


def fit_blocks(blocks: Iterable[Content], line: float, continued: Text) -> tuple[Content, ...]:
    """`line` is in ems of a table's type."""
    fitted: list[Content] = []
    for block in blocks:
        if isinstance(block, Columns):
            fitted += _fit_columns(block.columns, line, continued)
        else:
            first, *rest = split_table(block, line) if isinstance(block, TableBlock) else [block]
            fitted += [first, *(part for table in rest for part in (Paragraph(continued, "aside"), table))]
    return tuple(fitted)


def _fit_columns(columns: Sequence[tuple[Content, ...]], line: float, continued: Text) -> list[Content]:
    """Side by side, unless they would wrap so much that it saves little."""
    stacked = [block for column in columns for block in fit_blocks(column, line, continued)]
    most = _WORTH_PAIRING * height(stacked, line * SMALL)
    shorter = [tuple(map(without_formula, column)) for column in columns]
    return _side_by_side(columns, line, continued, most) or _side_by_side(shorter, line, continued, most) or stacked


def _side_by_side(columns: Sequence[tuple[Content, ...]], line: float, continued: Text, most: float) -> list[Content]:
    """In rows no taller together than `most`, or nothing."""
    room = line * SMALL
    for across in range(min(len(columns), _MOST_ACROSS), 1, -1):
        each = (room - BETWEEN * (across - 1)) / across
        if (len(columns), across) != (4, 3) and all(_fits_column(column, each) for column in columns):
            fitted = [fit_blocks(column, each / SMALL, continued) for column in columns]
            fitted += [()] * (-len(fitted) % across)
            rows = [
                Columns(tuple(fitted[at : at + across]), (each / room,) * across)
                for at in range(0, len(fitted), across)
            ]
            if height(rows, room) <= most:
                return list(rows)
    return []


def without_formula(block: Content) -> Content:
    """In a column there is room for a count's figures alone; its formula has been given above."""
    if isinstance(block, Columns):
        return Columns(tuple(tuple(map(without_formula, column)) for column in block.columns))
    if not isinstance(block, Equation) or not block.column or block.formula is None:
        return block
    members = tuple(member for at, member in enumerate(block.members) if at != block.formula)
    return replace(block, members=members, formula=None)


def _fits_column(blocks: tuple[Content, ...], room: float) -> bool:
    return least_width(blocks) <= room and height(fit_blocks(blocks, room / SMALL, ()), room) <= _TALLEST_COLUMN


def beside(table: TableBlock, blocks: tuple[Content, ...], line: float, continued: Text) -> Columns | None:
    """The table with the blocks at its right, if they have room there."""
    room = line * SMALL
    rest = room - table_width(table) - BETWEEN
    if not table.is_short or not _fits_column(blocks, rest):
        return None
    return Columns(((table,), fit_blocks(blocks, rest / SMALL, continued)), (table_width(table) / room, rest / room))


def fit(document: Document, line: float, continued: Text) -> Document:
    sections, waiting = [], list(document.sections)
    while waiting:
        section = waiting.pop(0)
        table = section.content[-1] if section.content else None
        taken = _neighbours(table, waiting, line) if _leaves_room(table, line) and table.is_data else 0
        content = fit_blocks(section.content[:-1] if taken else section.content, line, continued)
        if taken and isinstance(table, TableBlock):
            content += (beside(table, _joined(waiting[:taken]), line, continued) or table,)
        elif content:
            content = _beside_its_words(content, line)
        sections.append(section if content == section.content else replace(section, content=content))
        del waiting[:taken]
    return replace(document, sections=tuple(sections))


def _leaves_room(block: Content | None, line: float) -> TypeGuard[TableBlock]:
    return isinstance(block, TableBlock) and line * SMALL - table_width(block) - BETWEEN >= _LEAST_BESIDE


def _beside_its_words(content: tuple[Content, ...], line: float) -> tuple[Content, ...]:
    """A narrow table at the right of all that leads up to it, if that saves room."""
    *words, table = content
    if not _leaves_room(table, line) or not all(isinstance(block, Paragraph | Equation) for block in words):
        return content
    columns = beside(table, tuple(words), line, ())
    if not columns or height(content, line * SMALL) - height([columns], line * SMALL) < _WORTH_MOVING:
        return content
    return (Columns(columns.columns[::-1], columns.shares[::-1]),)


def _neighbours(table: TableBlock, following: list[Section], line: float) -> int:
    """How many sections to set beside a table: those that take least room so."""
    room, best, saved = line * SMALL, 0, 0.0
    for count, section in enumerate(following, 1):
        blocks = _joined(following[:count])
        if not section.beside_data or section.title or not (columns := beside(table, blocks, line, ())):
            break
        saving = height([table, *fit_blocks(blocks, line, ())], room) - height([columns], room)
        if saving >= saved:
            best, saved = count, saving
    return best


def _joined(sections: list[Section]) -> tuple[Content, ...]:
    return tuple(block for section in sections for block in section.content)
