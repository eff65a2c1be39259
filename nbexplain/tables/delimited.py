"""Tables typed as text: CSV and TSV with any usual separator, and Markdown."""

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice, pairwise

from nbexplain.base import limits
from nbexplain.base.errors import Place, input_error, line_place
from nbexplain.tables.build import build_table
from nbexplain.tables.csv_bulk import BulkRows
from nbexplain.tables.csv_rows import CsvRows
from nbexplain.tables.header import HEADER_WITHIN, HeaderRule, find_header, no_header_error
from nbexplain.tables.labels import Labels
from nbexplain.tables.table import NumberedRow, Table

SEPARATORS = "\t;,|"  # a tie goes to the earlier, so the comma, which may be a decimal sign, comes late
_LINES_IN_ERROR = 10  # searched for the names that an error lists
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)  # Excel's "sep=;"
_MARKDOWN_RULE = re.compile(r"(?=.*\|)(?=.*(--|:-|-:|\|-\|))[-\s|:]*")  # |---|:-:|
_MATHS_OR_CODE = re.compile(r"\$[^$]+\$|`[^`]+`|\\\(.+?\\\)")
_UNESCAPED_BAR = re.compile(r"(?<!\\)\|")


def read_delimited(lines: Iterable[str], source: Place, rule: HeaderRule, first_line: int = 1) -> Table:
    csv.field_size_limit(max(csv.field_size_limit(), limits.CELL_CHARACTERS))
    lines = iter(lines)
    top = list(islice(lines, HEADER_WITHIN))
    skipped, separator = _locate_header(top, source, rule.wanted)
    top, header_line = top[skipped:], first_line + skipped
    lines = chain(top, lines)

    if separator == "|" and len(top) > 1 and _MARKDOWN_RULE.fullmatch(top[1]):
        rows = _markdown_rows(lines, header_line, source, width=len(_split_at_bars(top[1])))
        return build_table(source, next(rows), rows, rule)

    header = next(CsvRows(source, separator).read(lines, header_line))
    _, headings = header
    body_line = header_line + 1 + "".join(headings).count("\n")
    bulk = BulkRows(lines, body_line, separator, len(headings))

    def rows_after_bulk() -> Iterator[NumberedRow]:
        """A generator, so that it looks at `bulk` only once the blocks have been read."""
        yield from CsvRows(source, separator, len(headings), sample=top[1:]).read(bulk.lines, bulk.line_number)

    has_trailing_separator = not headings[-1].strip()
    table = build_table(source, header, rows_after_bulk(), rule, blocks=() if has_trailing_separator else bulk)
    return replace(table, points_may_group=separator == ";")


def _locate_header(top: list[str], source: Place, wanted: Labels) -> tuple[int, str]:
    """How many lines come before the header, and the separator.

    Each separator is tried on each line. The right pair gives a row that names a wanted column.
    """
    declared = _SEPARATOR_LINE.fullmatch(top[0]) if top else None
    # A line is worth splitting only if it has the first run of plain letters of some wanted name.
    clues = {next(iter(re.findall("[a-z0-9]+", name.casefold())), "") for name in wanted}
    candidates = [
        ((position, CsvRows(source, separator).first_row(top[position:])), separator)
        for position, text in enumerate(top)
        if any(clue in text.casefold() for clue in clues)
        for separator in (declared[1] if declared else SEPARATORS)
    ]
    header = find_header([row for row, _ in candidates], wanted)
    if header is None:
        readers = [CsvRows(source, separator) for separator in SEPARATORS]
        rows = [reader.first_row([text]) for text in top[:_LINES_IN_ERROR] for reader in readers]
        raise no_header_error(source, rows, wanted)
    return header[0], next(separator for row, separator in candidates if row is header)


def _markdown_rows(lines: Iterator[str], first_line: int, source: Place, width: int) -> Iterator[NumberedRow]:
    """The rows up to the first line of prose, or the header of another table. A row after that prose is an error."""
    prose_line, last_row_line = None, first_line
    for number, (text, following) in enumerate(pairwise(chain(lines, [""])), first_line):
        if _MARKDOWN_RULE.fullmatch(text) and number == last_row_line + 1:
            last_row_line = number
            continue
        if not text.strip():
            continue
        if number > last_row_line + 1 and _MARKDOWN_RULE.fullmatch(following):
            return
        if "|" not in text:
            prose_line = prose_line or number
        elif prose_line is None:
            last_row_line = number
            yield number, _markdown_cells(text, width)
        elif len(_markdown_cells(text, width)) == width and (width > 2 or text.lstrip().startswith("|")):
            raise input_error(line_place(source, prose_line), "table_interrupted", next=number)


def _markdown_cells(text: str, width: int) -> list[str]:
    """A row's cells. If it has too many bars, those in maths or code belong to their cell, as in $P(A|B)$."""
    cells = _split_at_bars(text)
    if len(cells) > width:
        return _split_at_bars(_MATHS_OR_CODE.sub(lambda span: _UNESCAPED_BAR.sub(r"\\|", span[0]), text))
    return cells


def _split_at_bars(text: str) -> list[str]:
    without_outer_bars = re.sub(r"^\||(?<!\\)\|$", "", text.strip())
    return [cell.replace("\\|", "|").strip() for cell in _UNESCAPED_BAR.split(without_outer_bars)]
