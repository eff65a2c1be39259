"""Hints for those further questions whose formula would tell a student nothing, or would be the answer."""

from collections.abc import Iterator

import numpy as np

from nbexplain.exact.expr import Step
from nbexplain.report.locale import sentences
from nbexplain.report.solution.part_context import PartContext
from nbexplain.solver.choice import Choice
from nbexplain.solver.questions.boundaries import Boundaries
from nbexplain.solver.questions.error import ErrorRate
from nbexplain.solver.questions.evaluation import Evaluation
from nbexplain.solver.questions.split import WinningRanges
from nbexplain.typeset.document import Block, Equation, Paragraph, Text
from nbexplain.typeset.language import named
from nbexplain.typeset.maths import Symbol, row, untraced

_MOST_LINES = 12
_MOST_ROWS = 60


def method(context: PartContext, what: Step | Choice) -> Text:
    """How it is found, in words; nothing if its formula says that."""
    say, role = context.say, what.role
    if split := _split(context, what):
        rule = say("split.risks" if split.by_risk else "split.scores", unknown=context.number(split.unknown))
        return sentences(rule, say("practice.method.roots"))
    match role:
        case "parameters":
            models = (feature.kind for feature in context.model.features.values() if what.subject == ("naive",))
            keys = dict.fromkeys([*what.subject, *(model for model in models if model in ("gaussian", "bernoulli"))])
            return sentences(*(say(f"parameters.{key}", classes=len(context.sheet.classes)) for key in keys))
        case "error" | "bayes_risk":
            way = "measured" if _error(context).measured else "discrete"
            return say(f"error_rate.{way}_{role}", phi=Symbol("Φ"))
        case "predicted":
            return sentences(_left_out(context), say("practice.method.predicted", number=what.subject[0]))
        case "confusion":
            actual, predicted = map(named, what.subject)
            return sentences(_left_out(context), say("practice.method.confusion", label=actual, rival=predicted))
        case "accuracy" | "precision" | "recall" | "f1":
            return say(f"evaluation.{role}")
        case "log_odds":
            return say("practice.method.log_odds")
    return ()


def rows_to_classify(context: PartContext, what: Step | Choice) -> tuple[int, ...]:
    """Of the training table, if an evaluation is on that."""
    if what.role not in ("predicted", "confusion") or _evaluation(context).way == "test":
        return ()
    return _tried(_evaluation(context), what)


def set_up(context: PartContext, what: Step | Choice) -> tuple[Block, ...] | None:
    """What stands for its substitution; None if that will do."""
    if split := _split(context, what):
        return tuple(_equations(context, split, what))[:_MOST_LINES]
    if what.role == "predicted":
        own = context.about(_evaluation(context).sheet_of(int(what.subject[0]) - 1))
        scores = own.sheet.scores if len(own.sheet.scores) <= _MOST_LINES else []
        return tuple(substitution(own, score) for score in scores)
    if what.role == "confusion":
        return tuple(_predictions(context, what))
    return None


def substitution(context: PartContext, step: Step) -> Equation:
    """Its figures in place of its symbols, and no result."""
    printed = context.working.substitution(step)
    return Equation((context.symbols.heading(step), row("=" if printed.exact else "≈", untraced(printed.maths))))


def _split(context: PartContext, what: Step | Choice) -> WinningRanges | None:
    if what.role in ("threshold", "risk_threshold"):
        return _error(context).split(by_risk=what.role == "risk_threshold")
    if what.role not in ("boundaries", "boundary"):
        return None
    kind = context.sheet.kind("boundaries")
    assert isinstance(kind, Boundaries)
    return kind.split


def _equations(context: PartContext, split: WinningRanges, what: Step | Choice) -> Iterator[Equation]:
    """The one that a boundary is a root of; or, to count the boundaries, all of them."""
    pairs = [change.pair for change, step in zip(split.regions.changes, split.steps, strict=True) if step is what]
    for pair in pairs or split.regions.equations:
        left, right = (context.figures.formula(split.rivals[at]).maths for at in pair)
        labels = {side: named(split.labels[at]) for side, at in zip(("left", "right"), pair, strict=True)}
        reason = context.say("split.equal_risks" if split.by_risk else "split.equal_scores", **labels)
        yield Equation((left, row("=", right)), reason)


def _error(context: PartContext) -> ErrorRate:
    kind = context.sheet.kind("error")
    assert isinstance(kind, ErrorRate)
    return kind


def _evaluation(context: PartContext) -> Evaluation:
    kind = context.sheet.kind("evaluation")
    assert isinstance(kind, Evaluation)
    return kind


def _left_out(context: PartContext) -> Text:
    return context.say("evaluation.leave-one-out") if _evaluation(context).way == "leave-one-out" else ()


def _tried(kind: Evaluation, what: Step | Choice) -> tuple[int, ...]:
    """The rows whose predictions it rests on."""
    if what.role == "predicted":
        return (int(what.subject[0]) - 1,)
    return tuple(np.flatnonzero(kind.records.actual == kind.records.classes.position(what.subject[0])).tolist())


def _predictions(context: PartContext, count: Step | Choice) -> Iterator[Paragraph]:
    kind, classes = _evaluation(context), context.sheet.classes
    rows = _tried(kind, count)
    if 0 < len(rows) <= _MOST_ROWS:
        labels = (named(classes[at]) if (at := kind.predicted[row]) >= 0 else "–" for row in rows)
        each = [(f"{row + 1}\u00a0→\u00a0", label) for row, label in zip(rows, labels, strict=True)]
        yield context.paragraph("practice.predictions", rows=context.language.listed(each))
