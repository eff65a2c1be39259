"""The presets side by side, told and as JSON."""

from typing import Any

from sympy import Rational

from nbexplain.exact.decimals import as_text
from nbexplain.exact.symbolic import exact_text
from nbexplain.report.document import Block, Document, Inline, Paragraph, Section, Table, TableColumn, Text, table_row
from nbexplain.report.json_form import decimal_text
from nbexplain.report.maths import slashed
from nbexplain.report.story.narrator import Narrator
from nbexplain.report.story.question import question
from nbexplain.report.story.tell import titled
from nbexplain.report.symbols import X, probability
from nbexplain.report.writers.plain import PlainWriter
from nbexplain.solver.compare import Change, Variant
from nbexplain.solver.sheet import Sheet


def tell_comparison(teller: Narrator, variants: list[Variant]) -> Document:
    outcomes = {tuple(variant.sheet.prediction) for variant in variants if variant.sheet}
    verdict = teller.paragraph("compare.agree" if len(outcomes) == 1 else "compare.disagree", "answer")
    decisions = {tuple(variant.sheet.decision) for variant in variants if variant.sheet}
    shifts = [teller.paragraph("compare.decision", "answer")] * (len(decisions) > 1)
    posteriors = (probability(teller.symbols.event(label), "∣", X) for label in teller.sheet.classes)
    columns: tuple[TableColumn, ...] = (
        TableColumn(teller.say("column.preset")),
        *(TableColumn((symbol,), "right") for symbol in posteriors),
        TableColumn(teller.say("column.class")),
    )
    columns += (TableColumn(teller.say("column.decision")),) * bool(teller.problem.loss)
    table = Table(columns, tuple(table_row(*_row(teller, variant)) for variant in variants))
    sections = [question(teller), Section(teller.say("heading.presets"), (table, verdict, *shifts))]
    sections += [
        Section(teller.say(f"preset.{variant.preset}"), tuple(blocks), 2)
        for variant in variants
        if (blocks := _differences(teller, variant))
    ]
    return titled(teller, sections, "title.comparison")


def _row(teller: Narrator, variant: Variant) -> list[Inline | Text]:
    sheet = variant.sheet
    figures: list[Inline] = ["–"] * len(teller.sheet.classes)
    if sheet and sheet.posteriors:
        figures = [slashed(teller.about(sheet).working.value(step)) for step in sheet.posteriors]
    choices = [sheet.prediction, sheet.decision] if sheet else [[], []]
    chosen = [", ".join(labels) or "–" for labels in choices[: 1 + bool(teller.problem.loss)]]
    return [teller.say(f"preset.{variant.preset}"), *figures, *chosen]


def _differences(teller: Narrator, variant: Variant) -> list[Block]:
    blocks: list[Block] = [Paragraph(_change(teller, change)) for change in variant.changes]
    if variant.error:
        blocks.append(teller.paragraph("compare.fails", error=variant.error))
    return blocks + [Paragraph(text, "aside") for text in _caveats(teller, variant)]


def _caveats(teller: Narrator, variant: Variant) -> list[Text]:
    notes = variant.sheet.notes if variant.sheet else []
    return [teller.note(note) for note in notes if note.key.startswith(f"{variant.preset}_")]


def _change(teller: Narrator, change: Change) -> Text:
    key = {"smooth_prior": "priors_smoothed", "variance": change.value}.get(change.key, change.key)
    amount = slashed(teller.number(change.value)) if isinstance(change.value, Rational) else ""
    convention = teller.say(f"convention.{key}", value=amount)
    sheet = change.sheet
    if not change.moves_figures or sheet is None:
        return teller.say("compare.no_effect", convention=convention, setting=change.key)
    best = next((step for step in sheet.posteriors if step.subject[0] in teller.sheet.prediction), None)
    figure = teller.about(sheet).working.statement(best or [*sheet.posteriors, sheet.evidence][0])
    return teller.say(
        "compare.moves_class" if change.moves_class and sheet.prediction else "compare.moves_figures",
        convention=convention,
        setting=change.key,
        figure=figure,
        labels=teller.names(sheet.prediction, "or"),
    )


def comparison_data(teller: Narrator, variants: list[Variant]) -> dict[str, Any]:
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
            variant.preset: {
                **result(variant.sheet),
                "error": variant.error,
                "differences": [difference(change) for change in variant.changes if change.moves_figures],
                "notes": [PlainWriter().text(text) for text in _caveats(teller, variant)],
            }
            for variant in variants
        }
    }
