"""Every mistake that a script can be diagnosed with, and where each can be made on the way to a step."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cache
from typing import TypeAlias

from nbexplain.exact.expr import Expr, Step
from nbexplain.marking.mistakes import GENERAL_MISTAKES
from nbexplain.solver.question_steps import MistakenFormulas
from nbexplain.solver.question_type import Mistake, QuestionTypes, Ways
from nbexplain.solver.roles import role_of
from nbexplain.solver.sheet import Sheet

# By a mistake's name and the way that it is made: the formula that each step has instead of its own.
MistakenChanges: TypeAlias = dict[tuple[str, Hashable], dict[Step, Expr]]


@cache
def mistake_registry(question_types: QuestionTypes) -> dict[str, Mistake]:
    """The mistakes of these types of question and then the general ones, by name.

    Of two mistakes that explain a script equally well, the earlier is the diagnosis.
    """
    further = (mistake for question_type in question_types for mistake in question_type.mistakes)
    return {mistake.name: mistake for mistake in (*further, *GENERAL_MISTAKES)}


class MistakeFinder:
    """Finds the mistakes that bear on a step. `sheet_of` gives a step's sheet, which may be an earlier part's."""

    def __init__(self, sheet_of: Callable[[Step], Sheet]) -> None:
        self._sheet_of = sheet_of
        self._general: dict[tuple[Step, bool], MistakenFormulas] = {}

    def changes(self, step: Step, sources: Sequence[Step], *, long_shots: bool = False) -> MistakenChanges:
        """Each mistake, made wherever it can be in a step and its sources. `long_shots` gives those ways instead."""
        further = () if long_shots else self._in_further_steps(step, sources)
        changes: MistakenChanges = defaultdict(dict)
        for mistake, site, ways in (*further, *self._in_general_steps(step, sources, long_shots=long_shots)):
            for way, formula in ways.items():
                changes[mistake.name, way][site] = formula
        return dict(changes)

    def _in_further_steps(self, step: Step, sources: Sequence[Step]) -> Iterator[tuple[Mistake, Step, Ways]]:
        for site in (step, *sources):
            if question_type := role_of(site).question_type:
                formulas = self._sheet_of(site).question_steps(question_type).mistaken_formulas(site)
                for mistake, ways in formulas.items():
                    if site is step or not mistake.own_step_only:
                        yield mistake, site, ways

    def _in_general_steps(
        self, step: Step, sources: Sequence[Step], *, long_shots: bool
    ) -> Iterator[tuple[Mistake, Step, Ways]]:
        """In order of precedence. A mistake that is for the asked step only is tried in a further question too."""
        sites: dict[Mistake, list[tuple[Step, Ways]]] = defaultdict(list)
        for site in (step, *sources):
            for mistake, ways in self._general_formulas(site, long_shots=long_shots).items():
                sites[mistake].append((site, ways))
        for mistake in GENERAL_MISTAKES:
            rewrite = mistake.long_shots if long_shots else mistake.rewrite
            if rewrite and mistake.own_step_only:
                yield mistake, step, rewrite(self._sheet_of(step), step)
            for site, ways in sites.get(mistake, ()):
                yield mistake, site, ways

    def _general_formulas(self, site: Step, *, long_shots: bool) -> MistakenFormulas:
        """The few mistakes that can be made in one step of Bayes' rule, and carried into later steps."""
        if (site, long_shots) not in self._general:
            sheet, formulas = self._sheet_of(site), {}
            for mistake in () if role_of(site).is_further else GENERAL_MISTAKES:
                rewrite = mistake.long_shots if long_shots else mistake.rewrite
                if rewrite and not mistake.own_step_only and (ways := rewrite(sheet, site)):
                    formulas[mistake] = ways
            self._general[site, long_shots] = formulas
        return self._general[site, long_shots]
