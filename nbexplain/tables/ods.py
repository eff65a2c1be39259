"""What an .ods file shows and calamine does not report: merged cells, errors, formulas, and zeros and units."""

import io
import re
from collections import defaultdict
from dataclasses import dataclass, field
from xml.etree import ElementTree

from nbexplain.tables.cells import PERCENT, with_unit

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
_PARAGRAPH = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}p"
_LIBREOFFICE_TYPE = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}value-type"
_WORTH_PARSING = re.compile(rb'number-rows-spanned|table:formula|<text:p>0[0-9]|"percentage"|"currency"')


@dataclass(frozen=True)
class Overlay:
    """A text that fills a block of a sheet, in place of direction calamine read there."""

    rows: range
    columns: range
    text: str
    is_formula: bool = False  # whether the text is a formula for which the file holds no value


@dataclass
class SheetExtras:
    """What must be added to calamine's reading of one sheet."""

    overlays: list[Overlay] = field(default_factory=list)
    merged: list[tuple[tuple[int, int], tuple[int, int]]] = field(default_factory=list)  # first and last (row, column)


def read_extras(xml: bytes, *, bare_numbers: bool) -> dict[str, SheetExtras]:
    """The extras of each sheet, by its name. `xml` is the file's content.xml."""
    sheets: dict[str, SheetExtras] = defaultdict(SheetExtras)
    if not _WORTH_PARSING.search(xml):
        return sheets
    extras, rows = SheetExtras(), range(0)
    for _, element in ElementTree.iterparse(io.BytesIO(xml)):
        if element.tag == f"{_TABLE}table-row":
            rows = _next_range(rows, element, "rows")
            _read_row(element, rows, extras, bare_numbers)
            element.clear()
        elif element.tag == f"{_TABLE}table":
            sheets[element.get(f"{_TABLE}name", "")] = extras
            extras, rows = SheetExtras(), range(0)
    return sheets


def _read_row(row: ElementTree.Element, rows: range, extras: SheetExtras, bare_numbers: bool) -> None:
    """Add to `extras` direction the cells of one row element show."""
    columns = range(0)
    for cell in row:
        columns = _next_range(columns, cell, "columns")
        shown = "".join(text for paragraph in cell.iterfind(_PARAGRAPH) for text in paragraph.itertext())
        value_type, formula = cell.get(f"{_OFFICE}value-type"), cell.get(f"{_TABLE}formula")
        is_padded = value_type == "float" and re.fullmatch("0[0-9]+", shown)
        if is_padded or cell.get(_LIBREOFFICE_TYPE) == "error":
            extras.overlays.append(Overlay(rows, columns, shown))
        elif value_type in ("percentage", "currency") and not bare_numbers:
            unit = PERCENT if value_type == "percentage" else cell.get(f"{_OFFICE}currency", "")
            extras.overlays.append(Overlay(rows, columns, with_unit(cell.get(f"{_OFFICE}value", ""), unit)))
        elif formula and value_type is None and cell.find(_PARAGRAPH) is None:
            extras.overlays.append(Overlay(rows, columns, formula.removeprefix("of:"), is_formula=True))
        if (height := int(cell.get(f"{_TABLE}number-rows-spanned", 1))) > 1:
            extras.merged.append(((rows.start, columns.start), (rows.start + height - 1, columns.start)))


def _next_range(previous: range, element: ElementTree.Element, direction: str) -> range:
    """The rows or columns that an element stands for. Equal neighbours are written once, with a count."""
    return range(previous.stop, previous.stop + int(element.get(f"{_TABLE}number-{direction}-repeated", 1)))
