"""Several files of one class's responses, made into one class."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from nbexplain.grading.reading.responses import Response, Responses
from nbexplain.tables.labels import fold, tidy


def merge_responses(files: Sequence[Responses]) -> Responses:
    """The rows of all the files, in order. A row that an earlier file has too counts once.

    A student who has other answers in another file has two rows, between which the review lets the lecturer choose.
    """
    if len(files) == 1:
        return files[0]
    names = list(dict.fromkeys(name for file in files for name in file.names))
    contacts = dict.fromkeys((kind for file in files for row in file.rows for kind in row.contacts), "")
    rows: list[Response] = []
    earlier: Counter[object] = Counter()
    for file in files:
        copies: Counter[object] = Counter()
        for row in file.rows:
            identity = row_identity(row)
            copies[identity] += 1
            if copies[identity] > earlier[identity]:
                answers = dict.fromkeys(names, "") | row.answers
                rows.append(replace(row, answers=answers, contacts=contacts | row.contacts))
        earlier |= copies
    unused = list(dict.fromkeys(heading for file in files for heading in file.unused))
    return Responses(rows, names, unused, tuple(note for file in files for note in file.notes))


def row_identity(row: Response) -> tuple[object, ...]:
    """What two rows share if one is a copy of the other, whatever the order of their files' columns."""
    return fold(row.student), *row_content(row)


def row_content(row: Response) -> tuple[object, ...]:
    """All that a row says, apart from who wrote it."""
    answers = sorted((name, tidy(typed)) for name, typed in row.answers.items() if typed.strip())
    return fold(row.variant), row.is_unfinished, *answers
