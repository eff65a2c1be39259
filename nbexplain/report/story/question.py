"""The question, and its answer."""

from nbexplain.errors import clipped
from nbexplain.exact.decimals import as_text
from nbexplain.exact.order import sign
from nbexplain.problem.problem import Asked
from nbexplain.report.document import Paragraph, Section, Styled, Text
from nbexplain.report.language import named
from nbexplain.report.story.narrator import Narrator
from nbexplain.solver.gaussian import GaussianFactor
from nbexplain.tables.labels import tidy

_MOST_NAMED = 8
_LONGEST_QUOTE = 400


def question(teller: Narrator) -> Section:
    problem = teller.problem
    blocks = statement(teller)
    if problem.query:
        blocks.append(teller.paragraph("question.observed", query=observed(teller)))
    if teller.sheet.outcome == "partial" or (len(teller.sheet.classes) == 1 and not problem.loss):
        blocks.append(teller.paragraph("question.probability", labels=teller.names(teller.sheet.classes)))
    else:
        key = "question.decision" if problem.loss else "question.class"
        blocks.append(teller.paragraph(key, target=named(problem.target), labels=_classes(teller)))
    return Section(teller.say("heading.question"), tuple(blocks))


def statement(teller: Narrator) -> list[Paragraph]:
    return [Paragraph((tidy(part),)) for part in (teller.wording.statement or "").split("\n\n") if part.strip()]


def observed(teller: Narrator) -> Text:
    return teller.language.listed([_observation(teller, name, asked) for name, asked in teller.problem.query.items()])


def _classes(teller: Narrator) -> Text:
    classes = list(teller.sheet.classes)
    return (
        teller.names(classes, "or") if len(classes) <= _MOST_NAMED else teller.say("question.many", count=len(classes))
    )


def _observation(teller: Narrator, name: str, asked: Asked) -> Text:
    factor = teller.sheet.factor(name)
    if isinstance(factor, GaussianFactor) and factor.is_single:
        return (f"{name} = ", named(teller.symbols.spelled(name, factor.observations[0].value)))
    if isinstance(asked, dict):
        counts = {word: as_text(times) for word, times in asked.items() if times}
        asked = [word if times == "1" else f"{word} × {times}" for word, times in counts.items()] or ["∅"]
    text = asked if isinstance(asked, str) else ", ".join(asked)
    cut = teller.say("question.cut", count=len(text)) if len(text) > _LONGEST_QUOTE else ()
    return (f"{name} = ", named(clipped(text, _LONGEST_QUOTE)), *cut)


def answer(teller: Narrator) -> tuple[Paragraph, ...]:
    sheet = teller.sheet
    if teller.blank:
        return ()
    if sheet.outcome == "undefined":
        return (teller.paragraph("answer.undefined", "answer", zeros=zero_factors(teller)),)
    best = [step for step in sheet.posteriors if step.subject[0] in sheet.prediction]
    stated = teller.language.listed(
        [(teller.working.statement(step),) for step in (best or sheet.posteriors)[:_MOST_NAMED]]
    )
    found = [
        teller.paragraph(
            f"answer.{sheet.outcome}", "answer", labels=_strong(teller, sheet.prediction), posteriors=stated
        )
    ]
    if sheet.decision:
        risk = next(step for step in sheet.risks if step.subject[0] in sheet.decision)
        found.append(
            teller.paragraph(
                "answer.decision",
                "answer",
                count=len(sheet.decision),
                labels=_strong(teller, sheet.decision),
                risk=teller.working.statement(risk),
            )
        )
    return tuple(found)


def zero_factors(teller: Narrator) -> Text:
    """The factors that make a score 0: a few for each class."""
    zeros: list[Text] = []
    for position, prior in enumerate(teller.sheet.priors):
        found = [prior] if sign(prior) == 0 else []
        for factor in teller.sheet.factors:
            if sign(factor.likelihoods[position]) == 0:
                pairs = zip(factor.observations, factor.cells[position], strict=True)
                found += [cell for seen, cell in pairs if sign(seen.term(cell)) == 0]
        zeros += [(teller.working.statement(step),) for step in found[:3]] + [("…",)] * (len(found) > 3)
    return teller.language.listed(zeros[: 3 * _MOST_NAMED]) if zeros else ()


def _strong(teller: Narrator, labels: list[str]) -> Text:
    return teller.language.listed([(Styled(label, "strong"),) for label in labels])
