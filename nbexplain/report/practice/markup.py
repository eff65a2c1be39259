"""Text and blocks as HTML. Variants say much the same, so each piece of it is kept once."""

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
_BOUNDARY = re.compile(r"(?=<math|<mrow tabindex|<mfrac|data-rows|<tr)|(?<=</math>)|(?<=\n)")


class Markup:
    def __init__(self, render_options: RenderOptions) -> None:
        self.render_options = render_options
        self._positions: dict[str, int] = {}

    @property
    def pieces(self) -> list[str]:
        return list(self._positions)

    def text(self, text: Text) -> Html:
        """In one piece, since a sentence that comes again comes whole."""
        return self._kept([HtmlWriter().text(text)])

    def blocks(self, content: Iterable[Content]) -> Html:
        """A table stays whole, and scrolls if it must."""
        blocks = flat(content)
        return self.sections([Section((), blocks)]) if blocks else []

    def solution(self, sections: Iterable[Section]) -> Html:
        continued = self.render_options.language.say("continued")
        return self.sections(
            Section(section.title, fit_blocks(section.content, PRACTICE.line, continued), section.level)
            for section in sections
        )

    def sections(self, sections: Iterable[Section]) -> Html:
        return self._kept(_BOUNDARY.split(self.filled("sections", sections=list(sections))))

    def filled(self, template: str, **values: Any) -> str:
        return str(fill(template, PRACTICE, self.render_options, **values))

    def _kept(self, pieces: list[str]) -> Html:
        return [self._positions.setdefault(piece, len(self._positions)) for piece in pieces if piece]
