"""Tables in Weka's ARFF, whose header declares each column's values."""

import re
from dataclasses import replace
from operator import length_hint

from nbexplain.errors import (
    Place,
    clipped,
    fault,
    line_of,
)
from nbexplain.tables.labels import label_of, tidy
from nbexplain.tables.table import Table, build

_FAULTS = {  # by liac-arff's exception
    "BadAttributeFormat": "arff_attribute",
    "BadAttributeType": "arff_attribute",
    "BadAttributeName": "arff_attribute_twice",
    "BadDataFormat": "arff_width",
    "BadNominalValue": "arff_undeclared",
    "BadNumericalValue": "arff_number",
}


def is_arff(start: str) -> bool:
    return re.search(r"^\s*@relation\b", start, re.IGNORECASE | re.MULTILINE) is not None


def read_arff(text: str, source: Place) -> Table:
    import arff

    lines = [_plain(line) for line in text.split("\n")]
    feed = iter(lines)
    try:
        content = arff.load(feed)
    except (arff.ArffException, ValueError, IndexError) as error:
        line = len(lines) - length_hint(feed)  # liac-arff stops at the faulty line, and does not always name it
        key = _FAULTS.get(type(error).__name__, "arff_layout")
        raise fault(line_of(source, line), key, text=clipped(lines[line - 1])) from None
    start = next((at for at, line in enumerate(lines, 1) if line.lower().startswith("@data")), len(lines))
    numbers = [at for at, line in enumerate(lines, 1) if at > start and line and not line.startswith("%")]
    rows = ([label_of(cell) for cell in row] for row in content["data"])
    table = build(source, (start, [name for name, _ in content["attributes"]]), zip(numbers, rows, strict=True))
    declared = {
        tidy(name): kind if isinstance(kind, list) else None for name, kind in content["attributes"] if kind != "STRING"
    }
    return replace(table, declared=declared)


def _plain(line: str) -> str:
    """Weka reads more spellings than liac-arff does."""
    line = re.sub(r"^(@\w+)\s+", r"\1 ", line.strip())
    if not line.lower().startswith("@attribute"):
        return line if "," in line or line.startswith(("@", "%")) else line.replace("\t", ",")
    line = re.sub(r"(?<=\w)\{", " {", re.sub(r"\s+%[^'\"}]*$", "", line), count=1)
    line = re.sub(r"(?i)^(@attribute .*\s)date(\s+['\"].*|\s+[-yMd/]+)?$", r"\1string", line)
    return re.sub(r"(?i)\sinteger$", " numeric", line)  # or 2.5 would be cut to 2
