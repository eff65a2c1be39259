"""From the likelihoods to the decision: products, normalisation, risks, and what to keep in mind."""

from collections.abc import Iterator

from nbexplain.exact.expr import ONE, Expr, total
from nbexplain.exact.order import is_zero
from nbexplain.problem.counts import Comoments, Frequencies, Moments
from nbexplain.problem.features import TEXT_KINDS
from nbexplain.problem.stated import Gaussians
from nbexplain.report.solution import charts
from nbexplain.report.solution.further import further_choice
from nbexplain.report.solution.part_context import PartContext
from nbexplain.report.solution.question import answer, zero_factors
from nbexplain.report.solution.rule import has_several_observations
from nbexplain.report.solution.shown_steps import ShownSteps
from nbexplain.report.working import RESULT_GAP
from nbexplain.solver.choice import Choice
from nbexplain.solver.estimates import Frequency
from nbexplain.solver.roles import role_of
from nbexplain.typeset.document import Block, Inline, Paragraph, Section, TableBlock, TableColumn, Text, Tone, table_row
from nbexplain.typeset.maths import Gap, Maths, row, slashed

# These are for whoever prepares the problem, not for a class; they reach standard error and JSON.
_READING_NOTES = ("numbers_", "looks_", "merged", "sheet_", "unnamed_", "mostly_", "not_queried", "encoding", "totals_")
_REVEALING_NOTES = ("evidence_disagrees", "far_from_data")


def scores(scope: ShownSteps) -> Iterator[Section]:
    context, sheet = scope.context, scope.sheet
    fractional = context.abridged.in_logarithms
    logarithms = fractional or any(factor.kind in TEXT_KINDS for factor in sheet.factors)
    equations = scope.equations(context.abridged.others)
    for label, likelihood, score in zip(sheet.classes, sheet.likelihoods, sheet.scores, strict=True):
        steps = [likelihood] if likelihood in scope.asked or (len(sheet.factors) > 1 and not fractional) else []
        log = sheet.log_scores.get(label)
        logged = [log] if log and (logarithms or log in scope.asked) else []
        equations += scope.equations([*steps, *logged, score] if fractional else [*steps, score, *logged])
    if not equations:
        return
    blocks = context.theory("scores.lead")
    if logarithms:
        blocks += context.theory("scores.fractional" if fractional else "scores.logarithms")
    blocks += equations
    if not context.blank and (zeros := zero_factors(context)):
        counted = any(isinstance(cell, Frequency) and is_zero(cell) for cell in sheet.cells)
        blocks.append(context.paragraph("scores.zero_counted" if counted else "scores.zero", zeros=zeros))
    yield Section(context.say("heading.scores"), tuple(blocks))


def normalisation(scope: ShownSteps) -> Iterator[Section]:
    context, sheet = scope.context, scope.sheet
    lead = "given" if context.problem.evidence else "lead" if sheet.posteriors else "undefined"
    if equations := scope.equations([sheet.evidence, *sheet.posteriors]):
        yield Section(context.say("heading.posteriors"), (*context.theory(f"posteriors.{lead}"), *equations))
    if equations := scope.equations(sheet.risks):
        yield Section(context.say("heading.risks"), (*context.theory("risks.lead"), *equations))


def decision(scope: ShownSteps) -> Iterator[Section]:
    context, sheet = scope.context, scope.sheet
    is_normalised = sheet.evidence in scope.needed
    if said := verdict(scope):
        heading = "heading.result" if sheet.outcome == "partial" else "heading.decision"
        table = [_closing_table(context)] if is_normalised and len(sheet.classes) > 1 and not sheet.unknowns else []
        yield Section(context.say(heading), (*table, *said))
    for title, drawn in [("heading.shift", charts.shift), ("heading.push", charts.pushes)]:
        if is_normalised and scope.shows("charts") and (found := tuple(drawn(context))):
            yield Section(context.say(title), found, 2)


def verdict(scope: ShownSteps) -> list[Paragraph]:
    """The answer to each choice that is asked; with no class to choose, what there is in its place."""
    context, sheet = scope.context, scope.sheet
    if not scope.shows("decision"):
        return []
    if sheet.outcome == "partial" or (sheet.outcome == "undefined" and not context.blank):
        is_reached = not scope.needed.isdisjoint(sheet.posteriors or sheet.scores)
        return list(answer(context)) if is_reached else []
    return [_chosen(context, name) for name in scope.choices if name == "prediction" or context.problem.loss]


def chosen(context: PartContext, choice: Choice) -> Paragraph:
    return further_choice(context, choice) if role_of(choice).kind else _chosen(context, choice.name)


def _chosen(context: PartContext, choice: str) -> Paragraph:
    if context.blank:
        return context.paragraph(
            "answer.blank" if choice == "prediction" else "answer.blank_decision", "answer", gap=RESULT_GAP
        )
    return answer(context)[0 if choice == "prediction" else -1]


def told_notes(context: PartContext, *, tone: Tone = "plain", every_note: bool = False) -> list[Block]:
    """Those that a class should read, and that the document has not had."""
    hidden = (() if every_note else _READING_NOTES) + (_REVEALING_NOTES if context.blank else ())
    hidden += ("no_factors",) if context.label or not context.classifies else ()
    texts = (context.note(note) for note in context.sheet.notes if not note.key.startswith(hidden))
    found = [text for text in texts if text not in context.said.theory]
    context.said.theory.update(found)
    return [Paragraph(text, tone) for text in found]


def remarks(context: PartContext, *, every_note: bool = False) -> list[Block]:
    notes = told_notes(context, every_note=every_note)
    return [*notes, context.paragraph("remarks.conventions", "aside", conventions=conventions(context))]


def cautions(part_contexts: list[PartContext]) -> list[Block]:
    """What holds for every solution of a document."""
    blocks: list[Block] = [part_contexts[0].paragraph("remarks.rounding", "aside", equals=row("="), about=row("≈"))]
    if any(has_several_observations(context.sheet) for context in part_contexts):
        blocks.append(part_contexts[0].paragraph("remarks.dependence", "aside"))
    return blocks


def conventions(context: PartContext) -> Text:
    """Those that bear on this problem."""
    chosen, sheet = context.problem.conventions, context.sheet
    counted_priors = any(isinstance(prior, Frequency) for prior in sheet.priors)
    smoothed_priors = counted_priors and chosen.smooth_prior and chosen.alpha
    priors = (
        "smoothed" if smoothed_priors else "counted" if counted_priors else chosen.priors.replace("counted", "stated")
    )
    used = [context.say(f"convention.priors_{priors}")]
    known = _knowledge_used(context)
    if any(isinstance(own, Frequencies) for own in known):
        way = "m" if chosen.m else "alpha" if chosen.smooths else "unsmoothed"
        used.append(context.say(f"convention.{way}", value=slashed(context.number(chosen.m or chosen.alpha))))
        used += [context.say("convention.p", value=slashed(context.number(chosen.p)))] if chosen.p is not None else []
    if any(isinstance(own, Gaussians | Moments | Comoments) for own in known):
        estimated = any(isinstance(own, Moments | Comoments) for own in known)
        used += [context.say(f"convention.{chosen.variance}")] if estimated else []
        for key in (
            "variance_floor",
            "round_parameters",
            *["variance_smoothing"] * bool(estimated and chosen.variance_smoothing),
        ):
            if (value := getattr(chosen, key)) is not None:
                used.append(context.say(f"convention.{key}", value=slashed(context.number(value))))
    if chosen.preset != "textbook":
        used.insert(0, context.say("convention.preset", name=context.say(f"preset.{chosen.preset}")))
    return tuple(part for text in used for part in ("; ", *text))[1:]


def _knowledge_used(context: PartContext) -> list[object]:
    sheet, knowledge = context.sheet, context.model.knowledge
    if any(kind.uses_every_feature for kind in sheet.kinds.values()):
        return list(knowledge.values())
    return [knowledge[factor.feature] for factor in sheet.factors]


def _closing_table(context: PartContext) -> TableBlock:
    sheet = context.sheet

    def figure(value: Expr) -> Maths:
        return Gap(4.5) if context.blank else context.figures.decimal(value).maths

    columns = [sheet.priors, sheet.likelihoods, sheet.scores, *([sheet.posteriors] if sheet.posteriors else [])]
    rows = [
        table_row(
            label,
            *(figure(column[at]) for column in columns),
            marked=label in sheet.prediction and not context.blank,
            tint=context.tint(label),
        )
        for at, label in enumerate(sheet.classes)
    ]
    if sheet.outcome != "partial":
        stated = context.problem.evidence is not None
        scored = total(sheet.scores) if stated else sheet.evidence
        posterior = [figure(total(sheet.posteriors) if stated else ONE)] if sheet.posteriors else []
        totals: list[Inline] = [figure(total(sheet.priors)), "", figure(scored), *posterior]
        rows.append(table_row(context.say("column.total"), *totals, ruled=True))
    names = ["prior", "likelihood", "score", "posterior"][: len(columns)]
    headings = (TableColumn(context.say(f"column.{name}"), "right") for name in names)
    return TableBlock((TableColumn(context.say("column.class")), *headings), tuple(rows))
