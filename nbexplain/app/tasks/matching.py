"""Which column of the responses answers which question, as far as the library can tell."""

from contextlib import suppress

import msgspec

from nbexplain.app.errand import Errand
from nbexplain.app.tasks.cohort import Settings, key_of, still_asked
from nbexplain.errors import InputError, clipped
from nbexplain.marking.markers import Markers
from nbexplain.marking.response_columns import ResponseColumns
from nbexplain.marking.responses import response_table
from nbexplain.report.marked.feedback import Tutor
from nbexplain.report.options import Options
from nbexplain.report.telling import Telling
from nbexplain.results.grades import _headings, _markers
from nbexplain.tables.read import Reading
from nbexplain.tables.table import Table
from nbexplain.typeset.writers.plain import PlainWriter

_SAMPLE = 24  # characters


class Match(msgspec.Struct):
    name: str
    title: str
    heading: str  # empty if no column answers it


class Matching(msgspec.Struct):
    samples: dict[str, str] = {}  # each column's first answer
    matches: list[Match] = []
    needs_all: bool = False  # if not, a question that has no column is left out in any case


def matching(errand: Errand) -> Matching:
    """As much as can be worked out; what stops it also stops the marking, which tells of it."""
    known, settings = Matching(), errand.work.recall(Settings)
    with suppress(InputError):
        table = _table(errand, settings)
        for name, column in table.columns.items():
            known.samples[name] = clipped(next((cell for cell in column.cells if cell.strip()), ""), _SAMPLE)
        markers = _markers(key_of(errand.work), {})
        known.matches = _matches(errand, table, markers)
        known.needs_all = markers.first.scheme.is_fixed
    return known


def _table(errand: Errand, settings: Settings) -> Table:
    assert errand.work.responses
    try:
        return response_table(errand.work.responses, settings.id_column or None, Reading())
    except InputError:  # the column that was chosen is not in this file
        return response_table(errand.work.responses, None, Reading())


def _matches(errand: Errand, table: Table, markers: Markers) -> list[Match]:
    chosen = still_asked(errand.work.recall(Settings).columns, errand.work)
    marker, headings = markers.first, _headings(markers, Options(), chosen)
    heading_of = {step: heading for heading, step in ResponseColumns(table, headings).steps().items()}
    tutor = Tutor(Telling(marker.workbook, Options(language=errand.wording.code), scheme=marker.scheme), marker)
    return [Match(name, _numbered(name, tutor), heading_of.get(name, "")) for name in marker.scheme.numbers]


def _numbered(name: str, tutor: Tutor) -> str:
    title = PlainWriter().text(tutor.telling.title_of(tutor.marker.askable(name)))
    return f"{tutor.marker.scheme.numbers[name]}. {title}"
