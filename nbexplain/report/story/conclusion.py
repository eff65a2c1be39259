"""From the likelihoods to the decision: products, normalisation, risks, and what to keep in mind."""

from collections.abc import Iterator

from nbexplain.exact.expr import ONE, Expr, total
from nbexplain.exact.order import sign
from nbexplain.problem.features import TEXT_KINDS
from nbexplain.report.document import Block, Inline, Paragraph, Section, Table, TableColumn, Text, table_row
from nbexplain.report.maths import Gap, Maths, row, slashed
from nbexplain.report.story import charts
from nbexplain.report.story.narrator import Narrator
from nbexplain.report.story.question import answer, zero_factors
from nbexplain.solver.estimates import Frequency
from nbexplain.solver.gaussian import GaussianFactor

# These are for whoever prepares the data, not for a class; they reach standard error and JSON.
_READING_NOTES = ("numbers_", "looks_", "merged", "sheet_", "unnamed_", "mostly_")
_REVEALING_NOTES = ("evidence_disagrees", "far_from_data")


def scores(teller: Narrator) -> Section:
    sheet = teller.sheet
    logarithms = teller.abridged.in_logarithms or any(factor.kind in TEXT_KINDS for factor in sheet.factors)
    blocks: list[Block] = [teller.paragraph("scores.lead")]
    if logarithms:
        blocks.append(teller.paragraph("scores.fractional" if teller.abridged.in_logarithms else "scores.logarithms"))
    for label, likelihood, score in zip(sheet.classes, sheet.likelihoods, sheet.scores, strict=True):
        steps = [likelihood] if len(sheet.factors) > 1 and not teller.abridged.in_logarithms else []
        logged = [sheet.log_scores[label]] if logarithms and label in sheet.log_scores else []
        steps += [*logged, score] if teller.abridged.in_logarithms else [score, *logged]
        blocks += map(teller.equation, steps)
    if not teller.blank and (zeros := zero_factors(teller)):
        cells = (cell for factor in sheet.factors for cells in factor.cells for cell in cells)
        counted = any(isinstance(cell, Frequency) and sign(cell) == 0 for cell in cells)
        blocks.append(teller.paragraph("scores.zero_counted" if counted else "scores.zero", zeros=zeros))
    return Section(teller.say("heading.scores"), tuple(blocks))


def normalisation(teller: Narrator) -> Iterator[Section]:
    sheet = teller.sheet
    lead = "given" if teller.problem.evidence else "lead" if sheet.posteriors else "undefined"
    steps = (sheet.evidence, *sheet.posteriors)
    yield Section(
        teller.say("heading.posteriors"), (teller.paragraph(f"posteriors.{lead}"), *map(teller.equation, steps))
    )
    if sheet.risks:
        yield Section(teller.say("heading.risks"), (teller.paragraph("risks.lead"), *map(teller.equation, sheet.risks)))


def decision(teller: Narrator) -> Iterator[Section]:
    verdict = answer(teller)
    if teller.blank and teller.sheet.outcome != "partial":
        verdict = (teller.paragraph("answer.blank", "answer", gap=Gap()),)
    heading = "heading.result" if teller.sheet.outcome == "partial" else "heading.decision"
    yield Section(teller.say(heading), (_closing_table(teller), *verdict))
    for title, drawn in [("heading.shift", charts.shift), ("heading.push", charts.pushes)]:
        if found := tuple(drawn(teller)):
            yield Section(teller.say(title), found, 2)


def remarks(teller: Narrator, *, every_note: bool = False) -> Section:
    hidden = (() if every_note else _READING_NOTES) + (_REVEALING_NOTES if teller.blank else ())
    blocks = [Paragraph(teller.note(note)) for note in teller.sheet.notes if not note.key.startswith(hidden)]
    blocks.append(teller.paragraph("remarks.conventions", conventions=conventions(teller)))
    blocks.append(teller.paragraph("remarks.rounding", equals=row("="), about=row("≈")))
    if sum(seen.times or 1 for factor in teller.sheet.factors for seen in factor.observations) > 1:
        blocks.append(teller.paragraph("remarks.dependence"))
    return Section(teller.say("heading.remarks"), tuple(blocks))


def conventions(teller: Narrator) -> Text:
    """Those that bear on this problem."""
    chosen, sheet = teller.problem.conventions, teller.sheet
    counted_priors = any(isinstance(prior, Frequency) for prior in sheet.priors)
    smoothed_priors = counted_priors and chosen.smooth_prior and chosen.alpha
    priors = (
        "smoothed" if smoothed_priors else "counted" if counted_priors else chosen.priors.replace("counted", "stated")
    )
    used = [teller.say(f"convention.priors_{priors}")]
    if any(isinstance(factor.cells[0][0], Frequency) for factor in sheet.factors):
        way = "m" if chosen.m else "alpha" if chosen.smooths else "unsmoothed"
        used.append(teller.say(f"convention.{way}", value=slashed(teller.number(chosen.m or chosen.alpha))))
        used += [teller.say("convention.p", value=slashed(teller.number(chosen.p)))] if chosen.p is not None else []
    if normals := [factor.normals[0] for factor in sheet.factors if isinstance(factor, GaussianFactor)]:
        estimated = any(normal.stated is None for normal in normals)
        used += [teller.say(f"convention.{chosen.variance}")] if estimated else []
        for key in (
            "variance_floor",
            "round_parameters",
            *["variance_smoothing"] * bool(estimated and chosen.variance_smoothing),
        ):
            if (value := getattr(chosen, key)) is not None:
                used.append(teller.say(f"convention.{key}", value=slashed(teller.number(value))))
    if chosen.preset != "textbook":
        used.insert(0, teller.say("convention.preset", name=teller.say(f"preset.{chosen.preset}")))
    return tuple(part for text in used for part in ("; ", *text))[1:]


def _closing_table(teller: Narrator) -> Table:
    sheet = teller.sheet

    def figure(value: Expr) -> Maths:
        return Gap() if teller.blank else teller.figures.decimal(value).maths

    columns = [sheet.priors, sheet.likelihoods, sheet.scores, *([sheet.posteriors] if sheet.posteriors else [])]
    rows = [
        table_row(
            label, *(figure(column[at]) for column in columns), marked=label in sheet.prediction and not teller.blank
        )
        for at, label in enumerate(sheet.classes)
    ]
    if sheet.outcome != "partial":
        stated = teller.problem.evidence is not None
        scored = total(sheet.scores) if stated else sheet.evidence
        posterior = [figure(total(sheet.posteriors) if stated else ONE)] if sheet.posteriors else []
        totals: list[Inline] = [figure(total(sheet.priors)), "", figure(scored), *posterior]
        rows.append(table_row(teller.say("column.total"), *totals, ruled=True))
    names = ["prior", "likelihood", "score", "posterior"][: len(columns)]
    headings = (TableColumn(teller.say(f"column.{name}"), "right") for name in names)
    return Table((TableColumn(teller.say("column.class")), *headings), tuple(rows))
