"""Typst source into a PDF."""

import re
from functools import cache
from pathlib import Path

import typst

from nbexplain.errors import InputError


def compiled(source: str, templates: Path | None) -> bytes:
    try:
        # Under PDF/A a character that no font has is an error; otherwise it would be an empty box.
        return typst.compile(source.encode(), font_paths=_fonts(), pdf_standards="a-2b")
    except typst.TypstError as error:
        if lacking := re.search(r'the text [`"]+(.+?)[`"]+ could not be displayed', str(error)):
            raise InputError(
                f'PDF: no font on this machine has "{lacking[1]}". Install one that does, such as a Noto font, '
                "or use --format html."
            ) from None
        if templates is None:
            raise
        raise InputError(f"{templates / 'typst'}: Typst cannot compile what these templates make: {error}") from None


@cache
def _fonts() -> typst.Fonts:
    return typst.Fonts()
