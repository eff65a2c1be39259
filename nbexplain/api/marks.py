"""One answer sheet, marked."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sympy import Rational

from nbexplain.api.result import Result
from nbexplain.base.errors import Place, require
from nbexplain.base.toml_file import quoted
from nbexplain.marking.answer_sheet import read_answers
from nbexplain.marking.mark import totals
from nbexplain.marking.marker import Marker
from nbexplain.marking.scheme import Verdict, read_scheme
from nbexplain.report.context import ReportContext
from nbexplain.report.feedback.pages import FeedbackPages
from nbexplain.report.feedback.writer import FeedbackWriter, marks_data
from nbexplain.solver.solve import solve
from nbexplain.solver.workbook import Workbook
from nbexplain.typeset.document import Document
from nbexplain.typeset.writers.plain import PlainWriter


@dataclass(frozen=True)
class MarkedAnswer:
    typed: str
    verdict: Verdict
    mistakes: list[str]
    points: Rational
    out_of: Rational


class Marks(Result):
    """`answers` by step name, and the `points` that they earn `out_of` the possible ones. It renders as feedback."""

    def __init__(
        self, workbook: Workbook, layers: Iterable[tuple[Place, Mapping[str, Any]]], inputs: Iterable[Path] = ()
    ) -> None:
        super().__init__(workbook, inputs)
        require(workbook.parts, workbook.assignment.source, "nothing_to_mark")
        with workbook.assignment.vocabulary.in_use():
            self._marker = Marker(workbook, read_scheme(workbook))
            typed, given_names = read_answers(workbook, layers)
            self._marks = {given_names.get(name, name): mark for name, mark in self._marker.mark(typed).items()}
        require(self._marks, "", "no_answers")
        self.points, self.out_of = totals(self._marks.values())
        self.answers = {
            name: MarkedAnswer(mark.typed, mark.verdict, mark.mistakes, mark.points, mark.out_of)
            for name, mark in self._marks.items()
        }

    def __getitem__(self, name: str) -> MarkedAnswer:
        return self.answers[name]

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "_sheet" in state:  # format 1, whose problem and answers are worked again
            typed = {name: answer.typed for name, answer in state["answers"].items()}
            state = vars(Marks(Workbook.of(solve(state["_sheet"].problem)), [("answers", typed)]))
        vars(self).update(state)

    def _document(self, report: ReportContext) -> Document:
        return FeedbackPages(FeedbackWriter(report, self._marker)).document(self._marks)

    def _data(self, report: ReportContext) -> dict[str, Any]:
        return marks_data(FeedbackWriter(report, self._marker), self._marks) | {"notes": report.notes}

    def __repr__(self) -> str:
        return f"<Marks: {self.points} out of {self.out_of}>"


def answer_template(report: ReportContext) -> str:
    """A blank answer sheet, in TOML."""
    feedback_writer = FeedbackWriter(report, Marker(report.workbook, report.scheme))
    lines = [f"# {report.locale.language.word('feedback.template')}"]
    for name in report.scheme.numbers:
        lines += ["", f"# {PlainWriter().text(feedback_writer.title(name))}", f'{quoted(name)} = ""']
    return "\n".join(lines) + "\n"
