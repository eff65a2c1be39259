"""The `item` of a row of review.csv, which records what a decision was made about."""

import hashlib
import re
from base64 import urlsafe_b64decode, urlsafe_b64encode
from typing import NamedTuple

_DIGEST_LENGTH = 12  # hexadecimal digits


def digest(*values: object) -> str:
    """Of plain values. These digests are stored in users' files, so what goes into one must never change."""
    return hashlib.sha256(ascii(values).encode()).hexdigest()[:_DIGEST_LENGTH]


def exam_item(exam: str) -> str:
    """The `item` of a row that names its student and step, and has not applied yet. It records only the exam."""
    return f"exam-{exam}"


def exam_of_item(item: str) -> str | None:
    return item.removeprefix("exam-") if re.fullmatch("exam-[0-9a-f]+", item) else None


class ItemId(NamedTuple):
    subject: str  # a digest of the exam, the variant, the student, the step and the text
    row: str  # a digest of the student's whole row of responses
    namesakes: str  # a digest of the other rows that have the student's name
    student: str  # the cells `student` and `step` as they were written, to tell whether they have been changed
    step: str

    def __str__(self) -> str:
        """Plain ASCII that starts with a letter, which no spreadsheet respells."""
        cells = urlsafe_b64encode(f"{self.student}\n{self.step}".encode()).decode().rstrip("=")
        return f"r{self.subject}.{self.row}.{self.namesakes}.{cells}"

    @staticmethod
    def read(text: str) -> "ItemId | None":
        try:
            subject, row, namesakes, cells = text.removeprefix("r").split(".")
            student, step = urlsafe_b64decode(cells + "==").decode().split("\n")
        except ValueError:
            return None
        return ItemId(subject, row, namesakes, student, step)

    def likeness(self, other: "ItemId") -> int:
        """How sure it is that two ids with one subject are about the same row of responses. 0 means that they are not.

        They are if that row is unchanged, or if all the other rows of that name are.
        """
        return 2 * (self.row == other.row) + (self.namesakes == other.namesakes)
