"""The pictures of a solution. A handout with gaps has none, since they show the answer."""

from collections.abc import Iterator
from math import inf, isnan, log

from nbexplain.exact.decimals import significant
from nbexplain.exact.expr import Expr, Step
from nbexplain.exact.interval import enclose
from nbexplain.report.solution.part_context import PartContext
from nbexplain.report.solution.shortened import approximate_log
from nbexplain.solver.gaussian import GaussianFactor
from nbexplain.typeset import pictures
from nbexplain.typeset.document import Block, Picture, Text
from nbexplain.typeset.language import named
from nbexplain.typeset.pictures import MOST_CURVES, BarValue

_MOST_CLASSES, _MOST_RIVALS, _MOST_PUSHES = 6, 4, 10


def shift(context: PartContext) -> Iterator[Picture]:
    """Prior against posterior."""
    sheet = context.sheet
    if context.blank or len(sheet.posteriors) < 2 or any(step.symbolic for step in sheet.posteriors):
        return
    shown = sorted(_ranked(context)[:_MOST_CLASSES])
    pairs = {sheet.classes[at]: [_amount(context, s[at]) for s in (sheet.priors, sheet.posteriors)] for at in shown}
    longest = max(bar.size for pair in pairs.values() for bar in pair) or 1  # so that a rare class's bars can be seen
    groups = [
        (name, [BarValue(bar.size / longest, bar.text, context.tint(name)) for bar in pair])
        for name, pair in pairs.items()
    ]
    legend = [context.language.word("column.prior"), context.language.word("column.posterior")]
    caption = context.say("picture.shift") + _left_out(context, "classes", len(sheet.classes) - len(shown))
    yield pictures.bar_chart(groups, legend, caption)


def pushes(context: PartContext) -> Iterator[Picture]:
    """Each feature's likelihood ratio, of the best class against each rival."""
    sheet = context.sheet
    if context.blank or not sheet.factors or any(score.symbolic for score in sheet.scores):
        return
    best, *rivals = _ranked(context)
    for rival in rivals[:_MOST_RIVALS]:
        found = [(name, _push(context, terms[best], terms[rival])) for name, terms in _terms(context)]
        strongest = sorted(range(len(found)), key=lambda at: -abs(found[at][1].size))[:_MOST_PUSHES]
        sides = sheet.classes[rival], sheet.classes[best]
        caption = context.say("picture.push", left=named(sides[0]), right=named(sides[1]))
        if any(abs(push.size) == inf for _, push in found):
            caption += (" ", *context.say("picture.off_scale"))
        caption += _left_out(context, "factors", len(found) - len(strongest))
        caption += _left_out(
            context, "classes", len(rivals) - _MOST_RIVALS if rival == rivals[:_MOST_RIVALS][-1] else 0
        )
        shown = (found[at] for at in sorted(strongest))
        tinted = [(name, push._replace(tint=context.tint(sides[push.size >= 0]))) for name, push in shown]
        yield pictures.push_chart(sides, tinted, caption)


def bells(context: PartContext, factor: GaussianFactor) -> Iterator[Block]:
    if context.blank or any(score.symbolic for score in context.sheet.scores):
        return
    classes, shown = context.sheet.classes, sorted(_ranked(context)[:MOST_CURVES])
    normals = [(classes[at], factor.normals[at].mean, factor.normals[at].sd) for at in shown]
    marks = [BarValue(float(enclose(x)), f"{factor.feature} = {context.figures.text(x)}") for x in factor.points[:20]]
    told = [f"{name}: μ {context.figures.text(mean)}, σ {context.figures.text(sd)}" for name, mean, sd in normals]
    caption = context.say("picture.curves", feature=named(factor.feature))
    picture = pictures.curves(
        [(name, float(enclose(mean)), float(enclose(sd)), context.tint(name)) for name, mean, sd in normals],
        marks,
        context.figures.decimal_sign,
        caption + _left_out(context, "classes", len(classes) - len(shown)),
        "; ".join([*told, *(mark.text for mark in marks)]),
    )
    yield picture or context.paragraph("picture.undrawable", "aside")


def _terms(context: PartContext) -> Iterator[tuple[str, list[Expr]]]:
    """What multiplies each class's score: a feature, or one word of it."""
    for factor in context.sheet.factors:
        for at in context.abridged.shown[factor.feature]:
            seen = factor.observations[at]
            name = context.symbols.spelled(factor.feature, seen.value)
            if factor.kind in ("categorical", "gaussian"):
                name = (
                    f"{factor.feature} {name}"
                    if context.model.features[factor.feature].bins
                    else f"{factor.feature} = {name}"
                )
            name = name if seen.times else context.language.word("picture.absent", word=name)
            yield name, [seen.term(cells[at]) for cells in factor.cells]
        if rests := context.abridged.rests.get(factor.feature):
            yield context.language.word("picture.rest"), list(rests)


def _push(context: PartContext, right: Expr, left: Expr) -> BarValue:
    size = (approximate_log(right) - approximate_log(left)) / log(10)
    if isnan(size):
        return BarValue(0, "–")
    if abs(size) == inf:
        return BarValue(size, "×∞")
    ratio = Step("ratio", (), right / left if size >= 0 else left / right)
    found = significant(ratio, 3).trimmed()
    text = found.plain() if found.magnitude < 4 else f"{found.mantissa()}e{found.magnitude}"
    return BarValue(size, "×" + text.replace(".", context.figures.decimal_sign))


def _ranked(context: PartContext) -> list[int]:
    sheet = context.sheet
    order = [
        (label not in sheet.prediction, -approximate_log(s))
        for label, s in zip(sheet.classes, sheet.scores, strict=True)
    ]
    return sorted(range(len(order)), key=order.__getitem__)


def _amount(context: PartContext, step: Step) -> BarValue:
    return BarValue(float(enclose(step, context.sheet.bits)), context.figures.text(step))


def _left_out(context: PartContext, what: str, count: int) -> Text:
    return (" ", *context.say(f"picture.{what}_left_out", count=count)) if count > 0 else ()
