"""Hints for those further questions whose formula would tell a student nothing, or would be the answer."""

from collections.abc import Iterator

import numpy as np

from nbexplain.exact.expr import Step
from nbexplain.report.story.narrator import Narrator
from nbexplain.report.voice import sentences
from nbexplain.solver.choice import Choice
from nbexplain.solver.questions.boundaries import Boundaries
from nbexplain.solver.questions.error import Error
from nbexplain.solver.questions.evaluation import Evaluation
from nbexplain.solver.questions.split import Split
from nbexplain.typeset.document import Block, Equation, Paragraph, Text
from nbexplain.typeset.language import named
from nbexplain.typeset.maths import Symbol, row, untraced

_MOST_LINES = 12
_MOST_ROWS = 60


def method(narrator: Narrator, what: Step | Choice) -> Text:
    """How it is found, in words; nothing if its formula says that."""
    say, role = narrator.say, what.role
    if split := _split(narrator, what):
        rule = say("split.risks" if split.by_risk else "split.scores", unknown=narrator.number(split.unknown))
        return sentences(rule, say("practice.method.roots"))
    match role:
        case "parameters":
            models = (feature.kind for feature in narrator.model.features.values() if what.subject == ("naive",))
            keys = dict.fromkeys([*what.subject, *(model for model in models if model in ("gaussian", "bernoulli"))])
            return sentences(*(say(f"parameters.{key}", classes=len(narrator.sheet.classes)) for key in keys))
        case "error" | "bayes_risk":
            way = "measured" if _error(narrator).measured else "discrete"
            return say(f"error_rate.{way}_{role}", phi=Symbol("Φ"))
        case "predicted":
            return sentences(_left_out(narrator), say("practice.method.predicted", number=what.subject[0]))
        case "confusion":
            actual, predicted = map(named, what.subject)
            return sentences(_left_out(narrator), say("practice.method.confusion", label=actual, rival=predicted))
        case "accuracy" | "precision" | "recall" | "f1":
            return say(f"evaluation.{role}")
        case "log_odds":
            return say("practice.method.log_odds")
    return ()


def rows_to_classify(narrator: Narrator, what: Step | Choice) -> tuple[int, ...]:
    """Of the training table, if an evaluation is on that."""
    if what.role not in ("predicted", "confusion") or _evaluation(narrator).way == "test":
        return ()
    return _tried(_evaluation(narrator), what)


def set_up(narrator: Narrator, what: Step | Choice) -> tuple[Block, ...] | None:
    """What stands for its substitution; None if that will do."""
    if split := _split(narrator, what):
        return tuple(_equations(narrator, split, what))[:_MOST_LINES]
    if what.role == "predicted":
        own = narrator.about(_evaluation(narrator).sheet_of(int(what.subject[0]) - 1))
        scores = own.sheet.scores if len(own.sheet.scores) <= _MOST_LINES else []
        return tuple(substitution(own, score) for score in scores)
    if what.role == "confusion":
        return tuple(_predictions(narrator, what))
    return None


def substitution(narrator: Narrator, step: Step) -> Equation:
    """Its figures in place of its symbols, and no result."""
    printed = narrator.working.substitution(step)
    return Equation((narrator.symbols.heading(step), row("=" if printed.exact else "≈", untraced(printed.maths))))


def _split(narrator: Narrator, what: Step | Choice) -> Split | None:
    if what.role in ("threshold", "risk_threshold"):
        return _error(narrator).split(by_risk=what.role == "risk_threshold")
    if what.role not in ("boundaries", "boundary"):
        return None
    kind = narrator.sheet.kind("boundaries")
    assert isinstance(kind, Boundaries)
    return kind.split


def _equations(narrator: Narrator, split: Split, what: Step | Choice) -> Iterator[Equation]:
    """The one that a boundary is a root of; or, to count the boundaries, all of them."""
    pairs = [change.pair for change, step in zip(split.regions.changes, split.steps, strict=True) if step is what]
    for pair in pairs or split.regions.equations:
        left, right = (narrator.figures.formula(split.rivals[at]).maths for at in pair)
        labels = {side: named(split.labels[at]) for side, at in zip(("left", "right"), pair, strict=True)}
        reason = narrator.say("split.equal_risks" if split.by_risk else "split.equal_scores", **labels)
        yield Equation((left, row("=", right)), reason)


def _error(narrator: Narrator) -> Error:
    kind = narrator.sheet.kind("error")
    assert isinstance(kind, Error)
    return kind


def _evaluation(narrator: Narrator) -> Evaluation:
    kind = narrator.sheet.kind("evaluation")
    assert isinstance(kind, Evaluation)
    return kind


def _left_out(narrator: Narrator) -> Text:
    return narrator.say("evaluation.leave-one-out") if _evaluation(narrator).way == "leave-one-out" else ()


def _tried(kind: Evaluation, what: Step | Choice) -> tuple[int, ...]:
    """The rows whose predictions it rests on."""
    if what.role == "predicted":
        return (int(what.subject[0]) - 1,)
    return tuple(np.flatnonzero(kind.records.actual == kind.records.classes.position(what.subject[0])).tolist())


def _predictions(narrator: Narrator, count: Step | Choice) -> Iterator[Paragraph]:
    kind, classes = _evaluation(narrator), narrator.sheet.classes
    rows = _tried(kind, count)
    if 0 < len(rows) <= _MOST_ROWS:
        labels = (named(classes[at]) if (at := kind.predicted[row]) >= 0 else "–" for row in rows)
        each = [(f"{row + 1}\u00a0→\u00a0", label) for row, label in zip(rows, labels, strict=True)]
        yield narrator.paragraph("practice.predictions", rows=narrator.language.listed(each))
