"""From the likelihoods to the decision: products, normalisation, risks, and what to keep in mind."""

from collections.abc import Iterator

from nbexplain.exact.expr import ONE, Expr, total
from nbexplain.exact.order import is_zero
from nbexplain.problem.counts import Comoments, Frequencies, Moments
from nbexplain.problem.features import TEXT_KINDS
from nbexplain.problem.stated import Gaussians
from nbexplain.report.story import charts
from nbexplain.report.story.further import further_choice
from nbexplain.report.story.narrator import Narrator
from nbexplain.report.story.question import answer, zero_factors
from nbexplain.report.story.rule import has_several_observations
from nbexplain.report.story.scope import Scope
from nbexplain.report.working import RESULT_GAP
from nbexplain.solver.choice import Choice
from nbexplain.solver.estimates import Frequency
from nbexplain.solver.roles import role_of
from nbexplain.typeset.document import Block, Inline, Paragraph, Section, Table, TableColumn, Text, Tone, table_row
from nbexplain.typeset.maths import Gap, Maths, row, slashed

# These are for whoever prepares the problem, not for a class; they reach standard error and JSON.
_READING_NOTES = ("numbers_", "looks_", "merged", "sheet_", "unnamed_", "mostly_", "not_queried", "encoding", "totals_")
_REVEALING_NOTES = ("evidence_disagrees", "far_from_data")


def scores(scope: Scope) -> Iterator[Section]:
    narrator, sheet = scope.narrator, scope.sheet
    fractional = narrator.abridged.in_logarithms
    logarithms = fractional or any(factor.kind in TEXT_KINDS for factor in sheet.factors)
    equations = scope.equations(narrator.abridged.others)
    for label, likelihood, score in zip(sheet.classes, sheet.likelihoods, sheet.scores, strict=True):
        steps = [likelihood] if likelihood in scope.asked or (len(sheet.factors) > 1 and not fractional) else []
        log = sheet.log_scores.get(label)
        logged = [log] if log and (logarithms or log in scope.asked) else []
        equations += scope.equations([*steps, *logged, score] if fractional else [*steps, score, *logged])
    if not equations:
        return
    blocks = narrator.theory("scores.lead")
    if logarithms:
        blocks += narrator.theory("scores.fractional" if fractional else "scores.logarithms")
    blocks += equations
    if not narrator.blank and (zeros := zero_factors(narrator)):
        counted = any(isinstance(cell, Frequency) and is_zero(cell) for cell in sheet.cells)
        blocks.append(narrator.paragraph("scores.zero_counted" if counted else "scores.zero", zeros=zeros))
    yield Section(narrator.say("heading.scores"), tuple(blocks))


def normalisation(scope: Scope) -> Iterator[Section]:
    narrator, sheet = scope.narrator, scope.sheet
    lead = "given" if narrator.problem.evidence else "lead" if sheet.posteriors else "undefined"
    if equations := scope.equations([sheet.evidence, *sheet.posteriors]):
        yield Section(narrator.say("heading.posteriors"), (*narrator.theory(f"posteriors.{lead}"), *equations))
    if equations := scope.equations(sheet.risks):
        yield Section(narrator.say("heading.risks"), (*narrator.theory("risks.lead"), *equations))


def decision(scope: Scope) -> Iterator[Section]:
    narrator, sheet = scope.narrator, scope.sheet
    is_normalised = sheet.evidence in scope.needed
    if said := verdict(scope):
        heading = "heading.result" if sheet.outcome == "partial" else "heading.decision"
        table = [_closing_table(narrator)] if is_normalised and len(sheet.classes) > 1 and not sheet.unknowns else []
        yield Section(narrator.say(heading), (*table, *said))
    for title, drawn in [("heading.shift", charts.shift), ("heading.push", charts.pushes)]:
        if is_normalised and scope.shows("charts") and (found := tuple(drawn(narrator))):
            yield Section(narrator.say(title), found, 2)


def verdict(scope: Scope) -> list[Paragraph]:
    """The answer to each choice that is asked; with no class to choose, what there is in its place."""
    narrator, sheet = scope.narrator, scope.sheet
    if not scope.shows("decision"):
        return []
    if sheet.outcome == "partial" or (sheet.outcome == "undefined" and not narrator.blank):
        is_reached = not scope.needed.isdisjoint(sheet.posteriors or sheet.scores)
        return list(answer(narrator)) if is_reached else []
    return [_chosen(narrator, name) for name in scope.choices if name == "prediction" or narrator.problem.loss]


def chosen(narrator: Narrator, choice: Choice) -> Paragraph:
    return further_choice(narrator, choice) if role_of(choice).kind else _chosen(narrator, choice.name)


def _chosen(narrator: Narrator, choice: str) -> Paragraph:
    if narrator.blank:
        return narrator.paragraph(
            "answer.blank" if choice == "prediction" else "answer.blank_decision", "answer", gap=RESULT_GAP
        )
    return answer(narrator)[0 if choice == "prediction" else -1]


def told_notes(narrator: Narrator, *, tone: Tone = "plain", every_note: bool = False) -> list[Block]:
    """Those that a class should read, and that the document has not had."""
    hidden = (() if every_note else _READING_NOTES) + (_REVEALING_NOTES if narrator.blank else ())
    hidden += ("no_factors",) if narrator.label or not narrator.classifies else ()
    texts = (narrator.note(note) for note in narrator.sheet.notes if not note.key.startswith(hidden))
    found = [text for text in texts if text not in narrator.said.theory]
    narrator.said.theory.update(found)
    return [Paragraph(text, tone) for text in found]


def remarks(narrator: Narrator, *, every_note: bool = False) -> list[Block]:
    notes = told_notes(narrator, every_note=every_note)
    return [*notes, narrator.paragraph("remarks.conventions", "aside", conventions=conventions(narrator))]


def cautions(narrators: list[Narrator]) -> list[Block]:
    """What holds for every solution of a document."""
    blocks: list[Block] = [narrators[0].paragraph("remarks.rounding", "aside", equals=row("="), about=row("≈"))]
    if any(has_several_observations(narrator.sheet) for narrator in narrators):
        blocks.append(narrators[0].paragraph("remarks.dependence", "aside"))
    return blocks


def conventions(narrator: Narrator) -> Text:
    """Those that bear on this problem."""
    chosen, sheet = narrator.problem.conventions, narrator.sheet
    counted_priors = any(isinstance(prior, Frequency) for prior in sheet.priors)
    smoothed_priors = counted_priors and chosen.smooth_prior and chosen.alpha
    priors = (
        "smoothed" if smoothed_priors else "counted" if counted_priors else chosen.priors.replace("counted", "stated")
    )
    used = [narrator.say(f"convention.priors_{priors}")]
    known = _knowledge_used(narrator)
    if any(isinstance(own, Frequencies) for own in known):
        way = "m" if chosen.m else "alpha" if chosen.smooths else "unsmoothed"
        used.append(narrator.say(f"convention.{way}", value=slashed(narrator.number(chosen.m or chosen.alpha))))
        used += [narrator.say("convention.p", value=slashed(narrator.number(chosen.p)))] if chosen.p is not None else []
    if any(isinstance(own, Gaussians | Moments | Comoments) for own in known):
        estimated = any(isinstance(own, Moments | Comoments) for own in known)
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


def _knowledge_used(narrator: Narrator) -> list[object]:
    sheet, knowledge = narrator.sheet, narrator.model.knowledge
    if any(kind.uses_every_feature for kind in sheet.kinds.values()):
        return list(knowledge.values())
    return [knowledge[factor.feature] for factor in sheet.factors]


def _closing_table(narrator: Narrator) -> Table:
    sheet = narrator.sheet

    def figure(value: Expr) -> Maths:
        return Gap(4.5) if narrator.blank else narrator.figures.decimal(value).maths

    columns = [sheet.priors, sheet.likelihoods, sheet.scores, *([sheet.posteriors] if sheet.posteriors else [])]
    rows = [
        table_row(
            label,
            *(figure(column[at]) for column in columns),
            marked=label in sheet.prediction and not narrator.blank,
            tint=narrator.tint(label),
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
