"""The presets side by side, as a Document and as JSON."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from sympy import Rational

from nbexplain.exact.decimals import rational_text
from nbexplain.exact.sympy_form import exact_text
from nbexplain.report.context import ReportContext
from nbexplain.report.json_form import decimal_text
from nbexplain.report.locale import sentences
from nbexplain.report.solution.part_context import PartContext
from nbexplain.report.solution.question import query_text
from nbexplain.report.solution.statement import ProblemStatement
from nbexplain.report.symbols import X, probability
from nbexplain.solver.compare import ConventionChange, PresetResult
from nbexplain.solver.sheet import Sheet
from nbexplain.solver.workbook import WorkedPart
from nbexplain.typeset.document import (
    Block,
    Document,
    Inline,
    Paragraph,
    Section,
    TableBlock,
    TableColumn,
    Text,
    table_row,
)
from nbexplain.typeset.maths.nodes import with_slashes
from nbexplain.typeset.writers.plain import PlainWriter

# What each convention bears on. The phrase `compare.book_counts`, for example, says what the book does about counts.
_TOPIC_OF_CONVENTION = {
    "alpha": "counts",
    "m": "counts",
    "p": "counts",
    "smooth_prior": "priors",
    "variance": "variance",
    "variance_smoothing": "variance",
}


def comparison_document(report: ReportContext, compared: dict[WorkedPart, list[PresetResult]]) -> Document:
    sections: list[Section] = []
    for exercise in report.workbook.exercises:
        heading = ProblemStatement(report, exercise).heading()
        for part in (part for part in exercise.parts if part in compared):
            title = sentences(heading, (f"({part.part.label})",) if part.part.label else ())
            for section in _part_sections(report.part_context(part), compared[part], title):
                sections.append(replace(section, item=exercise.number or 0, part=part.label, context=title))
    return report.document(sections, "title.comparison")


def _part_sections(context: PartContext, results: list[PresetResult], title: Text) -> Iterator[Section]:
    """The table of all presets, and then a section for each that differs from the book."""
    query = [context.paragraph("question.observed", query=query_text(context))] if context.problem.query else []
    yield Section(title, (*_reasons(context, results), *query, *_side_by_side(context, results)))
    for result in results:
        if blocks := _differences(context, result):
            yield Section(context.say(f"preset.{result.preset}"), tuple(blocks), 2 if title else 1)


def _reasons(context: PartContext, results: list[PresetResult]) -> Iterator[Block]:
    """What the book does, and what each tool does instead, as far as it moves these figures."""
    changes_by_preset = {
        result.preset: [change for change in result.changes if change.moves_figures] for result in results
    }
    keys = {change.key for changes in changes_by_preset.values() for change in changes}
    if not keys:
        yield context.paragraph("compare.same")
        return
    topics = dict.fromkeys(topic for key, topic in _TOPIC_OF_CONVENTION.items() if key in keys)
    book = context.language.listed([context.say(f"compare.book_{topic}") for topic in topics])
    yield context.paragraph("compare.book", habits=book)
    for preset, changes in changes_by_preset.items():
        if changes:
            instead = context.language.listed([_convention(context, change) for change in changes])
            yield Paragraph.item(
                "•", context.say("compare.instead", tool=context.say(f"preset.{preset}"), conventions=instead)
            )


def _side_by_side(context: PartContext, results: list[PresetResult]) -> Iterator[Block]:
    posteriors = (probability(context.symbols.event(label), "∣", X) for label in context.sheet.classes)
    columns: tuple[TableColumn, ...] = (
        TableColumn(context.say("column.preset")),
        *(TableColumn((symbol,), "right") for symbol in posteriors),
        TableColumn(context.say("column.class")),
    )
    columns += (TableColumn(context.say("column.decision")),) * bool(context.problem.loss)
    yield TableBlock(columns, tuple(table_row(*_row(context, result)) for result in results))
    sheets = [result.sheet for result in results if result.sheet]
    if len({tuple(sheet.prediction) for sheet in sheets}) > 1:
        yield context.paragraph("compare.disagree", "answer")
    else:
        yield context.paragraph("compare.agree" if len(sheets) == len(results) else "compare.some_fail", "answer")
    if len({tuple(sheet.decision) for sheet in sheets}) > 1:
        yield context.paragraph("compare.decision", "answer")


def _row(context: PartContext, result: PresetResult) -> list[Inline | Text]:
    sheet = result.sheet
    figures: list[Inline] = ["–"] * len(context.sheet.classes)
    if sheet and sheet.posteriors:
        figures = [with_slashes(context.for_sheet(sheet).working.value(step)) for step in sheet.posteriors]
    choices = [sheet.prediction, sheet.decision] if sheet else [[], []]
    chosen = [", ".join(labels) or "–" for labels in choices[: 1 + bool(context.problem.loss)]]
    return [context.say(f"preset.{result.preset}"), *figures, *chosen]


def _differences(context: PartContext, result: PresetResult) -> list[Block]:
    blocks: list[Block] = [
        Paragraph(_change(context, change)) for change in result.changes if _applies(context, change)
    ]
    if result.error:
        blocks.append(context.paragraph("compare.fails", error=result.error))
    return blocks + [Paragraph(text, "aside") for text in _caveats(context, result)]


def _caveats(context: PartContext, result: PresetResult) -> list[Text]:
    """The notes on where a preset cannot follow its tool."""
    notes = result.sheet.notes if result.sheet else []
    return [context.note(note) for note in notes if note.key.startswith(f"{result.preset}_")]


def _applies(context: PartContext, change: ConventionChange) -> bool:
    """Whether a change is worth a sentence: not one of variances with no Gaussian, nor of smoothing with no counts."""
    topic = _TOPIC_OF_CONVENTION[change.key]
    if change.moves_figures or topic == "priors":
        return True
    return any((factor.kind == "gaussian") == (topic == "variance") for factor in context.sheet.factors)


def _convention(context: PartContext, change: ConventionChange) -> Text:
    key = {"smooth_prior": "priors_smoothed", "variance": change.value}.get(change.key, change.key)
    amount = with_slashes(context.number(change.value)) if isinstance(change.value, Rational) else ""
    return context.say(f"convention.{key}", value=amount)


def _change(context: PartContext, change: ConventionChange) -> Text:
    """A sentence on what one convention does to the winner's posterior."""
    convention, sheet = _convention(context, change), change.sheet
    if not change.moves_figures or sheet is None:
        return context.say("compare.no_effect", convention=convention, setting=change.key)
    best = next((step for step in sheet.posteriors if step.subject[0] in context.sheet.prediction), None)
    figure = context.for_sheet(sheet).working.statement(best or [*sheet.posteriors, sheet.evidence][0])
    return context.say(
        "compare.moves_class" if change.moves_class and sheet.prediction else "compare.moves_figures",
        convention=convention,
        setting=change.key,
        figure=figure,
        labels=context.names(sheet.prediction, "or"),
    )


def comparison_data(report: ReportContext, compared: dict[WorkedPart, list[PresetResult]]) -> dict[str, Any]:
    parts = {part.label: _part_data(report.part_context(part), results) for part, results in compared.items()}
    return parts.get("") or {"parts": parts}


def _part_data(context: PartContext, results: list[PresetResult]) -> dict[str, Any]:
    def sheet_data(sheet: Sheet | None) -> dict[str, Any]:
        posteriors = {
            step.subject[0]: {"exact": exact_text(step), "decimal": decimal_text(step)}
            for step in (sheet.posteriors if sheet else ())
        }
        return {
            "outcome": sheet and sheet.outcome,
            "prediction": sheet.prediction if sheet else [],
            "decision": sheet.decision if sheet else [],
            "posterior": posteriors,
        }

    def difference(change: ConventionChange) -> dict[str, Any]:
        value = rational_text(change.value) if isinstance(change.value, Rational) else change.value
        return {"convention": change.key, "value": value, "changes_class": change.moves_class}

    return {
        "presets": {
            result.preset: {
                **sheet_data(result.sheet),
                "error": result.error and context.language.told(result.error),
                "differences": [difference(change) for change in result.changes if change.moves_figures],
                "notes": [PlainWriter().text(text) for text in _caveats(context, result)],
            }
            for result in results
        }
    }
