"""The problem as it is written, in the forms that its variants are drawn from."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

from sympy import Rational

from nbexplain.exact.decimals import rational_text
from nbexplain.exams.favoured_classes import FavouredClass, favoured_classes
from nbexplain.exams.settings import ExamSettings
from nbexplain.exams.simplified_problem import SimplifiedProblem, csv_text
from nbexplain.exams.text.variant_text import VariantText
from nbexplain.problem.counts import Frequencies
from nbexplain.problem.draft import Draft
from nbexplain.problem.features import Feature
from nbexplain.problem.observations import categories, observe
from nbexplain.problem.problem import Problem, QueryValue
from nbexplain.problem.schema import LabelText
from nbexplain.solver.factor import Factor
from nbexplain.solver.workbook import WorkedExercise
from nbexplain.tables.cells import PERCENT, read_amount
from nbexplain.tables.labels import fold
from nbexplain.tables.numbers import read_numbers

_FINEST_FIRST = ("gaussian", "multinomial")  # a column is drawn as the kind that reads the most from it
_DOTS_OF_A_CELL = 3  # as in likelihood.No.Wind.Weak


class OriginalProblem:
    """An exercise that has at least one sheet, with its settings and text. `marking` is that of its assignment."""

    def __init__(
        self,
        draft: Draft,
        worked: WorkedExercise,
        settings: ExamSettings,
        marking: Mapping[str, Any],
        text: VariantText,
    ) -> None:
        self.text = text
        self.written = worked
        self.simplified = SimplifiedProblem(draft, worked)
        self.draft, self.worked = self.simplified.draft, self.simplified.worked  # what the samplers draw
        self.settings = settings
        self.place = draft.source, "[exam]"
        self.has_parts = bool(worked.parts[0].part.label)
        self.sheet = self.worked.sheets[0]
        self.classes = self.sheet.classes
        self.problems_by_feature: dict[str, Problem] = {}  # of the part that reads the most from it
        for sheet in self.worked.sheets:
            for name, feature in sheet.problem.model.features.items():
                if name not in self.problems_by_feature or _fineness(feature) < _fineness(self.feature(name)):
                    self.problems_by_feature[name] = sheet.problem
        tables = [marking, worked.exercise.marking, *(part.part.marking for part in worked.parts)]
        patterns = _keys_and_strings([tables, [part.part.ask for part in worked.parts]])
        self._cell_patterns = [fold(pattern) for pattern in patterns if pattern.count(".") >= _DOTS_OF_A_CELL]

    def feature(self, name: str) -> Feature:
        return self.problems_by_feature[name].model.features[name]

    def frequencies(self, name: str) -> Frequencies:
        statistics = self.problems_by_feature[name].model.statistics[name]
        assert isinstance(statistics, Frequencies)
        return statistics

    def observed(self, name: str) -> list[tuple[QueryValue, Factor]]:
        """What each part's query says of a feature, where that gives a factor."""
        return [(sheet.problem.query[name], factor) for sheet in self.worked.sheets if (factor := sheet.factor(name))]

    def keeps_value(self, name: str, value: str) -> bool:
        """Whether a value must stay where it is queried, because it is fixed, or a question or the text names it."""
        is_asked = any(pattern.endswith(f".{fold(value)}") for pattern in self._cell_patterns)
        return is_asked or self.keeps_query(name) or self.text.keeps_value(name, value)

    def keeps_query(self, name: str) -> bool:
        return self.settings.keeps_query(name) or name in self.text.kept_features

    @cached_property
    def identifiers(self) -> set[object]:
        """The columns of ids or dates, which a variant should not shuffle."""
        notes = self.sheet.problem.notes
        noted = {note.details["feature"] for note in notes if note.key.startswith("looks_like_")}
        return noted.difference(*(sheet.problem.query for sheet in self.worked.sheets))

    @cached_property
    def favoured_classes(self) -> dict[str, list[FavouredClass]]:
        """The classes that the values of each feature must still favour. Empty if variants need not be plausible."""
        is_wanted = self.settings.plausible is not False
        return {
            name: favoured_classes(problem.model, name) if is_wanted and name not in self.identifiers else []
            for name, problem in self.problems_by_feature.items()
        }


def _fineness(feature: Feature) -> tuple[int, bool]:
    """A key that sorts first the description which reads the most from a column."""
    rank = _FINEST_FIRST.index(feature.kind) if feature.kind in _FINEST_FIRST else len(_FINEST_FIRST)
    return rank, bool(feature.binarize)


def _keys_and_strings(value: object, path: str = "") -> Iterator[str]:
    """Every key and text in some TOML. An unquoted likelihood.No.Wind.Weak arrives as nested tables."""
    if isinstance(value, Mapping):
        for key, inner in value.items():
            yield f"{path}.{key}"
            yield from _keys_and_strings(inner, f"{path}.{key}")
    elif isinstance(value, list | tuple):
        for inner in value:
            yield from _keys_and_strings(inner)
    elif isinstance(value, str):
        yield value


class OriginalRows:
    """The original's table, without the rows that have no class."""

    def __init__(self, original: OriginalProblem) -> None:
        file, problem = original.draft.checked(), original.sheet.problem
        assert original.draft.table is not None
        table = original.draft.table.without(file.ignore)
        target = Feature(values=list(map(LabelText, original.classes)), case_sensitive=original.classes.case_sensitive)
        classes = categories(table, table.column(problem.target), target, problem.missing).codes
        self.missing = problem.missing
        self.features = {name: original.feature(name) for name in original.problems_by_feature}
        self.table = table.take(classes >= 0)
        self.classes: list[int] = classes[classes >= 0].tolist()  # by row
        self.weight = file.weight and table.column(file.weight).name
        self.observations = {
            name: observe(self.table, name, feature, self.missing) for name, feature in self.features.items()
        }

    def __len__(self) -> int:
        return len(self.classes)

    @cached_property
    def numbers(self) -> dict[str, list[Rational | None]]:
        names = [name for name, feature in self.features.items() if feature.is_numeric]
        if self.weight:
            names.append(self.weight)
        read = {name: read_numbers(self.table, self.table.column(name), self.missing) for name in names}
        return {name: [numbers[row] for row in range(len(self))] for name, numbers in read.items()}

    @cached_property
    def cells(self) -> dict[str, list[str]]:
        """The cells of each column. Numbers are written with a point, whatever the file had."""
        typed = {
            name: [column.cell(row).strip() for row in range(len(self))] for name, column in self.table.columns.items()
        }
        for name, numbers in self.numbers.items():
            typed[name] = ["?" if number is None else rational_text(number) for number in numbers]
        return typed

    def _with_unit(self, name: str, cells: list[str]) -> list[str]:
        """A column's numbers, with the unit where the original's cells have it. A percentage stays a decimal."""
        unit = self.features[name].unit if name in self.features else None
        amounts = ((cell.strip(), read_amount(cell)) for cell in self.table.columns[name].cells) if unit else ()
        for typed, amount in amounts:
            if amount and amount.unit not in ("", PERCENT) and amount.number in typed:
                return [cell if cell == "?" else typed.replace(amount.number, cell, 1) for cell in cells]
        return cells

    def rows_of_class(self, position: int) -> list[int]:
        return [row for row, row_class in enumerate(self.classes) if row_class == position]

    def as_csv(self, cells: Mapping[str, list[str]]) -> str:
        """A table with the original's columns and units, and these cells."""
        columns = [[name, *self._with_unit(name, cells[name])] for name in self.table.columns]
        return csv_text(zip(*columns, strict=True))
