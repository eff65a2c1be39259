"""The further questions of one part, each told by the module of its kind.

Such a module has `sections`, and as far as it needs them `charts`, a `headline`, and `chosen` for a label answer.
"""

from collections.abc import Iterator
from importlib import import_module
from types import ModuleType

from nbexplain.exact.expr import Step
from nbexplain.report.solution.part_context import PartContext
from nbexplain.report.solution.shown_steps import ShownSteps
from nbexplain.solver.choice import Choice
from nbexplain.solver.roles import ROLES, role_of
from nbexplain.typeset.document import Paragraph, Section, Text
from nbexplain.typeset.maths import slashed

_MOST_STATED = 6


def further(scope: ShownSteps) -> Iterator[Section]:
    for kind in _kinds(scope):
        if scope.shows("decision"):
            yield from (section for section in _teller(kind).sections(scope) if section.content)
        shows_charts = "charts" in scope.context.wording.show if scope.is_brief else scope.shows("charts")
        if shows_charts and not scope.context.blank and hasattr(_teller(kind), "charts"):
            yield from _teller(kind).charts(scope)


def further_choice(context: PartContext, choice: Choice) -> Paragraph:
    found: Paragraph = _teller(role_of(choice).kind).chosen(context, choice)
    return found


def further_answer(scope: ShownSteps) -> tuple[Paragraph, ...]:
    """The figures that are asked for, to stand first on a page. A long list is no headline."""
    context = scope.context
    steps = [step for step in scope.asked if step.role not in ("confusion", "boundaries", "boundary")]
    if context.blank:
        return ()
    found = []
    if any(role_of(step).kind or step.symbolic for step in steps) and len(steps) <= _MOST_STATED:
        figures: list[Text] = [(slashed(context.working.statement(step)),) for step in steps]
        found.append(context.paragraph("answer.partial", "answer", posteriors=context.language.listed(figures)))
    tellers = map(_teller, _kinds(scope))
    return *found, *(teller.headline(scope) for teller in tellers if hasattr(teller, "headline"))


def _kinds(scope: ShownSteps) -> list[str]:
    wanted: list[Step | Choice] = [*scope.needed, *scope.further_choices]
    found = {role_of(what).kind for what in wanted}
    return [kind for kind in dict.fromkeys(role.kind for role in ROLES.values()) if kind and kind in found]


def _teller(kind: str) -> ModuleType:
    return import_module(f"nbexplain.report.solution.questions.{kind}")
