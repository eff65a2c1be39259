"""Tables typed as text: CSV and TSV with any usual separator, and Markdown."""

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice, pairwise, tee

from nbexplain import limits
from nbexplain.errors import (
    Place,
    fault,
    line_of,
)
from nbexplain.tables.bulk import Bulk
from nbexplain.tables.labels import Labels
from nbexplain.tables.table import Line, Table, build, find_header, no_header

SEPARATORS = "\t;,|"
HEADER_WITHIN = 100  # lines from the top
_END = "\x04"  # a last line of our own, which only an unclosed quote can swallow
_MARKDOWN_RULE = re.compile(r"(?=.*\|)(?=.*(--|:-|-:|\|-\|))[-\s|:]*")


def read_delimited(lines: Iterable[str], source: Place, wanted: Labels) -> Table:
    """We know more than a sniffer does: the header is the row that, under some separator, names a wanted column."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.CELL_CHARACTERS))
    lines = iter(lines)
    top = list(islice(lines, HEADER_WITHIN))
    named = re.fullmatch(r'"?sep=(.)"?\s*', top[0], re.IGNORECASE) if top else None
    candidates = [
        ((at + 1, _first_row(top[at:], separator)), separator)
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
    rest = chain(top[start - 1 :], lines)
    if separator == "|" and start < len(top) and _MARKDOWN_RULE.fullmatch(top[start]):
        body = _markdown_rows(rest, start)
        return build(source, next(body), body, case_sensitive=wanted.case_sensitive)
    header = _, names = next(_csv_rows(rest, start, separator, source))
    bulk = Bulk(rest, start + 1 + "".join(names).count("\n"), separator, len(names))

    def after_bulk() -> Iterator[Line]:
        yield from _csv_rows(bulk.lines, bulk.line, separator, source)

    blocks = bulk if names[-1].strip() else ()
    table = build(source, header, after_bulk(), case_sensitive=wanted.case_sensitive, blocks=blocks)
    return replace(table, points_may_group=separator == ";")


def _clues(wanted: Labels) -> set[str]:
    """A cheap test for the lines worth splitting: each name's first run of plain letters."""
    return {next(iter(re.findall("[a-z0-9]+", name.casefold())), "") for name in wanted}


def _first_row(lines: list[str], separator: str) -> list[str]:
    try:
        return next(csv.reader(lines, delimiter=separator, skipinitialspace=True), [])
    except csv.Error:
        return []


def _csv_rows(lines: Iterator[str], start: int, separator: str, source: Place) -> Iterator[Line]:
    parsed, raw = tee(chain(lines, [_END]))
    reader = csv.reader(parsed, delimiter=separator, skipinitialspace=True)
    line = start
    try:
        for cells in reader:
            text, end = next(raw), start + reader.line_num
            if text == _END:
                return
            if end > line + 1 and not _is_well_quoted([text, *islice(raw, end - line - 1)], separator):
                raise fault(line_of(source, line), "table_open_quote")
            yield line, cells
            line = end
    except csv.Error:
        raise fault(line_of(source, line), "table_long_cell", limit=limits.CELL_CHARACTERS) from None


def _is_well_quoted(lines: list[str], separator: str) -> bool:
    """A cell may hold line breaks, but a stray quote must not swallow the rows up to the next one."""
    try:
        return bool(list(csv.reader(map(str.rstrip, lines), delimiter=separator, skipinitialspace=True, strict=True)))
    except csv.Error:
        return False


def _markdown_rows(lines: Iterator[str], start: int) -> Iterator[Line]:
    """Up to the first line of prose, or the header of another table."""
    for line, (text, following) in enumerate(pairwise(chain(lines, [""])), start):
        if (text.strip() and "|" not in text) or (line > start + 1 and _MARKDOWN_RULE.fullmatch(following)):
            return
        if line != start + 1:
            cells = re.split(r"(?<!\\)\|", re.sub(r"^\||(?<!\\)\|$", "", text.strip()))
            yield line, [cell.replace("\\|", "|").strip() for cell in cells]
