"""The patterns of step names that the form offers to tick, such as prior.* and odds.*."""

import re
from contextlib import suppress

from nbexplain.app.phrases import AppPhrases
from nbexplain.base.errors import InputError
from nbexplain.solver.patterns import named_by
from nbexplain.solver.roles import ROLES
from nbexplain.solver.workbook import WorkedPart
from nbexplain.tables.labels import fold

# By family. They are always offered: to try each would slow every edit, and the solver says what one lacks.
FURTHER = {
    "odds": ["prior_odds.*", "bayes_factor.*.*", "odds.*", "log_odds.*"],
    "model": ["next.*.*", "parameters.*", "error", "bayes_risk"],
    "evaluation": ["predicted.*", "confusion.*", "accuracy", "precision.*", "recall.*", "f1.*"],
    "dependence": ["joint", "joint.*", "marginal.*", "marginals", "independent", "independent.*"],
    "boundaries": ["boundaries", "boundary.*"],
}
_MOST_TABLES = 7
_TABLE = re.compile(r"likelihood\.\*\.(.+)\.\*")


def offered_patterns(part: WorkedPart) -> list[str]:
    """The patterns for the usual steps and label answers that this part has."""
    if (sheet := part.sheet) is None:
        return []
    roles = {name: role for name, role in ROLES.items() if not (role.is_given or role.kind)}
    patterns = [name + ".*" * min(len(role.subject), 2) for name, role in roles.items()]
    position = patterns.index("likelihood.*.*")
    patterns[position:position] = [
        f"likelihood.*.{name}.*" for name in ["*", *sheet.problem.model.features][:_MOST_TABLES]
    ]
    offered = []
    for pattern in patterns:
        with suppress(InputError):
            if named_by(pattern, sheet, {**sheet.steps}, whole_tables=True):
                offered.append(pattern)
    return offered


def family_of(pattern: str) -> str:
    """The pattern's family in FURTHER. Empty if it is one of the usual questions."""
    kind = _kind_of(pattern)
    return next((family for family, patterns in FURTHER.items() if kind in map(_kind_of, patterns)), "")


def _kind_of(pattern: str) -> str:
    role = ROLES.get(fold(pattern).partition(".")[0])
    return role.kind if role else ""


def pattern_label(pattern: str, phrases: AppPhrases) -> str:
    """The pattern in words, such as "Posterior odds (Yes)" for odds.Yes. One with no phrase is shown as it is."""
    if phrases.has(f"ask.{pattern}"):
        return phrases.text(f"ask.{pattern}")
    if table := _TABLE.fullmatch(pattern):
        return phrases.text("write.table_of", name=table[1])
    role, *subject = pattern.split(".")
    labels = ", ".join(segment for segment in subject if segment != "*")
    for wider in (f"{role}.*", f"{role}.*.*", role):
        if phrases.has(f"ask.{wider}"):
            return phrases.text(f"ask.{wider}") + (f" ({labels})" if labels else "")
    return pattern
