"""What a part can be asked, as the patterns that a form offers to tick."""

import re
from contextlib import suppress

from nbexplain.app.wording import Wording
from nbexplain.errors import InputError
from nbexplain.solver.asking import named_by
from nbexplain.solver.roles import ROLES
from nbexplain.solver.workbook import WorkedPart

_MOST_TABLES = 7
_TABLE = re.compile(r"likelihood\.\*\.(.+)\.\*")


def offered(part: WorkedPart) -> list[str]:
    """One for each kind of step that the solver finds in this part, and each of its label answers."""
    if (sheet := part.sheet) is None:
        return []
    patterns = [name + ".*" * min(len(role.subject), 2) for name, role in ROLES.items() if not role.is_given]
    at = patterns.index("likelihood.*.*")
    patterns[at:at] = [_table_of(name) for name in ["*", *sheet.problem.model.features][:_MOST_TABLES]]
    found = []
    for pattern in patterns:
        with suppress(InputError):
            if named_by(pattern, sheet, {**sheet.steps}, whole_tables=True):
                found.append(pattern)
    return [*found, *sheet.choices]


def in_words(pattern: str, wording: Wording) -> str:
    """One that has no words is shown as it is."""
    if wording.has(f"ask.{pattern}"):
        return wording.say(f"ask.{pattern}")
    table = _TABLE.fullmatch(pattern)
    return wording.say("write.table_of", name=table[1]) if table else pattern


def _table_of(feature: str) -> str:
    return f"likelihood.*.{feature}.*"
