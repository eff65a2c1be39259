"""Where the winner changes: each equation, its roots, and who wins between them."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from nbexplain.exact.closed import fraction
from nbexplain.exact.expr import Expr, Free, Number, Step
from nbexplain.exact.log_ratio import written_out
from nbexplain.exact.order import compare
from nbexplain.report.solution.part_context import PartContext
from nbexplain.report.solution.shown_steps import ShownSteps
from nbexplain.report.symbols import symbol_of
from nbexplain.report.working import RESULT_GAP
from nbexplain.solver.questions.split import WinningRanges, next_whole
from nbexplain.solver.symbolic_winner import weighed_costs
from nbexplain.typeset.document import Block, Equation, Paragraph, Styled, Text
from nbexplain.typeset.language import named
from nbexplain.typeset.layout import lay_out
from nbexplain.typeset.maths import Digits, Maths, row, slashed, together

_MOST_WRITTEN = 7  # coefficients
_LARGEST_DENOMINATOR = 1000


def derivation(scope: ShownSteps, split: WinningRanges) -> Iterator[Block]:
    """Nothing, if an earlier part has had it and this one asks for none of its steps."""
    context, regions = scope.context, split.regions
    is_new = (told := ("split", *split.rivals, *split.steps)) not in context.said.theory
    context.said.theory.add(told)
    is_new = is_new and not (split.steps and all(step in scope.earlier for step in split.steps))
    if not is_new or context.blank:
        untold = (step for step in split.steps if step in scope.earlier or step not in context.said.steps)
        yield from map(scope.told, scope.take(untold))
        return
    context.said.steps |= {step: context.label for step in split.steps if step not in context.said.steps}
    yield from scope.theory("split.risks" if split.by_risk else "split.scores", unknown=context.number(split.unknown))
    pairs = [change.pair for change in regions.changes] or (list(regions.equations) if len(split.labels) == 2 else [])
    for pair in dict.fromkeys(pairs):
        yield from _equation(scope, split, pair)
    yield stretches(context, split)


def _equation(scope: ShownSteps, split: WinningRanges, pair: tuple[int, int]) -> Iterator[Block]:
    context, solved = scope.context, split.regions.equations[pair]
    left, right = (context.figures.formula(split.rivals[at]).maths for at in pair)
    labels = {side: named(split.labels[at]) for side, at in zip(("left", "right"), pair, strict=True)}
    reason = context.say("split.equal_risks" if split.by_risk else "split.equal_scores", **labels)
    reason = () if scope.is_brief and len(split.labels) == 2 else reason
    if split.by_risk or not scope.is_brief:
        sides = [_in_symbols(context, split, at) for at in pair]
        yield Equation((sides[0], row("=", sides[1])), reason)
        reason = ()
    yield Equation((left, row("=", right)), reason)
    if solved.polynomial and 1 < len(solved.polynomial) <= _MOST_WRITTEN:
        polynomial = context.figures.laid_out(written_out(solved.polynomial, split.unknown))
        reason = context.say("split.logarithms" if solved.took_logarithms else "split.collected")
        yield Equation((polynomial.maths, row("=", Digits("0"))), () if scope.is_brief else reason)
    changes = [
        (change, step) for change, step in zip(split.regions.changes, split.steps, strict=True) if change.pair == pair
    ]
    if any(change.root.formula is None for change, _ in changes):
        yield context.paragraph("split.numerically", "aside")
    yield from (replace(scope.told(step), reason=()) for _, step in changes)
    idle = [root.formula for root in solved.roots if root.formula and all(root is not c.root for c, _ in changes)]
    for formula in idle:
        value = context.figures.decimal(formula)
        root = together(context.number(split.unknown), "=" if value.exact else "≈", value.maths)
        yield context.paragraph(
            "split.no_change" if _is_inside(formula, split) else "split.outside", "aside", root=root
        )
    if not changes and not idle:
        yield context.paragraph("split.no_root", "aside")


def _in_symbols(context: PartContext, split: WinningRanges, rival: int) -> Maths:
    letter = context.symbols.letter if split.role == "boundary" else "f"
    symbols: dict[Expr, Maths] = {
        Free(): symbol_of("score", {"class": context.symbols.event(label)}, density=letter)
        for label in context.sheet.classes
    }
    formula = weighed_costs(context.problem, list(symbols))[rival] if split.by_risk else list(symbols)[rival]
    return lay_out(formula, lambda leaf: symbols.get(leaf) or context.number(leaf))


def _is_inside(value: Expr, split: WinningRanges) -> bool:
    low, high = split.unknown.low, split.unknown.high
    return (low is None or compare(value, Number(low)) >= 0) and (high is None or compare(value, Number(high)) <= 0)


def stretches(context: PartContext, split: WinningRanges) -> Paragraph:
    what, letter = "decision" if split.by_risk else "prediction", context.number(split.unknown)
    if context.blank:
        return context.paragraph(f"split.{what}", "answer", stretches=RESULT_GAP)
    found: list[Text] = []
    for labels, (low, high) in zip(split.winners, pairwise([None, *split.steps, None]), strict=True):
        winner = context.language.listed([(Styled(label, "strong"),) for label in labels], "or")
        if not split.steps:
            return context.paragraph(f"split.same_{what}", "answer", winner=winner, unknown=letter)
        stretch = (
            _whole_stretch(context, split, low, high) if split.unknown.whole else _stretch(context, letter, low, high)
        )
        if stretch:
            found.append(context.say("split.stretch", winner=winner, stretch=stretch))
        if split.unknown.whole and high and (root := fraction(high)) is not None and root.q == 1:
            found.append(context.say("split.tie", stretch=together(letter, "=", context.number(root))))
    return context.paragraph(f"split.{what}", "answer", stretches=context.language.listed(found))


def _stretch(context: PartContext, letter: Maths, low: Step | None, high: Step | None) -> Maths:
    ends = [_short(context, end) for end in (low, high) if end]
    if low and high:
        return together(ends[0], "<", letter, "<", ends[1])
    return together(letter, ">" if low else "<", ends[0])


def _short(context: PartContext, end: Step) -> Maths:
    value, decimal = fraction(end), context.figures.decimal(end)
    is_plain = value is not None and value.q <= _LARGEST_DENOMINATOR and not decimal.exact
    return slashed(context.number(end)) if is_plain else decimal.maths


def _whole_stretch(context: PartContext, split: WinningRanges, low: Step | None, high: Step | None) -> Maths | None:
    """None if it holds no whole number."""
    first = split.unknown.low if low is None else next_whole(low, 1)
    last = split.unknown.high if high is None else next_whole(high, -1)
    letter = context.number(split.unknown)
    if first is None or last is None:
        return together(letter, "≤" if first is None else "≥", context.number(last if first is None else first))
    if first >= last:
        return together(letter, "=", context.number(first)) if first == last else None
    return together(context.number(first), "≤", letter, "≤", context.number(last))
