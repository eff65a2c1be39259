"""Markdown with $ maths, kept to what GitHub, Jupyter and Quarto all read alike."""

import re
from collections.abc import Iterable
from typing import ClassVar

from nbexplain.typeset.maths import Break, Maths, Word, parts, pieces, width
from nbexplain.typeset.writers.latex import LatexWriter
from nbexplain.typeset.writers.plain import PlainWriter, printable
from nbexplain.typeset.writers.writer import Writer

_SAFE_IN_MATHS = re.compile(r"(?:[^\W_]|[ .,?!¿¡+/=()]|-(?!-))*")
_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;", "$": "<span>\\$</span>", "[": "&#91;", "]": "&#93;", "\\": "&#92;"}
_LONGEST_SPAN = 30  # ems


class _MathJax(LatexWriter):
    """With no backslash before punctuation and no angle bracket, which Markdown would read first."""

    def escape(self, text: str) -> str:
        return text

    def operator(self, text: str) -> str:
        return {"<": r"\lt", ">": r"\gt"}.get(text) or super().operator(text)

    def maths(self, maths: Maths) -> str:
        return r"\text{ }" * maths.space if isinstance(maths, Break) else super().maths(maths)


class MarkdownWriter(Writer):
    styles: ClassVar = {"strong": "**%s**", "label": "*%s*"}
    delimiters = "$", "$"

    def escape(self, text: str) -> str:
        # Brackets are entities because Jupyter reads \[ as the start of maths.
        text = re.sub(
            r"[<>&$\[\]\\`*_{}#|~^@]", lambda found: _ENTITIES.get(found[0], "\\" + found[0]), printable(text)
        )
        return re.sub(r"^(\d*)([-+=]|(?<=\d)[.)](?= ))", r"\1\\\2", text)

    def inline(self, maths: Maths) -> str:
        return self._span(maths, "")

    def equation(self, members: Iterable[Maths]) -> str:
        spans = (
            piece for member in members for piece in (pieces(member) if width(member) > _LONGEST_SPAN else [member])
        )
        return " ".join(self._span(span, r"\displaystyle ") for span in spans)

    def _span(self, maths: Maths, style: str) -> str:
        """MathJax and KaTeX escape text differently, so maths that holds an awkward label is written as text."""
        if _is_safe(maths):
            return (style + _MathJax().maths(maths).strip()).join(self.delimiters)
        return self.escape(PlainWriter().inline(maths))


def _is_safe(maths: Maths) -> bool:
    return bool(_SAFE_IN_MATHS.fullmatch(maths.text)) if isinstance(maths, Word) else all(map(_is_safe, parts(maths)))
