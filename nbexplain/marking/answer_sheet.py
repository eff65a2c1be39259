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
    typed, given_names = {}, {}
    for place, answers in layers:
        seen: dict[str, str] = {}
        for key, value in flattened(table_of(answers, place)):
            askable = workbook.find(key)
            if askable is None:
                raise workbook.no_such_step(key, place)
            require(askable.name not in seen, place, "answered_twice", first=seen.get(askable.name), second=key)
            seen[askable.name] = key
            is_float = isinstance(value, float) and value == value  # and not NaN. Its 1.0 has a digit more than 1
            typed[askable.name] = str(value) if is_float else label_of(value)
            given_names[askable.name] = _name_as_given(key, askable)
    return typed, given_names


def _name_as_given(key: str, askable: Askable) -> str:
    """The queried value's cell has a long name and a short one. This is the one that `key` uses, in our spelling."""
    part, step = askable.part, askable.step
    if step is None or part.sheet is None:
        return askable.name
    long_name = part.full_name(step.name)
    return long_name if key.count(".") == long_name.count(".") else part.full_name(part.sheet.name_of(step))
