"""The hints for a step, from the least help to the most: its formula, the rows that count, and the substitution."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from nbexplain.exact.expr import Constant, Expr, Step, references
from nbexplain.report.story.narrator import Narrator
from nbexplain.report.voice import sentences
from nbexplain.solver.choice import Choice, Equality
from nbexplain.solver.estimates import Frequency
from nbexplain.solver.roles import class_of, feature_of, is_stated, role_of
from nbexplain.typeset.document import Block, Equation, Paragraph, Text
from nbexplain.typeset.language import named
from nbexplain.typeset.layout import lay_out
from nbexplain.typeset.maths import Maths, row, untraced

_MOST_TERMS = 6  # of a formula in symbols
_MOST_RIVALS = 12


@dataclass(frozen=True)
class Help:
    kind: str
    blocks: tuple[Block, ...]
    rows: tuple[int, ...] = ()
    among: tuple[int, ...] = ()


class Hints:
    """For the steps of one part."""

    def __init__(self, narrator: Narrator) -> None:
        self.narrator = narrator
        self.working = narrator.working
        self.with_gaps = narrator.about(narrator.sheet, blank=True)  # its reasons give no count away

    def of(self, what: Step | Choice, done: Collection[Step]) -> list[Help]:
        """`done` are the steps that the student has had by then."""
        if isinstance(what, Choice):
            return list(self._of_choice(what, done))
        found = [self._formula(what), self._rows(what, done), self._substitution(what)]
        return [hint for hint in found if hint]

    def _formula(self, step: Step) -> Help | None:
        heading, reason = self.narrator.symbols.heading(step), self.with_gaps.equation(step).reason
        formula = self.working.formula(step) or self._opened(step)
        if reason[:-1] == self.narrator.title_of(step):  # it says nothing that the question does not
            reason = ()
        if formula is None or formula == heading:
            return Help("formula", (Paragraph(reason),)) if reason else None
        return Help("formula", (Equation((heading, row("=", formula)), reason),))

    def _opened(self, step: Step) -> Maths | None:
        """A score's symbol is its formula already, so its factors are opened in turn."""

        def term(leaf: Expr) -> Maths:
            is_product = isinstance(leaf, Step) and role_of(leaf).range == "likelihood" and feature_of(leaf) is None
            return (isinstance(leaf, Step) and is_product and self.working.formula(leaf)) or self.working.symbol(leaf)

        told = self.working.told(step)
        inputs = set(references(told))
        if is_stated(step) or not 0 < len(inputs) <= _MOST_TERMS or any(isinstance(one, Constant) for one in inputs):
            return None
        return lay_out(told, term, in_symbols=True)

    def _rows(self, step: Step, done: Collection[Step]) -> Help | None:
        if not self.working.shows_rows:
            return None
        if step.rows or isinstance(step, Frequency):
            among = self._rows_of_class(step) if isinstance(step, Frequency) and feature_of(step) else ()
            return Help("rows", (Paragraph(self._said_of(step, step.rows, among)),), step.rows, among)
        is_counted = any(source.rows for source in still_to_find(step, done))
        if is_counted and (rows := self._rows_of_class(step)):
            return Help("rows", (Paragraph(self._said_of(step, rows, ())),), rows)
        return None

    def _rows_of_class(self, step: Step) -> tuple[int, ...]:
        """Less those in which the step's feature is unknown."""
        label, feature = class_of(step), feature_of(step)
        return tuple(
            at
            for at, data_row in enumerate(self.narrator.model.rows or ())
            if data_row.label == label and data_row.observed.get(feature or "", ()) is not None
        )

    def _said_of(self, step: Step, rows: tuple[int, ...], among: tuple[int, ...]) -> Text:
        """By their numbers too, for whoever cannot see them lit."""
        say = self.narrator.say
        lit = say("practice.rows", count=len(rows), rows=self._numbers(rows)) if rows else say("practice.no_rows")
        if among in ((), rows):
            return lit
        label = named(class_of(step) or "")
        return sentences(lit, say("practice.among", count=len(among), label=label, rows=self._numbers(among)))

    def _numbers(self, rows: tuple[int, ...]) -> Text:
        return self.narrator.language.listed([(str(at + 1),) for at in rows])

    def _substitution(self, step: Step) -> Help | None:
        """A figure that the problem states has none."""
        if is_stated(step):
            return None
        printed = self.working.substitution(step)
        substituted = row("=" if printed.exact else "≈", untraced(printed.maths))
        return Help("substitution", (Equation((self.narrator.symbols.heading(step), substituted)),))

    def _of_choice(self, choice: Choice, done: Collection[Step]) -> Iterator[Help]:
        rivals = next((steps for steps in choice.rivals if all(step in done for step in steps)), choice.grounds)
        if len(rivals) > _MOST_RIVALS:
            return
        symbols = self.narrator.language.listed([(self.narrator.symbols.heading(step),) for step in rivals])
        rule = "practice.take_least" if choice.takes_least else "practice.take_greatest"
        rule = "practice.are_equal" if isinstance(choice, Equality) else rule
        yield Help("formula", (self.narrator.paragraph(rule, steps=symbols),))
        yield Help("substitution", tuple(Equation((untraced(self.working.statement(step)),)) for step in rivals))


def still_to_find(what: Step | Choice, done: Collection[Step]) -> set[Step]:
    """What an answer rests on that the student has not had, and so must take from the data."""
    found: set[Step] = set()
    waiting = list(what.inputs if isinstance(what, Step) else what.grounds)
    while waiting:
        if (source := waiting.pop()) not in done and source not in found:
            found.add(source)
            waiting += source.inputs
    return found
