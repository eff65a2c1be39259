"""The rewritings that a rule of spelling cannot state as a plain replacement.

Each takes the rule's match. templates/practice/rewrites.js has a function of the same name for each.
"""

import re

from nbexplain.answers import patterns
from nbexplain.answers.grammar import REPEATS
from nbexplain.base.words import folded, pattern

BAR = "\u0305"  # follows each digit that repeats
_SIGNS_OF_AN_EXPONENT = str.maketrans("¯·˙", "-..")


def lowered_fraction(match: re.Match[str]) -> str:
    """²⁄₉ in plain digits, set apart from a whole number before it."""
    return " " + folded(match[0])


def exponent(match: re.Match[str]) -> str:
    """Raised digits after a ^ and in brackets. Folding lowers them."""
    return f"^({match[1].translate(_SIGNS_OF_AN_EXPONENT)})"


def without_remark(match: re.Match[str]) -> str:
    """Drop a remark in brackets, unless it may hold another answer or change this one."""
    remark = pattern(patterns.HARMLESS_REMARK).sub("aside", match[1])  # any word that no list has
    has_word = pattern(patterns.ORDINARY_WORD).search(remark)
    return " " if has_word and not pattern(patterns.MAY_CHANGE_THE_ANSWER).search(remark) else match[0]


def without_units(match: re.Match[str]) -> str:
    """Drop the units after a figure. A bare "squared" stays, since it is arithmetic."""
    return "" if pattern(patterns.UNIT).search(match[0]) else match[0]


def denial(match: re.Match[str]) -> str:
    """The sign ≠, unless a preposition shows that the word is a class."""
    return match[1] or "≠"


def quotient(match: re.Match[str]) -> str:
    """The two sides of some odds, divided, without a full stop that ends the sentence."""
    return f"({match[1]})/({match[2].rstrip('.')})"


def colon(match: re.Match[str]) -> str:
    """A colon after a name is an equals sign. Between figures it may divide or give odds, and is not read."""
    before = match.string[: match.start()]
    follows_name = pattern(patterns.LETTER).search(before.rpartition("=")[2])
    return "=" if follows_name or before.count("(") > before.count(")") else ":"


def barred(match: re.Match[str]) -> str:
    """Each digit with a bar over it."""
    return "".join(digit + BAR for digit in match[1] if digit.isdigit())


def repeating(match: re.Match[str]) -> str:
    """A repeating decimal as its fraction: 0.1(6) is 15/90."""
    whole, fixed, period = match[1], match[2], match[3].replace(BAR, "")
    top = int(whole + fixed + period) - int(whole + fixed)
    bottom = "9" * len(period) + "0" * len(fixed)
    return f"({top}{REPEATS}{bottom})"


def mixed(match: re.Match[str]) -> str:
    """A mixed number as a sum, if its fraction is proper."""
    whole, top, bottom = match.groups()
    return f"({whole}+{top}/{bottom})" if int(top) < int(bottom) else match[0]


def joined(match: re.Match[str]) -> str:
    """Groups of digits without the spaces between them."""
    return match[0].replace(" ", "")
