"""Applies a decision about one student's text to others who typed the same, where it is bound to be right for them."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from nbexplain.grading.reviewing.decisions import Decision
from nbexplain.marking.mark import Mark
from nbexplain.marking.marker import Marker
from nbexplain.solver.workbook import Askable
from nbexplain.tables.labels import tidy

# The reasons for review that depend only on the text that was typed.
SHAREABLE_REASONS = ("unreadable", "date", "ambiguous", "left_side", "open")


class ReviewedAnswer(NamedTuple):
    """An answer in review, and all that its verdict may depend on."""

    step: str
    text: str
    variant: str
    earlier_errors: frozenset[tuple[str, str]]  # the step and text of each answer that it might be carried from

    @staticmethod
    def of(mark: Mark, variant: str, marks: Mapping[str, Mark], marker: Marker) -> "ReviewedAnswer":
        askable = marker.askable(mark.name)
        errors = (other for other in marks.values() if other is not mark and other.verdict not in ("correct", "blank"))
        earlier = (error for error in errors if _may_rest_on(askable, marker.askable(error.name)))
        earlier_errors = frozenset((error.name, tidy(error.typed)) for error in earlier)
        return ReviewedAnswer(mark.name, tidy(mark.typed), variant, earlier_errors)

    @property
    def step_and_text(self) -> tuple[str, str]:
        return self.step, self.text


def _may_rest_on(askable: Askable, other: Askable) -> bool:
    """Whether the other step is in the same problem, and rests on no more steps than this one does.

    That is true of each step that this one is worked from, and of some others, so a decision is never shared wrongly.
    """
    if other.step is None or other.part.number != askable.part.number:
        return False
    steps = [step for rivals in askable.choice.rivals for step in rivals] if askable.choice else [askable.step]
    return any(step and len(other.step.sources) <= len(step.sources) for step in steps)


class SharedDecisions:
    """The answers of a class that are in review, and the decisions about them, by step and text."""

    def __init__(self) -> None:
        self._students: Counter[tuple[str, str]] = Counter()
        self._decided: dict[tuple[str, str], list[tuple[ReviewedAnswer, Decision]]] = defaultdict(list)

    def add(self, answer: ReviewedAnswer, decision: Decision | None) -> None:
        self._students[answer.step_and_text] += 1
        if decision and decision.settles:
            self._decided[answer.step_and_text].append((answer, decision))

    def count_others(self, answer: ReviewedAnswer) -> int:
        """How many other students have the same text in review."""
        return self._students[answer.step_and_text] - 1

    def decision_for(self, answer: ReviewedAnswer) -> Decision | None:
        """The decision that settles the answer. There is none if the lecturer has decided its text in two ways."""
        decided = self._decided[answer.step_and_text]
        holding = [decision for other, decision in decided if _holds_for(answer, decision, other)]
        return holding[0] if len({(decision.ruling, decision["read_as"]) for decision in holding}) == 1 else None


def _holds_for(answer: ReviewedAnswer, decision: Decision, decided: ReviewedAnswer) -> bool:
    """A `read_as` is marked anew for each student. `correct` holds for one key, and other verdicts for one script."""
    if not decision.ruling:
        return True
    if decision.ruling == "correct":
        return decided.variant == answer.variant and decided.earlier_errors <= answer.earlier_errors
    return decided == answer
