"""One numbered question of a paper."""

from dataclasses import dataclass

from nbexplain.exact.expr import Step
from nbexplain.report.context import ReportContext
from nbexplain.solver.roles import feature_of, is_density, role_of
from nbexplain.solver.workbook import Askable
from nbexplain.typeset.document import Text
from nbexplain.typeset.maths import Maths

# The room to work in, in ems.
_TO_TICK, _FOR_A_FRACTION, _FOR_A_LINE, _FOR_A_SUM, _FOR_PROSE = 0.2, 0.8, 2.4, 3.8, 9.0


@dataclass(frozen=True, eq=False)
class PaperQuestion:
    askable: Askable
    number: str  # 3, b.3 or 2.b.3
    wording: Text
    formula: Maths | None  # the symbol that it asks for, unless that would give the method away
    choices: list[str]
    points: Text
    shows_points: bool  # if not, its part has said what it is worth
    room: float

    @property
    def name(self) -> str:
        return self.askable.name

    @property
    def numeral(self) -> str:
        """Its number as it opens a line: 3. or b.3"""
        return self.number if "." in self.number else f"{self.number}."

    @property
    def step(self) -> Step | None:
        return self.askable.step

    @property
    def is_open(self) -> bool:
        return self.askable.what is None

    @property
    def title(self) -> Text:
        """For a list that is away from the parts, and so must say which each question is of."""
        label = self.askable.part.label
        return (*self.wording, f" ({label})") if label else self.wording


def question_of(report: ReportContext, askable: Askable, points: Text, *, shows_points: bool) -> PaperQuestion:
    step = askable.step
    return PaperQuestion(
        askable,
        number=report.scheme.numbers[askable.name],
        wording=report.title_of(askable),
        formula=report.context(askable.part).symbols.heading(step) if step and _has_plain_symbol(step) else None,
        choices=list(report.options_of(askable)),
        points=points,
        shows_points=shows_points,
        room=_room(step) if step else _TO_TICK if askable.choice else _FOR_PROSE,
    )


def _has_plain_symbol(step: Step) -> bool:
    """A score's symbol, P(X | C)·P(C), is the very formula that the question tests."""
    return not any(operator in role_of(step).symbol for operator in "·/")


def _room(step: Step) -> float:
    if role_of(step).whole and step.role != "parameters":
        return _FOR_A_FRACTION
    if step.role in ("error", "bayes_risk", "boundary"):
        return _FOR_PROSE
    if step.role in ("variance", "sd", "covariance") or (len(step.subject) == 3 and is_density(step)):
        return _FOR_A_SUM
    is_estimate = step.role == "prior" or (feature_of(step) is not None and len(step.subject) == 3)
    return _FOR_A_FRACTION if is_estimate or step.role == "mean" else _FOR_A_LINE
