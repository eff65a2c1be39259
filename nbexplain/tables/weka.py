"""Tables in Weka's ARFF, whose header declares each column's values.

Weka accepts more spellings than the liac-arff package does, so each line is first rewritten in the plainest one.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from operator import length_hint

from nbexplain.base.errors import Place, input_error, line_place, truncate
from nbexplain.tables.build import build_table
from nbexplain.tables.header import HeaderRule
from nbexplain.tables.labels import label_of, tidy
from nbexplain.tables.table import Table

_ERROR_KEYS = {  # by liac-arff's exception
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
_MAY_NEED_REWRITING = re.compile(r"[\s%]|,$")


def is_arff(start: str) -> bool:
    return re.search(r"^\s*@relation\b", start, re.IGNORECASE | re.MULTILINE) is not None


def read_arff(text: str, source: Place, rule: HeaderRule, first_line: int = 1) -> Table:
    import arff

    line_numbers, typed_lines = zip(*_numbered_lines(text, first_line), strict=True)
    lines = list(_plain_lines(iter(typed_lines)))
    unread = iter(lines)
    try:
        content = arff.load(unread)
    except (arff.ArffException, ValueError, IndexError) as error:
        faulty = len(lines) - length_hint(unread) - 1  # liac-arff stops at the faulty line, and may not name it
        key = _ERROR_KEYS.get(type(error).__name__, "arff_layout")
        raise input_error(line_place(source, line_numbers[faulty]), key, text=truncate(typed_lines[faulty])) from None
    data_start = lines.index("@data")
    row_numbers = [line_numbers[position] for position in range(data_start + 1, len(lines)) if lines[position]]
    rows = ([label_of(cell) for cell in row] for row in content["data"])
    # The parser was given each attribute's name in hexadecimal, so that it would leave the name alone.
    attributes = [(tidy(bytes.fromhex(name).decode()), kind) for name, kind in content["attributes"]]
    header = line_numbers[data_start], [name for name, _ in attributes]
    table = build_table(source, header, zip(row_numbers, rows, strict=True), rule)
    declared = {
        name: list(filter(None, kind)) if isinstance(kind, list) else None
        for name, kind in attributes
        if kind != "STRING"
    }
    return replace(table, declared=declared)


def _numbered_lines(text: str, first_line: int) -> Iterator[tuple[int, str]]:
    """Each line with its number. A row on the same line as @data becomes a line of its own."""
    for number, line in enumerate(map(str.strip, text.split("\n")), first_line):
        if line[:5].lower() == "@data":
            yield number, "@data"
            line = line[5:].strip()
        yield number, line


def _plain_lines(lines: Iterator[str]) -> Iterator[str]:
    """Each line as liac-arff needs it. A comment becomes an empty line, so that every line keeps its position."""
    width, declared = 0, set()
    for line in lines:
        keyword = line.lower()
        if keyword.startswith("@data"):
            yield "@data"
            break
        if keyword.startswith("@attribute"):
            attribute = _plain_attribute(line)
            yield attribute
            declared.update(_TOKEN.findall(attribute))
            width += 1
        elif keyword.startswith("@relation"):
            yield "@relation table"
        elif width and line and not line.startswith("%"):
            yield "@relation out of place"  # liac-arff refuses this, where it would skip a row above @data
        else:
            yield ""
    for line in lines:
        yield _plain_row(line, width, declared) if _MAY_NEED_REWRITING.search(line) else line


def _plain_attribute(line: str) -> str:
    """A declaration as liac-arff needs it. A faulty one gets a "?", which liac-arff then refuses."""
    match = _ATTRIBUTE.fullmatch(line)
    if match is None or not (name := match[1].strip("'\"").strip()):
        return "@attribute ?"
    kind = match[2]
    if nominal := _NOMINAL.fullmatch(kind):
        kind = "{" + ",".join(filter(None, _VALUE.findall(nominal[1]))) + "}"
    elif re.match(r"(?i)(integer|real|numeric)\b", kind):  # with any range; as an integer, 2.5 would be cut to 2
        kind = "numeric"
    else:
        kind = "string" if re.match(r"(?i)(string|date)\b", kind) else "?"
    # The name is in hexadecimal, since liac-arff takes a quoted name to run up to the last quote of the line.
    return f"@attribute {name.encode().hex()} {kind}"


def _plain_row(line: str, width: int, declared: set[str]) -> str:
    """A row without its comment, and with commas where spaces part the values. The % of 50% starts no comment."""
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
