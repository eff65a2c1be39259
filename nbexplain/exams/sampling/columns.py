"""New cells for one column, class by class, that resemble the original ones."""

from collections import Counter
from typing import NamedTuple

from sympy import Rational

from nbexplain.exams.favoured_classes import leads
from nbexplain.exams.sampling.round_random import RoundRandom, resolution

_LONGEST_DOCUMENT = 200  # words
_TRIES = 20  # at measurements that are not all equal


class ColumnConstraints(NamedTuple):
    """What a column of categories should be like. Classes and values are given by their positions."""

    asked: list[int]  # the values that are queried, the first part's first
    zeros: set[tuple[int, int]]  # a class, and a value that it is to lack
    favoured_classes: list[tuple[int, int]]  # a class, and a value that is to favour it
    winner: int | None  # the class that the first queried value had better favour


class Flaws(NamedTuple):
    """What is wrong with a column's counts, the gravest first, so that the least is the best."""

    broken_constraints: int
    hidden_mistakes: int
    misses_winner: bool


def draw_counts(
    weights: list[list[float]], sizes: list[int], constraints: ColumnConstraints, rng: RoundRandom
) -> list[list[int]]:
    """Each class's count of each value. A class has every queried value that it is not to lack, if it has the rows."""
    counts = []
    for position, (class_weights, size) in enumerate(zip(weights, sizes, strict=True)):
        allowed = [
            0 if (position, value) in constraints.zeros else weight for value, weight in enumerate(class_weights)
        ]
        needed = [value for value in constraints.asked if allowed[value]][:size]
        drawn = rng.shares(size - len(needed), allowed if any(allowed) else class_weights)
        for value in needed:
            drawn[value] += 1
        counts.append(drawn)
    return counts


def flaws(counts: list[list[int]], sizes: list[int], constraints: ColumnConstraints) -> Flaws:
    """A quick judgement of a column, which saves solving the commonest bad tables."""
    by_value = list(zip(*counts, strict=True))
    shares = [[count / (size or 1) for count, size in zip(column, sizes, strict=True)] for column in by_value]
    broken = sum(not leads(shares[value], position) for position, value in constraints.favoured_classes)
    if not constraints.asked:
        return Flaws(broken, 0, misses_winner=False)
    broken += sum(not any(column) for column in by_value)
    hidden = 0
    for value in constraints.asked:
        broken += shares[value].count(1)
        positive = [share for share in shares[value] if share]
        has_equal_shares = len(set(positive)) < len(positive)
        is_same_reversed = sum(by_value[value]) in sizes  # P(class | value) is P(value | class)
        hidden += has_equal_shares or is_same_reversed
        for count, size in zip(by_value[value], sizes, strict=True):
            hidden += not shows_smoothing(count, size, len(by_value))
    winner = constraints.winner
    return Flaws(broken, hidden, winner is not None and not leads(shares[constraints.asked[0]], winner))


def shows_smoothing(count: int, total: int, values: int) -> bool:
    """Whether Laplace's estimate is clearly not the plain share, to three digits."""
    share = count / (total or 1)
    three_units = 0.003 if share >= 0.1 else 0.0003  # of the third significant digit
    return abs((count + 1) / (total + values) - share) > three_units


def draw_measurements(old: list[Rational], column: list[Rational], rows: int, rng: RoundRandom) -> list[Rational]:
    """Numbers like a class's `old` ones, within the column's range, whose mean has no more decimals than they do."""
    if not (rows and column):
        return []
    step = resolution(column, spread_of(column))
    mean, sd = float(sum(old) / len(old) / step), float(max(spread_of(old), spread_of(column) / 4) / step)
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
    """A document for each row, as long as one of its class was. Every word is kept, so that M stays."""
    words, documents = list(weights[0]), []
    for position in classes:
        length = min(max(round(rng.choice(lengths[position] or [1])), 1), _LONGEST_DOCUMENT)
        documents.append(rng.choices(words, list(weights[position].values()), k=length))
    used = Counter(word for document in documents for word in document)
    for word in (word for word in words if not used[word]):
        document = rng.choice(documents)
        index = rng.randrange(len(document))
        if used[document[index]] > 1:
            used[document.pop(index)] -= 1
        document.insert(index, word)
        used[word] = 1
    return documents
