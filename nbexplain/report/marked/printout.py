"""Every student's feedback in one PDF."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from nbexplain.errors import InputError
from nbexplain.formats import FORMATS
from nbexplain.marking.grading import Script
from nbexplain.report.marked.pages import Pages
from nbexplain.typeset.document import Document, Paragraph, Section
from nbexplain.typeset.render import Look, render

_FIRST_RARE = "\u0180"  # the font has every Latin letter before this one


def printout(scripts: list[Script], pages_of: Callable[[str], Pages], look: Look) -> bytes:
    """A character that no font has would stop the whole class's printing, so it is written as its code."""
    rare = {
        character for script in scripts for text in _texts(script) for character in text if character >= _FIRST_RARE
    }
    codes = {ord(character): f"[U+{ord(character):04X}]" for character in _lacking(sorted(rare), look)}
    sections: list[Section] = []
    for script in (_respelled(script, codes) for script in scripts):
        page = pages_of(script.variant or "").document(script.marks, script.comments, script.variant or "")
        heading = tuple(Paragraph((line,), "aside") for line in [" · ".join([page.title, *page.credits])] if sections)
        sections.append(Section((script.name,), heading, starts_page=bool(sections)))
        sections += (replace(section, level=section.level + 1) for section in page.sections)
    return _pdf(replace(page, sections=tuple(sections)), look)


def _pdf(document: Document, look: Look) -> bytes:
    content = render(document, FORMATS["pdf"], look)
    assert isinstance(content, bytes)
    return content


def _texts(script: Script) -> Iterator[str]:
    yield from (script.name, *script.comments.values())
    yield from (text for mark in script.marks.values() for text in (mark.typed, mark.read_as))


def _lacking(characters: list[str], look: Look) -> list[str]:
    """Found by halving, since Typst names only the first."""
    if not characters:
        return []
    try:
        _pdf(Document("-", look.language.code, (Section((), (Paragraph((" ".join(characters),)),)),)), look)
    except InputError as error:
        if error.key != "no_font":
            raise
        half = len(characters) // 2
        return _lacking(characters[:half], look) + _lacking(characters[half:], look) if half else characters
    return []


def _respelled(script: Script, codes: dict[int, str]) -> Script:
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
