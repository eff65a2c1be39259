"""The [marking] tables of an assignment, its problems and their parts: what is asked, and what it is worth."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, TypeAlias, get_args

import msgspec
from sympy import Rational, S

from nbexplain.base.errors import Place, require, unknown_name
from nbexplain.base.phrases import flattened
from nbexplain.marking.mistakes import ARITHMETIC_SLIP, CATALOGUE, mistake_names
from nbexplain.problem.schema import convert, section, table_of
from nbexplain.solver.question_steps import MISTAKES
from nbexplain.solver.workbook import Askable, Workbook, WorkedPart, matching, no_such_step
from nbexplain.tables.labels import fold

Verdict: TypeAlias = Literal["blank", "unreadable", "correct", "carried", "close", "wrong", "open"]
VERDICTS: tuple[Verdict, ...] = get_args(Verdict)

_CREDIT: dict[str, Rational] = dict.fromkeys(VERDICTS, S.Zero) | {"correct": S.One, "carried": S.One, "close": S.Half}
_CREDIT[ARITHMETIC_SLIP] = S.Half
_MOST_DIGITS = 15


class _MarkingTable(msgspec.Struct, frozen=True):
    steps: list[str] = []
    points: dict[Any, Any] = {}
    credit: dict[Any, Any] = {}
    digits: int | None = None
    accept: list[str] | None = None
    columns: dict[Any, Any] = {}


@dataclass(frozen=True)
class Rules:
    """How the answers of one part are judged."""

    credit: dict[str, Rational]  # by verdict, and by mistake
    digits: int | None = None
    accept: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Scheme:
    """It goes by names and labels alone, so it serves every variant of an exam."""

    questions: dict[str, list[str]]  # by part's label: the names that a paper asks for, in order
    is_fixed: bool  # if not, whatever is answered counts
    points: dict[str, Rational]
    rules: dict[str, Rules]  # by part's label
    columns: dict[str, str]  # a heading in the responses, folded → a name
    skipped: frozenset[str] = frozenset()  # never put to this class; the rest keep their numbers and points

    @cached_property
    def numbers(self) -> dict[str, str]:
        """What a paper prints beside each question: 3, b.3 or 2.b.3, and 2.e where a part has only one."""
        return {
            name: label if label and len(names) == 1 else ".".join(filter(None, [label, str(position)]))
            for label, names in self.questions.items()
            for position, name in enumerate(names, 1)
        }

    @property
    def asked(self) -> list[str]:
        """What an answer sheet must have; empty if whatever is answered counts."""
        return [name for name in self.numbers if name not in self.skipped] if self.is_fixed else []

    def worth(self, name: str) -> Rational:
        return self.points.get(name, S.One) if name in self.numbers or not self.is_fixed else S.Zero

    @cached_property
    def subtotals(self) -> dict[str, list[str]]:
        """The names whose points add up under each problem's number and each part's label."""
        found: dict[str, list[str]] = defaultdict(list)
        for label, names in self.questions.items():
            counted = [name for name in names if name not in self.skipped]
            for group in dict.fromkeys([label.partition(".")[0], label]) if label and counted else ():
                found[group] += counted
        return dict(found)


@dataclass(frozen=True)
class _ScopedTable:
    """One [marking] table, and the parts that it speaks of."""

    place: Place
    table: _MarkingTable
    parts: list[WorkedPart]

    def matching(self, pattern: str) -> list[Askable]:
        return matching(self.parts, pattern, self.place)


def read_scheme(workbook: Workbook) -> Scheme:
    layers = _layers(workbook)
    questions = {part: [askable.name for askable in part.asked] for part in workbook.parts}
    chosen = {part for part in workbook.parts if part.stated}  # the lecturer has said what these ask
    for layer in (layer for layer in layers if layer.table.steps):
        found = [askable for pattern in layer.table.steps for askable in layer.matching(pattern)]
        for part in (part for part in layer.parts if not part.part.is_open):
            questions[part] = list(dict.fromkeys(askable.name for askable in found if askable.part is part))
            chosen.add(part)
    points = _own_points(layers, questions, chosen)
    totals = [([part], part.part.points) for part in workbook.parts]
    totals += [(worked.parts, worked.exercise.points) for worked in workbook.exercises]
    for parts, total in totals:
        if total is not None:
            points |= _shared(total, {name: points.get(name, S.One) for part in parts for name in questions[part]})
    return Scheme(
        {part.label: names for part, names in questions.items()},
        is_fixed=bool(chosen) or workbook.lone is None or any(total is not None for _, total in totals),
        points=points,
        rules={part.label: _rules(layer for layer in layers if part in layer.parts) for part in workbook.parts},
        columns=_columns(workbook, layers),
    )


def _layers(workbook: Workbook) -> list[_ScopedTable]:
    """From the outside in, so that each overrides those before it."""
    stated = [(workbook.assignment.source, workbook.assignment.marking, workbook.parts)]
    for worked in workbook.exercises:
        stated.append((worked.exercise.source, worked.exercise.marking, worked.parts))
        stated += [(part.part.source, part.part.marking, [part]) for part in worked.parts]
    return [
        _ScopedTable((source, "[marking]"), section(_MarkingTable, table, (source, "[marking]")), parts)
        for source, table, parts in stated
        if table
    ]


def _own_points(
    layers: list[_ScopedTable], questions: dict[WorkedPart, list[str]], chosen: set[WorkedPart]
) -> dict[str, Rational]:
    """A step that is given points is thereby asked, unless the lecturer has listed the steps without it."""
    points: dict[str, Rational] = {}
    for layer in layers:
        for pattern, value in flattened(layer.table.points):
            worth, found = convert(value, Rational, (layer.place, "points", pattern)), layer.matching(pattern)
            require(worth >= 0, layer.place, "negative", typed=f"points.{pattern}")
            points |= dict.fromkeys((askable.name for askable in found), worth)
            unasked = [askable for askable in found if askable.name not in questions[askable.part]]
            if len(unasked) == len(found) or len(layer.parts) == 1:
                added = [askable for askable in unasked if askable.part not in chosen]
                require(added or len(unasked) < len(found), layer.place, "points_unasked", name=found[0].name)
                for askable in added:
                    questions[askable.part].append(askable.name)
    return points


def _shared(total: Rational, own: dict[str, Rational]) -> dict[str, Rational]:
    """In proportion to each answer's own points."""
    added = sum(own.values())
    return {name: total * worth / added for name, worth in own.items()} if added else {}


def _rules(layers: Iterable[_ScopedTable]) -> Rules:
    credit, digits, accept = dict(_CREDIT), None, frozenset[str]()
    for layer in layers:
        place, table = layer.place, layer.table
        for verdict, value in table_of(table.credit, place).items():
            if fold(verdict) not in (known := [*VERDICTS, *mistake_names()]):
                raise unknown_name((place, "credit"), "mistake" if "-" in verdict else "verdict", verdict, known)
            credit[fold(verdict)] = share = convert(value, Rational, (place, "credit", verdict))
            require(0 <= share <= 1, place, "credit_range")
        require(table.digits is None or 1 <= table.digits <= _MOST_DIGITS, place, "marking_digits", most=_MOST_DIGITS)
        digits = table.digits or digits
        for name in table.accept or ():
            if fold(name) not in (acceptable := [*CATALOGUE, *MISTAKES]):
                raise unknown_name((place, "accept"), "mistake", name, acceptable)
        accept = accept if table.accept is None else frozenset(map(fold, table.accept))
    return Rules(credit, digits, accept)


def _columns(workbook: Workbook, layers: list[_ScopedTable]) -> dict[str, str]:
    columns = {}
    for layer in layers:
        for heading, step in flattened(layer.table.columns):
            labels = ("", layer.parts[0].label, str(layer.parts[0].number or ""))
            names = (".".join(filter(None, [label, str(step)])) for label in labels)
            if (found := next(filter(None, map(workbook.find, names)), None)) is None:
                raise no_such_step(layer.parts, str(step), (layer.place, "columns", heading))
            columns[fold(heading)] = found.name
    return columns
