"""Whether the numbers in a student's arithmetic are those of a calculation, or come from nowhere."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import combinations
from math import gcd

from sympy import Rational

from nbexplain.answers.grammar import TypedNumber
from nbexplain.exact.expr import (
    ONE,
    PI,
    TEN,
    TWO,
    Call,
    Expr,
    Negative,
    Product,
    Quotient,
    Step,
    number,
    operands,
    product,
)
from nbexplain.exact.interval import Interval, enclose
from nbexplain.marking.carry import Substitutions
from nbexplain.marking.counts import UnreducedFraction, fractions_of, lone_fraction
from nbexplain.marking.matching import LEAST_DIGITS, EvaluatedMember, TypedAnswer, exact_value, window_of
from nbexplain.marking.mistaken_values import MistakenValues
from nbexplain.solver.estimates import Frequency
from nbexplain.solver.question_steps import other_formulas
from nbexplain.solver.roles import role_of

_MOST_PIECES = 3000  # of a calculation; among more, any number would be found
_MOST_FACTORS_IN_ANY_ORDER = 6  # any subset of so many may have been multiplied first
_MOST_FACTORS_IN_ORDER = 20  # and any run of neighbours, among so many
_CONSTANTS = [enclose(constant) for constant in (ONE, TWO, TEN, number(100), PI, Call("exp", ONE))]
_DENSITY_CONSTANTS = [number(Rational(1, 2)), ONE / Call("sqrt", TWO * PI)]


class AllowedNumbers:
    """The numbers that working for a step may use: the figures that it rests on, at any depth, and constants.

    With `substitutions`, the step is worked with their formulas, and from the student's figures as well as the key's.
    """

    def __init__(self, mistaken_values: MistakenValues, step: Step, substitutions: Substitutions | None = None) -> None:
        self._mistaken_values = mistaken_values
        self._step = step
        self._substitutions = substitutions or Substitutions((), {})

    def allow(self, member: EvaluatedMember) -> bool:
        """Whether each number of the member is allowed, rounded or not, or is a term of an allowed fraction."""
        if len(self._pieces) > _MOST_PIECES:
            return True
        terms = {term for fraction in fractions_of(member) if self._has_fraction(fraction) for term in fraction}
        return all(
            self._has_number(literal) or (not literal.is_decimal and abs(literal.units) in terms)
            for literal in member.literals
        )

    def are_contradicted_by(self, answer: TypedAnswer) -> bool:
        """Whether the working shows a fraction that this calculation does not have."""
        if fraction := lone_fraction(answer.first):
            return self._is_over_too_large_a_total(fraction)
        shown = fractions_of(answer.first)
        return len(shown) > 1 and len(self._pieces) <= _MOST_PIECES and not all(map(self._has_fraction, shown))

    @cached_property
    def figures(self) -> list[Interval]:
        """The constants, the student's own figures, and the value of each piece of the calculation, without signs."""
        whole = self._formula(self._step)
        pieces = [piece for piece in self._pieces if piece is not whole or isinstance(piece, Step)]
        pieces += self._mistaken_values.complements(self._step)
        if any(_is_call(piece, "exp") for piece in pieces):
            pieces += _DENSITY_CONSTANTS
        students = [_absolute(value) for figure in self._substitutions.figures for value in figure.usable_values]
        return [*_CONSTANTS, *students, *self._values(pieces)]

    @cached_property
    def by_products(self) -> list[Interval]:
        """What a student may come upon by another route: partial products, logarithms, a z and a reciprocal."""
        formulas: list[Expr] = [self._step]
        steps = [piece for piece in self._pieces if isinstance(piece, Step)]
        for piece in self._pieces:
            if isinstance(piece, Product):
                formulas += _partial_products(list(self._factors(piece)))
            elif isinstance(piece, Call) and piece.function == "exp":
                z_squared = Negative(TWO * piece.inner)
                formulas += [z_squared, Call("sqrt", z_squared)]
            elif _is_call(piece, "ln"):
                formulas += [Call("ln", step) for step in steps]
            elif isinstance(piece, Quotient) and _is_call(piece.bottom, "ln"):
                formulas += [Call("ln", step) / piece.bottom for step in steps]  # logarithms in another base
        if role_of(self._step).odds:  # as 1:1.19, or as 45.8:54.2
            formulas.append(ONE / self._step)
            formulas += [number(100) * step for step in steps if step.role in ("prior", "posterior")]
        return self._values([*formulas, *(ONE / step for step in steps)])

    def _is_over_too_large_a_total(self, fraction: UnreducedFraction) -> bool:
        """A student may reduce 6/18 to 3/9, and would not make 3/9 of 1/3."""
        formula = self._formula(self._step)
        formula = formula.formula if isinstance(formula, Step) else formula
        top, bottom = fraction
        if not (isinstance(self._step, Frequency) and isinstance(formula, Quotient)):
            return False
        shows_counts = top.is_integer and bottom.is_integer and gcd(top.p, bottom.p) > 1 and bottom != 100
        if not shows_counts:
            return False
        total = self._mistaken_values.value(formula.bottom, self._substitutions.changes)
        return total is not None and total.below(Interval.around(bottom))

    def _has_fraction(self, fraction: UnreducedFraction) -> bool:
        if any(term.q > 2 for term in fraction):  # a count is whole, or a half if it is smoothed
            return True  # this is arithmetic on decimals, whose numbers are looked for one by one
        value = Interval.around(abs(fraction.top / fraction.bottom))
        return any(map(value.meets, self.figures)) or any(map(value.meets, self.by_products))

    def _has_number(self, literal: TypedNumber) -> bool:
        if not literal.units:
            return True
        size = TypedNumber(abs(literal.units), literal.exponent, literal.is_decimal)
        is_long = size.digits >= LEAST_DIGITS
        stands_for = window_of(size) if size.is_decimal or is_long else exact_value(size)
        if any(map(stands_for.meets, self.figures)):
            return True
        return is_long and any(map(stands_for.meets, self.by_products))  # one digit would meet some of them

    @cached_property
    def _pieces(self) -> list[Expr]:
        """Every step, number and piece of a formula on the way to the step."""
        pieces: dict[Expr, None] = {}
        waiting = [self._formula(self._step), *other_formulas(self._step)]
        while waiting and len(pieces) <= _MOST_PIECES:
            piece = waiting.pop()
            if piece not in pieces:
                pieces[piece] = None
                waiting += [self._formula(piece)] if isinstance(piece, Step) else operands(piece)
        return list(pieces)

    def _formula(self, step: Step) -> Expr:
        return self._substitutions.changes.get(step, step.formula)

    def _factors(self, expr: Expr) -> Iterator[Expr]:
        """The factors of a product, with those of any product among them."""
        formula = self._formula(expr) if isinstance(expr, Step) else expr
        if isinstance(formula, Product):
            for factor in formula.factors:
                yield from self._factors(factor)
        else:
            yield expr

    def _values(self, formulas: list[Expr]) -> list[Interval]:
        """Each formula's value without its sign: from the key's figures, and from the student's."""
        choices: list[Mapping[Step, Expr | Interval]] = [self._substitutions.changes]
        if self._substitutions.figures:
            choices += self._substitutions.as_typed()
        values = (self._mistaken_values.value(formula, choice) for choice in choices for formula in formulas)
        return list(dict.fromkeys(_absolute(value) for value in values if value))


def _is_call(expr: Expr, function: str) -> bool:
    return isinstance(expr, Call) and expr.function == function


def _partial_products(factors: list[Expr]) -> Iterator[Expr]:
    for size in range(2, len(factors)):
        if len(factors) <= _MOST_FACTORS_IN_ANY_ORDER:
            yield from map(product, combinations(factors, size))
        elif len(factors) <= _MOST_FACTORS_IN_ORDER:
            yield from (product(factors[start : start + size]) for start in range(len(factors) - size + 1))


def _absolute(value: Interval) -> Interval:
    return value.times(Interval.around(Rational(-1))) if value.sign < 0 else value
