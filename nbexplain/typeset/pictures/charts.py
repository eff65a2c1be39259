"""Bar charts, and what every picture shares. Floats place the ink; each figure written on it is exact or certified.

Lengths are in points, and y grows downwards.
"""

from collections.abc import Sequence
from dataclasses import replace
from math import ceil, floor, isinf, log10
from typing import Literal, NamedTuple, TypeAlias

from nbexplain.typeset.document import Bar, Lettering, Line, Picture, Shape, Text, Tint
from nbexplain.typeset.maths.nodes import text_width

Shade: TypeAlias = Literal["dark", "light"]
Stroke: TypeAlias = Literal["solid", "dashed", "dotted", "dashdotted", "long"]

WIDTH = 300.0
STROKES: tuple[Stroke, ...] = ("solid", "dashed", "dotted", "dashdotted", "long")  # one for each curve of a plot
MOST_CURVES = len(STROKES)
_LETTERING_EM = 8.6  # with room for a wide typeface
_MOST_CHARACTERS = 200  # of a label that might fit
_MOST_STRETCH = 2.4  # of a picture's height
_WIDEST_NAMES = 125.0  # at the left of a bar chart
_LEGEND_ENTRY = 80
_BAR_PITCH, _RATIO_PITCH = 10, 13  # from one bar to the next
_HEADROOM = 1.15  # of a scale, over its longest bar
_LARGEST_DOUBLING_SCALE = 1.3  # log₁₀ of the ratio up to which ticks double, instead of growing tenfold
_LARGEST_TICKED_SCALE = 1e4


class ChartValue(NamedTuple):
    """A value to draw, as a bar or as a mark on an axis, and the text to write by it."""

    size: float
    text: str
    tint: Tint = None


def bar_chart(groups: Sequence[tuple[str, Sequence[ChartValue]]], keys: Sequence[str], caption: Text) -> Picture:
    """Horizontal bars, with sizes from 0 to 1. Each group is a name and a bar for each of the one or two `keys`."""
    left = min(_WIDEST_NAMES, max(lettering_width(name) for name, _ in groups) + 8)
    full_length = WIDTH - left - max(lettering_width(bar.text) for _, bars in groups for bar in bars) - 6
    shapes: list[Shape] = []
    shades: list[Shade] = ["dark"]
    top = 2.0
    if len(keys) == 2:
        shades, top = ["light", "dark"], 16.0
        for position, key in enumerate(keys):
            x = left + _LEGEND_ENTRY * position
            shapes += [Bar(x, 2, 10, 7, shades[position]), Lettering(x + 14, 5.5, shortened(key, _LEGEND_ENTRY - 16))]
    y = top
    descriptions = []
    for name, bars in groups:
        shapes.append(Lettering(left - 5, y + _BAR_PITCH / 2 * len(bars), shortened(name, left - 6), "end"))
        for shade, bar in zip(shades, bars, strict=True):
            length = full_length * bar.size
            shapes += [Bar(left, y + 1, length, 8, shade, bar.tint), Lettering(left + length + 4, y + 5, bar.text)]
            y += _BAR_PITCH
        y += 2 * len(bars)
        values = (f"{key} {bar.text}".strip() for key, bar in zip(keys, bars, strict=True))
        descriptions.append(f"{name}: {', '.join(values)}")
    shapes.append(Line(((left, top - 1), (left, y - 1))))
    return Picture(WIDTH, y + 1, tuple(shapes), caption, "; ".join(descriptions))


def ratio_chart(sides: tuple[str, str], ratios: Sequence[tuple[str, ChartValue]], caption: Text) -> Picture:
    """Named bars from a middle line. A size is log₁₀ of a ratio in favour of the right side, and may be infinite."""
    middle, full_length = WIDTH / 2, WIDTH / 2 - 12
    finite_sizes = [abs(ratio.size) for _, ratio in ratios if not isinf(ratio.size)]
    scale = max([log10(2), *finite_sizes]) * _HEADROOM
    shapes: list[Shape] = [
        Lettering(middle - 6, 5, "← " + shortened(sides[0], full_length - 14), "end"),
        Lettering(middle + 6, 5, shortened(sides[1], full_length - 14) + " →"),
    ]
    y = 14.0
    descriptions = []
    for name, ratio in ratios:
        direction = 1 if ratio.size >= 0 else -1
        shade: Shade = "dark" if direction > 0 or ratio.tint is not None else "light"
        length = min(abs(ratio.size) / scale, 1) * full_length
        shapes.append(Bar(min(middle, middle + direction * length), y + 1, length, 9, shade, ratio.tint))
        if length == full_length:  # off the scale, so it ends in an arrow
            tip = middle + direction * (full_length + 2)
            shapes.append(Line(((tip, y), (tip + direction * 7, y + 5.5), (tip, y + 11)), "solid", ratio.tint))
        label = f"{shortened(name, middle - 14 - lettering_width(ratio.text))}: {ratio.text}"
        shapes.append(Lettering(middle - direction * 4, y + 5.5, label, "end" if direction > 0 else "start"))
        descriptions.append(f"{name}: {ratio.text}" + (f" → {sides[ratio.size > 0]}" if ratio.size else ""))
        y += _RATIO_PITCH
    shapes.append(Line(((middle, 0), (middle, y + 4))))
    shapes.append(Line(((middle - full_length, y + 1), (middle + full_length, y + 1))))
    for size, text in _ratio_ticks(scale):
        for x in {middle - size / scale * full_length, middle + size / scale * full_length}:
            shapes += [Line(((x, y + 1), (x, y + 4))), Lettering(x, y + 10, text, "middle")]
    return Picture(WIDTH, y + 16, tuple(shapes), caption, "; ".join(descriptions))


def _ratio_ticks(scale: float) -> list[tuple[float, str]]:
    """The log₁₀ and the text of each tick, from ×1 up to ×10^scale."""
    if scale < _LARGEST_DOUBLING_SCALE:
        return [(log10(ratio), f"×{ratio}") for ratio in (1, 2, 4, 8, 16) if log10(ratio) <= scale]
    powers = range(0, floor(scale) + 1, ceil(round_step(scale / 3))) if scale < _LARGEST_TICKED_SCALE else [0]
    return [(power, f"×{10**power}" if power < 4 else f"×1e{power}") for power in powers]


def round_step(wanted: float) -> float:
    """A distance between ticks that is 1, 2 or 5 times a power of ten, and not much less than `wanted`."""
    unit = 10.0 ** floor(log10(wanted))
    return next(unit * multiple for multiple in (1, 2, 5, 10) if unit * multiple >= wanted * 0.8)


def lettering_width(text: str) -> float:
    return text_width(text) * _LETTERING_EM


def shortened(text: str, room: float) -> str:
    """The text cut to fit. The cut is in the middle, since long labels often differ only at one end."""
    short, kept = text, min(len(text), _MOST_CHARACTERS)
    while lettering_width(short) > room and kept > 2:
        kept -= 1
        short = f"{text[: kept - kept // 2]}…{text[-(kept // 2) :]}"
    return short


def stretched(picture: Picture, width: float, height: float) -> Picture:
    """The picture grown towards a size. Its lettering moves, and does not grow."""
    across, down = max(width / picture.width, 1), min(max(height / picture.height, 1), _MOST_STRETCH)

    def stretch(shape: Shape) -> Shape:
        if isinstance(shape, Line):
            return replace(shape, points=tuple((x * across, y * down) for x, y in shape.points))
        if isinstance(shape, Bar):
            shape = replace(shape, width=shape.width * across, height=shape.height * down)
        return replace(shape, x=shape.x * across, y=shape.y * down)

    shapes = tuple(map(stretch, picture.shapes))
    return replace(picture, width=picture.width * across, height=picture.height * down, shapes=shapes)
