"""A variant's query. Where steps are named after the words or values observed, those stay, and their repeats vary."""

from typing import Any

from sympy import Rational

from nbexplain.exact.decimals import as_text
from nbexplain.exams.dice import Dice
from nbexplain.problem.problem import Asked
from nbexplain.solver.factor import Factor


def as_stated(asked: Asked) -> Any:
    return {word: as_text(times) for word, times in asked.items()} if isinstance(asked, dict) else asked


def repeats_varied(asked: Asked, factor: Factor, dice: Dice) -> Any:
    present = [seen for seen in factor.observations if seen.times]
    if factor.kind == "gaussian" or not present or any(seen.times.q != 1 for seen in present):
        return as_stated(asked)
    length = sum(int(seen.times) for seen in present)
    length += dice.randint(0, 1) if len(present) == 1 or factor.kind == "bernoulli" else 0
    times = dict(zip((seen.value for seen in present), dice.shares(length, [1] * len(present), least=1), strict=True))
    if isinstance(asked, dict):
        return times
    words = [word for word, count in times.items() for _ in range(count)]
    dice.shuffle(words)
    return " ".join(words) if isinstance(asked, str) else words


def point_between(means: list[Rational], sds: list[Rational], winner: int, step: Rational, dice: Dice) -> Rational:
    """Near one class and not far from the rest, so that no density vanishes."""
    centre = (means[winner] + dice.choice(means)) / 2
    return round((centre + sds[winner] * Rational(dice.randint(-100, 100), 100)) / step) * step
