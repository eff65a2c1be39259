"""The problem as it is written, in the forms that its variants are drawn from."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

from sympy import Rational

from nbexplain.exact.decimals import as_text
from nbexplain.exams.favoured_classes import FavouredClass, favoured_classes
from nbexplain.exams.settings import ExamSettings
from nbexplain.exams.simplified_problem import SimplifiedProblem
from nbexplain.exams.text.variant_text import VariantText
from nbexplain.problem.counts import Frequencies
from nbexplain.problem.draft import Draft
from nbexplain.problem.features import Feature
from nbexplain.problem.observations import categories, observe
from nbexplain.problem.problem import Asked, Problem
from nbexplain.problem.schema import LabelText
from nbexplain.solver.factor import Factor
from nbexplain.solver.workbook import WorkedExercise
from nbexplain.tables.cells import PERCENT, read_amount
from nbexplain.tables.labels import fold
from nbexplain.tables.numbers import read_numbers

_FINEST_FIRST = ("gaussian", "multinomial")  # a column is drawn as the part that reads the most from it


class OriginalProblem:
    """Of an exercise that has at least one sheet. `marking` is that of its assignment."""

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
        self.homes: dict[str, Problem] = {}  # by feature
        for sheet in self.worked.sheets:
            for name, feature in sheet.problem.model.features.items():
                if name not in self.homes or _fineness(feature) < _fineness(self.feature(name)):
                    self.homes[name] = sheet.problem
        tables = [marking, worked.exercise.marking, *(part.part.marking for part in worked.parts)]
        patterns = _texts([tables, [part.part.ask for part in worked.parts]])
        self._cell_patterns = [fold(pattern) for pattern in patterns if pattern.count(".") >= 3]

    def feature(self, name: str) -> Feature:
        return self.homes[name].model.features[name]

    def tally(self, name: str) -> Frequencies:
        known = self.homes[name].model.knowledge[name]
        assert isinstance(known, Frequencies)
        return known

    def observed(self, name: str) -> list[tuple[Asked, Factor]]:
        """What each part's query says of a feature, where that gives a factor."""
        return [(sheet.problem.query[name], factor) for sheet in self.worked.sheets if (factor := sheet.factor(name))]

    def keeps(self, name: str, value: str) -> bool:
        """A value that a question or the text names stays where it is, so that these hold in every variant."""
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
        """By feature; none if variants need not be plausible."""
        is_wanted = self.settings.plausible is not False
        return {
            name: favoured_classes(home.model, name) if is_wanted and name not in self.identifiers else []
            for name, home in self.homes.items()
        }


def _fineness(feature: Feature) -> tuple[int, bool]:
    rank = _FINEST_FIRST.index(feature.kind) if feature.kind in _FINEST_FIRST else len(_FINEST_FIRST)
    return rank, bool(feature.binarize)


def _texts(value: object, path: str = "") -> Iterator[str]:
    """Every key and text in some TOML. An unquoted likelihood.No.Wind.Weak arrives as nested tables."""
    if isinstance(value, Mapping):
        for key, inner in value.items():
            yield f"{path}.{key}"
            yield from _texts(inner, f"{path}.{key}")
    elif isinstance(value, list | tuple):
        for inner in value:
            yield from _texts(inner)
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
        self.features = {name: original.feature(name) for name in original.homes}
        self.table = table.take(classes >= 0)
        self.classes: list[int] = classes[classes >= 0].tolist()  # by row
        self.weight = file.weight and table.column(file.weight).name
        self.seen = {name: observe(self.table, name, own, self.missing) for name, own in self.features.items()}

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
        """By column. Numbers are written with a point, whatever the file had."""
        typed = {
            name: [column.cell(row).strip() for row in range(len(self))] for name, column in self.table.columns.items()
        }
        return typed | {name: ["?" if x is None else as_text(x) for x in xs] for name, xs in self.numbers.items()}

    def with_unit(self, name: str, cells: list[str]) -> list[str]:
        """A column's numbers, with the unit where the original's cells have it. A percentage stays a decimal."""
        unit = self.features[name].unit if name in self.features else None
        amounts = ((cell.strip(), read_amount(cell)) for cell in self.table.columns[name].cells) if unit else ()
        for typed, amount in amounts:
            if amount and amount.unit not in ("", PERCENT) and amount.number in typed:
                return [cell if cell == "?" else typed.replace(amount.number, cell, 1) for cell in cells]
        return cells

    def of_class(self, position: int) -> list[int]:
        return [row for row, own in enumerate(self.classes) if own == position]
