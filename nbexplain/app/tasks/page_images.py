"""A PDF as pictures, which any browser shows, on a phone too."""

import io
from collections.abc import Iterator
from typing import NamedTuple

import pypdfium2

from nbexplain.app.project import Project
from nbexplain.base.errors import input_error
from nbexplain.base.folders import write_folder

_MOST_PAGES = 24
_PIXELS_ACROSS = 1100


class PageImages(NamedTuple):
    """How many of a PDF's pages have pictures, out of how many, and the first one's size in pixels."""

    shown: int = 0
    total: int = 0
    width: int = 0
    height: int = 0


def save_page_images(project: Project, pdf: bytes, name: str) -> PageImages:
    """Write the first pages to NAME/1.png, NAME/2.png and so on, among the project's previews."""
    try:
        document = pypdfium2.PdfDocument(pdf)
    except pypdfium2.PdfiumError:
        raise input_error(name, "app_bad_pdf") from None
    shown = min(len(document), _MOST_PAGES)
    write_folder(project.previews, _png_files(document, shown, name), [name])
    width, height = document[0].get_size()
    return PageImages(shown, len(document), _PIXELS_ACROSS, round(_PIXELS_ACROSS * height / width))


def _png_files(document: pypdfium2.PdfDocument, count: int, folder: str) -> Iterator[tuple[str, bytes]]:
    for index in range(count):
        page = document[index]
        scale = _PIXELS_ACROSS / max(page.get_width(), page.get_height() / 2)
        page.render(scale=scale).to_pil().save(picture := io.BytesIO(), "png", compress_level=1)
        yield f"{folder}/{index + 1}.png", picture.getvalue()
