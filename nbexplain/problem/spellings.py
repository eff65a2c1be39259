"""Labels that are spelled nearly alike: which are one label, and which are too close to count apart unasked."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import NamedTuple

from nbexplain.base.errors import Note, Place, input_error, join_names, truncate
from nbexplain.base.toml_file import toml_key, toml_string
from nbexplain.tables.cells import is_number, normalize_decimal, read_amount, unit_key
from nbexplain.tables.labels import Labels, label_key, tidy
from nbexplain.tables.table import Column, Table

_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_ACCENTS = re.compile("[\u0300-\u036f]")


def without_stop(label: str) -> str:
    """The label less a final full stop, unless it is a row of stops."""
    label = tidy(label)
    return label[:-1].rstrip() if label.endswith(".") and label[-2:-1] not in ("", ".") else label


def find_label(label: str, values: Labels) -> str | None:
    """The value that a label means: itself, itself with or without a final stop, or the same number."""
    spellings = [label] if values.case_sensitive else [label, without_stop(label), f"{tidy(label)}."]
    for candidate in spellings:
        if (value := values.find(candidate)) is not None:
            return value
    if (amount := read_amount(label)) is None:
        return None
    same_number = _index(values, len(values)).by_number.get(normalize_decimal(amount.number), [])
    equal = [value for value, unit in same_number if not amount.unit or unit_key(amount.unit) == unit_key(unit)]
    return equal[0] if len(equal) == 1 else None


def case_is_the_only_difference(cells: Collection[str]) -> bool:
    """Whether there are several labels, which would be one without their letter case: AA, Aa and aa."""
    labels = map(without_stop, cells)
    first = next(labels, "")
    are_alike = all(label_key(label) == label_key(first) for label in labels)
    return are_alike and len(set(map(without_stop, cells))) > 1


def check_look_alikes(table: Table, column: Column, values: Labels) -> None:
    """Refuse two of a column's values that differ only by accents, spaces or punctuation."""
    earlier: dict[str, str] = {}
    by_ascii: dict[str, str] = {}
    for value in values:
        other = earlier.setdefault(_skeleton(value, values), value)
        if other == value and not value.isascii():
            twin = by_ascii.setdefault(_NOT_ASCII.sub("?", value), value)
            other = twin if _lost_a_letter(twin, value) else value
        if other != value:
            code = next(code for code, cell in enumerate(column.cells) if find_label(cell, values) == value)
            both = f"{toml_string(truncate(other))}, {toml_string(truncate(value))}"
            raise table.fault(
                column, code, "cell_look_alike", other=truncate(other), both=both, key=toml_key(column.name)
            )


def _lost_a_letter(first: str, second: str) -> bool:
    """Whether one word has a sign where the other has a letter, as another encoding makes "Espa–a" of "España"."""
    has_letters = any(character.isascii() and character.isalpha() for character in first)
    return has_letters and any(a.isalpha() != b.isalpha() for a, b in zip(first, second, strict=True))


def check_not_misspelt(label: str, values: Labels, place: Place) -> None:
    """Refuse a label that is none of the values and nearly one, which would otherwise count as a new value."""
    if value := _index(values, len(values)).by_skeleton.get(_skeleton(label, values)):
        raise input_error(place, "label_look_alike", typed=truncate(label), value=truncate(value))


class _SpellingIndex(NamedTuple):
    """Some values, by the two things that another spelling of one would keep."""

    by_skeleton: dict[str, str]
    by_number: dict[str, list[tuple[str, str]]]  # the values that are this number, each with its unit


@lru_cache(maxsize=64)
def _index(values: Labels, size: int) -> _SpellingIndex:
    """The values, for looking up many labels among them. `size` renews the index when a value has been added."""
    by_number = defaultdict(list)
    for value in values:
        if amount := read_amount(value):
            by_number[normalize_decimal(amount.number)].append((value, amount.unit))
    return _SpellingIndex({_skeleton(value, values): value for value in values}, by_number)


def _skeleton(label: str, values: Labels) -> str:
    """The label without its accents, spaces, surrounding quotes and final punctuation."""
    if not label.isascii():
        from ftfy import fix_encoding

        label = _ACCENTS.sub("", unicodedata.normalize("NFD", fix_encoding(label)))
    elif label.isalnum() or is_number(label):
        return values.key(label)
    return values.key(label.rstrip(".,;:").strip('"').replace(" ", "") or label)


def merge_notes(feature: str, values: Labels) -> Iterable[Note]:
    """A note on the spellings that were taken for one label."""
    pairs = dict.fromkeys(f"{tidy(other)} → {first}" for other, first in values.merged.items() if tidy(other) != first)
    if pairs:
        yield Note("merged", feature=feature, labels=join_names(pairs))
    elif values.merged:
        yield Note("merged_spacing", feature=feature, labels=join_names(dict.fromkeys(values.merged.values())))
