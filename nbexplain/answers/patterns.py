"""The regular expressions that reading an answer needs, beside the rules of spelling.

Each is a template for `words.pattern`. The practice page is given every public one, under the same name.
"""

from nbexplain.answers import grammar
from nbexplain.base import words

LETTER = words.LETTER

# Text as it was typed

_FIGURE = r"[0-9]++[.,/][0-9]++"
NEEDS_NO_RESPELLING = rf"^(?:-?[0-9]+|-?{_FIGURE}(?: ?[*=] ?{_FIGURE})*)\Z"
DATE = r"^(?:\d{4}([-/])\d\d?\1\d\d?([ T].*)?|\d\d?([-/])\d\d?\3(19|20)\d\d( .*)?|[0-3]?\d([-/])[0-3]?\d\6[2-9]\d)\Z"

# A remark in brackets, and a unit

HARMLESS_REMARK = "<remarks>|(?:<to> )?[0-9]{1,2} ?<precision>"
ORDINARY_WORD = rf"(?<!{LETTER})(?!(?:sqrt|exp|frac|ln|log|phi|pi)(?!{LETTER})){LETTER}{{2}}"
MAY_CHANGE_THE_ANSWER = (
    "[0-9%?<>]|<hedges,bounds,scales,thousand,percent,recurring,zero,times,divided,plus,minus,root,squared>"
)
UNIT = "[°€£¥%]|<units>"

# The name that comes before a chain

ARGUMENTS = rf"(?<={LETTER})(?<!sqrt)(?<!exp)(?<!frac)(?<!phi)[0-9_]{{0,3}}\s?\((?:[^()]|\([^()]*+\))*+\)"
ODDS_SYMBOL = rf"\bo(?=\({LETTER})"  # O(Yes | X), whose letter is a hedge in some languages
# A first word that is an article in one language, and a hedge in another.
ARTICLE_LIKE_A_HEDGE = r"^(?=<determiners>( .*))<hedges>(?=\1)"
BOUND_OR_DOUBT = r"[<>≤≥≠]|!\s?(?:=|$)|<hedges,denials,bounds>"
STARTS_WITH_A_WORD = r"^[\s(\\¿]*+(?!sqrt|exp(?![a-z])|frac|phi)[^\W\d]"
FREE_DECIMAL = r"(?<![\w.])[0-9]*+[.,][0-9]"
SYMBOL = rf"sqrt|\\?(?:(?!sqrt){LETTER})+(?:_\w+)?"
FUNCTION = r"^(?:sqrt|exp|frac|ln|log(?:ten|two)?|phi|pi|e)\Z"

# The sides of a chain

_NUMBER = r"(?<![0-9.,^])[0-9]++(?:[.,][0-9]++)?"
BARE_LOG = "log(?!ten|two)"
OPERATION = r"[-+*/^(]|sqrt|ln"
FRACTION = rf"(?<!/){_NUMBER}/[0-9]++(?![.,^])"
NUMBER = rf"{_NUMBER}(?:e-?[0-9]+)?"

# A formula in unknowns

_RAISED_LETTERS = "ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᴺᵅ"
RAISED_UNKNOWN = rf"[⁻⁺⁰¹²³⁴-⁹]*[{_RAISED_LETTERS}][⁻⁺⁰¹²³⁴-⁹{_RAISED_LETTERS}]*"
SUBSCRIPT = rf"(?<={LETTER})_\{{?([0-9]+)\}}?"
X_BETWEEN_NUMBERS = r"(?<=[0-9]) ?x ?(?=[0-9])"
X_BETWEEN_BRACKETS = r"(?<=[0-9)]) ?x ?(?=[0-9(])"
WORD = rf"\\?{LETTER}[^\W_]*"
NAME_MADE_OF_UNKNOWNS = rf"^[{grammar.UNKNOWN_SIGNS}](?: ?\([^()]*\))?\Z"  # P(x), where p and x are unknowns
INEQUALITY = "[<>≤≥≠!]"
