"""The presets side by side, told and as JSON."""

from typing import Any

from sympy import Rational

from nbexplain.exact.decimals import as_text
from nbexplain.exact.symbolic import exact_text
from nbexplain.report.json_form import decimal_text
from nbexplain.report.story.narrator import Narrator
from nbexplain.report.story.question import question
from nbexplain.report.story.tell import titled
from nbexplain.report.symbols import X, probability
from nbexplain.solver.compare import Attempt, Change
from nbexplain.solver.sheet import Sheet
from nbexplain.typeset.document import Block, Document, Inline, Paragraph, Section, Table, TableColumn, Text, table_row
from nbexplain.typeset.maths import slashed
from nbexplain.typeset.writers.plain import PlainWriter


def tell_comparison(narrator: Narrator, attempts: list[Attempt]) -> Document:
    outcomes = {tuple(attempt.sheet.prediction) for attempt in attempts if attempt.sheet}
    verdict = narrator.paragraph("compare.agree" if len(outcomes) == 1 else "compare.disagree", "answer")
    decisions = {tuple(attempt.sheet.decision) for attempt in attempts if attempt.sheet}
    shifts = [narrator.paragraph("compare.decision", "answer")] * (len(decisions) > 1)
    posteriors = (probability(narrator.symbols.event(label), "∣", X) for label in narrator.sheet.classes)
    columns: tuple[TableColumn, ...] = (
        TableColumn(narrator.say("column.preset")),
        *(TableColumn((symbol,), "right") for symbol in posteriors),
        TableColumn(narrator.say("column.class")),
    )
    columns += (TableColumn(narrator.say("column.decision")),) * bool(narrator.problem.loss)
    table = Table(columns, tuple(table_row(*_row(narrator, attempt)) for attempt in attempts))
    sections = [question(narrator), Section(narrator.say("heading.presets"), (table, verdict, *shifts))]
    sections += [
        Section(narrator.say(f"preset.{attempt.preset}"), tuple(blocks), 2)
        for attempt in attempts
        if (blocks := _differences(narrator, attempt))
    ]
    return titled(narrator, sections, "title.comparison")


def _row(narrator: Narrator, attempt: Attempt) -> list[Inline | Text]:
    sheet = attempt.sheet
    figures: list[Inline] = ["–"] * len(narrator.sheet.classes)
    if sheet and sheet.posteriors:
        figures = [slashed(narrator.about(sheet).working.value(step)) for step in sheet.posteriors]
    choices = [sheet.prediction, sheet.decision] if sheet else [[], []]
    chosen = [", ".join(labels) or "–" for labels in choices[: 1 + bool(narrator.problem.loss)]]
    return [narrator.say(f"preset.{attempt.preset}"), *figures, *chosen]


def _differences(narrator: Narrator, attempt: Attempt) -> list[Block]:
    blocks: list[Block] = [Paragraph(_change(narrator, change)) for change in attempt.changes]
    if attempt.error:
        blocks.append(narrator.paragraph("compare.fails", error=attempt.error))
    return blocks + [Paragraph(text, "aside") for text in _caveats(narrator, attempt)]


def _caveats(narrator: Narrator, attempt: Attempt) -> list[Text]:
    notes = attempt.sheet.notes if attempt.sheet else []
    return [narrator.note(note) for note in notes if note.key.startswith(f"{attempt.preset}_")]


def _change(narrator: Narrator, change: Change) -> Text:
    key = {"smooth_prior": "priors_smoothed", "variance": change.value}.get(change.key, change.key)
    amount = slashed(narrator.number(change.value)) if isinstance(change.value, Rational) else ""
    convention = narrator.say(f"convention.{key}", value=amount)
    sheet = change.sheet
    if not change.moves_figures or sheet is None:
        return narrator.say("compare.no_effect", convention=convention, setting=change.key)
    best = next((step for step in sheet.posteriors if step.subject[0] in narrator.sheet.prediction), None)
    figure = narrator.about(sheet).working.statement(best or [*sheet.posteriors, sheet.evidence][0])
    return narrator.say(
        "compare.moves_class" if change.moves_class and sheet.prediction else "compare.moves_figures",
        convention=convention,
        setting=change.key,
        figure=figure,
        labels=narrator.names(sheet.prediction, "or"),
    )


def comparison_data(narrator: Narrator, attempts: list[Attempt]) -> dict[str, Any]:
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

    def difference(change: Change) -> dict[str, Any]:
        value = as_text(change.value) if isinstance(change.value, Rational) else change.value
        return {"convention": change.key, "value": value, "changes_class": change.moves_class}

    return {
        "presets": {
            attempt.preset: {
                **result(attempt.sheet),
                "error": attempt.error,
                "differences": [difference(change) for change in attempt.changes if change.moves_figures],
                "notes": [PlainWriter().text(text) for text in _caveats(narrator, attempt)],
            }
            for attempt in attempts
        }
    }
