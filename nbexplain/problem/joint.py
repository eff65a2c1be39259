"""Columns that are modelled together: one table of their combinations, or one multivariate normal."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import product
from math import prod
from typing import TypeAlias

import numpy as np
from sympy import Rational

from nbexplain.base import limits
from nbexplain.base.errors import Note, fault, listing, require
from nbexplain.base.toml_file import as_key
from nbexplain.problem.counts import Comoments, exact_array
from nbexplain.problem.features import TEXT_KINDS, Feature
from nbexplain.problem.kinds import describe
from nbexplain.problem.observations import Categories, observe
from nbexplain.problem.schema import LabelText
from nbexplain.tables.labels import Labels
from nbexplain.tables.numbers import Numbers, read_numbers
from nbexplain.tables.table import Table

Members: TypeAlias = dict[str, Feature]  # by column, each with its kind


@dataclass(frozen=True)
class Vectors:
    columns: list[Numbers]
    known: np.ndarray  # the rows that have every column

    def __getitem__(self, row: int) -> tuple[Rational, ...] | None:
        return tuple(column[row] for column in self.columns) if self.known[row] else None


def combination(values: Collection[str]) -> str:
    return ", ".join(values)


def members_of(
    table: Table, name: str, described: Mapping[str, Feature], missing: Collection[str], notes: list[Note]
) -> Members:
    feature, members = described[name], {}
    for column in map(table.column, feature.joint or ()):
        stated = described.get(column.name, Feature())
        members[column.name] = describe(table, column, stated.but(kind=stated.kind or feature.kind), missing, notes)
    require(len(members) == len(feature.joint or ()), table.source, "joint_twice", columns=listing(members))
    kinds = {member.kind for member in members.values()}
    if len(kinds) > 1 or not kinds.isdisjoint(TEXT_KINDS):
        told = listing(f"{column} ({member.kind})" for column, member in members.items())
        raise fault(table.source, "joint_kinds", name=as_key(name), kinds=told)
    if kinds == {"gaussian"}:
        return members
    return {column: _with_values(table, column, member, missing) for column, member in members.items()}


def _with_values(table: Table, column: str, member: Feature, missing: Collection[str]) -> Feature:
    seen = observe(table, column, member, missing)
    assert isinstance(seen, Categories)
    return member if member.bins else member.but(values=list(map(LabelText, seen.values)))


def observe_together(table: Table, members: Members, missing: Collection[str]) -> Categories | Vectors:
    """A row that lacks one of the columns has no value for any."""
    if all(member.kind == "gaussian" for member in members.values()):
        numbers = [read_numbers(table, table.column(column), missing) for column in members]
        return Vectors(numbers, np.all([column.known for column in numbers], axis=0))
    each = [member.declared_values() for member in members.values()]
    limits.within(limits.COMBINATIONS, prod(map(len, each)), "joint_values", table.source, columns=listing(members))
    values = Labels(map(combination, product(*each)), case_sensitive=True)
    require(len(values) == prod(map(len, each)), table.source, "joint_commas", columns=listing(members))
    codes, known = np.zeros(len(table), np.int64), np.ones(len(table), bool)
    for (column, member), own in zip(members.items(), each, strict=True):
        seen = observe(table, column, member, missing)
        assert isinstance(seen, Categories)
        codes, known = codes * len(own) + seen.codes, known & (seen.codes >= 0)
    return Categories(values, np.where(known, codes, -1))


def comoments(seen: Vectors, members: Members, classes: Categories, weights: Numbers | None) -> Comoments:
    amounts = np.ones(len(seen.known), object) if weights is None else weights.units.astype(object)
    unit = 1 if weights is None else weights.denominator
    scaled = np.array([column.units.astype(object) for column in seen.columns])
    scales = np.array([Rational(1, column.denominator) for column in seen.columns])
    totals, sums, products = [], [], []
    for position in range(len(classes.values)):
        rows = seen.known & (classes.codes == position)
        weighted = scaled[:, rows] * amounts[rows]
        totals.append(Rational(amounts[rows].sum(), unit))
        sums.append(weighted.sum(axis=1) * scales / unit)
        products.append(weighted.dot(scaled[:, rows].T) * np.outer(scales, scales) / unit)
    return Comoments(members, exact_array(totals), np.array(sums), np.array(products))
