"""Reading TOML, and showing a line that will not parse as it should be."""

import json
import re
import tomllib
from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import Any

from nbexplain import files, limits
from nbexplain.errors import InputError, clipped

_QUOTED = r"""\"(?:[^"\\]|\\.)*"|'[^']*'"""
_CURLY = str.maketrans("“”„«»‘’\u00a0", '"""""\'\' ')


def read_toml(path: Path, encoding: str | None = None) -> dict[str, Any]:
    with files.as_text(files.read_bytes(path, limits.TOML_BYTES), str(path), encoding) as stream:
        return parse_toml(stream.read(), str(path))


def parse_toml(text: str, source: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text, parse_float=Decimal)
    except tomllib.TOMLDecodeError as error:
        raise InputError(_explained(str(error), text.split("\n"), source)) from None
    except (ValueError, InvalidOperation):
        raise InputError(f"{source}: a number is past the limit of {limits.DIGITS} digits. Round it.") from None
    except RecursionError:
        raise InputError(f"{source}: brackets are nested too deeply. No key takes more than three levels.") from None


def quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def as_key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else quoted(name)


def _explained(error: str, lines: list[str], source: str) -> str:
    cause = re.sub(r" \(at .*\)$", "", error)
    at = re.search(r"at line (\d+)", error)
    if at is None and any(mark in cause for mark in ("'''", '"""', "Unterminated", "Unclosed")):
        return f"{source}: the file ends inside a text or a list ({cause}). Close its quotes or its bracket."
    number = int(at[1]) if at else len(lines)
    line = lines[number - 1].strip()
    start = f"{source}, line {number}: "
    if cause.startswith("Cannot"):
        return f"{start}this is set twice. Remove it here or above:\n    {clipped(line, 200)}"
    corrected = _corrected(line.translate(_CURLY)) if len(line) < 2000 else line
    if corrected == line or not _parses(corrected):
        return f'{start}this is not TOML ({cause}). A line is name = "value", or a [heading]:\n    {clipped(line, 200)}'
    return f"{start}TOML cannot read\n    {line}\nWrite it as\n    {corrected}"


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
