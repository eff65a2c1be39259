"""An expression laid out as maths, with brackets where they are needed and nowhere else."""

from collections.abc import Callable
from itertools import pairwise

from nbexplain.exact.expr import AtLeast, Call, Expr, Negative, Number, Pi, Power, Product, Quotient, Rounded, Step, Sum
from nbexplain.typeset.maths import (
    WIDEST,
    Break,
    Digits,
    Fenced,
    Fraction,
    Function,
    Group,
    Maths,
    Operator,
    Root,
    Row,
    Scripted,
    Symbol,
    Word,
    fenced,
    joined,
    row,
    slashed,
    untraced,
    width,
)

MINUS = Operator("−", unary=True)


def lay_out(expr: Expr, leaf: Callable[[Expr], Maths], *, in_symbols: bool = False, in_algebra: bool = False) -> Maths:
    """`leaf` writes the numbers and the steps. `in_algebra`, 19p and 2(1 − p) take no dot."""

    def of(expr: Expr) -> Maths:
        match expr:
            case Step() | Number():  # the commonest, so first
                return leaf(expr)
            case Sum((first, *rest)):
                return row(of(first), *(part for term in rest for part in signed(term)))
            case Negative(inner):
                return row(MINUS, _factor(of(inner)))
            case Product(factors):
                found = [_factor(of(factor)) for factor in factors]
                if in_algebra:
                    return _as_algebra(found)
                return row(*found) if is_juxtaposed(found) else joined("·", found)
            case Quotient(top, bottom):
                return _over(of(top), of(bottom))
            case Power(base, exponent):
                return Scripted(_base(of(base)), above=of(exponent))
            case Call("sqrt", inner):
                return Root(of(inner))
            case Call("phi", inner):
                return row(Symbol("Φ"), fenced(of(inner)))
            case Call(function, inner):
                return applied(function, of(inner))
            case Rounded(inner, places):
                return applied("round", row(of(inner), ";", Digits(str(places))))
            case AtLeast(inner, floor):
                return applied("max", row(of(inner), ";", of(floor)))
            case Pi():
                return Symbol("π")
        return leaf(expr)

    def signed(term: Expr) -> tuple[str, Maths]:
        if isinstance(term, Negative):
            return "−", _factor(of(term.inner))
        found = of(term)
        return "+", fenced(found) if _is_negative(found) else found

    def is_juxtaposed(factors: list[Maths]) -> bool:
        """2π and Mα take no dot."""
        last = factors[-1].base if isinstance(factors[-1], Scripted) else factors[-1]
        letters = isinstance(factors[0], Symbol | Digits) and isinstance(last, Symbol | Root)
        return len(factors) == 2 and letters and (in_symbols or last == Symbol("π"))

    return of(expr)


def _as_algebra(factors: list[Maths]) -> Maths:
    items: list[Maths | str] = [factors[0]]
    for before, factor in pairwise(factors):
        base = factor.base if isinstance(factor, Scripted) else factor
        needs_dot = not isinstance(base, Symbol | Fenced) or not isinstance(before, Digits | Symbol | Fenced)
        items += ["·", factor] if needs_dot or getattr(before, "power", None) is not None else [factor]
    return row(*items)


def applied(function: str, argument: Maths) -> Maths:
    return row(Function(function), fenced(argument))


def _over(top: Maths, bottom: Maths) -> Maths:
    """A fraction, or where that would be too wide for a line, a form that can wrap."""
    above, below = slashed(top), slashed(bottom)
    if width(below) <= WIDEST:
        if width(above) <= WIDEST:
            return Fraction(above, below)
        if _is_sum(top):
            return row(Fraction(Digits("1"), below), "·", fenced(top))
    bottom = fenced(bottom) if isinstance(bottom, Row | Fraction) else bottom
    return row(_factor(top), Break(space=False), "/", bottom)


def _factor(maths: Maths) -> Maths:
    return fenced(maths) if _is_negative(maths) or _is_sum(maths) else maths


def _base(maths: Maths) -> Maths:
    plain = untraced(maths)
    simple = isinstance(plain, Symbol | Word | Group) or (isinstance(plain, Digits) and plain.power is None)
    return maths if simple and not _is_negative(maths) else Fenced(maths)


def _is_negative(maths: Maths) -> bool:
    match untraced(maths):
        case Digits(text):
            return text.startswith("−")
        case Row((first, *_)) | Fraction(Digits() as first):
            return first == MINUS or _is_negative(first)
    return False


def _is_sum(maths: Maths) -> bool:
    depth = 0
    for item in maths.items if isinstance(maths, Row) else ():
        if isinstance(item, Operator):
            depth += (item.text == "(") - (item.text == ")")
            if depth == 0 and item.text in "+−":
                return True
    return False
