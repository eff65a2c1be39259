"""Σx and Σx² to the last digit, in machine integers, though a square may have 34 digits."""

import numpy as np
from sympy import Rational

from nbexplain.tables.numbers import Numbers

_LIMB_BITS = 21  # three limbs hold an int64
_AT_ONCE = 16_384  # rows, so that the work stays in the processor's cache
_SAFE_ROWS = 2**19  # whose products of limbs add up to less than 2^63


def power_sums(numbers: Numbers, slots: np.ndarray, size: int) -> tuple[list[Rational], list[Rational]]:
    """The sum and the sum of squares in each slot, of numbers whose digits are int64."""
    span = 1 if numbers.shifts is None else int(numbers.shifts.max()) + 1
    keys = slots if numbers.shifts is None else slots.astype(np.int64) * span + numbers.shifts
    sums, squares = [0] * size, [0] * size
    for start in range(0, len(keys), _SAFE_ROWS):
        rows = slice(start, start + _SAFE_ROWS)
        of_limbs, of_products = _limb_sums(numbers.digits[rows], keys[rows], size * span)
        for power, totals, found in [(1, sums, of_limbs), (2, squares, of_products)]:
            for limb, key in np.argwhere(found).tolist():
                slot, shift = divmod(key, span)
                totals[slot] += int(found[limb, key]) * 10 ** (power * shift) << limb * _LIMB_BITS
    denominator = numbers.denominator
    return [Rational(total, denominator) for total in sums], [Rational(total, denominator**2) for total in squares]


def _limb_sums(digits: np.ndarray, keys: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray]:
    """Limbs × keys, for the numbers and for their squares: long multiplication, with the carrying left for later."""
    bits = max(int(digits.max()), -int(digits.min()), 1).bit_length()
    count = -(-bits // _LIMB_BITS)
    sums, squares = np.zeros((count, size), np.int64), np.zeros((2 * count - 1, size), np.int64)
    for start in range(0, len(keys), _AT_ONCE):
        block, own = digits[start : start + _AT_ONCE], keys[start : start + _AT_ONCE]
        limbs = [(block >> at * _LIMB_BITS) & (2**_LIMB_BITS - 1) for at in range(count - 1)]
        limbs.append(block >> (count - 1) * _LIMB_BITS)  # with the sign
        for at, limb in enumerate(limbs):
            np.add.at(sums[at], own, limb)
            np.add.at(squares[2 * at], own, limb * limb)
            for lower in range(at):
                np.add.at(squares[at + lower], own, 2 * limb * limbs[lower])
    return sums, squares
