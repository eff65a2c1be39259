"""A Document through its format's Jinja templates."""

import traceback
import unicodedata
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, Literal, TypeAlias

import jinja2
from markupsafe import Markup

from nbexplain.base.errors import InputError, Note, Place, fault, line_of, listing, require, warn
from nbexplain.base.formats import Format
from nbexplain.typeset import slides, terminal
from nbexplain.typeset.document import Document, Equation, LineBreak, Styled
from nbexplain.typeset.fit import fit
from nbexplain.typeset.language import Language
from nbexplain.typeset.lists import lists
from nbexplain.typeset.maths import Maths
from nbexplain.typeset.writers import latex, typst
from nbexplain.typeset.writers.html import HtmlWriter
from nbexplain.typeset.writers.markdown import MarkdownWriter, fenced
from nbexplain.typeset.writers.moodle import MoodleWriter
from nbexplain.typeset.writers.plain import PlainWriter
from nbexplain.typeset.writers.word import WordWriter
from nbexplain.typeset.writers.writer import Writer

Aspect: TypeAlias = Literal["4:3", "16:9", "16:10", "3:2", "5:4", "14:9"]

# Braces are TeX's and Typst's own, and {# would open a Jinja comment.
_ANGLES = {"block": ("<%", "%>"), "variable": ("<<", ">>"), "comment": ("<#", "#>")}
_PRINTED_AS_IT_IS = (Markup, jinja2.Undefined)
_MOST_KEPT = 4096  # texts of macros


@dataclass(frozen=True)
class RenderOptions:
    """How a Document is to be written, whatever it says."""

    language: Language
    templates: Path | None = None
    fragment: bool = False
    overlays: bool = True
    theme: str | None = None
    aspect: Aspect = "16:9"


_WRITERS: dict[str, type[Writer]] = {
    "plain": PlainWriter,
    "html": HtmlWriter,
    "markdown": MarkdownWriter,
    "moodle": MoodleWriter,
    "latex": latex.LatexWriter,
    "typst": typst.TypstWriter,
    "word": WordWriter,
}


def render(document: Document, format: Format, render_options: RenderOptions) -> str | bytes:
    require(format.has_fragments or not render_options.fragment, "", "no_fragment", format=format.name)
    template, continued = (
        "fragment" if render_options.fragment else "document",
        render_options.language.say("continued"),
    )
    if format.finish == "docx":
        from nbexplain.typeset.word import as_docx

        return as_docx(fit(document, format.line, continued), format, partial(fill, render_options=render_options))
    if format.paging != "slides":
        line = (render_options.fragment and format.fragment_line) or format.line
        return fill(template, format, render_options, document=fit(document, line, continued))
    room = slides.ROOMS[render_options.aspect]
    found = slides.frames(document, room, continued, overlays=render_options.overlays, fragment=render_options.fragment)
    shape = {
        "overlays": render_options.overlays,
        "theme": render_options.theme,
        "aspect": render_options.aspect,
        "room": room,
    }
    return fill(template, format, render_options, document=document, frames=found, **shape)


def fill(template: str, format: Format, render_options: RenderOptions, **values: Any) -> str | bytes:
    """Any template of a format, filled in and finished."""
    environment = _environment(format.writer, render_options.fragment, render_options.templates)
    try:
        text = environment.get_template(f"{format.templates}/{template}.j2").render(
            say=render_options.language.say, **values
        )
    except Exception as error:
        if render_options.templates is None or isinstance(error, InputError):
            raise
        raise fault(_fault_place(error, render_options.templates), "template", cause=str(error)) from None
    if format.finish in ("pdf", "svg", "png"):
        from nbexplain.typeset.pdf import compiled

        return compiled(text, format.finish, render_options.templates)
    if format.finish == "latex" and (lacking := latex.unsupported(text)):
        named = listing((f"{c} (U+{ord(c):04X} {unicodedata.name(c, '')})" for c in lacking), 5)
        warn(Note("latex_fonts", characters=named))
    return text


@lru_cache(maxsize=32)
def _environment(notation: str, guest: bool, templates: Path | None) -> jinja2.Environment:
    writer = _WRITERS[notation](guest=guest)

    @lru_cache(maxsize=4096)  # a class's feedback pages repeat the same few words
    def words(text: str) -> Markup:
        return Markup(writer.text((text,)))

    def finalize(value: object) -> object:
        """Whatever a template prints is escaped for its format, unless it is markup already."""
        if isinstance(value, _PRINTED_AS_IT_IS):
            return value
        if type(value) is str:
            return words(value)
        if type(value) is tuple and len(value) == 1 and type(value[0]) is str:
            return words(value[0])
        if type(value) in (int, float):  # a coordinate or a counter
            return f"{value:.3f}".rstrip("0").removesuffix(".")
        parts = (
            value
            if isinstance(value, tuple)
            else (value if isinstance(value, Maths | Styled | LineBreak) else str(value),)
        )
        return Markup(writer.text(parts))

    @lru_cache(maxsize=512)  # a class's feedback pages show the same working
    def equation(block: Equation) -> Markup:
        return Markup(writer.equation(block.members))

    written: OrderedDict[tuple[object, ...], tuple[object, Markup]] = OrderedDict()

    def once(macro: Callable[..., Markup], *shared: object) -> Markup:
        """A macro's text, kept for the very same objects, since a class's pages share most of their blocks and rows."""
        key = (macro, *map(id, shared))
        kept = written.pop(key, None) or (shared, macro(*shared))  # the objects stay, so that none takes their ids
        written[key] = kept
        if len(written) > _MOST_KEPT:
            written.popitem(last=False)
        return kept[1]

    ours = jinja2.PackageLoader("nbexplain.templates", "")
    marks = _ANGLES if writer.owns_braces else {}
    delimiters: dict[str, Any] = {
        f"{kind}_{end}_string": mark
        for kind, pair in marks.items()
        for end, mark in zip(("start", "end"), pair, strict=True)
    }
    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader([jinja2.FileSystemLoader(templates, "utf-8-sig"), ours]) if templates else ours,
        autoescape=True,
        finalize=finalize,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        optimized=False,  # folding constants costs more at start-up than it ever saves
        auto_reload=templates is not None,
        **delimiters,
    )
    environment.filters |= {"equation": equation, "literal": lambda text: Markup(typst.literal(text))}
    environment.filters |= {"fenced": lambda lines: Markup(fenced(lines)), "lists": lists, **terminal.FILTERS}
    environment.globals["once"] = once
    return environment


def _fault_place(error: Exception, templates: Path) -> Place:
    if isinstance(error, jinja2.TemplateSyntaxError):
        return line_of(str(error.filename), error.lineno)
    # Jinja rewrites the traceback so that its frames are lines of the templates.
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if not frame.filename.endswith(".py")]
    own = [frame for frame in frames if Path(frame.filename).resolve().is_relative_to(templates.resolve())] or frames
    return line_of(own[-1].filename, own[-1].lineno or 0) if own else str(templates)
