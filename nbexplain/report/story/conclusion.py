"""From the likelihoods to the decision: products, normalisation, risks, and what to keep in mind."""

from collections.abc import Iterator

from nbexplain.exact.expr import ONE, Expr, total
from nbexplain.exact.order import sign
from nbexplain.problem.features import TEXT_KINDS
from nbexplain.report.story import charts
from nbexplain.report.story.narrator import Narrator
from nbexplain.report.story.question import answer, zero_factors
from nbexplain.solver.estimates import Frequency
from nbexplain.solver.gaussian import GaussianFactor
from nbexplain.typeset.document import Block, Inline, Paragraph, Section, Table, TableColumn, Text, table_row
from nbexplain.typeset.maths import Gap, Maths, row, slashed

# These are for whoever prepares the data, not for a class; they reach standard error and JSON.
_READING_NOTES = ("numbers_", "looks_", "merged", "sheet_", "unnamed_", "mostly_")
_REVEALING_NOTES = ("evidence_disagrees", "far_from_data")


def scores(narrator: Narrator) -> Section:
    sheet = narrator.sheet
    logarithms = narrator.abridged.in_logarithms or any(factor.kind in TEXT_KINDS for factor in sheet.factors)
    blocks: list[Block] = [narrator.paragraph("scores.lead")]
    if logarithms:
        blocks.append(
            narrator.paragraph("scores.fractional" if narrator.abridged.in_logarithms else "scores.logarithms")
        )
    for label, likelihood, score in zip(sheet.classes, sheet.likelihoods, sheet.scores, strict=True):
        steps = [likelihood] if len(sheet.factors) > 1 and not narrator.abridged.in_logarithms else []
        logged = [sheet.log_scores[label]] if logarithms and label in sheet.log_scores else []
        steps += [*logged, score] if narrator.abridged.in_logarithms else [score, *logged]
        blocks += map(narrator.equation, steps)
    if not narrator.blank and (zeros := zero_factors(narrator)):
        cells = (cell for factor in sheet.factors for cells in factor.cells for cell in cells)
        counted = any(isinstance(cell, Frequency) and sign(cell) == 0 for cell in cells)
        blocks.append(narrator.paragraph("scores.zero_counted" if counted else "scores.zero", zeros=zeros))
    return Section(narrator.say("heading.scores"), tuple(blocks))


def normalisation(narrator: Narrator) -> Iterator[Section]:
    sheet = narrator.sheet
    lead = "given" if narrator.problem.evidence else "lead" if sheet.posteriors else "undefined"
    steps = (sheet.evidence, *sheet.posteriors)
    yield Section(
        narrator.say("heading.posteriors"), (narrator.paragraph(f"posteriors.{lead}"), *map(narrator.equation, steps))
    )
    if sheet.risks:
        yield Section(
            narrator.say("heading.risks"), (narrator.paragraph("risks.lead"), *map(narrator.equation, sheet.risks))
        )


def decision(narrator: Narrator) -> Iterator[Section]:
    verdict = answer(narrator)
    if narrator.blank and narrator.sheet.outcome != "partial":
        verdict = (narrator.paragraph("answer.blank", "answer", gap=Gap()),)
    heading = "heading.result" if narrator.sheet.outcome == "partial" else "heading.decision"
    yield Section(narrator.say(heading), (_closing_table(narrator), *verdict))
    for title, drawn in [("heading.shift", charts.shift), ("heading.push", charts.pushes)]:
        if found := tuple(drawn(narrator)):
            yield Section(narrator.say(title), found, 2)


def remarks(narrator: Narrator, *, every_note: bool = False) -> Section:
    hidden = (() if every_note else _READING_NOTES) + (_REVEALING_NOTES if narrator.blank else ())
    blocks = [Paragraph(narrator.note(note)) for note in narrator.sheet.notes if not note.key.startswith(hidden)]
    blocks.append(narrator.paragraph("remarks.conventions", conventions=conventions(narrator)))
    blocks.append(narrator.paragraph("remarks.rounding", equals=row("="), about=row("≈")))
    if sum(seen.times or 1 for factor in narrator.sheet.factors for seen in factor.observations) > 1:
        blocks.append(narrator.paragraph("remarks.dependence"))
    return Section(narrator.say("heading.remarks"), tuple(blocks))


def conventions(narrator: Narrator) -> Text:
    """Those that bear on this problem."""
    chosen, sheet = narrator.problem.conventions, narrator.sheet
    counted_priors = any(isinstance(prior, Frequency) for prior in sheet.priors)
    smoothed_priors = counted_priors and chosen.smooth_prior and chosen.alpha
    priors = (
        "smoothed" if smoothed_priors else "counted" if counted_priors else chosen.priors.replace("counted", "stated")
    )
    used = [narrator.say(f"convention.priors_{priors}")]
    if any(isinstance(factor.cells[0][0], Frequency) for factor in sheet.factors):
        way = "m" if chosen.m else "alpha" if chosen.smooths else "unsmoothed"
        used.append(narrator.say(f"convention.{way}", value=slashed(narrator.number(chosen.m or chosen.alpha))))
        used += [narrator.say("convention.p", value=slashed(narrator.number(chosen.p)))] if chosen.p is not None else []
    if normals := [factor.normals[0] for factor in sheet.factors if isinstance(factor, GaussianFactor)]:
        estimated = any(normal.stated is None for normal in normals)
        used += [narrator.say(f"convention.{chosen.variance}")] if estimated else []
        for key in (
            "variance_floor",
            "round_parameters",
            *["variance_smoothing"] * bool(estimated and chosen.variance_smoothing),
        ):
            if (value := getattr(chosen, key)) is not None:
                used.append(narrator.say(f"convention.{key}", value=slashed(narrator.number(value))))
    if chosen.preset != "textbook":
        used.insert(0, narrator.say("convention.preset", name=narrator.say(f"preset.{chosen.preset}")))
    return tuple(part for text in used for part in ("; ", *text))[1:]


def _closing_table(narrator: Narrator) -> Table:
    sheet = narrator.sheet

    def figure(value: Expr) -> Maths:
        return Gap() if narrator.blank else narrator.figures.decimal(value).maths

    columns = [sheet.priors, sheet.likelihoods, sheet.scores, *([sheet.posteriors] if sheet.posteriors else [])]
    rows = [
        table_row(
            label, *(figure(column[at]) for column in columns), marked=label in sheet.prediction and not narrator.blank
        )
        for at, label in enumerate(sheet.classes)
    ]
    if sheet.outcome != "partial":
        stated = narrator.problem.evidence is not None
        scored = total(sheet.scores) if stated else sheet.evidence
        posterior = [figure(total(sheet.posteriors) if stated else ONE)] if sheet.posteriors else []
        totals: list[Inline] = [figure(total(sheet.priors)), "", figure(scored), *posterior]
        rows.append(table_row(narrator.say("column.total"), *totals, ruled=True))
    names = ["prior", "likelihood", "score", "posterior"][: len(columns)]
    headings = (TableColumn(narrator.say(f"column.{name}"), "right") for name in names)
    return Table((TableColumn(narrator.say("column.class")), *headings), tuple(rows))
