"""Tells the dollar signs of prices from those round a formula. `before` and `after` are the nearby text on the line."""

import re

MATHS_SIGN = re.compile(r"[\\^=<>]|\b[A-Za-z][(_]|\b[A-Za-z] ?[-+*/] ?\w|\d ?/ ?\d")

# An amount is a number that no maths continues: the 5 of "$5 each", and not that of "$5x" or "$5 - p".
_STARTS_WITH_AMOUNT = re.compile(
    r"\s?\.?\d(?>[\d.,]*)(?:[kKmMB]|bn|USD)?(?![^\W_]|\^| ?\\[A-Za-z]|/\d| ?[-+*=<>] ?[a-zA-Z]\b)"
)
_ENDS_WITH_AMOUNT = re.compile(r"(?<![\w^])\d[\d.,]*[kKM]?\s?\Z")
_ENDS_WITH_COUNTRY = re.compile(r"\b(?:US|U|AU?|CA?|NZ|HK|MX|AR|CLP?|COL|RD?)\Z")  # as in US$ and R$
_ARITHMETIC = re.compile(r"\s*\d[\d.,]*(?: ?[-+*] ?\d[\d.,]*)*(?<=\d)\s*")
_STARTS_FORMULA = re.compile(r"[^\s.,;:)|]")
_STARTS_WITH_VARIABLE = re.compile(r" [b-df-np-tv-xz]\b")  # a letter that is no word in English or Spanish
_PROSE = re.compile(r"[^\W\d_]{2}[,.]?\s+[^\W\d_]{2}|\b(?:and|or|to|in|of|is|de|en|el|la)\b")
_LONGEST_PRICE = 40  # characters


def is_formula(before: str, content: str, after: str) -> bool:
    """Whether `content`, which stands between two dollar signs, is maths."""
    if _is_bracketed(before, content) or _crosses_cells(content):
        return False
    next_sign_opens = bool(_STARTS_WITH_AMOUNT.match(after) or (content[-1].isspace() and _STARTS_FORMULA.match(after)))
    if MATHS_SIGN.search(content):  # unless it is as in "$5 if x > 0, and $10"
        return not (_STARTS_WITH_AMOUNT.match(content) and content[-1].isspace() and next_sign_opens)
    is_tight = content == content.strip()
    if is_tight and not (before[-1:].isalnum() or after[:1].isdigit() or _PROSE.search(content)):
        return True
    if _ARITHMETIC.fullmatch(content) and not _ends_with_price(before):
        return True
    first_is_price = _STARTS_WITH_AMOUNT.match(content) or _ends_with_price(before)
    if first_is_price and (next_sign_opens or _ends_with_price(content)) and not (is_tight and content.isalpha()):
        return False
    return is_tight or not _PROSE.search(content)


def is_currency(before: str, after: str) -> bool:
    """Whether a dollar sign that opens no formula is a price's, or stands alone as in "Cost in $"."""
    if _STARTS_WITH_AMOUNT.match(after) or _is_bracketed(before, after):
        return True
    if after[:1].isalnum() or after.startswith("\\"):
        return False
    follows_word = before[-1:].strip(" |/\"'«“")
    precedes_maths = MATHS_SIGN.search(after) or _STARTS_WITH_VARIABLE.match(after)
    return _ends_with_price(before) or not (follows_word or precedes_maths)


def _ends_with_price(text: str) -> bool:
    end = text[-_LONGEST_PRICE:]
    return bool(_ENDS_WITH_AMOUNT.search(end) or _ENDS_WITH_COUNTRY.search(end))


def _is_bracketed(before: str, after: str) -> bool:
    """As in "Cost ($)"."""
    return before[-1:] + after[:1] in ("()", "[]")


def _crosses_cells(content: str) -> bool:
    """Whether it starts or ends with an unpaired bar, as the text between the signs of "| $5 | $10 |" does."""
    text = content.strip()
    return content != "|" and text.count("|") % 2 == 1 and "|" in (text[:1], text[-1:])
