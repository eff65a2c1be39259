"""Results as JSON, for programs."""

import json
from typing import Any

from nbexplain.exact.decimals import significant
from nbexplain.exact.expr import Step
from nbexplain.exact.symbolic import exact_text
from nbexplain.report.working import Working
from nbexplain.solver.sheet import Sheet
from nbexplain.typeset.figures import Figures
from nbexplain.typeset.writers.plain import AsciiWriter

FORMAT = 1
_DIGITS = 15


def as_json(content: dict[str, Any]) -> str:
    return json.dumps({"format": FORMAT, **content}, ensure_ascii=False, indent=2) + "\n"


def decimal_text(step: Step) -> str:
    found = significant(step, _DIGITS)
    return str(found.trimmed() if found.exact else found)


def solution_data(sheet: Sheet, steps: list[Step], notes: list[str]) -> dict[str, Any]:
    working = Working(sheet, Figures(_DIGITS + 3, longest=100), exact_parameters=True)
    return {
        "outcome": sheet.outcome,
        "prediction": sheet.prediction,
        **({"decision": sheet.decision} if sheet.problem.loss else {}),
        "notes": notes,
        "steps": {
            step.name: {
                "worked": AsciiWriter().inline(working.substitution(step).maths),
                "exact": exact_text(step),
                "decimal": decimal_text(step),
            }
            for step in steps
        },
    }
