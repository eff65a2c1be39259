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
from nbexplain.marking.matching import EvaluatedMember, TypedAnswer, point, window_of
from nbexplain.marking.mistaken_values import MistakenValues
from nbexplain.solver.estimates import Frequency
from nbexplain.solver.question_steps import other_formulas
from nbexplain.solver.roles import role_of

_MOST_PARTS = 3000  # of a calculation; among more, any number would be found
_ALL_SUBSETS, _ALL_RUNS = 6, 20  # factors
_ROOT = Call("sqrt", TWO * PI)
_CONSTANTS = [enclose(constant) for constant in (ONE, TWO, TEN, number(100), PI, Call("exp", ONE))]


class AllowedNumbers:
    """The figures that a step rests on, at any depth, when it is worked from a basis."""

    def __init__(self, alternatives: MistakenValues, step: Step, substitutions: Substitutions | None = None) -> None:
        self.alternatives = alternatives
        self.step = step
        self.substitutions = substitutions
        self.changes: Mapping[Step, Expr] = substitutions.changes if substitutions else {}

    def hold(self, side: EvaluatedMember) -> bool:
        """Whether each of its numbers is such a figure, rounded or not, or a constant."""
        if len(self._parts) > _MOST_PARTS:
            return True
        paired = {term for fraction in fractions_of(side) if self._has_fraction(fraction) for term in fraction}
        return all(
            self._has_number(literal) or (not literal.is_decimal and abs(literal.units) in paired)
            for literal in side.member.literals
        )

    def are_contradicted(self, answer: TypedAnswer) -> bool:
        """Whether the working shows a fraction that this calculation does not have."""
        first = answer.sides[0]
        if fraction := lone_fraction(first):
            return not self._may_be_written(fraction)
        shown = fractions_of(first)
        return len(shown) > 1 and len(self._parts) <= _MOST_PARTS and not all(map(self._has_fraction, shown))

    def _may_be_written(self, fraction: UnreducedFraction) -> bool:
        """A student may reduce 6/18 to 3/9, and would not make 3/9 of 1/3."""
        formula = self.changes.get(self.step, self.step.formula)
        formula = formula.formula if isinstance(formula, Step) else formula
        top, bottom = fraction
        if not (isinstance(self.step, Frequency) and isinstance(formula, Quotient)):
            return True
        if not (top.is_integer and bottom.is_integer) or gcd(top.p, bottom.p) == 1 or bottom == 100:
            return True
        own = self._value(formula.bottom, self.changes)
        return own is None or not own.below(Interval.around(bottom))

    def _has_fraction(self, fraction: UnreducedFraction) -> bool:
        if any(term.q > 2 for term in fraction):
            return True  # it is arithmetic on decimals, whose numbers are looked for one by one
        value = Interval.around(abs(fraction.top / fraction.bottom))
        return any(map(value.meets, self.figures)) or any(map(value.meets, self.by_products))

    def _has_number(self, literal: TypedNumber) -> bool:
        size = TypedNumber(abs(literal.units), literal.exponent, literal.is_decimal)
        may_be_rounded = size.units and (size.is_decimal or size.digits >= 2)
        stands_for = window_of(size) if may_be_rounded else point(size)
        if not size.units or any(map(stands_for.meets, self.figures)):
            return True
        return size.digits >= 2 and any(map(stands_for.meets, self.by_products))  # one digit would meet some of them

    @cached_property
    def _parts(self) -> list[Expr]:
        """Every step, number and piece of a formula on the way."""
        found: dict[Expr, None] = {}
        waiting = [self._formula(self.step), *other_formulas(self.step)]
        while waiting and len(found) <= _MOST_PARTS:
            part = waiting.pop()
            if part not in found:
                found[part] = None
                waiting += [self._formula(part)] if isinstance(part, Step) else operands(part)
        return list(found)

    def _formula(self, step: Step) -> Expr:
        return self.changes.get(step, step.formula)

    @cached_property
    def figures(self) -> list[Interval]:
        parts = [part for part in self._parts if part is not self._formula(self.step) or isinstance(part, Step)]
        parts += self.alternatives.complements(self.step)
        if any(isinstance(part, Call) and part.function == "exp" for part in parts):
            parts += [number(Rational(1, 2)), ONE / _ROOT]
        own = [
            _size(offer)
            for figure in (self.substitutions.figures if self.substitutions else ())
            for offer in figure.offers
        ]
        return [*_CONSTANTS, *own, *self._values(parts)]

    @cached_property
    def by_products(self) -> list[Interval]:
        """What a student may come upon by another route: partial products, logarithms, a z and a reciprocal."""
        found: list[Expr] = [self.step]
        steps = [part for part in self._parts if isinstance(part, Step)]
        for part in self._parts:
            if isinstance(part, Product):
                found += _partial_products(list(self._factors(part)))
            elif isinstance(part, Call) and part.function == "exp":
                squared = Negative(TWO * part.inner)
                found += [squared, Call("sqrt", squared)]
            elif isinstance(part, Call) and part.function == "ln":
                found += [Call("ln", step) for step in steps]
            elif isinstance(part, Quotient) and isinstance(part.bottom, Call) and part.bottom.function == "ln":
                found += [Call("ln", step) / part.bottom for step in steps]  # logarithms in another base
        if role_of(self.step).odds:  # as 1:1.19, or as 45.8:54.2
            found += [ONE / self.step, *(number(100) * step for step in steps if step.role in ("prior", "posterior"))]
        return self._values([*found, *(ONE / step for step in steps)])

    def _factors(self, expr: Expr) -> Iterator[Expr]:
        formula = self._formula(expr) if isinstance(expr, Step) else expr
        if isinstance(formula, Product):
            for factor in formula.factors:
                yield from self._factors(factor)
        else:
            yield expr

    def _values(self, parts: list[Expr]) -> list[Interval]:
        ways = [
            self.changes,
            *(self.substitutions.as_typed() if self.substitutions and self.substitutions.figures else ()),
        ]
        values = (self._value(part, way) for way in ways for part in parts)
        return list(dict.fromkeys(_size(value) for value in values if value))

    def _value(self, part: Expr, changes: Mapping[Step, Expr | Interval]) -> Interval | None:
        return self.alternatives.value(part, changes)


def _partial_products(factors: list[Expr]) -> Iterator[Expr]:
    sizes = range(2, len(factors))
    if len(factors) <= _ALL_SUBSETS:
        yield from (product(group) for size in sizes for group in combinations(factors, size))
    elif len(factors) <= _ALL_RUNS:
        yield from (product(factors[at : at + size]) for size in sizes for at in range(len(factors) - size + 1))


def _size(value: Interval) -> Interval:
    return value.times(Interval.around(Rational(-1))) if value.sign < 0 else value
