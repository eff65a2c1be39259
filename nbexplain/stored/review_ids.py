"""The `item` ids that releases 708bde8 and 9095f1f wrote in review.csv.

They name no exam and no variant. The first run that applies such a decision gives it an id that does.
"""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator, Mapping

from nbexplain.tables.labels import fold

# Each reason that those releases had for reviewing a whole row, and the reasons that such a row may have today.
_ROW_REASONS = {
    "unnamed": ("unnamed",),
    "repeated": ("repeated", "rounded_id"),
    "variant": ("variant",),
    "other_variant": ("other_variant",),
    "all_blank": ("all_blank", "unfinished"),
}


def is_old_id(item: str) -> bool:
    return bool(re.fullmatch("r[0-9a-f]{10}", item))


class OldIds:
    """Works out the ids of each row of the responses. Give it the rows in their order."""

    def __init__(self) -> None:
        self._copies: Counter[object] = Counter()

    def of_row(self, student: str, name: str, answers: Mapping[str, str]) -> Iterator[tuple[str, str, str]]:
        """Each id, with its step or else its reason. `name` was the student where the id column went unrecognised."""
        texts = tuple(answers.values())
        spellings = {fold(student), fold(name or student)}
        if student.isdecimal():  # 708bde8 read an id that a spreadsheet shows as 007 as 7
            spellings.add(student.lstrip("0"))
        for spelling in spellings:
            self._copies[spelling, texts] += 1
            for step, typed in answers.items():
                yield _id(spelling or texts, step, typed), step, ""
            for old_reason, reasons in _ROW_REASONS.items():
                old_id = _id((spelling, texts), self._copies[spelling, texts], old_reason)
                yield from ((old_id, "", reason) for reason in reasons)


def _id(*identity: object) -> str:
    return "r" + hashlib.sha256(repr(identity).encode()).hexdigest()[:10]
