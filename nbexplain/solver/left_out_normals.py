"""In floats, the log-density of each row under the normal that the other rows give.

Arrays are classes × rows. `taken` is what leaving each row out takes from each class. A density comes with the size
of its terms, and is NaN where floats cannot be trusted with it.
"""

import numpy as np
from sympy import Rational

from nbexplain.problem.conventions import Conventions
from nbexplain.problem.counts import Comoments, Moments

# Subtracting may lose at most these factors. Each term is then good to about 1e-8 of its size.
_MOST_OFFSET, _MOST_SHRINKING, _MOST_CONDITION = 1e5, 1e2, 1e3
_NEAR_A_HALF = 1e-7  # of a figure that is to be rounded, as a share of its scale


def log_densities(
    moments: Moments, x: np.ndarray, taken: np.ndarray, conventions: Conventions, epsilon: np.ndarray | int
) -> tuple[np.ndarray, np.ndarray]:
    n, distance, scatter = moments_without(moments, x, taken)
    variance = scatter / _divisor(n, conventions)
    variance = np.where(np.isfinite(variance) & (variance > 1e-290), variance + epsilon, np.nan)
    variance = np.maximum(variance, float(conventions.variance_floor or 0))
    if (places := conventions.round_parameters) is not None:
        deviation = np.sqrt(variance)
        scale = deviation + 1e-5 * (abs(x) + abs(distance))
        distance = x - _rounded(x - distance, places, scale)
        variance = _rounded(deviation, places, scale) ** 2
    return _logs(np.log(2 * np.pi * variance) / 2, distance**2 / (2 * variance))


def joint_log_densities(
    moments: Comoments, x: np.ndarray, taken: np.ndarray, conventions: Conventions
) -> tuple[np.ndarray, np.ndarray]:
    """`x` is rows × columns. A row changes the scatter matrix by rank one, so the matrix is inverted only once."""
    spread, far = np.full(taken.shape, np.nan), np.full(taken.shape, np.nan)
    is_plain = conventions.round_parameters is None and not (
        conventions.variance_smoothing or conventions.variance_floor
    )
    for position in np.flatnonzero(moments.totals > 0) if is_plain else ():
        n = Rational(moments.totals[position])
        sums = np.array([Rational(own) for own in moments.sums[position].tolist()])
        mean, scatter = (sums / n).astype(float), (moments.products[position] - np.outer(sums, sums) / n).astype(float)
        roots = np.sqrt(scatter.diagonal())
        correlation = scatter / np.outer(roots, roots)
        is_near = (abs(mean) < _MOST_OFFSET * roots / np.sqrt(float(n))).all()
        if not (is_near and np.isfinite(correlation).all() and np.linalg.cond(correlation) < _MOST_CONDITION):
            continue
        gaps = (x - mean) / roots
        reach = (gaps @ np.linalg.inv(correlation) * gaps).sum(axis=1)
        own = taken[position].astype(float)
        stretch = float(n) / (float(n) - own)
        kept = 1 - own * stretch * reach  # of the determinant
        kept = np.where(kept * _MOST_SHRINKING > 1, kept, np.nan)
        divisor = _divisor(float(n) - own, conventions)
        log_scatter = np.linalg.slogdet(correlation).logabsdet + 2 * np.log(roots).sum() + np.log(kept)
        spread[position] = (log_scatter + len(roots) * np.log(2 * np.pi / divisor)) / 2
        far[position] = stretch**2 * divisor * reach / (2 * kept)
    return _logs(spread, far)


def moments_without(moments: Moments, x: np.ndarray, taken: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """n, x − μ and Σ(x − μ)² once each row is left out."""
    exact = [[Rational(value) for value in own.tolist()] for own in (moments.totals, moments.sums, moments.squares)]
    parts = [(n, s / n, q - s * s / n) if n else (0, np.nan, np.nan) for n, s, q in zip(*exact, strict=True)]
    n, mean, scatter = np.array(parts, float).T[:, :, None]
    left = n - taken.astype(float)
    distance = (x - mean) * n / left
    less = scatter - taken.astype(float) * (x - mean) * distance
    is_sound = (less * _MOST_SHRINKING > scatter) & (abs(mean) < _MOST_OFFSET * np.sqrt(scatter / n))
    return left, distance, np.where(is_sound, less, np.nan)


def _divisor(n: np.ndarray, conventions: Conventions) -> np.ndarray:
    return n - 1 if conventions.variance == "sample" else n


def _rounded(figures: np.ndarray, places: int, scale: np.ndarray) -> np.ndarray:
    units = figures * 10.0**places
    is_clear = abs(units % 1 - 0.5) > _NEAR_A_HALF * scale * 10.0**places
    return np.where(is_clear, np.round(units) / 10.0**places, np.nan)


def _logs(spread: np.ndarray, far: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return np.where(np.isfinite(spread + far), -spread - far, np.nan), 1 + abs(spread) + far
