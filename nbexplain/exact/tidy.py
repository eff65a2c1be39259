"""A formula in unknowns as a person would write it: the shortest of a few equal forms."""

from collections.abc import Iterator
from contextlib import suppress

import sympy

from nbexplain.exact.cancelling import cancel_denominators
from nbexplain.exact.closed import rational_or_none
from nbexplain.exact.expr import (
    ONE,
    Call,
    Constant,
    Expr,
    Negative,
    Number,
    Pi,
    Power,
    Product,
    Quotient,
    Step,
    Sum,
    Unknown,
    as_constant,
    is_symbolic,
    leaves,
    number,
    operands,
    product,
    terminates,
    total,
)
from nbexplain.exact.log_ratio import formula_of, logarithm
from nbexplain.exact.order import sign
from nbexplain.exact.unknown import trial_points, unknowns_in

_SHORT = 10**7  # a longer fraction is written in decimals
# Limits on a formula that is given to sympy, which may take long over a larger one.
_MOST_NODES, _MOST_POWERS, _MOST_LETTERS = 320, 160, 8
_MOST_UPDATE_POWERS = 8  # in all the exponents of a formula
_CONSTANT_SIZE = 6  # characters
_STACKED_SIZE = 8  # what a fraction inside another costs the reader


def tidy_formula(expr: Expr) -> Expr:
    """The shortest equal formula. Its leaves are unknowns, numbers, and constants that stand for longer figures."""
    memo = expr.memo if isinstance(expr, Step) else {}
    if "tidied" not in memo:
        memo["tidied"] = min(_Tidier(expr).forms(), key=_size)
    return memo["tidied"]


def _size(expr: Expr) -> int:
    """A formula's length, roughly in characters."""
    if isinstance(expr, Number):
        return len(str(abs(expr.value.p))) + 2 * (expr.value.q > 1)
    if isinstance(expr, Step):
        return 1 if isinstance(expr, Unknown) else _CONSTANT_SIZE
    stacked = sum(isinstance(node, Quotient) for node in _nodes(expr)) - 1 if isinstance(expr, Quotient) else 0
    return sum(_size(part) + 1 for part in operands(expr)) + _STACKED_SIZE * stacked


def _nodes(expr: Expr) -> Iterator[Expr]:
    yield expr
    for part in operands(expr):
        yield from _nodes(part)


class _Tidier:
    """Writes one formula in several equal forms."""

    def __init__(self, expr: Expr) -> None:
        self.expr = cancel_denominators(expr)
        self.is_chained = self.expr is not expr
        self.unknowns = unknowns_in(expr)
        steps = [leaf for leaf in leaves(expr) if isinstance(leaf, Step)]
        formulas = [expr, *(source.formula for step in steps for source in (step, *step.sources))]
        all_leaves = [leaf for formula in formulas for leaf in leaves(formula)]
        self.in_decimals = any(isinstance(leaf, Number) and leaf.value.q > 1 for leaf in all_leaves)
        self.has_density = any(isinstance(leaf, Pi) for leaf in all_leaves)
        self.symbols: dict[Expr, sympy.Symbol] = {}
        self.primes: dict[sympy.Symbol, sympy.Integer] = {}

    def forms(self) -> Iterator[Expr]:
        folded = self.fold(self.expr)
        yield folded
        if self.unknowns:
            with suppress(ArithmeticError):
                yield from self.exponential_forms(formula_of(self.expr))
        if is_symbolic(folded) and self.suits_sympy(folded):
            whole = sympy.together(self.to_sympy(folded))
            top, bottom = sympy.fraction(sympy.cancel(whole))
            factored = sympy.factor(top) / sympy.factor(bottom)
            for form in (factored, top / bottom, sympy.expand(top / bottom), whole):
                yield self.from_sympy(sympy.powsimp(_whole_bases(form.xreplace(self.primes))))

    def suits_sympy(self, folded: Expr) -> bool:
        return _is_algebra(folded) and not (self.is_chained and _is_long_update(folded))

    # With the figures worked out, and the formula otherwise as it stands.

    def figure(self, expr: Expr) -> Expr:
        """A value as a short fraction or decimal, or else as a Constant."""
        value = rational_or_none(expr)
        if value is not None and value < 0:
            return -self.figure(Number(-value))
        if value is None or max(value.p, value.q) >= _SHORT or (self.has_density and value.q > 1):
            return as_constant(expr) if sign(expr) >= 0 else -as_constant(-expr)
        if value.q == 1 or (self.in_decimals and terminates(value)):
            return Number(value)
        return number(value.p) / number(value.q)

    def fold(self, expr: Expr) -> Expr:
        if not is_symbolic(expr) or rational_or_none(expr) is not None:
            return self.figure(expr)
        match expr:
            case Unknown():
                return expr
            case Step():
                return self.fold(expr.formula)
            case Product(factors):
                return self.multiply(list(map(self.fold, factors)))
            case Sum(terms):
                return self.add(list(map(self.fold, terms)))
            case Negative(inner):
                return Negative(self.fold(inner))
            case Quotient(top, bottom):
                if (divisor := rational_or_none(bottom)) is not None and divisor.p == 1:
                    return self.multiply([number(divisor.q), self.fold(top)])
                return self.fold(top) / self.fold(bottom)
            case Power(base, exponent):
                return ONE if rational_or_none(base) == 1 else self.fold(base) ** self.fold(exponent)
            case Call(function, inner):
                return Call(function, self.fold(inner))
        raise TypeError(f"no tidy form for {expr!r}")

    def multiply(self, parts: list[Expr]) -> Expr:
        factors = [factor for part in parts for factor in (part.factors if isinstance(part, Product) else [part])]
        figure = product(factor for factor in factors if not is_symbolic(factor))
        letters = [factor for factor in factors if is_symbolic(factor)]
        return product(letters if rational_or_none(figure) == 1 else [self.figure(figure), *letters])

    def add(self, parts: list[Expr]) -> Expr:
        terms = [term for part in parts for term in (part.terms if isinstance(part, Sum) else [part])]
        figure = total(term for term in terms if not is_symbolic(term))
        letters = [term for term in terms if is_symbolic(term)]
        if sign(figure) == 0:
            return total(letters)
        return total([*letters, self.figure(figure)] if is_symbolic(terms[0]) else [self.figure(figure), *letters])

    # With densities, where a ratio of two is the exponential of a polynomial.

    def exponential_forms(self, formula: Expr) -> Iterator[Expr]:
        if isinstance(formula, Call) and formula.function == "ln":
            yield logarithm(formula.inner, self.unknowns)
        elif any(isinstance(node, Call) and node.function == "exp" for node in _nodes(self.fold(formula))):
            if isinstance(formula, Quotient) and isinstance(below := formula_of(formula.bottom), Sum):
                ratios = [Call("exp", logarithm(term / formula.top, self.unknowns)) for term in below.terms]
                yield ONE / self.add(sorted(ratios, key=is_symbolic))
            else:
                yield Call("exp", logarithm(formula, self.unknowns))

    # By sympy, with each long figure held as a symbol.

    def to_sympy(self, expr: Expr) -> sympy.Expr:
        if isinstance(expr, Number):
            return expr.value
        if isinstance(expr, Step):
            name = expr.letter if isinstance(expr, Unknown) else "_"
            return self.symbols.setdefault(expr, sympy.Dummy(name, positive=True))
        parts = list(map(self.to_sympy, operands(expr)))
        match expr:
            case Sum():
                return sympy.Add(*parts)
            case Product():
                return sympy.Mul(*parts)
            case Negative():
                return -parts[0]
            case Quotient():
                return parts[0] / parts[1]
        base, exponent = parts
        if base.is_Rational and base > 0:  # in primes, so that (3/10)^k and (1/2)^k share a denominator
            factors = sympy.factorrat(base).items()
            return sympy.Mul(*(self.prime_symbol(prime) ** (times * exponent) for prime, times in factors))
        return base**exponent

    def prime_symbol(self, prime: int) -> sympy.Symbol:
        """A symbol for a prime, or sympy would join 2^k · 5^k into 10^k before it could cancel either."""
        symbol = sympy.Symbol(str(prime), positive=True)
        self.primes[symbol] = sympy.Integer(prime)
        return symbol

    def from_sympy(self, value: sympy.Expr) -> Expr:
        if value.is_Rational:
            return self.figure(Number(value))
        if value.is_Symbol:
            return next(expr for expr, symbol in self.symbols.items() if symbol == value)
        if value.is_Add:
            terms = sorted(value.as_ordered_terms(), key=lambda term: term.could_extract_minus_sign())
            return total(map(self.from_sympy, terms))
        if value.is_Pow and not value.exp.could_extract_minus_sign():
            return self.from_sympy(value.base) ** self.from_sympy(value.exp)
        return self.from_product(value)

    def from_product(self, value: sympy.Expr) -> Expr:
        """A product as a fraction in which every bracket is positive, as 1 − p is."""
        point = {
            self.symbols[unknown]: trial_value
            for unknown, trial_value in trial_points(self.unknowns)[0].items()
            if unknown in self.symbols
        }
        coefficient, factors = value.as_coeff_mul()
        above: list[Expr] = []
        below: list[Expr] = []
        for factor in sorted(factors, key=lambda factor: factor.as_base_exp()[0].is_Add):
            base, exponent = factor.as_base_exp()
            if base.is_Add and exponent.is_Integer and base.subs(point).is_negative:
                base, coefficient = -base, coefficient * (-1) ** exponent
            side, exponent = (below, -exponent) if exponent.could_extract_minus_sign() else (above, exponent)
            side.append(self.from_sympy(base) if exponent == 1 else self.from_sympy(base) ** self.from_sympy(exponent))
        if self.in_decimals and terminates(coefficient) and not below:
            size = self.multiply([Number(abs(coefficient)), *above])
        else:
            top, bottom = self.multiply([number(abs(coefficient.p)), *above]), [number(coefficient.q), *below]
            size = top / self.multiply(bottom) if below or coefficient.q > 1 else top
        return size if coefficient > 0 else -size


def _whole_bases(value: sympy.Expr) -> sympy.Expr:
    """3^(2k) as 9^k, which sympy then joins with 11^k."""

    def join(power: sympy.Expr) -> sympy.Expr:
        times, exponent = power.exp.as_coeff_Mul()
        return (power.base**times) ** exponent if times.is_Integer and 1 < times <= _MOST_POWERS else power

    return value.replace(lambda part: part.is_Pow and part.base.is_Integer, join)


def _is_algebra(expr: Expr) -> bool:
    """Whether a formula is small, and has no function and no large power."""
    nodes = list(_nodes(expr))
    exponents = (node.exponent for node in nodes if isinstance(node, Power))
    powers = [rational_or_none(leaf) for exponent in exponents for leaf in leaves(exponent) if not is_symbolic(leaf)]
    if any(isinstance(node, Call) for node in nodes) or any(power is None or power.q > 1 for power in powers):
        return False
    letters = {node for node in nodes if isinstance(node, Step)}
    return sum(filter(None, powers)) <= _MOST_POWERS and len(nodes) <= _MOST_NODES and len(letters) <= _MOST_LETTERS


def _is_long_update(expr: Expr) -> bool:
    """Whether many updates have left rounded figures or high powers. sympy would take long, and not shorten it."""
    nodes = list(_nodes(expr))
    powers = (rational_or_none(node.exponent) for node in nodes if isinstance(node, Power))
    return any(isinstance(node, Constant) for node in nodes) or sum(filter(None, powers)) > _MOST_UPDATE_POWERS


def never_below(left: Expr, right: Expr) -> bool:
    """Whether sympy can show that left ≥ right over the ranges of the unknowns."""
    tidier = _Tidier(left - right)
    gap = tidier.fold(tidier.expr)
    if not tidier.suits_sympy(gap):
        return False
    value = tidier.to_sympy(gap).xreplace(tidier.primes)
    for leaf, symbol in tidier.symbols.items():
        if isinstance(leaf, Unknown):
            value = value.subs(symbol, _over_range(leaf))
    return bool(sympy.factor(value).is_nonnegative)


def _over_range(unknown: Unknown) -> sympy.Expr:
    """A formula that takes the values of the unknown, in a symbol whose sign sympy knows."""
    low, high, t = unknown.low, unknown.high, sympy.Dummy(nonnegative=True)
    if low is None:
        return sympy.Dummy(real=True) if high is None else high - t
    return low + t if high is None else low + (high - low) * t / (1 + t)
