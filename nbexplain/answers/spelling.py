"""The many spellings of an answer, rewritten in the few signs that the grammar knows.

Rules apply in order, to folded text, where a gap is one character. Text that no rule knows is left as it is, and so
the grammar refuses it.
"""

import re
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from nbexplain.answers.grammar import LETTERS, REPEATS
from nbexplain.base import limits
from nbexplain.base.words import LETTER, folded, pattern

_Rewrite: TypeAlias = str | Callable[[re.Match[str]], str]
_MOST_SPELLINGS = 8
_AS_TYPED = r"\g<0>"
_START = r"(?<![0-9.,])"  # of a number
_END = r"(?![0-9]|[.,][0-9])"
_SIDE_START = r"(?:^|(?<==)|(?<==\s))"
_SIDE_END = r"(?=\s?(?:=|$))"
_NUMBER = rf"{_START}[0-9]++(?:[.,][0-9]++)?"
_WHOLE = r"([0-9]{1,20})"
_MANTISSA = rf"{_START}([0-9][.,][0-9]++)"
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_IN_EXPONENT = str.maketrans("¯·˙", "-..")
_BAR = "\u0305"
_FUNCTIONS = r"sqrt|exp|frac|ln|log|phi|pi"


class _SpellingRule(NamedTuple):
    template: str  # for words.pattern
    meaning: _Rewrite
    other: _Rewrite | None = None  # a less likely meaning


def spellings(typed: str, *, measured: bool, odds: bool = False) -> list[str]:
    """Each plain text that an answer may stand for, the likeliest first. In `odds`, 7:5 is a quotient."""
    text = folded(levelled(typed))
    if len(text) > 2 * limits.ANSWER_CHARACTERS:  # one character may unfold into many
        return []
    texts = _rewritten([text], _MARKUP + _SIGNS)
    if re.search(LETTER, texts[0]):
        texts = _rewritten(texts, _REMARKS + _WORDS)
    texts = _rewritten(texts, _ODDS + _PUNCTUATION if odds else _PUNCTUATION)
    if measured:
        texts = _rewritten(texts, _UNITS)
    return _rewritten(texts, _DIGITS + _POWERS_OF_TEN + _brackets(measured=measured) + _ARITHMETIC)


def _rewritten(texts: list[str], rules: list[_SpellingRule]) -> list[str]:
    for rule in rules:
        spelling = pattern(rule.template)
        if any(map(spelling.search, texts)):
            meanings = [rule.meaning] if rule.other is None else [rule.meaning, rule.other]
            found = (spelling.sub(meaning, text) for text in texts for meaning in meanings)
            texts = list(dict.fromkeys(re.sub(r"\s\s+", " ", text).strip() for text in found))[:_MOST_SPELLINGS]
    return texts


def levelled(typed: str) -> str:
    """Say what raised digits and one-character fractions mean, before folding turns them into plain digits."""
    if typed.isascii():
        return typed
    text = re.sub(rf"(?<![{_RAISED}])[{_RAISED}]++[⁄∕/][₀-₉]+", lambda fraction: " " + folded(fraction[0]), typed)
    power = rf"\^?((?:[-−¯](?=[{_RAISED}]))?[{_RAISED}⁻⁺]+(?:[.,·˙][{_RAISED}]+)?)"
    text = re.sub(power, lambda raised: f"^({raised[1].translate(_IN_EXPONENT)})", text)
    return re.sub(r"[¼-¾⅐-⅞↉]", r" \g<0> ", text)


def _without_remark(found: re.Match[str]) -> str:
    """A remark is dropped unless it may hold another answer, or change this one."""
    remark = pattern("<remarks>|(?:<to> )?[0-9]{1,2} ?<precision>").sub("aside", found[1])
    has_word = re.search(rf"(?<!{LETTER})(?!(?:{_FUNCTIONS})(?!{LETTER})){LETTER}{{2}}", remark)
    matters = pattern(
        "[0-9%?<>]|<hedges,bounds,scales,thousand,percent,recurring,zero,times,divided,plus,minus,root,squared>"
    ).search(remark)
    return " " if has_word and not matters else found[0]


def _without_units(found: re.Match[str]) -> str:
    """A bare "squared" is arithmetic, and no unit."""
    return "" if pattern("[°€£¥%]|<units>").search(found[0]) else found[0]


def _colon(found: re.Match[str]) -> str:
    """After a name it is an equals sign. Between figures it may divide or give odds, and is not read."""
    before = found.string[: found.start()]
    return "=" if re.search(LETTER, before.rpartition("=")[2]) or before.count("(") > before.count(")") else ":"


def _bars(found: re.Match[str]) -> str:
    return "".join(digit + _BAR for digit in found[1] if digit.isdigit())


def _repeating(found: re.Match[str]) -> str:
    """0.1(6) as the fraction that it is."""
    whole, fixed, period = found[1], found[2], found[3].replace(_BAR, "")
    return f"({int(whole + fixed + period) - int(whole + fixed)}{REPEATS}{'9' * len(period)}{'0' * len(fixed)})"


def _mixed(found: re.Match[str]) -> str:
    whole, top, bottom = found.groups()
    return f"({whole}+{top}/{bottom})" if int(top) < int(bottom) else found[0]


def _joined(found: re.Match[str]) -> str:
    return found[0].replace(" ", "")


_PRINTED = r"(-?[0-9][0-9.]*(?:e[-+]?[0-9]+)?)"  # a number, as a program prints it
_DTYPE = r"(?:, ?dtype=[a-z0-9.]+)?"
_MARKUP = [
    _SpellingRule(
        rf"(?:(?:np|numpy)\.)?(?:float(?:32|64)?|array|tensor|decimal|mpf)\([\[']*{_PRINTED}[\]']*{_DTYPE}\)", r"\1"
    ),
    _SpellingRule(r"\b(?:np|numpy|math)\.(?=log|exp|sqrt|pi)", ""),
    _SpellingRule(r"(?:fraction|rational)\((-?[0-9]+), ?([0-9]+)\)", r"\1/\2"),
    _SpellingRule(r"(?<![\w)*])(\*{1,2}|_{1,2})([^\s*_](?:[^*_]*[^\s*_])?)\1(?![\w(*])", r"\2"),
    _SpellingRule(r"^['\"“«]+|(?<![\"”»'✓✔✅])[\"”»'✓✔✅]+$|^[a-z]\) |^r ?/ ", ""),
    _SpellingRule(r"\\(?:left|right|displaystyle|bigg?|q?quad)(?!arrow)|\\[,;:! ()\[\]]|\\?\$", " "),
    _SpellingRule(r"\{([.,])\}", r"\1"),
    _SpellingRule(r"\\(?:overline|bar|dot|widehat|hat|overparen)\s?\{([0-9]+)\}", _bars),
    _SpellingRule(r"\\(?:text|textbf|mathrm|mathbf|boxed|operatorname)\s?\{([^{}]*)\}", r"\1"),
    _SpellingRule(r"\\[dt]?frac\s?([0-9])\s?([0-9])", r"frac(\1)(\2)"),
    _SpellingRule(r"\\[dt]?(frac|sqrt|phi|pi|exp|ln|log|%)", r"\1"),
    _SpellingRule(r"[{\[〖]", "("),
    _SpellingRule(r"[}\]〗]", ")"),
]
_SIGNS = [
    _SpellingRule(r"\*\*", "^"),
    _SpellingRule(r"\\cdot|\\times|[×⋅∗✕✖⨯]", "*"),
    _SpellingRule(r"[∙•]", "·"),
    _SpellingRule(r"\\div|[÷⁄∕➗]", "/"),
    _SpellingRule(r"^([0-9]+)[⌟┘]([0-9]+)$", r"\1/\2"),  # a calculator's fraction key
    _SpellingRule("√", "sqrt"),
    _SpellingRule("π", "pi"),
    _SpellingRule("φ", "phi"),
    _SpellingRule("[ᴇ⏨ℯ]", "e"),
    _SpellingRule(r"(?<=[0-9)%])\s?x\s?(?=[0-9(.,]|frac|sqrt|exp|e\^)", "*"),
    _SpellingRule(r"(?<=[0-9])'(?=[0-9])", ","),
    _SpellingRule(r"=>|->|[→⇒⟹∝≈≃≅≐]|\\(?:propto|approx|simeq|sim|rightarrow)|~=|=~|==", "="),
    _SpellingRule(r"~(?=\s?[-0-9.,])", "="),
]
_REMARKS = [
    _SpellingRule(r"(?<=[0-9]) ?\(<percent>\)", "%"),
    _SpellingRule(r"(?:(?<=[0-9%)])|(?<=\s))\(([^()]*)\)", _without_remark, other=_AS_TYPED),
    _SpellingRule(r"(?<=[0-9%)]),? (?:<remarks>|(?:<to> )?[0-9]{1,2} ?<precision>)\.?$", ""),
]
_WORDS = [
    _SpellingRule("<percent>(?<=[a-z])(?! ?[=:])", "%"),
    _SpellingRule(r"<zero>(?=\.?$)", "0"),
    _SpellingRule(r"(?<=[.,])(([0-9])\2*+) <recurring>", rf"\1{_BAR}"),
    # "No" is a class in "la probabilidad de No es", and a denial in "la probabilidad no es".
    _SpellingRule(rf"(<prepositions> no )|(?<!{LETTER})no (?=<equals,about>)", lambda found: found[1] or "≠"),
    _SpellingRule(r"<equals,about>|(?<![a-z])ap+rox[a-z]*\.?", "="),
    _SpellingRule(r"(?<![0-9.,/])([0-9]++) <out_of> ([0-9]++)(?![.,/][0-9])", r"\1/\2"),
    _SpellingRule(r"(?<=[0-9)%]) <divided> (?=[0-9(])", " / "),
    _SpellingRule(r"(?<=[0-9)%]) <times> (?=[0-9(])", "*"),
    _SpellingRule(r"(?<=[0-9)%]) <plus> (?=[0-9(])", "+"),
    _SpellingRule(r"(?:^|(?<=[0-9)%=] ))<minus> (?=[0-9(])", "-"),
    _SpellingRule("<root>", "sqrt"),
    _SpellingRule(rf"{_SIDE_START}(?:<names>[ ,] ?)++(?=[-0-9(.,]|frac|sqrt)", ""),
]
_SHARE = rf"(?:[-0-9.,/*^()%{LETTERS}]|(?<=[0-9])e(?=-?[0-9])|(?<=[*/]) | (?=[*/%]))++"  # one side of some odds
_RATIO = r"([0-9]++(?:[.,][0-9]++)?):([0-9]++(?:[.,][0-9]++)?)"
_ODDS = [
    _SpellingRule(rf"\({_RATIO}\)", r"(\1/\2)"),
    _SpellingRule(rf"{_SIDE_START}{_RATIO}(?= ?\*)", r"(\1/\2)", other=_AS_TYPED),  # prior odds times a factor
    _SpellingRule(r"(?<=[0-9)]),? <in_favour>(?=\.?$)", ""),
    _SpellingRule(
        rf"(?:{_SIDE_START}|(?<=[^\W\d]:)|(?<=[^\W\d]: ))({_SHARE}) ?(?:[:∶]|<odds_against>) ?({_SHARE}){_SIDE_END}",
        lambda found: f"({found[1]})/({found[2].rstrip('.')})",
    ),
]
_PUNCTUATION = [
    _SpellingRule(r"=\s?(?::|,(?![0-9]))", "="),
    _SpellingRule(r"(?<=[^0-9\s])\s?:(?=\s?(?:[-0-9.,(=]|frac|sqrt))", _colon),
    _SpellingRule(rf"(?<=[0-9)%{_BAR}])\s?(?:\.++|[,;]){_SIDE_END}", ""),
    _SpellingRule(r"(?<=[0-9]) ?\(%\)", "%"),
    _SpellingRule(r"^- (?=[0-9])", _AS_TYPED, other=""),  # the dash of a list
]
_UNIT = r"(?:[°€£¥%]|<units,squared>)(?:\^\(?[23]\)?|[23](?![0-9]))?"
_UNIT_END = r"(?=\.?\s?(?:=|$|\([^()]*\)$))\.?"
_UNITS = [
    _SpellingRule(r"[€£¥] ?(?=[0-9])", ""),
    # The data may be in thousands, or not.
    _SpellingRule(rf"(?<=[0-9]) ?<thousand>(?=(?: ?{_UNIT})?{_UNIT_END})", "", other="*10^3"),
    _SpellingRule(rf"(?<=[0-9]) ?<million>{_UNIT_END}", "", other="*10^6"),
    _SpellingRule(rf"(?<=[0-9){_BAR}]) ?(?!%\.?\s?(?:=|$)){_UNIT}(?:[ /]?{_UNIT}){{0,3}}{_UNIT_END}", _without_units),
    _SpellingRule(rf"(?<=[0-9){_BAR}]) ?%", "", other=_AS_TYPED),
]
_DIGITS = [
    _SpellingRule(rf"{_SIDE_START}0(?: [.,] ?|[.,] )[0-9]{{2,}}+{_END}", _joined),  # a phone's space after a comma
    _SpellingRule(r"(?<=[.,])[0-9]{3}(?: [0-9]{3}(?![0-9]))*+(?: [0-9]{1,2})?(?![0-9]|[.,][0-9]| ?[/^%])", _joined),
    _SpellingRule(r"(?<=[.,])[0-9]{5}(?: [0-9]{5})++(?![0-9]|[.,][0-9]| ?[/^])", _joined),
    _SpellingRule(r"(?<![0-9.,])(?<![0-9] )[1-9][0-9]{0,2}(?: [0-9]{3})++(?![0-9]| ?/)", _joined),
    _SpellingRule(r"(?<![0-9.,/])(0)·([0-9]++)(?![.,/^])", r"\1.\2", other=_AS_TYPED),
    _SpellingRule(r"(?<![0-9.,/^·])([0-9]++)·([0-9]++)(?![.,/^·])", _AS_TYPED, other=r"\1.\2"),
    _SpellingRule("·", "*"),
    _SpellingRule("([0-9]\u0307[0-9]++\u0307)", _bars),  # dots mark the two ends of a period
    _SpellingRule("(?<=[0-9])[\u0302\u0304\u0307\u0311]", _BAR),
    _SpellingRule(rf"{_START}{_WHOLE}[.,]([0-9]{{0,20}})((?:[0-9]{_BAR}){{1,20}}+)(?![0-9])", _repeating),
    _SpellingRule(rf"{_START}{_WHOLE}[.,]()\({_WHOLE}\)", _repeating),
    _SpellingRule(
        r"(?<![0-9.,/^])(?<![/^] )([0-9]{1,20}) ([0-9]{1,2})/([0-9]{1,20})(?![0-9]|[.,][0-9]| ?[/^])", _mixed
    ),
]
_EXPONENT = rf"(?:\(\s?([-+]?)\s?([0-9]{{1,3}})\s?\)|([-+]?)\s?([0-9]{{1,3}}){_END})"
_NEGATIVE_EXPONENT = rf"\s?(?:\(\s?-\s?([0-9]{{1,3}})\s?\)|-\s?([0-9]{{1,3}}){_END})"
_POWERS_OF_TEN = [
    _SpellingRule(r"(?<=[0-9])\s(?:\.\s)?(?=10\s?\^)", "*"),
    _SpellingRule(r"(?<=[0-9])\.(?=10\^\(?-)|(,[0-9]++)\.(?=10\^)", r"\1*"),  # but 9.10^2 is a square
    _SpellingRule(rf"{_MANTISSA}\s?\*\s?10\s?e\^?{_NEGATIVE_EXPONENT}", _AS_TYPED, other=r"\1e-\2\3"),
    _SpellingRule(rf"(?<=[0-9])e\s?{_EXPONENT}", r"e\1\2\3\4"),
    _SpellingRule(rf"(?<=[0-9])\s?\*?\s?(?<![0-9])e\s?{_EXPONENT}", r"e\1\2\3\4", other=r"*e^(\1\2\3\4)"),
    # A pasted exponent loses its height.
    _SpellingRule(rf"(?<=[0-9])\s?\*\s?10{_NEGATIVE_EXPONENT}", r"*10^(-\1\2)", other=_AS_TYPED),
    _SpellingRule(rf"{_SIDE_START}10-([0-9]{{1,2}}){_SIDE_END}", _AS_TYPED, other=r"10^(-\1)"),
    _SpellingRule(rf"{_MANTISSA}\s?\*\s?10\s?\(?([1-9])\)?{_SIDE_END}", _AS_TYPED, other=r"\1e\2"),
    # Copied from a calculator's display or keys.
    _SpellingRule(rf"{_MANTISSA}\s?-(0[1-9]){_SIDE_END}", r"\1e-\2", other=_AS_TYPED),
    _SpellingRule(rf"{_MANTISSA}\s?exp\s?-\s?([0-9]{{1,3}}){_END}", r"\1e-\2", other=r"\1*exp(-\2)"),
    _SpellingRule(rf"{_MANTISSA}\s?(?:\^|\*?\s?e\^|exp){_NEGATIVE_EXPONENT}{_SIDE_END}", _AS_TYPED, other=r"\1e-\2\3"),
]


def _brackets(*, measured: bool) -> list[_SpellingRule]:
    """0.1(6) may repeat and 79 frac(1)(9) may be mixed, or either may be a product."""
    period = rf"{_SIDE_START}{_WHOLE}[.,]{_WHOLE}\({_WHOLE}\)(?=\s?(?:%|=|$))"
    mixed = rf"{_SIDE_START}{_WHOLE}\s?frac\({_WHOLE}\)\({_WHOLE}\){_SIDE_END}"
    if measured:
        return [_SpellingRule(period, _AS_TYPED, other=_repeating), _SpellingRule(mixed, _mixed, other=_AS_TYPED)]
    return [_SpellingRule(period, _repeating, other=_AS_TYPED), _SpellingRule(mixed, _AS_TYPED, other=_mixed)]


_FRACTION = rf"{_NUMBER}/[0-9]++"
_FIGURE = rf"{_NUMBER}(?:/[0-9]++| ?%)?"
_TERMS = r"[0-9.,+* ]++"
_ARITHMETIC = [
    _SpellingRule(rf"{_SIDE_START}{_WHOLE}\s?\({_WHOLE}/{_WHOLE}\){_SIDE_END}", _AS_TYPED, other=_mixed),
    _SpellingRule(r"log_?\(?(10|2)\)?(?=\(| [0-9])", lambda found: "logten" if found[1] == "10" else "logtwo"),
    _SpellingRule(r"(?<=\))\s?\.\s?(?=\(|frac)|(?<=[0-9)]) \. (?=[0-9(])|(?<=[0-9])\.(?=\()", "*"),
    _SpellingRule(r"(?:(?<=/)([0-9]++)|(\)))\.(?=[0-9]++/)", r"\1\2*", other=_AS_TYPED),  # 2/9.4/9
    _SpellingRule(rf"(?<!/)({_FRACTION})\s?/\s?({_FRACTION})(?![.,/^])", r"(\1)/(\2)", other=_AS_TYPED),
    _SpellingRule(rf"{_SIDE_START}({_FRACTION})\s?%{_SIDE_END}", r"(\1)%", other=_AS_TYPED),
    # 2+1/9+3, where the fraction's bar did the work of brackets.
    _SpellingRule(rf"{_SIDE_START}(?=[^=+]*+\+)({_TERMS})/({_TERMS}){_SIDE_END}", _AS_TYPED, other=r"(\1)/(\2)"),
    _SpellingRule(rf"{_SIDE_START}({_FIGURE}) [-/] ({_FIGURE})$", _AS_TYPED, other=r"\1=\2"),  # 2/9 - 22%
    _SpellingRule(r"(?<=[0-9%])\s\(([^()]*)\)$", r"=\1", other=_AS_TYPED),  # 9/14 (0.64)
]
