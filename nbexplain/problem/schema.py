"""Checking one table of a TOML file against a msgspec Struct, with errors that a lecturer can act on."""

import re
from collections.abc import Mapping
from functools import cache
from typing import Any, Literal, TypeVar, get_args, get_origin

import msgspec
from sympy import Rational

from nbexplain.errors import InputError, clipped, listing, unknown
from nbexplain.exact.closed import rational
from nbexplain.exact.expr import Expr
from nbexplain.exact.numerals import read_number
from nbexplain.tables.labels import fold, label_of

Section = TypeVar("Section", bound=msgspec.Struct)

_TYPE_NAMES = {
    "object": "a table",
    "array": "a list in [ ]",
    "str": "text in quotes",
    "bool": "true or false",
    "int": "a whole number",
    "decimal": "a decimal",
    "decimal.Decimal": "a decimal",
    "float": "a decimal",
}


_ADVICE = {
    ("target", "data", "table", "evidence"): "That key belongs at the top of the file, above the first [heading].",
    ("alpha", "m", "preset", "smooth_prior", "variance_floor", "unseen"): "That key belongs under [conventions].",
    ("smoothing", "laplace", "suavizado"): "For Laplace smoothing, write alpha = 1 under [conventions].",
}


class Text(str):
    """A label, which may have been typed as a TOML number, date or boolean."""


def section(kind: type[Section], data: object, place: str) -> Section:
    fields = _fields(kind)
    values = {}
    for key, value in table_of(data, place).items():
        name = fold(key)
        if name not in fields:
            raise InputError(f"{place}: {unknown('key', key, fields)}{misplaced(key)}")
        if name in values:
            raise InputError(f'{place}: "{name}" is set twice. Remove one of them.')
        values[name] = convert(value, fields[name], f"{place}, {key}")
    return kind(**values)


def misplaced(key: str) -> str:
    """A sentence on where a key belongs, if it is one that people put in the wrong place or name otherwise."""
    return next((f" {advice}" for keys, advice in _ADVICE.items() if fold(key) in keys), "")


def table_of(data: object, place: str) -> dict[str, Any]:
    if not isinstance(data, Mapping):
        raise InputError(f"{place}: this must be a table, with lines like name = value.")
    return {label_of(key): value for key, value in data.items()}


def convert(value: object, kind: Any, place: str) -> Any:
    if choices := _choices(kind):
        require(not isinstance(value, list | dict), place, f"one word is needed here: {listing(choices)}.")
        for choice in choices:
            if fold(label_of(value)) == fold(str(choice)):
                return choice
        raise InputError(f"{place}: {unknown('choice', label_of(value), (str(choice).lower() for choice in choices))}")
    try:
        return msgspec.convert(value, kind, dec_hook=_decode, strict=False)
    except msgspec.ValidationError as error:
        cause = re.sub(r"`([\w.]+)(?: \| null)?`", lambda name: _TYPE_NAMES.get(name[1], name[0]), str(error))
        raise InputError(f"{place}: {cause.partition(' - at ')[0]}.") from None


def stated_number(value: object, place: str) -> Expr:
    return convert(value, Expr, place)


def require(condition: object, place: str, rule: str) -> None:
    if not condition:
        raise InputError(f"{place}: {rule}")


@cache
def _fields(kind: type[msgspec.Struct]) -> dict[str, Any]:
    return {field.name: field.type for field in msgspec.structs.fields(kind)}


def _choices(kind: Any) -> tuple[Any, ...]:
    literal = next((part for part in (kind, *get_args(kind)) if get_origin(part) is Literal), None)
    return get_args(literal) if get_origin(kind) is not list else ()


def _decode(kind: type, value: object) -> object:
    if isinstance(value, list | tuple | dict):
        raise ValueError(f"one value is needed here, not several ({clipped(listing(value))})")
    text = str(value).lower() if isinstance(value, bool) else label_of(value)
    if kind is Text:
        return Text(text)
    return rational(read_number(text)) if kind is Rational else read_number(text)
