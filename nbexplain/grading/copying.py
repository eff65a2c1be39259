"""Scripts that fit another variant's key better than their own, as a copied or a mislabelled one does."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from nbexplain.exact.interval import Interval, enclose
from nbexplain.marking.carry import StudentFigure
from nbexplain.marking.depth import depth
from nbexplain.marking.mark import Mark
from nbexplain.marking.marker import Marker
from nbexplain.marking.matching import Precision

_MOST_CANDIDATES = 5  # variants that are compared exactly
_ENOUGH_MATCHES = 3  # among many variants, a lone 3/5 is bound to be someone's key
_ENOUGH_DIGITS = 3  # for one match to be no coincidence
_ESTIMATE_DEPTH = 1  # priors and likelihoods lie this deep in the working, and many variants share their values
_FLOAT_SLACK = 1e-12  # relative


class OtherKey(NamedTuple):
    """Another variant, and the steps whose answers match its key."""

    variant: str
    steps: list[str]


class VariantKeys:
    """The keys of all the variants of an exam."""

    def __init__(self, markers: Mapping[str, Marker]) -> None:
        self._markers = markers
        self._variants = list(markers)
        self._float_keys: dict[str, np.ndarray] = {}  # by step, with one for each variant

    def other_key(self, variant: str, marks: Mapping[str, Mark]) -> OtherKey | None:
        """Another variant's key, if over half of the figures that are not correct match it."""
        figures = {name: mark.figure for name, mark in marks.items() if mark.figure and mark.verdict != "correct"}
        # A formula in unknowns has no value to compare.
        missed = {name: figure for name, figure in figures.items() if not figure.step.symbolic}
        near = Counter(other for name, figure in missed.items() for other in self._variants_near(name, figure))
        del near[variant]
        candidates = (self._compare(other, missed) for other, _ in near.most_common(_MOST_CANDIDATES))
        best = max(candidates, key=lambda candidate: len(candidate.steps), default=None)
        if best is None or 2 * len(best.steps) <= len(missed):
            return None
        is_convincing = len(best.steps) >= _ENOUGH_MATCHES or any(
            _is_no_coincidence(marks[name]) for name in best.steps
        )
        return best if is_convincing else None

    def _variants_near(self, name: str, figure: StudentFigure) -> list[str]:
        """A quick sieve in floats, after which `_compare` decides."""
        if name not in self._float_keys:
            keys = (self._key(variant, name) for variant in self._variants)
            self._float_keys[name] = np.array([float(key) if key else np.nan for key in keys])
        low, high = map(float, figure.answer.result.window.ends)
        slack = _FLOAT_SLACK * max(abs(low), abs(high))
        is_near = (self._float_keys[name] >= low - slack) & (self._float_keys[name] <= high + slack)
        return [self._variants[position] for position in np.flatnonzero(is_near)]

    def _compare(self, variant: str, figures: dict[str, StudentFigure]) -> OtherKey:
        keys = {name: self._key(variant, name) for name in figures}
        return OtherKey(
            variant, [name for name, key in keys.items() if key and figures[name].answer.matches(key, Precision())]
        )

    def _key(self, variant: str, name: str) -> Interval | None:
        askable = self._markers[variant].workbook.find(name)
        if askable and askable.step and not askable.step.symbolic and askable.part.sheet:
            return enclose(askable.step, askable.part.sheet.bits)
        return None


def _is_no_coincidence(mark: Mark) -> bool:
    """Whether a figure is late in the working, has several digits, and has no other explanation."""
    if mark.figure is None or mark.verdict == "carried" or mark.mistake_instances:
        return False
    digits = sum(literal.digits for member in mark.figure.answer.members for literal in member.literals)
    return depth(mark.figure.step) > _ESTIMATE_DEPTH and digits >= _ENOUGH_DIGITS
