"""A class's responses: a row per student, from a spreadsheet, a form's export or Moodle's."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from nbexplain import limits
from nbexplain.errors import InputError, Note, Phrase, fault, listing, placed, require, sentence
from nbexplain.marking.headings import Headings
from nbexplain.marking.markers import FINGERPRINT, Markers
from nbexplain.marking.moodle_export import moodle_rows
from nbexplain.tables.frames import as_frame, frame_table
from nbexplain.tables.labels import Labels, fold, tidy
from nbexplain.tables.read import Reading, read_table
from nbexplain.tables.table import Column, Table
from nbexplain.tables.totals import without_totals

_FIRST_NAMES = ("name", "nombre", "first name")
_SURNAMES = ("apellido(s)", "apellidos", "apellido", "last name", "surname")
_FULL_NAMES = ("full name", "nombre completo", "nombre y apellidos", "nombre y apellido", "apellidos y nombre")
_EMAILS = ("email address", "dirección de correo", "dirección de correo electrónico", "email", "correo electrónico")
_OTHER_EMAILS = ("e-mail", "e-mail address", "correo")
# In order of preference. Moodle imports grades by e-mail, username or id number.
_IDS = [
    *("student", "estudiante", "alumno"),
    *_EMAILS,
    *("username", "nombre de usuario", "id number", "número de id"),
    *_FIRST_NAMES,
    *_OTHER_EMAILS,
    *_FULL_NAMES,
]
_VARIANTS = ("variant", "variante")
_BOOKKEEPING = re.compile(
    r"(timestamp|marca temporal|id|total score|total points|total de puntos|score|puntuación|quiz feedback|"
    r"puntuación total|puntos totales|comentarios del? cuestionario|"
    r"(start|completion|last modified|grade posted) time|hora de .*|(first|last) name|surname|apellido.*|"
    r".* \[(score|feedback|puntuación|comentarios)\]|(points|feedback|puntos|comentarios)( -|:) .*)"
)


@dataclass(frozen=True)
class Response:
    student: str  # empty if the row names no one
    place: Phrase
    variant: str  # as typed
    answers: dict[str, str]
    contacts: dict[str, str] = field(default_factory=dict)  # `name` and `email`, where `student` is something else


@dataclass(frozen=True)
class Responses:
    rows: list[Response]
    names: list[str]  # of the steps that have a column
    unused: list[str]  # the columns that map to nothing
    from_spreadsheet: bool
    notes: tuple[Note, ...] = ()


def response_table(responses: Any, id_column: str | None, reading: Reading) -> Table:
    """Of a file or a DataFrame."""
    if not isinstance(responses, str | PathLike):
        frame = as_frame(responses)
        return without_totals(frame_table(frame.reset_index() if frame.index.name else frame, "responses"))
    try:
        return read_table(Path(responses), Labels([id_column] if id_column else _IDS, case_sensitive=True), reading)
    except InputError as error:
        if error.key != "unknown" or error.cause is None:
            raise
        details = error.cause.details | {"advice": sentence(Phrase("advice.id_column"))}
        raise placed(error.place, Phrase(error.cause.key, **details)) from None


def read_responses(
    table: Table,
    markers: Markers,
    headings: Headings,
    *,
    id_column: str | None,
    variant_column: str | None,
    skip_missing: bool,
) -> Responses:
    require(len(table), table.source, "no_responses")
    limits.within(limits.STUDENTS, len(table), "students", table.source)
    _check_fingerprints(table, markers)
    students = table.column(id_column) if id_column else _students(table)
    variants = _variants(table, variant_column) if markers.is_exam else None
    unused: list[str] = []
    if is_moodle := markers.is_exam and variants is None:
        scripts, names = moodle_rows(table, students, markers), markers.first.scheme.asked
    else:
        columns, unused = _step_columns(table, headings, skipped=[students, *filter(None, [variants])])
        _check_columns(table, markers, headings, list(columns), unused, skip_missing=skip_missing)
        scripts, names = _plain_rows(table, columns, variants), list(columns)
    contacts = _contacts(table, students)
    rows = [
        Response(
            tidy(students.cell(row)),
            Phrase(f"place.{table.unit}", number=int(table.lines[row])),
            *script,
            contacts={kind: tidy(column.cell(row)) for kind, column in contacts.items()},
        )
        for row, script in enumerate(scripts)
    ]
    # A line of responses.csv that was never filled in is no student.
    rows = [row for row in rows if row.student or any(map(str.strip, row.answers.values()))]
    require(rows, table.source, "no_responses")
    return Responses(rows, names, unused, from_spreadsheet=table.unit == "row" and not is_moodle, notes=table.notes)


def _plain_rows(
    table: Table, columns: dict[str, Column], variants: Column | None
) -> Iterator[tuple[str, dict[str, str]]]:
    for row in range(len(table)):
        answers = {name: _unquoted(column.cell(row)) for name, column in columns.items()}
        yield tidy(variants.cell(row)) if variants else "", answers


def _variants(table: Table, named: str | None) -> Column | None:
    return table.column(named) if named else next((table.column(n) for n in _VARIANTS if table.names.find(n)), None)


def _check_fingerprints(table: Table, markers: Markers) -> None:
    """Answers to one exam would score next to nothing against another."""
    for column in table.columns.values() if markers.is_exam else ():
        for code, cell in enumerate(column.cells):
            if (found := FINGERPRINT.search(cell)) and found[0].upper() != markers.fingerprint:
                place = table.place(column.first_row(code))
                raise fault(place, "other_exam", theirs=found[0], ours=markers.fingerprint or "–")


def _students(table: Table) -> Column:
    named = _first_filled(table, _IDS)
    if named is None:
        raise fault(table.source, "no_students", column=next(filter(None, map(table.names.find, _IDS)), _IDS[0]))
    return _with_surname(table, named)


def _contacts(table: Table, students: Column) -> dict[str, Column]:
    name = _first_filled(table, [*_FULL_NAMES, *_FIRST_NAMES]) or _first_filled(table, ["estudiante", "alumno"])
    found = {"name": name and _with_surname(table, name), "email": _first_filled(table, [*_EMAILS, *_OTHER_EMAILS])}
    return {kind: column for kind, column in found.items() if column and column.name != students.name}


def _first_filled(table: Table, names: list[str]) -> Column | None:
    columns = (table.columns[found] for name in names if (found := table.names.find(name)))
    return next((c for c in columns if any(fold(cell) not in ("", "anonymous", "anónimo") for cell in c.cells)), None)


def _with_surname(table: Table, named: Column) -> Column:
    surname = next((table.column(name) for name in _SURNAMES if table.names.find(name)), None)
    if surname is None or fold(named.name) not in _FIRST_NAMES:
        return named
    return Column(
        named.name, np.arange(len(table)), [f"{named.cell(row)} {surname.cell(row)}" for row in range(len(table))]
    )


def _step_columns(table: Table, headings: Headings, skipped: list[Column]) -> tuple[dict[str, Column], list[str]]:
    """The column of each step, and the headings that map to none."""
    others = [name for name in table.columns if name not in [column.name for column in skipped]]
    named = {heading: name for heading in others if (name := headings.named(heading))}
    others = [heading for heading in others if heading not in named and not _is_bookkeeping(table.columns[heading])]
    printed = {heading: headings.printed(heading) for heading in others}
    settled = {heading: names[0] for heading, names in printed.items() if len(names) == 1}
    named |= {heading: name for heading, name in settled.items() if name not in named.values()}
    columns: dict[str, Column] = {}
    for heading in (heading for heading in table.columns if heading in named):
        if (name := named[heading]) in columns:
            raise fault(table.source, "same_column", first=columns[name].name, second=heading, name=name)
        columns[name] = table.columns[heading]
    return columns, [heading for heading in others if heading not in named]


def _check_columns(
    table: Table, markers: Markers, headings: Headings, names: list[str], unused: list[str], *, skip_missing: bool
) -> None:
    """A question whose column was overlooked would cost the whole class its points."""
    scheme = markers.first.scheme
    remedy = Phrase("advice.exam_columns" if markers.is_exam else "advice.columns", unused=listing(unused) or "–")
    printed = {heading: headings.printed(heading) for heading in unused}
    may_skip = skip_missing and any(name in names for name in scheme.asked)
    for name in (name for name in scheme.numbers if name not in names):
        if vague := next((heading for heading in unused if name in printed[heading]), None):
            numbers = listing(scheme.numbers[rival] for rival in printed[vague])
            raise fault(table.source, "vague_column", heading=vague, numbers=numbers)
        if scheme.asked and not may_skip:
            raise fault(table.source, "no_column", name=name, number=scheme.numbers[name], remedy=remedy)
    require(names, table.source, "no_step_columns", remedy=remedy)


def _is_bookkeeping(column: Column) -> bool:
    heading = fold(column.name)
    return heading in _IDS or bool(_BOOKKEEPING.fullmatch(heading)) or any(map(FINGERPRINT.fullmatch, column.cells))


def _unquoted(cell: str) -> str:
    """People type '2/9 to stop a spreadsheet making a date of it."""
    return cell.strip().removeprefix("'")
