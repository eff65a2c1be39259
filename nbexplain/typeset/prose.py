"""A lecturer's Markdown as blocks. It is parsed and set anew, so none of it reaches a file as markup.

Each formula and code span is first replaced by a marker, so that Markdown sees none of its characters.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from nbexplain.base.errors import InputError, Place, clipped, fault, require
from nbexplain.typeset.document import (
    Block,
    Equation,
    Inline,
    LineBreak,
    Paragraph,
    Styled,
    TableBlock,
    TableColumn,
    Text,
    table_row,
)
from nbexplain.typeset.formula import formula
from nbexplain.typeset.maths import Formula
from nbexplain.typeset.maths_spans import Span, spans

_LONGEST = 50_000  # characters
_DEEPEST = 40  # levels of Markdown's tree, of which a list takes two. The parser drops what is deeper
# A span's number, between characters that no text may hold. The $ makes the parser stop and try our rule.
_MARKER = re.compile(r"\$\x01([0-9]+)\x02")
_TEX_COMMAND = r"\\[A-Za-z]+(?:\{[^{}\n$]*\})+"  # its braces are no placeholder
_TIMES = r"(?<=[\w)}\x02])\*(?=[\w({$])|(?<=\d)\*\*(?=\d)"  # Markdown would print 2*3*4 as 234
# What Markdown lacks or would misread, by the token that it becomes.
_OUR_TOKENS = {
    "span": _MARKER,
    "text": re.compile(f"({_TEX_COMMAND}|{_TIMES})"),
    "placeholder": re.compile(r"\{([^{}\n$]{1,300})\}"),
}
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]|\r(?!\n)")
_ADDRESS = re.compile(r"[a-z]+:\S|www\.|[#/]|\.\.?/|.*\.[a-z]{2,5}([/#?]|$)", re.IGNORECASE)  # E[X](1-p) is no link
_TABLE_RULE = re.compile(r"^(?=.*\|)\|?( *:?-+:? *\|?)++$", re.MULTILINE)
_CELL_BORDER = re.compile(r"(?<!\\)\|")
_CLOSING_PUNCTUATION = re.compile(r"[.,;]+(?=\s|$)")
_LITERAL_SIGN = re.compile(r"(?P<placeholder>(?<![\w}^\\])\{[^\W\d][^{}\n$\\]*\})|[!-/:-@\[-`{-~\t]")
_STYLES: dict[frozenset[str], Any] = {
    frozenset({"strong"}): "strong",
    frozenset({"em"}): "label",
    frozenset({"strong", "em"}): "stressed",
}


def prose(markdown: str, place: Place, figure: Callable[[str], Text | None]) -> list[Block]:
    """`figure` fills a {placeholder}, or gives None for braces that are only braces."""
    from markdown_it.tree import SyntaxTreeNode

    require(len(markdown) <= _LONGEST, place, "text_long", most=_LONGEST)
    if control := _CONTROL.search(markdown):
        raise fault(place, "text_control", code=f"U+{ord(control[0]):04X}")
    marked = _marked(markdown.replace("\r\n", "\n"), place)
    tokens = _parser().parse(marked.text)
    require(all(token.level < _DEEPEST - 1 for token in tokens), place, "text_deep")
    return list(_ProseReader(marked, place, figure).blocks(SyntaxTreeNode(tokens), depth=0))


def with_faults_as_typed(markdown: str) -> str:
    """Markdown in which each paragraph that `prose` refuses is escaped, so that it is printed as it was typed."""

    def escaped_if_refused(paragraph: str) -> str:
        try:
            prose(paragraph, "", lambda _: None)
        except InputError:
            escaped = _LITERAL_SIGN.sub(lambda sign: sign["placeholder"] or f"&#{ord(sign[0])};", paragraph)
            return "\\\n".join(escaped.strip().splitlines())
        return paragraph

    return "\n\n".join(map(escaped_if_refused, re.split(r"\n\s*\n", markdown)))


@cache
def _parser() -> Any:
    from markdown_it import MarkdownIt

    # A text in TOML is often indented as a whole, so only fences make code.
    parser: Any = MarkdownIt("commonmark", {"html": False, "maxNesting": _DEEPEST})
    parser.enable("table").disable(["code", "reference", "backticks"])
    parser.inline.ruler.before("escape", "ours", _our_token)
    parser.normalizeLink = str  # an address is printed, and never followed
    parser.validateLink = _ADDRESS.match
    return parser


def _our_token(state: Any, silent: bool) -> bool:
    for token, pattern in _OUR_TOKENS.items():
        if match := pattern.match(state.src, state.pos, state.posMax):
            if not silent:
                state.push(token, "", 0).content = match[1]
            state.pos = match.end()
            return True
    return False


@dataclass(frozen=True)
class _MarkedText:
    source: str
    text: str  # with a marker in place of each span
    spans: list[Span]

    def as_typed(self, text: str) -> str:
        """A piece of the marked text, with its spans put back."""

        def source_of(marker: re.Match[str]) -> str:
            span = self.spans[int(marker[1])]
            return self.source[span.start : span.end]

        return _MARKER.sub(source_of, text)


def _marked(markdown: str, place: Place) -> _MarkedText:
    pieces: list[str] = []
    marked: list[Span] = []
    position = 0
    for span in spans(_without_fences(markdown), place):
        content, end = span.content, span.end
        if markdown[markdown.rfind("\n", 0, span.start) + 1 : span.start].lstrip().startswith(">"):
            content = re.sub(r"\n[ >]*", "\n", content)
        if span.kind == "display" and (punctuation := _CLOSING_PUNCTUATION.match(markdown, end)):
            content, end = content + punctuation[0], punctuation.end()  # it stays on the formula's line
        pieces += [markdown[position : span.start], f"$\x01{len(marked)}\x02"]
        marked.append(span._replace(content=content, end=end))
        position = end
    return _MarkedText(markdown, "".join([*pieces, markdown[position:]]), marked)


def _without_fences(markdown: str) -> str:
    """With spaces in place of fenced code, so that everything else keeps its position."""
    lines = markdown.split("\n")
    for fence in (token for token in _parser().parse(markdown) if token.type == "fence"):
        first, after_last = fence.map
        lines[first:after_last] = (" " * len(line) for line in lines[first:after_last])
    return "\n".join(lines)


@dataclass(frozen=True)
class _ProseReader:
    marked: _MarkedText
    place: Place
    figure: Callable[[str], Text | None]
    in_table: bool = False

    def blocks(self, parent: Any, depth: int) -> Iterator[Block]:
        for node in parent.children:
            match node.type:
                case "paragraph":
                    self._check_is_no_table(node)
                    yield from _parted(self.text(node), depth)
                case "heading":
                    yield Paragraph.heading(self.text(node))
                case "bullet_list" | "ordered_list":
                    yield from self._items(node, depth + 1)
                case "blockquote":
                    quoted = self.blocks(node, depth)
                    yield from (replace(b, tone="aside") if isinstance(b, Paragraph) else b for b in quoted)
                case "fence":
                    yield self._fenced(node)
                case "hr":  # underscores are a line to write on
                    yield Paragraph((node.markup if "_" in node.markup else "* * *",), depth=depth)
                case "table":
                    yield replace(self, in_table=True)._table(node)

    def _items(self, node: Any, depth: int) -> Iterator[Block]:
        for number, item in enumerate(node.children, int(node.attrs.get("start", 1))):
            marker = f"{number}." if node.type == "ordered_list" else "•" if depth == 1 else "–"
            blocks = list(self.blocks(item, depth))
            first = blocks[0] if blocks else None
            opens = isinstance(first, Paragraph) and first.tone == "plain"
            yield Paragraph.item(marker, first.text if opens and isinstance(first, Paragraph) else (), depth)
            yield from blocks[1:] if opens else blocks

    def _fenced(self, node: Any) -> Block:
        code, language = self.marked.as_typed(node.content), self.marked.as_typed(node.info).strip()
        if language == "math":
            return Equation((formula(code, self.place, display=True),), is_centred=True)
        if not re.fullmatch(r"[\w+#{}.-]*", language):  # the code starts on the fence's own line
            code = f"{language}\n{code}"
        return Paragraph.code(code.expandtabs(4).rstrip("\n").split("\n"))

    def _check_is_no_table(self, paragraph: Any) -> None:
        """Markdown takes a table for a paragraph if its header and the rule below it differ in their columns."""
        text = "\n".join(line.strip() for line in paragraph.children[0].content.split("\n"))
        if rule := _TABLE_RULE.search(text, 1):
            header = text[: rule.start()].splitlines()[-1]
            raise fault(
                self._place_of(header), "text_table_header", cells=len(_cells(header)), columns=len(_cells(rule[0]))
            )

    def _table(self, node: Any) -> TableBlock:
        heading, *rows = (row for group in node.children for row in group.children)
        lines = self.marked.text.split("\n")
        for line in (lines[row.map[0]].lstrip("> \t") for row in rows):
            cells, columns = _cells(line), len(heading.children)
            if any(cell.strip() for cell in cells[columns:]):
                raise fault(self._place_of(line), "text_table_row", cells=len(cells), columns=columns)
        aligns: list[Any] = [cell.attrs.get("style", ":left").partition(":")[2] for cell in heading.children]
        headings = (TableColumn(self.text(cell), align) for cell, align in zip(heading.children, aligns, strict=True))
        return TableBlock(tuple(headings), tuple(table_row(*map(self.text, row.children)) for row in rows))

    def _place_of(self, line: str) -> Place:
        return self.place, f'"{clipped(self.marked.as_typed(line).strip())}"'

    def text(self, parent: Any, styles: frozenset[str] = frozenset()) -> Text:
        return tuple(part for node in parent.children for part in self._inline(node, styles))

    def _inline(self, node: Any, styles: frozenset[str]) -> Text:
        def styled(text: str) -> Inline:
            return Styled(text, _STYLES[styles]) if styles else text

        match node.type:
            case "text":
                return (styled(self.marked.as_typed(node.content)),) if node.content else ()
            case "softbreak":
                return (" ",)
            case "hardbreak":
                return (LineBreak(),)
            case "span":
                return (self._span(self.marked.spans[int(node.content)]),)
            case "placeholder":
                filled = self.figure(node.content) or (f"{{{node.content}}}",)
                return tuple(styled(part) if isinstance(part, str) else part for part in filled)
            case "strong" | "em":
                return self.text(node, styles | {node.type})
            case "link" if node.markup != "autolink":  # on paper an address must be seen
                address, title = (self.marked.as_typed(node.attrs.get(key, "")) for key in ("href", "title"))
                return (*self.text(node, styles), " (", Styled(address, "typed"), f", {title})" if title else ")")
            case "image":
                raise fault(self.place, "text_image", name=self.marked.as_typed(node.attrs["src"]))
        return self.text(node, styles)

    def _span(self, span: Span) -> Inline:
        content = span.content
        if self.in_table and not _CELL_BORDER.search(content):  # as on GitHub, where a cell's bars must be escaped
            content = content.replace(r"\|", "|")
        if span.kind == "code":
            return Styled(re.sub(r"^ (.*\S.*) $", r"\1", re.sub(r"\n\s*", " ", content)), "typed")
        return formula(content, self.place, display=span.kind == "display" and not self.in_table)


def _cells(row: str) -> list[str]:
    return _CELL_BORDER.split(re.sub(r"^\||(?<!\\)\|$", "", row.strip()))


def _parted(text: Text, depth: int) -> Iterator[Block]:
    """A paragraph, cut round each formula that stands on a line of its own."""
    words: list[Inline] = []
    for part in (*text, None):
        if part is not None and not (isinstance(part, Formula) and part.display):
            words.append(part)
            continue
        if any(not isinstance(word, str) or word.strip() for word in words):
            yield Paragraph(tuple(words), depth=depth)
        if isinstance(part, Formula):
            yield Equation((part,), is_centred=True)
        words = []
