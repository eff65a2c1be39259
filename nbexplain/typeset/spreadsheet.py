"""CSV files that a spreadsheet opens as they are meant, whatever users typed."""

import csv
import io
import re
from collections.abc import Iterable

_NUMBER = re.compile(r"-[0-9]+(\.[0-9]+)?")


def as_csv(rows: Iterable[Iterable[str]], separator: str = ",", *, numbers: bool = False) -> str:
    """With the byte order mark by which Excel knows UTF-8. `numbers` leaves a class such as -1 as it is."""
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(
        [_inert(cell, numbers) for cell in row] for row in rows
    )
    return "\ufeff" + text.getvalue()


def _inert(cell: str, numbers: bool) -> str:
    """An apostrophe stops a spreadsheet from running a cell as a formula."""
    runs = cell.lstrip().startswith(("=", "+", "-", "@")) and not (numbers and _NUMBER.fullmatch(cell))
    return "'" + cell if runs else cell
