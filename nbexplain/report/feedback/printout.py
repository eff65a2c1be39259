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


def printout(scripts: list[MarkedScript], pages_of: Callable[[str], FeedbackPages], options: RenderOptions) -> bytes:
    """The PDF, in which each student starts a page. `pages_of` gives a variant's feedback.

    A character that no font has would stop the whole class's printing, so it is written as its code.
    """
    characters = {character for script in scripts for text in _typed_texts(script) for character in text}
    rare = sorted(character for character in characters if character >= _FIRST_RARE)
    codes = {ord(character): f"[U+{ord(character):04X}]" for character in _without_a_font(rare, options)}
    sections: list[Section] = []
    for script in (_with_codes(script, codes) for script in scripts):
        variant = script.variant or ""
        page = pages_of(variant).document(script.marks, script.comments, variant)
        if sections:  # only the first student is under the document's own title
            title = Paragraph((" · ".join([page.title, *page.credits]),), "aside")
            sections.append(Section((script.name,), (title,), starts_page=True))
        else:
            sections.append(Section((script.name,), ()))
        sections += (replace(section, level=section.level + 1) for section in page.sections)
    return _pdf(replace(page, sections=tuple(sections)), options)


def _pdf(document: Document, options: RenderOptions) -> bytes:
    content = render(document, FORMATS["pdf"], options)
    assert isinstance(content, bytes)
    return content


def _typed_texts(script: MarkedScript) -> Iterator[str]:
    yield from (script.name, *script.comments.values())
    yield from (text for mark in script.marks.values() for text in (mark.typed, mark.read_as))


def _without_a_font(characters: list[str], options: RenderOptions) -> list[str]:
    """The characters that cannot be printed. They are found by halving, since Typst names only the first."""
    if not characters or _can_print(" ".join(characters), options):
        return []
    if len(characters) == 1:
        return characters
    half = len(characters) // 2
    return _without_a_font(characters[:half], options) + _without_a_font(characters[half:], options)


def _can_print(text: str, options: RenderOptions) -> bool:
    section = Section((), (Paragraph((text,)),))
    try:
        _pdf(Document("-", options.language.code, (section,)), options)
    except InputError as error:
        if error.key != "no_font":
            raise
        return False
    return True


def _with_codes(script: MarkedScript, codes: dict[int, str]) -> MarkedScript:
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
