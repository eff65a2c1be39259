"""Answers that fit another variant's key better than the student's own."""

from collections import Counter
from collections.abc import Mapping

import numpy as np

from nbexplain.exact.interval import Interval, enclose
from nbexplain.marking.depth import depth
from nbexplain.marking.mark import Mark
from nbexplain.marking.marker import Marker
from nbexplain.marking.matching import Fit, Precision

_ESTIMATES = 1  # the depth of a prior or a likelihood, which many variants share


class VariantKeys:
    def __init__(self, markers: Mapping[str, Marker]) -> None:
        self.markers = markers
        self.ids = list(markers)
        self._floats: dict[str, np.ndarray] = {}

    def followed(self, own: str, marks: Mapping[str, Mark]) -> tuple[str, list[str]] | None:
        """The other variant, and the steps, if most of what misses the own key matches that one's."""
        missed = [mark for mark in marks.values() if mark.figure and mark.verdict != "correct"]
        matching: dict[str, list[str]] = {}
        near = Counter(id for mark in missed for id in self._near(mark) if id != own)
        for id, _ in near.most_common(5):
            matching[id] = [mark.name for mark in missed if self._matches(id, mark)]
        best = max(matching, key=lambda id: len(matching[id]), default=None)
        if best is None or 2 * len(matching[best]) <= len(missed):
            return None
        # Among many variants, a lone 3/5 is bound to be someone's key.
        if len(matching[best]) < 3 and not any(_is_telling(marks[name]) for name in matching[best]):
            return None
        return best, matching[best]

    def _near(self, mark: Mark) -> list[str]:
        """A quick sieve in floats; `_matches` decides."""
        name, figure = mark.name, mark.figure
        assert figure
        if name not in self._floats:
            keys = (self._key(id, name) for id in self.ids)
            self._floats[name] = np.array([float(key) if key else np.nan for key in keys])
        low, high = map(float, figure.answer.result.window.ends)
        slack = 1e-12 * max(abs(low), abs(high))
        return [
            self.ids[at]
            for at in np.flatnonzero((self._floats[name] >= low - slack) & (self._floats[name] <= high + slack))
        ]

    def _matches(self, id: str, mark: Mark) -> bool:
        key = self._key(id, mark.name)
        return bool(key and mark.figure and mark.figure.answer.fit(key, Precision()) is Fit.MATCH)

    def _key(self, id: str, name: str) -> Interval | None:
        found = self.markers[id].workbook.find(name)
        return enclose(found.step, found.part.sheet.bits) if found and found.step and found.part.sheet else None


def _is_telling(mark: Mark) -> bool:
    literals = [n for side in mark.figure.answer.sides for n in side.literals] if mark.figure else []
    late = bool(mark.figure and depth(mark.figure.step) > _ESTIMATES)
    return late and mark.verdict != "carried" and not mark.mistake_instances and sum(n.digits for n in literals) >= 3
