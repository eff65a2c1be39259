"""Which column of the responses answers which question, as far as the library can tell."""

from contextlib import suppress
from pathlib import Path

import msgspec

from nbexplain.app.task_context import TaskContext
from nbexplain.app.tasks.responses import GradingSettings, ResponseFile, markers_of, sat_exam
from nbexplain.app.tasks.wording import LecturerWording
from nbexplain.base.errors import InputError, truncate
from nbexplain.grading.reading.question_columns import ResponseColumns
from nbexplain.typeset.writers.plain import PlainWriter

_SAMPLE_CHARACTERS = 24


class ColumnMatch(msgspec.Struct):
    """A question, and the column that answers it."""

    name: str
    title: str
    heading: str  # empty if no column answers it


class ColumnMatches(msgspec.Struct):
    """What the form for matching one file's columns shows."""

    file: str = ""
    samples: dict[str, str] = {}  # each column's first answer
    id_column: str = ""
    variant_column: str = ""
    matches: list[ColumnMatch] = []
    needs_all: bool = False  # if not, a question that has no column is left out in any case


class ColumnChoices(msgspec.Struct):
    """What that form sends."""

    headings: list[str]  # all those of its file
    id_column: str
    variant_column: str
    columns: dict[str, str]
    skip_missing: bool

    def applied_to(self, settings: GradingSettings) -> GradingSettings:
        """The settings with these choices. Those about headings that only other files have are kept."""
        other_columns = {heading: name for heading, name in settings.columns.items() if heading not in self.headings}
        return msgspec.structs.replace(
            settings,
            id_column=self.id_column,
            variant_column=self.variant_column,
            other_id_columns=[heading for heading in settings.id_columns if heading not in self.headings],
            other_variant_columns=[heading for heading in settings.variant_columns if heading not in self.headings],
            columns=other_columns | self.columns,
            skip_missing=self.skip_missing,
        )


def match_columns(context: TaskContext, path: Path) -> ColumnMatches:
    """As much of the form as can be worked out. An error is ignored here, since marking meets and reports it."""
    project, result = context.project, ColumnMatches(path.name)
    with suppress(InputError):
        file = ResponseFile.read(path, project.load(GradingSettings))
        result.id_column, result.variant_column = file.id_column or "", file.variant_column or ""
        for name, column in file.table.columns.items():
            first_answer = next((cell for cell in column.cells if cell.strip()), "")
            result.samples[name] = truncate(first_answer, _SAMPLE_CHARACTERS)
        markers = markers_of(project, sat_exam(project))
        step_of_heading = ResponseColumns(file.table, file.headings(markers)).steps()
        heading_of_step = {step: heading for heading, step in step_of_heading.items()}
        report = LecturerWording(markers, context.phrases).writer().report
        for name, number in markers.first.scheme.numbers.items():
            title = PlainWriter().text(report.title_of(markers.first.askable(name)))
            result.matches.append(ColumnMatch(name, f"{number}. {title}", heading_of_step.get(name, "")))
        result.needs_all = markers.first.scheme.is_fixed
    return result
