"""Every student's feedback in one PDF."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from nbexplain.base.errors import InputError
from nbexplain.base.formats import FORMATS
from nbexplain.grading.gradebook import MarkedScript
from nbexplain.report.feedback.pages import FeedbackPages
from nbexplain.typeset.document import Document, Paragraph, Section
from nbexplain.typeset.render import RenderOptions, render

_FIRST_RARE = "\u0180"  # the font has every Latin letter before this one


def printout(
    scripts: list[MarkedScript], pages_of: Callable[[str], FeedbackPages], render_options: RenderOptions
) -> bytes:
    """A character that no font has would stop the whole class's printing, so it is written as its code."""
    rare = {
        character for script in scripts for text in _texts(script) for character in text if character >= _FIRST_RARE
    }
    codes = {ord(character): f"[U+{ord(character):04X}]" for character in _lacking(sorted(rare), render_options)}
    sections: list[Section] = []
    for script in (_respelled(script, codes) for script in scripts):
        page = pages_of(script.variant or "").document(script.marks, script.comments, script.variant or "")
        heading = tuple(Paragraph((line,), "aside") for line in [" · ".join([page.title, *page.credits])] if sections)
        sections.append(Section((script.name,), heading, starts_page=bool(sections)))
        sections += (replace(section, level=section.level + 1) for section in page.sections)
    return _pdf(replace(page, sections=tuple(sections)), render_options)


def _pdf(document: Document, render_options: RenderOptions) -> bytes:
    content = render(document, FORMATS["pdf"], render_options)
    assert isinstance(content, bytes)
    return content


def _texts(script: MarkedScript) -> Iterator[str]:
    yield from (script.name, *script.comments.values())
    yield from (text for mark in script.marks.values() for text in (mark.typed, mark.read_as))


def _lacking(characters: list[str], render_options: RenderOptions) -> list[str]:
    """Found by halving, since Typst names only the first."""
    if not characters:
        return []
    try:
        _pdf(
            Document("-", render_options.language.code, (Section((), (Paragraph((" ".join(characters),)),)),)),
            render_options,
        )
    except InputError as error:
        if error.key != "no_font":
            raise
        half = len(characters) // 2
        return (
            _lacking(characters[:half], render_options) + _lacking(characters[half:], render_options)
            if half
            else characters
        )
    return []


def _respelled(script: MarkedScript, codes: dict[int, str]) -> MarkedScript:
    if not codes:
        return script
    return replace(
        script,
        student=script.student.translate(codes),
        contacts={kind: text.translate(codes) for kind, text in script.contacts.items()},
        comments={name: text.translate(codes) for name, text in script.comments.items()},
        marks={
            name: replace(mark, typed=mark.typed.translate(codes), read_as=mark.read_as.translate(codes))
            for name, mark in script.marks.items()
        },
    )
