"""From a file to a Table, by what the file holds and not by its name."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from nbexplain.base import files, limits
from nbexplain.base.errors import Place
from nbexplain.exact.numerals import DecimalSign
from nbexplain.tables.checks import check_one_encoding
from nbexplain.tables.delimited import read_delimited
from nbexplain.tables.labels import Labels
from nbexplain.tables.spreadsheet import is_spreadsheet, read_spreadsheet
from nbexplain.tables.table import HeaderRule, Table
from nbexplain.tables.totals import without_totals
from nbexplain.tables.weka import is_arff, read_arff

_PREAMBLE = 100_000  # characters of comments that may come before an ARFF header


@dataclass(frozen=True)
class ReadOptions:
    """What a user may say about a file where it cannot speak for itself."""

    encoding: str | None = None
    sheet: str | None = None
    decimal_sign: DecimalSign | None = None
    repeated_names: bool = False  # whether two columns may have one heading
    bare_numbers: bool = False  # whether a workbook's cell that is shown as 50% or as $5 is read as 0.5 or as 5


def read_table(path: Path, wanted: Iterable[str], reading: ReadOptions) -> Table:
    """The table whose header names a `wanted` column. If they are case-sensitive Labels, so are its names."""
    rule = HeaderRule(wanted if isinstance(wanted, Labels) else Labels(wanted), reading.repeated_names)
    source = files.name_of(path)
    content = files.read_bytes(path, limits.TABLE_BYTES)
    if is_spreadsheet(content):
        table = read_spreadsheet(content, source, rule, reading.sheet, bare_numbers=reading.bare_numbers)
    else:
        with files.as_text(content, source, reading.encoding) as stream:
            start = stream.tell()
            weka = is_arff(stream.read(_PREAMBLE))
            stream.seek(start)
            table = read_arff(stream.read(), source, rule) if weka else read_delimited(stream, source, rule)
            notes = files.encoding_notes(stream, source, reading.encoding)
        if notes:
            check_one_encoding(table)
            table = replace(table, notes=(*notes, *table.notes))
    return _finished(table, reading)


def read_inline(text: str, source: Place, wanted: Iterable[str], reading: ReadOptions, first_line: int = 1) -> Table:
    """A table inside another file, whose line `first_line` is the first of the text."""
    rule = HeaderRule(Labels(wanted))
    if is_arff(text[:_PREAMBLE]):
        return _finished(read_arff(text, source, rule, first_line), reading)
    lines = (line + "\n" for line in text.split("\n"))
    return _finished(read_delimited(lines, source, rule, first_line), reading)


def _finished(table: Table, reading: ReadOptions) -> Table:
    table = replace(table, decimal_sign=reading.decimal_sign)
    return (table if table.declared else without_totals(table)).with_signs_shown()  # ARFF has no totals
