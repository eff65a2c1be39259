"""Compiling Typst source into a PDF or a picture."""

import re
from functools import cache
from pathlib import Path
from typing import Any

import typst

from nbexplain.base.errors import input_error

_PIXELS_AN_INCH = 300


def compile_typst(source: str, ending: str, templates: Path | None) -> bytes | str:
    """The file of this `ending`: pdf, png or svg. An error is blamed on the user's `templates`, if any."""
    try:
        # Under PDF/A a character that no font has is an error; otherwise it would be an empty box.
        pdf = typst.compile(source.encode(), font_paths=_fonts(), pdf_standards="a-2b")
        if ending == "pdf":
            return pdf
        picture_format: Any = ending
        picture: Any = typst.compile(source.encode(), font_paths=_fonts(), format=picture_format, ppi=_PIXELS_AN_INCH)
        return picture.decode() if ending == "svg" else picture
    except typst.TypstError as error:
        if missing := re.search(r'the text [`"]+(.+?)[`"]+ could not be displayed', str(error)):
            raise input_error("PDF", "no_font", text=missing[1]) from None
        if templates is None:
            raise
        raise input_error(str(templates / "typst"), "typst", cause=str(error)) from None


@cache
def _fonts() -> typst.Fonts:
    return typst.Fonts()
