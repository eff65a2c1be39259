"""The shortest decimal that gives a float back, as `repr` finds it, for a whole array at once.

Each float is scaled to as many digits as its type can need, with bits to spare. Its decimal is then the roundest
whole number within half a spacing of that. What is too close to call, or too odd, is left to `repr`.
"""

from fractions import Fraction
from functools import cache

import numpy as np

_AT_ONCE = 16_384  # values, so that the work stays in the processor's cache
_MOST_DIGITS = {2: 5, 4: 9, 8: 17}  # by the size of the float
_MOST_PLACES = 280  # of either sign; further out, the products below leave a float's range
_MARGIN = 1e-6  # of the last digit; the scaling is off by less than a quarter of this
_EXPONENT_BITS = 0x7FF << 52


def shortest_decimals(array: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Finite floats as digits / 10^places. The digits may end in zeros."""
    digits, places = np.empty((2, len(array)), np.int64)
    sure = np.empty(len(array), bool)
    with np.errstate(all="ignore"):
        for start in range(0, len(array), _AT_ONCE):
            block = slice(start, start + _AT_ONCE)
            digits[block], places[block], sure[block] = _by_scaling(array[block])
    if not sure.all():
        distinct, again = np.unique(array[~sure], return_inverse=True)
        texts = map(repr, distinct.tolist()) if array.itemsize == 8 else distinct.astype(str).tolist()
        digits[~sure], places[~sure] = np.array([_read(text) for text in texts])[again].T
    return digits, places


def _by_scaling(array: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The digits, the places, and where they are sure."""
    kind, most = np.finfo(array.dtype), _MOST_DIGITS[array.itemsize]
    x = array.astype(np.float64, copy=False)
    size = abs(x)
    places = (most - 1 - np.floor(np.log10(size))).clip(-_MOST_PLACES, _MOST_PLACES).astype(np.int64)
    powers, rests = _powers_of_ten()
    power = powers[places + _MOST_PLACES]
    scaled = x * power
    power_of_two = (size.view(np.int64) & _EXPONENT_BITS).view(np.float64)
    reach = power_of_two * power * (float(kind.eps) / 2)
    # The spacing is uneven at a power of two, and wider among subnormals.
    sure = (size != power_of_two) & (size > kind.smallest_normal)
    sure &= (abs(scaled) > 10.0 ** (most - 1)) & (abs(scaled) < 10.0**most)

    # The leading digits are certain, and the rest is small enough for one float.
    whole, coarsest = scaled.astype(np.int64), 10 ** (most - kind.precision)
    head = whole // coarsest * coarsest
    if array.itemsize < 8:
        tail = scaled - head
    else:
        tail = (whole - head) + (_lost(x, power, scaled) + x * rests[places + _MOST_PLACES])
    step = np.ones(len(x))  # the greatest power of ten that has a multiple within reach
    for dropped in range(1, most - kind.precision + 1):
        spare = reach - abs(np.rint(tail * 0.1**dropped) * 10**dropped - tail)
        sure &= abs(spare) > _MARGIN
        np.maximum(step, (spare > 0) * 10.0**dropped, out=step)
    ending = np.rint(tail / step) * step
    sure &= step / 2 - abs(ending - tail) > _MARGIN  # not halfway between two
    zero = x == 0
    return head + ending.astype(np.int64), places * ~zero, sure | zero


def _lost(a: np.ndarray, b: np.ndarray, product: np.ndarray) -> np.ndarray:
    """Exactly what rounding took from a·b, by Dekker's method."""
    (a_high, a_low), (b_high, b_low) = _halves(a), _halves(b)
    return a_high * b_high - product + a_high * b_low + a_low * b_high + a_low * b_low


def _halves(x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Two floats of 26 bits that add up to x, so that their products are exact."""
    spread = x * (2.0**27 + 1)
    high = spread - (spread - x)
    return high, x - high


@cache
def _powers_of_ten() -> tuple[np.ndarray, np.ndarray]:
    """The nearest floats, and what those lack."""
    exact = [Fraction(10) ** places for places in range(-_MOST_PLACES, _MOST_PLACES + 1)]
    return np.array(exact, float), np.array([power - Fraction(float(power)) for power in exact], float)


def _read(text: str) -> tuple[int, int]:
    digits, _, exponent = text.partition("e")
    whole, _, decimals = digits.partition(".")
    return int(whole + decimals), len(decimals) - int(exponent or 0)
