"""One student's answer sheet: step names and what was typed."""

from collections.abc import Iterable, Mapping
from typing import Any

from nbexplain.errors import InputError
from nbexplain.marking.scheme import answerable, flattened, no_such_step
from nbexplain.solver.sheet import Sheet
from nbexplain.tables.labels import label_of


def read_answers(
    sheet: Sheet, layers: Iterable[tuple[str, Mapping[str, Any]]]
) -> tuple[dict[str, str], dict[str, str]]:
    """What was typed by name, and the name that each was given under. A later (place, answers) layer overrides."""
    typed, spelled = {}, {}
    for place, answers in layers:
        seen: dict[str, str] = {}
        for key, value in flattened(answers):
            name = answerable(sheet, key)
            if name is None:
                raise no_such_step(sheet, key, place)
            if name in seen:
                raise InputError(f'{place}: "{seen[name]}" and "{key}" are the same step. Keep one of the answers.')
            seen[name] = key
            typed[name] = str(value) if isinstance(value, float) else label_of(value)
            spelled[name] = sheet.cell_name(key) or name
    return typed, spelled
