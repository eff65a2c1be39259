"""Tables typed as text: CSV and TSV with any usual separator, and Markdown."""

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice, pairwise

from nbexplain.base import limits
from nbexplain.base.errors import Place, fault, line_of
from nbexplain.tables.bulk import BulkRows
from nbexplain.tables.csv_rows import CsvRows
from nbexplain.tables.labels import Labels
from nbexplain.tables.table import HeaderRule, Line, Table, build, find_header, no_header

SEPARATORS = "\t;,|"
HEADER_WITHIN = 100  # lines from the top
_MARKDOWN_RULE = re.compile(r"(?=.*\|)(?=.*(--|:-|-:|\|-\|))[-\s|:]*")
_MATHS_OR_CODE = re.compile(r"\$[^$]+\$|`[^`]+`|\\\(.+?\\\)")
_UNESCAPED_BAR = re.compile(r"(?<!\\)\|")


def read_delimited(lines: Iterable[str], source: Place, rule: HeaderRule, first_line: int = 1) -> Table:
    """We know more than a sniffer does: the header is the row that, under some separator, names a wanted column."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.CELL_CHARACTERS))
    lines, wanted = iter(lines), rule.wanted
    top = list(islice(lines, HEADER_WITHIN))
    named = re.fullmatch(r'"?sep=(.)"?\s*', top[0], re.IGNORECASE) if top else None
    candidates = [
        ((first_line + at, _first_row(top[at:], separator)), separator)
        for at in range(len(top))
        if any(word in top[at].casefold() for word in _clues(wanted))
        for separator in (named[1] if named else SEPARATORS)
    ]
    header = find_header([line for line, _ in candidates], wanted)
    if header is None:
        rows = [(at, _first_row([text], separator)) for at, text in enumerate(top[:10]) for separator in SEPARATORS]
        raise no_header(source, rows, wanted)
    separator = next(separator for line, separator in candidates if line is header)
    start = header[0]
    top = top[start - first_line :]
    rest = chain(top, lines)
    if separator == "|" and len(top) > 1 and _MARKDOWN_RULE.fullmatch(top[1]):
        body = _markdown_rows(rest, start, source, width=len(_split_at_bars(top[1])))
        return build(source, next(body), body, rule)
    header = _, names = next(CsvRows(source, separator).read(rest, start))
    bulk = BulkRows(rest, start + 1 + "".join(names).count("\n"), separator, len(names))

    def after_bulk() -> Iterator[Line]:
        yield from CsvRows(source, separator, len(names), sample=top[1:]).read(bulk.lines, bulk.line)

    blocks = bulk if names[-1].strip() else ()
    table = build(source, header, after_bulk(), rule, blocks=blocks)
    return replace(table, points_may_group=separator == ";")


def _clues(wanted: Labels) -> set[str]:
    """A cheap test for the lines worth splitting: each name's first run of plain letters."""
    return {next(iter(re.findall("[a-z0-9]+", name.casefold())), "") for name in wanted}


def _first_row(lines: list[str], separator: str) -> list[str]:
    try:
        return next(csv.reader(lines, delimiter=separator, skipinitialspace=True), [])
    except csv.Error:
        return []


def _markdown_rows(lines: Iterator[str], start: int, source: Place, width: int) -> Iterator[Line]:
    """The rows up to the first line of prose, or the header of another table. No row may follow that prose."""
    prose_line, last_row = None, start
    for line, (text, following) in enumerate(pairwise(chain(lines, [""])), start):
        if _MARKDOWN_RULE.fullmatch(text) and line == last_row + 1:
            last_row = line
            continue
        if not text.strip():
            continue
        if line > last_row + 1 and _MARKDOWN_RULE.fullmatch(following):
            return
        if "|" not in text:
            prose_line = prose_line or line
        elif prose_line is None:
            last_row = line
            yield line, _markdown_cells(text, width)
        elif len(_markdown_cells(text, width)) == width and (width > 2 or text.lstrip().startswith("|")):
            raise fault(line_of(source, prose_line), "table_interrupted", next=line)


def _markdown_cells(text: str, width: int) -> list[str]:
    """Where a row has too many bars, those in maths or code belong to their cell, as in $P(A|B)$."""
    cells = _split_at_bars(text)
    if len(cells) > width:
        return _split_at_bars(_MATHS_OR_CODE.sub(lambda span: _UNESCAPED_BAR.sub(r"\\|", span[0]), text))
    return cells


def _split_at_bars(text: str) -> list[str]:
    cells = _UNESCAPED_BAR.split(re.sub(r"^\||(?<!\\)\|$", "", text.strip()))
    return [cell.replace("\\|", "|").strip() for cell in cells]
