"""A whole script marked: each answer in its turn, with the figures of the answers before it."""

from collections import ChainMap
from collections.abc import Mapping
from dataclasses import replace

from nbexplain.exact.expr import Step
from nbexplain.marking.carry import Figure
from nbexplain.marking.choosing import is_blank
from nbexplain.marking.judge import Judge
from nbexplain.marking.mark import Mark
from nbexplain.marking.scheme import Rules, Scheme
from nbexplain.solver.workbook import Askable, Workbook, WorkedPart

__all__ = ["Mark", "Marker"]  # pickles of format 1 look for Mark here


class Marker:
    """Marks any number of answer sheets against one workbook."""

    def __init__(self, workbook: Workbook, scheme: Scheme) -> None:
        self.workbook = workbook
        self.scheme = scheme
        self.judges = {part: Judge(part.sheet, scheme.rules[part.label]) for part in workbook.parts if part.sheet}
        self._askables: dict[str, Askable] = {}
        self._positions = {part: position for position, part in enumerate(workbook.parts)}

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
        own: dict[WorkedPart, dict[Step, Figure]] = {part: {} for part in self.workbook.parts}
        marks = {}
        for name in sorted(typed, key=self._turn):
            askable = self.askable(name)
            marks[name] = mark = self._judged(Mark(name, typed[name], "wrong"), askable, own)
            if mark.figure:
                own[askable.part][mark.figure.step] = replace(mark.figure, is_asked=bool(self.scheme.worth(name)))
        return {name: self.credited(marks[name]) for name in typed}

    def credited(self, mark: Mark) -> Mark:
        worth = self.scheme.worth(mark.name)
        return replace(mark, points=worth * self.rules(mark.name).credit[mark.verdict], out_of=worth)

    def _turn(self, name: str) -> tuple[bool, int, int, str]:
        """A step comes after all that it rests on, and labels come last."""
        askable = self.askable(name)
        step = askable.step
        return step is None, len(step.sources) if step else 0, self._positions[askable.part], name

    def _judged(self, mark: Mark, askable: Askable, own: dict[WorkedPart, dict[Step, Figure]]) -> Mark:
        part = askable.part
        if askable.what is None:
            return replace(mark, verdict="blank" if is_blank(mark.typed) else "open")
        # Parts share steps. A part's own figure goes first, and then that of the nearest part before it.
        others = [other for other in own if other.number == part.number and own[other]]
        figures = dict(ChainMap(own[part], *(own[other] for other in [*part.earlier(), *others])))
        try:
            if askable.step:
                return self.judges[part].number(mark, askable.step, figures)
            assert askable.choice
            return self.judges[part].label(mark, askable.choice, figures)
        except Exception:  # our fault, which must not stop the marking of a whole class
            return replace(mark, verdict="unreadable", cause="failed")
