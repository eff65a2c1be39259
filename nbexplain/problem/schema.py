"""Checking one table of a TOML file against a msgspec Struct, with errors that a lecturer can act on."""

from collections.abc import Mapping
from functools import cache
from os import PathLike, fspath
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin

import msgspec
from sympy import Rational

from nbexplain.base.errors import InputError, Phrase, Place, clipped, fault, listing, placed, require, unknown_name
from nbexplain.exact.closed import rational
from nbexplain.exact.expr import Expr
from nbexplain.exact.numerals import read_number
from nbexplain.tables.labels import fold, label_of

Section = TypeVar("Section", bound=msgspec.Struct)

_TYPE_NAMES = {dict: "table", list: "list", str: "text", bool: "truth", int: "whole"}
_ADVICE = {
    ("target", "data", "table", "evidence", "ask", "evaluate", "title", "language"): "at_the_top",
    ("alpha", "m", "preset", "smooth_prior", "variance_floor", "unseen"): "under_conventions",
    ("smoothing", "laplace", "suavizado"): "laplace",
    ("item", "problem", "problems"): "several_problems",
}


class LabelText(str):
    """A label, which may have been typed as a TOML number, date or boolean."""


def section(kind: type[Section], data: object, place: Place) -> Section:
    fields = _fields(kind)
    values = {}
    for key, value in table_of(data, place).items():
        name = fold(key)
        if name not in fields:
            raise unknown_name(place, "key", key, fields, misplaced(key))
        require(name not in values, place, "set_twice", key=name)
        values[name] = convert(value, fields[name].type, (place, key))
    return kind(**{fields[name].name: value for name, value in values.items()})


def misplaced(key: str) -> Phrase | None:
    """Where a key belongs, if it is one that people put in the wrong place or name otherwise."""
    return next((Phrase(f"advice.{advice}") for keys, advice in _ADVICE.items() if fold(key) in keys), None)


def table_of(data: object, place: Place) -> dict[str, Any]:
    if not isinstance(data, Mapping):
        raise fault(place, "not_a_table")
    return {label_of(key): value for key, value in data.items()}


def convert(value: object, kind: Any, place: Place) -> Any:
    if value is None and NoneType in get_args(kind):
        return None
    if get_origin(kind) in (Union, UnionType):
        kind = get_args(kind)[0]
    if kind is Any:
        return value
    if isinstance(value, PathLike):
        value = fspath(value)
    if get_origin(kind) is Literal:
        return _choice(value, get_args(kind), place)
    if get_origin(kind) is list:
        values = [value] if isinstance(value, str) else value  # one alone needs no brackets
        if isinstance(values, list | tuple | set | frozenset):
            return [convert(part, get_args(kind)[0], place) for part in values]
    if kind in (LabelText, Expr, Rational):
        return _label_or_number(value, kind, place)
    try:
        return msgspec.convert(value, kind, strict=False)
    except msgspec.ValidationError:
        given = _type_name(type(value)) if type(value) in (dict, list) else clipped(label_of(value))
        raise fault(place, "wrong_type", wanted=_type_name(get_origin(kind) or kind), given=given) from None


def _type_name(kind: type) -> Phrase:
    return Phrase(f"type.{_TYPE_NAMES[kind]}")


def stated_number(value: object, place: Place) -> Expr:
    return convert(value, Expr, place)


@cache
def _fields(kind: type[msgspec.Struct]) -> dict[str, msgspec.structs.FieldInfo]:
    return {field.encode_name: field for field in msgspec.structs.fields(kind)}


def _choice(value: object, choices: tuple[Any, ...], place: Place) -> Any:
    require(not isinstance(value, list | dict), place, "one_word", choices=listing(choices))
    for choice in choices:
        if fold(label_of(value)) == fold(str(choice)):
            return choice
    raise unknown_name(place, "choice", label_of(value), (str(choice).lower() for choice in choices))


def _label_or_number(value: object, kind: type, place: Place) -> object:
    if isinstance(value, list | tuple | dict):
        raise fault(place, "one_value", values=clipped(listing(value)))
    if isinstance(value, kind):
        return value
    require(not isinstance(value, Expr), place, "unknown_here")
    text = str(value).lower() if isinstance(value, bool) else label_of(value)
    if kind is LabelText:
        return LabelText(text)
    try:
        number = read_number(text)
    except InputError as error:
        assert error.cause
        raise placed(place, error.cause) from None
    return rational(number) if kind is Rational else number
