"""One unknown's range, split into the stretches in which each class or decision wins."""

from dataclasses import dataclass

from nbexplain.base.errors import Place, fault
from nbexplain.exact.decimals import to_places
from nbexplain.exact.expr import Crossing, Expr, Step, Unknown, number, shown_constant
from nbexplain.exact.order import compare
from nbexplain.exact.regions import Regions, regions
from nbexplain.solver.question_steps import QuestionSteps
from nbexplain.solver.symbolic_winner import weighed_costs


@dataclass(frozen=True, eq=False)
class WinningRanges:
    role: str  # of its steps
    unknown: Unknown
    labels: list[str]
    rivals: list[Expr]  # each class's score, or each decision's risk times the evidence
    by_risk: bool
    regions: Regions
    steps: list[Step]  # where the winner changes, in rising order

    @property
    def winners(self) -> list[list[str]]:
        return [[self.labels[at] for at in best] for best in self.regions.winners]


def split(
    kind: QuestionSteps, role: str, unknown: Unknown, scores: list[Expr], place: Place, *, by_risk: bool
) -> WinningRanges:
    rivals = weighed_costs(kind.problem, scores) if by_risk else scores
    try:
        found = regions([-rival for rival in rivals] if by_risk else rivals, unknown)
    except ArithmeticError:
        raise fault(place, "boundary_unsolvable", unknown=unknown.letter) from None
    steps = []
    for position, change in enumerate(found.changes, 1):
        shown = shown_constant(change.formula) if isinstance(change.formula, Crossing) else None
        steps.append(step := kind.derived(role, (str(position),), change.formula, shown=shown))
        if change.exact is not None:
            step.memo["closed"] = change.exact  # which its formula may hide
    return WinningRanges(
        role, unknown, list(kind.problem.loss if by_risk else kind.model.classes), rivals, by_risk, found, steps
    )


def next_whole(value: Step, direction: int) -> int:
    """The nearest whole number above it, or below it if the direction is −1."""
    nearest = to_places(value, 0).units
    return nearest if compare(number(nearest), value) == direction else nearest + direction
