"""A whole script marked: each answer in its turn, with the work that comes before it."""

import warnings
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace

from sympy import Rational

from nbexplain.answers.figures import looks_like_complement
from nbexplain.answers.labels import ChosenLabels, is_blank, read_label, read_word
from nbexplain.base.errors import InputWarning, Note, clipped
from nbexplain.exact.expr import Step
from nbexplain.marking.carry import StudentFigure
from nbexplain.marking.depth import height
from nbexplain.marking.diagnosis import diagnosed
from nbexplain.marking.figure_judge import FigureJudge
from nbexplain.marking.label_judge import indicated, judge_label
from nbexplain.marking.mark import Mark
from nbexplain.marking.mistaken_values import MistakeInstance
from nbexplain.marking.scheme import Rules, Scheme
from nbexplain.marking.student_work import StudentWork
from nbexplain.solver.workbook import Askable, Workbook, WorkedPart

_LONGEST_CAUSE = 200  # characters


class MarkerFailure(InputWarning):
    """A bug stopped the marking of one answer, which goes to review. The tests make this warning an error."""

    def __init__(self, name: str, error: Exception) -> None:
        self.note = Note("marker_failed", name=name, cause=clipped(repr(error), _LONGEST_CAUSE))
        super().__init__(str(self.note))


class Marker:
    """Marks any number of answer sheets against one workbook."""

    def __init__(self, workbook: Workbook, scheme: Scheme) -> None:
        self.workbook = workbook
        self.scheme = scheme
        self.judges = {part: FigureJudge(part.sheet, scheme.rules[part.label]) for part in workbook.parts if part.sheet}
        self._askables: dict[str, Askable] = {}
        self._positions = {part: position for position, part in enumerate(workbook.parts)}
        # A class types the same few texts again and again.
        self._right: dict[tuple[str, str], Mark | None] = {}
        self._chosen: dict[tuple[str, str], ChosenLabels] = {}
        self._misnamed: dict[tuple[str, str], bool] = {}

    def askable(self, name: str) -> Askable:
        if name not in self._askables:
            found = self.workbook.find(name)
            assert found, "names are checked as they are read"
            self._askables[name] = found
        return self._askables[name]

    def rules(self, name: str) -> Rules:
        return self.scheme.rules[self.askable(name).part.label]

    def mark(self, answers: Mapping[str, str]) -> dict[str, Mark]:
        """`answers` is by the names that the workbook gives. A step that is asked and not answered is blank."""
        typed = dict.fromkeys(self.scheme.asked, "") | dict(answers)
        problems: dict[int | None, dict[str, str]] = defaultdict(dict)
        for name in sorted(typed, key=lambda name: self._turn(name, typed[name])):
            problems[self.askable(name).part.number][name] = typed[name]
        marks = {name: mark for own in problems.values() for name, mark in self._problem(own).items()}
        return {name: marks[name] if marks[name].out_of else self.credited(marks[name]) for name in typed}

    def credited(self, mark: Mark) -> Mark:
        worth = self.scheme.worth(mark.name)
        return replace(mark, points=worth * self._credit(mark), out_of=worth)

    def _credit(self, mark: Mark) -> Rational:
        credit = self.rules(mark.name).credit
        usual = credit[mark.verdict]
        if mark.verdict != "wrong" or mark.cause == "lecturer":
            return usual
        return min((credit.get(slip.name, usual) for slip in mark.diagnosis), default=usual)

    def _turn(self, name: str, typed: str) -> tuple[bool, int, int, bool, int]:
        """A step comes after all that it rests on, and labels come last. Among equals, the sheet's order stands.

        A prior shows a count that likelihoods use, and 1 − p needs its p.
        """
        askable = self.askable(name)
        step, position = askable.step, self._positions[askable.part]
        if askable.choice and askable.choice.indicators:  # the counts rest on it
            return False, 0, 0, False, position
        if step is None:
            return True, 0, 0, False, position
        return False, height(step), len(step.subject), looks_like_complement(typed), position

    def _problem(self, typed: dict[str, str]) -> dict[str, Mark]:
        marks = self._in_turn(typed, carries=True)
        figures = [mark.figure for mark in marks.values() if mark.figure]
        unexplained = {figure.step for figure in figures if figure.unexplained}
        if len(unexplained) >= 2 and not any(figure.correct for figure in figures):
            marks = self._in_turn(typed, carries=False)
        revised = diagnosed(marks, lambda slip: self._objections(slip, marks))
        return {name: self._with_left_side_checked(mark) for name, mark in (marks | revised).items()}

    def _with_left_side_checked(self, mark: Mark) -> Mark:
        """A left side that names another quantity sends the answer to review. Its figure's mark stands meanwhile."""
        askable = self.askable(mark.name)
        if askable.step is None or mark.figure is None or mark.needs_review:
            return mark
        if (text := (mark.name, mark.typed)) not in self._misnamed:
            self._misnamed[text] = self.judges[askable.part].left_sides.name_another(mark.typed, askable.step)
        return replace(mark, cause="left_side", figure_cause=mark.cause) if self._misnamed[text] else mark

    def _in_turn(self, typed: dict[str, str], *, carries: bool) -> dict[str, Mark]:
        own: dict[WorkedPart, dict[Step, StudentFigure]] = defaultdict(dict)
        faulty: list[StudentFigure] = []
        marks = {}
        for name, text in typed.items():
            askable = self.askable(name)
            try:
                mark = self._right_anyway(askable, name, text) or self._judged(
                    Mark(name, text, "wrong"), askable, StudentWork(_figures_of(askable.part, own), faulty, carries)
                )
            except Exception as error:  # a bug of ours, which must not stop the marking of a whole class
                warnings.warn(MarkerFailure(name, error), stacklevel=1)
                mark = Mark(name, text, "unreadable", "failed")
            marks[name] = mark
            for figure in [mark.figure] if mark.figure else self._indicated(askable, mark):
                if not figure.correct:
                    figure = figure if self.scheme.worth(name) else replace(figure, is_asked=False)
                    faulty.append(figure)
                own[askable.part][figure.step] = figure
        return marks

    def _right_anyway(self, askable: Askable, name: str, typed: str) -> Mark | None:
        if askable.step and (name, typed) not in self._right:
            found = self.judges[askable.part].matches_key(name, typed, askable.step)
            self._right[name, typed] = found and self.credited(found)
        return self._right.get((name, typed))

    def _judged(self, mark: Mark, askable: Askable, work: StudentWork) -> Mark:
        if askable.what is None:
            return replace(mark, verdict="blank" if is_blank(mark.typed) else "open")
        judge = self.judges[askable.part]
        if askable.step:
            return judge.number(mark, askable.step, work)
        assert askable.choice
        choice = askable.choice
        if (text := (mark.name, mark.typed)) not in self._chosen:
            target = judge.sheet.problem.target
            chosen = read_label(mark.typed, choice.labels, target, are_actions=choice.role == "decision")
            self._chosen[text] = chosen if chosen.labels else read_word(mark.typed, choice.own_words) or chosen
        return judge_label(mark, self._chosen[text], choice, work, judge.alternatives)

    def _indicated(self, askable: Askable, mark: Mark) -> Iterable[StudentFigure]:
        chosen = self._chosen.get((mark.name, mark.typed))
        return indicated(mark, chosen, askable.choice) if chosen and askable.choice else ()

    def _objections(self, slip: MistakeInstance, marks: dict[str, Mark]) -> int:
        """How many right answers the mistake would have spoiled."""
        count = 0
        for name, mark in marks.items():
            if mark.figure and mark.figure.correct and not mark.figure.step.symbolic:
                alternatives = self.judges[self.askable(name).part].alternatives
                spoiling = alternatives.mistaken(mark.figure.step)
                count += any(other[:2] == slip[:2] for (other,), _ in spoiling)
        return count


def _figures_of(part: WorkedPart, own: dict[WorkedPart, dict[Step, StudentFigure]]) -> dict[Step, StudentFigure]:
    """Parts share steps. A part's own figure goes first, and then that of the nearest part before it."""
    figures: dict[Step, StudentFigure] = {}
    for other in reversed([part, *part.earlier(), *own]):
        figures |= own.get(other, {})
    return figures
