"""The range of one unknown, cut where the winning class or decision changes."""

from dataclasses import dataclass

from nbexplain.base.errors import Place, input_error
from nbexplain.exact.decimals import to_places
from nbexplain.exact.expr import Crossing, Expr, Step, Unknown, as_constant, number
from nbexplain.exact.order import compare
from nbexplain.exact.regions import Regions, find_regions
from nbexplain.solver.question_steps import Derived, QuestionSteps
from nbexplain.solver.symbolic_winner import weighed_costs


@dataclass(frozen=True, eq=False)
class WinningRanges:
    """Who wins in each range of an unknown, and a step for each boundary between two ranges."""

    role: str  # of its steps
    unknown: Unknown
    labels: list[str]  # the classes, or the decisions
    rivals: list[Expr]  # each class's score, or each decision's risk times the evidence
    by_risk: bool
    regions: Regions
    steps: list[Derived]  # in rising order

    @property
    def winners(self) -> list[list[str]]:
        """The best labels in each range."""
        return [[self.labels[position] for position in best] for best in self.regions.winners]


def winning_ranges(
    question: QuestionSteps, role: str, unknown: Unknown, scores: list[Expr], place: Place, *, by_risk: bool
) -> WinningRanges:
    """Find where the greatest score changes, or the least risk. The boundaries become steps of `question`."""
    rivals = weighed_costs(question.problem, scores) if by_risk else scores
    try:
        solved = find_regions([-rival for rival in rivals] if by_risk else rivals, unknown)
    except ArithmeticError:
        raise input_error(place, "boundary_unsolvable", unknown=unknown.letter) from None
    steps = []
    for ordinal, change in enumerate(solved.changes, 1):
        shown = as_constant(change.formula) if isinstance(change.formula, Crossing) else None
        step = question.derived(role, (str(ordinal),), change.formula, shown=shown)
        if change.exact is not None:
            step.memo["closed"] = change.exact  # a closed form that its formula may hide
        steps.append(step)
    labels = list(question.problem.loss if by_risk else question.model.classes)
    return WinningRanges(role, unknown, labels, rivals, by_risk, solved, steps)


def next_whole(value: Step, direction: int) -> int:
    """The nearest whole number above a value, or below it if the direction is −1."""
    nearest = to_places(value, 0).units
    return nearest if compare(number(nearest), value) == direction else nearest + direction
