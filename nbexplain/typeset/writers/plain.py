"""Plain text: for the terminal, and in ASCII for JSON."""

import re
from collections.abc import Iterable

from nbexplain.typeset.maths import (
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
    parts,
    pieces,
    untraced,
)
from nbexplain.typeset.writers.writer import Writer

LINE = 96
_RAISED = str.maketrans("0123456789−-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """Control characters would steer a terminal, and no format can show them."""
    return _CONTROL.sub(lambda found: " " if found[0].isspace() else f"<{ord(found[0]):02X}>", text)


class PlainWriter(Writer):
    def escape(self, text: str) -> str:
        return printable(text)

    def inline(self, maths: Maths) -> str:
        return self.maths(maths).strip()

    def equation(self, members: Iterable[Maths]) -> str:
        lines = [""]
        for member in members:
            whole = self.maths(member)
            if lines[-1] and len(lines[-1] + whole) > LINE - 4:
                lines.append("   ")
            for piece in map(self.maths, pieces(member)):
                if lines[-1].strip() and len(lines[-1] + piece) > LINE - 4:
                    lines.append("     ")
                lines[-1] += piece
        return "\n".join(lines)

    def maths(self, maths: Maths, *, tight: bool = False) -> str:
        match maths:
            case Row(items):
                return "".join(self.maths(item, tight=tight) for item in items)
            case Digits(text, power):
                return self.digits(text, power)
            case Operator(text, unary):
                return self.operator(text, spaced=not unary and text not in "()/" and not (tight and text in "+−"))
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
                lowered = "ᵢ" if below == Symbol("i") else f"[{self.maths(below)}]" if below else ""
                lowered += " " * isinstance(base, Operator)
                return self.maths(base, tight=tight) + (self.power(above) if above else "") + lowered
            case Gap(ems):
                return "_" * round(1.6 * ems)
            case Formula(plain=plain):
                return printable(plain)
            case Break(space):
                return " " * space
        raise TypeError(f"no plain form for {maths!r}")

    def operand(self, maths: Maths) -> str:
        plain, text = untraced(maths), self.maths(maths, tight=True)
        scientific = isinstance(plain, Digits) and plain.power is not None
        slashed = isinstance(plain, Group) and Operator("/") in parts(plain.inner)
        compound = isinstance(plain, Row | Fraction) or scientific or slashed
        return f"({text})" if compound else text

    def digits(self, text: str, power: int | None) -> str:
        return text if power is None else f"{text}×10{str(power).translate(_RAISED)}"

    def operator(self, text: str, *, spaced: bool) -> str:
        return f"{text} " if text in ",;" else f" {text.replace('∣', '|')} " if spaced else text

    def name(self, text: str) -> str:
        return text

    def root(self, inner: Maths) -> str:
        return f"√{self.operand(inner)}"

    def power(self, exponent: Maths) -> str:
        text = self.operand(exponent)
        return text.translate(_RAISED) if text.isdecimal() else f"^{text}"


class AsciiWriter(PlainWriter):
    """Arithmetic as Python and sympy spell it."""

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
