"""Notes on columns that may not be what their user thinks."""

import re
from collections import defaultdict
from itertools import islice, pairwise

from nbexplain.errors import Note, listing
from nbexplain.tables.frames import ArrayColumn
from nbexplain.tables.labels import Labels, fold, tidy, unaccented
from nbexplain.tables.numbers import is_number
from nbexplain.tables.table import Column

_DATE = re.compile(r"(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/. ](\d\d?|[^\W\d]{3,10})[-/. ]\d\d(\d\d)?)([ T]\d\d?:.*)?")
_ID_NAME = re.compile(r"(.*[ _])?id([ _].*)?|#|n[º°]|index|índice")


def suspicion(column: Column) -> Note | None:
    """A note if the column looks like an id or a date, which make poor features."""
    if isinstance(column, ArrayColumn):
        cells, rows = [column.cell(row) for row in range(min(len(column.array), 50))], len(column.array)
        distinct = len(set(cells)) == len(cells)
    else:
        cells, rows = [cell.strip() for cell in column.cells[:50] if cell.strip()], len(column.codes)
        distinct = len(column.cells) == rows
    if cells and all(map(_DATE.fullmatch, cells)):
        return Note("looks_like_date", feature=column.name)
    counts_up = all(cell.isdecimal() and len(cell) < 20 for cell in cells) and all(
        int(b) - int(a) == 1 for a, b in pairwise(cells)
    )
    plain = rows >= 10 and (counts_up or not any(map(is_number, cells)))
    if distinct and (plain or _ID_NAME.fullmatch(fold(column.name))):
        return Note("looks_like_id", feature=column.name)
    return None


def spelling_notes(feature: str, values: Labels) -> list[Note]:
    """On the labels that were merged, and on those that were not but look like one."""
    notes = []
    pairs = dict.fromkeys(f"{tidy(other)} → {first}" for other, first in values.merged.items() if tidy(other) != first)
    if pairs:
        notes.append(Note("merged", feature=feature, labels=listing(pairs)))
    elif values.merged:
        notes.append(Note("merged_spacing", feature=feature, labels=listing(dict.fromkeys(values.merged.values()))))
    alike: dict[str, dict[str, str]] = defaultdict(dict)
    for value in islice(values, 1000):
        alike[unaccented(value).rstrip(".,;:").replace(" ", "")].setdefault(fold(value), value)
    if twins := [" / ".join(group.values()) for group in alike.values() if len(group) > 1]:
        notes.append(Note("looks_alike", feature=feature, labels=listing(twins)))
    return notes
