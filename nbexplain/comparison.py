"""The result of `nbexplain compare`."""

from dataclasses import replace
from typing import Any

from nbexplain.problem.problem import Problem
from nbexplain.report.comparison import comparison_data, tell_comparison
from nbexplain.report.document import Document
from nbexplain.report.options import Options
from nbexplain.report.story.narrator import Narrator
from nbexplain.shown import Shown
from nbexplain.solver.compare import compare


class Comparison(Shown):
    def __init__(self, problem: Problem) -> None:
        self._variants = compare(problem)
        first = next(variant.sheet for variant in self._variants if variant.sheet)
        super().__init__(
            replace(first, notes=[n for n in first.notes if not n.key.startswith(first.problem.conventions.preset)])
        )

    def _document(self, teller: Narrator, options: Options) -> Document:
        return tell_comparison(teller, self._variants)

    def _data(self, teller: Narrator, options: Options) -> dict[str, Any]:
        return comparison_data(teller, self._variants)
