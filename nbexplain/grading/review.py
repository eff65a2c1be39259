"""What a lecturer should look at, and what they decided."""

from dataclasses import dataclass, field
from functools import cache

from nbexplain.base.errors import InputError, Place, bare, fault
from nbexplain.base.phrases import Phrases, built_in
from nbexplain.grading.item_ids import ItemId
from nbexplain.tables.labels import fold

OUR_COLUMNS = ("student", "step", "typed", "reason", "item")  # of review.csv; the rest are the lecturer's
_RULINGS = ("correct", "carried", "close", "wrong", "blank", "unreadable", "keep", "drop")


@dataclass(frozen=True, eq=False)
class Decision:
    """A row of review.csv in which the lecturer has written."""

    place: Place
    cells: dict[str, str]
    exam: str = ""  # a digest of the exam in whose folder it was written, if that is known

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "")

    @property
    def written(self) -> dict[str, str]:
        """The cells that the lecturer has filled in."""
        return {column: text for column, text in self.cells.items() if text and column not in OUR_COLUMNS}

    @property
    def key(self) -> tuple[object, ...]:
        """Two rows with the same key say the same thing about the same item."""
        return self["item"], fold(self["student"]), fold(self["step"]), frozenset(self.written.items())

    @property
    def settles(self) -> bool:
        """Whether it has a decision or a reading. A comment alone settles nothing."""
        return bool(self["decision"] or self["read_as"])

    @property
    def ruling(self) -> str:
        """What is written under `decision`: a verdict, keep or drop under its English name, or else as it is."""
        return _rulings_by_word().get(bare(fold(self["decision"])).rstrip("."), fold(self["decision"]))

    def fault(self, key: str, **details: object) -> InputError:
        return fault(self.place, key, **details)


@cache
def in_every_language(key: str) -> list[str]:
    """The words that a phrase lists, parted by " | ", in all our languages."""
    return [word for code in built_in() for word in Phrases(code).phrase(key).split(" | ")]


@cache
def _rulings_by_word() -> dict[str, str]:
    return {bare(word): ruling for ruling in _RULINGS for word in in_every_language(f"decision.{ruling}")}


@dataclass
class ReviewItem:
    """Something to look at: an answer, or with no step, a whole row."""

    id: ItemId
    typed: str
    reason: str  # a key of [review] in the language files
    details: dict[str, object] = field(default_factory=dict)
    decision: Decision | None = None
    variant: str | None = None
    precedent: Decision | None = None  # about the same text from another student, which settles this one too
    alike: int = 0  # how many other students have the same text in review

    @property
    def student(self) -> str:
        return self.id.student

    @property
    def step(self) -> str:
        return self.id.step

    @property
    def is_open(self) -> bool:
        return not (self.precedent or (self.decision and self.decision.settles))

    @property
    def is_open_question(self) -> bool:
        return self.reason in ("open", "open_cut")

    @property
    def drops_row(self) -> bool:
        return bool(self.decision and self.decision.ruling == "drop")
