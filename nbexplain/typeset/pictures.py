"""Pictures as bars, lines and lettering. Floats place the ink; every figure written on them is exact or certified."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from math import ceil, exp, floor, log10
from typing import Literal, NamedTuple

from nbexplain.typeset.document import Bar, Lettering, Line, Picture, Shape, Text, Tint
from nbexplain.typeset.maths import text_width

WIDTH = 300.0
_TYPE = 8.6  # points to an em, with room for a wide typeface
STROKES: tuple[Literal["solid", "dashed", "dotted", "dashdotted", "long"], ...] = (
    "solid",
    "dashed",
    "dotted",
    "dashdotted",
    "long",
)
_MOST_STRETCH = 2.4
MOST_CURVES = len(STROKES)


class BarValue(NamedTuple):
    size: float
    text: str
    tint: Tint = None


def stretched(picture: Picture, width: float, height: float) -> Picture:
    """Grown towards a size, with its lettering as it was."""
    across, down = max(width / picture.width, 1), min(max(height / picture.height, 1), _MOST_STRETCH)

    def moved(shape: Shape) -> Shape:
        if isinstance(shape, Line):
            return replace(shape, points=tuple((x * across, y * down) for x, y in shape.points))
        shape = replace(shape, x=shape.x * across, y=shape.y * down)
        return (
            replace(shape, width=shape.width * across, height=shape.height * down) if isinstance(shape, Bar) else shape
        )

    shapes = tuple(map(moved, picture.shapes))
    return replace(picture, width=picture.width * across, height=picture.height * down, shapes=shapes)


def lettering_width(text: str) -> float:
    return text_width(text) * _TYPE


def shortened(text: str, room: float) -> str:
    """Cut in the middle, since long labels often differ only at one end."""
    short, kept = text, min(len(text), 200)
    while text_width(short) * _TYPE > room and kept > 2:
        kept -= 1
        short = f"{text[: kept - kept // 2]}…{text[-(kept // 2) :]}"
    return short


def bar_chart(groups: Sequence[tuple[str, Sequence[BarValue]]], keys: Sequence[str], caption: Text) -> Picture:
    """One or two horizontal bars for each name; sizes run from 0 to 1."""
    left = min(125.0, max(text_width(name) for name, _ in groups) * _TYPE + 8)
    length = WIDTH - left - max(text_width(bar.text) for _, bars in groups for bar in bars) * _TYPE - 6
    shades: list[Literal["dark", "light"]] = ["light", "dark"] if len(keys) == 2 else ["dark"]
    shapes: list[Shape] = []
    top = y = 16.0 if len(keys) == 2 else 2.0
    for at, name in enumerate(keys if len(keys) == 2 else ()):
        shapes += [Bar(left + 80 * at, 2, 10, 7, shades[at]), Lettering(left + 80 * at + 14, 5.5, shortened(name, 64))]
    for name, bars in groups:
        shapes.append(Lettering(left - 5, y + 5 * len(bars), shortened(name, left - 6), "end"))
        for shade, bar in zip(shades, bars, strict=True):
            shapes += [
                Bar(left, y + 1, length * bar.size, 8, shade, bar.tint),
                Lettering(left + length * bar.size + 4, y + 5, bar.text),
            ]
            y += 10
        y += 2 * len(bars)
    shapes.append(Line(((left, top - 1), (left, y - 1))))
    told = (
        f"{name}: " + ", ".join(f"{key} {bar.text}".strip() for key, bar in zip(keys, bars, strict=True))
        for name, bars in groups
    )
    return Picture(WIDTH, y + 1, tuple(shapes), caption, "; ".join(told))


def push_chart(sides: tuple[str, str], pushes: Sequence[tuple[str, BarValue]], caption: Text) -> Picture:
    """Bars from a middle line; a size is log₁₀ of a ratio in favour of the right side, and infinite off the scale."""
    middle, reach = WIDTH / 2, WIDTH / 2 - 12
    finite = [abs(push.size) for _, push in pushes if abs(push.size) != float("inf")]
    largest = max([log10(2), *finite]) * 1.15
    shapes: list[Shape] = [
        Lettering(middle - 6, 5, "← " + shortened(sides[0], reach - 14), "end"),
        Lettering(middle + 6, 5, shortened(sides[1], reach - 14) + " →"),
    ]
    y = 14.0
    for name, push in pushes:
        way = 1 if push.size >= 0 else -1
        shade: Literal["dark", "light"] = "dark" if way > 0 or push.tint is not None else "light"
        length = min(abs(push.size) / largest, 1) * reach
        shapes.append(Bar(min(middle, middle + way * length), y + 1, length, 9, shade, push.tint))
        if length == reach:
            tip = middle + way * (reach + 2)
            shapes.append(Line(((tip, y), (tip + way * 7, y + 5.5), (tip, y + 11)), "solid", push.tint))
        words = f"{shortened(name, middle - 14 - text_width(push.text) * _TYPE)}: {push.text}"
        shapes.append(Lettering(middle - way * 4, y + 5.5, words, "end" if way > 0 else "start"))
        y += 13
    shapes += [Line(((middle, 0), (middle, y + 4))), Line(((middle - reach, y + 1), (middle + reach, y + 1)))]
    for size, text in _ratio_ticks(largest):
        for x in {middle - size / largest * reach, middle + size / largest * reach}:
            shapes += [Line(((x, y + 1), (x, y + 4))), Lettering(x, y + 10, text, "middle")]
    told = (f"{name}: {push.text}" + (f" → {sides[push.size > 0]}" if push.size else "") for name, push in pushes)
    return Picture(WIDTH, y + 16, tuple(shapes), caption, "; ".join(told))


def _ratio_ticks(largest: float) -> list[tuple[float, str]]:
    if largest < 1.3:
        return [(log10(ratio), f"×{ratio}") for ratio in (1, 2, 4, 8, 16) if log10(ratio) <= largest]
    step = ceil(round_step(largest / 3)) if largest < 1e4 else 0
    powers = range(0, floor(largest) + 1, step) if step else [0]
    return [(power, f"×{10**power}" if power < 4 else f"×1e{power}") for power in powers]


def curves(
    normals: Sequence[tuple[str, float, float, Tint]],
    marks: Sequence[BarValue],
    decimal_sign: str,
    caption: Text,
    told: str,
) -> Picture | None:
    """The bell of each (class, mean, sd, tint), and a line at each queried value. None if floats cannot draw them."""
    low = min([mean - 3.2 * sd for _, mean, sd, _ in normals] + [mark.size for mark in marks])
    high = max([mean + 3.2 * sd for _, mean, sd, _ in normals] + [mark.size for mark in marks])
    narrowest = min(sd for _, _, sd, _ in normals)
    if not (narrowest > 1e-150 and high - low < 1e150 and high - low > 1e-9 * max(abs(low), abs(high))):
        return None
    low, high = low - (high - low) * 0.03, high + (high - low) * 0.03
    top = 14 + 11 * ceil(len(normals) / 2)
    base, margin = top + 78.0, 18.0

    def across(value: float) -> float:
        return margin + (value - low) / (high - low) * (WIDTH - 2 * margin)

    shapes: list[Shape] = [Line(((margin, base), (WIDTH - margin, base)))]
    for at, (_, mean, sd, tint) in enumerate(normals):
        zs = (step / 8 for step in range(-26, 27))
        points = tuple((across(mean + z * sd), base - 76 * narrowest / sd * exp(-z * z / 2)) for z in zs)
        shapes.append(Line(points, STROKES[at], tint))
    shapes += legend([(name, tint) for name, _, _, tint in normals], margin)
    for mark in marks:
        shapes.append(Line(((across(mark.size), top - 2), (across(mark.size), base)), "guide"))
    if len(marks) == 1:
        half = min(text_width(marks[0].text) * _TYPE, 200) / 2
        x = min(max(across(marks[0].size), half), WIDTH - half)
        shapes.append(Lettering(x, top - 7, shortened(marks[0].text, 200), "middle"))
    shapes += ticks(low, high, across, base, decimal_sign)
    return Picture(WIDTH, base + 15, tuple(shapes), caption, told)


def legend(curves: Sequence[tuple[str, Tint]], margin: float) -> Iterator[Shape]:
    for at, (name, tint) in enumerate(curves):
        x, y = margin + at % 2 * 135, 5 + at // 2 * 11
        yield from (Line(((x, y), (x + 22, y)), STROKES[at], tint), Lettering(x + 26, y, shortened(name, 104)))


def ticks(low: float, high: float, across: Callable[[float], float], base: float, decimal_sign: str) -> Iterator[Shape]:
    step = round_step((high - low) / 5)
    for tick in range(ceil(low / step), floor(high / step) + 1):
        x, text = across(tick * step), f"{tick * step:.10g}".replace(".", decimal_sign).replace("-", "−")
        yield from (Line(((x, base), (x, base + 3))), Lettering(x, base + 9, text, "middle"))


def round_step(least: float) -> float:
    unit = 10.0 ** floor(log10(least))
    return next(unit * multiple for multiple in (1, 2, 5, 10) if unit * multiple >= least * 0.8)
