"""The counts that a student's fractions show, and what the estimates come to with those counts."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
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


class UnreducedFraction(NamedTuple):
    """Not reduced."""

    top: Rational
    bottom: Rational


class Count(NamedTuple):
    """Something that is counted. A class's rows are one count, whether above a prior's line or below a likelihood's."""

    subject: tuple[str, ...]
    true: Rational


Recounts: TypeAlias = Mapping[Count, Rational]  # by how much the student's counts are off


def fractions_in(answer: TypedAnswer) -> list[UnreducedFraction]:
    return [found for side in answer.sides for found in fractions_of(side)]


@lru_cache(maxsize=20_000)
def fractions_of(side: EvaluatedMember) -> list[UnreducedFraction]:
    """Each such as 3/9 or (2+1)/(9+3), wherever it stands in the arithmetic."""
    return list(_fractions(side.member.expr))


def lone_fraction(side: EvaluatedMember) -> UnreducedFraction | None:
    """If the side is one fraction, and nothing else."""
    expr = side.member.expr
    is_pair = len(expr.factors) == 2 if isinstance(expr, Product) else isinstance(expr, Quotient)
    found = fractions_of(side)
    return found[0] if is_pair and len(found) == 1 and _pair(expr) else None


def _pair(expr: Expr) -> bool:
    return all(_plain(operands(part)[1] if is_divisor(part) else part) is not None for part in operands(expr))


def _fractions(expr: Expr) -> Iterator[UnreducedFraction]:
    pairs: list[tuple[Expr, ...]] = []
    if isinstance(expr, Product):
        neighbours = zip(expr.factors, expr.factors[1:], strict=False)
        pairs = [(top, operands(below)[1]) for top, below in neighbours if is_divisor(below)]
    elif type(expr) is Quotient and not is_divisor(expr):  # \frac, and not a repeating decimal
        pairs = [operands(expr)]
    for pair in pairs:
        top, bottom = map(_plain, pair)
        if top is not None and bottom and not _is_rounded(pair):
            yield UnreducedFraction(top, bottom)
    for part in operands(expr):
        yield from _fractions(part)


def _is_rounded(pair: tuple[Expr, ...]) -> bool:
    """0.0141/0.0415 holds no count, while (2+0.5)/(9+1.5) does."""
    return any(isinstance(part, TypedNumber) and part.is_decimal and part.exponent != -1 for part in pair)


def _plain(expr: Expr) -> Rational | None:
    """The value of a number, or of numbers added and multiplied."""
    if isinstance(expr, TypedNumber):
        return expr.units * Rational(10) ** expr.exponent if abs(expr.exponent) <= 3 else None
    if not isinstance(expr, Sum | Product | Negative):
        return None
    values: list[Rational] = [value for value in map(_plain, operands(expr)) if value is not None]
    if len(values) < len(operands(expr)):
        return None
    if isinstance(expr, Product):
        return prod(values)
    return sum(values) if isinstance(expr, Sum) else -sum(values)


def _terms(step: Frequency, recounts: Recounts) -> UnreducedFraction:
    """Above and below its line, with any smoothing."""
    if "terms" not in step.memo:
        step.memo["terms"] = UnreducedFraction(*map(rational, operands(step.formula)))
    true: UnreducedFraction = step.memo["terms"]
    if not recounts:
        return true
    above, below = _counts(step)
    return UnreducedFraction(true.top + recounts.get(above, 0), true.bottom + recounts.get(below, 0))


def _counts(step: Frequency) -> tuple[Count, Count]:
    among = step.subject[:1] if len(step.subject) > 1 else ()
    return Count(step.subject, rational(step.count)), Count(among, rational(step.total))


def shown_count(step: Step, answer: TypedAnswer) -> Recounts:
    """The count of an answer that is a fraction over the true total, such as the 4 of 4/10."""
    if not isinstance(step, Frequency) or step.symbolic:
        return {}
    true, (count, total) = _terms(step, {}), _counts(step)
    for shown in filter(None, map(lone_fraction, answer.sides)):
        off = shown.top - true.top
        if shown.bottom == true.bottom and off.is_integer and 0 <= count.true + off <= total.true:
            return {count: off}
    return {}


def _estimates(steps: Iterable[Step]) -> list[Frequency]:
    found = {source for step in steps for source in (step, *step.sources) if isinstance(source, Frequency)}
    return sorted((source for source in found if not source.symbolic), key=lambda source: source.name)


def estimates_not_shown(step: Step, answer: TypedAnswer) -> list[Frequency]:
    """The estimates behind a step whose own fraction the working lacks."""
    sites = _estimates([step])
    lacking = Counter(_terms(site, {}) for site in sites) - Counter(fractions_in(answer))
    return [site for site in sites if _terms(site, {}) in lacking]


def recounted(steps: Iterable[Step], recounts: Recounts) -> dict[Step, Expr]:
    """Those of the steps and their sources that other counts change."""
    changes: dict[Step, Expr] = {}
    for site in _estimates(steps) if recounts else ():
        if (terms := _terms(site, recounts)) != _terms(site, {}) and terms.bottom > 0:
            changes[site] = number(terms.top) / number(terms.bottom)
    return changes


def miscounts(step: Step, answer: TypedAnswer, own: Recounts) -> Iterator[MistakeInstance]:
    """Each count that the working shows off by one: in that place alone, and wherever the count is used."""
    sites = _estimates([step])
    # A fraction that is rightly another factor's shows no miscount.
    shown = Counter(fractions_in(answer)) - Counter(_terms(site, {}) for site in sites)
    for site in sites:
        for known in [own, {}] if own else [own]:
            true = _terms(site, known)
            for fraction in shown:
                offs = [fraction.top - true.top, fraction.bottom - true.bottom]
                if sorted(map(abs, offs)) != [0, 1] or not 0 <= fraction.top <= fraction.bottom:
                    continue
                count, off = next((count, off) for count, off in zip(_counts(site), offs, strict=True) if off)
                way = count, known.get(count, 0) + off
                yield MistakeInstance(MISCOUNT, way, {site: number(fraction.top) / number(fraction.bottom)})
                yield MistakeInstance(MISCOUNT, way, recounted([step], {**known, count: way[1]}))
