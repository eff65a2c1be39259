"""The question, and its answer."""

from collections.abc import Collection

from sympy import Rational

from nbexplain.errors import clipped
from nbexplain.exact.decimals import as_text
from nbexplain.exact.expr import Expr, Step
from nbexplain.exact.order import is_zero
from nbexplain.exact.unknown import unknowns_in
from nbexplain.problem.problem import Together
from nbexplain.report.story.narrator import Narrator
from nbexplain.solver.gaussian import GaussianFactor
from nbexplain.tables.cells import PERCENT
from nbexplain.typeset.document import Paragraph, Styled, Text
from nbexplain.typeset.language import named
from nbexplain.typeset.maths import Maths, Row, fenced, slashed
from nbexplain.typeset.writers.plain import PlainWriter

_MOST_NAMED = 8
_LONGEST_QUOTE = 400


def which_class(narrator: Narrator) -> Text:
    problem = narrator.problem
    if narrator.sheet.outcome == "partial" or (len(narrator.sheet.classes) == 1 and not problem.loss):
        return narrator.say("question.probability", labels=narrator.names(narrator.sheet.classes))
    key = "question.decision" if problem.loss else "question.class"
    return narrator.say(key, target=named(problem.target), labels=_classes(narrator))


def observed(narrator: Narrator, without: Collection[str] = ()) -> Text:
    names = (name for name in narrator.problem.query if name not in without)
    told = [own for name in names for own in _observations(narrator, name)]
    if without:
        told.append(narrator.say("question.other_features", others=len(without)))
    return narrator.language.listed(told)


def _observations(narrator: Narrator, name: str) -> list[Text]:
    asked, factor = narrator.problem.query[name], narrator.sheet.factor(name)
    if isinstance(asked, Together):
        is_spelled = narrator.model.features[name].kind == "gaussian"
        values = (
            (own, narrator.symbols.spelled(name, v) if is_spelled and "," not in v else v)
            for own, v in asked.values.items()
        )
        return [(f"{column} = ", named(value)) for column, value in values]
    if isinstance(factor, GaussianFactor) and factor.is_single and factor.points[0].symbolic:
        return [(f"{name} = ", narrator.number(factor.points[0]))]
    if isinstance(asked, dict) and any(isinstance(times, Expr) for times in asked.values()):
        repeats = (
            (named(word), " × ", slashed(_bracketed(narrator.number(times)))) for word, times in asked.items() if times
        )
        return [(f"{name} = ", *[part for own in repeats for part in (", ", *own)][1:])]
    return [_observation(narrator, name)]


def _bracketed(times: Maths) -> Maths:
    return fenced(times) if isinstance(times, Row) else times


def _classes(narrator: Narrator) -> Text:
    classes = list(narrator.sheet.classes)
    return (
        narrator.names(classes, "or")
        if len(classes) <= _MOST_NAMED
        else narrator.say("question.many", count=len(classes))
    )


def _observation(narrator: Narrator, name: str) -> Text:
    text = observed_value(narrator, name)
    cut = narrator.say("question.cut", count=len(text)) if len(text) > _LONGEST_QUOTE else ()
    return (f"{name} = ", named(clipped(text, _LONGEST_QUOTE)), *cut)


def observed_value(narrator: Narrator, name: str) -> str:
    asked, factor = narrator.problem.query[name], narrator.sheet.factor(name)
    if isinstance(factor, GaussianFactor) and factor.is_single:
        value, unit = narrator.symbols.spelled(name, factor.observations[0].value), narrator.model.features[name].unit
        return f"{value} {unit}" if unit and unit != PERCENT else value
    if isinstance(asked, Together):
        return ", ".join(asked.values.values())
    if isinstance(asked, dict):
        counts = {word: _times(narrator, times) for word, times in asked.items() if times}
        asked = [word if times == "1" else f"{word} × {times}" for word, times in counts.items()] or ["∅"]
    return asked if isinstance(asked, str) else ", ".join(asked)


def _times(narrator: Narrator, times: Rational | Expr) -> str:
    return PlainWriter().inline(narrator.number(times)) if isinstance(times, Expr) else as_text(times)


def answer(narrator: Narrator) -> tuple[Paragraph, ...]:
    sheet = narrator.sheet
    if narrator.blank:
        return ()
    if sheet.outcome == "undefined":
        return (narrator.paragraph("answer.undefined", "answer", zeros=zero_factors(narrator)),)
    best = [step for step in sheet.posteriors if step.subject[0] in sheet.prediction]
    stated = narrator.language.listed(
        [(narrator.working.statement(step),) for step in (best or sheet.posteriors)[:_MOST_NAMED]]
    )
    labels, unknowns = _strong(narrator, sheet.prediction), _letters(narrator, sheet.scores)
    found = [
        narrator.paragraph(f"answer.{sheet.outcome}", "answer", labels=labels, posteriors=stated, unknowns=unknowns)
    ]
    if sheet.risks and not sheet.decision:
        found.append(narrator.paragraph("answer.decision_depends", "answer", unknowns=_letters(narrator, sheet.risks)))
    if sheet.decision:
        risk = next(step for step in sheet.risks if step.subject[0] in sheet.decision)
        found.append(
            narrator.paragraph(
                "answer.decision",
                "answer",
                count=len(sheet.decision),
                labels=_strong(narrator, sheet.decision),
                risk=narrator.working.statement(risk),
            )
        )
    return tuple(found)


def _letters(narrator: Narrator, steps: list[Step]) -> Text:
    unknowns = unknowns_in(*steps) if narrator.sheet.unknowns else []
    return narrator.language.listed([(narrator.number(one),) for one in unknowns])


def zero_factors(narrator: Narrator) -> Text:
    """The factors that make a score 0: a few for each class."""
    zeros: list[Text] = []
    for position, prior in enumerate(narrator.sheet.priors):
        found = [prior] if is_zero(prior) else []
        for factor in narrator.sheet.factors:
            if is_zero(factor.likelihoods[position]):
                pairs = zip(factor.observations, factor.cells[position], strict=True)
                found += [cell for seen, cell in pairs if is_zero(seen.term(cell))]
        zeros += [(narrator.working.statement(step),) for step in found[:3]] + [("…",)] * (len(found) > 3)
    return narrator.language.listed(zeros[: 3 * _MOST_NAMED]) if zeros else ()


def _strong(narrator: Narrator, labels: list[str]) -> Text:
    return narrator.language.listed([(Styled(label, "strong"),) for label in labels])
