"""One student's answer sheet: step names and what was typed."""

from collections.abc import Iterable, Mapping
from typing import Any

from nbexplain.base.errors import Place, require
from nbexplain.base.phrases import flattened
from nbexplain.problem.schema import table_of
from nbexplain.solver.workbook import Askable, Workbook
from nbexplain.tables.labels import label_of


def read_answers(
    workbook: Workbook, layers: Iterable[tuple[Place, Mapping[str, Any]]]
) -> tuple[dict[str, str], dict[str, str]]:
    """What was typed by name, and the name that each was given under. A later (place, answers) layer overrides."""
    typed, spelled = {}, {}
    for place, answers in layers:
        seen: dict[str, str] = {}
        for key, value in flattened(table_of(answers, place)):
            found = workbook.find(key)
            if found is None:
                raise workbook.no_such_step(key, place)
            require(found.name not in seen, place, "answered_twice", first=seen.get(found.name), second=key)
            seen[found.name] = key
            is_float = isinstance(value, float) and value == value  # whose 1.0 has a digit more than 1
            typed[found.name] = str(value) if is_float else label_of(value)
            spelled[found.name] = _as_given(key, found)
    return typed, spelled


def _as_given(key: str, found: Askable) -> str:
    """In our spelling. The queried value's cell has a long name and a short one."""
    part, step = found.part, found.step
    if step is None or part.sheet is None:
        return found.name
    long = part.full_name(step.name)
    return long if key.count(".") == long.count(".") else part.full_name(part.sheet.name_of(step))
