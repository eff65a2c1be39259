"""The [unknowns] table, and the formulas in them that a problem may state where it would state a number."""

import keyword
import re
from collections.abc import Mapping, Sequence
from math import ceil, floor
from typing import Any

import msgspec
from sympy import Rational

from nbexplain.answers.grammar import ChainMember, TypedNumber, is_divisor
from nbexplain.base import limits
from nbexplain.base.errors import Place, input_error, join_names, require, truncate
from nbexplain.base.toml_file import toml_key
from nbexplain.exact.expr import Call, Expr, Number, Pi, Power, Product, Unknown, is_symbolic, operands
from nbexplain.exact.unknown import declare_unknown, substitute
from nbexplain.problem.schema import read_section, table_of
from nbexplain.tables.cells import is_number
from nbexplain.tables.labels import tidy

_NAME = re.compile(r"[A-Za-z][A-Za-z0-9]{0,11}|[α-εζ-ξρστχψω][0-9]{0,2}")
_EXPONENT_LETTER = re.compile(r"(?<=[0-9])[eE](?=-?[0-9])")  # the e of 1e-3
_LARGEST_POWER = 100


class _UnknownRange(msgspec.Struct, frozen=True):
    """One entry of the [unknowns] table."""

    low: Rational | None = msgspec.field(default=None, name="from")
    to: Rational | None = None
    whole: bool = False


def read_unknowns(data: Mapping[str, Any], source: Place) -> tuple[Unknown, ...]:
    if not data:
        return ()
    from nbexplain.answers.formulas import FUNCTIONS, names_of

    tables = table_of(data, (source, "unknowns"))
    limits.enforce(limits.UNKNOWNS, len(tables), "unknowns", source)
    unknowns, taken = [], set(FUNCTIONS)
    for typed, table in tables.items():
        name, place = tidy(typed), (source, f"[unknowns.{toml_key(typed)}]")
        name = "λ" if name == "lambda" else name  # which no sympy expression could spell
        require(_NAME.fullmatch(name) and not keyword.iskeyword(name), place, "unknown_name")
        require(taken.isdisjoint(names_of(name)), place, "unknown_taken", name=name)
        taken |= names_of(name)
        stated = read_section(_UnknownRange, table, place)
        low, high = stated.low, stated.to
        if stated.whole:
            low = None if low is None else Rational(ceil(low))
            high = None if high is None else Rational(floor(high))
        require(low is None or high is None or low < high, place, "unknown_range")
        unknowns.append(declare_unknown(name, low, high, whole=stated.whole))
    return tuple(unknowns)


def with_formulas(value: Any, unknowns: Sequence[Unknown], place: Place) -> Any:
    """Some TOML, with each text that is a formula in the unknowns read as one."""
    if not unknowns:
        return value
    if isinstance(value, Mapping):
        return {key: with_formulas(inner, unknowns, (place, str(key))) for key, inner in value.items()}
    return (isinstance(value, str) and stated_formula(value, unknowns, place)) or value


def stated_formula(text: str, unknowns: Sequence[Unknown], place: Place) -> Expr | None:
    """A text as a formula in the unknowns. None if it has no letter, and so is left to be read as a number."""
    if not unknowns or is_number(text) or not re.search(r"[^\W\d_]", _EXPONENT_LETTER.sub("", text)):
        return None
    from nbexplain.answers.formulas import formula_readings

    readings = list(formula_readings(text, unknowns)) if "=" not in text else []
    if not readings or not is_symbolic(readings[0][0].expr) or not _is_cheap(readings[0][0].expr):
        names = join_names(declared.letter for declared in unknowns)
        raise input_error(place, "formula_unreadable", text=truncate(text), unknowns=names)
    require(len(readings) == 1, place, "formula_ambiguous", text=truncate(text))
    return _as_formula(readings[0][0])


def _as_formula(member: ChainMember) -> Expr:
    """A parsed formula with its typed numbers as exact values, and its divisions as fractions."""
    values = {literal: Number(literal.units * Rational(10) ** literal.exponent) for literal in member.literals}
    return _with_quotients(substitute(member.expr, values))


def _with_quotients(expr: Expr) -> Expr:
    """Turn each a·(1/b), as the grammar reads a division, back into a/b."""
    if isinstance(expr, Unknown):
        return expr
    expr = substitute(expr, {part: _with_quotients(part) for part in operands(expr)})
    if not isinstance(expr, Product):
        return expr
    factors: list[Expr] = []
    for factor in expr.factors:
        if factors and is_divisor(factor):
            factors[-1] /= operands(factor)[1]
        else:
            factors.append(factor)
    return Product(tuple(factors)) if len(factors) > 1 else factors[0]


def _is_cheap(expr: Expr, *, in_power: bool = False) -> bool:
    """Whether a formula has only arithmetic and single whole powers, which are always quick to work out."""
    if isinstance(expr, Call | Pi):
        return False
    if isinstance(expr, TypedNumber):
        return abs(expr.exponent) <= limits.EXPONENT
    if isinstance(expr, Power):
        exponent = expr.exponent
        is_small = isinstance(exponent, TypedNumber) and not exponent.exponent and abs(exponent.units) <= _LARGEST_POWER
        if in_power or not (is_small or (is_symbolic(exponent) and not is_symbolic(expr.base))):
            return False
        in_power = True
    return all(_is_cheap(part, in_power=in_power) for part in operands(expr))
