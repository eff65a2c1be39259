"""Notes on columns that may not be what their user thinks."""

import re
from collections import defaultdict
from itertools import islice, pairwise

from nbexplain.errors import Note, listing
from nbexplain.tables.frames import ArrayColumn
from nbexplain.tables.labels import Labels, fold, tidy, unaccented
from nbexplain.tables.numbers import UNKNOWN, UNKNOWN_NUMBER, is_number
from nbexplain.tables.table import Column

_DATE = re.compile(r"(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/. ](\d\d?|[^\W\d]{3,10})[-/. ]\d\d(\d\d)?)([ T]\d\d?:.*)?")
_ID_NAME = re.compile(r"(.*[ _])?id([ _].*)?|#|n[º°]|index|índice")
_CURRENCY = r"[A-Z]{0,2}[$¢£¥₠-₿]|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|MXN|ARS|BRL|CLP|COP|PEN|UYU|S/\.?|Bs\.?|Rs\.?"
_UNIT = r"(?!(?:st|nd|rd|th|º|ª)$)(?:[^\W\d]|[$¢£¥₠-₿°℃℉'\"′″])(?:[^\W\d]|[$€°/.²³]|(?<=m)[23]){0,11}"
_AMOUNT = re.compile(rf"[-+−(]?(?:({_CURRENCY}) ?)?[-+−]?([.,]?\d[\d.,' ]*?) ?({_UNIT})?\)?")
_MOST_UNITS = 3  # g, kg and t may share a column; more are likelier to be codes such as 12A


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


def amounts_note(column: Column) -> Note | None:
    """A note if a column of labels is mostly numbers with a currency or a unit."""
    cells = [tidy(cell) for cell in column.cells[:50] if fold(cell) not in UNKNOWN | UNKNOWN_NUMBER]
    found = [match for cell in cells if (match := _AMOUNT.fullmatch(cell)) and is_number(match[2])]
    marked = [match for match in found if match[1] or match[3]]
    units = dict.fromkeys(match[1] or match[3] for match in marked)
    if len({match[2] for match in found}) < 2 or 2 * len(found) <= len(cells) or not 0 < len(units) <= _MOST_UNITS:
        return None
    return Note("numbers_with_units", feature=column.name, cell=marked[0][0], units=listing(units))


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
        alike[unaccented(value).rstrip(".,;:").strip('"').replace(" ", "")].setdefault(fold(value), value)
    if twins := [" / ".join(group.values()) for group in alike.values() if len(group) > 1]:
        notes.append(Note("looks_alike", feature=feature, labels=listing(twins)))
    return notes
