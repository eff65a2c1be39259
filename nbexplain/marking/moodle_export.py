"""The Responses report of a Moodle quiz that was made from an exam's moodle.xml."""

import re
from collections.abc import Iterator

from nbexplain.errors import fault, require
from nbexplain.marking.markers import Markers
from nbexplain.tables.labels import fold
from nbexplain.tables.table import Column, Table


def moodle_rows(table: Table, students: Column, markers: Markers) -> Iterator[tuple[str, dict[str, str]]]:
    """Each row's variant and answers. Headings are translated, so a question is found by the id that it holds."""

    def id_in(question: str) -> str:
        return next((found for found in re.findall(r"\bV[0-9]+\b", question) if found in markers), "")

    columns = [column for column in table.columns.values() if column.name != students.name]
    at = next(
        (at for at, column in enumerate(columns[:-1]) if any(id_in(c) and len(c) > 20 for c in column.cells)), None
    )
    if at is None:
        raise fault(table.source, "no_variant_column")
    answered = columns[at + 1]
    is_key = re.search("right|corre[ct]|richtig|juste", fold(answered.name))
    require(not is_key, table.source, "moodle_key_column", column=answered.name)
    asked = markers.first.scheme.asked
    for row in range(len(table)):
        parts = _parts(answered.cell(row).strip(), len(asked))
        if parts is None:
            raise fault(table.place(row), "moodle_parts", column=answered.name, parts=len(asked))
        yield id_in(columns[at].cell(row)), dict(zip(asked, parts, strict=True))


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
