"""Making tables fit a width: long cells wrap, and the columns that are left over go to a further table."""

from dataclasses import replace

from nbexplain.typeset.document import CLASS_COLUMN, Block, Document, Paragraph, Styled, Table, TableColumn, Text
from nbexplain.typeset.maths import Maths, text_width, width

GUTTER = 1.25  # ems between columns


def span(text: Text) -> float:
    """In ems, on one line."""
    return sum(
        width(part) if isinstance(part, Maths) else text_width(part.text if isinstance(part, Styled) else part)
        for part in text
    )


def column_widths(table: Table) -> list[float]:
    return [
        max([span(column.heading), *(span(row.cells[at].text) for row in table.rows)]) * 1.08  # a mark may be bold
        for at, column in enumerate(table.columns)
    ]


def only_columns(table: Table, kept: list[int]) -> Table:
    rows = tuple(replace(row, cells=tuple(row.cells[at] for at in kept)) for row in table.rows)
    return replace(table, columns=tuple(table.columns[at] for at in kept), rows=rows)


def split_table(table: Table, line: float) -> list[Table]:
    """Every part has the table's keys and, in the data, the class, without which no row could be counted."""
    natural = column_widths(table)
    if sum(natural) + GUTTER * len(natural) <= line:
        return [table]
    keys = [at for at, column in enumerate(table.columns) if at < table.keys or column.name == CLASS_COLUMN]
    widths = _wrapped(_with_headings_wrapped(table), len(keys), line)
    columns = (
        replace(column, share=given / line) if given < wanted else column
        for column, given, wanted in zip(table.columns, widths, natural, strict=True)
    )
    table, parts = replace(table, columns=tuple(columns)), [keys.copy()]
    for at in (at for at in range(len(widths)) if at not in keys):
        if parts[-1] != keys and sum(widths[kept] + GUTTER for kept in [*parts[-1], at]) > line:
            parts.append(keys.copy())
        parts[-1].append(at)
    return [only_columns(table, sorted(kept)) for kept in parts]


def _with_headings_wrapped(table: Table) -> list[float]:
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


def fit_blocks(blocks: tuple[Block, ...], line: float, continued: Text) -> tuple[Block, ...]:
    fitted: list[Block] = []
    for block in blocks:
        first, *rest = split_table(block, line) if isinstance(block, Table) else [block]
        fitted += [first, *(part for table in rest for part in (Paragraph(continued, "aside"), table))]
    return tuple(fitted)


def fit(document: Document, line: float, continued: Text) -> Document:
    sections = (replace(section, blocks=fit_blocks(section.blocks, line, continued)) for section in document.sections)
    return replace(document, sections=tuple(sections))
