"""What a spreadsheet does to a cell when it opens a CSV file and saves it again."""

import re
from decimal import ROUND_HALF_UP, Context, Decimal

from nbexplain.base.words import entries
from nbexplain.tables.labels import fold, unaccented

KEPT_DIGITS = 15  # a spreadsheet writes zeros for the digits after these

_NUMBER = re.compile(r"[-+]?[0-9]+([.,][0-9]+)?(e[-+]?[0-9]{1,3})?")
_ROUNDED = re.compile(r"[0-9]([.,][0-9]+)?e\+[0-9]{2,3}", re.IGNORECASE)
_DAY_AND_MONTH = re.compile(r"[0-9]{1,4}[-/.][0-9]{1,4}")
_WORD_AND_NUMBER = re.compile(r"[a-z]+[- ]?[0-9]{1,4}")
_DATE_WITH_MONTH = re.compile(r"[0-9]{1,2}[-/. ]+[^\W\d]{3,4}\.?|[^\W\d]{3,4}\.?[-/ ][0-9]{2}")
_DATE_IN_FIGURES = re.compile(r"[0-9]{1,4}([-/.])[0-9]{1,2}\1[0-9]{1,4}")
_CHANGED_ON_OPENING = re.compile(r"[0-9]{1,4}[-/][0-9]{1,4}|0[0-9]+|[0-9]{12,}")
_DAY_NUMBERS = range(36_526, 55_000)  # the years 2000 to 2050, as a spreadsheet counts days


def is_respelling(cell: str, original: str) -> bool:
    """Whether `cell` is `original`, as it was or as a spreadsheet would save it: 123 for 00123, ?ukasz for Łukasz."""
    cell, original = fold(cell).lstrip("'"), fold(original).lstrip("'")
    if cell == original:
        return True
    return _is_same_number(cell, original) or _is_same_date(cell, original) or _is_recoded(cell, original)


def is_rounded(cell: str) -> bool:
    """Whether a cell is a long number as a spreadsheet shortens it, such as 9.91214E+15."""
    return bool(_ROUNDED.fullmatch(cell))


def is_day_number(cell: str) -> bool:
    """Whether a cell may be a date as a spreadsheet stores it, such as 46267 for what was typed as 2/9."""
    return len(cell) == 5 and cell.isdecimal() and int(cell) in _DAY_NUMBERS


def without_apostrophe(cell: str) -> str:
    """People type '2/9 to stop a spreadsheet making a date of it."""
    return cell.strip().removeprefix("'")


def with_apostrophe_if_needed(cell: str) -> str:
    """The cell with an apostrophe before it, if a spreadsheet would make a date of it or drop some of its digits."""
    return f"'{cell}" if _CHANGED_ON_OPENING.fullmatch(cell) else cell


def _is_same_number(cell: str, original: str) -> bool:
    if not (_NUMBER.fullmatch(cell) and _NUMBER.fullmatch(original)):
        return False
    shown, value = (Decimal(text.replace(",", ".")) for text in (cell, original))
    digits = len(shown.as_tuple().digits) if is_rounded(cell) else KEPT_DIGITS
    cut_short = Context(KEPT_DIGITS, "ROUND_DOWN").plus(value)
    return shown in (value, cut_short, Context(digits, ROUND_HALF_UP).plus(value))


def _is_same_date(cell: str, original: str) -> bool:
    def figures(text: str) -> list[int]:
        """The day, the month and the year without its century, in no order."""
        return sorted(int(number) % 100 for number in re.findall("[0-9]+", text))

    if _DATE_IN_FIGURES.fullmatch(original):
        return bool(_DATE_IN_FIGURES.fullmatch(cell)) and figures(cell) == figures(original)
    is_date = _DATE_WITH_MONTH.fullmatch(cell) or _DATE_IN_FIGURES.fullmatch(cell)
    return bool(is_date and _is_taken_for_a_date(original) and set(figures(cell)) & set(figures(original)))


def _is_taken_for_a_date(text: str) -> bool:
    """Whether a spreadsheet makes a date of the text, as it does of 3-12 and of mar12."""
    if _WORD_AND_NUMBER.fullmatch(text):
        return text.startswith(entries("month_start"))
    return bool(_DAY_AND_MONTH.fullmatch(text))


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
