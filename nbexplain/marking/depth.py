"""How far into a calculation a step lies."""

from nbexplain.exact.expr import Step, references
from nbexplain.solver.question_steps import Derived
from nbexplain.solver.roles import role_of, worked_inputs


def depth(step: Step) -> int:
    """0 for what is given and for a parameter, 1 for a prior or a density, and more for what is worked from those."""
    if "depth" not in step.memo:
        role = role_of(step)
        is_raw = role.is_given or role.is_parameter
        step.memo["depth"] = 0 if is_raw else 1 + max(map(depth, worked_inputs(step)), default=0)
    return int(step.memo["depth"])


def height(step: Step) -> int:
    """A number greater than that of every step that this one rests on, by any of its formulas. Parameters count."""
    if "height" not in step.memo:
        below = list(worked_inputs(step))
        if isinstance(step, Derived):
            below += (source for formula in (*step.others, *step.equations) for source in references(formula))
        step.memo["height"] = 0 if role_of(step).is_given else 1 + max(map(height, below), default=0)
    return int(step.memo["height"])
