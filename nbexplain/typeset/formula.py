"""Maths that a lecturer has typed in TeX, vetted so that every format can show it and none can be steered by it."""

import re
import unicodedata
from html.entities import html5

from nbexplain.base.errors import Place, clipped, fault, require, suggestion
from nbexplain.typeset.mathml import as_plain
from nbexplain.typeset.maths import Formula
from nbexplain.typeset.writers.latex import MATHS_COMMANDS

_LONGEST = 2_000  # characters
# What LaTeX with amsmath and amssymb, math-core and Typst all set alike. The tests compile each one.
SYMBOLS = """
    alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi pi rho varrho sigma tau
    upsilon phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega
    cdot times div pm mp ast star circ bullet cap cup setminus wedge vee land lor neg lnot oplus otimes odot
    le leq ge geq leqslant geqslant ne neq approx sim simeq cong equiv propto ll gg prec succ preceq succeq mid nmid
    parallel perp models vdash in notin ni subset subseteq supset supseteq triangleq doteq gtrless lessgtr therefore
    to gets mapsto rightarrow leftarrow leftrightarrow Rightarrow Leftarrow Leftrightarrow longrightarrow
    Longrightarrow Longleftrightarrow implies iff uparrow downarrow
    infty partial nabla forall exists emptyset varnothing ell top bot prime checkmark square dagger
    dots ldots cdots vdots ddots colon vert Vert lvert rvert lVert rVert langle rangle lfloor rfloor lceil rceil
    lbrace rbrace backslash sum prod int iint bigcap bigcup bigwedge bigvee
    log ln lg exp max min arg sup inf lim det dim Pr sin cos tan tanh quad qquad displaystyle textstyle
""".split()  # noqa: SIM905
WITH_ONE_ARGUMENT = """
    sqrt text textbf textit textrm texttt textsf mathrm mathbf mathit mathsf mathtt mathcal mathbb boldsymbol
    operatorname hat widehat bar overline underline tilde vec dot ddot underbrace overbrace boxed phantom
""".split()  # noqa: SIM905
WITH_TWO_ARGUMENTS = ["frac", "dfrac", "tfrac", "binom", "underset", "overset", "stackrel"]
ENVIRONMENTS = ["cases", "aligned", "gathered", "array", "matrix", "pmatrix", "bmatrix", "vmatrix"]
_STRUCTURE = "left right middle big Big bigg Bigg bigl bigr Bigl Bigr limits nolimits not begin end".split()  # noqa: SIM905
_KNOWN = {*SYMBOLS, *WITH_ONE_ARGUMENT, *WITH_TWO_ARGUMENTS, *_STRUCTURE, *",;:! \\{}%&#$_|"}
COMMANDS = {*filter(str.isalpha, _KNOWN), "argmax", "argmin", "bm", "lt", "gt"}  # with those of _SYNONYMS
_SYNONYMS = {
    r"\\arg(max|min)(?![A-Za-z])": r"\\operatorname*{arg\1}",
    r"\\bm(?![A-Za-z])": r"\\boldsymbol",
    r"\\(begin|end)\{(?:align|split)\*?\}": r"\\\1{aligned}",
    r"\\(begin|end)\{gather\*?\}": r"\\\1{gathered}",
    r"\\(?:begin|end)\{(?:equation\*?|displaymath)\}": "",
    r"([_^])\s*(\\(?:sqrt|overline|underline|boxed|phantom)\s*(?:\{[^{}]*\}|\w))": r"\1{\2}",  # TeX needs the braces
    r"\\lt(?![A-Za-z])": "<",
    r"\\gt(?![A-Za-z])": ">",
    r"(?<!\\)%": r"\\%",  # 50% is a percentage, and not the start of a comment
    r"(?<=\d),(?=\d+(?![\d,]))(?<![\d.],\d,)": "{,}",  # a decimal comma, after which TeX would leave a space
}
_COMMAND = re.compile(r"\\([A-Za-z]+|.)", re.DOTALL)
_SCRIPT = re.compile(r"(?P<text>\\text\w*\s*\{[^{}]*\})|(?P<raised>[⁰¹²³⁴-⁹⁺⁻ⁿ]+)|[₀-₉ᵢⱼₖₙ]+")
_ENVIRONMENT = re.compile(r"\\begin\b.*\\end\b")
_TOKEN = re.compile(r"\\text\w*\s*\{[^{}]*\}|\\[A-Za-z]+|[A-Za-zÀ-ÖØ-öø-ž]+|.")


def formula(tex: str, place: Place, *, display: bool = False) -> Formula:
    from math_core import LatexError, LatexToMathML

    place = place, f"${clipped(' '.join(tex.split()), 40)}$"
    require(len(tex) <= _LONGEST, place, "formula_long", most=_LONGEST)
    tex = " ".join(unicodedata.normalize("NFC", tex).split())
    tex = _SCRIPT.sub(_as_script, tex)
    for spelling, ours in _SYNONYMS.items():
        tex = re.sub(spelling, ours, tex)
    require(tex.strip(), place, "formula_empty")
    if "\\left" not in tex:
        tex = tex.replace("\\middle", "")
    _check_commands(tex, place)
    tex = _TOKEN.sub(_in_ascii, tex)
    try:
        mathml = LatexToMathML(fancy_error=False).convert_with_local_state(tex, displaystyle=display)
    except LatexError as error:
        raise fault(place, "formula", cause=str(error).partition(": ")[2].rstrip(".")) from None
    mathml = re.sub(r"&(\w+;)", _as_number, mathml)
    return Formula(tex, mathml, as_plain(mathml), display)


def _check_commands(tex: str, place: Place) -> None:
    require("^^" not in tex, place, "formula_command", command="^^", suggestion="")  # TeX's way to spell any character
    require("$" not in _COMMAND.sub("", tex), place, "formula_command", command="$", suggestion="")
    require("\\" not in _COMMAND.findall(_ENVIRONMENT.sub("", tex)), place, "formula_lines")
    for command in _COMMAND.findall(tex):
        if command not in _KNOWN:
            near = suggestion(f"\\{command}", (f"\\{known}" for known in sorted(_KNOWN)))
            raise fault(place, "formula_command", command=f"\\{clipped(command)}", suggestion=near)
    for name in re.findall(r"\\begin\s*\{([^{}]*)\}", tex):
        require(name in ENVIRONMENTS, place, "formula_command", command=f"\\begin{{{clipped(name)}}}", suggestion="")


def _as_script(found: re.Match[str]) -> str:
    """x² is x^{2}."""
    if found["text"]:
        return found[0]
    return f"{'^' if found['raised'] else '_'}{{{unicodedata.normalize('NFKC', found[0])}}}"


def _in_ascii(token: re.Match[str]) -> str:
    """pdflatex takes neither Sí nor ≤ in maths."""
    text = token[0]
    if text.isascii() or text.startswith("\\"):
        return text
    return f"{MATHS_COMMANDS[text]} " if text in MATHS_COMMANDS else f"\\text{{{text}}}"


def _as_number(entity: re.Match[str]) -> str:
    """XML knows only five entities by name."""
    return "".join(f"&#{ord(character)};" for character in html5.get(entity[1], ""))
