"""Maths as it is laid out on a page, in no notation yet."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

WIDEST = 15.0  # ems that may stay on one line; a phone shows about 19
_LONGEST_RUN, _SHORT_RESULT = 12.0, 7.0
BREAKS_BEFORE = frozenset("+−·=≈∝∣<>")


class Maths:
    __slots__ = ()


@dataclass(frozen=True, slots=True)
class Digits(Maths):
    text: str
    power: int | None = None  # of ten


@dataclass(frozen=True, slots=True)
class Symbol(Maths):
    text: str


@dataclass(frozen=True, slots=True)
class Word(Maths):
    """A user's label."""

    text: str


@dataclass(frozen=True, slots=True)
class Function(Maths):
    name: str


@dataclass(frozen=True, slots=True)
class Operator(Maths):
    text: str
    unary: bool = False


@dataclass(frozen=True, slots=True)
class Row(Maths):
    """A line may break inside a row, but not inside a Group or any other node."""

    items: tuple[Maths, ...]


@dataclass(frozen=True, slots=True)
class Group(Maths):
    inner: Maths


@dataclass(frozen=True, slots=True)
class Fraction(Maths):
    top: Maths
    bottom: Maths


@dataclass(frozen=True, slots=True)
class Scripted(Maths):
    base: Maths
    below: Maths | None = None
    above: Maths | None = None


@dataclass(frozen=True, slots=True)
class Root(Maths):
    inner: Maths


@dataclass(frozen=True, slots=True)
class Fenced(Maths):
    inner: Maths


@dataclass(frozen=True, slots=True)
class Traced(Maths):
    """A figure that counts rows of the data."""

    inner: Maths
    step: str
    rows: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Gap(Maths):
    """Room for a student to write a figure: a count, or the result of a step."""

    ems: float = 2.6


@dataclass(frozen=True, slots=True)
class Formula(Maths):
    """A lecturer's own, in each notation. typeset/formula.py makes it."""

    tex: str
    mathml: str
    plain: str
    display: bool = False


@dataclass(frozen=True, slots=True)
class Break(Maths):
    """A place to break a long label."""

    space: bool


def row(*items: Maths | str) -> Row:
    """Text stands for operators."""
    flat: list[Maths] = []
    for item in items:
        flat += item.items if isinstance(item, Row) else [Operator(item) if isinstance(item, str) else item]
    return Row(tuple(flat))


def joined(operator: str, items: Iterable[Maths]) -> Row:
    return row(*[part for item in items for part in (operator, item)][1:])


def fenced(inner: Maths) -> Maths:
    """In brackets that grow with it if it is short, and that a line can break between if it is long."""
    return Fenced(inner) if width(inner) <= WIDEST else row("(", inner, ")")


def slashed(maths: Maths) -> Maths:
    """2/9 on one line, which keeps the rows of a table low and a fraction of fractions legible."""
    match maths:
        case Row(items):
            return Row(tuple(map(slashed, items)))
        case Traced(inner):
            return replace(maths, inner=slashed(inner))
        case Fraction(Digits() as top, Digits() as bottom):
            return Group(row(top, "/", bottom))
    return maths


def together(*items: Maths | str) -> Maths:
    whole = row(*items)
    return Group(whole) if width(whole) <= WIDEST else whole


def label(text: str) -> Maths:
    if text_width(text) <= WIDEST - 4:
        return Word(text)
    parts = [part for piece in re.findall(r"\s|\S{1,12}", text) for part in _label_parts(piece)]
    return Row(tuple(part for part, after in zip(parts, [*parts[1:], None], strict=True) if _is_needed(part, after)))


def _label_parts(piece: str) -> list[Maths]:
    return [Break(space=True)] if piece.isspace() else [Word(piece), Break(space=False)]


def _is_needed(part: Maths, after: Maths | None) -> bool:
    return not isinstance(part, Break) or isinstance(after, Word)


def pieces(maths: Maths) -> Iterator[Row]:
    """The parts between the places where a line may break."""
    piece: list[Maths] = []
    for item in row(maths).items:
        breaks = isinstance(item, Operator) and item.text in BREAKS_BEFORE and not item.unary
        if piece and (breaks or isinstance(item, Break)):
            yield Row(tuple(piece))
            piece = []
        piece.append(item)
    yield Row(tuple(piece))


def runs(members: Iterable[Maths]) -> list[Maths]:
    """A chain in the stretches that stay on one line. A short result is never left alone on the last."""
    found = [run for member in members for run in (pieces(member) if width(member) > _LONGEST_RUN else [member])]
    if len(found) > 2 and width(found[-1]) < _SHORT_RESULT and width(found[-2]) + width(found[-1]) <= WIDEST + 2:
        found[-2:] = [row(*found[-2:])]
    return found


def untraced(maths: Maths) -> Maths:
    return maths.inner if isinstance(maths, Traced) else maths


def parts(maths: Maths) -> tuple[Maths, ...]:
    match maths:
        case Row(items):
            return items
        case Group(inner) | Root(inner) | Fenced(inner) | Traced(inner):
            return (inner,)
        case Fraction(top, bottom):
            return top, bottom
        case Scripted(base, below, above):
            return tuple(part for part in (base, below, above) if part)
    return ()


def levels(maths: Maths) -> int:
    """How many lines of type it stacks."""
    if isinstance(maths, Operator | Digits | Word | Symbol):
        return 1
    if isinstance(maths, Fraction):
        return levels(maths.top) + levels(maths.bottom)
    if isinstance(maths, Formula):
        more = 2 if "<munder" in maths.mathml else 1 if "<mfrac" in maths.mathml else 0
        return max(maths.mathml.count("<mtr"), 1) + (more if maths.display else 0)
    if isinstance(maths, Gap):
        return 2
    return max(map(levels, parts(maths)), default=1)


def width(maths: Maths) -> float:
    """In ems, and a little too much rather than too little."""
    match maths:
        case Operator():
            return 0.4 if maths.text in "()" else 0.8 if maths.text in "·∣,;/" else 1.3
        case Row():
            return sum(map(width, maths.items))
        case Digits(text, power):
            return 0.5 * len(text) + (0 if power is None else 2.3 + 0.4 * len(str(power)))
        case Word(text) | Function(text):
            return text_width(text)
        case Fraction(top, bottom):
            return max(width(top), width(bottom)) + 0.3
        case Scripted(base):
            return width(base) + 0.7 * max(map(width, parts(maths)[1:]))
        case Root(inner) | Fenced(inner):
            return width(inner) + 1.1
        case Symbol():
            return 0.8
        case Gap(ems):
            return ems + 0.4
        case Formula(plain=plain):
            return text_width(plain) * (0.75 if levels(maths) > 1 else 1)
        case Break(space):
            return 0.35 * space
    return sum(map(width, parts(maths)))


class _Widths(dict[str, float]):
    def __missing__(self, character: str) -> float:
        if character in " iljtfrI.,:;'|!()[]í":
            found = 0.36
        elif character in "MWmw@%&—…<>=+#" or unicodedata.east_asian_width(character) in "WF":
            found = 0.95
        else:
            found = 0.74 if character.isupper() or character > "ɏ" else 0.53
        return self.setdefault(character, found)


_WIDTHS = _Widths()


@lru_cache(maxsize=4096)
def text_width(text: str) -> float:
    return sum(map(_WIDTHS.__getitem__, text))
