"""The output formats, the file endings that pick them, and the folders of their templates."""

import warnings
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path

from nbexplain.errors import InputError, listing

FORMATS = ("text", "json", "html", "latex", "beamer", "pdf", "markdown")
_ENDINGS = {
    ".txt": "text",
    ".json": "json",
    ".html": "html",
    ".htm": "html",
    ".tex": "latex",
    ".pdf": "pdf",
    ".md": "markdown",
    ".qmd": "markdown",
}


def format_of(path: Path, chosen: str | None = None) -> str:
    """The format that was chosen, or else the one that the file's ending names."""
    named = _ENDINGS.get(path.suffix.lower())
    if named == "pdf" and chosen in ("latex", "beamer"):
        warnings.warn(f"{path} gets {chosen} source, and not a PDF. Name it .tex, and compile that.", stacklevel=3)
    if not (found := chosen or named):
        raise InputError(f"{path}: the ending names no format. Use one of {listing(_ENDINGS)}, or give the format.")
    return found


def template_folders() -> list[Traversable]:
    return [part for part in files("nbexplain.templates").iterdir() if part.is_dir() and not part.name.startswith("_")]
