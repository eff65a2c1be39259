"""Tables in xlsx, xls and ods workbooks."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import chain, islice
from typing import Any
from xml.etree import ElementTree

from nbexplain import limits
from nbexplain.errors import InputError, Note, Place, fault, listing, unknown_name
from nbexplain.tables.delimited import HEADER_WITHIN
from nbexplain.tables.labels import Labels, label_of
from nbexplain.tables.table import HeaderRule, Line, Table, build, find_header, no_header

_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_UNCOMPUTED = re.compile(rb'<c (r="\w+")[^>]*><f>([^<]*)</f>(?:<v ?/>|<v></v>|(?=</c>))')
_XLSX_WHOLE = re.compile(rb'<c (r="\w+") s="(\d+)"(?: t="n")?><v>(\d+)(?:\.0)?</v>')
_ODS_PADDED = re.compile(
    rb'(<table:table-cell[^<>]*?) office:value-type="float" office:value="\d+"([^<>]*>\s*)(<text:p>0\d+</text:p>)'
)


def is_spreadsheet(content: bytes) -> bool:
    return content.startswith((_ZIP, _OLE))


def read_spreadsheet(content: bytes, source: Place, rule: HeaderRule, sheet: str | None) -> Table:
    from python_calamine import CalamineWorkbook

    with _faults_told(source):
        if content.startswith(_ZIP):
            archive = zipfile.ZipFile(io.BytesIO(content))
            unpacked = sum(entry.file_size for entry in archive.infolist())
            limits.within(limits.SPREADSHEET_BYTES, unpacked, "unpacked", source)
            content = _as_shown(archive) or content
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
    return _read(workbook, source, rule, sheet)


@contextmanager
def _faults_told(source: Place) -> Iterator[None]:
    """zipfile and calamine fail on a damaged file in many ways, and a panic in Rust is not even an Exception."""
    try:
        yield
    except InputError:
        raise
    except BaseException as error:
        if not isinstance(error, Exception) and type(error).__name__ != "PanicException":
            raise
        key = "workbook_password" if type(error).__name__ == "PasswordError" else "workbook_unreadable"
        raise fault(source, key) from None


def _as_shown(archive: zipfile.ZipFile) -> bytes | None:
    """The workbook with text in the cells that calamine would read as something other than what they show."""
    patched, widths = {}, _padded_styles(archive)
    for name in archive.namelist():
        if name.startswith("xl/worksheets/"):
            shown = _with_zeros(_with_faults(xml := archive.read(name)), widths)
        elif name == "content.xml":
            shown = _ODS_PADDED.sub(rb'\1 office:value-type="string"\2\3', xml := archive.read(name))
        else:
            continue
        if shown != xml:
            patched[name] = shown
    if not patched:
        return None
    with zipfile.ZipFile(content := io.BytesIO(), "w") as copy:
        for name in archive.namelist():
            copy.writestr(name, patched.get(name) or archive.read(name))
    return content.getvalue()


def _with_faults(xml: bytes) -> bytes:
    """An error such as #NAME?, or a formula that was never computed, would be an empty cell."""
    if b' t="e"' not in xml and b"<f>" not in xml:
        return xml
    return _UNCOMPUTED.sub(rb'<c \1 t="str"><v>=\2</v>', xml).replace(b' t="e"', b' t="str"')


def _padded_styles(archive: zipfile.ZipFile) -> dict[bytes, int]:
    """The digits that each xlsx style pads a number to, as the format 00000 does."""
    if "xl/styles.xml" not in archive.namelist() or b'formatCode="00' not in (xml := archive.read("xl/styles.xml")):
        return {}
    styles = ElementTree.fromstring(xml)
    codes = {found.get("numFmtId"): found.get("formatCode", "") for found in styles.iterfind("{*}numFmts/{*}numFmt")}
    used = (codes.get(style.get("numFmtId"), "") for style in styles.iterfind("{*}cellXfs/{*}xf"))
    return {b"%d" % at: len(code) for at, code in enumerate(used) if re.fullmatch("0{2,30}", code)}


def _with_zeros(xml: bytes, widths: dict[bytes, int]) -> bytes:
    """An id that is shown as 00123 would be 123."""

    def padded(cell: re.Match[bytes]) -> bytes:
        place, style, digits = cell.groups()
        if len(digits) >= widths.get(style, 0):
            return cell[0]
        return b'<c %s t="str"><v>%s</v>' % (place, digits.zfill(widths[style]))

    return _XLSX_WHOLE.sub(padded, xml) if widths else xml


def _read(workbook: Any, source: Place, rule: HeaderRule, sheet: str | None) -> Table:
    """The named sheet, or else the first that has a wanted column."""
    names = workbook.sheet_names
    if sheet is not None:
        position = Labels(names).position(sheet)
        if position is None:
            raise unknown_name(source, "sheet", sheet, names)
        names = [names[position]]
    found, seen = [], []
    for name in names:
        lines = _lines(workbook, name, source)
        top = list(islice(lines, HEADER_WITHIN))
        seen += top
        if header := find_header(top, rule.wanted):
            found.append((name, header, chain(top[header[0] :], lines)))
    if not found:
        raise no_header(source, seen, rule.wanted)
    table = build(source, *found[0][1:], rule, unit="row")
    if len(found) > 1:
        note = Note("sheet_chosen", sheet=found[0][0], others=listing(name for name, *_ in found[1:]))
        return replace(table, notes=(*table.notes, note))
    return table


def _lines(workbook: Any, name: str, source: Place) -> Iterator[Line]:
    from python_calamine import MergedCellsNotSupported

    with _faults_told(source):
        sheet = workbook.get_sheet_by_name(name)
        limits.within(limits.CELLS // 5, sheet.total_height * sheet.total_width, "sheet_cells", source)
        rows, merged = sheet.to_python(skip_empty_area=False), []
        with suppress(MergedCellsNotSupported):
            merged = sheet.merged_cell_ranges
    for (top, column), (bottom, _) in merged:  # a cell merged downwards is in each of its rows
        for row in rows[top + 1 : bottom + 1]:
            row[column : column + 1] = rows[top][column : column + 1]
    for line, cells in enumerate(rows, 1):
        yield line, [_text(cell) for cell in cells]


def _text(cell: object) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    # A spreadsheet shows 15 digits, and so hides the noise in 0.1 + 0.2.
    return label_of(float(f"{cell:.15g}") if isinstance(cell, float) else cell)
