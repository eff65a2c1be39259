"""What a part can be asked, as the patterns that a form offers to tick."""

from contextlib import suppress

from nbexplain.errors import InputError
from nbexplain.solver.asking import named_by
from nbexplain.solver.roles import ROLES
from nbexplain.solver.workbook import WorkedPart

_WHOLE_TABLES = "likelihood.*.*.*"


def offered(part: WorkedPart) -> list[str]:
    """One for each kind of step that the solver finds in this part, and each of its label answers."""
    if (sheet := part.sheet) is None:
        return []
    patterns = [name + ".*" * min(len(role.subject), 2) for name, role in ROLES.items() if not role.is_given]
    patterns.insert(patterns.index("likelihood.*.*"), _WHOLE_TABLES)
    found = []
    for pattern in patterns:
        with suppress(InputError):
            if named_by(pattern, sheet, {**sheet.steps}, whole_tables=True):
                found.append(pattern)
    return [*found, *sheet.choices]
