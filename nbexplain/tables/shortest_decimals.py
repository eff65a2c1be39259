"""The shortest decimal that gives a float back, as `repr` finds it, for a whole array at once.

A float stands for every number within half its spacing, and its decimal is the roundest of them. The float nearest
0.1, scaled to 17 digits, is 10000000000000000.55 with a radius of 0.69. The roundest whole number in that range
is 10000000000000000, which gives 0.1. The few floats for which this is too close to call are left to `repr`.
"""

from fractions import Fraction
from functools import cache

import numpy as np

_VALUES_IN_CACHE = 16_384  # the work on this many stays in the processor's cache
_MOST_DIGITS = {2: 5, 4: 9, 8: 17}  # that a shortest decimal can have, by the bytes of the float
_MOST_PLACES = 280  # of either sign; further out, the products below leave a float's range
_MARGIN = 1e-6  # of the last digit; the scaling is off by less than a quarter of this
_EXPONENT_BITS = 0x7FF << 52  # of a float64


def shortest_decimals(array: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Finite floats as digits / 10^places. The digits may end in zeros."""
    digits, places = np.empty((2, len(array)), np.int64)
    is_sure = np.empty(len(array), bool)
    with np.errstate(all="ignore"):
        for start in range(0, len(array), _VALUES_IN_CACHE):
            block = slice(start, start + _VALUES_IN_CACHE)
            digits[block], places[block], is_sure[block] = _decimals_by_scaling(array[block])
    if not is_sure.all():
        distinct, codes = np.unique(array[~is_sure], return_inverse=True)
        texts = map(repr, distinct.tolist()) if array.itemsize == 8 else distinct.astype(str).tolist()
        digits[~is_sure], places[~is_sure] = np.array([_digits_and_places(text) for text in texts])[codes].T
    return digits, places


def _decimals_by_scaling(array: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The digits and places of each float, and whether they are sure to be right."""
    float_type, most_digits = np.finfo(array.dtype), _MOST_DIGITS[array.itemsize]
    x = array.astype(np.float64, copy=False)
    size = abs(x)

    # Scale each float, and half its spacing, so that it has `most_digits` digits before the point.
    places = (most_digits - 1 - np.floor(np.log10(size))).clip(-_MOST_PLACES, _MOST_PLACES).astype(np.int64)
    powers, power_errors = _powers_of_ten()
    power = powers[places + _MOST_PLACES]
    scaled = x * power
    power_of_two = (size.view(np.int64) & _EXPONENT_BITS).view(np.float64)
    radius = power_of_two * power * (float(float_type.eps) / 2)
    # The spacing is uneven at a power of two, and wider among subnormals.
    is_sure = (size != power_of_two) & (size > float_type.smallest_normal)
    is_sure &= (abs(scaled) > 10.0 ** (most_digits - 1)) & (abs(scaled) < 10.0**most_digits)

    # Split off the last few digits, the only ones in doubt. They fit in a float with room for a fraction.
    doubtful_digits = most_digits - float_type.precision
    whole = scaled.astype(np.int64)
    head = whole // 10**doubtful_digits * 10**doubtful_digits
    if array.itemsize < 8:
        tail = scaled - head
    else:  # the scaling itself rounded, so add back what it lost
        tail = (whole - head) + (_rounding_error(x, power, scaled) + x * power_errors[places + _MOST_PLACES])

    # Round the tail to the greatest power of ten that has a multiple within the radius.
    step = np.ones(len(x))
    for zeros in range(1, doubtful_digits + 1):
        spare = radius - abs(np.rint(tail * 0.1**zeros) * 10**zeros - tail)
        is_sure &= abs(spare) > _MARGIN
        np.maximum(step, (spare > 0) * 10.0**zeros, out=step)
    rounded_tail = np.rint(tail / step) * step
    is_sure &= step / 2 - abs(rounded_tail - tail) > _MARGIN  # not halfway between two multiples
    is_zero = x == 0
    return head + rounded_tail.astype(np.int64), places * ~is_zero, is_sure | is_zero


def _rounding_error(a: np.ndarray, b: np.ndarray, product: np.ndarray) -> np.ndarray:
    """The exact a·b less its rounded `product`, by Dekker's method."""
    (a_high, a_low), (b_high, b_low) = _halves(a), _halves(b)
    return a_high * b_high - product + a_high * b_low + a_low * b_high + a_low * b_low


def _halves(x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Two floats of 26 bits that add up to x. A product of such floats is exact."""
    spread = x * (2.0**27 + 1)
    high = spread - (spread - x)
    return high, x - high


@cache
def _powers_of_ten() -> tuple[np.ndarray, np.ndarray]:
    """The float nearest each power of ten, and how far it falls short of the exact power."""
    exact = [Fraction(10) ** places for places in range(-_MOST_PLACES, _MOST_PLACES + 1)]
    return np.array(exact, float), np.array([power - Fraction(float(power)) for power in exact], float)


def _digits_and_places(text: str) -> tuple[int, int]:
    mantissa, _, exponent = text.partition("e")
    whole, _, decimals = mantissa.partition(".")
    return int(whole + decimals), len(decimals) - int(exponent or 0)
