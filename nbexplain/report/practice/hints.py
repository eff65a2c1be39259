"""The hints for a step, from the least help to the most: its formula, the rows that count, and the substitution."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from nbexplain.exact.closed import rational
from nbexplain.exact.expr import Constant, Expr, Step, references
from nbexplain.report.locale import sentences
from nbexplain.report.practice import further
from nbexplain.report.solution.part_context import PartContext
from nbexplain.solver.choice import Choice, Equality
from nbexplain.solver.estimates import Frequency
from nbexplain.solver.roles import class_of, feature_of, is_stated, role_of, worked_inputs
from nbexplain.typeset.document import Block, Equation, Paragraph, Text
from nbexplain.typeset.language import named
from nbexplain.typeset.layout import lay_out
from nbexplain.typeset.maths import Maths, row, untraced

_MOST_TERMS = 6  # of a formula in symbols
_MOST_RIVALS = 12
_MOST_ON_THE_WAY = 8  # lines before a substitution


@dataclass(frozen=True)
class HintContent:
    kind: str
    blocks: tuple[Block, ...]
    rows: tuple[int, ...] = ()
    among: tuple[int, ...] = ()


class Hints:
    """For the steps of one part."""

    def __init__(self, context: PartContext, asked: Collection[Step]) -> None:
        self.context = context
        self.asked = asked
        self.working = context.working
        self.with_gaps = context.about(context.sheet, blank=True)  # its reasons give no count away

    def of(self, what: Step | Choice, done: Collection[Step]) -> list[HintContent]:
        """`done` are the steps that the student has had by then."""
        if isinstance(what, Choice) and what.allowed_numbers:
            return list(self._of_choice(what, done))
        set_up = further.set_up(self.context, what)
        if isinstance(what, Step) and set_up is None:
            formula, substitution = self._formula(what), self._substitution(what, done)
        else:
            formula, substitution = (Paragraph(further.method(self.context, what)),), set_up or ()
        found = [HintContent("formula", formula), self._rows(what, done), HintContent("substitution", substitution)]
        return [hint for hint in found if hint.blocks]

    def _formula(self, step: Step) -> tuple[Block, ...]:
        heading = self.context.symbols.heading(step)
        reason = further.method(self.context, step) or self.with_gaps.equation(step).reason
        formula = self.working.formula(step) or (None if role_of(step).kind else self._opened(step))
        if repeats_title(reason, self.context.title_of(step)):
            reason = ()
        if formula is None or formula == heading:
            return (Paragraph(reason),) if reason else ()
        return (Equation((heading, row("=", formula)), reason),)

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

    def _rows(self, what: Step | Choice, done: Collection[Step]) -> HintContent:
        if not self.working.shows_rows:
            return HintContent("rows", ())
        if rows := further.rows_to_classify(self.context, what):
            said = self.context.paragraph("practice.classify", count=len(rows), rows=self._numbers(rows))
            return HintContent("rows", (said,), rows)
        if isinstance(what, Choice):
            return HintContent("rows", ())
        if what.rows or isinstance(what, Frequency):
            among = self._among(what) if isinstance(what, Frequency) else ()
            return HintContent("rows", (Paragraph(self._said_of(what, what.rows, among)),), what.rows, among)
        # A posterior rests on every class, so no rows count more than others.
        counted = {class_of(source) for source in still_to_find(what, done) if source.rows}
        rows = self._rows_of_class(what) if counted == {class_of(what)} else ()
        return HintContent("rows", (Paragraph(self._said_of(what, rows, ())),) if rows else (), rows)

    def _among(self, share: Frequency) -> tuple[int, ...]:
        """The rows of its class, if it is a share of those."""
        rows = self._rows_of_class(share)
        return rows if feature_of(share) or len(rows) == rational(share.total) else ()

    def _rows_of_class(self, step: Step) -> tuple[int, ...]:
        """Less those in which the step's feature is unknown."""
        label, feature = class_of(step), feature_of(step)
        return tuple(
            at
            for at, data_row in enumerate(self.context.model.rows or ())
            if data_row.label == label and data_row.observed.get(feature or "", ()) is not None
        )

    def _said_of(self, step: Step, rows: tuple[int, ...], among: tuple[int, ...]) -> Text:
        """By their numbers too, for whoever cannot see them lit."""
        say = self.context.say
        lit = say("practice.rows", count=len(rows), rows=self._numbers(rows)) if rows else say("practice.no_rows")
        if among in ((), rows):
            return lit
        label = named(class_of(step) or "")
        return sentences(lit, say("practice.among", count=len(among), label=label, rows=self._numbers(among)))

    def _numbers(self, rows: tuple[int, ...]) -> Text:
        return self.context.language.listed([(str(at + 1),) for at in rows])

    def _substitution(self, step: Step, done: Collection[Step]) -> tuple[Block, ...]:
        """A figure that the problem states has none."""
        if is_stated(step):
            return ()
        lines = (self.context.line(source).members for source in self._on_the_way(step, done))
        before = (Equation(tuple(map(untraced, members))) for members in lines)
        return *before, further.substitution(self.context, step)

    def _on_the_way(self, step: Step, done: Collection[Step]) -> list[Step]:
        """The steps that are not asked, and whose figures would come from nowhere: as far back as fits."""
        found: list[Step] = []
        level, seen = [step], {*done, *self.asked, *self.context.abridged.stated_deviations}
        while level:
            sources = dict.fromkeys(source for later in level for source in worked_inputs(later))
            level = [source for source in sources if source not in seen]
            seen.update(level)
            shown = [source for source in level if not _explains_itself(source)]
            if len(found) + len(shown) > _MOST_ON_THE_WAY:
                break
            found += shown
        return sorted(found, key=lambda source: (len(source.sources), source.name))

    def _of_choice(self, choice: Choice, done: Collection[Step]) -> Iterator[HintContent]:
        rivals = next((steps for steps in choice.rivals if all(step in done for step in steps)), choice.allowed_numbers)
        if len(rivals) > _MOST_RIVALS:
            return
        symbols = self.context.language.listed([(self.context.symbols.heading(step),) for step in rivals])
        rule = "practice.take_least" if choice.takes_least else "practice.take_greatest"
        rule = "practice.are_equal" if isinstance(choice, Equality) else rule
        yield HintContent("formula", (self.context.paragraph(rule, steps=symbols),))
        yield HintContent("substitution", tuple(Equation((untraced(self.working.statement(step)),)) for step in rivals))


def _explains_itself(step: Step) -> bool:
    """Where another step uses it: it is in the problem, or is written out as counts or as a product."""
    role = role_of(step)
    is_product = step.role == "rest" or (step.role == "likelihood" and len(step.subject) < len(role.subject))
    return role.is_given or is_stated(step) or is_product or isinstance(step, Frequency)


def repeats_title(reason: Text, title: Text) -> bool:
    """Whether it says nothing that the question does not."""
    return reason == (*title, ".")


def still_to_find(what: Step | Choice, done: Collection[Step]) -> set[Step]:
    """What an answer rests on that the student has not had, and so must take from the data."""
    found: set[Step] = set()
    waiting = list(what.inputs if isinstance(what, Step) else what.allowed_numbers)
    while waiting:
        if (source := waiting.pop()) not in done and source not in found:
            found.add(source)
            waiting += source.inputs
    return found
