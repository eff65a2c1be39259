"""What the writers share."""

from collections.abc import Iterable
from typing import ClassVar

from nbexplain.typeset.document import Inline, Styled
from nbexplain.typeset.maths import Maths


class Writer:
    styles: ClassVar[dict[str, str]] = {}  # a pattern for each style of text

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

    def text(self, parts: Iterable[Inline]) -> str:
        return "".join(
            self.escape(part)
            if isinstance(part, str)
            else self.styled(part)
            if isinstance(part, Styled)
            else self.inline(part)
            for part in parts
        )
