"""Plain text: for the terminal, and in ASCII for JSON."""

import re
from collections.abc import Iterable

from nbexplain.typeset.maths.nodes import (
    Break,
    Digits,
    Fenced,
    Formula,
    Fraction,
    Function,
    Gap,
    Group,
    Maths,
    Operator,
    Root,
    Row,
    Scripted,
    Symbol,
    Traced,
    Word,
    children,
    unbreakable_pieces,
    untraced,
)
from nbexplain.typeset.writers.writer import Writer

LINE = 96  # characters
_EQUATION_LINE = LINE - 4  # templates indent an equation
_UNDERSCORES_PER_EM = 1.6
_RAISED = str.maketrans("0123456789−-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """The text without control characters, which would steer a terminal, and which no format can show."""
    return _CONTROL.sub(lambda match: " " if match[0].isspace() else f"<{ord(match[0]):02X}>", text)


class PlainWriter(Writer):
    """Writes text with no markup, and maths with Unicode's signs, such as 1.5×10⁻⁸."""

    def escape(self, text: str) -> str:
        return printable(text)

    def inline(self, maths: Maths) -> str:
        return self.maths(maths).strip()

    def equation(self, members: Iterable[Maths]) -> str:
        lines = [""]
        for member in members:
            whole = self.maths(member)
            if lines[-1] and len(lines[-1] + whole) > _EQUATION_LINE:
                lines.append("   ")
            for piece in map(self.maths, unbreakable_pieces(member)):
                if lines[-1].strip() and len(lines[-1] + piece) > _EQUATION_LINE:
                    lines.append("     ")
                lines[-1] += piece
        return "\n".join(lines)

    def maths(self, maths: Maths, *, tight: bool = False) -> str:
        """`tight` leaves out the spaces round + and −, as in (2+1)/(9+3)."""
        match maths:
            case Row(items):
                return "".join(self.maths(item, tight=tight) for item in items)
            case Digits(text, power):
                return self.digits(text, power)
            case Operator(text, unary):
                is_unspaced = unary or text in "()/" or (tight and text in "+−")
                return self.operator(text, spaced=not is_unspaced)
            case Word(text):
                return printable(text)
            case Symbol(text) | Function(text):
                return self.name(text)
            case Group(inner) | Traced(inner):
                return self.maths(inner, tight=tight)
            case Fraction(top, bottom):
                return f"{self.operand(top)}/{self.operand(bottom)}"
            case Fenced(inner):
                return f"({self.maths(inner, tight=tight)})"
            case Root(inner):
                return self.root(inner)
            case Scripted(base, below, above):
                scripts = (self.power(above) if above else "") + (self.subscript(below) if below else "")
                return self.maths(base, tight=tight) + scripts + " " * isinstance(base, Operator)
            case Gap(ems):
                return "_" * round(_UNDERSCORES_PER_EM * ems)
            case Formula(plain=plain):
                return printable(plain)
            case Break(space):
                return " " * space
        raise TypeError(f"no plain form for {maths!r}")

    def subscript(self, below: Maths) -> str:
        return "ᵢ" if below == Symbol("i") else f"[{self.maths(below)}]"

    def operand(self, maths: Maths) -> str:
        """The top or bottom of a fraction, an exponent or what is under a root: in brackets if it is compound."""
        plain, text = untraced(maths), self.maths(maths, tight=True)
        scientific = isinstance(plain, Digits) and plain.power is not None
        slashed = isinstance(plain, Group) and Operator("/") in children(plain.inner)
        compound = isinstance(plain, Row | Fraction) or scientific or slashed
        return f"({text})" if compound else text

    def digits(self, text: str, power: int | None) -> str:
        return text if power is None else f"{text}×10{str(power).translate(_RAISED)}"

    def operator(self, text: str, *, spaced: bool) -> str:
        if text in ",;":
            return f"{text} "
        return f" {text.replace('∣', '|')} " if spaced else text

    def name(self, text: str) -> str:
        return text

    def root(self, inner: Maths) -> str:
        return f"√{self.operand(inner)}"

    def power(self, exponent: Maths) -> str:
        text = self.operand(exponent)
        return text.translate(_RAISED) if text.isdecimal() else f"^{text}"


class AsciiWriter(PlainWriter):
    """Writes arithmetic as Python and sympy spell it."""

    def digits(self, text: str, power: int | None) -> str:
        return text.replace("−", "-") + ("" if power is None else f"e{power}")

    def operator(self, text: str, *, spaced: bool) -> str:
        return super().operator({"·": "*", "−": "-", ";": ","}.get(text, text), spaced=spaced)

    def name(self, text: str) -> str:
        return {"π": "*pi", "ln": "log", "Φ": "Phi"}.get(text, text)  # π only ever follows the 2 of 2π

    def root(self, inner: Maths) -> str:
        return f"sqrt({self.maths(inner)})"

    def power(self, exponent: Maths) -> str:
        return f"**{self.operand(exponent)}"
