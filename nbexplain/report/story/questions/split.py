"""Where the winner changes: each equation, its roots, and who wins between them."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from nbexplain.exact.closed import fraction
from nbexplain.exact.exponents import written_out
from nbexplain.exact.expr import Expr, Free, Number, Step
from nbexplain.exact.order import compare
from nbexplain.report.story.narrator import Narrator
from nbexplain.report.story.scope import Scope
from nbexplain.report.symbols import symbol_of
from nbexplain.report.working import RESULT_GAP
from nbexplain.solver.depending import weighed_costs
from nbexplain.solver.questions.split import Split, next_whole
from nbexplain.typeset.document import Block, Equation, Paragraph, Styled, Text
from nbexplain.typeset.language import named
from nbexplain.typeset.layout import lay_out
from nbexplain.typeset.maths import Digits, Maths, row, slashed, together

_MOST_WRITTEN = 7  # coefficients
_LARGEST_DENOMINATOR = 1000


def derivation(scope: Scope, split: Split) -> Iterator[Block]:
    """Nothing, if an earlier part has had it and this one asks for none of its steps."""
    narrator, regions = scope.narrator, split.regions
    is_new = (told := ("split", *split.rivals, *split.steps)) not in narrator.said.theory
    narrator.said.theory.add(told)
    is_new = is_new and not (split.steps and all(step in scope.earlier for step in split.steps))
    if not is_new or narrator.blank:
        untold = (step for step in split.steps if step in scope.earlier or step not in narrator.said.steps)
        yield from map(scope.told, scope.take(untold))
        return
    narrator.said.steps |= {step: narrator.label for step in split.steps if step not in narrator.said.steps}
    yield from scope.theory("split.risks" if split.by_risk else "split.scores", unknown=narrator.number(split.unknown))
    pairs = [change.pair for change in regions.changes] or (list(regions.equations) if len(split.labels) == 2 else [])
    for pair in dict.fromkeys(pairs):
        yield from _equation(scope, split, pair)
    yield stretches(narrator, split)


def _equation(scope: Scope, split: Split, pair: tuple[int, int]) -> Iterator[Block]:
    narrator, solved = scope.narrator, split.regions.equations[pair]
    left, right = (narrator.figures.formula(split.rivals[at]).maths for at in pair)
    labels = {side: named(split.labels[at]) for side, at in zip(("left", "right"), pair, strict=True)}
    reason = narrator.say("split.equal_risks" if split.by_risk else "split.equal_scores", **labels)
    reason = () if scope.is_brief and len(split.labels) == 2 else reason
    if split.by_risk or not scope.is_brief:
        sides = [_in_symbols(narrator, split, at) for at in pair]
        yield Equation((sides[0], row("=", sides[1])), reason)
        reason = ()
    yield Equation((left, row("=", right)), reason)
    if solved.polynomial and 1 < len(solved.polynomial) <= _MOST_WRITTEN:
        polynomial = narrator.figures.laid_out(written_out(solved.polynomial, split.unknown))
        reason = narrator.say("split.logarithms" if solved.took_logarithms else "split.collected")
        yield Equation((polynomial.maths, row("=", Digits("0"))), () if scope.is_brief else reason)
    changes = [
        (change, step) for change, step in zip(split.regions.changes, split.steps, strict=True) if change.pair == pair
    ]
    if any(change.root.formula is None for change, _ in changes):
        yield narrator.paragraph("split.numerically", "aside")
    yield from (replace(scope.told(step), reason=()) for _, step in changes)
    idle = [root.formula for root in solved.roots if root.formula and all(root is not c.root for c, _ in changes)]
    for formula in idle:
        value = narrator.figures.decimal(formula)
        root = together(narrator.number(split.unknown), "=" if value.exact else "≈", value.maths)
        yield narrator.paragraph(
            "split.no_change" if _is_inside(formula, split) else "split.outside", "aside", root=root
        )
    if not changes and not idle:
        yield narrator.paragraph("split.no_root", "aside")


def _in_symbols(narrator: Narrator, split: Split, rival: int) -> Maths:
    letter = narrator.symbols.letter if split.role == "boundary" else "f"
    symbols: dict[Expr, Maths] = {
        Free(): symbol_of("score", {"class": narrator.symbols.event(label)}, density=letter)
        for label in narrator.sheet.classes
    }
    formula = weighed_costs(narrator.problem, list(symbols))[rival] if split.by_risk else list(symbols)[rival]
    return lay_out(formula, lambda leaf: symbols.get(leaf) or narrator.number(leaf))


def _is_inside(value: Expr, split: Split) -> bool:
    low, high = split.unknown.low, split.unknown.high
    return (low is None or compare(value, Number(low)) >= 0) and (high is None or compare(value, Number(high)) <= 0)


def stretches(narrator: Narrator, split: Split) -> Paragraph:
    what, letter = "decision" if split.by_risk else "prediction", narrator.number(split.unknown)
    if narrator.blank:
        return narrator.paragraph(f"split.{what}", "answer", stretches=RESULT_GAP)
    found: list[Text] = []
    for labels, (low, high) in zip(split.winners, pairwise([None, *split.steps, None]), strict=True):
        winner = narrator.language.listed([(Styled(label, "strong"),) for label in labels], "or")
        if not split.steps:
            return narrator.paragraph(f"split.same_{what}", "answer", winner=winner, unknown=letter)
        stretch = (
            _whole_stretch(narrator, split, low, high) if split.unknown.whole else _stretch(narrator, letter, low, high)
        )
        if stretch:
            found.append(narrator.say("split.stretch", winner=winner, stretch=stretch))
        if split.unknown.whole and high and (root := fraction(high)) is not None and root.q == 1:
            found.append(narrator.say("split.tie", stretch=together(letter, "=", narrator.number(root))))
    return narrator.paragraph(f"split.{what}", "answer", stretches=narrator.language.listed(found))


def _stretch(narrator: Narrator, letter: Maths, low: Step | None, high: Step | None) -> Maths:
    ends = [_short(narrator, end) for end in (low, high) if end]
    if low and high:
        return together(ends[0], "<", letter, "<", ends[1])
    return together(letter, ">" if low else "<", ends[0])


def _short(narrator: Narrator, end: Step) -> Maths:
    value, decimal = fraction(end), narrator.figures.decimal(end)
    is_plain = value is not None and value.q <= _LARGEST_DENOMINATOR and not decimal.exact
    return slashed(narrator.number(end)) if is_plain else decimal.maths


def _whole_stretch(narrator: Narrator, split: Split, low: Step | None, high: Step | None) -> Maths | None:
    """None if it holds no whole number."""
    first = split.unknown.low if low is None else next_whole(low, 1)
    last = split.unknown.high if high is None else next_whole(high, -1)
    letter = narrator.number(split.unknown)
    if first is None or last is None:
        return together(letter, "≤" if first is None else "≥", narrator.number(last if first is None else first))
    if first >= last:
        return together(letter, "=", narrator.number(first)) if first == last else None
    return together(narrator.number(first), "≤", letter, "≤", narrator.number(last))
