"""The MathML of a lecturer's formula, as plain text and as Typst."""

import json
import re
import unicodedata
from xml.etree.ElementTree import Element, fromstring

_INVISIBLE = dict.fromkeys(range(0x2061, 0x2065))
_ACCENTS = {"ˆ": "\u0302", "^": "\u0302", "¯": "\u0304", "˜": "\u0303", "~": "\u0303", "˙": "\u0307", "¨": "\u0308"}
_ACCENTS |= {"→": "\u20d7", "\u0332": "\u0305", "‾": "\u0305"}
_BRACES = {"⏟": "underbrace", "⏞": "overbrace"}
_SCRIPTS = {"msub": "b", "munder": "b", "msup": "t", "mover": "t", "msubsup": "bt", "munderover": "bt"}
_TEXT_STYLES = {"b": "bold", "i": "italic", "code": "mono"}
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_LOWERED = dict(zip("0123456789ijkn", "₀₁₂₃₄₅₆₇₈₉ᵢⱼₖₙ", strict=True))


def as_plain(mathml: str) -> str:
    return " ".join(_plain(fromstring(mathml)).split())


def as_typst(mathml: str) -> str:
    """Each character is a string literal or an escape, so nothing in it can be code."""
    return _typst(fromstring(mathml))


def _text(node: Element) -> str:
    return "".join(node.itertext()).translate(_INVISIBLE)


def _accent(node: Element) -> str | None:
    if node.get("accent") != "true" or _text(node[1]) in _BRACES:
        return None
    return _ACCENTS.get(_text(node[1]), _text(node[1]))


def _plain(node: Element, *, tight: bool = False) -> str:
    def operand(part: Element) -> str:
        text = _plain(part, tight=True).strip()
        return text if re.fullmatch(r"[\w.,]+(\([^()]*\))?|\([^()]*\)|\S", text) else f"({text})"

    match node.tag:
        case "mo":
            text = _text(node).replace("∣", "|").replace("⋅", "·")
            if text in "()[]{}/′!%" or node.get("rspace") == "0" or (tight and text in "+−="):
                return text or " "
            return f"{text} " if text in ",;" else f" {text} "
        case "mi" | "mn" | "mtext":
            return unicodedata.normalize("NFKC", _text(node))
        case "mspace":
            return " " if node.get("width") else ""
        case "mphantom":
            return ""
        case "mfrac" if node.get("linethickness") != "0":
            return f" {operand(node[0])}/{operand(node[1])} "
        case "mfrac" | "mtable":
            return "; ".join(_plain(part).strip() for part in node)
        case "mtr":
            return " ".join(map(_plain, node))
        case "msqrt":
            return f"√({''.join(_plain(part, tight=True) for part in node).strip()})"
        case "mroot":
            return f"{operand(node[0])}^(1/{operand(node[1])})"
        case tag if tag in _SCRIPTS:
            base = _plain(node[0], tight=tight).strip()
            if accent := _accent(node):
                return unicodedata.normalize("NFC", "".join(letter + accent for letter in base))
            scripts = (_script(place, operand(part)) for place, part in zip(_SCRIPTS[tag], node[1:], strict=True))
            return base + "".join(scripts) + (" " if "under" in tag else "")
    return "".join(_plain(part, tight=tight) for part in node)


def _script(place: str, text: str) -> str:
    if text in ("′", *_BRACES):
        return "′" if text == "′" else ""
    if place == "t":
        return text.translate(_RAISED) if text.isdecimal() else f"^{text}"
    return _LOWERED.get(text, f"_{text}")


def _typst(node: Element) -> str:
    text = _text(node)
    literal = json.dumps(text, ensure_ascii=False)
    match node.tag:
        case "mi" if len(text) == 1:
            return f"upright({_escaped(text)})" if node.get("mathvariant") == "normal" else _escaped(text)
        case "mi":
            return f"op({literal})"
        case "mo" if node.get("stretchy") == "false" or node.get("rspace") == "0":
            return _tight(text)
        case "mo":
            return _escaped(text)
        case "mn":
            return f"#figures({literal});"
        case "mtext":
            style = next((_TEXT_STYLES[part.tag] for part in node if part.tag in _TEXT_STYLES), "upright")
            return f"{style}(#word({literal});)"
        case "mspace":
            width = re.fullmatch(r"(\d+(\.\d+)?)em", node.get("width", ""))
            return f"#h({width[1]}em, weak: true);" if width else ""
    parts = [_typst(part) or '""' for part in node]
    match node.tag:
        case "mfrac" if node.get("linethickness") == "0":
            return f"vec(delim: #none, {parts[0]} , {parts[1]} )"
        case "mfrac":
            return f"frac({parts[0]} , {parts[1]} )"
        case "msqrt":
            return f"sqrt({' '.join(parts)} )"
        case "mroot":
            return f"root({parts[1]} , {parts[0]} )"
        case "mphantom":
            return f"#hide(${' '.join(parts)}$);"
        case "menclose":
            return f"#box(stroke: 0.5pt, inset: 3pt, baseline: 3pt, ${' '.join(parts)}$);"
        case "mtable":
            is_left = any("text-align" in cell.get("style", "") for cell in node.iter("mtd"))
            return f"mat(delim: #none, align: #{'left' if is_left else 'center'}, {' ; '.join(parts)} )"
        case "mtr":
            return " , ".join(parts)
        case tag if tag in _SCRIPTS:
            return _attached(node, parts)
        case "mrow" if len(node) > 1 and node[0].tag == node[-1].tag == "mo" and "stretchy" not in node[0].attrib:
            return f"lr({' '.join(parts)} )" if _text(node[0]) in "([{|‖⟨⌊⌈" else " ".join(parts)
    return " ".join(part for part in parts if part != '""')


def _attached(node: Element, parts: list[str]) -> str:
    if accent := _accent(node):
        return f"overline({parts[0]} )" if accent == "\u0305" else f'accent({parts[0]} , "\\u{{{ord(accent[0]):x}}}")'
    if _text(node[1]) in _BRACES:
        return f"{_BRACES[_text(node[1])]}({parts[0]} )"
    if node.get("accentunder") == "true":
        return f"underline({parts[0]} )"
    base = f"scripts({parts[0]} )" if node.tag.startswith("ms") else f"limits({parts[0]} )"
    scripts = (f" , {place}: {part}" for place, part in zip(_SCRIPTS[node.tag], parts[1:], strict=True))
    return f"attach({base}{''.join(scripts)} )"


def _escaped(text: str) -> str:
    return " ".join(c if c.isalpha() else f"\\u{{{ord(c):x}}}" for c in text)


def _tight(text: str) -> str:
    kind = "opening" if text in "([{⟨⌊⌈" else "closing" if text in ")]}⟩⌋⌉" else "normal"
    return f'class("{kind}", {_escaped(text)})' if text else ""
