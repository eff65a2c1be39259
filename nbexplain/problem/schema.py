"""Checking one table of a TOML file against a msgspec Struct, with errors that a lecturer can act on."""

from collections.abc import Mapping
from functools import cache
from os import PathLike, fspath
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin

import msgspec
from sympy import Rational

from nbexplain.base.errors import (
    InputError,
    Phrase,
    Place,
    error_from_phrase,
    input_error,
    join_names,
    require,
    truncate,
    unknown_name_error,
)
from nbexplain.base.words import entries
from nbexplain.exact.closed import rational
from nbexplain.exact.expr import Expr
from nbexplain.exact.numerals import read_number
from nbexplain.tables.labels import fold, label_of

Section = TypeVar("Section", bound=msgspec.Struct)

_TYPE_NAMES = {dict: "table", list: "list", str: "text", bool: "truth", int: "whole"}
# Keys that people put in the wrong place or name otherwise, and the phrase under [advice] for each.
_ADVICE = {
    ("target", "data", "table", "evidence", "ask", "evaluate", "title", "language"): "at_the_top",
    ("alpha", "m", "preset", "smooth_prior", "variance_floor", "unseen"): "under_conventions",
    ("item", "problem", "problems"): "several_problems",
}


class LabelText(str):
    """A label, which may have been typed as a TOML number, date or boolean."""


def read_section(struct: type[Section], data: object, place: Place) -> Section:
    """A TOML table as a Struct. Keys may have any letter case, and an unknown or repeated one is an error."""
    fields = _fields(struct)
    values = {}
    for key, value in table_of(data, place).items():
        name = fold(key)
        if name not in fields:
            raise unknown_name_error(place, "key", key, fields, advice_on_key(key))
        require(name not in values, place, "set_twice", key=name)
        values[name] = convert(value, fields[name].type, (place, key))
    return struct(**{fields[name].name: value for name, value in values.items()})


def advice_on_key(key: str) -> Phrase | None:
    """What to write instead of an unknown key, if it is a common slip."""
    if fold(key) in entries("smoothing_keys"):
        return Phrase("advice.laplace")
    return next((Phrase(f"advice.{advice}") for keys, advice in _ADVICE.items() if fold(key) in keys), None)


def table_of(data: object, place: Place) -> dict[str, Any]:
    """A TOML table or a caller's mapping, with its keys as text."""
    if not isinstance(data, Mapping):
        raise input_error(place, "not_a_table")
    return {label_of(key): value for key, value in data.items()}


def convert(value: object, wanted: Any, place: Place) -> Any:
    """A value as the type that is `wanted`, read leniently: "1/2" is a Rational, and "a" a list of one label."""
    if value is None and NoneType in get_args(wanted):
        return None
    if get_origin(wanted) in (Union, UnionType):
        wanted = get_args(wanted)[0]
    if wanted is Any:
        return value
    if isinstance(value, PathLike):
        value = fspath(value)
    if get_origin(wanted) is Literal:
        return _choice(value, get_args(wanted), place)
    if get_origin(wanted) is list:
        values = [value] if isinstance(value, str) else value  # one alone needs no brackets
        if isinstance(values, list | tuple | set | frozenset):
            return [convert(part, get_args(wanted)[0], place) for part in values]
    if wanted in (LabelText, Expr, Rational):
        return _label_or_number(value, wanted, place)
    try:
        return msgspec.convert(value, wanted, strict=False)
    except msgspec.ValidationError:
        given = _type_name(type(value)) if type(value) in (dict, list) else truncate(label_of(value))
        raise input_error(place, "wrong_type", wanted=_type_name(get_origin(wanted) or wanted), given=given) from None


def _type_name(kind: type) -> Phrase:
    return Phrase(f"type.{_TYPE_NAMES[kind]}")


def stated_number(value: object, place: Place) -> Expr:
    return convert(value, Expr, place)


@cache
def _fields(struct: type[msgspec.Struct]) -> dict[str, msgspec.structs.FieldInfo]:
    return {field.encode_name: field for field in msgspec.structs.fields(struct)}


def _choice(value: object, choices: tuple[Any, ...], place: Place) -> Any:
    require(not isinstance(value, list | dict), place, "one_word", choices=join_names(choices))
    for choice in choices:
        if fold(label_of(value)) == fold(str(choice)):
            return choice
    raise unknown_name_error(place, "choice", label_of(value), (str(choice).lower() for choice in choices))


def _label_or_number(value: object, wanted: type, place: Place) -> object:
    if isinstance(value, list | tuple | dict):
        raise input_error(place, "one_value", values=truncate(join_names(value)))
    if isinstance(value, wanted):
        return value
    require(not isinstance(value, Expr), place, "unknown_here")
    text = str(value).lower() if isinstance(value, bool) else label_of(value)
    if wanted is LabelText:
        return LabelText(text)
    try:
        number = read_number(text)
    except InputError as error:
        assert error.cause
        raise error_from_phrase(place, error.cause) from None
    return rational(number) if wanted is Rational else number
