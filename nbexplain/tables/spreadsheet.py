"""Tables in xlsx, xls and ods workbooks."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, islice
from typing import Any

from nbexplain import limits
from nbexplain.errors import InputError, Note, Place, fault, listing, unknown_name
from nbexplain.tables.delimited import HEADER_WITHIN
from nbexplain.tables.labels import Labels, label_of
from nbexplain.tables.table import Line, Table, build, find_header, no_header

_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_UNCOMPUTED = re.compile(rb'<c (r="\w+")[^>]*><f>([^<]*)</f>(?:<v ?/>|<v></v>|(?=</c>))')


def is_spreadsheet(content: bytes) -> bool:
    return content.startswith((_ZIP, _OLE))


def read_spreadsheet(content: bytes, source: Place, wanted: Labels, sheet: str | None) -> Table:
    from python_calamine import CalamineWorkbook

    with _faults_told(source):
        if content.startswith(_ZIP):
            archive = zipfile.ZipFile(io.BytesIO(content))
            unpacked = sum(entry.file_size for entry in archive.infolist())
            limits.within(limits.SPREADSHEET_BYTES, unpacked, "unpacked", source)
            content = _with_faults_as_text(archive) or content
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
    return _read(workbook, source, wanted, sheet)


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


def _with_faults_as_text(archive: zipfile.ZipFile) -> bytes | None:
    """calamine reads an xlsx error such as #NAME?, or a formula that was never computed, as an empty cell."""
    patched = {}
    for name in archive.namelist():
        if name.startswith("xl/worksheets/") and (b' t="e"' in (xml := archive.read(name)) or b"<f>" in xml):
            patched[name] = _UNCOMPUTED.sub(rb'<c \1 t="str"><v>=\2</v>', xml).replace(b' t="e"', b' t="str"')
    if not patched:
        return None
    with zipfile.ZipFile(content := io.BytesIO(), "w") as copy:
        for name in archive.namelist():
            copy.writestr(name, patched.get(name) or archive.read(name))
    return content.getvalue()


def _read(workbook: Any, source: Place, wanted: Labels, sheet: str | None) -> Table:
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
        if header := find_header(top, wanted):
            found.append((name, header, chain(top[header[0] :], lines)))
    if not found:
        raise no_header(source, seen, wanted)
    table = build(source, *found[0][1:], unit="row", case_sensitive=wanted.case_sensitive)
    if len(found) > 1:
        note = Note("sheet_chosen", sheet=found[0][0], others=listing(name for name, *_ in found[1:]))
        return replace(table, notes=(*table.notes, note))
    return table


def _lines(workbook: Any, name: str, source: Place) -> Iterator[Line]:
    with _faults_told(source):
        sheet = workbook.get_sheet_by_name(name)
        limits.within(limits.CELLS // 5, sheet.total_height * sheet.total_width, "sheet_cells", source)
        rows, merged = sheet.to_python(skip_empty_area=False), sheet.merged_cell_ranges
    for (top, column), (bottom, _) in merged or ():  # a cell merged downwards is in each of its rows
        for row in rows[top + 1 : bottom + 1]:
            row[column : column + 1] = rows[top][column : column + 1]
    for line, cells in enumerate(rows, 1):
        yield line, [_text(cell) for cell in cells]


def _text(cell: object) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    # A spreadsheet shows 15 digits, and so hides the noise in 0.1 + 0.2.
    return label_of(float(f"{cell:.15g}") if isinstance(cell, float) else cell)
