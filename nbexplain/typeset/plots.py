"""Curves against one axis, with marks and shading. Floats place the ink, as in every picture."""

from collections.abc import Sequence
from math import ceil, floor, isfinite
from typing import NamedTuple

import numpy as np

from nbexplain.typeset.document import Lettering, Line, Picture, Shape, Text, Tint
from nbexplain.typeset.pictures import STROKES, WIDTH, BarValue, legend, lettering_width, round_step, shortened, ticks

_POINTS = 90
_HEIGHT, _LEFT, _RIGHT = 84.0, 26.0, 12.0


class Curve(NamedTuple):
    name: str
    points: list[tuple[float, float]]  # from left to right
    tint: Tint = None
    shaded: Sequence[tuple[float, float]] = ()  # the stretches under which it is


def spaced(low: float, high: float, near: Sequence[float] = ()) -> list[float]:
    """Where to work a curve out: evenly, and at the places that matter."""
    if not (isfinite(high - low) and high - low > 1e-9 * max(abs(low), abs(high), 1e-140)):
        return []
    return sorted({*np.linspace(low, high, _POINTS).tolist(), *(x for x in near if low < x < high)})


def plot(
    curves: Sequence[Curve],
    marks: Sequence[BarValue],
    axis: str,
    decimal_sign: str,
    caption: Text,
    told: str,
    *,
    top: float | None = None,
    has_scale: bool = True,
) -> Picture | None:
    """None if floats cannot draw it."""
    if any(len(curve.points) < 2 for curve in curves):
        return None
    xs, ys = zip(*(point for curve in curves for point in curve.points), strict=True)
    low, high, least, most = min(xs), max(xs), min(0, *ys), top or max(0, *ys)
    if not 1e-150 < most - least < 1e150:
        return None
    ceiling = 16 + 11 * ceil(len(curves) / 2)
    base = ceiling + _HEIGHT

    def across(x: float) -> float:
        return _LEFT + (x - low) / (high - low) * (WIDTH - _LEFT - _RIGHT)

    def down(y: float) -> float:
        return base - (y - least) / (most - least) * _HEIGHT

    drawn = [[(across(x), down(y)) for x, y in curve.points] for curve in curves]
    shapes: list[Shape] = []
    for curve, points in zip(curves, drawn, strict=True):
        for start, end in curve.shaded:
            if start < high and low < end:
                shapes.append(_area(points, across(max(start, low)), across(min(end, high)), base, curve.tint))
    shapes += (
        Line(tuple(points), stroke, own.tint) for points, stroke, own in zip(drawn, STROKES, curves, strict=False)
    )
    shapes += legend([(curve.name, curve.tint) for curve in curves], _LEFT)
    shapes += [Line(((_LEFT, base), (WIDTH - _RIGHT, base))), *ticks(low, high, across, base, decimal_sign)]
    shapes.append(Lettering((_LEFT + WIDTH - _RIGHT) / 2, base + 19, shortened(axis, 200), "middle"))
    if has_scale:
        shapes.append(Line(((_LEFT, ceiling), (_LEFT, base))))
        step = round_step((most - least) / 2.5)
        for y in (tick * step for tick in range(ceil(least / step), floor(most / step) + 1)):
            text = f"{y:.4g}".replace(".", decimal_sign).replace("-", "−")
            shapes += [Line(((_LEFT - 3, down(y)), (_LEFT, down(y)))), Lettering(_LEFT - 4, down(y), text, "end")]
    taken = 0.0  # how far the marks' lettering has come
    for mark in marks:
        x, half = across(mark.size), lettering_width(mark.text) / 2
        shapes.append(Line(((x, ceiling - 2), (x, base)), "guide"))
        if (middle := max(x, taken + half + 3)) + half <= WIDTH:
            shapes.append(Lettering(middle, ceiling - 7, mark.text, "middle"))
            taken = middle + half
    return Picture(WIDTH, base + 25, tuple(shapes), caption, told)


def _area(points: list[tuple[float, float]], start: float, end: float, base: float, tint: Tint) -> Line:
    """Under a curve, between two places."""
    xs, ys = np.array(points).T
    first, last = ((x, float(np.interp(x, xs, ys))) for x in (start, end))
    between = (point for point in points if start < point[0] < end)
    return Line(((start, base), first, *between, last, (end, base)), "guide", tint, is_area=True)
