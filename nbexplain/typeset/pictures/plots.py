"""Curves against one axis, with marks and shading. As in charts.py, lengths are in points and y grows downwards."""

from collections.abc import Iterator, Sequence
from math import ceil, exp, floor, isfinite
from typing import NamedTuple

import numpy as np

from nbexplain.typeset.document import Lettering, Line, Picture, Shape, Text, Tint
from nbexplain.typeset.pictures.charts import STROKES, WIDTH, ChartValue, lettering_width, round_step, shortened

_POINTS_PER_CURVE = 90
_PLOT_HEIGHT, _PLOT_LEFT, _PLOT_RIGHT = 84.0, 26.0, 12.0  # the last two are margins
_BELL_HEIGHT, _BELL_MARGIN = 76, 18.0
_BELL_REACH = 3.2  # standard deviations on either side of a mean
_BELL_Z_SCORES = [step / 8 for step in range(-26, 27)]
_LEGEND_COLUMN, _LEGEND_ROW = 135, 11  # the legend has two columns
_WIDEST_LABEL = 200
# Floats cannot draw a range that is outside these sizes, or is this narrow beside its own ends.
_SMALLEST_RANGE, _LARGEST_RANGE, _NARROWEST_SHARE = 1e-150, 1e150, 1e-9


class Curve(NamedTuple):
    """A named function, as points from left to right."""

    name: str
    points: list[tuple[float, float]]
    tint: Tint = None
    shaded: Sequence[tuple[float, float]] = ()  # the ranges of x over which the area under it is shaded


class _Axis(NamedTuple):
    """A horizontal axis, which shows the values from `low` to `high`."""

    low: float
    high: float
    left: float
    right_margin: float
    y: float

    def x(self, value: float) -> float:
        return self.left + (value - self.low) / (self.high - self.low) * (WIDTH - self.left - self.right_margin)

    def line(self) -> Line:
        return Line(((self.left, self.y), (WIDTH - self.right_margin, self.y)))

    def ticks(self, decimal_sign: str) -> Iterator[Shape]:
        for value in _tick_values(self.low, self.high, about=5):
            x = self.x(value)
            yield Line(((x, self.y), (x, self.y + 3)))
            yield Lettering(x, self.y + 9, _with_signs(f"{value:.10g}", decimal_sign), "middle")

    def guide(self, value: float, top: float) -> Line:
        return Line(((self.x(value), top - 2), (self.x(value), self.y)), "guide")


def sample_points(low: float, high: float, near: Sequence[float] = ()) -> list[float]:
    """The values of x at which to work a curve out: evenly spaced ones, and those of `near`. Empty if floats cannot."""
    if not (isfinite(high - low) and high - low > _NARROWEST_SHARE * max(abs(low), abs(high), 1e-140)):
        return []
    return sorted({*np.linspace(low, high, _POINTS_PER_CURVE).tolist(), *(x for x in near if low < x < high)})


def plot(
    curves: Sequence[Curve],
    marks: Sequence[ChartValue],
    axis_name: str,
    decimal_sign: str,
    caption: Text,
    description: str,
    *,
    top: float | None = None,
    has_scale: bool = True,
) -> Picture | None:
    """The curves, with a vertical line at each mark. `top` fixes the greatest y. None if floats cannot draw them."""
    if any(len(curve.points) < 2 for curve in curves):
        return None
    xs, ys = zip(*(point for curve in curves for point in curve.points), strict=True)
    least, most = min(0, *ys), top or max(0, *ys)
    if not _SMALLEST_RANGE < most - least < _LARGEST_RANGE:
        return None
    ceiling = 16 + _legend_height(len(curves))
    axis = _Axis(min(xs), max(xs), _PLOT_LEFT, _PLOT_RIGHT, ceiling + _PLOT_HEIGHT)

    def y_of(value: float) -> float:
        return axis.y - (value - least) / (most - least) * _PLOT_HEIGHT

    shapes: list[Shape] = []
    lines = []
    for curve, stroke in zip(curves, STROKES, strict=False):
        lines.append(Line(tuple((axis.x(x), y_of(y)) for x, y in curve.points), stroke, curve.tint))
        shapes += (
            _area(lines[-1], axis, low, high) for low, high in curve.shaded if low < axis.high and axis.low < high
        )
    shapes += lines
    shapes += _legend([(curve.name, curve.tint) for curve in curves], axis.left)
    shapes += [axis.line(), *axis.ticks(decimal_sign)]
    middle = (_PLOT_LEFT + WIDTH - _PLOT_RIGHT) / 2
    shapes.append(Lettering(middle, axis.y + 19, shortened(axis_name, _WIDEST_LABEL), "middle"))
    if has_scale:
        shapes.append(Line(((axis.left, ceiling), (axis.left, axis.y))))
        for value in _tick_values(least, most, about=2.5):
            y, text = y_of(value), _with_signs(f"{value:.4g}", decimal_sign)
            shapes += [Line(((axis.left - 3, y), (axis.left, y))), Lettering(axis.left - 4, y, text, "end")]
    shapes += _labelled_marks(marks, axis, ceiling)
    return Picture(WIDTH, axis.y + 25, tuple(shapes), caption, description)


def bell_curves(
    normals: Sequence[tuple[str, float, float, Tint]],
    marks: Sequence[ChartValue],
    decimal_sign: str,
    caption: Text,
    description: str,
) -> Picture | None:
    """The density of each (class, mean, sd, tint), and a line at each mark. None if floats cannot draw them."""
    low = min([mean - _BELL_REACH * sd for _, mean, sd, _ in normals] + [mark.size for mark in marks])
    high = max([mean + _BELL_REACH * sd for _, mean, sd, _ in normals] + [mark.size for mark in marks])
    least_sd = min(sd for _, _, sd, _ in normals)
    if not (least_sd > _SMALLEST_RANGE and _NARROWEST_SHARE * max(abs(low), abs(high)) < high - low < _LARGEST_RANGE):
        return None
    padding = (high - low) * 0.03
    ceiling = 14 + _legend_height(len(normals))
    axis = _Axis(low - padding, high + padding, _BELL_MARGIN, _BELL_MARGIN, ceiling + _BELL_HEIGHT + 2.0)

    shapes: list[Shape] = [axis.line()]
    for (_, mean, sd, tint), stroke in zip(normals, STROKES, strict=False):
        peak = _BELL_HEIGHT * least_sd / sd
        points = tuple((axis.x(mean + z * sd), axis.y - peak * exp(-z * z / 2)) for z in _BELL_Z_SCORES)
        shapes.append(Line(points, stroke, tint))
    shapes += _legend([(name, tint) for name, _, _, tint in normals], axis.left)
    shapes += (axis.guide(mark.size, ceiling) for mark in marks)
    if len(marks) == 1:
        half_width = min(lettering_width(marks[0].text), _WIDEST_LABEL) / 2
        x = min(max(axis.x(marks[0].size), half_width), WIDTH - half_width)
        shapes.append(Lettering(x, ceiling - 7, shortened(marks[0].text, _WIDEST_LABEL), "middle"))
    shapes += axis.ticks(decimal_sign)
    return Picture(WIDTH, axis.y + 15, tuple(shapes), caption, description)


def _labelled_marks(marks: Sequence[ChartValue], axis: _Axis, ceiling: float) -> Iterator[Shape]:
    """A line at each mark. Its label moves right to clear the one before, and is left out if it then has no room."""
    labels_end = 0.0
    for mark in marks:
        yield axis.guide(mark.size, ceiling)
        half_width = lettering_width(mark.text) / 2
        middle = max(axis.x(mark.size), labels_end + half_width + 3)
        if middle + half_width <= WIDTH:
            yield Lettering(middle, ceiling - 7, mark.text, "middle")
            labels_end = middle + half_width


def _area(curve: Line, axis: _Axis, low: float, high: float) -> Line:
    """The outline of the area under a drawn curve, between two values."""
    start, end = axis.x(max(low, axis.low)), axis.x(min(high, axis.high))
    xs, ys = np.array(curve.points).T
    first, last = ((x, float(np.interp(x, xs, ys))) for x in (start, end))
    between = (point for point in curve.points if start < point[0] < end)
    return Line(((start, axis.y), first, *between, last, (end, axis.y)), "guide", curve.tint, is_area=True)


def _legend(curves: Sequence[tuple[str, Tint]], left: float) -> Iterator[Shape]:
    for position, (name, tint) in enumerate(curves):
        row, column = divmod(position, 2)
        x, y = left + column * _LEGEND_COLUMN, 5 + row * _LEGEND_ROW
        yield Line(((x, y), (x + 22, y)), STROKES[position], tint)
        yield Lettering(x + 26, y, shortened(name, _LEGEND_COLUMN - 31))


def _legend_height(curve_count: int) -> int:
    return _LEGEND_ROW * ceil(curve_count / 2)


def _tick_values(low: float, high: float, about: float) -> list[float]:
    """Round values between two ends, `about` so many."""
    step = round_step((high - low) / about)
    return [tick * step for tick in range(ceil(low / step), floor(high / step) + 1)]


def _with_signs(number: str, decimal_sign: str) -> str:
    return number.replace(".", decimal_sign).replace("-", "−")
