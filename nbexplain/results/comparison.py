"""The result of `nbexplain compare`."""

from dataclasses import replace
from typing import Any

from nbexplain.problem.problem import Problem
from nbexplain.report.comparison import comparison_data, tell_comparison
from nbexplain.report.options import Options
from nbexplain.report.story.narrator import Narrator
from nbexplain.results.result import Result
from nbexplain.solver.compare import compare
from nbexplain.typeset.document import Document


class Comparison(Result):
    def __init__(self, problem: Problem) -> None:
        self._attempts = compare(problem)
        first = next(attempt.sheet for attempt in self._attempts if attempt.sheet)
        super().__init__(
            replace(first, notes=[n for n in first.notes if not n.key.startswith(first.problem.conventions.preset)])
        )

    def _document(self, narrator: Narrator, options: Options) -> Document:
        return tell_comparison(narrator, self._attempts)

    def _data(self, narrator: Narrator, options: Options) -> dict[str, Any]:
        return comparison_data(narrator, self._attempts)
