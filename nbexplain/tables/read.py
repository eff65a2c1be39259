"""From a file to a Table, by what the file holds and not by its name."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from nbexplain import files, limits
from nbexplain.errors import (
    Phrase,
    Place,
)
from nbexplain.exact.numerals import DecimalSign
from nbexplain.tables.delimited import read_delimited
from nbexplain.tables.labels import Labels
from nbexplain.tables.spreadsheet import is_spreadsheet, read_spreadsheet
from nbexplain.tables.table import Table
from nbexplain.tables.weka import is_arff, read_arff

_PREAMBLE = 100_000  # characters of comments that may come before an ARFF header


@dataclass(frozen=True)
class Reading:
    """What a user may say about a file where it cannot speak for itself."""

    encoding: str | None = None
    sheet: str | None = None
    decimal_sign: DecimalSign | None = None


def read_table(path: Path, wanted: Iterable[str], reading: Reading) -> Table:
    """The table whose header names a `wanted` column. If they are case-sensitive Labels, so are its names."""
    wanted = wanted if isinstance(wanted, Labels) else Labels(wanted)
    source: Place = Phrase("place.standard_input") if path == files.STANDARD_INPUT else str(path)
    content = files.read_bytes(path, limits.TABLE_BYTES)
    if is_spreadsheet(content):
        table = read_spreadsheet(content, source, wanted, reading.sheet)
    else:
        with files.as_text(content, source, reading.encoding) as stream:
            start = stream.tell()
            weka = is_arff(stream.read(_PREAMBLE))
            stream.seek(start)
            table = read_arff(stream.read(), source) if weka else read_delimited(stream, source, wanted)
    return replace(table, decimal_sign=reading.decimal_sign)


def read_inline(text: str, source: Place, wanted: Iterable[str], reading: Reading) -> Table:
    lines = (line + "\n" for line in text.split("\n"))
    table = read_arff(text, source) if is_arff(text[:_PREAMBLE]) else read_delimited(lines, source, Labels(wanted))
    return replace(table, decimal_sign=reading.decimal_sign)
