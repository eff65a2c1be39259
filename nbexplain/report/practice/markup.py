"""Text and blocks as HTML for the practice page."""

import re
from collections.abc import Iterable
from typing import Any

from nbexplain.base.formats import Format
from nbexplain.report.practice.data import Html
from nbexplain.typeset.document import Content, Section, Text, flat
from nbexplain.typeset.fit import fit_blocks
from nbexplain.typeset.render import RenderOptions, fill
from nbexplain.typeset.writers.html import HtmlWriter

PRACTICE = Format("practice", (), "practice", "html", line=38)
_PIECE_BOUNDARY = re.compile(r"(?=<math|<mrow tabindex|<mfrac|data-rows|<tr)|(?<=</math>)|(?<=\n)")


class Markup:
    """Writes HTML as positions in a list of `pieces`. Variants say much the same, and a piece is listed only once."""

    def __init__(self, render_options: RenderOptions) -> None:
        self.render_options = render_options
        self._positions: dict[str, int] = {}

    @property
    def pieces(self) -> list[str]:
        return list(self._positions)

    def text(self, text: Text) -> Html:
        """A text is one piece, since a sentence that is repeated is repeated whole."""
        return self._positions_of([HtmlWriter().text(text)])

    def blocks(self, content: Iterable[Content]) -> Html:
        """Blocks that are not fitted to a line: a table stays whole, and scrolls if it must."""
        blocks = flat(content)
        return self._sections([Section((), blocks)]) if blocks else []

    def solution(self, sections: Iterable[Section]) -> Html:
        """Sections that are fitted to the page's line."""
        continued = self.render_options.language.say("continued")
        return self._sections(
            Section(section.title, fit_blocks(section.content, PRACTICE.line, continued), section.level)
            for section in sections
        )

    def _sections(self, sections: Iterable[Section]) -> Html:
        return self._positions_of(_PIECE_BOUNDARY.split(self.filled("sections", sections=list(sections))))

    def filled(self, template: str, **values: Any) -> str:
        return str(fill(template, PRACTICE, self.render_options, **values))

    def _positions_of(self, pieces: list[str]) -> Html:
        return [self._positions.setdefault(piece, len(self._positions)) for piece in pieces if piece]
