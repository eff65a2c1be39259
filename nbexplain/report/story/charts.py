"""The pictures of a solution. A handout with gaps has none, since they show the answer."""

from collections.abc import Iterator
from math import inf, isnan, log

from nbexplain.exact.decimals import significant
from nbexplain.exact.expr import Expr, Step
from nbexplain.exact.interval import enclose
from nbexplain.report.story.abridged import approximate_log
from nbexplain.report.story.narrator import Narrator
from nbexplain.solver.gaussian import GaussianFactor
from nbexplain.typeset import pictures
from nbexplain.typeset.document import Block, Picture, Text
from nbexplain.typeset.language import named
from nbexplain.typeset.pictures import MOST_CURVES, Amount

_MOST_CLASSES, _MOST_RIVALS, _MOST_PUSHES = 6, 4, 10


def shift(narrator: Narrator) -> Iterator[Picture]:
    """Prior against posterior."""
    sheet = narrator.sheet
    if narrator.blank or len(sheet.posteriors) < 2 or any(step.symbolic for step in sheet.posteriors):
        return
    shown = sorted(_ranked(narrator)[:_MOST_CLASSES])
    pairs = {sheet.classes[at]: [_amount(narrator, s[at]) for s in (sheet.priors, sheet.posteriors)] for at in shown}
    longest = max(bar.size for pair in pairs.values() for bar in pair) or 1  # so that a rare class's bars can be seen
    groups = [
        (name, [Amount(bar.size / longest, bar.text, narrator.tint(name)) for bar in pair])
        for name, pair in pairs.items()
    ]
    legend = [narrator.language.word("column.prior"), narrator.language.word("column.posterior")]
    caption = narrator.say("picture.shift") + _left_out(narrator, "classes", len(sheet.classes) - len(shown))
    yield pictures.bar_chart(groups, legend, caption)


def pushes(narrator: Narrator) -> Iterator[Picture]:
    """Each feature's likelihood ratio, of the best class against each rival."""
    sheet = narrator.sheet
    if narrator.blank or not sheet.factors or any(score.symbolic for score in sheet.scores):
        return
    best, *rivals = _ranked(narrator)
    for rival in rivals[:_MOST_RIVALS]:
        found = [(name, _push(narrator, terms[best], terms[rival])) for name, terms in _terms(narrator)]
        strongest = sorted(range(len(found)), key=lambda at: -abs(found[at][1].size))[:_MOST_PUSHES]
        sides = sheet.classes[rival], sheet.classes[best]
        caption = narrator.say("picture.push", left=named(sides[0]), right=named(sides[1]))
        if any(abs(push.size) == inf for _, push in found):
            caption += (" ", *narrator.say("picture.off_scale"))
        caption += _left_out(narrator, "factors", len(found) - len(strongest))
        caption += _left_out(
            narrator, "classes", len(rivals) - _MOST_RIVALS if rival == rivals[:_MOST_RIVALS][-1] else 0
        )
        shown = (found[at] for at in sorted(strongest))
        tinted = [(name, push._replace(tint=narrator.tint(sides[push.size >= 0]))) for name, push in shown]
        yield pictures.push_chart(sides, tinted, caption)


def bells(narrator: Narrator, factor: GaussianFactor) -> Iterator[Block]:
    if narrator.blank or any(score.symbolic for score in narrator.sheet.scores):
        return
    classes, shown = narrator.sheet.classes, sorted(_ranked(narrator)[:MOST_CURVES])
    normals = [(classes[at], factor.normals[at].mean, factor.normals[at].sd) for at in shown]
    marks = [Amount(float(enclose(x)), f"{factor.feature} = {narrator.figures.text(x)}") for x in factor.points[:20]]
    told = [f"{name}: μ {narrator.figures.text(mean)}, σ {narrator.figures.text(sd)}" for name, mean, sd in normals]
    caption = narrator.say("picture.curves", feature=named(factor.feature))
    picture = pictures.curves(
        [(name, float(enclose(mean)), float(enclose(sd)), narrator.tint(name)) for name, mean, sd in normals],
        marks,
        narrator.figures.decimal_sign,
        caption + _left_out(narrator, "classes", len(classes) - len(shown)),
        "; ".join([*told, *(mark.text for mark in marks)]),
    )
    yield picture or narrator.paragraph("picture.undrawable", "aside")


def _terms(narrator: Narrator) -> Iterator[tuple[str, list[Expr]]]:
    """What multiplies each class's score: a feature, or one word of it."""
    for factor in narrator.sheet.factors:
        for at in narrator.abridged.shown[factor.feature]:
            seen = factor.observations[at]
            name = narrator.symbols.spelled(factor.feature, seen.value)
            if factor.kind in ("categorical", "gaussian"):
                name = (
                    f"{factor.feature} {name}"
                    if narrator.model.features[factor.feature].bins
                    else f"{factor.feature} = {name}"
                )
            name = name if seen.times else narrator.language.word("picture.absent", word=name)
            yield name, [seen.term(cells[at]) for cells in factor.cells]
        if rests := narrator.abridged.rests.get(factor.feature):
            yield narrator.language.word("picture.rest"), list(rests)


def _push(narrator: Narrator, right: Expr, left: Expr) -> Amount:
    size = (approximate_log(right) - approximate_log(left)) / log(10)
    if isnan(size):
        return Amount(0, "–")
    if abs(size) == inf:
        return Amount(size, "×∞")
    ratio = Step("ratio", (), right / left if size >= 0 else left / right)
    found = significant(ratio, 3).trimmed()
    text = found.plain() if found.magnitude < 4 else f"{found.mantissa()}e{found.magnitude}"
    return Amount(size, "×" + text.replace(".", narrator.figures.decimal_sign))


def _ranked(narrator: Narrator) -> list[int]:
    sheet = narrator.sheet
    order = [
        (label not in sheet.prediction, -approximate_log(s))
        for label, s in zip(sheet.classes, sheet.scores, strict=True)
    ]
    return sorted(range(len(order)), key=order.__getitem__)


def _amount(narrator: Narrator, step: Step) -> Amount:
    return Amount(float(enclose(step, narrator.sheet.bits)), narrator.figures.text(step))


def _left_out(narrator: Narrator, what: str, count: int) -> Text:
    return (" ", *narrator.say(f"picture.{what}_left_out", count=count)) if count > 0 else ()
