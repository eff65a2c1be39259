"""The [marking] table: what is asked, and what it is worth."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias, get_args

import msgspec
from sympy import Rational, S

from nbexplain.errors import InputError, unknown
from nbexplain.exact.expr import Step
from nbexplain.marking.mistakes import CATALOGUE
from nbexplain.problem.schema import convert, require, section, table_of
from nbexplain.solver.sheet import Sheet
from nbexplain.tables.labels import fold

Verdict: TypeAlias = Literal["blank", "unreadable", "correct", "carried", "close", "wrong"]
VERDICTS: tuple[Verdict, ...] = get_args(Verdict)
CHOICES = ("prediction", "decision")  # the answers that are labels

_CREDIT: dict[str, Rational] = dict.fromkeys(VERDICTS, S.Zero) | {"correct": S.One, "carried": S.One, "close": S.Half}


class _MarkingTable(msgspec.Struct, frozen=True):
    steps: list[str] = []
    points: dict[Any, Any] = {}
    credit: dict[Any, Any] = {}
    digits: int | None = None
    accept: list[str] = []
    columns: dict[Any, Any] = {}


@dataclass(frozen=True)
class Scheme:
    asked: list[str]  # empty if whatever is answered counts
    points: dict[str, Rational]
    credit: dict[str, Rational]
    digits: int | None
    accept: frozenset[str]
    columns: dict[str, str]  # a heading in the responses, folded → a name

    def worth(self, name: str) -> Rational:
        return self.points.get(name, S.One) if name in self.asked or not self.asked else S.Zero


def choices_of(sheet: Sheet) -> list[str]:
    return [name for name, key in zip(CHOICES, (sheet.prediction, sheet.decision), strict=True) if key]


def answerable(sheet: Sheet, typed: str) -> str | None:
    """The name that an answer goes by: a step's own, prediction or decision."""
    if fold(typed) in choices_of(sheet):
        return fold(typed)
    step = sheet.find(typed)
    return step.name if step else None


def no_such_step(sheet: Sheet, typed: str, place: str) -> InputError:
    return InputError(f"{place}: {unknown('step', typed, [*sheet.steps, *choices_of(sheet)])}")


def usual_steps(sheet: Sheet) -> list[str]:
    """What an exercise asks for unless [marking] says otherwise."""
    few = sum(len(factor.observations) for factor in sheet.factors) <= 8
    cells = {cell for factor in sheet.factors for row in factor.cells for cell in row if few or factor.is_single}
    steps = [
        name
        for name, step in sheet.steps.items()
        if (step in cells or step.role in ("prior", "mean", "sd", "score", "posterior", "risk"))
        and _is_worked_out(step)
    ]
    return steps + choices_of(sheet)


def _is_worked_out(step: Step) -> bool:
    """A figure that the problem states is not worth asking for."""
    return bool(step.inputs) and not any(source.role == "stated_sd" for source in step.sources if step.role == "sd")


def flattened(table: Mapping[str, Any], prefix: str = "") -> list[tuple[str, Any]]:
    """Dotted TOML keys spell the same names as quoted ones."""
    return [
        pair
        for key, value in table.items()
        for pair in (flattened(value, f"{prefix}{key}.") if isinstance(value, Mapping) else [(f"{prefix}{key}", value)])
    ]


def read_scheme(sheet: Sheet) -> Scheme:
    place = f"{sheet.problem.source}, [marking]"
    table = section(_MarkingTable, sheet.problem.marking, place)

    def names(pattern: str) -> list[str]:
        if fold(pattern) in choices_of(sheet):
            return [fold(pattern)]
        return [step.name for step in sheet.matching([pattern], place)]

    points = {
        name: convert(value, Rational, f"{place}, points, {pattern}")
        for pattern, value in flattened(table.points)
        for name in names(pattern)
    }
    require(all(value >= 0 for value in points.values()), place, "points are negative. Give 0 or more.")
    asked = list(dict.fromkeys(name for pattern in table.steps for name in names(pattern)))
    for name in points if asked else ():
        require(
            name in asked, place, f'"{name}" has points, and is not among the steps. Add it, or narrow the pattern.'
        )
    credit = dict(_CREDIT)
    for verdict, value in table_of(table.credit, place).items():
        require(fold(verdict) in VERDICTS, f"{place}, credit", unknown("verdict", verdict, VERDICTS))
        credit[fold(verdict)] = convert(value, Rational, f"{place}, credit, {verdict}")
    require(all(0 <= share <= 1 for share in credit.values()), place, "a credit is a share. Give one from 0 to 1.")
    require(table.digits is None or 1 <= table.digits <= 15, place, "digits counts significant digits. Give 1 to 15.")
    for name in table.accept:
        require(fold(name) in CATALOGUE, f"{place}, accept", unknown("mistake", name, CATALOGUE))
    columns = {}
    for heading, step in flattened(table.columns):
        if (found := answerable(sheet, str(step))) is None:
            raise no_such_step(sheet, str(step), f"{place}, columns, {heading}")
        columns[fold(heading)] = found
    return Scheme(asked, points, credit, table.digits, frozenset(map(fold, table.accept)), columns)
