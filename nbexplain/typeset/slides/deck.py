"""A Document cut into slides: as few as will hold it, as evenly full as they can be, and none with a lone line.

The sections are first cut into pieces that each fit on a slide. Every run of pieces that fits on one slide then has a
cost, and the cheapest sequence of runs becomes the deck.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from math import ceil, inf

from nbexplain.typeset.document import Columns, Content, Document, Equation, Paragraph, Section, TableBlock, Text, flat
from nbexplain.typeset.fit import fit_blocks, map_equations
from nbexplain.typeset.measure import SMALL_TYPE, count_lines, height, row_heights
from nbexplain.typeset.slides.frame import (
    SMALLEST_USUAL_TYPE,
    Frame,
    FrameSize,
    frame_with_data,
    highlight_rows,
    overfull_frame,
    plain_frame,
)

# What beamer leaves for the body under a title, by the slide's shape, less a little for a stock theme's bars.
FRAME_SIZES = {
    "16:9": FrameSize(398, 203),
    "16:10": FrameSize(398, 231),
    "14:9": FrameSize(341, 203),
    "3:2": FrameSize(327, 203),
    "4:3": FrameSize(307, 220),
    "5:4": FrameSize(298, 231),
}
_TITLE_LINE, _SUBTITLE_LINE, _AROUND_TITLE = 18, 11, 20  # points of height
_TITLE_TYPE, _SUBTITLE_TYPE = 14.4, 9
_WELL_FILLED = 0.6  # of a slide
_AROUND_TABLE, _SENTENCE_ABOVE_TABLE = 2, 3.4  # ems of height
# What each flaw costs, where one more slide costs 1.
_LONE_LINE_COST, _EMPTINESS_COST, _MIXED_TOPICS_COST = 2.0, 0.9, 0.15


@dataclass(frozen=True, eq=False)
class _Piece:
    """What stays on one slide: a section or, if that is too long, a block with the sentence about it."""

    section: Section
    title: Text
    content: tuple[Content, ...]
    needs_data: bool = False  # whether it counts rows, so that the data must stand beside it
    starts_title: bool = True  # whether it is the first piece under its title


def split_into_frames(
    document: Document, room: FrameSize, continued: Text, *, overlays: bool, fragment: bool = False
) -> list[Frame]:
    """The document's slides. A `fragment` goes into someone else's deck, and so has no title slide before it."""
    data_by_item = {section.item: section.data for section in reversed(document.sections) if section.data}
    deck: list[Frame] = []
    for sections in _sections_by_item(document.sections):
        context = sections[-1].context
        has_subtitles = bool(context) and any(_title_and_body(section)[0] for section in sections[1:])
        needs_subtitle = has_subtitles or (fragment and not deck)
        splitter = _SlideSplitter(
            room=room._replace(height=room.height - _SUBTITLE_LINE) if needs_subtitle else room,
            data=data_by_item.get(sections[-1].item),
            continued=continued,
            context=context,
            default_title=context or (document.title,),
            parts_with_working=frozenset(section.part for section in sections if not _is_all_text(section.content)),
        )
        deck += splitter.frames(sections)
    if fragment and deck and deck[0].title != (document.title,):
        deck[0] = replace(deck[0], title=(document.title,), subtitle=deck[0].title)
    deck = [replace(frame, heading_height=_heading_height(frame, room)) for frame in _number_repeated_titles(deck)]
    return [highlight_rows(frame) if overlays else frame for frame in deck]


def _heading_height(frame: Frame, room: FrameSize) -> int:
    title_lines = count_lines(frame.title, room.width / _TITLE_TYPE)
    subtitle_lines = count_lines(frame.subtitle, room.width / _SUBTITLE_TYPE) if frame.subtitle else 0
    return _AROUND_TITLE + _TITLE_LINE * title_lines + _SUBTITLE_LINE * subtitle_lines


def _sections_by_item(sections: Sequence[Section]) -> Iterator[list[Section]]:
    """The groups of sections that may share slides. An item that is one untitled block joins the next."""
    waiting: list[Section] = []
    for _, group in groupby(sections, key=lambda section: section.item):
        waiting += group
        if any(section.title or section.context for section in waiting) or len(flat(waiting[-1].content)) > 1:
            yield waiting
            waiting = []
    if waiting:
        yield waiting


def _title_and_body(section: Section) -> tuple[Text, tuple[Content, ...]]:
    """The section's title, which may be a heading in its first paragraph, and the rest of its content."""
    first = section.content[0] if section.content else None
    if not section.title and isinstance(first, Paragraph) and first.tone == "heading":
        return first.body, section.content[1:]
    return section.title, section.content


def _number_repeated_titles(deck: list[Frame]) -> Iterator[Frame]:
    for (title, _), group in groupby(deck, key=lambda frame: (frame.title, frame.subtitle)):
        alike = list(group)
        for number, frame in enumerate(alike, 1):
            yield replace(frame, title=(*title, f" ({number}/{len(alike)})")) if len(alike) > 1 else frame


@dataclass(frozen=True)
class _SlideSplitter:
    """Makes the slides of one item of an assignment."""

    room: FrameSize
    data: TableBlock | None
    continued: Text
    context: Text  # which problem this is
    default_title: Text
    parts_with_working: frozenset[str]

    def frames(self, sections: list[Section]) -> list[Frame]:
        """The cheapest slides, by dynamic programming: `best[start]` has the cost and slides from that piece on."""
        pieces = list(self._pieces(sections))
        best: dict[int, tuple[float, list[Frame]]] = {len(pieces): (0, [])}
        for start in reversed(range(len(pieces))):
            least_cost, best_frames = inf, []
            for end in range(start + 1, len(pieces) + 1):
                run = pieces[start:end]
                frame = self._frame(run)
                if frame is None and len(run) > 1:
                    break
                frame = frame or overfull_frame(run[0].content, self.room)
                later_cost, later_frames = best[end]
                if (cost := _cost(frame, run) + later_cost) < least_cost:
                    least_cost, best_frames = cost, [self._with_title(frame, run), *later_frames]
            best[start] = least_cost, best_frames
        return best[0][1]

    def _with_title(self, frame: Frame, run: list[_Piece]) -> Frame:
        part = next((piece.section.part for piece in run if piece.section.part), "")
        suffix = (f" ({part})",) if part else ()
        if not self._is_informative(run[0].title):
            return replace(frame, title=(*self.default_title, *suffix))
        if self.context:
            return replace(frame, title=run[0].title, subtitle=(*self.context, *suffix))
        return replace(frame, title=run[0].title, subtitle=(f"({part})",) if part else ())

    def _is_informative(self, title: Text) -> bool:
        """Whether a title says more than which problem this is."""
        return bool(title) and not (self.context and title[: len(self.context)] == self.context)

    def _frame(self, run: list[_Piece]) -> Frame | None:
        """The slide that holds a run of pieces, or None if they do not fit or may not share one."""
        last = run[-1]
        parts = list(dict.fromkeys(piece.section.part for piece in run if piece.section.part))
        if self.parts_with_working.intersection(parts[1:]):  # only a part that is all text may follow another
            return None
        if any(piece.needs_data for piece in run[:-1]):  # what follows the fractions needs the whole width
            return None
        content = self._content_with_headings(run)
        data_in_run = next((block for block in content if isinstance(block, TableBlock) and block.is_data), None)
        last_starts_topic = len(run) > 1 and last.section.level == 1 and last.starts_title
        if last.needs_data and last_starts_topic and not data_in_run:  # the data would stand beside another topic
            return None
        is_question = all(piece.section.beside_data and _is_all_text(piece.content) for piece in run)
        data = data_in_run or (self.data if last.needs_data or is_question else None)
        others = [block for block in content if block is not data_in_run]
        if data and others and (frame := frame_with_data(others, data, self.room, whole=data_in_run is not None)):
            return frame
        return None if last.needs_data else plain_frame(content, self.room)

    def _content_with_headings(self, run: list[_Piece]) -> list[Content]:
        """The blocks of a run. The first title is the slide's, and each later one becomes a heading."""
        content = list(run[0].content)
        for previous, piece in pairwise(run):
            has_new_title = piece.starts_title and piece.title != previous.title and self._is_informative(piece.title)
            if has_new_title and not piece.section.data:
                content.append(Paragraph.heading(piece.title))
            content += piece.content
        return content

    def _pieces(self, sections: list[Section]) -> Iterator[_Piece]:
        current_title: Text = ()
        for section in sections:
            title, content = _title_and_body(section)
            inherits_title = section.level > 1 and not section.beside_data
            current_title = title or (current_title if inherits_title else ())
            if content or title:
                needs_data = bool(section.rows and self.data)
                yield from self._cut(_Piece(section, current_title, content, needs_data, starts_title=bool(title)))

    def _cut(self, whole: _Piece) -> list[_Piece]:
        """A section as pieces that fit: whole, a class at a time, without its reasons, or else block by block.

        The reasons are given up before the data is.
        """
        by_class = _split_by_class(whole)
        cuts = [[whole], by_class] if by_class else [[whole]]
        terse_cuts = [list(map(_without_reasons, pieces)) for pieces in cuts]
        if whole.needs_data and (pieces := self._best_cut(cuts + terse_cuts, needs_data=True)):
            return pieces
        # Steps that are compared, such as the scores, are better together with no reasons than apart with them.
        if by_class or all(isinstance(block, Paragraph | Equation) for block in flat(whole.content)):
            cuts += terse_cuts
        if pieces := self._best_cut(cuts, needs_data=False):
            return pieces
        return [piece for part in by_class or [whole] for piece in self._split_into_blocks(part)]

    def _best_cut(self, cuts: list[list[_Piece]], *, needs_data: bool) -> list[_Piece] | None:
        """The first cut whose pieces all fit, preferring one that does not leave every slide half empty."""
        fallback = None
        for cut in cuts:
            pieces = [replace(piece, needs_data=needs_data) for piece in cut]
            fills = [_fill(frame) for piece in pieces if (frame := self._frame([piece]))]
            if len(fills) == len(pieces):
                if len(pieces) == 1 or max(fills) > _WELL_FILLED:
                    return pieces
                fallback = fallback or pieces
        return fallback

    def _split_into_blocks(self, whole: _Piece) -> Iterator[_Piece]:
        """A piece for each block or part of a long table, except that blocks which belong together stay so."""
        line, full_height = self.room.width / SMALLEST_USUAL_TYPE, self.room.height / SMALLEST_USUAL_TYPE
        blocks: list[Content] = []
        for block in flat(fit_blocks(whole.content, line / SMALL_TYPE, self.continued)):
            blocks += _split_long_table(block, line, full_height) if isinstance(block, TableBlock) else [block]

        def may_join(group: list[Content], block: Content) -> bool:
            if not _belong_together(group[-1], block):
                return False
            return height([*group, block], line) <= full_height or plain_frame([*group, block], self.room) is not None

        groups: list[list[Content]] = []
        for content in blocks:
            if groups and may_join(groups[-1], content):
                groups[-1].append(content)
            else:
                groups.append([content])
        for position, group in enumerate(groups):
            yield _Piece(whole.section, whole.title, tuple(group), starts_title=whole.starts_title and position == 0)


def _cost(frame: Frame, run: list[_Piece]) -> float:
    blocks = flat(frame.content)
    is_lone_line = len(blocks) == 1 and isinstance(blocks[0], Paragraph | Equation)
    emptiness = max(1 - _fill(frame), 0) ** 2
    further_topics = sum(piece.starts_title and piece.section.level == 1 for piece in run[1:])
    return 1 + _LONE_LINE_COST * is_lone_line + _EMPTINESS_COST * emptiness + _MIXED_TOPICS_COST * further_topics


def _fill(frame: Frame) -> float:
    """The share of a slide that the frame's content would take in the smallest usual type."""
    return (frame.fill + frame.text_fill) / 2 * SMALLEST_USUAL_TYPE / frame.size


def _is_all_text(content: Sequence[Content]) -> bool:
    return all(isinstance(block, Paragraph) for block in content)


def _split_by_class(whole: _Piece) -> list[_Piece]:
    """A piece for each column, if the content is just a column for each class. Otherwise an empty list."""
    if len(whole.content) != 1 or not isinstance(whole.content[0], Columns):
        return []
    pieces = []
    for column in whole.content[0].columns:
        title, content = _title_and_body(Section((), column))
        pieces.append(replace(whole, title=title or whole.title, content=content, starts_title=bool(title)))
    return pieces


def _without_reasons(piece: _Piece) -> _Piece:
    return replace(piece, content=map_equations(lambda equation: replace(equation, reason=()), piece.content))


def _belong_together(previous: Content, block: Content) -> bool:
    """Whether a block completes the one before: a heading's text, a sentence's table or formula, a result's answer."""
    if isinstance(previous, Paragraph) and previous.tone == "heading":
        return True
    if isinstance(block, Paragraph):
        return block.tone in ("answer", "code") or (block.tone == "aside" and not isinstance(previous, TableBlock))
    is_table_or_formula = isinstance(block, TableBlock) or (isinstance(block, Equation) and not block.step)
    return isinstance(previous, Paragraph) and is_table_or_formula


def _split_long_table(table: TableBlock, line: float, full_height: float) -> Iterator[TableBlock]:
    """The table in parts of about equal height, each with room for a sentence above it."""
    heading, *heights = row_heights(table, line)
    available = full_height - heading - _AROUND_TABLE
    if sum(heights) > available:
        available -= _SENTENCE_ABOVE_TABLE
    part_count = max(1, ceil(sum(heights) / available))
    tallest_part = min(available, sum(heights) / part_count + max(heights, default=0))
    start, used = 0, 0.0
    for position, row_height in enumerate(heights):
        if position > start and used + row_height > tallest_part:
            yield _table_part(table, start, position)
            start, used = position, 0.0
        used += row_height
    yield _table_part(table, start, len(heights)) if heights else table


def _table_part(table: TableBlock, start: int, end: int) -> TableBlock:
    """Some rows of a table. If they start inside a group, such as one feature's values, its name is repeated."""
    first, *rest = table.rows[start:end]
    names = (row.cells[0] for row in reversed(table.rows[: start + 1]) if any(row.cells[0].text))
    return replace(table, rows=(replace(first, cells=(next(names, first.cells[0]), *first.cells[1:])), *rest))
