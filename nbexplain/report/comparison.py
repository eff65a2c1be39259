"""The presets side by side, told and as JSON."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from sympy import Rational

from nbexplain.exact.decimals import as_text
from nbexplain.exact.symbolic import exact_text
from nbexplain.report.context import ReportContext
from nbexplain.report.json_form import decimal_text
from nbexplain.report.locale import sentences
from nbexplain.report.solution.part_context import PartContext
from nbexplain.report.solution.question import observed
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
from nbexplain.typeset.maths import slashed
from nbexplain.typeset.writers.plain import PlainWriter

# By the convention that a tool changes: what the book does about it.
_BOOK = {"alpha": "counts", "m": "counts", "p": "counts", "smooth_prior": "priors", "variance": "variance"}
_BOOK |= {"variance_smoothing": "variance"}


def tell_comparison(report: ReportContext, compared: dict[WorkedPart, list[PresetResult]]) -> Document:
    sections: list[Section] = []
    for worked in report.workbook.exercises:
        statement_writer = ProblemStatement(report, worked)
        for part in (part for part in worked.parts if part in compared):
            context, attempts = report.context(part), compared[part]
            title = sentences(statement_writer.heading(), (f"({part.part.label})",) if part.part.label else ())
            asked = context.paragraph("question.observed", query=observed(context))
            opening = [*_reasons(context, attempts), *([asked] if context.problem.query else [])]
            found = [Section(title, (*opening, *_side_by_side(context, attempts)))]
            found += [
                Section(context.say(f"preset.{attempt.preset}"), tuple(blocks), 2 if title else 1)
                for attempt in attempts
                if (blocks := _differences(context, attempt))
            ]
            sections += (replace(one, item=worked.number or 0, part=part.label, context=title) for one in found)
    return report.titled(sections, "title.comparison")


def _reasons(context: PartContext, attempts: list[PresetResult]) -> Iterator[Block]:
    """What the book does, and what each tool does instead, as far as it moves these figures."""
    moving = {attempt.preset: [change for change in attempt.changes if change.moves_figures] for attempt in attempts}
    keys = {change.key for changes in moving.values() for change in changes}
    if not keys:
        yield context.paragraph("compare.same")
        return
    repeated_mistakes = dict.fromkeys(repeated_mistake for key, repeated_mistake in _BOOK.items() if key in keys)
    book = context.language.listed(
        [context.say(f"compare.book_{repeated_mistake}") for repeated_mistake in repeated_mistakes]
    )
    yield context.paragraph("compare.book", repeated_mistakes=book)
    for preset, changes in moving.items():
        if changes:
            instead = context.language.listed([_convention(context, change) for change in changes])
            yield Paragraph.item(
                "•", context.say("compare.instead", tool=context.say(f"preset.{preset}"), conventions=instead)
            )


def _side_by_side(context: PartContext, attempts: list[PresetResult]) -> Iterator[Block]:
    posteriors = (probability(context.symbols.event(label), "∣", X) for label in context.sheet.classes)
    columns: tuple[TableColumn, ...] = (
        TableColumn(context.say("column.preset")),
        *(TableColumn((symbol,), "right") for symbol in posteriors),
        TableColumn(context.say("column.class")),
    )
    columns += (TableColumn(context.say("column.decision")),) * bool(context.problem.loss)
    yield TableBlock(columns, tuple(table_row(*_row(context, attempt)) for attempt in attempts))
    sheets = [attempt.sheet for attempt in attempts if attempt.sheet]
    if len({tuple(sheet.prediction) for sheet in sheets}) > 1:
        yield context.paragraph("compare.disagree", "answer")
    else:
        yield context.paragraph("compare.agree" if len(sheets) == len(attempts) else "compare.some_fail", "answer")
    if len({tuple(sheet.decision) for sheet in sheets}) > 1:
        yield context.paragraph("compare.decision", "answer")


def _row(context: PartContext, attempt: PresetResult) -> list[Inline | Text]:
    sheet = attempt.sheet
    figures: list[Inline] = ["–"] * len(context.sheet.classes)
    if sheet and sheet.posteriors:
        figures = [slashed(context.about(sheet).working.value(step)) for step in sheet.posteriors]
    choices = [sheet.prediction, sheet.decision] if sheet else [[], []]
    chosen = [", ".join(labels) or "–" for labels in choices[: 1 + bool(context.problem.loss)]]
    return [context.say(f"preset.{attempt.preset}"), *figures, *chosen]


def _differences(context: PartContext, attempt: PresetResult) -> list[Block]:
    blocks: list[Block] = [
        Paragraph(_change(context, change)) for change in attempt.changes if _applies(context, change)
    ]
    if attempt.error:
        blocks.append(context.paragraph("compare.fails", error=attempt.error))
    return blocks + [Paragraph(text, "aside") for text in _caveats(context, attempt)]


def _caveats(context: PartContext, attempt: PresetResult) -> list[Text]:
    notes = attempt.sheet.notes if attempt.sheet else []
    return [context.note(note) for note in notes if note.key.startswith(f"{attempt.preset}_")]


def _applies(context: PartContext, change: ConventionChange) -> bool:
    """Nothing is said of variances with no numeric feature, or of smoothing with no counted one."""
    kinds = {factor.kind == "gaussian" for factor in context.sheet.factors}
    return change.moves_figures or _BOOK[change.key] == "priors" or (_BOOK[change.key] == "variance") in kinds


def _convention(context: PartContext, change: ConventionChange) -> Text:
    key = {"smooth_prior": "priors_smoothed", "variance": change.value}.get(change.key, change.key)
    amount = slashed(context.number(change.value)) if isinstance(change.value, Rational) else ""
    return context.say(f"convention.{key}", value=amount)


def _change(context: PartContext, change: ConventionChange) -> Text:
    convention, sheet = _convention(context, change), change.sheet
    if not change.moves_figures or sheet is None:
        return context.say("compare.no_effect", convention=convention, setting=change.key)
    best = next((step for step in sheet.posteriors if step.subject[0] in context.sheet.prediction), None)
    figure = context.about(sheet).working.statement(best or [*sheet.posteriors, sheet.evidence][0])
    return context.say(
        "compare.moves_class" if change.moves_class and sheet.prediction else "compare.moves_figures",
        convention=convention,
        setting=change.key,
        figure=figure,
        labels=context.names(sheet.prediction, "or"),
    )


def comparison_data(report: ReportContext, compared: dict[WorkedPart, list[PresetResult]]) -> dict[str, Any]:
    found = {part.label: _part_data(report.context(part), attempts) for part, attempts in compared.items()}
    return found.get("") or {"parts": found}


def _part_data(context: PartContext, attempts: list[PresetResult]) -> dict[str, Any]:
    def result(sheet: Sheet | None) -> dict[str, Any]:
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
        value = as_text(change.value) if isinstance(change.value, Rational) else change.value
        return {"convention": change.key, "value": value, "changes_class": change.moves_class}

    return {
        "presets": {
            attempt.preset: {
                **result(attempt.sheet),
                "error": attempt.error and context.language.told(attempt.error),
                "differences": [difference(change) for change in attempt.changes if change.moves_figures],
                "notes": [PlainWriter().text(text) for text in _caveats(context, attempt)],
            }
            for attempt in attempts
        }
    }
