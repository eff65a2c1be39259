"""Random figures that suit a hand calculation. Floats only propose them: what is stored is exact."""

from collections.abc import Mapping, Sequence
from math import floor, log10
from random import Random
from typing import NamedTuple, SupportsFloat

from sympy import Rational

_FEW = 30  # more draws than this would come out too near their weights to differ


class SamplingGoal(NamedTuple):
    """What one attempt is steered towards. The constraints judge the result, whatever was aimed at."""

    winner: int  # the position of a class
    zeros: Mapping[str, Sequence[tuple[int, str]]]  # by feature: a class, and the original's value that it is to lack
    spread: float  # the factor by which stated figures may move; it grows while attempts fail
    help: float  # the factor by which the winner's prior is raised; it grows likewise


class RoundRandom(Random):
    def factor(self, spread: float) -> float:
        return float(spread ** self.uniform(-1, 1))

    def shares(self, total: int, weights: Sequence[float], least: int = 0) -> list[int]:
        """Whole numbers that add up to `total`, each at least `least`, roughly in proportion to the weights."""
        spare = total - least * len(weights)
        if spare <= _FEW:
            drawn = self.choices(range(len(weights)), weights, k=spare)
            return [least + drawn.count(at) for at in range(len(weights))]
        noisy = [weight * self.factor(1.8) for weight in weights]
        found = [least + int(spare * weight / sum(noisy)) for weight in noisy]
        found[found.index(max(found))] += total - sum(found)
        return found

    def blend(self, counts: Sequence[SupportsFloat]) -> list[float]:
        """Weights halfway between the original counts and even ones, so that the story survives."""
        sizes = [float(count) for count in counts]
        return [size / (sum(sizes) or 1) + 1 / len(sizes) for size in sizes]

    def probability(self, near: Rational, spread: float) -> Rational:
        if near in (0, 1):
            near = Rational(1, 10) if near == 0 else Rational(9, 10)
        odds = near / (1 - near) * Rational(round(1000 * self.factor(spread)), 1000)
        small = min(odds, 1 / odds)
        rounded = max(round_figure(small / (1 + small)), Rational(0))
        return rounded if odds < 1 else 1 - rounded

    def distribution(self, near: Sequence[Rational], spread: float) -> list[Rational]:
        """Round probabilities that add up to exactly 1: the largest takes what the others leave."""
        moved = [(share or Rational(1, 20)) * Rational(round(1000 * self.factor(spread)), 1000) for share in near]
        found = [round_figure(share / sum(moved)) for share in moved]
        largest = found.index(max(found))
        found[largest] += 1 - sum(found)
        return found


def round_figure(value: Rational) -> Rational:
    """To two significant digits from 0.1 up, and below that to one digit or a half."""
    step = unit(value) / 10 if value >= Rational(1, 10) else unit(value) / 2
    return round(value / step) * step


def unit(value: Rational) -> Rational:
    """The power of ten of the leading digit."""
    return Rational(10) ** floor(log10(abs(value.p)) - log10(value.q) + 1e-12)


def resolution(values: Sequence[Rational], sd: Rational) -> Rational:
    """The step of some measurements, but no finer than is worth writing beside their spread."""
    step = max(unit(sd), Rational(1)) if all(value.q == 1 for value in values) and sd >= 100 else Rational(1)
    while step > unit(sd) / 10 and any((value / step).q != 1 for value in values):
        step /= 10
    return step
