"""A table whose class column is not known yet. The library finds a header by a name in it, so one is found here."""

from pathlib import Path

from nbexplain.base.errors import InputError, fault
from nbexplain.tables.any_header import a_heading_in, a_heading_of
from nbexplain.tables.read import ReadOptions, read_inline, read_table
from nbexplain.tables.table import Table

_NO_NAME = "\N{OBJECT REPLACEMENT CHARACTER}"


def read_file(path: Path, reading: ReadOptions) -> Table:
    try:
        return read_table(path, [_NO_NAME], reading)  # ARFF needs no name, and any other file gets its checks
    except InputError as error:
        if error.key != "unknown":
            raise
    if (heading := a_heading_of(path, reading)) is None:
        raise fault(str(path), "app_no_table")
    return read_table(path, [heading], reading)


def read_text(text: str, reading: ReadOptions) -> Table:
    return read_inline(text, "table", [a_heading_in(text) or _NO_NAME], reading)
