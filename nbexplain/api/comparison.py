"""`compare`: a problem under each preset."""

from typing import Any

from nbexplain.api.opening import open_problem
from nbexplain.api.result import Result
from nbexplain.base.errors import require
from nbexplain.problem.assignment import Assignment
from nbexplain.report.comparison import comparison_data, tell_comparison
from nbexplain.report.context import ReportContext
from nbexplain.solver.compare import compare_parts
from nbexplain.typeset.document import Document


class Comparison(Result):
    """It renders as a report of why the presets differ, or as JSON."""

    def __init__(self, assignment: Assignment) -> None:
        workbook, self._attempts = compare_parts(assignment)
        require(self._attempts, assignment.source, "nothing_to_compare")
        super().__init__(workbook)

    def _document(self, report: ReportContext) -> Document:
        return tell_comparison(report, self._attempts)

    def _data(self, report: ReportContext) -> dict[str, Any]:
        return comparison_data(report, self._attempts)


def compare(problem: Any, query: Any = None, **settings: Any) -> Comparison:
    """Solve a problem under each preset, and trace each difference to its convention. It takes what `solve` takes."""
    return Comparison(open_problem(problem, query, **settings).load())
