"""A Document through its format's Jinja templates."""

import traceback
import unicodedata
import warnings
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from nbexplain.errors import InputError, listing
from nbexplain.typeset import slides, terminal
from nbexplain.typeset.document import Document, Equation, Styled
from nbexplain.typeset.fit import fit
from nbexplain.typeset.language import Language
from nbexplain.typeset.maths import Maths
from nbexplain.typeset.writers import latex, typst
from nbexplain.typeset.writers.html import HtmlWriter
from nbexplain.typeset.writers.markdown import MarkdownWriter
from nbexplain.typeset.writers.moodle import MoodleWriter
from nbexplain.typeset.writers.plain import PlainWriter
from nbexplain.typeset.writers.writer import Writer

# Braces are TeX's and Typst's own, and {# would open a Jinja comment.
_ANGLES = {"block": ("<%", "%>"), "variable": ("<<", ">>"), "comment": ("<#", "#>")}


@dataclass(frozen=True)
class Look:
    """How a Document is to be written, whatever it says."""

    language: Language
    templates: Path | None = None
    fragment: bool = False
    overlays: bool = True
    theme: str | None = None


@dataclass(frozen=True)
class _Format:
    folder: str
    writer: Writer
    line: float  # ems
    angles: bool = False


_FORMATS = {
    "text": _Format("text", PlainWriter(), 54),
    "html": _Format("html", HtmlWriter(), 46),
    "markdown": _Format("markdown", MarkdownWriter(), 70),
    "latex": _Format("latex", latex.LatexWriter(), 46, angles=True),
    "latex fragment": _Format("latex", latex.LatexWriter(guest=True), 33, angles=True),
    "beamer": _Format("beamer", latex.LatexWriter(), slides.DECK_WIDTH, angles=True),
    "beamer fragment": _Format("beamer", latex.LatexWriter(guest=True), slides.GUEST_WIDTH, angles=True),
    "moodle": _Format("moodle", MoodleWriter(), 70),
    "pdf": _Format("typst", typst.TypstWriter(), 48, angles=True),
}


def render(document: Document, format: str, look: Look) -> str | bytes:
    name = f"{format} fragment" if look.fragment and format != "html" else format
    if name not in _FORMATS:
        raise InputError(f"{format} has no fragment form. Ask for a fragment in latex, beamer or html.")
    template = f"{_FORMATS[name].folder}/{'fragment' if look.fragment else 'document'}.j2"
    if format != "beamer":
        return fill(template, name, look, document=fitted(document, name, look))
    found = slides.frames(document, _FORMATS[name].line, look.language.say("continued"), overlays=look.overlays)
    return fill(template, name, look, document=document, frames=found, overlays=look.overlays, theme=look.theme)


def fitted(document: Document, format: str, look: Look) -> Document:
    return fit(document, _FORMATS[format].line, look.language.say("continued"))


def fill(template: str, format: str, look: Look, **values: Any) -> str | bytes:
    """Any template of a format; for pdf, also compiled."""
    try:
        text = _environment(format, look.templates).get_template(template).render(say=look.language.say, **values)
    except Exception as error:
        if look.templates is None or isinstance(error, InputError):
            raise
        raise InputError(
            f"{_fault_place(error, look.templates)}: {error}. Correct the template, or remove it."
        ) from None
    if format == "pdf":
        from nbexplain.typeset.pdf import compiled

        return compiled(text, look.templates)
    if isinstance(_FORMATS[format].writer, latex.LatexWriter) and (lacking := latex.unsupported(text)):
        named = listing((f"{c} (U+{ord(c):04X} {unicodedata.name(c, '')})" for c in lacking), 5)
        remedy = "Use --format pdf or html, or load a font that has them with fontspec and compile with lualatex."
        warnings.warn(f"LaTeX's standard fonts cannot show {named}. {remedy}", stacklevel=2)
    return text


@lru_cache(maxsize=32)
def _environment(format: str, templates: Path | None) -> jinja2.Environment:
    writer = _FORMATS[format].writer

    def finalize(value: object) -> object:
        """Whatever a template prints is escaped for its format, unless it is markup already."""
        if isinstance(value, Markup | jinja2.Undefined):
            return value
        if type(value) in (int, float):  # a coordinate or a counter
            return f"{value:.3f}".rstrip("0").removesuffix(".")
        parts = value if isinstance(value, tuple) else (value if isinstance(value, Maths | Styled) else str(value),)
        return Markup(writer.text(parts))

    @lru_cache(maxsize=512)  # a class's feedback pages show the same working
    def equation(block: Equation) -> Markup:
        return Markup(writer.equation(block.members))

    ours = jinja2.PackageLoader("nbexplain.templates", "")
    marks = _ANGLES if _FORMATS[format].angles else {}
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
        auto_reload=templates is not None,
        **delimiters,
    )
    environment.filters |= {"equation": equation, "literal": lambda text: Markup(typst.literal(text))}
    environment.filters |= terminal.FILTERS
    return environment


def _fault_place(error: Exception, templates: Path) -> str:
    if isinstance(error, jinja2.TemplateSyntaxError):
        return f"{error.filename}, line {error.lineno}"
    # Jinja rewrites the traceback so that its frames are lines of the templates.
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if not frame.filename.endswith(".py")]
    own = [frame for frame in frames if Path(frame.filename).resolve().is_relative_to(templates.resolve())] or frames
    return f"{own[-1].filename}, line {own[-1].lineno}" if own else str(templates)
