"""A step's working: formula, substitution and value, all read off its one expression."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import pairwise

from nbexplain.base.phrases import Phrases
from nbexplain.exact.closed import fraction
from nbexplain.exact.expr import Constant, Expr, Number, Product, Quotient, Rounded, Step, Sum, Unknown, leaves
from nbexplain.report.symbols import SIGMA, C, Symbols
from nbexplain.solver.estimates import Frequency
from nbexplain.solver.question_steps import Derived
from nbexplain.solver.roles import role_of
from nbexplain.solver.sheet import Sheet
from nbexplain.typeset.figures import Figures, Printed
from nbexplain.typeset.layout import lay_out
from nbexplain.typeset.maths import (
    Digits,
    Fraction,
    Function,
    Gap,
    Maths,
    Row,
    Scripted,
    Symbol,
    Traced,
    Word,
    parts,
    row,
    slashed,
    untraced,
    width,
)

RESULT_GAP, CELL_GAP = Gap(6), Gap(4.5)  # where a blank worksheet leaves out a result, and a table's figure
_LONGEST_BRIEF = 19  # ems of a substitution that has a shorter form after it
_MOST_SYMBOLS = 6  # a longer sum or product goes straight to its figures
_MOST_ROWS, _MOST_CELLS, _LONGEST_CELL = 60, 600, 300


class Working:
    def __init__(
        self,
        sheet: Sheet,
        figures: Figures,
        *,
        blank: bool = False,
        retold: Mapping[Step, Expr] | None = None,
        exact_parameters: bool = False,
        label: str = "",
        phrases: Phrases | None = None,
    ) -> None:
        """`retold` has equal formulas that read better, such as a long product with its lesser factors as one."""
        self.sheet = sheet
        self.figures = figures
        self.symbols = Symbols(sheet, figures, phrases or Phrases())
        self.blank = blank
        self.retold = retold or {}
        self.exact_parameters = exact_parameters
        self.label = label  # of its part
        self._references: dict[Step, Printed] = {}

    def name(self, step: Step) -> str:
        return ".".join(filter(None, [self.label, self.sheet.name_of(step)]))

    def told(self, step: Step) -> Expr:
        """The formula that is printed."""
        return self.retold.get(step) or (isinstance(step, Derived) and step.shown) or step.formula

    def chain(self, step: Step) -> tuple[tuple[Maths, ...], int | None]:
        """The members of the step's equation, and which of them is the formula."""
        heading, formula = self.symbols.heading(step), self.formula(step)
        found = [Printed(heading), *([Printed(formula)] if formula else [])]
        if self.blank:
            found += [] if _is_literal(self.told(step)) or step.role == "rest" else [self.substitution(step)]
            members = [heading, *(row("=", figure.maths) for figure in found[1:]), row("=", RESULT_GAP)]
            return tuple(members), 1 if formula else None
        substitution = self.substitution(step)
        figures = [substitution, self._totalled(step), *self.values(step, after=substitution)]
        return _related(found, figures), 1 if formula else None

    def brief_chain(self, step: Step) -> tuple[Maths, ...]:
        """As on a board: no formula in symbols, and a count as the fraction that later steps use."""
        heading, substitution = self.symbols.heading(step), self.substitution(step)
        if self.blank:
            return heading, row("=", RESULT_GAP)
        if isinstance(rounding := self.told(step), Rounded):
            return *self._unrounded(rounding.inner, heading), row("≈", self.figures.number(step).maths)
        totalled = self._totalled(step)
        if isinstance(step, Frequency) and totalled and totalled.exact:
            is_smoothed = untraced(substitution.maths) != untraced(totalled.maths)
            figures = [substitution, totalled] if is_smoothed else [Printed(slashed(totalled.maths))]
        elif totalled and width(substitution.maths) > _LONGEST_BRIEF:
            figures = [totalled, *self.values(step, after=totalled)]
        else:
            figures = [substitution, *self.values(step, after=substitution)]
        return _related([Printed(heading)], figures)

    def _unrounded(self, inner: Expr, heading: Maths) -> tuple[Maths, ...]:
        """The working of a parameter, up to where it is rounded."""
        if isinstance(inner, Step):
            return self.brief_chain(inner)[:2]
        return _related([Printed(heading)], [self.substituted(inner)])

    def formula(self, step: Step) -> Maths | None:
        expr = self.told(step)
        if step.role == "evidence" and len(step.inputs) > 2:
            return row(Scripted(SIGMA, below=C), self.symbols.score(C))
        if step.role == "likelihood" and len(step.subject) == 1 and len(step.inputs) > 2:
            return self.symbols.independence(self.symbols.event(step.subject[0]))
        inputs = [leaf for leaf in leaves(expr) if isinstance(leaf, Step)]
        if (
            not inputs
            or len(inputs) > _MOST_SYMBOLS
            or not role_of(step).shows_formula
            or self.is_update(step)
            or any(isinstance(source, Constant) for source in inputs)
        ):
            return None
        return lay_out(expr, self.symbol, in_symbols=True)

    def is_update(self, step: Step) -> bool:
        """Whether it is a prior that an earlier part found as its posterior."""
        return self.sheet.after is not None and step in self.sheet.priors

    def substitution(self, step: Step) -> Printed:
        if step.role == "rest":
            return self.figures.decimal(step)
        found = self.substituted(self.told(step))
        return found._replace(maths=self._traced(found.maths, step)) if isinstance(step, Frequency) else found

    def values(self, step: Step, *, after: Printed) -> list[Printed]:
        """The exact value, if it is short and follows from what comes before it; then the decimal."""
        if step.symbolic:
            tidied = self.figures.decimal(step)
            return [] if _signs(tidied.maths) == _signs(after.maths) else [tidied]
        follows = after.exact or role_of(step).is_further
        exact = self._exact(step) if follows and not isinstance(step.formula, Number) else None
        return [*([exact] if exact else []), self.figures.decimal(step)]

    def value(self, step: Step) -> Maths:
        """For a sentence or a table: 243/368 ≈ 0.6603."""
        if self.blank:
            return RESULT_GAP
        first, last = self.reference(step), self.figures.decimal(step)
        if step.symbolic or not first.exact or untraced(first.maths) == last.maths:
            return last.maths if last.exact else row("≈", last.maths)
        return row(first.maths, "=" if last.exact else "≈", last.maths)

    def statement(self, step: Step) -> Maths:
        value = self.value(step)
        starts_with_relation = isinstance(value, Row) and value.items[0] == row("≈").items[0]
        return row(self.symbols.heading(step), *([] if starts_with_relation else ["="]), value)

    def reference(self, step: Step) -> Printed:
        """How a step appears inside later ones. A count stays unreduced, so that it can be traced to its rows."""
        if step not in self._references:
            self._references[step] = self._reference(step)
        return self._references[step]

    def _reference(self, step: Step) -> Printed:
        expr = self.told(step)
        if step.role == "likelihood" and (len(step.subject) == 1 or step in self._combined):
            return self.substituted(expr)
        if isinstance(step, Unknown):
            return self.figures.formula(step)
        if self.blank:
            return Printed(Gap())
        if isinstance(step, Constant):
            return self.figures.constant(step)
        if role_of(step).is_given or _is_literal(expr):
            return self.substituted(expr)
        if isinstance(step, Frequency) and (counted := self._totalled(step)) and counted.exact:
            return counted
        exact = self._exact(step)
        if role_of(step).is_parameter and not self.exact_parameters:
            exact = self.figures.in_full(step)
        return exact or self.figures.decimal(step, reused=True)

    @cached_property
    def shows_rows(self) -> bool:
        """Whether the table is small enough to print, so that a count can point at its rows."""
        rows = self.sheet.problem.model.rows or ()
        cells = [cell for row in rows for cell in row.cells.values()]
        return 0 < len(rows) <= _MOST_ROWS and len(cells) <= _MOST_CELLS and max(map(len, cells)) <= _LONGEST_CELL

    @cached_property
    def _combined(self) -> set[Step]:
        return {step for factor in self.sheet.factors if not factor.is_single for step in factor.likelihoods}

    def _exact(self, step: Step) -> Printed | None:
        """As a decimal for a parameter, or where the problem itself speaks in decimals; else as a fraction."""
        in_decimals = role_of(step).is_parameter or self._speaks_in_decimals
        return (in_decimals and self.figures.in_full(step)) or self.figures.reduced(step)

    @cached_property
    def _speaks_in_decimals(self) -> bool:
        first = self.sheet
        while first.after:
            first = first.after
        return not any(isinstance(step.formula, Quotient) for step in (*first.priors, *self.sheet.cells))

    def _totalled(self, step: Step) -> Printed | None:
        """A quotient with its top and its bottom each worked out: the 6/14 between (5+1)/(8+6) and 3/7."""
        if not isinstance(step.formula, Quotient) or step.role == "posterior" or step.symbolic:
            return None
        halves = [step.formula.top, step.formula.bottom]
        if isinstance(step, Frequency) and not all(map(self.figures.in_full, halves)):
            return None
        if role_of(step).is_further and not all(
            (value := fraction(half)) is not None and value.q == 1 for half in halves
        ):
            return None
        top, bottom = (self.figures.in_full(half) or self.figures.decimal(half, reused=True) for half in halves)
        maths = Fraction(top.maths, bottom.maths)
        counts_rows = isinstance(step, Frequency) or not role_of(step).is_further  # an accuracy points at none
        return Printed(self._traced(maths, step) if counts_rows else maths, top.exact and bottom.exact)

    def substituted(self, expr: Expr) -> Printed:
        exact = True

        def leaf(part: Expr) -> Maths:
            nonlocal exact
            figure = self.reference(part) if isinstance(part, Step) else self.figures.number(part)
            exact &= figure.exact
            return figure.maths

        maths = lay_out(expr if self.blank else without_unit_alpha(expr), leaf)
        return Printed(maths, exact)

    def symbol(self, part: Expr) -> Maths:
        return self.symbols.of(part) if isinstance(part, Step) else self.figures.number(part).maths

    def _traced(self, maths: Maths, step: Step) -> Maths:
        traceable = self.shows_rows and not self.blank and isinstance(maths, Fraction)
        return Traced(maths, self.name(step), step.rows) if traceable else maths


def _related(first: list[Printed], figures: Iterable[Printed | None]) -> tuple[Maths, ...]:
    """A chain with no figure twice. = is exact, and ≈ is rounded."""
    found = list(first)
    for figure in filter(None, figures):
        if all(untraced(figure.maths) != untraced(known.maths) for known in found):
            found.append(figure)
    return found[0].maths, *(row("=" if a.exact and b.exact else "≈", b.maths) for a, b in pairwise(found))


def _signs(maths: Maths) -> list[str]:
    """The numbers, letters and functions that it is written with. A formula with the same ones says nothing new."""
    if isinstance(maths, Digits | Symbol | Word):
        return [maths.text]
    if isinstance(maths, Function):
        return [maths.name]
    return sorted(sign for part in parts(maths) for sign in _signs(part))


def without_unit_alpha(expr: Expr) -> Expr:
    """Books write (5+1)/(8+6), and not (5+1)/(8+6·1)."""
    match expr:
        case Quotient(top, Sum((total, Product((values, Step(role="alpha") as alpha))))) if fraction(alpha) == 1:
            return top / (total + values)
    return expr


def _is_literal(expr: Expr) -> bool:
    return isinstance(expr, Number) or (isinstance(expr, Quotient) and all(isinstance(n, Number) for n in leaves(expr)))
