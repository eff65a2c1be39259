"""New cells for one column, class by class, in the likeness of the original ones."""

from collections import Counter
from typing import NamedTuple

from sympy import Rational

from nbexplain.exams.favoured_classes import leads
from nbexplain.exams.round_random import RoundRandom, resolution

_LONGEST_DOCUMENT = 200
_TRIES = 20


class ColumnConstraints(NamedTuple):
    """For a column of categories. Classes and values go by their positions."""

    asked: list[int]  # the values that are queried, the first part's first
    zeros: set[tuple[int, int]]  # a class, and a value that it is to lack
    favoured_classes: list[tuple[int, int]]  # a class, and a value that is to favour it
    winner: int | None  # the class that the first queried value had better favour


def draw_counts(
    weights: list[list[float]], sizes: list[int], constraints: ColumnConstraints, rng: RoundRandom
) -> list[list[int]]:
    """By class, and then by value. Each class has every queried value that it is not to lack, if it has the rows."""
    counts = []
    for label, (own, size) in enumerate(zip(weights, sizes, strict=True)):
        allowed = [0 if (label, value) in constraints.zeros else weight for value, weight in enumerate(own)]
        needed = [value for value in constraints.asked if allowed[value]][:size]
        drawn = rng.shares(size - len(needed), allowed if any(allowed) else own)
        for value in needed:
            drawn[value] += 1
        counts.append(drawn)
    return counts


def flaws(
    counts: list[list[int]], sizes: list[int], values: int, constraints: ColumnConstraints
) -> tuple[int, int, int]:
    """How many there are of each sort, the gravest first. It saves solving the commonest bad tables."""
    columns = list(zip(*counts, strict=True))
    shares = [[count / (size or 1) for count, size in zip(column, sizes, strict=True)] for column in columns]
    grave = sum(not leads(shares[value], label) for label, value in constraints.favoured_classes)
    if not constraints.asked:
        return grave, 0, 0
    grave += values - sum(map(any, columns))
    grave += sum(shares[value].count(1) for value in constraints.asked)
    hiding = 0  # equal shares, one that smoothing keeps, or one that reads both ways
    for value in constraints.asked:
        others = [share for share in shares[value] if share]
        hiding += len(set(others)) < len(others) or sum(columns[value]) in sizes
        hiding += sum(
            not shows_smoothing(count, size, values) for count, size in zip(columns[value], sizes, strict=True)
        )
    return grave, hiding, constraints.winner is not None and not leads(shares[constraints.asked[0]], constraints.winner)


def shows_smoothing(count: int, total: int, values: int) -> bool:
    """Whether Laplace's estimate is clearly not the plain share, to three digits."""
    share = count / (total or 1)
    return abs((count + 1) / (total + values) - share) > (0.003 if share >= 0.1 else 0.0003)


def draw_measurements(own: list[Rational], column: list[Rational], rows: int, rng: RoundRandom) -> list[Rational]:
    """Within the range of the whole column, and with a mean that has no more decimals than they do."""
    if not (rows and column):
        return []
    step = resolution(column, spread_of(column))
    mean, sd = float(sum(own) / len(own) / step), float(max(spread_of(own), spread_of(column) / 4) / step)
    low, high = int(min(column) / step), int(max(column) / step)
    for _ in range(_TRIES):
        drawn = [min(max(round(rng.gauss(mean, max(sd, 1))), low), high) for _ in range(rows)]
        for _ in range(sum(drawn) % rows):
            drawn[rng.choice([row for row in range(rows) if drawn[row] > low])] -= 1
        if len(set(drawn)) > 1:  # or it would have no density
            break
    return [units * step for units in drawn]


def spread_of(values: list[Rational]) -> Rational:
    """About a standard deviation, and never 0."""
    return (max(values) - min(values)) / 3 or Rational(1)


def draw_documents(
    weights: list[dict[str, float]], lengths: list[list[float]], classes: list[int], rng: RoundRandom
) -> list[list[str]]:
    """Each as long as one of its class was. Every word of the vocabulary is kept, so that M stays."""
    words, documents = list(weights[0]), []
    for label in classes:
        length = min(max(round(rng.choice(lengths[label] or [1])), 1), _LONGEST_DOCUMENT)
        documents.append(rng.choices(words, list(weights[label].values()), k=length))
    used = Counter(word for document in documents for word in document)
    for word in (word for word in words if not used[word]):
        document = rng.choice(documents)
        at = rng.randrange(len(document))
        if used[document[at]] > 1:
            used[document.pop(at)] -= 1
        document.insert(at, word)
        used[word] = 1
    return documents
