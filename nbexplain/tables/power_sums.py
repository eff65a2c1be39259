"""Exact sums and sums of squares of a million numbers, in numpy.

A square may have 34 digits, which overflows an int64, and Python's integers are slow. So each number is cut into
limbs of 21 bits, like the digits of long multiplication. Limbs and their products are small enough to add up in numpy,
and only those few totals are shifted back together as Python integers.
"""

import numpy as np
from sympy import Rational

from nbexplain.tables.numbers import Numbers

_LIMB_BITS = 21  # three limbs hold an int64
_ROWS_WITHOUT_OVERFLOW = 2**19  # their products of limbs add up to less than 2^63
_ROWS_IN_CACHE = 16_384  # the work on this many stays in the processor's cache


def power_sums(numbers: Numbers, groups: np.ndarray, group_count: int) -> tuple[list[Rational], list[Rational]]:
    """Σx and Σx² for each group. `groups` gives each row's group, and the digits of the numbers must be int64."""
    # Rows with different powers of ten cannot be added as they are, so each group has a bin for each power.
    shift_count = 1 if numbers.shifts is None else int(numbers.shifts.max()) + 1
    bins = groups if numbers.shifts is None else groups.astype(np.int64) * shift_count + numbers.shifts
    sums, squares = [0] * group_count, [0] * group_count
    for start in range(0, len(bins), _ROWS_WITHOUT_OVERFLOW):
        rows = slice(start, start + _ROWS_WITHOUT_OVERFLOW)
        limb_sums, limb_squares = _limb_totals(numbers.digits[rows], bins[rows], group_count * shift_count)
        for power, totals, limb_totals in [(1, sums, limb_sums), (2, squares, limb_squares)]:
            for place, bin_number in np.argwhere(limb_totals).tolist():
                group, shift = divmod(bin_number, shift_count)
                totals[group] += (int(limb_totals[place, bin_number]) << place * _LIMB_BITS) * 10 ** (power * shift)
    denominator = numbers.denominator
    return [Rational(total, denominator) for total in sums], [Rational(total, denominator**2) for total in squares]


def _limb_totals(digits: np.ndarray, bins: np.ndarray, bin_count: int) -> tuple[np.ndarray, np.ndarray]:
    """The totals of the numbers and of their squares, by the limb's place and the bin, with no carrying."""
    bits = max(int(digits.max()), -int(digits.min()), 1).bit_length()
    top = (bits - 1) // _LIMB_BITS  # the place of the highest limb
    sums, squares = np.zeros((top + 1, bin_count), np.int64), np.zeros((2 * top + 1, bin_count), np.int64)
    for start in range(0, len(bins), _ROWS_IN_CACHE):
        block, block_bins = digits[start : start + _ROWS_IN_CACHE], bins[start : start + _ROWS_IN_CACHE]
        limbs = [(block >> place * _LIMB_BITS) & (2**_LIMB_BITS - 1) for place in range(top)]
        limbs.append(block >> top * _LIMB_BITS)  # the highest keeps the sign
        for place, limb in enumerate(limbs):
            np.add.at(sums[place], block_bins, limb)
            np.add.at(squares[2 * place], block_bins, limb * limb)
            for lower in range(place):
                np.add.at(squares[place + lower], block_bins, 2 * limb * limbs[lower])
    return sums, squares
