"""Keeping low the number of answers that any two variants share, so that a neighbour's figures are of no use."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations
from random import Random

import numpy as np

from nbexplain.exams.answers import RoundedAnswer

MOST_SHARED = Fraction(1, 3)  # of their figures, between any two of a few variants
FEW_VARIANTS = 10
_PATIENCE = 300  # attempts in a row before the limit is raised, for few variants; it falls as their number grows
_FEWEST_REFUSALS = 6  # before the limit is raised
_SHUFFLES = 100  # ways of putting the problems together into papers, of which the best is kept


class Overlap:
    """The answers of the variants taken so far. The limit is raised when no more variants can be found within it."""

    def __init__(self, variants: int, limit: int) -> None:
        self.limit = limit
        self.refusals: list[int] = []  # how many answers each candidate shared, since the last variant or new limit
        self._patience = _PATIENCE * FEW_VARIANTS // max(variants, FEW_VARIANTS)
        self._codes: dict[RoundedAnswer, int] = {}
        self._taken = np.zeros((0, 0), int)  # a row of codes for each variant

    def excess(self, answers: list[RoundedAnswer]) -> list[int]:
        """The positions of the answers shared with the most similar variant, or none if they are within the limit."""
        if not self._taken.size:
            return []
        equal = self._taken == [self._codes.get(answer, -1) for answer in answers]
        shared: list[int] = np.flatnonzero(equal[equal.sum(axis=1).argmax()]).tolist()
        if len(shared) <= self.limit:
            return []
        self.refusals.append(len(shared))
        return shared

    def seems_unreachable(self, attempts: int) -> bool:
        """Whether enough attempts in a row have failed to give up on the limit."""
        return len(self.refusals) >= _FEWEST_REFUSALS and attempts >= self._patience

    def raise_limit(self) -> None:
        """Raise the limit to the least overlap that was refused."""
        self.limit = min(self.refusals)
        self.refusals = []

    def take(self, answers: list[RoundedAnswer]) -> None:
        codes = [self._codes.setdefault(answer, len(self._codes)) for answer in answers]
        self._taken = np.vstack([self._taken, codes]) if self._taken.size else np.array([codes])
        self.refusals = []


def most_shared(variants: Sequence[Sequence[RoundedAnswer]]) -> int:
    """How many answers the two most similar variants have in common."""
    pairs = combinations(variants, 2)
    return max((sum(a == b for a, b in zip(first, second, strict=True)) for first, second in pairs), default=0)


def paper_orders(problems: list[list[list[RoundedAnswer]]], random: Random) -> list[list[int]]:
    """A random order for each problem's variants, given their answers.

    Of several tries, the one is kept in which the two most similar papers share the fewest answers.
    """
    count = len(problems[0])
    tries = _SHUFFLES if len(problems) > 1 and count <= FEW_VARIANTS else 1
    shuffles = [[random.sample(range(count), count) for _ in problems] for _ in range(tries)]
    if tries == 1:
        return shuffles[0]
    return min(shuffles, key=lambda orders: most_shared(paper_answers(problems, orders)))


def paper_answers(problems: list[list[list[RoundedAnswer]]], orders: list[list[int]]) -> list[list[RoundedAnswer]]:
    """All the answers of each paper."""
    return [
        [answer for variants, position in zip(problems, positions, strict=True) for answer in variants[position]]
        for positions in zip(*orders, strict=True)
    ]
