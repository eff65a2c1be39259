"""Arrays of floats stand for the decimals that Python and numpy print, and their sums are exact."""

from fractions import Fraction

import numpy as np
import pytest

from nbexplain.tables import power_sums
from nbexplain.tables.numbers import Numbers, array_numbers, as_float64

TYPES = [np.float16, np.float32, np.float64]


def awkward(kind, size=3000):
    random, limits = np.random.default_rng(0), np.finfo(kind)
    with np.errstate(all="ignore"):
        edges = [2.0 ** np.arange(-1074, 1024), [float(f"1e{n}") for n in range(-323, 309)], [0, limits.max]]
        edges = np.concatenate(edges).astype(kind)
        halves = (2 * random.integers(0, 2 ** random.integers(1, 53, size)) + 1) / 2.0 ** random.integers(1, 30, size)
        families = [
            edges,
            np.nextafter(edges, kind(0)),
            np.nextafter(edges, kind(np.inf)),
            halves,
            np.frombuffer(random.bytes(size * limits.bits // 8), kind),  # any exponent
            random.integers(1, 2 ** random.integers(1, limits.nmant + 1, size)) * float(limits.smallest_subnormal),
            random.normal(0, 1, size),
            random.normal(50, 10, size).astype(np.float32),
            random.normal(50, 10, size).round(3),
            random.uniform(0, 2.0 ** (limits.nmant + 8), size),  # whole numbers, whose bounds are short decimals too
        ]
        values = np.concatenate([family.astype(kind) for family in families])
    values = values[np.isfinite(values)]
    return values * random.choice([-1, 1], len(values)).astype(kind)


def printed(array):
    return [Fraction(repr(float(x)) if array.dtype == np.float64 else str(x)) for x in array]


@pytest.mark.parametrize("kind", TYPES)
def test_a_float_is_its_printed_decimal(kind):
    array = awkward(kind)
    numbers = array_numbers(array, "X")
    assert [Fraction(units, numbers.denominator) for units in numbers.units.tolist()] == printed(array)


@pytest.mark.parametrize("kind", [np.float16, np.float32])
def test_a_narrow_float_widens_to_its_printed_decimal(kind):
    array = np.append(awkward(kind), np.array([np.nan, np.inf, -np.inf], kind))
    np.testing.assert_array_equal(as_float64(array), [float(str(x)) for x in array])


@pytest.mark.parametrize("kind", TYPES)
def test_sums_and_squares_are_exact(kind):
    array = awkward(kind, 300)
    slots, values = np.arange(len(array)) % 3, printed(array)
    sums, squares = power_sums.power_sums(array_numbers(array, "X"), slots, 4)
    assert sums == [*(sum(values[slot::3]) for slot in range(3)), 0]
    assert squares == [*(sum(x * x for x in values[slot::3]) for slot in range(3)), 0]


@pytest.mark.parametrize("value", [2**63 - 1, -(2**63), -(2**42), 2**21 - 1, 0])
def test_no_sum_overflows(value):
    rows = 2**20 + 1
    numbers = Numbers(np.full(rows, value), 1, np.ones(rows, bool))
    assert power_sums.power_sums(numbers, np.zeros(rows, int), 1) == ([rows * value], [rows * value**2])


@pytest.mark.parametrize("kind", TYPES)
@pytest.mark.parametrize("places", [0, 1, 3, 6, 8])
def test_a_column_of_short_decimals_is_as_printed(kind, places):
    for digits in (2, 3, 4, 6, 7, 15, 16):
        with np.errstate(over="ignore"):
            array = (np.random.default_rng(0).integers(0, 10**digits, 250) / 10**places).astype(kind)
        array = array[np.isfinite(array)]
        numbers = array_numbers(array, "X")
        assert [Fraction(units, numbers.denominator) for units in numbers.units.tolist()] == printed(array)
