"""What the writers share."""

from collections.abc import Iterable
from typing import ClassVar

from nbexplain.typeset.document import Inline, LineBreak, Link, Styled
from nbexplain.typeset.maths import Maths


class Writer:
    styles: ClassVar[dict[str, str]] = {}  # a pattern for each style of text
    line_break = "\n"
    owns_braces = False  # so that its templates need other delimiters

    def __init__(self, *, guest: bool = False) -> None:
        self.guest = guest  # it writes a fragment for someone else's document

    def escape(self, text: str) -> str:
        raise NotImplementedError

    def inline(self, maths: Maths) -> str:
        """Maths within a sentence or a cell."""
        raise NotImplementedError

    def equation(self, members: Iterable[Maths]) -> str:
        """A chain at display size, that wraps at its operators."""
        raise NotImplementedError

    def styled(self, part: Styled) -> str:
        return self.styles.get(part.style, "%s") % self.escape(part.text) if part.text else ""

    def link(self, link: Link) -> str:
        return self.text(link.text)

    def text(self, parts: Iterable[Inline]) -> str:
        return "".join(map(self._part, parts))

    def _part(self, part: Inline) -> str:
        if isinstance(part, str):
            return self.escape(part)
        if isinstance(part, Link):
            return self.link(part)
        if isinstance(part, LineBreak):
            return self.line_break
        return self.styled(part) if isinstance(part, Styled) else self.inline(part)
