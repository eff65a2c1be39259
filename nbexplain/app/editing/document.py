"""New content written over a problem file, so that what has not changed keeps its comments and layout."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from itertools import takewhile
from typing import Any

import tomli_w
import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import AoT, InlineTable, Item, KeyType, SingleKey

_ORDERED = ("classes", "parts", "loss")  # tables whose order shows in the solution
_OF_TABLES = (*_ORDERED, "features")  # whose entries each get a [heading]
_OPENING_COMMENTS = re.compile(r"(?:#.*\n)*")
_NOT_LITERAL = re.compile(r"'''|'$|[\x00-\x08\x0b-\x1f\x7f]")
_CONTROL = re.compile(r"[\x08\x0c]")  # their short escapes, \b and \f, are refused as TeX that was misquoted


def rewritten(text: str, content: dict[str, Any]) -> str:
    """tomlkit cannot make every change to every layout, so the result is read back, and else written afresh."""
    opening = _OPENING_COMMENTS.match(text)
    comments = opening[0] if opening else ""
    for start in (text, comments):
        with suppress(TOMLKitError, ValueError, LookupError):
            document = tomlkit.parse(start)
            _update(document, _read(start), content, headed=True)
            found = _read(written := tomlkit.dumps(document))
            if found == content and list(_orders(found)) == list(_orders(content)):
                return written
    return comments + tomli_w.dumps(content, multiline_strings=True)


def _read(text: str) -> dict[str, Any]:
    return tomllib.loads(text, parse_float=Decimal)


def _update(table: Any, old: dict[str, Any], new: dict[str, Any], *, headed: bool, ordered: bool = False) -> None:
    """`headed` says that a new table in this one gets a [heading]."""
    kept = [key for key in old if key in new]
    if ordered:  # a key can only be added at the end, so those after a renamed one are written again
        kept = list(takewhile(old.__contains__, new))
    for key in [key for key in reversed(old) if key not in kept]:  # tomlkit may lose its place in the other order
        del table[key]
    for key, value in new.items():
        if key not in kept:
            table[_key(key)] = _item(key, value, headed=headed and not isinstance(table, InlineTable))
        elif isinstance(value, dict) and isinstance(old[key], dict):
            _update(table[key], old[key], value, headed=key in _OF_TABLES, ordered=True)
        elif isinstance(table[key], AoT) and value and all(isinstance(item, dict) for item in value):
            _update_items(table[key], old[key], value)
        elif repr(value) != repr(old[key]):  # 0.50 is not 0.5 to a reader
            table[key] = _item(key, value, headed=False)


def _update_items(items: AoT, old: list[dict[str, Any]], new: list[dict[str, Any]]) -> None:
    old = old.copy()
    while len(old) > len(new):
        gone = next((at for at, item in enumerate(new) if item != old[at]), len(new))
        del items[gone], old[gone]
    for at, item in enumerate(new):
        if at < len(old):
            _update(items[at], old[at], item, headed=True)
        else:
            items.append(_table(item, headed=True))


def _item(key: str, value: Any, *, headed: bool) -> Item:
    if isinstance(value, dict):
        if headed:
            return _table(value, headed=key in _OF_TABLES)
        inline = tomlkit.inline_table()
        for name, inner in value.items():
            inline[_key(name)] = _item(name, inner, headed=False)
        return inline
    if isinstance(value, list):
        if key == "items" and headed and value:
            return AoT([_table(item, headed=True) for item in value])
        return tomlkit.item([_item("", inner, headed=False) for inner in value])
    if isinstance(value, Decimal):
        return tomlkit.value(str(value))
    if isinstance(value, str) and re.search(r"[\n\\]", value) and not _NOT_LITERAL.search(value):
        return tomlkit.value(f"'''\n{value}'''" if "\n" in value or "'" in value else f"'{value}'")
    if isinstance(value, str) and _CONTROL.search(value):
        return tomlkit.value(_by_codes(value))
    return tomlkit.item(value)


def _key(name: str) -> Any:
    return SingleKey(name, KeyType.Basic, original=_by_codes(name)) if _CONTROL.search(name) else name


def _by_codes(text: str) -> str:
    return '"' + re.sub(r'["\\\x00-\x1f\x7f]', lambda found: f"\\u{ord(found[0]):04x}", text) + '"'


def _table(content: dict[str, Any], *, headed: bool) -> Any:
    only_tables = headed and bool(content) and all(isinstance(value, dict) for value in content.values())
    table = tomlkit.table(is_super_table=only_tables)
    _update(table, {}, content, headed=headed)
    return table


def _orders(value: Any) -> Iterator[list[str]]:
    if isinstance(value, list):
        for item in value:
            yield from _orders(item)
    elif isinstance(value, dict):
        for key in sorted(value):
            if key in _ORDERED and isinstance(value[key], dict):
                yield list(value[key])
            yield from _orders(value[key])
