"""Tables in Weka's ARFF, whose header declares each column's values."""

import re
from dataclasses import replace

from nbexplain.errors import InputError
from nbexplain.tables.labels import label_of, tidy
from nbexplain.tables.table import Table, build


def is_arff(start: str) -> bool:
    return re.search(r"^\s*@relation\b", start, re.IGNORECASE | re.MULTILINE) is not None


def read_arff(text: str, source: str) -> Table:
    import arff

    lines = [_plain(line) for line in text.split("\n")]
    try:
        content = arff.load(iter(lines))
    except (arff.ArffException, ValueError) as error:
        raise InputError(f"{source}: {_cause(error)} Correct that line of the ARFF file.") from None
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


def _cause(error: Exception) -> str:
    try:
        return str(error)
    except (TypeError, ValueError):  # liac-arff formats its message with the line, which may hold a %
        return f"Line {getattr(error, 'line', '?')} does not fit the declared attributes."
