"""What every result can do: write itself in any format, save itself, and show itself in a notebook."""

import warnings
from pathlib import Path
from typing import Any, Literal, overload

from nbexplain import files
from nbexplain.errors import InputError, unknown
from nbexplain.formats import FORMATS, format_of
from nbexplain.report.json_form import as_json
from nbexplain.report.options import Options
from nbexplain.report.story.narrator import Narrator
from nbexplain.solver.sheet import Sheet
from nbexplain.typeset.document import Document
from nbexplain.typeset.render import render


class Result:
    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet

    @overload
    def render(self, format: Literal["pdf"], **options: Any) -> bytes: ...
    @overload
    def render(self, format: str = "text", **options: Any) -> str: ...
    def render(self, format: str = "text", **options: Any) -> str | bytes:
        """The result as text, json, html, latex, beamer, markdown or pdf (which is bytes).

        Options: language, digits, decimal_sign, title, author, course, only, blank, fragment, overlays, theme and
        templates. They mean what the command's flags do.
        """
        if format not in FORMATS:
            raise InputError(f"format: {unknown('format', format, FORMATS)}")
        chosen = Options(**options)
        if chosen.theme and (format != "beamer" or chosen.fragment):
            warnings.warn("A theme is for a whole beamer deck, so it has no effect here.", stacklevel=2)
        look = chosen.look(self._sheet.problem.wording)
        narrator = chosen.narrator(self._sheet, look)
        if format != "json":
            return render(self._document(narrator, chosen), format, look)
        if chosen.blank or chosen.fragment:
            raise InputError("json has no blank or fragment form. Choose a document format, such as html or latex.")
        return as_json(self._data(narrator, chosen))

    def save(self, path: str | Path, format: str | None = None, **options: Any) -> None:
        """Write a file, in the format that its ending names. An old file is replaced only by a complete one."""
        files.write(Path(path), self.render(format_of(Path(path), format), **options))

    @property
    def notes(self) -> list[str]:
        """Remarks on how the problem was read and solved."""
        return notes_of(self)

    def _document(self, narrator: Narrator, options: Options) -> Document:
        raise NotImplementedError

    def _data(self, narrator: Narrator, options: Options) -> dict[str, Any]:
        raise NotImplementedError

    def _repr_html_(self) -> str:
        return self.render("html", fragment=True)

    def __str__(self) -> str:
        return self.render()


def notes_of(result: Result, **options: Any) -> list[str]:
    """In the language, and with the figures, that the options choose."""
    return Options(**options).narrator(result._sheet).notes
