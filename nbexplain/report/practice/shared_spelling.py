"""The rules of spelling as the practice page gets them: the marker's own list, with patterns for JavaScript."""

import re
from dataclasses import dataclass, field
from typing import Any

from nbexplain.answers import patterns
from nbexplain.answers.spelling_rules import BEFORE_FOLDING, STAGES, SpellingRule
from nbexplain.base.words import LOOKALIKES, pattern_source

_TOKEN = re.compile(
    r"""
    \\.                                 # an escape
    | \[ \^? (?: \\. | [^\]\\] )+ \]    # a class
    | \( (?: \? (?: [:=!>] | <[=!] ) )? # the opening of a group
    | (?P<quantifier> [*+?] | \{[0-9]+(?:,[0-9]*)?\} ) (?P<mode> [+?]? )
    | .
    """,
    re.VERBOSE | re.DOTALL,
)
_WORD = r"\p{L}\p{N}_"
# JavaScript's \w, \d and \b know only ASCII, and Python's know every script.
_ESCAPES = {r"\w": _WORD, r"\d": r"\p{Nd}", r"\s": r"\s", r"\n": r"\n"}
_WHOLE_TOKENS = {
    r"\w": f"[{_WORD}]",
    r"\b": f"(?:(?<![{_WORD}])(?=[{_WORD}])|(?<=[{_WORD}])(?![{_WORD}]))",
    r"\S": r"\S",
    r"\Z": "$",
    r"[^\W_]": r"[\p{L}\p{N}]",
    r"[^\W\d]": r"[\p{L}\p{Nl}\p{No}_]",
    r"[^\W\d_]": r"[\p{L}\p{Nl}\p{No}]",
    "{": r"\{",
    "}": r"\}",
    "]": r"\]",
}
_NEEDS_ESCAPE = "^$\\.*+?()[]{}|"


def spelling_data() -> dict[str, Any]:
    """What templates/practice/spelling.js needs to read answers as `check` does, with the words now in use."""
    shared = {name: value for name, value in vars(patterns).items() if name.isupper() and not name.startswith("_")}
    return {
        "lookalikes": LOOKALIKES,
        "patterns": {name: for_javascript(pattern_source(template)) for name, template in shared.items()},
        "beforeFolding": list(map(_rule_data, BEFORE_FOLDING)),
        "stages": [{"condition": stage.condition, "rules": list(map(_rule_data, stage.rules))} for stage in STAGES],
    }


def _rule_data(rule: SpellingRule) -> dict[str, Any]:
    meanings = [meaning if isinstance(meaning, str) else {"rewrite": meaning.__name__} for meaning in rule.meanings]
    return {"name": rule.name, "pattern": for_javascript(pattern_source(rule.pattern)), "meanings": meanings}


@dataclass
class _PatternGroup:
    """A group that is open, and what has been translated of it."""

    opening: str
    pieces: list[str] = field(default_factory=list)


def for_javascript(source: str) -> str:
    """A Python regular expression as one for JavaScript's flag `u`. ValueError if it uses what is not translated.

    JavaScript has no atomic groups or possessive quantifiers, which keep our patterns fast. A lookahead does not
    backtrack either, so (?>X) becomes (?=(?<a1>X))\\k<a1>. That adds groups, so Python's group 2 is named g2.
    """
    groups = [_PatternGroup("")]
    captures = atomics = 0

    def atomic(inner: str) -> str:
        nonlocal atomics
        if any(group.opening in ("(?<=", "(?<!") for group in groups):  # JavaScript matches those backwards
            raise ValueError(f"an atomic group within a lookbehind: {source}")
        atomics += 1
        return rf"(?:(?=(?<a{atomics}>{inner}))\k<a{atomics}>)"

    for token in _TOKEN.finditer(source):
        if token[0] == "(":
            captures += 1
            groups.append(_PatternGroup(f"(?<g{captures}>"))
        elif token[0].startswith("("):
            groups.append(_PatternGroup(token[0]))
        elif token[0] == ")":
            group = groups.pop()
            inner = "".join(group.pieces)
            groups[-1].pieces.append(atomic(inner) if group.opening == "(?>" else f"{group.opening}{inner})")
        elif token["quantifier"]:
            pieces = groups[-1].pieces
            if not pieces:
                raise ValueError(f"a named group or a flag: {source}")
            pieces[-1] = atomic(pieces[-1] + token["quantifier"]) if token["mode"] == "+" else pieces[-1] + token[0]
        else:
            groups[-1].pieces.append(_atom(token[0]))
    return "".join(groups[0].pieces)


def _atom(token: str) -> str:
    """A character, an escape or a class."""
    if token in _WHOLE_TOKENS:
        return _WHOLE_TOKENS[token]
    if re.fullmatch(r"\\[1-9]", token):
        return rf"\k<g{token[1]}>"
    return re.sub(r"\\.", lambda escape: _escape(escape[0], is_in_class=token.startswith("[")), token, flags=re.DOTALL)


def _escape(escape: str, *, is_in_class: bool) -> str:
    """With the flag `u`, it is an error to escape a character that does not need it."""
    if escape in _ESCAPES:
        return _ESCAPES[escape]
    if escape[1].isalnum():
        raise ValueError(f"no translation of {escape}")
    return escape if escape[1] in _NEEDS_ESCAPE or (is_in_class and escape[1] == "-") else escape[1]
