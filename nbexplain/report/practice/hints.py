"""The hints for a step, from the least help to the most: its formula, the rows that count, and the substitution."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

from nbexplain.exact.closed import rational
from nbexplain.exact.expr import Constant, Expr, Step, references
from nbexplain.report.locale import Locale, sentences
from nbexplain.report.question_report import question_report
from nbexplain.report.solution.part_context import PartContext
from nbexplain.solver.choice import Choice, Equality
from nbexplain.solver.estimates import Frequency
from nbexplain.solver.roles import class_of, feature_of, is_stated, role_of, worked_inputs
from nbexplain.typeset.document import Block, Equation, Paragraph, Text
from nbexplain.typeset.language import named
from nbexplain.typeset.maths.layout import lay_out
from nbexplain.typeset.maths.nodes import Maths, row, untraced

MOST_LINES = 12  # of one hint
_MOST_TERMS = 6  # of a formula in symbols
_MOST_UNASKED_STEPS = 8  # that are worked out before a substitution


@dataclass(frozen=True)
class HintContent:
    """One hint. A hint with no blocks is not offered."""

    kind: Literal["formula", "rows", "substitution"]
    blocks: tuple[Block, ...]
    rows: tuple[int, ...] = ()  # of the table, that the page marks
    among: tuple[int, ...] = ()  # the rows that those are a share of


class Hints:
    """Writes the hints for the steps of one part."""

    def __init__(self, context: PartContext, asked: Collection[Step]) -> None:
        self.context = context
        self.asked = asked
        self.working = context.working
        self.blank_context = context.for_sheet(context.sheet, blank=True)  # its reasons give no count away

    def of(self, answer: Step | Choice, done: Collection[Step]) -> list[HintContent]:
        """`done` holds the steps that the student has been asked before this one."""
        if isinstance(answer, Choice) and answer.compared_steps:
            return self._comparison(answer, done)
        report = question_report(self.context, answer) if role_of(answer).is_further else None
        method = report.method_hint(answer) if report else ()
        substitution = report.substitution_hint(answer) if report else None
        if isinstance(answer, Step) and substitution is None:
            formula, substitution = self._formula(answer, method), self._substitution(answer, done)
        else:
            formula = (Paragraph(method),)
        hints = [HintContent("formula", formula)]
        if self.working.shows_rows:
            if report and (marked := report.rows_hint(answer)):
                sentence, rows = marked
                hints.append(HintContent("rows", (Paragraph(sentence),), rows))
            elif isinstance(answer, Step):
                hints.append(self._counted_rows(answer, done))
        hints.append(HintContent("substitution", substitution or ()))
        return [hint for hint in hints if hint.blocks]

    def _comparison(self, choice: Choice, done: Collection[Step]) -> list[HintContent]:
        """The hints for a label: which steps to compare, and then their values."""
        rivals = next((steps for steps in choice.rivals if all(step in done for step in steps)), choice.compared_steps)
        if len(rivals) > MOST_LINES:
            return []
        if isinstance(choice, Equality):
            rule = "practice.are_equal"
        else:
            rule = "practice.take_least" if choice.takes_least else "practice.take_greatest"
        symbols = self.context.language.listed([(self.context.symbols.heading(step),) for step in rivals])
        values = tuple(Equation((untraced(self.working.statement(step)),)) for step in rivals)
        return [
            HintContent("formula", (self.context.paragraph(rule, steps=symbols),)),
            HintContent("substitution", values),
        ]

    # The formula

    def _formula(self, step: Step, method: Text) -> tuple[Block, ...]:
        heading = self.context.symbols.heading(step)
        reason = method or self.blank_context.equation(step).reason
        if repeats_title(reason, self.context.title_of(step)):
            reason = ()
        formula = self.working.formula(step) or self._expanded_formula(step)
        if formula is None or formula == heading:
            return (Paragraph(reason),) if reason else ()
        return (Equation((heading, row("=", formula)), reason),)

    def _expanded_formula(self, step: Step) -> Maths | None:
        """A score's symbol is its formula already, so the product of likelihoods in it is written out."""

        def term(leaf: Expr) -> Maths:
            if isinstance(leaf, Step) and role_of(leaf).range == "likelihood" and feature_of(leaf) is None:
                return self.working.formula(leaf) or self.working.symbol(leaf)
            return self.working.symbol(leaf)

        if role_of(step).is_further or is_stated(step):
            return None
        expr = self.working.printed_formula(step)
        inputs = set(references(expr))
        if not 0 < len(inputs) <= _MOST_TERMS or any(isinstance(source, Constant) for source in inputs):
            return None
        return lay_out(expr, term, in_symbols=True)

    # The rows

    def _counted_rows(self, step: Step, done: Collection[Step]) -> HintContent:
        if step.rows or isinstance(step, Frequency):
            among = self._rows_shared_among(step) if isinstance(step, Frequency) else ()
            return HintContent("rows", (Paragraph(self._rows_in_words(step, step.rows, among)),), step.rows, among)
        # A posterior rests on every class, so no rows count more than others.
        classes = {class_of(source) for source in still_to_find(step, done) if source.rows}
        rows = self._rows_of_class(step) if classes == {class_of(step)} else ()
        return HintContent("rows", (Paragraph(self._rows_in_words(step, rows, ())),) if rows else (), rows)

    def _rows_shared_among(self, share: Frequency) -> tuple[int, ...]:
        """The rows of a share's class, if they are its denominator."""
        rows = self._rows_of_class(share)
        return rows if feature_of(share) or len(rows) == rational(share.total) else ()

    def _rows_of_class(self, step: Step) -> tuple[int, ...]:
        """The rows of the step's class, less those in which its feature is unknown."""
        label, feature = class_of(step), feature_of(step)
        return tuple(
            index
            for index, data_row in enumerate(self.context.model.rows or ())
            if data_row.label == label and data_row.observed.get(feature or "", ()) is not None
        )

    def _rows_in_words(self, step: Step, rows: tuple[int, ...], among: tuple[int, ...]) -> Text:
        """The marked rows by their numbers, for whoever cannot see the marks."""
        context = self.context
        if rows:
            marked = context.say("practice.rows", count=len(rows), rows=row_numbers(context, rows))
        else:
            marked = context.say("practice.no_rows")
        if among in ((), rows):
            return marked
        label, numbers = named(class_of(step) or ""), row_numbers(context, among)
        return sentences(marked, context.say("practice.among", count=len(among), label=label, rows=numbers))

    # The substitution

    def _substitution(self, step: Step, done: Collection[Step]) -> tuple[Block, ...]:
        if is_stated(step):
            return ()
        lines = (self.context.brief_equation(source).members for source in self._unasked_sources(step, done))
        before = (Equation(tuple(map(untraced, members))) for members in lines)
        return *before, unfinished_equation(self.context, step)

    def _unasked_sources(self, step: Step, done: Collection[Step]) -> list[Step]:
        """The steps whose figures would otherwise come from nowhere, as far back as fits."""
        unasked: list[Step] = []
        level, seen = [step], {*done, *self.asked, *self.context.shortened.stated_deviations}
        while level:
            sources = dict.fromkeys(source for later in level for source in worked_inputs(later))
            level = [source for source in sources if source not in seen]
            seen.update(level)
            shown = [source for source in level if not _is_evident(source)]
            if len(unasked) + len(shown) > _MOST_UNASKED_STEPS:
                break
            unasked += shown
        return sorted(unasked, key=lambda source: (len(source.sources), source.name))


def _is_evident(step: Step) -> bool:
    """Whether a step needs no line of its own: the problem has it, or its user writes it as counts or a product."""
    role = role_of(step)
    is_product = step.role == "rest" or (step.role == "likelihood" and len(step.subject) < len(role.subject))
    return role.is_given or is_stated(step) or is_product or isinstance(step, Frequency)


def unfinished_equation(context: PartContext, step: Step) -> Equation:
    """A step's formula with figures in the place of its symbols, and no result."""
    printed = context.working.substitution(step)
    return Equation((context.symbols.heading(step), row("=" if printed.exact else "≈", untraced(printed.maths))))


def row_numbers(locale: Locale, rows: tuple[int, ...]) -> Text:
    """Rows as the table numbers them: (0, 2) is "1 and 3"."""
    return locale.language.listed([(str(index + 1),) for index in rows])


def repeats_title(reason: Text, title: Text) -> bool:
    """Whether a step's reason says nothing that its title does not."""
    return reason == (*title, ".")


def still_to_find(answer: Step | Choice, done: Collection[Step]) -> set[Step]:
    """The steps that an answer rests on and the student has not been asked, and so must take from the data."""
    missing: set[Step] = set()
    waiting = list(answer.inputs if isinstance(answer, Step) else answer.compared_steps)
    while waiting:
        source = waiting.pop()
        if source not in done and source not in missing:
            missing.add(source)
            waiting += source.inputs
    return missing
