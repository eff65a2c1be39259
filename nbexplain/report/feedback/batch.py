"""A class's pages in HTML. The data is most of each page and the same on all, so it is set only once."""

from dataclasses import replace

from nbexplain.base.formats import FORMATS
from nbexplain.typeset.document import Content, Document, Section, TableBlock, TableColumn
from nbexplain.typeset.fit import fit_blocks
from nbexplain.typeset.render import RenderOptions, fill, render

_HTML = FORMATS["html"]


class Batch:
    def __init__(self, render_options: RenderOptions) -> None:
        self.render_options = render_options
        self._stand_ins: dict[
            int, tuple[TableBlock, TableBlock]
        ] = {}  # by the id of a table, which is kept so that it holds
        self._written: dict[int, tuple[str, str]] = {}  # the stand-in's HTML, and the table's

    def html(self, document: Document) -> str:
        tables = [
            block
            for section in document.sections
            for block in section.content
            if isinstance(block, TableBlock) and block.is_data
        ]
        if not tables or self.render_options.templates:  # a user's own templates may set a table in any way
            return str(render(document, _HTML, self.render_options))
        for table in tables:
            self._prepare(table)
        sections = tuple(map(self._with_stand_ins, document.sections))
        page = str(render(replace(document, sections=sections), _HTML, self.render_options))
        for table in tables:
            page = page.replace(*self._written[id(table)])
        return page

    def _prepare(self, table: TableBlock) -> None:
        if id(table) not in self._stand_ins:
            # It takes the whole line, so that nothing is set beside a table whose width it hides.
            simplified = TableBlock((TableColumn((str(len(self._stand_ins)),), share=1),), (), is_data=True)
            self._stand_ins[id(table)] = table, simplified
            self._written[id(table)] = self._alone(simplified), self._alone(table)

    def _with_stand_ins(self, section: Section) -> Section:
        if self._stand_ins.keys().isdisjoint(map(id, section.content)):
            return section
        return replace(section, content=tuple(map(self._stand_in, section.content)))

    def _stand_in(self, block: Content) -> Content:
        return self._stand_ins[id(block)][1] if id(block) in self._stand_ins else block

    def _alone(self, table: TableBlock) -> str:
        blocks = fit_blocks([table], _HTML.line, self.render_options.language.say("continued"))
        return str(fill("content", _HTML, self.render_options, blocks=blocks))
