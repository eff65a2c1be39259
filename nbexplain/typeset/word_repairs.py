"""Corrects what pandoc writes against ISO/IEC 29500, the standard of Word files."""

import re
from io import BytesIO
from zipfile import ZipFile

_BODY = "word/document.xml"
# Ordinary text in an equation is marked by m:nor, and may then have neither m:scr nor m:sty.
_TEXT_IN_MATHS = re.compile(r'<m:rPr><m:nor ?/>((?:<m:(?:scr|sty) m:val="[\w-]+" ?/>)+)</m:rPr>')
# What says the same as each value of m:scr and m:sty, for ordinary text.
_TEXT_PROPERTIES = {
    "monospace": '<w:rFonts w:ascii="Consolas" w:hAnsi="Consolas"/>',
    "sans-serif": '<w:rFonts w:ascii="Calibri" w:hAnsi="Calibri"/>',
    "b": "<w:b/>",
    "i": "<w:i/>",
    "bi": "<w:b/><w:i/>",
}
_ALIGNMENT_BEFORE_COUNT = re.compile(r"(<m:mcJc [^>]*/>)(<m:count [^>]*/>)")  # of a matrix's column
_PICTURE_AS_DESCRIPTION = re.compile(r'(<pic:cNvPr[^>]*?) descr="data:[^"]*"')  # the whole image, in base64


def repaired(docx: bytes) -> bytes:
    output = BytesIO()
    with ZipFile(BytesIO(docx)) as source, ZipFile(output, "w") as target:
        for member in source.infolist():
            content = source.read(member)
            target.writestr(member, _repaired_body(content.decode()) if member.filename == _BODY else content)
    return output.getvalue()


def _repaired_body(xml: str) -> str:
    xml = _TEXT_IN_MATHS.sub(_with_text_properties, xml)
    xml = _ALIGNMENT_BEFORE_COUNT.sub(r"\2\1", xml)
    return _PICTURE_AS_DESCRIPTION.sub(r"\1", xml)


def _with_text_properties(match: re.Match[str]) -> str:
    values = re.findall(r'm:val="([\w-]+)"', match[1])
    properties = "".join(xml for value, xml in _TEXT_PROPERTIES.items() if value in values)
    return "<m:rPr><m:nor/></m:rPr>" + (f"<w:rPr>{properties}</w:rPr>" if properties else "")
