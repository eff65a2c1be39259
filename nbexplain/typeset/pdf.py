"""Typst source into a PDF."""

import re
from functools import cache
from pathlib import Path

import typst

from nbexplain.errors import fault


def compiled(source: str, templates: Path | None) -> bytes:
    try:
        # Under PDF/A a character that no font has is an error; otherwise it would be an empty box.
        return typst.compile(source.encode(), font_paths=_fonts(), pdf_standards="a-2b")
    except typst.TypstError as error:
        if lacking := re.search(r'the text [`"]+(.+?)[`"]+ could not be displayed', str(error)):
            raise fault("PDF", "no_font", text=lacking[1]) from None
        if templates is None:
            raise
        raise fault(str(templates / "typst"), "typst", cause=str(error)) from None


@cache
def _fonts() -> typst.Fonts:
    return typst.Fonts()
