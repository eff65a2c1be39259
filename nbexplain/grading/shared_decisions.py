"""A decision about one student's text, applied to the others who typed it, where it means the same for them."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from nbexplain.grading.review import Decision
from nbexplain.marking.mark import Mark
from nbexplain.marking.marker import Marker
from nbexplain.tables.labels import tidy

ABOUT_THE_TEXT = ("unreadable", "date", "ambiguous", "left_side", "open")  # of the reasons for review


class ReviewedAnswer(NamedTuple):
    """An answer in review, and all that its verdict may depend on."""

    step: str
    text: str
    variant: str
    slips: frozenset[tuple[str, str]]  # the student's other answers that it might be carried from

    @staticmethod
    def of(mark: Mark, variant: str, marks: Mapping[str, Mark], marker: Marker) -> "ReviewedAnswer":
        askable = marker.askable(mark.name)
        steps = [step for level in askable.choice.rivals for step in level] if askable.choice else []
        steps += [askable.step] if askable.step else []
        reach = max((len(step.sources) for step in steps), default=-1)
        slips = (
            (name, tidy(other.typed))
            for name, other in marks.items()
            if name != mark.name and other.verdict not in ("correct", "blank")
            if (earlier := marker.askable(name)).step and earlier.part.number == askable.part.number
            if len(earlier.step.sources) <= reach
        )
        return ReviewedAnswer(mark.name, tidy(mark.typed), variant, frozenset(slips))


class SharedDecisions:
    def __init__(self) -> None:
        self._typed: Counter[tuple[str, str]] = Counter()
        self._decided: dict[tuple[str, str], list[tuple[ReviewedAnswer, Decision]]] = defaultdict(list)

    def add(self, case: ReviewedAnswer, decision: Decision | None) -> None:
        self._typed[case[:2]] += 1
        if decision and decision.settles:
            self._decided[case[:2]].append((case, decision))

    def alike(self, case: ReviewedAnswer) -> int:
        return self._typed[case[:2]] - 1

    def settling(self, case: ReviewedAnswer) -> Decision | None:
        """None if the lecturer has decided the same text in different ways."""
        holding = [decision for other, decision in self._decided[case[:2]] if _holds(decision, other, case)]
        return holding[0] if len({(decision.ruling, decision["read_as"]) for decision in holding}) == 1 else None


def _holds(decision: Decision, decided: ReviewedAnswer, case: ReviewedAnswer) -> bool:
    """A reading is marked anew for each student. `correct` holds for one key, and other verdicts for one script."""
    if not decision.ruling:
        return True
    if decision.ruling == "correct":
        return decided.variant == case.variant and decided.slips <= case.slips
    return decided == case
