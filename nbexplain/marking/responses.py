"""A class's responses: a row per student, from a spreadsheet, a form's export or Moodle's."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from nbexplain import limits
from nbexplain.errors import InputError, listing
from nbexplain.marking.marker import Marker
from nbexplain.marking.scheme import answerable
from nbexplain.problem.schema import require
from nbexplain.tables.labels import Labels, fold, tidy
from nbexplain.tables.read import Reading, read_table
from nbexplain.tables.table import Column, Table

_FIRST_NAMES = ("name", "nombre", "first name")
_SURNAMES = ("apellido(s)", "apellidos", "apellido", "last name", "surname")
# In order of preference. Moodle imports grades by e-mail, username or id number.
_IDS = [
    *("student", "estudiante", "alumno"),
    *("email address", "dirección de correo", "dirección de correo electrónico", "email", "correo electrónico"),
    *("username", "nombre de usuario", "id number", "número de id"),
    *_FIRST_NAMES,
]
_VARIANTS = ("variant", "variante")
_BOOKKEEPING = re.compile(
    r"(timestamp|marca temporal|id|total score|total points|total de puntos|score|puntuación|quiz feedback|"
    r"(start|completion|last modified|grade posted) time|hora de .*|(first|last) name|surname|apellido.*|"
    r".* \[(score|feedback|puntuación|comentarios)\]|(points|feedback|puntos|comentarios)( -|:) .*)"
)


@dataclass(frozen=True)
class Response:
    student: str  # empty if the row names no one
    place: str
    variant: str  # as typed
    answers: dict[str, str]


@dataclass(frozen=True)
class Responses:
    rows: list[Response]
    names: list[str]  # of the steps that have a column
    unused: list[str]  # the columns that map to nothing
    from_spreadsheet: bool


def variant_id(typed: str, ids: Mapping[str, object]) -> str | None:
    """V07, also as v7 or 7."""
    if typed in ids:
        return typed
    number = re.fullmatch(r"(?:v|variante?)?[\s.-]*0*([0-9]{1,9})", fold(typed))
    return next((id for id in ids if fold(id) == fold(typed) or (number and id.lstrip("V0") == number[1])), None)


def read_responses(path: Path, markers: Mapping[str, Marker], id_column: str | None, reading: Reading) -> Responses:
    """`markers` is by variant; a lone problem has the variant ""."""
    marker = next(iter(markers.values()))
    try:
        table = read_table(path, Labels([id_column] if id_column else _IDS, case_sensitive=True), reading)
    except InputError as error:
        hint = " Name the column that identifies students with --id." if "there is no column" in str(error) else ""
        raise InputError(f"{error}{hint}") from None
    require(len(table), table.source, "there are no responses. Add a row for each student.")
    limits.within(limits.STUDENTS, len(table), "students", table.source)
    students = table.column(id_column) if id_column else _students(table)
    variants = next((table.column(name) for name in _VARIANTS if table.names.find(name)), None)
    is_exam = "" not in markers
    if is_exam and variants is None:
        return Responses(list(_moodle(table, students, markers)), marker.scheme.asked, [], from_spreadsheet=False)

    columns = _step_columns(table, marker, skip=students)
    used = {
        students.name,
        *(column.name for column in columns.values()),
        *([variants.name] if variants and is_exam else []),
    }
    unused = [
        name
        for name in table.columns
        if name not in used and fold(name) not in _IDS and not _BOOKKEEPING.fullmatch(fold(name))
    ]
    remedy = f"Head a column with its name, or map one under [marking.columns]. Not used: {listing(unused) or 'none'}."
    require(columns, table.source, f"no column is a step. {remedy}")
    for name in marker.scheme.asked:
        require(name in columns, table.source, f'"{name}" is asked, and has no column. {remedy}')
    rows = [
        Response(
            tidy(students.cell(row)),
            f"{table.unit} {table.lines[row]}",
            tidy(variants.cell(row)) if variants and is_exam else "",
            {name: _unquoted(column.cell(row)) for name, column in columns.items()},
        )
        for row in range(len(table))
    ]
    # A line of responses.csv that was never filled in is no student.
    rows = [row for row in rows if row.student or any(map(str.strip, row.answers.values()))]
    require(rows, table.source, "there are no responses. Fill in a row for each student.")
    return Responses(rows, list(columns), unused, from_spreadsheet=table.unit == "row")


def _students(table: Table) -> Column:
    columns = [table.columns[found] for name in _IDS if (found := table.names.find(name))]
    named = next((c for c in columns if any(fold(cell) not in ("", "anonymous", "anónimo") for cell in c.cells)), None)
    if named is None:
        raise InputError(f'{table.source}: "{columns[0].name}" names no student. Name a column that does with --id.')
    surname = next((table.column(name) for name in _SURNAMES if table.names.find(name)), None)
    if surname is None or fold(named.name) not in _FIRST_NAMES:
        return named
    return Column(
        named.name, np.arange(len(table)), [f"{named.cell(row)} {surname.cell(row)}" for row in range(len(table))]
    )


def _step_columns(table: Table, marker: Marker, skip: Column) -> dict[str, Column]:
    columns: dict[str, Column] = {}
    for heading, column in table.columns.items():
        name = marker.scheme.columns.get(fold(heading)) or answerable(marker.sheet, heading)
        if name and column.name != skip.name:
            if name in columns:
                raise InputError(f'{table.source}: "{columns[name].name}" and "{heading}" are both {name}. Remove one.')
            columns[name] = column
    return columns


def _unquoted(cell: str) -> str:
    """People type '2/9 to stop a spreadsheet making a date of it."""
    return cell.strip().removeprefix("'")


def _moodle(table: Table, students: Column, markers: Mapping[str, Marker]) -> Iterator[Response]:
    """Moodle translates its headings, so the question is found by the variant id that it holds."""

    def id_in(question: str) -> str:
        return next((found for found in re.findall(r"\bV[0-9]+\b", question) if found in markers), "")

    columns = [column for column in table.columns.values() if column.name != students.name]
    at = next(
        (at for at, column in enumerate(columns[:-1]) if any(id_in(c) and len(c) > 20 for c in column.cells)), None
    )
    if at is None:
        raise InputError(
            f"{table.source}: nothing says which variant each student had. Add a column headed variant or, in "
            "Moodle's Responses report, also show the question text."
        )
    answered = fold(columns[at + 1].name)
    cause = (
        f'"{columns[at + 1].name}" follows the question, and is the key. Export the report with the responses shown.'
    )
    require(not re.search("right|corre[ct]|richtig|juste", answered), table.source, cause)
    for row in range(len(table)):
        variant, response = id_in(columns[at].cell(row)), columns[at + 1].cell(row).strip()
        asked = (markers.get(variant) or next(iter(markers.values()))).scheme.asked
        parts = _parts(response, len(asked))
        if parts is None:
            raise InputError(
                f'{table.place(row)}: "{columns[at + 1].name}" does not have the {len(asked)} parts of this exam. '
                "Export the responses of the quiz made from its moodle.xml."
            )
        place = f"{table.unit} {table.lines[row]}"
        yield Response(tidy(students.cell(row)), place, variant, dict(zip(asked, parts, strict=True)))


def _parts(response: str, count: int) -> list[str] | None:
    """Of "part 1: 2/9; part 2: 0,0141", in any language."""
    if response in ("", "-"):
        return [""] * count
    word = re.match(r"(\D+?)\s*1\s*:", response)
    if word is None:
        return None
    pieces = re.split(rf"(?:^|;\s*){re.escape(word[1])}\s*([0-9]+)\s*:", response)
    parts = {int(number): text.strip() for number, text in zip(pieces[1::2], pieces[2::2], strict=True)}
    return [parts.get(number, "") for number in range(1, count + 1)] if max(parts) <= count else None
