"""The presets side by side, told and as JSON."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from sympy import Rational

from nbexplain.exact.decimals import as_text
from nbexplain.exact.symbolic import exact_text
from nbexplain.report.json_form import decimal_text
from nbexplain.report.story.narrator import Narrator
from nbexplain.report.story.posing import Posing
from nbexplain.report.story.question import observed
from nbexplain.report.symbols import X, probability
from nbexplain.report.telling import Telling
from nbexplain.report.voice import sentences
from nbexplain.solver.compare import Attempt, Change
from nbexplain.solver.sheet import Sheet
from nbexplain.solver.workbook import WorkedPart
from nbexplain.typeset.document import Block, Document, Inline, Paragraph, Section, Table, TableColumn, Text, table_row
from nbexplain.typeset.maths import slashed
from nbexplain.typeset.writers.plain import PlainWriter

# By the convention that a tool changes: what the book does about it.
_BOOK = {"alpha": "counts", "m": "counts", "p": "counts", "smooth_prior": "priors", "variance": "variance"}
_BOOK |= {"variance_smoothing": "variance"}


def tell_comparison(telling: Telling, compared: dict[WorkedPart, list[Attempt]]) -> Document:
    sections: list[Section] = []
    for worked in telling.workbook.exercises:
        posing = Posing(telling, worked)
        for part in (part for part in worked.parts if part in compared):
            narrator, attempts = telling.narrator(part), compared[part]
            title = sentences(posing.heading(), (f"({part.part.label})",) if part.part.label else ())
            asked = narrator.paragraph("question.observed", query=observed(narrator))
            opening = [*_reasons(narrator, attempts), *([asked] if narrator.problem.query else [])]
            found = [Section(title, (*opening, *_side_by_side(narrator, attempts)))]
            found += [
                Section(narrator.say(f"preset.{attempt.preset}"), tuple(blocks), 2 if title else 1)
                for attempt in attempts
                if (blocks := _differences(narrator, attempt))
            ]
            sections += (replace(one, item=worked.number or 0, part=part.label, context=title) for one in found)
    return telling.titled(sections, "title.comparison")


def _reasons(narrator: Narrator, attempts: list[Attempt]) -> Iterator[Block]:
    """What the book does, and what each tool does instead, as far as it moves these figures."""
    moving = {attempt.preset: [change for change in attempt.changes if change.moves_figures] for attempt in attempts}
    keys = {change.key for changes in moving.values() for change in changes}
    if not keys:
        yield narrator.paragraph("compare.same")
        return
    habits = dict.fromkeys(habit for key, habit in _BOOK.items() if key in keys)
    book = narrator.language.listed([narrator.say(f"compare.book_{habit}") for habit in habits])
    yield narrator.paragraph("compare.book", habits=book)
    for preset, changes in moving.items():
        if changes:
            instead = narrator.language.listed([_convention(narrator, change) for change in changes])
            yield Paragraph.item(
                "•", narrator.say("compare.instead", tool=narrator.say(f"preset.{preset}"), conventions=instead)
            )


def _side_by_side(narrator: Narrator, attempts: list[Attempt]) -> Iterator[Block]:
    posteriors = (probability(narrator.symbols.event(label), "∣", X) for label in narrator.sheet.classes)
    columns: tuple[TableColumn, ...] = (
        TableColumn(narrator.say("column.preset")),
        *(TableColumn((symbol,), "right") for symbol in posteriors),
        TableColumn(narrator.say("column.class")),
    )
    columns += (TableColumn(narrator.say("column.decision")),) * bool(narrator.problem.loss)
    yield Table(columns, tuple(table_row(*_row(narrator, attempt)) for attempt in attempts))
    sheets = [attempt.sheet for attempt in attempts if attempt.sheet]
    if len({tuple(sheet.prediction) for sheet in sheets}) > 1:
        yield narrator.paragraph("compare.disagree", "answer")
    else:
        yield narrator.paragraph("compare.agree" if len(sheets) == len(attempts) else "compare.some_fail", "answer")
    if len({tuple(sheet.decision) for sheet in sheets}) > 1:
        yield narrator.paragraph("compare.decision", "answer")


def _row(narrator: Narrator, attempt: Attempt) -> list[Inline | Text]:
    sheet = attempt.sheet
    figures: list[Inline] = ["–"] * len(narrator.sheet.classes)
    if sheet and sheet.posteriors:
        figures = [slashed(narrator.about(sheet).working.value(step)) for step in sheet.posteriors]
    choices = [sheet.prediction, sheet.decision] if sheet else [[], []]
    chosen = [", ".join(labels) or "–" for labels in choices[: 1 + bool(narrator.problem.loss)]]
    return [narrator.say(f"preset.{attempt.preset}"), *figures, *chosen]


def _differences(narrator: Narrator, attempt: Attempt) -> list[Block]:
    blocks: list[Block] = [
        Paragraph(_change(narrator, change)) for change in attempt.changes if _applies(narrator, change)
    ]
    if attempt.error:
        blocks.append(narrator.paragraph("compare.fails", error=attempt.error))
    return blocks + [Paragraph(text, "aside") for text in _caveats(narrator, attempt)]


def _caveats(narrator: Narrator, attempt: Attempt) -> list[Text]:
    notes = attempt.sheet.notes if attempt.sheet else []
    return [narrator.note(note) for note in notes if note.key.startswith(f"{attempt.preset}_")]


def _applies(narrator: Narrator, change: Change) -> bool:
    """Nothing is said of variances with no numeric feature, or of smoothing with no counted one."""
    kinds = {factor.kind == "gaussian" for factor in narrator.sheet.factors}
    return change.moves_figures or _BOOK[change.key] == "priors" or (_BOOK[change.key] == "variance") in kinds


def _convention(narrator: Narrator, change: Change) -> Text:
    key = {"smooth_prior": "priors_smoothed", "variance": change.value}.get(change.key, change.key)
    amount = slashed(narrator.number(change.value)) if isinstance(change.value, Rational) else ""
    return narrator.say(f"convention.{key}", value=amount)


def _change(narrator: Narrator, change: Change) -> Text:
    convention, sheet = _convention(narrator, change), change.sheet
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


def comparison_data(telling: Telling, compared: dict[WorkedPart, list[Attempt]]) -> dict[str, Any]:
    found = {part.label: _part_data(telling.narrator(part), attempts) for part, attempts in compared.items()}
    return found.get("") or {"parts": found}


def _part_data(narrator: Narrator, attempts: list[Attempt]) -> dict[str, Any]:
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
                "error": attempt.error and narrator.language.told(attempt.error),
                "differences": [difference(change) for change in attempt.changes if change.moves_figures],
                "notes": [PlainWriter().text(text) for text in _caveats(narrator, attempt)],
            }
            for attempt in attempts
        }
    }
