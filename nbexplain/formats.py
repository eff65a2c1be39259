"""The output formats, and the file endings that pick them."""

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


def format_of(path: Path) -> str:
    if path.suffix.lower() not in _ENDINGS:
        raise InputError(f"{path}: the ending names no format. Use one of {listing(_ENDINGS)}, or give the format.")
    return _ENDINGS[path.suffix.lower()]
