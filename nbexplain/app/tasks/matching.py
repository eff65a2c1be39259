"""Which column of the responses answers which question, as far as the library can tell."""

from contextlib import suppress

import msgspec

from nbexplain.api.grades import _headings, _markers
from nbexplain.app.task_context import TaskContext
from nbexplain.app.tasks.responses import GradingSettings, key_of, still_asked
from nbexplain.base.errors import InputError, clipped
from nbexplain.grading.response_columns import ResponseColumns
from nbexplain.grading.responses import response_table
from nbexplain.grading.variant_markers import VariantMarkers
from nbexplain.report.context import ReportContext
from nbexplain.report.feedback.writer import FeedbackWriter
from nbexplain.report.options import ReportOptions
from nbexplain.tables.read import ReadOptions
from nbexplain.tables.table import Table
from nbexplain.typeset.writers.plain import PlainWriter

_SAMPLE = 24  # characters


class ColumnMatch(msgspec.Struct):
    name: str
    title: str
    heading: str  # empty if no column answers it


class ColumnMatches(msgspec.Struct):
    samples: dict[str, str] = {}  # each column's first answer
    matches: list[ColumnMatch] = []
    needs_all: bool = False  # if not, a question that has no column is left out in any case


def matching(context: TaskContext) -> ColumnMatches:
    """As much as can be worked out; what stops it also stops the marking, which tells of it."""
    known, settings = ColumnMatches(), context.work.recall(GradingSettings)
    with suppress(InputError):
        table = _table(context, settings)
        for name, column in table.columns.items():
            known.samples[name] = clipped(next((cell for cell in column.cells if cell.strip()), ""), _SAMPLE)
        markers = _markers(key_of(context.work), {})
        known.matches = _matches(context, table, markers)
        known.needs_all = markers.first.scheme.is_fixed
    return known


def _table(context: TaskContext, settings: GradingSettings) -> Table:
    assert context.work.responses
    try:
        return response_table(context.work.responses, settings.id_column or None, ReadOptions())
    except InputError:  # the column that was chosen is not in this file
        return response_table(context.work.responses, None, ReadOptions())


def _matches(context: TaskContext, table: Table, markers: VariantMarkers) -> list[ColumnMatch]:
    chosen = still_asked(context.work.recall(GradingSettings).columns, context.work)
    marker, headings = markers.first, _headings(markers, ReportOptions(), chosen)
    heading_of = {step: heading for heading, step in ResponseColumns(table, headings).steps().items()}
    feedback_writer = FeedbackWriter(
        ReportContext(marker.workbook, ReportOptions(language=context.wording.code), scheme=marker.scheme), marker
    )
    return [
        ColumnMatch(name, _numbered(name, feedback_writer), heading_of.get(name, "")) for name in marker.scheme.numbers
    ]


def _numbered(name: str, feedback_writer: FeedbackWriter) -> str:
    title = PlainWriter().text(feedback_writer.report.title_of(feedback_writer.marker.askable(name)))
    return f"{feedback_writer.marker.scheme.numbers[name]}. {title}"
