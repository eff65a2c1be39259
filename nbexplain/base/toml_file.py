"""Reading TOML. The error for a line that does not parse shows the line corrected, where that can be guessed."""

import json
import re
import tomllib
from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import Any, NamedTuple

from nbexplain.base import files, limits
from nbexplain.base.errors import InputError, Note, Place, input_error, line_place, truncate

_LONGEST_LINE_SHOWN = 200  # characters
_LONGEST_LINE_CORRECTED = 2000
_QUOTED = r"""\"(?:[^"\\]|\\.)*"|'[^']*'"""
_STRAIGHT_QUOTES = str.maketrans("“”„«»‘’\u00a0", '"""""\'\' ')
_COMMA_BETWEEN_PAIRS = r",(?![0-9]+\s*(?:,|%|$))"  # not the decimal comma of { a = 0,5 }

_STRING_OR_COMMENT = re.compile(
    r"""#.*|\'\'\'[\s\S]*?\'\'\'|'[^'\n]*'"""
    r'|(?:(?P<key>\b\w+)[ \t]*=[ \t]*)?(?P<double_quoted>"""(?:[^\\]|\\[\s\S])*?"""|"(?:[^"\\\n]|\\.)*")'
)
_BACKSLASH_OR_DOLLARS = re.compile(r"\\(?:\\|(?P<word>[A-Za-z]+)|(?P<sign>[,;:!{}%()\[\]|]))|(?P<dollars>\$+)")
_UNICODE_ESCAPE = re.compile(r"\\(u[0-9A-Fa-f]{4}|U[0-9A-Fa-f]{8})")
# Commands that start like \t, \r or \n, and are TeX even outside dollar signs.
_COMMON_TEX = ("times", "theta", "tfrac", "textbf", "textit", "right", "rightarrow", "rho", "neq", "nabla")
_PATH_KEYS = ("data", "file")


class TomlFile(NamedTuple):
    """A file's parsed content, its text, and any note on its encoding."""

    content: dict[str, Any]
    text: str
    notes: tuple[Note, ...]


def read_toml(path: Path, encoding: str | None = None) -> TomlFile:
    source = files.file_place(path)
    with files.text_stream(files.read_bytes(path, limits.TOML_BYTES), source, encoding) as stream:
        text = stream.read()
        notes = files.encoding_notes(stream, source, encoding)
    return TomlFile(parse_toml(text, source), text, notes)


def parse_toml(text: str, source: Place) -> dict[str, Any]:
    """The content, with Decimals in place of floats."""
    if "\\" in text:
        _check_backslashes(text, source)
    try:
        return tomllib.loads(text, parse_float=Decimal)
    except tomllib.TOMLDecodeError as error:
        raise _syntax_error(str(error), text.split("\n"), source) from None
    except (ValueError, InvalidOperation):
        raise input_error(source, "toml_digits", limit=limits.DIGITS) from None
    except RecursionError:
        raise input_error(source, "toml_nesting") from None


def toml_string(text: str) -> str:
    """The text as a TOML string."""
    return json.dumps(text, ensure_ascii=False)


def toml_key(name: str) -> str:
    """The name as a TOML key, in quotes only if it needs them."""
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else toml_string(name)


def _check_backslashes(text: str, source: Place) -> None:
    r"""Refuse TeX and Windows paths between double quotes, where TOML reads \frac as a form feed and "rac"."""
    for string in _STRING_OR_COMMENT.finditer(text):
        key = (string["key"] or "").lower()
        if not string["double_quoted"] or key == "table":  # in a table, \t and \n are meant
            continue
        if escape := _unintended_escape(string["double_quoted"], is_path=key in _PATH_KEYS):
            line = text.count("\n", 0, string.start("double_quoted") + escape.start()) + 1
            raise input_error(line_place(source, line), "toml_backslash", command=truncate(escape[0]))


def _unintended_escape(string: str, *, is_path: bool) -> re.Match[str] | None:
    """The first backslash that is neither a Unicode escape nor likely to be meant as a tab or a line break."""
    in_maths = False
    for match in _BACKSLASH_OR_DOLLARS.finditer(string):
        if match["dollars"]:
            in_maths = not in_maths
        elif match["sign"]:
            return match
        elif (word := match["word"]) and not _UNICODE_ESCAPE.match(string, match.start()):
            is_tex = word in _COMMON_TEX or (in_maths and len(word) > 1 and "$" in string[match.end() :])
            if is_path or is_tex or word[0] not in "tnr":
                return match
    return None


def _syntax_error(message: str, lines: list[str], source: Place) -> InputError:
    """Our error for tomllib's, which gives its cause and position only in its message."""
    position = re.search(r"at line (\d+), column (\d+)", message)
    if position is None and any(clue in message for clue in ("'''", '"""', "Unterminated", "Unclosed")):
        return input_error(source, "toml_unclosed")
    number = int(position[1]) if position else len(lines)
    line, place = lines[number - 1].strip(), line_place(source, number)
    shown = truncate(line, _LONGEST_LINE_SHOWN)
    if message.startswith("Cannot"):  # "Cannot overwrite a value", or "Cannot declare a table twice"
        return input_error(place, "toml_twice", line=shown)
    character = lines[number - 1][int(position[2]) - 1 :][:1] if position else ""
    if character != "\t" and not character.isprintable():
        return input_error(place, "toml_invisible", code=f"U+{ord(character):04X}", line=shown)
    corrected = _correct_line(line) if len(line) < _LONGEST_LINE_CORRECTED else line
    if corrected == line or not _parses(corrected):
        return input_error(place, "toml_line", line=shown)
    return input_error(place, "toml_corrected", line=line, corrected=corrected)


def _parses(text: str) -> bool:
    try:
        tomllib.loads(text)
    except (ValueError, RecursionError):
        return False
    return True


def _correct_line(line: str) -> str:
    """A guess at what was meant: `Wind speed: “Weak”` becomes `"Wind speed" = "Weak"`."""
    line = _split(line.translate(_STRAIGHT_QUOTES), "#")[0]
    if line.startswith("["):
        return f"[{_correct_key(line.strip('[]'))}]"
    return _correct_pair(line)


def _correct_pair(text: str) -> str:
    sign = "=" if len(_split(text, "=")) > 1 else ":"
    key, *value = _split(text, sign)
    return f"{_correct_key(key)} = {_correct_value(sign.join(value))}" if value else text


def _correct_key(text: str) -> str:
    return ".".join(part if re.fullmatch(_QUOTED, part) else toml_key(part) for part in _split(text, r"\."))


def _correct_value(text: str) -> str:
    if _parses(f"key = {text}"):
        return text
    if text.startswith("{"):
        pairs = _split(text[1:].removesuffix("}"), _COMMA_BETWEEN_PAIRS)
        return "{ " + ", ".join(map(_correct_pair, pairs)) + " }"
    if text.startswith("["):
        values = _split(text[1:].removesuffix("]"), ",")
        return "[" + ", ".join(map(_correct_value, values)) + "]"
    return text.lower() if text in ("True", "False", "TRUE", "FALSE") else toml_string(text.strip("\"'"))


def _split(text: str, separator: str) -> list[str]:
    """Split wherever the pattern `separator` matches outside quotes and brackets."""
    parts, start, depth = [], 0, 0
    for match in re.finditer(rf"{_QUOTED}|(?P<open>[\[{{])|(?P<close>[\]}}])|(?P<separator>{separator})", text):
        depth += bool(match["open"]) - bool(match["close"])
        if match["separator"] and depth == 0:
            parts.append(text[start : match.start()].strip())
            start = match.end()
    return [*parts, text[start:].strip()]
