"""What every format is written from. Templates get these objects; docs/templates.md describes them."""

from dataclasses import dataclass
from typing import ClassVar, Literal, TypeAlias

from nbexplain.typeset.maths import Maths

CLASS_COLUMN = ""  # the name that the data's class and weight columns go by, which no feature can have


@dataclass(frozen=True)
class Styled:
    text: str
    style: Literal["strong", "label", "typed"]


Inline: TypeAlias = str | Styled | Maths
Text: TypeAlias = tuple[Inline, ...]


@dataclass(frozen=True)
class Paragraph:
    kind: ClassVar[str] = "paragraph"
    text: Text
    tone: Literal["plain", "answer", "aside"] = "plain"


@dataclass(frozen=True, eq=False)
class Equation:
    """A chain such as P(Sí) = N_C/N = 9/14 ≈ 0.6429. Each member after the first starts with its relation."""

    kind: ClassVar[str] = "equation"
    members: tuple[Maths, ...]
    reason: Text = ()
    step: str | None = None
    rows: tuple[int, ...] = ()  # of the data, that it counts
    column: str | None = None  # of the data, that it reads
    formula: int | None = None  # which member is the formula in symbols


@dataclass(frozen=True)
class Cell:
    text: Text
    marked: bool = False
    overlays: tuple[int, ...] = ()  # of its slide, on which its row is lit


@dataclass(frozen=True)
class TableRow:
    cells: tuple[Cell, ...]
    ruled: bool = False  # it starts a group, or is the totals
    number: int | None = None  # in the data, from 0


@dataclass(frozen=True)
class TableColumn:
    heading: Text
    align: Literal["left", "right", "center"] = "left"
    share: float | None = None  # of the line's width, if its cells must wrap
    name: str | None = None  # in the data


@dataclass(frozen=True)
class Table:
    kind: ClassVar[str] = "table"
    columns: tuple[TableColumn, ...]
    rows: tuple[TableRow, ...]
    keys: int = 1  # leading columns that each part repeats if the table is split
    is_data: bool = False

    @property
    def is_short(self) -> bool:
        """Whether it surely fits on one page, and so should not be broken across two."""
        return len(self.rows) <= 20 and not any(column.share for column in self.columns)


@dataclass(frozen=True)
class Bar:
    kind: ClassVar[str] = "bar"
    x: float
    y: float
    width: float
    height: float
    shade: Literal["dark", "light"] = "dark"


@dataclass(frozen=True)
class Line:
    kind: ClassVar[str] = "line"
    points: tuple[tuple[float, float], ...]
    stroke: Literal["axis", "guide", "solid", "dashed", "dotted", "dashdotted", "long"] = "axis"


@dataclass(frozen=True)
class Lettering:
    kind: ClassVar[str] = "lettering"
    x: float
    y: float  # of its middle
    text: str
    anchor: Literal["start", "middle", "end"] = "start"


Shape: TypeAlias = Bar | Line | Lettering


@dataclass(frozen=True)
class Picture:
    """In points from the top left corner, with lettering of 8 points."""

    kind: ClassVar[str] = "picture"
    width: float
    height: float
    shapes: tuple[Shape, ...]
    caption: Text
    description: str  # for those who cannot see it


Block: TypeAlias = Paragraph | Equation | Table | Picture


@dataclass(frozen=True)
class Section:
    title: Text
    blocks: tuple[Block, ...]
    level: int = 1
    number: int | None = None
    rows: tuple[int, ...] = ()  # of the data, that it is about

    @property
    def is_pictures(self) -> bool:
        return all(isinstance(block, Picture) for block in self.blocks)


@dataclass(frozen=True)
class Document:
    title: str
    language: str
    sections: tuple[Section, ...]
    answer: tuple[Paragraph, ...] = ()  # a page shows it after the first section; a deck keeps it for the end
    course: str = ""
    author: str = ""

    @property
    def credits(self) -> list[str]:
        return [line for line in (self.course, self.author) if line]

    @property
    def data(self) -> Table | None:
        blocks = (block for section in self.sections for block in section.blocks)
        return next((block for block in blocks if isinstance(block, Table) and block.is_data), None)


def table_row(*texts: Text | Inline, ruled: bool = False, marked: bool = False) -> TableRow:
    return TableRow(tuple(Cell(text if isinstance(text, tuple) else (text,), marked) for text in texts), ruled)
