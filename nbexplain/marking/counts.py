"""The counts that a student's fractions show, and what the estimates come to with those counts."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import pairwise
from math import prod
from typing import NamedTuple, TypeAlias

from sympy import Rational

from nbexplain.answers.grammar import TypedNumber, is_divisor
from nbexplain.exact.closed import rational
from nbexplain.exact.expr import Expr, Negative, Product, Quotient, Step, Sum, number, operands
from nbexplain.marking.matching import EvaluatedMember, TypedAnswer
from nbexplain.marking.mistaken_values import MistakeInstance
from nbexplain.marking.mistakes import MISCOUNT
from nbexplain.solver.estimates import Frequency

_LARGEST_EXPONENT = 3  # of a number in a fraction of counts


class UnreducedFraction(NamedTuple):
    """A fraction as it is written, so that 3/9 is not 1/3."""

    top: Rational
    bottom: Rational

    @property
    def formula(self) -> Expr:
        return number(self.top) / number(self.bottom)


class Count(NamedTuple):
    """Something that is counted. A class's rows are one count, whether above a prior's line or below a likelihood's."""

    subject: tuple[str, ...]
    value: Rational  # the true one


CountErrors: TypeAlias = Mapping[Count, Rational]  # by how much the student's counts are off


# The fractions that were typed


def fractions_in(answer: TypedAnswer) -> list[UnreducedFraction]:
    return [fraction for member in answer.members for fraction in fractions_of(member)]


@lru_cache(maxsize=20_000)
def fractions_of(member: EvaluatedMember) -> list[UnreducedFraction]:
    """Each fraction such as 3/9 or (2+1)/(9+3), wherever it stands in the arithmetic."""
    return list(_fractions(member.expr))


def lone_fraction(member: EvaluatedMember) -> UnreducedFraction | None:
    """The fraction that the member is, if it is one and nothing else."""
    expr, fractions = member.expr, fractions_of(member)
    has_two_terms = len(expr.factors) == 2 if isinstance(expr, Product) else isinstance(expr, Quotient)
    if not has_two_terms or len(fractions) != 1:
        return None
    terms = (_divisor(term) if is_divisor(term) else term for term in operands(expr))
    return fractions[0] if all(_simple_value(term) is not None for term in terms) else None


def _fractions(expr: Expr) -> Iterator[UnreducedFraction]:
    pairs: list[tuple[Expr, ...]] = []
    if isinstance(expr, Product):
        pairs = [(factor, _divisor(following)) for factor, following in pairwise(expr.factors) if is_divisor(following)]
    elif type(expr) is Quotient and not is_divisor(expr):  # \frac, and not a repeating decimal
        pairs = [operands(expr)]
    for pair in pairs:
        top, bottom = map(_simple_value, pair)
        if top is not None and bottom and not any(map(_is_rounded, pair)):
            yield UnreducedFraction(top, bottom)
    for operand in operands(expr):
        yield from _fractions(operand)


def _divisor(factor: Expr) -> Expr:
    """The grammar reads 3/9 as the product of 3 and 1/9. This is the 9 of that second factor."""
    return operands(factor)[1]


def _is_rounded(term: Expr) -> bool:
    """0.0141/0.0415 holds no count, while 2.5/10.5 may hold smoothed ones."""
    return isinstance(term, TypedNumber) and term.is_decimal and term.exponent != -1


def _simple_value(expr: Expr) -> Rational | None:
    """The value of a number, or of numbers added and multiplied. None for anything else."""
    if isinstance(expr, TypedNumber):
        return expr.units * Rational(10) ** expr.exponent if abs(expr.exponent) <= _LARGEST_EXPONENT else None
    if not isinstance(expr, Sum | Product | Negative):
        return None
    values: list[Rational] = [value for value in map(_simple_value, operands(expr)) if value is not None]
    if len(values) < len(operands(expr)):
        return None
    if isinstance(expr, Product):
        return prod(values)
    return sum(values) if isinstance(expr, Sum) else -sum(values)


# The fractions of the key, and what other counts make of them


def _estimates(steps: Iterable[Step]) -> list[Frequency]:
    """The counted priors and likelihoods among the steps and their sources."""
    estimates = {source for step in steps for source in (step, *step.sources) if isinstance(source, Frequency)}
    return sorted((estimate for estimate in estimates if not estimate.symbolic), key=lambda estimate: estimate.name)


def _counts(estimate: Frequency) -> tuple[Count, Count]:
    """The counts above and below the estimate's line."""
    counted_among = estimate.subject[:1] if len(estimate.subject) > 1 else ()  # a class, or the whole table
    return Count(estimate.subject, rational(estimate.count)), Count(counted_among, rational(estimate.total))


def _true_fraction(estimate: Frequency) -> UnreducedFraction:
    """The key's fraction, with any smoothing."""
    if "terms" not in estimate.memo:
        estimate.memo["terms"] = UnreducedFraction(*map(rational, operands(estimate.formula)))
    return estimate.memo["terms"]


def _fraction_with(estimate: Frequency, errors: CountErrors) -> UnreducedFraction:
    true = _true_fraction(estimate)
    if not errors:
        return true
    above, below = _counts(estimate)
    return UnreducedFraction(true.top + errors.get(above, 0), true.bottom + errors.get(below, 0))


def shown_count(step: Step, answer: TypedAnswer) -> CountErrors:
    """The count of an answer that is a fraction over the true total, such as the 4 of 4/10. Its error may be 0."""
    if not isinstance(step, Frequency) or step.symbolic:
        return {}
    true, (count, total) = _true_fraction(step), _counts(step)
    for shown in filter(None, map(lone_fraction, answer.members)):
        error = shown.top - true.top
        if shown.bottom == true.bottom and error.is_integer and 0 <= count.value + error <= total.value:
            return {count: error}
    return {}


def estimates_not_shown(step: Step, answer: TypedAnswer) -> list[Frequency]:
    """The estimates behind a step whose own fraction the working lacks."""
    estimates = _estimates([step])
    lacking = Counter(map(_true_fraction, estimates)) - Counter(fractions_in(answer))
    return [estimate for estimate in estimates if _true_fraction(estimate) in lacking]


def recounted(steps: Iterable[Step], errors: CountErrors) -> dict[Step, Expr]:
    """The new formula of each estimate behind the steps that the wrong counts change."""
    changes: dict[Step, Expr] = {}
    for estimate in _estimates(steps) if errors else ():
        fraction = _fraction_with(estimate, errors)
        if fraction != _true_fraction(estimate) and fraction.bottom > 0:
            changes[estimate] = fraction.formula
    return changes


def miscounts(step: Step, answer: TypedAnswer, earlier_errors: CountErrors) -> Iterator[MistakeInstance]:
    """Each count that the working shows off by one: in that place alone, and wherever the count is used.

    A count is compared with the student's own earlier one, and with the true one.
    """
    estimates = _estimates([step])
    # A fraction that is rightly another factor's shows no miscount.
    suspects = Counter(fractions_in(answer)) - Counter(map(_true_fraction, estimates))
    for estimate in estimates:
        for errors in [earlier_errors, {}] if earlier_errors else [earlier_errors]:
            for fraction in suspects:
                if off_by_one := _off_by_one(fraction, estimate, errors):
                    count, difference = off_by_one
                    error = errors.get(count, 0) + difference
                    yield MistakeInstance(MISCOUNT, (count, error), {estimate: fraction.formula})
                    yield MistakeInstance(MISCOUNT, (count, error), recounted([step], {**errors, count: error}))


def _off_by_one(shown: UnreducedFraction, estimate: Frequency, errors: CountErrors) -> tuple[Count, Rational] | None:
    """The count and its difference, if just one term of a possible fraction is off, and by one."""
    expected = _fraction_with(estimate, errors)
    above, below = shown.top - expected.top, shown.bottom - expected.bottom
    if {abs(above), abs(below)} != {0, 1} or not 0 <= shown.top <= shown.bottom:
        return None
    count, total = _counts(estimate)
    return (count, above) if above else (total, below)
