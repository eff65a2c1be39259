"""Winning ranges as they are printed: each equation, its roots, and who wins between them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import TypeAlias

from nbexplain.exact.closed import rational_or_none
from nbexplain.exact.expr import Expr, Free, Number, Step
from nbexplain.exact.interval import enclose
from nbexplain.exact.log_ratio import polynomial_formula
from nbexplain.exact.order import compare
from nbexplain.questions.boundaries.winning_ranges import WinningRanges, next_whole
from nbexplain.report.locale import sentences
from nbexplain.report.practice.hints import MOST_LINES
from nbexplain.report.solution.part_context import PartContext
from nbexplain.report.solution.shown_steps import ShownSteps
from nbexplain.report.symbols import symbol_of
from nbexplain.report.working import RESULT_GAP
from nbexplain.solver.choice import Choice
from nbexplain.solver.symbolic_winner import weighed_costs
from nbexplain.typeset.document import Block, Equation, Paragraph, Styled, Text
from nbexplain.typeset.language import named
from nbexplain.typeset.maths.layout import lay_out
from nbexplain.typeset.maths.nodes import Digits, Maths, keep_together, row, with_slashes
from nbexplain.typeset.pictures.charts import ChartValue

_Pair: TypeAlias = tuple[int, int]  # the positions of two rivals
_MOST_COEFFICIENTS = 7  # of a polynomial that is written out
_LARGEST_DENOMINATOR = 1000  # of a boundary that a sentence gives as a fraction


@dataclass(frozen=True)
class RangesReport:
    """Prints the boundaries of a problem's unknown, and also the thresholds on the way to a Gaussian error."""

    context: PartContext
    ranges: WinningRanges

    @property
    def letter(self) -> Maths:
        return self.context.number(self.ranges.unknown)

    @property
    def _rule_key(self) -> str:
        return "split.risks" if self.ranges.by_risk else "split.scores"

    # The derivation

    def derivation(self, shown: ShownSteps) -> Iterator[Block]:
        """The whole working. If an earlier part has had it, only the steps that this part asks for."""
        context, ranges = self.context, self.ranges
        is_new = context.already_shown.add(("ranges", *ranges.rivals, *ranges.steps))
        is_repeat = not is_new or (ranges.steps and all(step in shown.earlier for step in ranges.steps))
        if is_repeat or context.blank:
            not_yet_here = (
                step for step in ranges.steps if step in shown.earlier or step not in context.already_shown.steps
            )
            yield from map(shown.equation, shown.take(not_yet_here))
            return
        for step in ranges.steps:
            context.already_shown.steps.setdefault(step, context.label)
        yield from shown.theory(self._rule_key, unknown=self.letter)
        pairs = [change.pair for change in ranges.regions.changes]
        if not pairs and len(ranges.labels) == 2:  # to show why there is no boundary
            pairs = list(ranges.regions.equations)
        for pair in dict.fromkeys(pairs):
            yield from self._equations(shown, pair)
            yield from self._roots(shown, pair)
        yield self.conclusion()

    def _equations(self, shown: ShownSteps, pair: _Pair) -> Iterator[Equation]:
        """Two rivals set equal: in symbols, in figures, and as a polynomial."""
        context, ranges = self.context, self.ranges
        in_figures = self._in_figures(pair)
        reason = () if shown.is_brief and len(ranges.labels) == 2 else in_figures.reason
        if ranges.by_risk or not shown.is_brief:
            left, right = map(self._in_symbols, pair)
            yield Equation((left, row("=", right)), reason)
            reason = ()
        yield replace(in_figures, reason=reason)
        solved = ranges.regions.equations[pair]
        if solved.polynomial and 1 < len(solved.polynomial) <= _MOST_COEFFICIENTS:
            polynomial = context.figures.laid_out(polynomial_formula(solved.polynomial, ranges.unknown))
            reason = context.say("split.logarithms" if solved.took_logarithms else "split.collected")
            yield Equation((polynomial.maths, row("=", Digits("0"))), () if shown.is_brief else reason)

    def _in_figures(self, pair: _Pair) -> Equation:
        left, right = (self.context.figures.formula(self.ranges.rivals[position]).maths for position in pair)
        left_label, right_label = (named(self.ranges.labels[position]) for position in pair)
        key = "split.equal_risks" if self.ranges.by_risk else "split.equal_scores"
        return Equation((left, row("=", right)), self.context.say(key, left=left_label, right=right_label))

    def _in_symbols(self, position: int) -> Maths:
        context = self.context
        letter = context.symbols.letter if self.ranges.role == "boundary" else "f"
        scores: dict[Expr, Maths] = {
            Free(): symbol_of("score", {"class": context.symbols.event(label)}, density=letter)
            for label in context.sheet.classes
        }
        rivals = weighed_costs(context.problem, list(scores)) if self.ranges.by_risk else list(scores)
        return lay_out(rivals[position], lambda leaf: scores.get(leaf) or context.number(leaf))

    def _roots(self, shown: ShownSteps, pair: _Pair) -> Iterator[Block]:
        """The roots that are boundaries, and then why each other root is none."""
        context, regions = self.context, self.ranges.regions
        changes = zip(regions.changes, self.ranges.steps, strict=True)
        boundaries = {step: change.root for change, step in changes if change.pair == pair}
        if any(root.formula is None for root in boundaries.values()):
            yield context.paragraph("split.numerically", "aside")
        yield from (replace(shown.equation(step), reason=()) for step in boundaries)
        unused = (root for root in regions.equations[pair].roots if all(root is not b for b in boundaries.values()))
        other_roots = [root.formula for root in unused if root.formula]
        for formula in other_roots:
            value = context.figures.decimal(formula)
            root = keep_together(self.letter, "=" if value.exact else "≈", value.maths)
            yield context.paragraph("split.no_change" if self._allows(formula) else "split.outside", "aside", root=root)
        if not boundaries and not other_roots:
            yield context.paragraph("split.no_root", "aside")

    def _allows(self, value: Expr) -> bool:
        """Whether a value is in the unknown's range."""
        low, high = self.ranges.unknown.low, self.ranges.unknown.high
        is_too_low = low is not None and compare(value, Number(low)) < 0
        return not is_too_low and (high is None or compare(value, Number(high)) <= 0)

    # The conclusion

    def conclusion(self) -> Paragraph:
        """Who wins where: "The prediction is Yes for p < 1/7 and No for p > 1/7"."""
        context, ranges = self.context, self.ranges
        answer = "decision" if ranges.by_risk else "prediction"
        if context.blank:
            return context.paragraph(f"split.{answer}", "answer", stretches=RESULT_GAP)
        winners = [context.language.listed([(Styled(x, "strong"),) for x in best], "or") for best in ranges.winners]
        if not ranges.steps:
            return context.paragraph(f"split.same_{answer}", "answer", winner=winners[0], unknown=self.letter)
        clauses: list[Text] = []
        for winner, (low, high) in zip(winners, pairwise([None, *ranges.steps, None]), strict=True):
            interval = self._whole_interval(low, high) if ranges.unknown.whole else self._interval(low, high)
            if interval:
                clauses.append(context.say("split.stretch", winner=winner, stretch=interval))
            tie = rational_or_none(high) if high and ranges.unknown.whole else None
            if tie is not None and tie.q == 1:
                clauses.append(context.say("split.tie", stretch=keep_together(self.letter, "=", context.number(tie))))
        return context.paragraph(f"split.{answer}", "answer", stretches=context.language.listed(clauses))

    def _interval(self, low: Step | None, high: Step | None) -> Maths:
        ends = [self._short_figure(end) for end in (low, high) if end]
        if low and high:
            return keep_together(ends[0], "<", self.letter, "<", ends[1])
        return keep_together(self.letter, ">" if low else "<", ends[0])

    def _short_figure(self, end: Step) -> Maths:
        value, decimal = rational_or_none(end), self.context.figures.decimal(end)
        is_short_fraction = value is not None and value.q <= _LARGEST_DENOMINATOR and not decimal.exact
        return with_slashes(self.context.number(end)) if is_short_fraction else decimal.maths

    def _whole_interval(self, low: Step | None, high: Step | None) -> Maths | None:
        """The whole numbers between two boundaries. None if there are none."""
        number, letter = self.context.number, self.letter
        first = self.ranges.unknown.low if low is None else next_whole(low, 1)
        last = self.ranges.unknown.high if high is None else next_whole(high, -1)
        if first is None:
            return keep_together(letter, "≤", number(last))
        if last is None:
            return keep_together(letter, "≥", number(first))
        if first >= last:
            return keep_together(letter, "=", number(first)) if first == last else None
        return keep_together(number(first), "≤", letter, "≤", number(last))

    # Pictures

    def marks(self) -> list[ChartValue]:
        """Where a picture draws each boundary."""
        return [ChartValue(float(enclose(step)), self.context.figures.text(step)) for step in self.ranges.steps]

    def picture_text(self) -> str:
        """The winners and the boundaries, for whoever cannot see the picture."""
        winners = (", ".join(best) for best in self.ranges.winners)
        return "; ".join([*winners, *map(self.context.figures.text, self.ranges.steps)])

    # Hints

    def method_hint(self) -> Text:
        say = self.context.say
        return sentences(say(self._rule_key, unknown=self.letter), say("practice.method.roots"))

    def substitution_hint(self, answer: Step | Choice) -> tuple[Block, ...]:
        """The equation that a boundary is a root of; or, to count the boundaries, all the equations."""
        regions = self.ranges.regions
        pairs = [change.pair for change, step in zip(regions.changes, self.ranges.steps, strict=True) if step is answer]
        return tuple(map(self._in_figures, pairs or list(regions.equations)[:MOST_LINES]))
