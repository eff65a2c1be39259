"""What the text of one cell is: a number, a number with a unit, a band such as "3+", or a spreadsheet's error."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from decimal import Decimal
from typing import NamedTuple

from nbexplain.base import words
from nbexplain.exact.numerals import NUMERAL_PATTERNS, DecimalSign
from nbexplain.tables.labels import fold, tidy, unaccented

UNKNOWN = frozenset({"", "?"})
UNKNOWN_NUMBER = frozenset({"na", "n/a", "nan", "null", "#n/a", "#n/d"})  # these mean unknown only among numbers
PERCENT = "%"
_LONGEST_BAND = 40  # characters

_DIGIT = re.compile("[0-9]")
_CURRENCY = r"[A-Z]{0,2}[$¢£¥₠-₿]|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|MXN|ARS|BRL|CLP|COP|PEN|UYU|S/\.?|Bs\.?|Rs\.?"
_UNIT_SIGN = r"[^\W\d_]|[$¢£¥₠-₿°℃℉‰'\"′″]"
_UNIT_WORD = rf"(?:{_UNIT_SIGN})(?:{_UNIT_SIGN}|/[0-9]*|[.²³]|(?<=m)[23]){{0,11}}"  # kg, km/h, g/100ml, m2
_UNIT = rf"(?![oO]$){_UNIT_WORD}(?: {_UNIT_WORD})?"  # "7o" is a typo of 70
_AMOUNT = re.compile(
    rf"(?P<sign>[-+−]?)(?:(?P<currency>{_CURRENCY}) ?)?"
    rf"(?P<number>[-+−]?[.,]?[0-9](?:[0-9.,' ]*[0-9])?(?:[eE][-+]?[0-9]+)?) ?(?P<unit>{_UNIT})?"
)
_DECIMAL = re.compile(r"-?[0-9]+(?:[.,][0-9]+)?")
_BOUND = r"[$€£]?-?[0-9]+(?:[.,][0-9]+)? ?[^\W\d]{0,6}%?"  # an end of a band, with any short unit
_BAND = "|".join(
    [
        r"[0-9]+\.?(?:<table_ordinal_endings>|ª)",  # 1st
        rf"(?:=?[<>]=?|[≤≥]|<table_before_bound>) ?{_BOUND}",  # <=30, under 30
        rf"{_BOUND}[ _-]?(?:\+|(?:<table_conjunctions>[ _-]?)?<table_after_bound>)(?: ?[^\W\d]+)?",  # 3+, 5 or more
        rf"(?P<low>{_BOUND}) ?(?:-|–|\.\.\.|…|<table_to>) ?(?P<high>{_BOUND})",  # 31-40
        r"[\[(].+[,;-].+[\])]",  # [1, 5)
    ]
)
_CASE_MATTERS = re.compile("[mM][bBW]?")  # mW and MW, or Mb and MB
_LOOKS_LIKE_A_DIGIT_OR_GAP = re.compile("[oOlI]|[-–—]+")
_UNREAD_MEASUREMENT = re.compile(r"""[0-9]+['’´m] ?[0-9]+"?|[0-9.,]+ ?± ?[0-9.,]+|[oOl][.,][0-9]+|[0-9]+[.,][0-9]+\.""")
_SPREADSHEET_ERROR = re.compile(r"#[¡¿]?[A-ZÀ-Ý]{3,12}(?:/0)?[!?]|#N/?[ADV]|Err:[0-9]{3}|#{4,}")


class Amount(NamedTuple):
    """A number with its unit, as they were typed."""

    number: str  # a percentage keeps its sign here, since that changes its value
    unit: str  # empty for a bare number


@words.cached_by_vocabulary
def pattern_with_words(template: str) -> re.Pattern[str]:
    """A regular expression in which <table_totals> is any entry of that list of words, in lower case and unaccented.

    An entry may touch other letters, as in "subtotal" and "5ormore".
    """

    def any_entry(name: re.Match[str]) -> str:
        return f"(?:{'|'.join(map(re.escape, words.entries(name[1])))})"

    return re.compile(re.sub(r"<(table_\w+)>", any_entry, template))


def is_number(cell: str) -> bool:
    return any(pattern.fullmatch(cell.strip()) for pattern in NUMERAL_PATTERNS.values())


def read_amount(cell: str) -> Amount | None:
    """The number and unit of a cell such as "85", "85%", "$1.50" or "25 °C". None for any other cell."""
    if not _DIGIT.search(cell):
        return None
    if is_number(cell := cell.strip()):
        return Amount(cell, PERCENT if cell.endswith(PERCENT) else "")
    parts = _AMOUNT.fullmatch(tidy(cell))
    if parts is None or is_band(cell) or not is_number(number := parts["sign"] + parts["number"]):
        return None
    return Amount(number, (parts["currency"] or "") + (parts["unit"] or ""))


def spreadsheet_digits(number: float) -> str:
    """The 15 digits that a spreadsheet shows, which hide the noise in 0.1 + 0.2."""
    return f"{number:.15g}"


def with_unit(stored: str, unit: str) -> str:
    """The text of a number that a workbook stores bare and shows with a unit. 85% is stored as 0.85."""
    value = Decimal(spreadsheet_digits(float(stored)))
    return f"{(100 * value).normalize():f}%" if unit == PERCENT else f"{value:f} {unit}"


def unit_key(unit: str) -> str:
    """One spelling for a unit, so that "kg", "Kg" and "kgs." are the same, and so are "°C" and "º C"."""
    if _CASE_MATTERS.fullmatch(unit):
        return unit
    key = unicodedata.normalize("NFKC", unit.replace("º", "°")).casefold().replace(" ", "").removesuffix(".")
    return re.sub(r"(?<=\w\w)(?:e?s|e)+$", "", key)  # singular and plural alike


def is_band(cell: str) -> bool:
    """Whether the cell is an ordinal or a range of numbers, such as "1st", "3+", "5more", "<=30" or "31-40"."""
    if len(cell) > _LONGEST_BAND or (band := pattern_with_words(_BAND).fullmatch(unaccented(cell))) is None:
        return False
    if band["low"] is None:
        return True
    low, high = (_DECIMAL.findall(band[end])[0].replace(",", ".") for end in ("low", "high"))
    return Decimal(low) < Decimal(high) or not cell.replace("-", "").isdecimal()  # 6-5 is a typo of 65


def numbers_in(cell: str) -> list[str]:
    """The number of an amount, or the ends of a band such as "0,5-1,5". The comma of "[1,5)" is no decimal sign."""
    if amount := read_amount(cell):
        return [amount.number]
    return _DECIMAL.findall(cell) if is_band(cell) and cell.lstrip()[0] not in "[(" else []


def is_garbled_number(cell: str) -> bool:
    """Whether a cell that is no amount or band is mostly digits, as "7o" and "8..5" are."""
    digits = len(_DIGIT.findall(cell))
    if not digits:
        return _LOOKS_LIKE_A_DIGIT_OR_GAP.fullmatch(cell) is not None
    return digits >= sum(map(str.isalpha, cell)) and not is_band(cell)


def is_unread_measurement(cell: str) -> bool:
    """Whether the cell is a measurement in a form that is not read, such as 1'70, 1m70, 12.5 ± 0.1, O.5 or "1.5."."""
    return _UNREAD_MEASUREMENT.fullmatch(cell) is not None


def is_spreadsheet_error(cell: str) -> bool:
    """Whether the cell is like #REF!, #N/A, Err:502 or ####, in a spreadsheet of any language."""
    return _SPREADSHEET_ERROR.fullmatch(cell.strip()) is not None


def certain_decimal_sign(numbers: Iterable[str]) -> DecimalSign | None:
    """The decimal sign of the first number that can be read with only one: "0,5" can, and "1,234" cannot."""
    for number in numbers:
        if "," in number or "." in number:
            fits_point, fits_comma = (NUMERAL_PATTERNS[sign].fullmatch(number) is not None for sign in (".", ","))
            if fits_point != fits_comma:
                return "." if fits_point else ","
    return None


def normalize_decimal(cell: str) -> str:
    """A decimal with a point and no final zeros, so that 2,50 and 2.5 are the same. Any other cell is unchanged."""
    if not (cell[-1:].isdigit() and ("." in cell or "," in cell) and is_number(cell)):
        return cell
    return re.sub(r"\.0*$|(\.\d*?)0+$", r"\1", cell.replace(",", "."))


def unknown_cells(missing: Collection[str]) -> frozenset[str]:
    """The cells that stand for no value, given those that the user lists under `missing`."""
    return UNKNOWN | {normalize_decimal(fold(cell)) for cell in missing}


def is_unknown(cell: str, missing: Collection[str]) -> bool:
    """Whether the cell stands for no value. `missing` comes from `unknown_cells`."""
    if cell in missing:
        return True
    if missing == UNKNOWN:  # the usual case, with no number whose spelling could differ
        return fold(cell) in missing
    return normalize_decimal(fold(cell)) in missing
