"""What a student types, read by a small grammar and never evaluated as code.

sum     = product (("+" | "-") product)*
product = signed (("*" | "/" | nothing) signed)*
signed  = ("-" | "+")* power
power   = atom ("^" signed)?
atom    = number | "pi" | "e" | "(" sum ")" | function atom | "frac" atom atom
"""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from nbexplain import limits
from nbexplain.exact.expr import ONE, PI, Call, Expr, Negative, Power, product, total

_DIGITS = r"[0-9]+(?:[.,][0-9]+)*|[.,][0-9]+"
_TOKEN = re.compile(
    rf"\s*(?:(?P<digits>{_DIGITS})"
    r"(?:e(?P<e>[-+]?[0-9]{1,9})(?![0-9])"
    r"|(?P<ten>\s*\*\s*10\s*\^\s*(?:\(\s*[-+]?\s*[0-9]{1,9}\s*\)|[-+]?\s*[0-9]{1,9})(?![0-9.,]|\s*\^)))?"
    r"(?P<percent>\s*%)?|(?P<word>sqrt|exp|ln|log|frac|pi|e|[-+*/^()]))"
)
_SPELLINGS = [
    (r"\\(?:left|right|displaystyle|[bB]igg?)|\\[,;:! ()\[\]]|\$", " "),
    (r"\\(?:text|mathrm|mathbf|boxed|operatorname)\s*\{([^{}]*)\}", r"\1"),
    (r"\{([.,])\}", r"\1"),
    (r"\\[dt]?frac\s*([0-9])\s*([0-9])", r"frac(\1)(\2)"),
    (r"\\[dt]?frac", "frac"),
    (r"\*\*", "^"),
    (r"\\cdot|\\times|[×·⋅∙•∗]|(?<=[0-9)%])\s*x\s*(?=[0-9(.,])", "*"),
    (r"(?<=[0-9])['’](?=[0-9])", ","),
    (r"=>|->|[→⇒∝]|\\propto|(?<!\\)\bap+rox\w*\.?", "="),
    (r"\\div|[÷⁄∕]", "/"),
    (r"\\approx|\\simeq|\\sim|~=|=~|==|[≈≃≅]|(?<![^\W\d])~(?=\s*[-0-9.,])|(?<=[^0-9\s])\s*:(?=\s*[-0-9.,(])", "="),
    (r"[−–—]", "-"),
    (r"(?<=[.,])([0-9]+\s*\*\s*10)(-[0-9]{1,3})(?=\s*(=|$))", r"\1^\2"),  # a pasted exponent loses its height
    (r"\\sqrt|√|ra[ií]z", "sqrt"),
    (r"\\pi|π", "pi"),
    (r"\\(exp|ln|log|%)", r"\1"),
    (r"[{\[]", "("),
    (r"[}\]]", ")"),
    (r"(?<=[0-9)%])\s*\.+(?=\s*(=|$))", ""),
]
_RAISED = re.compile("[⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺]+")
_DATE = re.compile(r"\d{4}([-/])\d\d?\1\d\d?([ T].*)?|\d\d?([-/])\d\d?\3(19|20)\d\d( .*)?|\d\d?[-/ ][^\W\d]{3}\.?")
_ASIDE = re.compile(r"(?<=[0-9%])\s+\(([^()]*)\)$")  # 9/14 (0.64)
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}(?P<mark>[.,])[0-9]{3}(?:(?P=mark)[0-9]{3})*")


@dataclass(eq=False)
class Literal(Expr):
    """A number as it was written, units × 10^exponent, so that 0.50 is not 0.5."""

    units: int
    exponent: int
    is_decimal: bool  # it may be a rounded figure; in arithmetic, a whole number is exact

    @property
    def digits(self) -> int:
        return len(str(abs(self.units))) if self.units else 0


class Member(NamedTuple):
    """One side of a chain a = b ≈ c."""

    expr: Expr
    literals: tuple[Literal, ...]


Reading = tuple[Member, ...]


def looks_like_date(typed: str) -> bool:
    """A spreadsheet turns 2/9 into one, and 2026-09-02 would pass for a subtraction."""
    return _DATE.fullmatch(typed.strip()) is not None


@lru_cache(maxsize=20_000)
def readings(typed: str) -> tuple[Reading, ...]:
    """Each way to read an answer, the likeliest first; none if it is unreadable.

    There is a second where 1,234 may be over a thousand, 1/2π may be 1/(2π), or 9/14 (0.64) may be a product.
    """
    if len(typed) > limits.ANSWER_CHARACTERS or looks_like_date(typed):
        return ()
    text = _plain(typed)
    return tuple(chain.from_iterable(map(_readings, dict.fromkeys([_ASIDE.sub(r"=\1", text), text]))))


def _readings(text: str) -> tuple[Reading, ...]:
    sides = [side for side in text.split("=") if side.strip()]
    doubts: set[str] = set()
    first = _chain(sides, frozenset(), doubts)
    others = (_chain(sides, frozenset({doubt}), set()) for doubt in sorted(doubts))
    return tuple(filter(None, (first, *others))) if first else ()


def _plain(typed: str) -> str:
    text = _RAISED.sub(lambda raised: f"^({raised[0]})", typed.replace("´", "'"))
    text = re.sub(r"[¼-¾⅐-⅞]", lambda vulgar: f" {vulgar[0]} ", text)
    text = unicodedata.normalize("NFKC", text).lower().strip()
    for spelling, plain in _SPELLINGS:
        text = re.sub(spelling, plain, text)
    return text


def _chain(sides: list[str], choices: frozenset[str], doubts: set[str]) -> Reading:
    members: list[Member] = []
    for position in reversed(range(len(sides))):
        try:
            members.append(_Parser(sides[position], choices, doubts).member())
        except ValueError:
            return tuple(reversed(members)) if _is_name("=".join(sides[: position + 1])) else ()
    return tuple(reversed(members))


def _is_name(text: str) -> bool:
    """Such as P(Clima = Soleado | Sí), σ² or k/n: letters, and no figure that could be another answer."""
    outside = re.sub(r"(?<=[^\W\d])(?<!sqrt)(?<!exp)(?<!frac)\s*\(.*\)", "", text)
    return all(re.match(r"[\s(\\]*(?!sqrt|exp|frac)[^\W\d]", side) for side in outside.split("=")) and not re.search(
        r"(?<![\w.])[0-9]*[.,][0-9]", outside
    )


class _Parser:
    def __init__(self, text: str, choices: frozenset[str], doubts: set[str]) -> None:
        self.text = text.strip()
        self.choices = choices
        self.doubts = doubts
        self.literals: list[Literal] = []
        self.position = self.depth = 0

    def member(self) -> Member:
        expr = self.sum()
        if self.position < len(self.text) or not self.literals:
            raise ValueError
        return Member(expr, tuple(self.literals))

    def chooses(self, doubt: str) -> bool:
        self.doubts.add(doubt)
        return doubt in self.choices

    def peek(self) -> str | None:
        token = _TOKEN.match(self.text, self.position)
        return token and (token["word"] or "number")

    def take(self, *words: str) -> str | None:
        token = _TOKEN.match(self.text, self.position)
        if token is None or token["word"] not in words:
            return None
        self.position = token.end()
        return token["word"]

    def sum(self) -> Expr:
        terms = [self.product()]
        while sign := self.take("+", "-"):
            terms.append(self.product() if sign == "+" else -self.product())
        return total(terms)

    def product(self) -> Expr:
        factors = [self.signed()]
        while (sign := self.take("*", "/")) or self.continues():
            factors.append(ONE / self.divisor() if sign == "/" else self.signed())
        return product(factors)

    def divisor(self) -> Expr:
        factors = [self.signed(divides=True)]
        while self.continues() and self.chooses("binding"):
            factors.append(self.signed())
        return product(factors)

    def continues(self) -> bool:
        """Whether a factor follows with no sign. Two numbers in a row are no product."""
        if (word := self.peek()) == "number":
            return self.text[: self.position].endswith(")")
        return word in ("(", "sqrt", "exp", "ln", "log", "frac", "pi", "e")

    def signed(self, *, divides: bool = False) -> Expr:
        self.depth += 1
        if self.depth > limits.ANSWER_NESTING:
            raise ValueError
        if sign := self.take("-", "+"):
            expr = self.signed()
            if sign == "-" and isinstance(expr, Literal):
                expr.units = -expr.units
            elif sign == "-":
                expr = Negative(expr)
        elif self.take("e"):
            expr = Call("exp", self.signed() if self.take("^") else ONE)
        else:
            expr = self.atom(divides=divides)
            expr = Power(expr, self.signed()) if self.take("^") else expr
        self.depth -= 1
        return expr

    def atom(self, *, divides: bool = False) -> Expr:
        match self.take("(", "pi", "frac", "sqrt", "exp", "ln", "log"):
            case "(":
                inner = self.sum()
                if not self.take(")"):
                    raise ValueError
                return inner
            case "pi":
                return PI
            case "frac":
                return self.argument() / self.argument()
            case "sqrt":
                root = self.argument()
                joined = self.peek() == "pi" and not self.chooses("root")  # √2π is nearly always √(2π)
                return Call("sqrt", root * self.atom() if joined and isinstance(root, Literal) else root)
            case "exp":
                return Call("exp", self.argument())
            case "ln" | "log":
                return Call("ln", self.argument())
        return self.number(divides)

    def argument(self) -> Expr:
        if self.peek() not in ("(", "number", "pi"):
            raise ValueError
        return self.atom()

    def number(self, divides: bool) -> Literal:
        token = _TOKEN.match(self.text, self.position)
        if token is None or token["digits"] is None:
            raise ValueError
        whole, decimals = self.parts(token["digits"])
        self.position = token.end()
        power = token["e"] or ""
        if token["ten"] and divides and not decimals and not self.chooses("binding"):
            self.position = token.end("digits")  # 1/2·10^-3 is half a thousandth
        elif token["ten"]:
            power = re.sub(r"[\s()]", "", token["ten"].partition("^")[2])
        percent = token["percent"] is not None and self.position == token.end()
        exponent = int(power or 0) - len(decimals) - 2 * percent
        self.literals.append(Literal(int(whole + decimals), exponent, bool(decimals or power or percent)))
        return self.literals[-1]

    def parts(self, digits: str) -> tuple[str, str]:
        """The digits before and after the decimal sign."""
        groups = re.split("[.,]", digits)
        if len(digits) > limits.DIGITS:
            raise ValueError
        if _THOUSANDS.fullmatch(digits) and (len(groups) > 2 or self.chooses("thousands")):
            return "".join(groups), ""
        if len(groups) > 2 and not _THOUSANDS.fullmatch(digits[: -len(groups[-1]) - 1]):
            raise ValueError
        return ("".join(groups[:-1]), groups[-1]) if len(groups) > 1 else (digits, "")
