"""What an .xlsx file shows and calamine does not report: formulas with no value, and numbers' zeros and units.

Such cells are rewritten as text in a copy of the workbook, which calamine then reads.
"""

import html
import io
import re
import zipfile
from functools import lru_cache
from xml.etree import ElementTree

from nbexplain.tables.cells import read_amount, with_unit

_STYLED_NUMBER = re.compile(rb'<c (r="\w+") s="(\d+)"(?: t="n")?>(?:<f\b[^>]*?(?:/>|>[^<]*</f>))?<v>([-+.0-9eE]+)</v>')
_ZERO_PADDING = re.compile("0{2,30}")
_UNIT_IN_FORMAT = re.compile(r'"([^"]*)"|\[\$([^\]-]*)|([$€£%])')
_BUILT_IN_FORMATS = {"9": "0%", "10": "0.00%"}
_FORMULA = re.compile(
    rb'<c (?P<place>r="\w+")(?P<attributes>[^>]*)>\s*<f\b[^>]*?(?:/>|>(?P<formula>[^<]*)</f>)\s*'
    rb"(?:<v ?/>|<v>(?P<value>[^<]*)</v>)?"
)
_ASKS_FOR_CALCULATION = re.compile(rb'fullCalcOnLoad="(?:1|true)"')


def rewrite_as_shown(archive: zipfile.ZipFile, *, bare_numbers: bool) -> tuple[bytes | None, set[str]]:
    """The rewritten workbook, or None if no cell needs rewriting; and the texts of the formulas with no value."""
    sheets = {name: archive.read(name) for name in archive.namelist() if name.startswith("xl/worksheets/")}
    formats, placeholders = _visible_formats(archive, bare_numbers), _placeholder_values(archive, sheets)
    formulas = set()

    def formula_as_text(cell: re.Match[bytes]) -> bytes:
        is_empty_text = b't="str"' in cell["attributes"]  # as =IF(A1, "", "x") may give
        if (cell["value"] or b"") not in placeholders or is_empty_text:
            return cell[0]
        text = b"=" + (cell["formula"] or b"")
        formulas.add(html.unescape(text.decode()))
        return b'<c %s t="str"><v>%s</v>' % (cell["place"], text)

    changed = {}
    for name, xml in sheets.items():
        shown = _apply_formats(_FORMULA.sub(formula_as_text, xml) if b"<f" in xml else xml, formats)
        if shown != xml:
            changed[name] = shown
    if not changed:
        return None, formulas
    with zipfile.ZipFile(content := io.BytesIO(), "w") as copy:
        for name in archive.namelist():
            copy.writestr(name, changed.get(name) or archive.read(name))
    return content.getvalue(), formulas


def _placeholder_values(archive: zipfile.ZipFile, sheets: dict[str, bytes]) -> set[bytes]:
    """The values that stand for "not worked out". XlsxWriter gives every formula a 0, and asks Excel to calculate."""
    if "xl/workbook.xml" in archive.namelist() and _ASKS_FOR_CALCULATION.search(archive.read("xl/workbook.xml")):
        values = {cell["value"] for xml in sheets.values() if b"<f" in xml for cell in _FORMULA.finditer(xml)}
        if values == {b"0"}:
            return {b"", b"0"}
    return {b""}


def _visible_formats(archive: zipfile.ZipFile, bare_numbers: bool) -> dict[bytes, str]:
    """The number format of each style that pads with zeros, as 00000 does, or shows a unit, as 0% does."""
    if "xl/styles.xml" not in archive.namelist():
        return {}
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    entries = styles.iterfind("{*}numFmts/{*}numFmt")
    codes = _BUILT_IN_FORMATS | {entry.get("numFmtId", ""): entry.get("formatCode", "") for entry in entries}
    style_codes = (codes.get(style.get("numFmtId", ""), "") for style in styles.iterfind("{*}cellXfs/{*}xf"))
    return {
        b"%d" % style: code
        for style, code in enumerate(style_codes)
        if _ZERO_PADDING.fullmatch(code) or (_unit_of(code) and not bare_numbers)
    }


@lru_cache(maxsize=256)
def _unit_of(code: str) -> str:
    """The unit that a number format shows, such as the kg of 0.0" kg". A format for dates has none."""
    for_positives = code.split(";")[0]
    unit = "".join(map("".join, _UNIT_IN_FORMAT.findall(for_positives))).strip()
    is_for_numbers = "0" in re.sub(r'"[^"]*"|\[[^\]]*\]', "", for_positives)
    return unit if is_for_numbers and read_amount(f"1 {unit}") else ""


def _apply_formats(xml: bytes, formats: dict[bytes, str]) -> bytes:
    """Rewrite a sheet to keep the zeros of an id shown as 00123, and the unit of a number shown as 85%."""

    def as_text(cell: re.Match[bytes]) -> bytes:
        place, style, value = cell.groups()
        if (code := formats.get(style)) is None:
            return cell[0]
        if unit := _unit_of(code):
            text = with_unit(value.decode(), unit)
        elif (digits := value.decode().removesuffix(".0")).isdecimal():
            text = digits.zfill(len(code))
        else:
            return cell[0]
        return b'<c %s t="str"><v>%s</v>' % (place, html.escape(text).encode())

    return _STYLED_NUMBER.sub(as_text, xml) if formats else xml
