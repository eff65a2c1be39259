"""Moodle's HTML, with maths between \\( and \\) for its MathJax filter."""

import re
from html import escape
from typing import ClassVar

from nbexplain.typeset.maths import Maths
from nbexplain.typeset.writers.html import HtmlWriter
from nbexplain.typeset.writers.markdown import MarkdownWriter
from nbexplain.typeset.writers.plain import printable


def _as_entities(text: str, special: str) -> str:
    return re.sub(special, lambda found: f"&#{ord(found[0])};", text)


class MoodleWriter(MarkdownWriter):
    styles: ClassVar = HtmlWriter.styles
    delimiters = r"\(", r"\)"

    def escape(self, text: str) -> str:
        """A brace could open a gap, and a backslash or a dollar could open maths."""
        return _as_entities(escape(printable(text), quote=False), r"[{}\\$@]")

    def _span(self, maths: Maths, style: str) -> str:
        """The & of an aligned formula would start an entity."""
        span = super()._span(maths, style)
        return span.replace("&", "&amp;") if span.startswith(self.delimiters[0]) else span


def in_gap(text: str) -> str:
    """Moodle decodes entities once, then takes the backslash from \\#, and shows the result as HTML.

    A bare # would end the answer, in some versions even after an &.
    """
    escaped = escape(escape(printable(text), quote=False), quote=False)
    return _as_entities(escaped, r"[{}\\$@#~]|^[=%]").replace("&#", "&\\#")
