"""The question, and its answer."""

from collections.abc import Collection

from sympy import Rational

from nbexplain.base.errors import clipped
from nbexplain.exact.decimals import as_text
from nbexplain.exact.expr import Expr, Step
from nbexplain.exact.order import is_zero
from nbexplain.exact.unknown import unknowns_in
from nbexplain.problem.problem import JointObservation
from nbexplain.report.solution.part_context import PartContext
from nbexplain.solver.gaussian import GaussianFactor
from nbexplain.tables.cells import PERCENT
from nbexplain.typeset.document import Paragraph, Styled, Text
from nbexplain.typeset.language import named
from nbexplain.typeset.maths import Maths, Row, fenced, slashed
from nbexplain.typeset.writers.plain import PlainWriter

_MOST_NAMED = 8
_LONGEST_QUOTE = 400


def which_class(context: PartContext) -> Text:
    problem = context.problem
    if context.sheet.outcome == "partial" or (len(context.sheet.classes) == 1 and not problem.loss):
        return context.say("question.probability", labels=context.names(context.sheet.classes))
    key = "question.decision" if problem.loss else "question.class"
    return context.say(key, target=named(problem.target), labels=_classes(context))


def observed(context: PartContext, without: Collection[str] = ()) -> Text:
    names = (name for name in context.problem.query if name not in without)
    told = [own for name in names for own in _observations(context, name)]
    if without:
        told.append(context.say("question.other_features", others=len(without)))
    return context.language.listed(told)


def _observations(context: PartContext, name: str) -> list[Text]:
    asked, factor = context.problem.query[name], context.sheet.factor(name)
    if isinstance(asked, JointObservation):
        is_spelled = context.model.features[name].kind == "gaussian"
        values = (
            (own, context.symbols.spelled(name, v) if is_spelled and "," not in v else v)
            for own, v in asked.values.items()
        )
        return [(f"{column} = ", named(value)) for column, value in values]
    if isinstance(factor, GaussianFactor) and factor.is_single and factor.points[0].symbolic:
        return [(f"{name} = ", context.number(factor.points[0]))]
    if isinstance(asked, dict) and any(isinstance(times, Expr) for times in asked.values()):
        repeats = (
            (named(word), " × ", slashed(_bracketed(context.number(times)))) for word, times in asked.items() if times
        )
        return [(f"{name} = ", *[part for own in repeats for part in (", ", *own)][1:])]
    return [_observation(context, name)]


def _bracketed(times: Maths) -> Maths:
    return fenced(times) if isinstance(times, Row) else times


def _classes(context: PartContext) -> Text:
    classes = list(context.sheet.classes)
    return (
        context.names(classes, "or")
        if len(classes) <= _MOST_NAMED
        else context.say("question.many", count=len(classes))
    )


def _observation(context: PartContext, name: str) -> Text:
    text = observed_value(context, name)
    cut = context.say("question.cut", count=len(text)) if len(text) > _LONGEST_QUOTE else ()
    return (f"{name} = ", named(clipped(text, _LONGEST_QUOTE)), *cut)


def observed_value(context: PartContext, name: str) -> str:
    asked, factor = context.problem.query[name], context.sheet.factor(name)
    if isinstance(factor, GaussianFactor) and factor.is_single:
        value, unit = context.symbols.spelled(name, factor.observations[0].value), context.model.features[name].unit
        return f"{value} {unit}" if unit and unit != PERCENT else value
    if isinstance(asked, JointObservation):
        return ", ".join(asked.values.values())
    if isinstance(asked, dict):
        counts = {word: _times(context, times) for word, times in asked.items() if times}
        asked = [word if times == "1" else f"{word} × {times}" for word, times in counts.items()] or ["∅"]
    return asked if isinstance(asked, str) else ", ".join(asked)


def _times(context: PartContext, times: Rational | Expr) -> str:
    return PlainWriter().inline(context.number(times)) if isinstance(times, Expr) else as_text(times)


def answer(context: PartContext) -> tuple[Paragraph, ...]:
    sheet = context.sheet
    if context.blank:
        return ()
    if sheet.outcome == "undefined":
        return (context.paragraph("answer.undefined", "answer", zeros=zero_factors(context)),)
    best = [step for step in sheet.posteriors if step.subject[0] in sheet.prediction]
    stated = context.language.listed(
        [(context.working.statement(step),) for step in (best or sheet.posteriors)[:_MOST_NAMED]]
    )
    labels, unknowns = _strong(context, sheet.prediction), _letters(context, sheet.scores)
    found = [
        context.paragraph(f"answer.{sheet.outcome}", "answer", labels=labels, posteriors=stated, unknowns=unknowns)
    ]
    if sheet.risks and not sheet.decision:
        found.append(context.paragraph("answer.decision_depends", "answer", unknowns=_letters(context, sheet.risks)))
    if sheet.decision:
        risk = next(step for step in sheet.risks if step.subject[0] in sheet.decision)
        found.append(
            context.paragraph(
                "answer.decision",
                "answer",
                count=len(sheet.decision),
                labels=_strong(context, sheet.decision),
                risk=context.working.statement(risk),
            )
        )
    return tuple(found)


def _letters(context: PartContext, steps: list[Step]) -> Text:
    unknowns = unknowns_in(*steps) if context.sheet.unknowns else []
    return context.language.listed([(context.number(one),) for one in unknowns])


def zero_factors(context: PartContext) -> Text:
    """The factors that make a score 0: a few for each class."""
    zeros: list[Text] = []
    for position, prior in enumerate(context.sheet.priors):
        found = [prior] if is_zero(prior) else []
        for factor in context.sheet.factors:
            if is_zero(factor.likelihoods[position]):
                pairs = zip(factor.observations, factor.cells[position], strict=True)
                found += [cell for seen, cell in pairs if is_zero(seen.term(cell))]
        zeros += [(context.working.statement(step),) for step in found[:3]] + [("…",)] * (len(found) > 3)
    return context.language.listed(zeros[: 3 * _MOST_NAMED]) if zeros else ()


def _strong(context: PartContext, labels: list[str]) -> Text:
    return context.language.listed([(Styled(label, "strong"),) for label in labels])
