"""What a spreadsheet does to a cell when it opens a CSV file and saves it again."""

import re
from decimal import ROUND_HALF_UP, Context, Decimal

from nbexplain.tables.labels import fold, unaccented

KEPT_DIGITS = 15  # a spreadsheet writes zeros for the digits after these

_NUMBER = re.compile(r"[-+]?[0-9]+([.,][0-9]+)?(e[-+]?[0-9]{1,3})?")
_ROUNDED = re.compile(r"[0-9]([.,][0-9]+)?e\+[0-9]{2,3}", re.IGNORECASE)
_TAKEN_FOR_DATE = re.compile(
    r"[0-9]{1,4}[-/.][0-9]{1,4}|(jan|ene|feb|mar|a[pb]r|may|ju[nl]|a[ug][go]|sep|oct|nov|d[ei]c)[a-z]*[- ]?[0-9]{1,4}"
)
_DATE_WITH_MONTH = re.compile(r"[0-9]{1,2}[-/. ]+[^\W\d]{3,4}\.?|[^\W\d]{3,4}\.?[-/ ][0-9]{2}")
_DATE_IN_FIGURES = re.compile(r"[0-9]{1,4}([-/.])[0-9]{1,2}\1[0-9]{1,4}")
_AT_RISK = re.compile(r"[0-9]{1,4}[-/][0-9]{1,4}|0[0-9]+|[0-9]{12,}")


def is_respelling(cell: str, original: str) -> bool:
    """Whether `cell` is `original`, as it was or as a spreadsheet would save it: 123 for 00123, ?ukasz for Łukasz."""
    cell, original = fold(cell).lstrip("'"), fold(original).lstrip("'")
    if cell == original:
        return True
    return _is_same_number(cell, original) or _is_same_date(cell, original) or _is_recoded(cell, original)


def is_rounded(cell: str) -> bool:
    """Whether a cell is a long number as a spreadsheet shortens it, such as 9.91214E+15."""
    return bool(_ROUNDED.fullmatch(cell))


def protected(cell: str) -> str:
    """With an apostrophe before it, if a spreadsheet would make a date of it or drop some of its digits."""
    return f"'{cell}" if _AT_RISK.fullmatch(cell) else cell


def _is_same_number(cell: str, original: str) -> bool:
    if not (_NUMBER.fullmatch(cell) and _NUMBER.fullmatch(original)):
        return False
    shown, value = (Decimal(text.replace(",", ".")) for text in (cell, original))
    digits = len(shown.as_tuple().digits) if is_rounded(cell) else KEPT_DIGITS
    cut_short = Context(KEPT_DIGITS, "ROUND_DOWN").plus(value)
    return shown in (value, cut_short, Context(digits, ROUND_HALF_UP).plus(value))


def _is_same_date(cell: str, original: str) -> bool:
    def figures(text: str) -> list[int]:
        return sorted(int(number) % 100 for number in re.findall("[0-9]+", text))

    if _DATE_IN_FIGURES.fullmatch(original):
        return bool(_DATE_IN_FIGURES.fullmatch(cell)) and figures(cell) == figures(original)
    is_date = _DATE_WITH_MONTH.fullmatch(cell) or _DATE_IN_FIGURES.fullmatch(cell)
    return bool(is_date and _TAKEN_FOR_DATE.fullmatch(original) and set(figures(cell)) & set(figures(original)))


def _is_recoded(cell: str, original: str) -> bool:
    """Saved in Windows-1252, a character that it lacks becomes a question mark, or loses its accent."""
    if original.isascii():
        return False
    return bool(re.fullmatch("".join(map(_in_windows_1252, original)), cell))


def _in_windows_1252(character: str) -> str:
    """A pattern for what the character may become."""
    if character.encode("cp1252", "ignore"):
        return re.escape(character)
    plain = {"ł": "l", "đ": "d", "ı": "i"}.get(character, unaccented(character))
    return f"(?:[?{re.escape(character + plain)}])"
