"""Reading TOML, and showing a line that will not parse as it should be."""

import json
import re
import tomllib
from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import Any, NamedTuple

from nbexplain.base import files, limits
from nbexplain.base.errors import InputError, Note, Place, clipped, fault, line_of

_QUOTED = r"""\"(?:[^"\\]|\\.)*"|'[^']*'"""
_CURLY = str.maketrans("“”„«»‘’\u00a0", '"""""\'\' ')
_STRINGS = re.compile(
    r"""#.*|\'\'\'[\s\S]*?\'\'\'|'[^'\n]*'"""
    r'|(?P<key>\b\w+[ \t]*=[ \t]*)?(?P<basic>"""(?:[^\\]|\\[\s\S])*?"""|"(?:[^"\\\n]|\\.)*")'
)
_BACKSLASHED = re.compile(r"\\(?:\\|(?P<word>[A-Za-z]+)|(?P<sign>[,;:!{}%()\[\]|]))|(?P<dollars>\$+)")
_UNICODE_ESCAPE = re.compile(r"\\(u[0-9A-Fa-f]{4}|U[0-9A-Fa-f]{8})")
_PLAINLY_TEX = ("times", "theta", "tfrac", "textbf", "textit", "right", "rightarrow", "rho", "neq", "nabla")


class Toml(NamedTuple):
    content: dict[str, Any]
    text: str
    notes: tuple[Note, ...]


def read_toml(path: Path, encoding: str | None = None) -> Toml:
    source = files.name_of(path)
    with files.as_text(files.read_bytes(path, limits.TOML_BYTES), source, encoding) as stream:
        text = stream.read()
        notes = files.encoding_notes(stream, source, encoding)
    return Toml(parse_toml(text, source), text, notes)


def parse_toml(text: str, source: Place) -> dict[str, Any]:
    _check_backslashes(text, source)
    try:
        return tomllib.loads(text, parse_float=Decimal)
    except tomllib.TOMLDecodeError as error:
        raise _explained(str(error), text.split("\n"), source) from None
    except (ValueError, InvalidOperation):
        raise fault(source, "toml_digits", limit=limits.DIGITS) from None
    except RecursionError:
        raise fault(source, "toml_nesting") from None


def _check_backslashes(text: str, source: Place) -> None:
    r"""Between double quotes TOML reads \frac as a form feed and "rac", with no error."""
    for string in _STRINGS.finditer(text) if "\\" in text else ():
        key = (string["key"] or "").rstrip("= \t").lower()
        if not string["basic"] or key == "table":  # where \t and \n are meant
            continue
        in_maths = False
        for found in _BACKSLASHED.finditer(string["basic"]):
            in_maths ^= bool(found["dollars"])
            word = found["word"]
            if word and _UNICODE_ESCAPE.match(string["basic"], found.start()):
                continue
            is_white_space = word and word[0] in "tnr" and word not in _PLAINLY_TEX
            closes = "$" in string["basic"][found.end() :]
            may_be_meant = is_white_space and key not in ("data", "file") and not (in_maths and closes and word[1:])
            if (word or found["sign"]) and not may_be_meant:
                number = text.count("\n", 0, string.start("basic") + found.start()) + 1
                raise fault(line_of(source, number), "toml_backslash", command=clipped(found[0]))


def quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def as_key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else quoted(name)


def _explained(error: str, lines: list[str], source: Place) -> InputError:
    """tomllib says what is wrong only in the text of its message."""
    at = re.search(r"at line (\d+), column (\d+)", error)
    if at is None and any(mark in error for mark in ("'''", '"""', "Unterminated", "Unclosed")):
        return fault(source, "toml_unclosed")
    number = int(at[1]) if at else len(lines)
    line, place = lines[number - 1].strip(), line_of(source, number)
    if error.startswith("Cannot"):
        return fault(place, "toml_twice", line=clipped(line, 200))
    culprit = lines[number - 1][int(at[2]) - 1 :][:1] if at else ""
    if culprit != "\t" and not culprit.isprintable():
        return fault(place, "toml_invisible", code=f"U+{ord(culprit):04X}", line=clipped(line, 200))
    corrected = _corrected(line.translate(_CURLY)) if len(line) < 2000 else line
    if corrected == line or not _parses(corrected):
        return fault(place, "toml_line", line=clipped(line, 200))
    return fault(place, "toml_corrected", line=line, corrected=corrected)


def _parses(text: str) -> bool:
    try:
        tomllib.loads(text)
    except (ValueError, RecursionError):
        return False
    return True


def _corrected(line: str) -> str:
    line = _split(line, "#")[0]
    if line.startswith("["):
        return f"[{_key(line.strip('[]'))}]"
    return _pair(line)


def _pair(text: str) -> str:
    sign = "=" if len(_split(text, "=")) > 1 else ":"
    key, *value = _split(text, sign)
    return f"{_key(key)} = {_value(sign.join(value))}" if value else text


def _key(text: str) -> str:
    return ".".join(part if re.fullmatch(_QUOTED, part) else as_key(part) for part in _split(text, "."))


def _value(text: str) -> str:
    if _parses(f"key = {text}"):
        return text
    if text.startswith("{"):  # a comma before a digit is a decimal comma, unless a key starts there
        return "{ " + ", ".join(map(_pair, _split(text[1:].removesuffix("}"), r",(?![0-9]+\s*(?:,|%|$))"))) + " }"
    if text.startswith("["):
        return "[" + ", ".join(map(_value, _split(text[1:].removesuffix("]"), ","))) + "]"
    return text.lower() if text in ("True", "False", "TRUE", "FALSE") else quoted(text.strip("\"'"))


def _split(text: str, separator: str) -> list[str]:
    """At a separator (one character, or a pattern) that is outside quotes and brackets."""
    pattern = re.escape(separator) if len(separator) == 1 else separator
    parts, start, depth = [], 0, 0
    for match in re.finditer(rf"{_QUOTED}|[\[\]{{}}]|(?P<cut>{pattern})", text):
        depth += (match[0] in ("[", "{")) - (match[0] in ("]", "}"))
        if match["cut"] and depth == 0:
            parts.append(text[start : match.start()].strip())
            start = match.end()
    return [*parts, text[start:].strip()]
