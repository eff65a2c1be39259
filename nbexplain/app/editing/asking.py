"""What a part can be asked, as the patterns that a form offers to tick."""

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


def offered(part: WorkedPart) -> list[str]:
    """One for each step on the way to the answer that the solver finds in this part, and each label answer."""
    if (sheet := part.sheet) is None:
        return []
    roles = {name: role for name, role in ROLES.items() if not (role.is_given or role.kind)}
    patterns = [name + ".*" * min(len(role.subject), 2) for name, role in roles.items()]
    at = patterns.index("likelihood.*.*")
    patterns[at:at] = [f"likelihood.*.{name}.*" for name in ["*", *sheet.problem.model.features][:_MOST_TABLES]]
    found = []
    for pattern in patterns:
        with suppress(InputError):
            if named_by(pattern, sheet, {**sheet.steps}, whole_tables=True):
                found.append(pattern)
    return found


def family_of(pattern: str) -> str:
    """Empty unless it is a further question."""
    kind = _kind_of(pattern)
    return next((family for family, patterns in FURTHER.items() if kind in map(_kind_of, patterns)), "")


def _kind_of(pattern: str) -> str:
    role = ROLES.get(fold(pattern).partition(".")[0])
    return role.kind if role else ""


def in_words(pattern: str, wording: AppPhrases) -> str:
    """odds.Yes has the words of odds.*, and then its class. One that has no words is shown as it is."""
    if wording.has(f"ask.{pattern}"):
        return wording.say(f"ask.{pattern}")
    if table := _TABLE.fullmatch(pattern):
        return wording.say("write.table_of", name=table[1])
    role, *subject = pattern.split(".")
    named = ", ".join(segment for segment in subject if segment != "*")
    for wider in (f"{role}.*", f"{role}.*.*", role):
        if wording.has(f"ask.{wider}"):
            return wording.say(f"ask.{wider}") + (f" ({named})" if named else "")
    return pattern
