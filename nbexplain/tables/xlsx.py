"""What an .xlsx file shows and calamine does not report: formulas with no value, and padded numbers."""

import html
import io
import re
import zipfile
from xml.etree import ElementTree

_WHOLE_NUMBER = re.compile(rb'<c (r="\w+") s="(\d+)"(?: t="n")?><v>(\d+)(?:\.0)?</v>')
_FORMULA = re.compile(
    rb'<c (?P<place>r="\w+")(?P<attributes>[^>]*)>\s*<f\b[^>]*?(?:/>|>(?P<formula>[^<]*)</f>)\s*'
    rb"(?:<v ?/>|<v>(?P<value>[^<]*)</v>)?"
)
_ASKS_FOR_CALCULATION = re.compile(rb'fullCalcOnLoad="(?:1|true)"')


def as_shown(archive: zipfile.ZipFile) -> tuple[bytes | None, set[str]]:
    """A copy of the workbook that has those cells as text, or None if it has none; and the texts of the formulas."""
    sheets = {name: archive.read(name) for name in archive.namelist() if name.startswith("xl/worksheets/")}
    widths, no_values, formulas = _padded_styles(archive), _placeholder_values(archive, sheets), set()

    def formula_as_text(cell: re.Match[bytes]) -> bytes:
        is_empty_text = b't="str"' in cell["attributes"]  # as =IF(A1, "", "x") may give
        if (cell["value"] or b"") not in no_values or is_empty_text:
            return cell[0]
        text = b"=" + (cell["formula"] or b"")
        formulas.add(html.unescape(text.decode()))
        return b'<c %s t="str"><v>%s</v>' % (cell["place"], text)

    changed = {}
    for name, xml in sheets.items():
        shown = _with_zeros(_FORMULA.sub(formula_as_text, xml) if b"<f" in xml else xml, widths)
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


def _padded_styles(archive: zipfile.ZipFile) -> dict[bytes, int]:
    """The digits that each style pads a number to, as the format 00000 does."""
    if "xl/styles.xml" not in archive.namelist() or b'formatCode="00' not in (xml := archive.read("xl/styles.xml")):
        return {}
    styles = ElementTree.fromstring(xml)
    codes = {entry.get("numFmtId"): entry.get("formatCode", "") for entry in styles.iterfind("{*}numFmts/{*}numFmt")}
    used = (codes.get(style.get("numFmtId"), "") for style in styles.iterfind("{*}cellXfs/{*}xf"))
    return {b"%d" % at: len(code) for at, code in enumerate(used) if re.fullmatch("0{2,30}", code)}


def _with_zeros(xml: bytes, widths: dict[bytes, int]) -> bytes:
    """Keep the zeros of an id that is shown as 00123 and stored as 123."""

    def padded(cell: re.Match[bytes]) -> bytes:
        place, style, digits = cell.groups()
        if len(digits) >= widths.get(style, 0):
            return cell[0]
        return b'<c %s t="str"><v>%s</v>' % (place, digits.zfill(widths[style]))

    return _WHOLE_NUMBER.sub(padded, xml) if widths else xml
