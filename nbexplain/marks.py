"""One answer sheet, marked."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sympy import Rational

from nbexplain.errors import Place, require
from nbexplain.marking.answer_sheet import read_answers
from nbexplain.marking.mark import totals
from nbexplain.marking.marker import Marker
from nbexplain.marking.scheme import Verdict, read_scheme
from nbexplain.report.marked.feedback import Tutor, marks_data
from nbexplain.report.marked.pages import Pages
from nbexplain.report.telling import Telling
from nbexplain.results.result import Result
from nbexplain.solver.solve import solve
from nbexplain.solver.workbook import Workbook
from nbexplain.toml_file import quoted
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
        self._marker = Marker(workbook, read_scheme(workbook))
        typed, spelled = read_answers(workbook, layers)
        self._marks = {spelled.get(name, name): mark for name, mark in self._marker.mark(typed).items()}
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

    def _document(self, telling: Telling) -> Document:
        return Pages(Tutor(telling, self._marker)).document(self._marks)

    def _data(self, telling: Telling) -> dict[str, Any]:
        return marks_data(Tutor(telling, self._marker), self._marks) | {"notes": telling.notes}

    def __repr__(self) -> str:
        return f"<Marks: {self.points} out of {self.out_of}>"


def answer_template(telling: Telling) -> str:
    """A blank answer sheet, in TOML."""
    tutor = Tutor(telling, Marker(telling.workbook, telling.scheme))
    lines = [f"# {telling.voice.language.word('feedback.template')}"]
    for name in telling.scheme.numbers:
        lines += ["", f"# {PlainWriter().text(tutor.title(name))}", f'{quoted(name)} = ""']
    return "\n".join(lines) + "\n"
