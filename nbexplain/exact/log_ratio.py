"""The logarithm of a ratio of densities or of powers, written out as a polynomial."""

from collections.abc import Iterator, Sequence

from nbexplain.exact.closed import fraction
from nbexplain.exact.expansion import ExponentialTerm, Polynomial, form_of, log_ratio
from nbexplain.exact.expr import (
    ZERO,
    Expr,
    Product,
    Quotient,
    Step,
    Sum,
    Unknown,
    is_symbolic,
    number,
    product,
    shown_constant,
    total,
)
from nbexplain.exact.order import sign
from nbexplain.exact.unknown import unknowns_in


def logarithm(expr: Expr, unknowns: Sequence[Unknown]) -> Expr:
    """As a polynomial in each unknown. ArithmeticError unless it is a ratio of exponentials, each in just one."""
    sides: dict[Unknown, tuple[list[Expr], list[Expr]]] = {unknown: ([], []) for unknown in unknowns}
    for factor, is_below in _factors(expr):
        unknown, *others = unknowns_in(factor) or unknowns[:1]
        if others:
            raise ArithmeticError
        sides[unknown][is_below].append(factor)
    logs = {unknown: log_ratio(*map(_exponential, own)) for unknown, own in sides.items()}
    constant = total(own[0] for own in logs.values() if own)
    written = [written_out((ZERO, *own[1:]), unknown) for unknown, own in logs.items()]
    written.append(written_out((constant,), unknowns[0]))
    terms = [term for own in written for term in (own.terms if isinstance(own, Sum) else [own])]
    return total(term for term in terms if is_symbolic(term) or sign(term))


def written_out(polynomial: Polynomial, unknown: Unknown) -> Expr:
    """From the highest power down."""
    terms: list[Expr] = []
    for power, coefficient in reversed(list(enumerate(polynomial))):
        if direction := sign(coefficient):
            size = shown_constant(coefficient if direction > 0 else -coefficient)
            letters = [unknown if power == 1 else unknown ** number(power)] if power else []
            term = product(letters if letters and fraction(size) == 1 else [size, *letters])
            terms.append(term if direction > 0 else -term)
    return total(terms)


def opened(expr: Expr) -> Expr:
    while isinstance(expr, Step) and not isinstance(expr, Unknown):
        expr = expr.formula
    return expr


def _factors(expr: Expr, *, is_below: bool = False) -> Iterator[tuple[Expr, bool]]:
    match opened(expr) if is_symbolic(expr) else None:
        case Product(factors):
            yield from (found for factor in factors for found in _factors(factor, is_below=is_below))
        case Quotient(top, bottom):
            yield from (*_factors(top, is_below=is_below), *_factors(bottom, is_below=not is_below))
        case _:
            yield expr, is_below


def _exponential(factors: list[Expr]) -> ExponentialTerm:
    """ArithmeticError unless their product is a positive constant times an exponential."""
    form = form_of(product(factors))
    if form.below or len(form.terms) != 1 or len(form.terms[0].factor) != 1 or sign(form.terms[0].factor[0]) <= 0:
        raise ArithmeticError
    return form.terms[0]
