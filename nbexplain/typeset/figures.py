"""Values as figures on a page, each knowing whether it is exact or rounded."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from sympy import Rational

from nbexplain.exact.closed import fraction
from nbexplain.exact.decimals import Decimals, in_full, significant, to_places
from nbexplain.exact.expr import Constant, Expr, Number, Unknown, is_symbolic, terminates
from nbexplain.typeset.layout import lay_out
from nbexplain.typeset.maths import Digits, Fraction, Maths, Scripted, Symbol, Word

_SMALLEST_PLAIN, _LARGEST_PLAIN = -5, 14  # powers of ten


class Printed(NamedTuple):
    maths: Maths
    exact: bool = True


def letter(name: str) -> Maths:
    """An unknown: alpha is α, and c1 has a subscript."""
    from nbexplain.answers.formulas import GREEK

    stem = name.rstrip("0123456789")
    base = Symbol(GREEK.get(stem, stem)) if len(GREEK.get(stem, stem)) == 1 else Word(stem)
    return base if stem == name else Scripted(base, Digits(name[len(stem) :]))


@dataclass(frozen=True)
class Figures:
    digits: int = 4
    decimal_sign: str = "."
    least: int = 2  # significant digits
    longest: int = 12  # digits in a number, or in half a fraction, that is still worth showing in full
    for_programs: bool = False  # a formula keeps its unknowns' names and every sign of multiplication

    def decimal(self, expr: Expr, *, reused: bool = False) -> Printed:
        """To `digits` places, and to more where a small number would be left with too few significant digits.

        One that is `reused` in a later step keeps more still, so that a calculator agrees with that step's result.
        """
        if fraction(expr) is None and is_symbolic(expr):
            return self.formula(expr)
        least = max(self.digits, self.least) + 1 if reused else max(self.least, min(3, self.digits - 1))
        magnitude = significant(expr, least).magnitude
        if _SMALLEST_PLAIN <= magnitude <= _LARGEST_PLAIN:
            return self._written(to_places(expr, max(self.digits, least - 1 - magnitude)))
        return self._written(significant(expr, max(self.digits, least)))

    def formula(self, expr: Expr) -> Printed:
        """What stands for the value of a step in unknowns."""
        from nbexplain.exact.tidy import tidied

        return self.laid_out(tidied(expr))

    def laid_out(self, expr: Expr) -> Printed:
        """Of a formula whose leaves are unknowns, numbers and constants."""
        printed: list[Printed] = []

        def leaf(part: Expr) -> Maths:
            if isinstance(part, Unknown):
                return Word(part.letter) if self.for_programs else letter(part.letter)
            printed.append(self.constant(part) if isinstance(part, Constant) else self.number(part))
            return printed[-1].maths

        maths = lay_out(expr, leaf, in_algebra=not self.for_programs)
        return Printed(maths, all(figure.exact for figure in printed))

    def constant(self, expr: Expr) -> Printed:
        """A figure on the way, which is exact only where that is short."""
        value = fraction(expr)
        if self.for_programs or (value is not None and value.q == 1):
            return self.number(expr)
        return replace(self, longest=self.digits + 1).in_full(expr) or self.decimal(expr, reused=True)

    def in_full(self, expr: Expr) -> Printed | None:
        """Every decimal, if they end soon."""
        value = fraction(expr)
        if value is None or max(value.p.bit_length(), value.q.bit_length()) > 3000 or not terminates(value):
            return None
        found = in_full(value)
        longest = max(self.longest, _LARGEST_PLAIN + 1) if value.q == 1 else self.longest
        return self._written(found) if abs(found.trimmed().units) < 10**longest else None

    def reduced(self, expr: Expr) -> Printed | None:
        """The fraction in lowest terms, if it is short."""
        value = fraction(expr)
        if value is None or max(abs(value.p), value.q) >= 10**self.longest:
            return None
        top = Digits(str(value.p).replace("-", "−"))
        return Printed(top if value.q == 1 else Fraction(top, Digits(str(value.q))))

    def number(self, expr: Expr | Rational | int) -> Printed:
        """A count or a datum."""
        if not isinstance(expr, Expr):
            expr = Number(expr if isinstance(expr, Rational) else Rational(int(expr)))
        if (value := fraction(expr)) is not None and value.q == 1 and 0 <= value.p < 10**_LARGEST_PLAIN:
            return Printed(Digits(str(value.p)))
        return self.in_full(expr) or self.reduced(expr) or self.decimal(expr, reused=True)

    def percentage(self, hundredfold: Expr) -> Maths:
        """With as many significant digits as the decimal would have."""
        return replace(self, digits=max(self.digits - 2, 1)).decimal(hundredfold).maths

    def text(self, expr: Expr | Rational | int) -> str:
        """A short decimal for a place that takes no maths, such as a picture."""
        digits = self.decimal(expr if isinstance(expr, Expr) else Number(Rational(expr))).maths
        assert isinstance(digits, Digits)
        return digits.text if digits.power is None else f"{digits.text}e{digits.power}".replace("-", "−")

    def _written(self, found: Decimals) -> Printed:
        found = found.trimmed() if found.exact else found
        plain = _SMALLEST_PLAIN <= found.magnitude <= _LARGEST_PLAIN
        text = (found.plain() if plain else found.mantissa()).replace(".", self.decimal_sign).replace("-", "−")
        return Printed(Digits(text, None if plain else found.magnitude), found.exact)
