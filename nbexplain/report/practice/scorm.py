"""The page as a SCORM 1.2 package, which Moodle, Canvas and Blackboard take."""

import io
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from nbexplain.report.practice.page import PracticePage

_PAGE = "index.html"
_LONGEST_TITLE = 200  # characters, by the standard
_READABLE = 0o644 << 16  # a file's permissions, where a zip keeps them


def package(page: PracticePage, html: str) -> bytes:
    """A zip of the page's HTML and a manifest."""
    title = page.document.title[:_LONGEST_TITLE]
    manifest = page.markup.filled("manifest", id=page.content.id, title=title, page=_PAGE)
    packed = io.BytesIO()
    with ZipFile(packed, "w") as archive:
        for name, text in {"imsmanifest.xml": manifest, _PAGE: html}.items():
            entry = ZipInfo(name)  # it has no date, so the same page gives the same bytes
            entry.external_attr = _READABLE
            archive.writestr(entry, text, ZIP_DEFLATED)
    return packed.getvalue()
