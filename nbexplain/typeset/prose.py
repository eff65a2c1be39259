"""A lecturer's Markdown as blocks. It is parsed and set anew, so none of it reaches a file as markup."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from nbexplain.errors import Place, fault, require
from nbexplain.typeset.document import (
    Block,
    Equation,
    Inline,
    LineBreak,
    Paragraph,
    Styled,
    Table,
    TableColumn,
    Text,
    table_row,
)
from nbexplain.typeset.formula import formula
from nbexplain.typeset.maths import Formula

_LONGEST = 50_000  # characters
_TEX_COMMAND = r"\\[A-Za-z]+(?:\{[^{}\n$]*\})+"  # its braces are no placeholder
_TIMES = r"(?<=[\w)}])\*(?=[\w({])|(?<=\d)\*\*(?=\d)"  # Markdown would print 2*3*4 as 234
# What Markdown lacks or would misread, by the token that it becomes: \[x\], \(x\) and $ x^2 $ are maths.
_OURS = {
    "math_inline_double": re.compile(r"\\\[(.{1,3000}?)\\\]", re.DOTALL),
    "math_inline": re.compile(r"\\\((.{1,3000}?)\\\)|\$ ((?=[^$]*[\\^_])[^$]+) \$(?![$\d])", re.DOTALL),
    "text": re.compile(f"({_TEX_COMMAND}|{_TIMES})"),
    "placeholder": re.compile(r"\{([^{}\n$]{1,300})\}"),
}
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]|\r(?!\n)")
_STYLES: dict[frozenset[str], Any] = {
    frozenset({"strong"}): "strong",
    frozenset({"em"}): "label",
    frozenset({"strong", "em"}): "stressed",
}


def prose(markdown: str, place: Place, figure: Callable[[str], Text | None]) -> list[Block]:
    """`figure` fills a {placeholder}, or gives None for braces that are only braces."""
    from markdown_it.tree import SyntaxTreeNode

    require(len(markdown) <= _LONGEST, place, "text_long", most=_LONGEST)
    if found := _CONTROL.search(markdown):
        raise fault(place, "text_control", code=f"U+{ord(found[0]):04X}")
    return list(_Prose(place, figure).blocks(SyntaxTreeNode(_parser().parse(markdown)), depth=0))


@cache
def _parser() -> Any:
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    # A text in TOML is often indented as a whole, so only fences make code.
    parser = MarkdownIt("commonmark", {"html": False}).enable("table").disable(["code", "reference"])
    dollarmath_plugin(parser, allow_labels=False, allow_space=False, allow_digits=False, double_inline=True)
    parser.inline.ruler.before("escape", "ours", _ours)
    return parser


def _ours(state: Any, silent: bool) -> bool:
    for token, pattern in _OURS.items():
        if found := pattern.match(state.src, state.pos, state.posMax):
            if not silent:
                state.push(token, "", 0).content = "".join(found.groups(""))
            state.pos = found.end()
            return True
    return False


@dataclass(frozen=True)
class _Prose:
    place: Place
    figure: Callable[[str], Text | None]

    def blocks(self, parent: Any, depth: int) -> Iterator[Block]:
        for node in parent.children:
            match node.type:
                case "paragraph":
                    yield from _parted(self.text(node), depth)
                case "heading":
                    yield Paragraph.heading(self.text(node))
                case "bullet_list" | "ordered_list":
                    yield from self._items(node, depth + 1)
                case "blockquote":
                    quoted = self.blocks(node, depth)
                    yield from (replace(b, tone="aside") if isinstance(b, Paragraph) else b for b in quoted)
                case "fence":
                    yield Paragraph.code(node.content.expandtabs(4).rstrip("\n").split("\n"))
                case "math_block":
                    yield Equation((formula(node.content, self.place, display=True),), is_centred=True)
                case "table":
                    yield self._table(node)

    def _items(self, node: Any, depth: int) -> Iterator[Block]:
        for number, item in enumerate(node.children, int(node.attrs.get("start", 1))):
            marker = f"{number}." if node.type == "ordered_list" else "•" if depth == 1 else "–"
            blocks = list(self.blocks(item, depth))
            first = blocks[0] if blocks else None
            opens = isinstance(first, Paragraph) and first.tone == "plain"
            yield Paragraph.item(marker, first.text if opens and isinstance(first, Paragraph) else (), depth)
            yield from blocks[1:] if opens else blocks

    def _table(self, node: Any) -> Table:
        heading, *rows = (row for group in node.children for row in group.children)
        aligns: list[Any] = [cell.attrs.get("style", ":left").partition(":")[2] for cell in heading.children]
        columns = (TableColumn(self.text(cell), align) for cell, align in zip(heading.children, aligns, strict=True))
        return Table(tuple(columns), tuple(table_row(*map(self.text, row.children)) for row in rows))

    def text(self, parent: Any, styles: frozenset[str] = frozenset()) -> Text:
        return tuple(part for node in parent.children for part in self._inline(node, styles))

    def _inline(self, node: Any, styles: frozenset[str]) -> Text:
        def styled(text: str) -> Inline:
            return Styled(text, _STYLES[styles]) if styles else text

        match node.type:
            case "text":
                return (styled(node.content),) if node.content else ()
            case "softbreak":
                return (" ",)
            case "hardbreak":
                return (LineBreak(),)
            case "code_inline":
                return (Styled(node.content, "typed"),)
            case "math_inline" | "math_inline_double":
                return (formula(node.content, self.place, display=node.type != "math_inline"),)
            case "placeholder":
                filled = self.figure(node.content) or (f"{{{node.content}}}",)
                return tuple(styled(part) if isinstance(part, str) else part for part in filled)
            case "strong" | "em":
                return self.text(node, styles | {node.type})
            case "link" if node.markup != "autolink":  # on paper an address must be seen
                return (*self.text(node, styles), " (", Styled(str(node.attrs["href"]), "typed"), ")")
            case "image":
                raise fault(self.place, "text_image", name=node.attrs["src"])
        return self.text(node, styles)


def _parted(text: Text, depth: int) -> Iterator[Block]:
    """A paragraph, cut round each formula that stands on a line of its own."""
    words: list[Inline] = []
    for part in (*text, None):
        if part is not None and not (isinstance(part, Formula) and part.display):
            words.append(part)
            continue
        if any(not isinstance(word, str) or word.strip(" .,;") for word in words):
            yield Paragraph(tuple(words), depth=depth)
        if isinstance(part, Formula):
            yield Equation((part,), is_centred=True)
        words = []
