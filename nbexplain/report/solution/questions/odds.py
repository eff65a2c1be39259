"""Odds, with the update as prior odds × Bayes factor."""

from collections.abc import Iterator
from dataclasses import replace

from nbexplain.exact.closed import fraction
from nbexplain.exact.expr import Step
from nbexplain.report.locale import sentences
from nbexplain.report.solution.shown_steps import ShownSteps
from nbexplain.report.symbols import C, symbol_of
from nbexplain.solver.roles import role_of
from nbexplain.typeset.document import Block, Equation, Section
from nbexplain.typeset.maths import Symbol, row

_ORDER = ("prior_odds", "bayes_factor", "odds", "log_odds")
_LONGEST_SAID = 1000


def sections(scope: ShownSteps) -> Iterator[Section]:
    classes = scope.sheet.classes

    def turn(step: Step) -> tuple[object, ...]:
        """Each update stands together."""
        rival = step.subject[1:] if len(classes) > 2 else ()
        return classes.position(step.subject[0]), list(map(classes.position, rival)), _ORDER.index(step.role)

    steps = scope.take(sorted(scope.of_roles(*_ORDER), key=turn))
    if not steps:
        return
    blocks: list[Block] = scope.theory("odds.lead")
    if any(step.role == "bayes_factor" for step in steps):
        places = {"class": C, "rival": Symbol("D")}
        odds, prior, factor = (symbol_of(role, places, longer=True) for role in ("odds", "prior_odds", "bayes_factor"))
        blocks += scope.theory("odds.update", Equation((odds, row("=", prior, "·", factor))))
    if any(step.role == "log_odds" for step in steps):
        blocks += scope.theory("odds.logarithm")
    yield scope.section("heading.odds", *blocks, *(_told(scope, step) for step in steps))


def _told(scope: ShownSteps, step: Step) -> Equation:
    equation, value = scope.told(step), fraction(step)
    is_said = role_of(step).odds and step.role != "bayes_factor" and not scope.is_brief and not scope.context.blank
    if not is_said or not value or max(value.p, value.q) > _LONGEST_SAID:
        return equation
    said = scope.context.say("odds.said", top=value.p, bottom=value.q)
    return replace(equation, reason=sentences(equation.reason, said))
