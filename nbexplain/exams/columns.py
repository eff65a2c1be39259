"""New cells for one column, class by class, in the likeness of the original ones."""

from collections import Counter
from fractions import Fraction

import numpy as np
from sympy import Rational

from nbexplain.exams.dice import Dice, resolution

_LONGEST_DOCUMENT = 200
_TRIES = 20


def draw_categories(
    counts: np.ndarray, sizes: list[int], asked: int | None, winner: int, zero: int | None, dice: Dice
) -> list[list[int]]:
    """For each class, the value of each of its rows. `zero` is a class that must have no row with the `asked` one."""
    present = [any(column) for column in counts.T.tolist()]
    if not any(present):
        return []
    values = range(len(present))
    weights = [
        [weight * seen for weight, seen in zip(dice.blend(own), present, strict=True)] for own in counts.tolist()
    ]
    if asked is None or not present[asked] or sum(present) == 1:
        return [dice.choices(values, own, k=size) for own, size in zip(weights, sizes, strict=True)]

    def matches(label: int) -> int:
        """Neither none of the rows nor all of them, since a factor of 0 or 1 is no work."""
        draws = (
            dice.choices(values, weights[label], k=sizes[label]).count(asked) for _ in range(1 + (label == winner))
        )
        return 0 if label == zero else min(max(*draws, 1), max(sizes[label] - 1, 1), sizes[label])

    for _ in range(_TRIES):
        matching = [matches(label) for label in range(len(sizes))]
        if _is_promising(matching, sizes, len(values)):
            break
    drawn = []
    for own, size, count in zip(weights, sizes, matching, strict=True):
        others = [0 if value == asked else weight for value, weight in enumerate(own)]
        drawn.append([asked] * count + dice.choices(values, others, k=size - count))
        dice.shuffle(drawn[-1])
    return drawn


def _is_promising(matching: list[int], sizes: list[int], values: int) -> bool:
    """Saves solving the commonest bad tables: equal shares, one that smoothing keeps, or one that reads both ways."""
    shares = [Fraction(count, size or 1) for count, size in zip(matching, sizes, strict=True)]
    return len({*shares, Fraction(1, values)}) > len(shares) and sum(matching) not in sizes


def draw_measurements(own: list[Rational], column: list[Rational], rows: int, dice: Dice) -> list[Rational]:
    """Within the range of the whole column, and with a mean that has no more decimals than they do."""
    if not (rows and column):
        return []
    step = resolution(column, spread_of(column))
    mean, sd = float(sum(own) / len(own) / step), float(max(spread_of(own), spread_of(column) / 4) / step)
    low, high = int(min(column) / step), int(max(column) / step)
    drawn = [min(max(round(dice.gauss(mean, sd)), low), high) for _ in range(rows)]
    for row in sorted(range(rows), key=lambda row: -drawn[row])[: sum(drawn) % rows]:
        drawn[row] -= 1
    return [units * step for units in drawn]


def spread_of(values: list[Rational]) -> Rational:
    """About a standard deviation, and never 0."""
    return (max(values) - min(values)) / 3 or Rational(1)


def draw_documents(counts: np.ndarray, lengths: list[list[float]], classes: list[int], dice: Dice) -> list[list[int]]:
    """Each as long as one of its class was. Every word of the vocabulary is kept, so that M stays."""
    words, documents = range(counts.shape[1]), []
    for label in classes:
        length = min(max(round(dice.choice(lengths[label] or [1])), 1), _LONGEST_DOCUMENT)
        documents.append(dice.choices(words, dice.blend(counts[label].tolist()), k=length))
    used = Counter(word for document in documents for word in document)
    for word in (word for word in words if not used[word]):
        document = dice.choice(documents)
        at = dice.randrange(len(document))
        if used[document[at]] > 1:
            used[document.pop(at)] -= 1
        document.insert(at, word)
        used[word] = 1
    return documents
