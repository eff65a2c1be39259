"""Answers that fit another variant's key better than the student's own."""

from collections import Counter
from collections.abc import Mapping

import numpy as np

from nbexplain.marking.carry import Figure
from nbexplain.marking.marker import Mark, Marker
from nbexplain.marking.matching import Fit, Precision


class Keys:
    def __init__(self, markers: Mapping[str, Marker]) -> None:
        self.markers = markers
        self.ids = list(markers)
        self._floats: dict[str, np.ndarray] = {}

    def followed(self, own: str, marks: Mapping[str, Mark]) -> tuple[str, list[str]] | None:
        """The other variant, and the steps, if most of what misses the own key matches that one's."""
        missed = [mark for mark in marks.values() if mark.figure and mark.verdict != "correct"]
        matching: dict[str, list[str]] = {}
        near = Counter(id for mark in missed if mark.figure for id in self._near(mark.figure) if id != own)
        for id, _ in near.most_common(5):
            matching[id] = [mark.name for mark in missed if mark.figure and self._matches(id, mark.figure)]
        best = max(matching, key=lambda id: len(matching[id]), default=None)
        if best is None or 2 * len(matching[best]) <= len(missed):
            return None
        # Among many variants, a lone 3/5 is bound to be someone's key.
        if len(matching[best]) < 3 and not any(_is_telling(marks[name]) for name in matching[best]):
            return None
        return best, matching[best]

    def _near(self, figure: Figure) -> list[str]:
        """A quick sieve in floats; `_matches` decides."""
        name = figure.step.name
        if name not in self._floats:
            steps = ((marker, marker.sheet.find(name)) for marker in self.markers.values())
            self._floats[name] = np.array([float(m.alternatives.key(step)) if step else np.nan for m, step in steps])
        low, high = map(float, figure.answer.sides[-1].window.ends)
        slack = 1e-12 * max(abs(low), abs(high))
        return [
            self.ids[at]
            for at in np.flatnonzero((self._floats[name] >= low - slack) & (self._floats[name] <= high + slack))
        ]

    def _matches(self, id: str, figure: Figure) -> bool:
        marker = self.markers[id]
        step = marker.sheet.find(figure.step.name)
        return step is not None and figure.answer.fit(marker.alternatives.key(step), Precision()) is Fit.MATCH


def _is_telling(mark: Mark) -> bool:
    literals = [n for side in mark.figure.answer.sides for n in side.member.literals] if mark.figure else []
    late = mark.name.startswith(("score.", "log_score.", "posterior.", "risk.", "evidence"))
    return late and mark.verdict != "carried" and not mark.slips and sum(n.digits for n in literals) >= 3
