"""Rewriting a lecturer's TeX so that the Word equation which pandoc makes of it also reads rightly in LibreOffice.

LibreOffice parses the characters of an equation anew: it draws P(A|B) as P(A ∨ B), and a red ¿ for [0, 1), for
(x − μ)^2 and for an operator that lacks an operand. It leaves text alone.
"""

import re

BLANK = "\u200b"  # an operand that is not seen
_OPERAND = rf"\text{{{BLANK}}}"
_TOKEN = re.compile(
    r"""(?P<kept>\\(text\w*|operatorname\*?|begin\s*\{array\})\s*\{[^{}]*\} | \\sqrt\s*\[[^]]*\]
        | \\(left|right|middle|[bB]igg?[lr]?)(?![A-Za-z])\s*(\\[A-Za-z]+|\\?.) | \\begin\s*\{(?!aligned)\w+\})
    | (?P<decimal>(?<![\^_\d])\d+\{,\}\d+) | \\(begin|end)\s*\{aligned\} | \\[A-Za-z]+ | \\?.""",
    re.VERBOSE,
)
_AS_TEXT = {sign: sign for sign in ["(", ")", "[", "]", "|", "*", r"\#", r"\&"]}
_AS_TEXT |= {r"\vert": "|", r"\lvert": "|", r"\rvert": "|", r"\ast": "*"}
_REPLACEMENTS = {sign: rf"{{\text{{{text}}}}}" for sign, text in _AS_TEXT.items()} | {
    "&": f"{_OPERAND} & {_OPERAND}",
    r"\\": rf"{_OPERAND} \\ {_OPERAND}",
    # As pairs of right and left columns, it would be aligned by an & that LibreOffice draws as ∧.
    r"\begin{aligned}": rf"\begin{{array}}{{rlllll}} {_OPERAND}",
    r"\end{aligned}": r"\end{array}",
}


def rewrite_for_libreoffice(tex: str) -> str:
    """The TeX with its troublesome signs as text, and an invisible operand wherever an operator may lack one."""
    if r"\\" in tex and r"\begin" not in tex:  # pandoc takes a line break only inside an environment
        tex = rf"\begin{{matrix}} {tex} \end{{matrix}}"
    return f"{_OPERAND} {_TOKEN.sub(_rewrite_token, tex)} {_OPERAND}"


def _rewrite_token(token: re.Match[str]) -> str:
    if token["kept"]:
        return token[0]
    if token["decimal"]:
        return rf"\text{{{token[0].replace('{,}', ',')}}}"
    return _REPLACEMENTS.get(token[0].replace(" {", "{"), token[0])
