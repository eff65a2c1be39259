"""The problem's own table, in the forms that its variants are drawn from."""

from functools import cached_property

from sympy import Rational

from nbexplain.exact.decimals import as_text
from nbexplain.problem.counts import Frequencies
from nbexplain.problem.features import Feature
from nbexplain.problem.observations import categories, observe
from nbexplain.problem.problem import Problem
from nbexplain.problem.schema import Text
from nbexplain.tables.numbers import read_numbers
from nbexplain.tables.table import Table


class Original:
    def __init__(self, problem: Problem, table: Table, weight: str | None) -> None:
        model = problem.model
        target = Feature(values=list(map(Text, model.classes)), case_sensitive=model.classes.case_sensitive)
        classes = categories(table, table.column(problem.target), target, problem.missing).codes
        self.problem = problem
        self.table = table.take(classes >= 0)
        self.classes: list[int] = classes[classes >= 0].tolist()  # by row
        self.weight = weight and table.column(weight).name
        self.seen = {name: observe(self.table, name, own, problem.missing) for name, own in model.features.items()}

    def __len__(self) -> int:
        return len(self.classes)

    @cached_property
    def numbers(self) -> dict[str, list[Rational | None]]:
        names = [name for name, feature in self.problem.model.features.items() if feature.is_numeric]
        if self.weight:
            names.append(self.weight)
        read = {name: read_numbers(self.table, self.table.column(name), self.problem.missing) for name in names}
        return {name: [numbers[row] for row in range(len(self))] for name, numbers in read.items()}

    @cached_property
    def cells(self) -> dict[str, list[str]]:
        """By column. Numbers are written with a point, whatever the file had."""
        typed = {
            name: [column.cell(row).strip() for row in range(len(self))] for name, column in self.table.columns.items()
        }
        return typed | {name: ["?" if x is None else as_text(x) for x in xs] for name, xs in self.numbers.items()}

    @cached_property
    def identifiers(self) -> set[object]:
        """The columns of ids or dates, which a variant should not shuffle."""
        noted = {note.details["feature"] for note in self.problem.notes if note.key.startswith("looks_like_")}
        return noted - set(self.problem.query)

    def tally(self, name: str) -> Frequencies:
        known = self.problem.model.knowledge[name]
        assert isinstance(known, Frequencies)
        return known

    def rows_of(self, position: int) -> list[int]:
        return [row for row, own in enumerate(self.classes) if own == position]
