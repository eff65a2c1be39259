"""The next observation."""

from collections.abc import Iterator

from nbexplain.report.solution.shown_steps import ShownSteps
from nbexplain.typeset.document import Section


def sections(scope: ShownSteps) -> Iterator[Section]:
    if steps := scope.take(scope.of_roles("next")):
        lead = "next.lead" if scope.sheet.factors else "next.unobserved"
        yield scope.section("heading.next", *scope.theory(lead), *map(scope.told, steps))
