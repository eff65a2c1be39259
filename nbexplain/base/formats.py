"""Each output format as one record: its endings, templates and writer, and how it is paged and finished."""

from dataclasses import dataclass
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Literal

from nbexplain.base.errors import Note, fault, listing, unknown_name, warn


@dataclass(frozen=True)
class Format:
    """It names its writer and does not import it, so that --help can list the formats at once."""

    name: str
    endings: tuple[str, ...] = ()
    templates: str = ""  # their folder; JSON has none
    writer: str = ""
    line: float = 0  # ems across a page
    fragment_line: float | None = None  # the same in someone else's document, if it can go in one
    paging: Literal["pages", "slides", "cropped"] = "pages"
    finish: Literal["", "latex", "pdf", "svg", "png", "docx"] = ""  # what is done with the filled template

    @property
    def has_fragments(self) -> bool:
        return self.fragment_line is not None or (self.paging == "slides" and self.finish == "latex")


FORMATS = {
    format.name: format
    for format in [
        Format("text", (".txt",), "text", "plain", line=54),
        Format("json", (".json",)),
        Format("html", (".html", ".htm"), "html", "html", line=46, fragment_line=46),
        Format("latex", (".tex",), "latex", "latex", line=46, fragment_line=33, finish="latex"),
        Format("beamer", (), "beamer", "latex", paging="slides", finish="latex"),
        Format("slides", (), "slides", "typst", paging="slides", finish="pdf"),
        Format("pdf", (".pdf",), "typst", "typst", line=48, finish="pdf"),
        Format("docx", (".docx",), "docx", "word", line=42, finish="docx"),
        Format("markdown", (".md", ".qmd"), "markdown", "markdown", line=70),
        Format("svg", (".svg",), "picture", "typst", line=58, paging="cropped", finish="svg"),
        Format("png", (".png",), "picture", "typst", line=58, paging="cropped", finish="png"),
    ]
}
MOODLE = Format("moodle", (), "moodle", "moodle", line=70)  # for exams alone
_ENDINGS = {ending: format for format in FORMATS.values() for ending in format.endings}
_NEVER_OURS = (".toml", ".xlsx", ".xls", ".ods", ".arff")


def format_named(name: str) -> Format:
    if name not in FORMATS:
        raise unknown_name("format", "format", name, FORMATS)
    return FORMATS[name]


def format_of(path: Path, chosen: str | None = None) -> Format:
    """The format that was chosen, or else the one that the file's ending names."""
    keep_sources(path)
    named = _ENDINGS.get(path.suffix.lower())
    found = format_named(chosen) if chosen else named
    if found is None:
        raise fault(str(path), "no_format", endings=listing(_ENDINGS, 20))
    if named and named.finish == "pdf" and found.finish == "latex":
        warn(Note("source_as_pdf", path=str(path), format=found.name))
    return found


def keep_sources(path: Path) -> None:
    """No result is a problem file or a workbook, so one that is there is the user's own."""
    if path.suffix.lower() in _NEVER_OURS and path.is_file():
        raise fault(str(path), "not_ours")


def template_folders() -> list[Traversable]:
    """Those that a user may replace, which the app's own pages are not."""
    parts = files("nbexplain.templates").iterdir()
    return [part for part in parts if part.is_dir() and not part.name.startswith("_") and part.name != "app"]
