"""Tables in Weka's ARFF, whose header declares each column's values.

Weka reads more spellings than liac-arff does, so each line is first put into the plainest one.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from operator import length_hint

from nbexplain.base.errors import Place, clipped, fault, line_of
from nbexplain.tables.labels import label_of, tidy
from nbexplain.tables.table import HeaderRule, Table, build

_FAULTS = {  # by liac-arff's exception
    "BadAttributeFormat": "arff_attribute",
    "BadAttributeType": "arff_attribute",
    "BadAttributeName": "arff_attribute_twice",
    "BadDataFormat": "arff_width",
    "BadNominalValue": "arff_undeclared",
    "BadNumericalValue": "arff_number",
}
_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_TOKEN = re.compile(rf"{_QUOTED}|[^\s,{{}}]+")
_VALUE = re.compile(rf"((?:{_QUOTED}|[^\s,])*)(?:\s*,\s*|\s+|$)")
_ATTRIBUTE = re.compile(rf"@attribute\s*({_QUOTED}|[^\s{{]+)\s*(.*)", re.IGNORECASE)
_NOMINAL = re.compile(rf"\{{((?:{_QUOTED}|[^}}'\"])*)\}}\s*(%.*)?")
_COMMENT_SIGN = re.compile("(?<![0-9])%")
_NEEDS_CARE = re.compile(r"[\s%]|,$")


def is_arff(start: str) -> bool:
    return re.search(r"^\s*@relation\b", start, re.IGNORECASE | re.MULTILINE) is not None


def read_arff(text: str, source: Place, rule: HeaderRule, first_line: int = 1) -> Table:
    import arff

    typed = list(_numbered_lines(text, first_line))
    lines = list(_plain_lines(line for _, line in typed))
    feed = iter(lines)
    try:
        content = arff.load(feed)
    except (arff.ArffException, ValueError, IndexError) as error:
        at = len(lines) - length_hint(feed) - 1  # liac-arff stops at the faulty line, and does not always name it
        key = _FAULTS.get(type(error).__name__, "arff_layout")
        raise fault(line_of(source, typed[at][0]), key, text=clipped(typed[at][1])) from None
    data = lines.index("@data")
    start, numbers = typed[data][0], [typed[at][0] for at in range(data + 1, len(lines)) if lines[at]]
    rows = ([label_of(cell) for cell in row] for row in content["data"])
    attributes = [(tidy(bytes.fromhex(name).decode()), kind) for name, kind in content["attributes"]]
    table = build(source, (start, [name for name, _ in attributes]), zip(numbers, rows, strict=True), rule)
    declared = {
        name: list(filter(None, kind)) if isinstance(kind, list) else None
        for name, kind in attributes
        if kind != "STRING"
    }
    return replace(table, declared=declared)


def _numbered_lines(text: str, first_line: int) -> Iterator[tuple[int, str]]:
    """A row that follows @data on its line becomes a line of its own, with the same number."""
    for number, line in enumerate(map(str.strip, text.split("\n")), first_line):
        if line[:5].lower() == "@data":
            yield number, "@data"
            line = line[5:].strip()
        yield number, line


def _plain_lines(lines: Iterator[str]) -> Iterator[str]:
    """One for each line, and empty for a comment."""
    width, declared = 0, set()
    for line in lines:
        keyword = line.lower()
        if keyword.startswith("@data"):
            yield "@data"
            break
        if keyword.startswith("@attribute"):
            yield (attribute := _plain_attribute(line))
            declared.update(_TOKEN.findall(attribute))
            width += 1
        elif keyword.startswith("@relation"):
            yield "@relation table"
        elif width and line and not line.startswith("%"):  # such as a row above @data, which must not be lost
            yield "@relation out of place"
        else:
            yield ""
    for line in lines:
        yield _plain_row(line, width, declared) if _NEEDS_CARE.search(line) else line


def _plain_attribute(line: str) -> str:
    found = _ATTRIBUTE.fullmatch(line)
    if found is None or not (name := found[1].strip("'\"").strip()):
        return "@attribute ?"
    kind = found[2]
    if nominal := _NOMINAL.fullmatch(kind):
        kind = "{" + ",".join(filter(None, _VALUE.findall(nominal[1]))) + "}"
    elif re.match(r"(?i)(integer|real|numeric)\b", kind):  # with any range; as an integer, 2.5 would be cut to 2
        kind = "numeric"
    else:
        kind = "string" if re.match(r"(?i)(string|date)\b", kind) else "?"
    # In hexadecimal, since liac-arff takes a quoted name to run up to the last quote of the line.
    return f"@attribute {name.encode().hex()} {kind}"


def _plain_row(line: str, width: int, declared: set[str]) -> str:
    """With no comment, and with commas where spaces part the values. The % of 50% is no comment."""
    for token in _TOKEN.finditer(line) if "%" in line else ():
        if _COMMENT_SIGN.search(token[0]) and token[0][0] not in "'\"" and token[0] not in declared:
            line = line[: line.index("%", token.start())].rstrip()
            break
    if not line or line.startswith("{"):  # a sparse row
        return line
    values = _VALUE.findall(line)
    if not line.endswith(","):
        values.pop()  # the pattern also matches at the end of the line
    while len(values) > width and not values[-1]:
        values.pop()
    return ",".join(values)
