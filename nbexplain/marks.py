"""One answer sheet, marked."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from sympy import Rational

from nbexplain.errors import InputError
from nbexplain.marking.answer_sheet import read_answers
from nbexplain.marking.grading import totals
from nbexplain.marking.marker import Marker
from nbexplain.marking.scheme import Verdict, read_scheme, usual_steps
from nbexplain.report.marked.feedback import Tutor, marks_data
from nbexplain.report.options import Options
from nbexplain.report.story.narrator import Narrator
from nbexplain.results.result import Result
from nbexplain.solver.sheet import Sheet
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

    def __init__(self, sheet: Sheet, layers: Iterable[tuple[str, Mapping[str, Any]]]) -> None:
        super().__init__(sheet)
        self._marker = Marker(sheet, read_scheme(sheet))
        typed, spelled = read_answers(sheet, layers)
        self._marks = {spelled.get(name, name): mark for name, mark in self._marker.mark(typed).items()}
        if not self._marks:
            raise InputError(
                'there are no answers. Give lines like "score.NAME" = "0.0141"; --template prints a sheet.'
            )
        self.points, self.out_of = totals(self._marks)
        self.answers = {
            name: MarkedAnswer(mark.typed, mark.verdict, mark.mistakes, mark.points, mark.out_of)
            for name, mark in self._marks.items()
        }

    def __getitem__(self, name: str) -> MarkedAnswer:
        return self.answers[name]

    def _document(self, narrator: Narrator, options: Options) -> Document:
        return Tutor(narrator, self._marker).feedback(self._marks)

    def _data(self, narrator: Narrator, options: Options) -> dict[str, Any]:
        return marks_data(Tutor(narrator, self._marker), self._marks) | {"notes": narrator.notes}

    def __repr__(self) -> str:
        return f"<Marks: {self.points} out of {self.out_of}>"


def answer_template(narrator: Narrator) -> str:
    """A blank answer sheet, in TOML."""
    scheme = read_scheme(narrator.sheet)
    tutor = Tutor(narrator, Marker(narrator.sheet, scheme))
    lines = [f"# {narrator.language.word('feedback.template')}"]
    for name in scheme.asked or usual_steps(narrator.sheet):
        lines += ["", f"# {PlainWriter().text(tutor.title(name))}", f'{quoted(name)} = ""']
    return "\n".join(lines) + "\n"
