"""Running chains, as on a calculator: in 2/9·4/9 = 0.099·9/14 = 0.063, the first "=" means "which gives"."""

import re

from sympy import Rational

from nbexplain.answers.grammar import Parser
from nbexplain.base import limits
from nbexplain.exact.interval import Interval, enclose, power_of_ten

_NUMBER = r"(?<![0-9.,^])[0-9]++(?:[.,][0-9]++)?"
_FIGURES = [re.compile(rf"(?<!/){_NUMBER}/[0-9]++(?![.,^])"), re.compile(rf"{_NUMBER}(?:e-?[0-9]+)?")]
_ROUNDED = Interval.around(Rational(9, 10)).hull(Interval.around(Rational(11, 10)))
_MOST_SIDES = 20


def continued(sides: list[str]) -> list[list[str]]:
    """If a side goes on from the result before it: the chain with the whole working in one side, and its last leg."""
    if len(sides) > _MOST_SIDES:
        return []
    working, last_leg = sides[0], 0
    for position in range(1, len(sides)):
        if figure := _result_used(sides[position - 1], sides[position]):
            working = f"{figure.string[: figure.start()]}({working}){figure.string[figure.end() :]}"
            last_leg = position
    if not last_leg or len(working) > limits.ANSWER_CHARACTERS:
        return []
    return [[working, *sides[last_leg + 1 :]], sides[last_leg:]]


def _result_used(before: str, side: str) -> re.Match[str] | None:
    """Where the side holds the value of the one before, while the side itself comes to something else."""
    if not re.search(r"[-+*/^(]|sqrt|ln", side):
        return None
    result, whole = _value(before), _value(side)
    if result is None or whole is None or whole.times(_ROUNDED).meets(result):
        return None
    for figure in (found for figures in _FIGURES for found in figures.finditer(side)):
        if figure[0] != side and (value := _value(figure[0])):
            is_rounded = re.search("[.,]", figure[0])
            if (value.times(_ROUNDED) if is_rounded else value).meets(result):
                return figure
    return None


def _value(text: str) -> Interval | None:
    try:
        member = Parser(text, frozenset(), set()).member()
        points = {n: Interval.around(Rational(n.units)).times(power_of_ten(n.exponent)) for n in member.literals}
        return enclose(member.expr, changes=points)
    except (ValueError, ArithmeticError):
        return None
