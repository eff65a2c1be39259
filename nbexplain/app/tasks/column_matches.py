"""Which column of the responses answers which question, as far as the library can tell."""

from contextlib import suppress

import msgspec

from nbexplain.api.grades import open_markers, question_headings
from nbexplain.app.task_context import TaskContext
from nbexplain.app.tasks.responses import GradingSettings, marking_source, matches_still_asked
from nbexplain.base.errors import InputError, truncate
from nbexplain.grading.reading.question_columns import ResponseColumns
from nbexplain.grading.reading.responses import response_table
from nbexplain.grading.variant_markers import VariantMarkers
from nbexplain.report.context import ReportContext
from nbexplain.report.options import ReportOptions
from nbexplain.tables.read import ReadOptions
from nbexplain.tables.table import Table
from nbexplain.typeset.writers.plain import PlainWriter

_SAMPLE_CHARACTERS = 24


class ColumnMatch(msgspec.Struct):
    """A question, and the column that answers it."""

    name: str
    title: str
    heading: str  # empty if no column answers it


class ColumnMatches(msgspec.Struct):
    """What the form for matching columns shows."""

    samples: dict[str, str] = {}  # each column's first answer
    matches: list[ColumnMatch] = []
    needs_all: bool = False  # if not, a question that has no column is left out in any case


def match_columns(context: TaskContext) -> ColumnMatches:
    """As much of the form as can be worked out. An error is ignored here, since marking meets and reports it."""
    result, settings = ColumnMatches(), context.project.load(GradingSettings)
    with suppress(InputError):
        table = _table(context, settings)
        for name, column in table.columns.items():
            result.samples[name] = truncate(
                next((cell for cell in column.cells if cell.strip()), ""), _SAMPLE_CHARACTERS
            )
        markers = open_markers(marking_source(context.project))
        result.matches = _matches(context, table, markers)
        result.needs_all = markers.first.scheme.is_fixed
    return result


def _table(context: TaskContext, settings: GradingSettings) -> Table:
    assert context.project.responses
    try:
        return response_table(context.project.responses, settings.id_column or None, ReadOptions())
    except InputError:  # the column that was chosen is not in this file
        return response_table(context.project.responses, None, ReadOptions())


def _matches(context: TaskContext, table: Table, markers: VariantMarkers) -> list[ColumnMatch]:
    chosen = matches_still_asked(context.project.load(GradingSettings).columns, context.project)
    step_of_heading = ResponseColumns(table, question_headings(markers, ReportOptions(), chosen)).steps()
    heading_of_step = {step: heading for heading, step in step_of_heading.items()}
    marker = markers.first
    report = ReportContext(marker.workbook, ReportOptions(language=context.phrases.code), scheme=marker.scheme)
    matches = []
    for name, number in marker.scheme.numbers.items():
        title = PlainWriter().text(report.title_of(marker.askable(name)))
        matches.append(ColumnMatch(name, f"{number}. {title}", heading_of_step.get(name, "")))
    return matches
