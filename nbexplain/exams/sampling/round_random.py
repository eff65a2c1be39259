"""Random figures that suit a hand calculation. Floats only propose them: what is stored is exact."""

from collections.abc import Mapping, Sequence
from math import floor, log10
from random import Random
from typing import NamedTuple, SupportsFloat

from sympy import Rational

_FEW = 30  # more draws than this would come out too near their weights to differ
_NOISE = 1.8  # the factor by which a weight may move in their place
_INSTEAD_OF_ZERO = Rational(1, 20)  # a share of 0 cannot be moved by a factor


class SamplingGoal(NamedTuple):
    """What one attempt is steered towards. The constraints judge the result, whatever was aimed at."""

    winner: int  # the position of a class
    zeros: Mapping[str, Sequence[tuple[int, str]]]  # by feature: a class, and the original's value that it is to lack
    spread: float  # the factor by which stated figures may move; it grows while attempts fail
    boost: float  # the factor by which the winner's prior is raised; it grows likewise


class RoundRandom(Random):
    """A source of random counts and round probabilities."""

    def factor(self, spread: float) -> float:
        """A number from 1/spread to spread, as likely to shrink a figure as to enlarge it."""
        return float(spread ** self.uniform(-1, 1))

    def rational_factor(self, spread: float, denominator: int) -> Rational:
        return Rational(round(denominator * self.factor(spread)), denominator)

    def shares(self, total: int, weights: Sequence[float], least: int = 0) -> list[int]:
        """Whole numbers that add up to `total`, each at least `least`, roughly in proportion to the weights."""
        spare = total - least * len(weights)
        if spare <= _FEW:
            drawn = self.choices(range(len(weights)), weights, k=spare)
            return [least + drawn.count(index) for index in range(len(weights))]
        noisy = [weight * self.factor(_NOISE) for weight in weights]
        shares = [least + int(spare * weight / sum(noisy)) for weight in noisy]
        shares[shares.index(max(shares))] += total - sum(shares)
        return shares

    def probability(self, near: Rational, spread: float) -> Rational:
        """A round probability whose odds are within a factor `spread` of those of `near`."""
        if near in (0, 1):
            near = Rational(1, 10) if near == 0 else Rational(9, 10)
        odds = near / (1 - near) * self.rational_factor(spread, 1000)
        small = min(odds, 1 / odds)
        rounded = round_figure(small / (1 + small))
        return rounded if odds < 1 else 1 - rounded

    def distribution(self, near: Sequence[Rational], spread: float) -> list[Rational]:
        """Round probabilities that add up to exactly 1: the largest takes what the others leave."""
        moved = [(share or _INSTEAD_OF_ZERO) * self.rational_factor(spread, 1000) for share in near]
        shares = [round_figure(share / sum(moved)) for share in moved]
        largest = shares.index(max(shares))
        shares[largest] += 1 - sum(shares)
        return shares


def blend(counts: Sequence[SupportsFloat]) -> list[float]:
    """Weights halfway between the original counts and even ones, so that a variant resembles its original."""
    sizes = [float(count) for count in counts]
    return [size / (sum(sizes) or 1) + 1 / len(sizes) for size in sizes]


def round_figure(value: Rational) -> Rational:
    """A value rounded to two significant digits from 0.1 up, and below that to one digit or a half."""
    step = leading_unit(value) / 10 if value >= Rational(1, 10) else leading_unit(value) / 2
    return round(value / step) * step


def leading_unit(value: Rational) -> Rational:
    """The power of ten of the leading digit."""
    return Rational(10) ** floor(log10(abs(value.p)) - log10(value.q) + 1e-12)


def resolution(values: Sequence[Rational], sd: Rational) -> Rational:
    """The step of some measurements, but no finer than is worth writing beside their spread."""
    step = max(leading_unit(sd), Rational(1)) if all(value.q == 1 for value in values) and sd >= 100 else Rational(1)
    while step > leading_unit(sd) / 10 and any((value / step).q != 1 for value in values):
        step /= 10
    return step
