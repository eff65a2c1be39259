"""Tables in xlsx, xls and ods workbooks."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, islice
from typing import Any

from nbexplain.base import limits
from nbexplain.base.errors import InputError, Note, Place, input_error, join_names, unknown_name_error
from nbexplain.tables import ods, xlsx
from nbexplain.tables.build import build_table
from nbexplain.tables.cells import spreadsheet_digits
from nbexplain.tables.header import HEADER_WITHIN, HeaderRule, find_header, no_header_error
from nbexplain.tables.labels import Labels, label_of
from nbexplain.tables.table import NumberedRow, Table

_ZIP_START = b"PK\x03\x04"  # of xlsx and ods
_XLS_START = b"\xd0\xcf\x11\xe0"
_SAVED_BY_OFFICE = "SummaryInformation".encode("utf-16-le")  # the name of a stream in an .xls file
_HIDDEN_FORMULA = "=…"  # stands for a formula of an .xls file, whose text cannot be read
_THOUSANDS_AS_TEXT = re.compile(r"[1-9][0-9]{0,2}\.[0-9]{2}0")  # a stored number never ends in such a zero


def is_spreadsheet(content: bytes) -> bool:
    return content.startswith((_ZIP_START, _XLS_START))


class Spreadsheet:
    """A workbook whose sheets are read as the text that they show."""

    def __init__(self, content: bytes, source: Place, *, bare_numbers: bool = False) -> None:
        from python_calamine import CalamineWorkbook

        self.source = source
        self.formulas: set[str] = set()  # the texts of the formulas that have no saved value
        self._ods_extras: dict[str, ods.SheetExtras] | None = None
        # In an .xls file that no office program has saved, only a formula with no value gives an empty text.
        self._was_never_calculated = content.startswith(_XLS_START) and _SAVED_BY_OFFICE not in content
        with _as_input_errors(source):
            if content.startswith(_ZIP_START):
                archive = zipfile.ZipFile(io.BytesIO(content))
                unpacked = sum(entry.file_size for entry in archive.infolist())
                limits.enforce(limits.SPREADSHEET_BYTES, unpacked, "unpacked", source)
                if "content.xml" in archive.namelist():
                    self._ods_extras = ods.read_extras(archive.read("content.xml"), bare_numbers=bare_numbers)
                else:
                    rewritten, self.formulas = xlsx.rewrite_as_shown(archive, bare_numbers=bare_numbers)
                    content = rewritten or content
            self._workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        self.sheet_names = self._workbook.sheet_names

    def rows(self, sheet_name: str) -> Iterator[NumberedRow]:
        with _as_input_errors(self.source):
            sheet = self._workbook.get_sheet_by_name(sheet_name, load_merged_cells=self._ods_extras is None)
            limits.enforce(limits.SHEET_CELLS, sheet.total_height * sheet.total_width, "sheet_cells", self.source)
            rows: list[Any] = sheet.to_python(skip_empty_area=False, preserve_errors=True, empty_as_none=True)
            if self._ods_extras is None:
                extras = ods.SheetExtras(merged=sheet.merged_cell_ranges)
            else:
                extras = self._ods_extras[sheet_name]
        if self._was_never_calculated:
            self.formulas.add(_HIDDEN_FORMULA)
            rows = [[_HIDDEN_FORMULA if cell == "" else cell for cell in row] for row in rows]
        for overlay in extras.overlays:
            for row in rows[overlay.rows.start : overlay.rows.stop]:
                columns = slice(overlay.columns.start, overlay.columns.stop)
                row[columns] = [overlay.text] * len(row[columns])
            if overlay.is_formula:
                self.formulas.add(overlay.text)
        for (top, column), (bottom, _) in extras.merged:  # a cell merged downwards is in each of its rows
            for row in rows[top + 1 : bottom + 1]:
                row[column : column + 1] = rows[top][column : column + 1]
        for number, cells in enumerate(rows, 1):
            yield number, [_cell_text(cell) for cell in cells]


def read_spreadsheet(
    content: bytes, source: Place, rule: HeaderRule, sheet: str | None, *, bare_numbers: bool
) -> Table:
    """The table of the named sheet, or else of the first sheet that has a wanted column."""
    spreadsheet = Spreadsheet(content, source, bare_numbers=bare_numbers)
    names = spreadsheet.sheet_names
    if sheet is not None:
        position = Labels(names).position(sheet)
        if position is None:
            raise unknown_name_error(source, "sheet", sheet, names)
        names = [names[position]]
    sheets_with_header, top_rows = [], []
    for name in names:
        rows = spreadsheet.rows(name)
        top = list(islice(rows, HEADER_WITHIN))
        top_rows += [cells for _, cells in top]
        if header := find_header(top, rule.wanted):
            sheets_with_header.append((name, header, chain(top[header[0] :], rows)))
    if not sheets_with_header:
        raise no_header_error(source, top_rows, rule.wanted)
    (name, header, body), *others = sheets_with_header
    table = build_table(source, header, body, rule, unit="row")
    may_group = any(_THOUSANDS_AS_TEXT.fullmatch(cell) for column in table.columns.values() for cell in column.cells)
    table = replace(table, formulas=frozenset(spreadsheet.formulas), points_may_group=may_group)
    if others:
        note = Note("sheet_chosen", sheet=name, others=join_names(other for other, *_ in others))
        return replace(table, notes=(*table.notes, note))
    return table


@contextmanager
def _as_input_errors(source: Place) -> Iterator[None]:
    """Turn any failure of zipfile or calamine into our error. A panic in Rust is not even an Exception."""
    try:
        yield
    except InputError:
        raise
    except BaseException as error:
        if not isinstance(error, Exception) and type(error).__name__ != "PanicException":
            raise
        key = "workbook_password" if type(error).__name__ == "PasswordError" else "workbook_unreadable"
        raise input_error(source, key) from None


def _cell_text(cell: object) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float):
        return label_of(float(spreadsheet_digits(cell)))
    return label_of(getattr(cell, "value", cell))  # calamine's CellError has its text, such as #REF!, as `value`
