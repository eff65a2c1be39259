"""A Document cut into slides: as few as will hold it, as evenly full as they can be, and none with a lone line."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from math import ceil, inf

from nbexplain.typeset.document import Columns, Content, Document, Equation, Paragraph, Section, TableBlock, Text, flat
from nbexplain.typeset.fit import fit_blocks
from nbexplain.typeset.frame import SIZES, Frame, FrameSize, lit, overflowing, stacked, with_data
from nbexplain.typeset.measure import SMALL, height, lines, row_heights

# What beamer leaves for the body under a title, by the slide's shape, less a little for a stock theme's bars.
ROOMS = {
    "16:9": FrameSize(398, 203),
    "16:10": FrameSize(398, 231),
    "14:9": FrameSize(341, 203),
    "3:2": FrameSize(327, 203),
    "4:3": FrameSize(307, 220),
    "5:4": FrameSize(298, 231),
}
_TITLE, _SUBTITLE, _AROUND_TITLE = 18, 11, 20  # points of height
_TITLE_TYPE, _SUBTITLE_TYPE = 14.4, 9
_HALF_EMPTY = 0.6
# In slides saved: what each fault is worth.
_LONE_LINE, _EMPTINESS, _MIXED_TOPICS = 2.0, 0.9, 0.15


@dataclass(frozen=True, eq=False)
class _Piece:
    """What stays on one slide: a section or, of one that is too long, a block with the sentence about it."""

    section: Section
    title: Text
    content: tuple[Content, ...]
    counts_rows: bool = False
    is_first: bool = True


def frames(
    document: Document, room: FrameSize, continued: Text, *, overlays: bool, fragment: bool = False
) -> list[Frame]:
    data = {section.item: section.data for section in reversed(document.sections) if section.data}
    found: list[Frame] = []
    for sections in _topics(document.sections):
        context = sections[-1].context
        has_subtitles = bool(context) and any(_titled(section)[0] for section in sections[1:])
        own = room._replace(height=room.height - _SUBTITLE) if has_subtitles or (fragment and not found) else room
        worked = frozenset(section.part for section in sections if not _is_all_words(section.content))
        cutter = _SlideSplitter(
            own, data.get(sections[-1].item), continued, context or (document.title,), context, worked
        )
        found += cutter.frames(sections)
    if fragment and found and found[0].title != (document.title,):  # it has no title slide
        found[0] = replace(found[0], title=(document.title,), subtitle=found[0].title)
    found = [replace(frame, heading_height=_heading_height(frame, room)) for frame in _numbered(found)]
    return [lit(frame) if overlays else frame for frame in found]


def _heading_height(frame: Frame, room: FrameSize) -> int:
    subtitle = lines(frame.subtitle, room.width / _SUBTITLE_TYPE) if frame.subtitle else 0
    return _AROUND_TITLE + _TITLE * lines(frame.title, room.width / _TITLE_TYPE) + _SUBTITLE * subtitle


def _topics(sections: Sequence[Section]) -> Iterator[list[Section]]:
    """The sections that may share slides: those of one item. A few untitled words go with what follows them."""
    waiting: list[Section] = []
    for _, group in groupby(sections, key=lambda section: section.item):
        waiting += group
        if any(section.title or section.context for section in waiting) or len(flat(waiting[-1].content)) > 1:
            yield waiting
            waiting = []
    if waiting:
        yield waiting


def _titled(section: Section) -> tuple[Text, tuple[Content, ...]]:
    """Its title, which may be its first paragraph, and the rest."""
    first = section.content[0] if section.content else None
    if not section.title and isinstance(first, Paragraph) and first.tone == "heading":
        return first.body, section.content[1:]
    return section.title, section.content


def _numbered(found: list[Frame]) -> Iterator[Frame]:
    for (title, _), group in groupby(found, key=lambda frame: (frame.title, frame.subtitle)):
        alike = list(group)
        for at, frame in enumerate(alike, 1):
            yield replace(frame, title=(*title, f" ({at}/{len(alike)})")) if len(alike) > 1 else frame


@dataclass(frozen=True)
class _SlideSplitter:
    room: FrameSize
    data: TableBlock | None
    continued: Text
    untitled: Text  # the title of a slide whose section has none
    context: Text
    worked: frozenset[str]  # the parts that have more than words

    def frames(self, sections: list[Section]) -> list[Frame]:
        """The cheapest way to cut, found from the end backwards."""
        pieces = list(self._pieces(sections))
        best: dict[int, tuple[float, list[Frame]]] = {len(pieces): (0, [])}
        for start in reversed(range(len(pieces))):
            best[start] = inf, []
            for end in range(start + 1, len(pieces) + 1):
                run = pieces[start:end]
                frame = self._frame(run) or (overflowing(run[0].content, self.room) if len(run) == 1 else None)
                if frame is None:
                    break
                if (cost := _cost(frame, run) + best[end][0]) < best[start][0]:
                    best[start] = cost, [self._headed(frame, run), *best[end][1]]
        return best[0][1]

    def _headed(self, frame: Frame, run: list[_Piece]) -> Frame:
        title, part = run[0].title, next((piece.section.part for piece in run if piece.section.part), "")
        context = (*self.context, f" ({part})") if part and self.context else self.context
        if not self._is_own(title):
            return replace(frame, title=context or (*self.untitled, *([f" ({part})"] if part else [])))
        return replace(frame, title=title, subtitle=context or ((f"({part})",) if part else ()))

    def _is_own(self, title: Text) -> bool:
        """Whether a title says more than which problem this is."""
        return bool(title) and not (self.context and title[: len(self.context)] == self.context)

    def _frame(self, run: list[_Piece]) -> Frame | None:
        parts = list(dict.fromkeys(piece.section.part for piece in run if piece.section.part))
        if self.worked.intersection(parts[1:]):  # only a part that is all words may follow another
            return None
        if any(piece.counts_rows for piece in run[:-1]):  # what follows the fractions needs the whole width
            return None
        content = list(run[0].content)
        for before, piece in pairwise(run):
            is_news = piece.is_first and piece.title != before.title and self._is_own(piece.title)
            if is_news and not piece.section.data:
                content.append(Paragraph.heading(piece.title))
            content += piece.content
        shown = next((block for block in content if isinstance(block, TableBlock) and block.is_data), None)
        others = [block for block in content if block is not shown]
        if run[-1].counts_rows and run[-1].section.level == 1 and run[-1].is_first and run[:-1] and not shown:
            return None  # the data would stand beside another topic
        is_question = all(piece.section.beside_data and _is_all_words(piece.content) for piece in run)
        data = shown or (self.data if run[-1].counts_rows or is_question else None)
        if data and others and (frame := with_data(others, data, self.room, whole=shown is not None)):
            return frame
        return None if run[-1].counts_rows else stacked(content, self.room)

    def _pieces(self, sections: list[Section]) -> Iterator[_Piece]:
        above: Text = ()
        for section in sections:
            title, content = _titled(section)
            above = title or (above if section.level > 1 and not section.beside_data else ())
            if content or title:
                yield from self._cut(
                    _Piece(section, above, content, bool(section.rows and self.data), is_first=bool(title))
                )

    def _cut(self, whole: _Piece) -> list[_Piece]:
        """Whole if it can be, and otherwise by class. Beside the data if it can be, even at the cost of the reasons."""
        ways = [[whole], [_terse(whole)]]
        if len(whole.content) == 1 and isinstance(columns := whole.content[0], Columns):
            by_class = [_column(whole, column) for column in columns.columns]
            ways = [ways[0], by_class, ways[1], list(map(_terse, by_class))]
        for counts_rows in dict.fromkeys([whole.counts_rows, False]):
            fitting = []
            for way in ways if counts_rows or len(ways) > 2 or _is_working(whole) else ways[:1]:
                pieces = [replace(piece, counts_rows=counts_rows) for piece in way]
                fills = [_fill(frame) for piece in pieces if (frame := self._frame([piece]))]
                if len(fills) == len(pieces):
                    if len(pieces) == 1 or max(fills) > _HALF_EMPTY:
                        return pieces
                    fitting.append(pieces)
            if fitting:
                return fitting[0]
        return [piece for part in (ways[1] if len(ways) > 2 else ways[0]) for piece in self._blocks(part)]

    def _blocks(self, whole: _Piece) -> Iterator[_Piece]:
        line, most = self.room.width / SIZES[-1], self.room.height / SIZES[-1]
        groups: list[list[Content]] = []
        for fitted in flat(fit_blocks(whole.content, line / SMALL, self.continued)):
            for block in _short_tables(fitted, line, most) if isinstance(fitted, TableBlock) else [fitted]:
                last = groups[-1] if groups else []
                if (
                    last
                    and _belong_together(last[-1], block)
                    and (height([*last, block], line) <= most or stacked([*last, block], self.room))
                ):
                    last.append(block)
                else:
                    groups.append([block])
        for at, group in enumerate(groups):
            yield _Piece(whole.section, whole.title, tuple(group), is_first=whole.is_first and at == 0)


def _cost(frame: Frame, run: list[_Piece]) -> float:
    blocks = flat(frame.content)
    is_lone = len(blocks) == 1 and isinstance(blocks[0], Paragraph | Equation)
    topics = sum(piece.is_first and piece.section.level == 1 for piece in run[1:])
    return 1 + _LONE_LINE * is_lone + _EMPTINESS * max(1 - _fill(frame), 0) ** 2 + _MIXED_TOPICS * topics


def _fill(frame: Frame) -> float:
    """The share of a slide that it would take in the smallest usual type."""
    return (frame.fill + frame.text_fill) / 2 * SIZES[-1] / frame.size


def _is_all_words(content: Sequence[Content]) -> bool:
    return all(isinstance(block, Paragraph) for block in content)


def _is_working(piece: _Piece) -> bool:
    """Whether it is steps that belong side by side, such as the scores, and would fit with no reasons."""
    return all(isinstance(block, Paragraph | Equation) for block in flat(piece.content))


def _column(whole: _Piece, column: tuple[Content, ...]) -> _Piece:
    title, content = _titled(Section((), column))
    return replace(whole, title=title or whole.title, content=content, is_first=bool(title))


def _terse(piece: _Piece) -> _Piece:
    def without_reason(block: Content) -> Content:
        if isinstance(block, Columns):
            return Columns(tuple(tuple(map(without_reason, column)) for column in block.columns))
        return replace(block, reason=()) if isinstance(block, Equation) else block

    return replace(piece, content=tuple(map(without_reason, piece.content)))


def _belong_together(before: Content, block: Content) -> bool:
    """A sentence and the table or formula that it introduces; a result and its answer; a table and its aside."""
    if isinstance(before, Paragraph) and before.tone == "heading":
        return True
    if isinstance(block, Paragraph):
        return block.tone in ("answer", "code") or (block.tone == "aside" and not isinstance(before, TableBlock))
    return isinstance(before, Paragraph) and (
        isinstance(block, TableBlock) or (isinstance(block, Equation) and not block.step)
    )


def _short_tables(table: TableBlock, line: float, most: float) -> Iterator[TableBlock]:
    """In parts of about one height, each with room for a sentence above it."""
    heading, *rows = row_heights(table, line)
    room = most - heading - 2
    if sum(rows) > room:
        room -= 3.4
    goal = min(room, sum(rows) / max(1, ceil(sum(rows) / room)) + max(rows, default=0))
    start, used = 0, 0.0
    for at, row in enumerate(rows):
        if at > start and used + row > goal:
            yield _part(table, start, at)
            start, used = at, 0.0
        used += row
    yield _part(table, start, len(rows)) if rows else table


def _part(table: TableBlock, start: int, end: int) -> TableBlock:
    """Some rows. If they start inside a group, such as one feature's values, its name is repeated."""
    first, *rest = table.rows[start:end]
    names = (row.cells[0] for row in reversed(table.rows[: start + 1]) if any(row.cells[0].text))
    return replace(table, rows=(replace(first, cells=(next(names, first.cells[0]), *first.cells[1:])), *rest))
