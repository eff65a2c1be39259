"""Checks for cells that cannot be data: a spreadsheet's errors, formulas with no value, and mixed encodings."""

from collections.abc import Collection, Iterable

from nbexplain.base.errors import truncate
from nbexplain.tables.cells import is_spreadsheet_error
from nbexplain.tables.frames import ArrayColumn, MatrixColumn
from nbexplain.tables.numbers import unknown_codes
from nbexplain.tables.table import Column, Table


def check_values(table: Table, columns: Iterable[Column], missing: Collection[str]) -> None:
    """Refuse a cell such as #REF!, or a formula that was never worked out, unless it is listed as unknown."""
    for column in columns:
        if isinstance(column, ArrayColumn | MatrixColumn):
            continue
        suspects = [
            code
            for code, cell in enumerate(column.cells)
            if cell in table.formulas or (("#" in cell or "Err:" in cell) and is_spreadsheet_error(cell))
        ]
        unknown = unknown_codes(column, missing) if suspects else ()
        for code in suspects:
            if code not in unknown:
                key = "cell_formula" if column.cells[code] in table.formulas else "cell_error"
                raise table.fault(column, code, key)


def check_one_encoding(table: Table) -> None:
    """Refuse a table that was not read as UTF-8 if some of it is UTF-8, which then shows as "SÃ­" for "Sí"."""
    from ftfy import fix_encoding

    for column in table.columns.values():
        for code, cell in enumerate(column.cells):
            if not cell.isascii() and (meant := fix_encoding(cell)) != cell:
                raise table.fault(column, code, "cell_other_encoding", meant=truncate(meant))
