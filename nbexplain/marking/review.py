"""review.csv: what a lecturer should look at, and what they decided."""

import hashlib
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from nbexplain.errors import InputError, Place, bare, fault, require
from nbexplain.phrases import Phrases, built_in
from nbexplain.tables.labels import fold
from nbexplain.tables.read import Reading, read_table

OURS = ("student", "step", "typed", "reason", "item")
THEIRS = ("decision", "read_as", "comment")
_WORDS = ("correct", "carried", "close", "wrong", "blank", "unreadable", "keep", "drop")


@dataclass(frozen=True)
class Decision:
    """A row of review.csv in which the lecturer has written."""

    place: Place
    cells: dict[str, str]

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "")

    @property
    def settles(self) -> bool:
        """A comment alone does not."""
        return bool(self["decision"] or self["read_as"])

    @property
    def ruling(self) -> str:
        """What is written under `decision`: a verdict, keep or drop under its English name, or else as it is."""
        return _meanings().get(bare(fold(self["decision"])).rstrip("."), fold(self["decision"]))

    def fault(self, key: str, **details: object) -> InputError:
        return fault(self.place, key, **details)


@cache
def _meanings() -> dict[str, str]:
    lists = ((word, Phrases(code).phrase(f"decision.{word}")) for code in built_in() for word in _WORDS)
    return {bare(spelling): word for word, listed in lists for spelling in listed.split(" | ")}


@dataclass
class Item:
    """Something to look at: an answer, or with no step, a whole row."""

    id: str
    student: str
    step: str
    typed: str
    reason: str  # a key of [review] in the language files
    details: dict[str, object] = field(default_factory=dict)
    decision: Decision | None = None
    variant: str | None = None
    precedent: Decision | None = None  # about the same text from another student, which settles this one too
    alike: int = 0  # how many other students have the same text in review

    @property
    def is_open(self) -> bool:
        return not (self.precedent or (self.decision and self.decision.settles))


def item_id(*identity: object) -> str:
    """A spreadsheet may respell a student's number or answer when it saves the file; it leaves this alone."""
    return "r" + hashlib.sha256(repr(identity).encode()).hexdigest()[:10]


class Decisions:
    def __init__(self, rows: list[Decision]) -> None:
        self.unused = dict(enumerate(rows))
        self._keys: dict[tuple[str, ...], int] = {}
        for at, row in self.unused.items():
            key = (fold(row["item"]),) if row["item"] else (fold(row["student"]), fold(row["step"]))
            if self._keys.setdefault(key, at) != at:
                raise row.fault("decided_twice")
        self.rows = rows

    def __bool__(self) -> bool:
        return bool(self.rows)

    def has_row(self, student: str) -> bool:
        """Whether the lecturer has added a decision about this student's whole row."""
        return (fold(student), "") in self._keys

    def take(self, ids: list[str], student: str, step: str) -> Decision | None:
        """By its item, under any of its ids. A row that the lecturer added has none, and goes by student and step."""
        keys = [*((id,) for id in ids), (fold(student), fold(step))]
        at = next((self._keys[key] for key in keys if key in self._keys), None)
        if at is None:
            return None
        self.unused.pop(at, None)
        return self.rows[at]


def read_decisions(path: Path) -> Decisions:
    if not path.exists():
        return Decisions([])
    try:
        table = read_table(path, ["decision"], Reading())
    except InputError as error:
        require(error.key != "unknown", str(path), "not_ours")
        raise
    require(all(name in table.names for name in ("student", "step")), str(path), "not_ours")
    rows = []
    for row in range(len(table)):
        cells = {
            fold(name) if fold(name) in OURS + THEIRS else name: _as_typed(column.cell(row))
            for name, column in table.columns.items()
        }
        if any(text for name, text in cells.items() if name not in OURS):
            rows.append(Decision(table.place(row), cells))
    return Decisions(rows)


def _as_typed(cell: str) -> str:
    return cell.strip().removeprefix("'")
