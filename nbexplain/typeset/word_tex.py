"""A lecturer's TeX, respelt so that the equation that pandoc makes of it also reads rightly in LibreOffice.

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
_RESPELT = {sign: rf"{{\text{{{text}}}}}" for sign, text in _AS_TEXT.items()} | {
    "&": f"{_OPERAND} & {_OPERAND}",
    r"\\": rf"{_OPERAND} \\ {_OPERAND}",
    # As pairs of right and left columns, it would be aligned by an & that LibreOffice draws as ∧.
    r"\begin{aligned}": rf"\begin{{array}}{{rlllll}} {_OPERAND}",
    r"\end{aligned}": r"\end{array}",
}


def respelt(tex: str) -> str:
    if r"\\" in tex and r"\begin" not in tex:  # pandoc takes a line break only inside an environment
        tex = rf"\begin{{matrix}} {tex} \end{{matrix}}"
    return f"{_OPERAND} {_TOKEN.sub(_token, tex)} {_OPERAND}"


def _token(found: re.Match[str]) -> str:
    if found["kept"]:
        return found[0]
    if found["decimal"]:
        return rf"\text{{{found[0].replace('{,}', ',')}}}"
    return _RESPELT.get(found[0].replace(" {", "{"), found[0])
