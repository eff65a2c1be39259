"""The expression tree. It keeps 3/9 as 3/9, which sympy would not."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from sympy import Integer, Rational


class Expr:
    """A node of a formula. Nodes compare by identity, so that they are cheap keys."""

    def __add__(self, other: Expr) -> Expr:
        return Sum((self, other))

    def __sub__(self, other: Expr) -> Expr:
        return Sum((self, Negative(other)))

    def __neg__(self) -> Expr:
        return Negative(self)

    def __mul__(self, other: Expr) -> Expr:
        return Product((self, other))

    def __truediv__(self, other: Expr) -> Expr:
        return Quotient(self, other)

    def __pow__(self, other: Expr) -> Expr:
        return Power(self, other)


@dataclass(eq=False)
class Number(Expr):
    """A number that is written with digits alone; a fraction is a Quotient of two."""

    value: Rational


@dataclass(eq=False)
class Sum(Expr):
    """a + b + …"""

    terms: tuple[Expr, ...]


@dataclass(eq=False)
class Negative(Expr):
    """−a. A difference is a Sum with a Negative term."""

    inner: Expr


@dataclass(eq=False)
class Product(Expr):
    """a · b · …"""

    factors: tuple[Expr, ...]


@dataclass(eq=False)
class Quotient(Expr):
    """a / b, unreduced."""

    top: Expr
    bottom: Expr


@dataclass(eq=False)
class Power(Expr):
    """a to the power b."""

    base: Expr
    exponent: Expr


@dataclass(eq=False)
class Call(Expr):
    """A function of one argument."""

    function: Literal["sqrt", "exp", "ln", "phi"]  # Φ is the standard normal distribution function
    inner: Expr


class Pi(Expr):
    """The constant π."""


@dataclass(eq=False)
class Rounded(Expr):
    """A value rounded to decimal places. A half goes away from zero, as by hand."""

    inner: Expr
    places: int


@dataclass(eq=False)
class AtLeast(Expr):
    """The greater of `inner` and `floor`."""

    inner: Expr
    floor: Expr


class Free(Expr):
    """A variable, which has no value until it is given one."""


@dataclass(eq=False)
class Crossing(Expr):
    """The value of `variable`, between `low` and `high`, at which `equation` changes sign."""

    equation: Expr
    variable: Free
    low: Rational
    high: Rational


@dataclass(eq=False, repr=False)
class Step(Expr):
    """A named cell of the sheet. Used inside another formula, it is a reference to that cell."""

    role: str
    subject: tuple[str, ...]  # the class, the feature and the value, as far as they apply
    formula: Expr
    rows: tuple[int, ...] = ()  # the rows of the table that it counts
    bulky: bool = False  # its fraction is too long to be worth reducing unasked
    memo: dict[Any, Any] = field(default_factory=dict)  # what other modules have worked out about it

    @property
    def name(self) -> str:
        return ".".join((self.role, *self.subject))

    @cached_property
    def inputs(self) -> tuple[Step, ...]:
        """The steps that its formula refers to."""
        return tuple(dict.fromkeys(references(self.formula)))

    @cached_property
    def sources(self) -> frozenset[Step]:
        """Every step that this one depends on, at any remove."""
        return frozenset(self.inputs).union(*(step.sources for step in self.inputs))

    @cached_property
    def symbolic(self) -> bool:
        """Whether its value is a formula in unknowns, and not a number."""
        return isinstance(self, Unknown) or any(step.symbolic for step in self.inputs)

    def __repr__(self) -> str:
        return f"<Step {self.name}>"


@dataclass(eq=False, repr=False)
class Unknown(Step):
    """A letter that a problem leaves open. Its range includes its ends."""

    low: Rational | None = None
    high: Rational | None = None
    whole: bool = False

    @property
    def letter(self) -> str:
        return self.subject[0]


class Constant(Step):
    """An intermediate figure with no name, such as a coefficient. It is printed as its value."""


class InheritedStep(Step):
    """A step whose formula is a step of an earlier part, as the prior of an update is the earlier posterior."""


def evaluated_once(expr: Expr) -> Expr:
    """An equal expression whose value is cached, however often it is used."""
    return expr if isinstance(expr, Step | Number) else as_constant(expr)


def as_constant(expr: Expr) -> Constant:
    """An equal expression that is printed as its value, and not as its formula."""
    return expr if isinstance(expr, Constant) else Constant("constant", (), expr)


def number(value: Any) -> Expr:
    """A rational as people write it: in decimals if they end, else as a fraction. A formula stays as it is."""
    if isinstance(value, Expr):
        return value
    if not isinstance(value, Rational):
        return Number(Integer(int(value)))
    return Number(value) if terminates(value) else Number(Rational(value.p)) / Number(Rational(value.q))


def terminates(value: Rational) -> bool:
    """Whether the decimals of a rational end."""
    return value.q == 1 or pow(10, value.q.bit_length(), value.q) == 0


def total(terms: Iterable[Expr]) -> Expr:
    """A Sum; or the term itself if there is one, and 0 if there are none."""
    terms = tuple(terms)
    if len(terms) > 1:
        return Sum(terms)
    return terms[0] if terms else ZERO


def product(factors: Iterable[Expr]) -> Expr:
    """A Product; or the factor itself if there is one, and 1 if there are none."""
    factors = tuple(factors)
    if len(factors) > 1:
        return Product(factors)
    return factors[0] if factors else ONE


def operands(expr: Expr) -> tuple[Expr, ...]:
    """The children of a node. A step has none: its formula is not entered."""
    match expr:
        case Step() | Number():  # the commonest, so first
            return ()
        case Sum():
            return expr.terms
        case Product():
            return expr.factors
        case Quotient():
            return expr.top, expr.bottom
        case Power(left, right) | AtLeast(left, right):
            return left, right
        case Negative(inner) | Call(_, inner) | Rounded(inner) | Crossing(inner):
            return (inner,)
    return ()


def leaves(expr: Expr) -> Iterator[Expr]:
    """The numbers, constants and steps that an expression is written with."""
    waiting = [expr]
    while waiting:
        part = waiting.pop()
        if inner := operands(part):
            waiting += reversed(inner)
        else:
            yield part


def references(expr: Expr) -> Iterator[Step]:
    return (leaf for leaf in leaves(expr) if isinstance(leaf, Step))


def is_symbolic(expr: Expr) -> bool:
    """Whether an expression depends on an unknown."""
    return any(step.symbolic for step in references(expr))


ZERO, ONE, TWO, TEN = number(0), number(1), number(2), number(10)
PI = Pi()
