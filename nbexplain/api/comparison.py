"""`compare`: a problem under each preset."""

from typing import Any

from nbexplain.api.opening import open_problem
from nbexplain.api.result import Result
from nbexplain.base.errors import require
from nbexplain.problem.assignment import Assignment
from nbexplain.questions import QUESTION_TYPES
from nbexplain.report.comparison import comparison_data, comparison_document
from nbexplain.report.context import ReportContext
from nbexplain.solver.compare import compare_parts
from nbexplain.typeset.document import Document


class Comparison(Result):
    """A problem solved under each preset. It renders as a report of why the results differ, or as JSON."""

    def __init__(self, assignment: Assignment) -> None:
        workbook, self._preset_results = compare_parts(assignment, QUESTION_TYPES)
        require(self._preset_results, assignment.source, "nothing_to_compare")
        super().__init__(workbook)

    def _stored(self) -> dict[str, Any]:
        return {"assignment": self._workbook.assignment}

    def _restore(self, stored: dict[str, Any]) -> None:
        Comparison.__init__(self, stored["assignment"])

    def _document(self, report: ReportContext) -> Document:
        return comparison_document(report, self._preset_results)

    def _data(self, report: ReportContext) -> dict[str, Any]:
        return comparison_data(report, self._preset_results)


def compare(problem: Any, query: Any = None, **settings: Any) -> Comparison:
    """Solve a problem under each preset, and trace each difference to its convention. It takes what `solve` takes."""
    return Comparison(open_problem(problem, query, **settings).load())
