"""Keeping each named mistake from giving the right answer, and learning where that cannot be done."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from sympy import Rational

from nbexplain.exact.decimals import significant
from nbexplain.exact.expr import Step
from nbexplain.exact.interval import Interval, power_of_ten
from nbexplain.exact.order import sign
from nbexplain.exams.settings import USUAL_DIGITS
from nbexplain.marking.marker import Marker
from nbexplain.solver.questions.kind import MISTAKES
from nbexplain.solver.roles import feature_of, role_of
from nbexplain.solver.workbook import Askable

# A mistake is hopeless on a step if it has landed on the key in this share of at least so many tables.
_HOPELESS, _TRIALS = Rational(9, 10), 24
# Attempts at one variant, after which the commonest collision is put up with; fewer once that has been needed.
_PATIENCE, _LESS_PATIENCE = 150, 25


class Collision(NamedTuple):
    """A mistake that gives the key's answer to a step."""

    step: str
    mistake: str
    feature: str | None  # of the step, if it has just one


class Blame(NamedTuple):
    """What to draw again."""

    features: list[str]  # none if it is the classes
    is_each: bool  # or else any one of them may be the cause


class Separation:
    """Steps are looked at from the cheapest up: priors, each feature's own, and then those that combine them."""

    def __init__(self, names: list[str]) -> None:
        self.names = names
        self.tolerated: set[Collision] = set()
        self._trials: Counter[str] = Counter()
        self._hits: Counter[Collision] = Counter()
        self._blocking: Counter[Collision] = Counter()  # since the last variant
        self._refusals = 0
        self._patience = _PATIENCE
        self._known: dict[str, tuple[str | None, list[Collision]]] = {}  # of steps that have not been drawn again
        self._has_succeeded = False
        self.found: set[Collision] = set()  # in the variants that were taken

    def forget(self, features: list[str] | None = None) -> None:
        """Of features that have been drawn again; by default, of everything."""
        kept = {} if features is None else self._known
        self._known = {name: known for name, known in kept.items() if known[0] not in (features or ())}

    def blame(self, marker: Marker) -> Blame | None:
        """None if the variant can be taken."""
        asked = [askable for askable in map(marker.askable, self.names) if askable.step]
        features = {askable: _features(askable.step) for askable in asked if askable.step}
        priors = [askable for askable in asked if not features[askable]]
        own = [askable for askable in asked if askable.step and features[askable] == [feature_of(askable.step)]]
        joint = [askable for askable in asked if askable not in priors and askable not in own]
        met: list[Collision] = []
        for stage in (priors, own, joint):
            blamed, blocking = [], []
            for askable in stage:
                collisions = self._collisions(marker, askable, is_joint=stage is joint)
                met += collisions
                if barred := [collision for collision in collisions if collision not in self.tolerated]:
                    blamed += features[askable]
                    blocking += barred
                    if stage is joint and self._has_succeeded:  # before that, every step has something to teach
                        break
            if blocking:
                self._refused(blocking)
                return Blame(list(dict.fromkeys(blamed)), is_each=stage is own)
        self.found.update(met)
        self._has_succeeded, self._refusals = True, 0
        self._blocking.clear()
        return None

    def _collisions(self, marker: Marker, askable: Askable, *, is_joint: bool) -> list[Collision]:
        assert askable.step
        if askable.name in self._known:
            return self._known[askable.name][1]
        feature = None if is_joint else feature_of(askable.step)
        found = [Collision(askable.name, mistake, feature) for mistake in dict.fromkeys(_landing(marker, askable))]
        self._trials[askable.name] += 1
        self._hits.update(found)
        if (trials := self._trials[askable.name]) >= _TRIALS:
            self.tolerated.update(collision for collision in found if self._hits[collision] >= _HOPELESS * trials)
        if not is_joint:
            self._known[askable.name] = feature, found
        return found

    def _refused(self, blocking: list[Collision]) -> None:
        """In a very small table, avoiding one mistake may force another."""
        self._blocking.update(blocking)
        self._refusals += 1
        if self._refusals >= self._patience:
            worst = self._blocking.most_common(1)[0][0]
            alike = [collision for collision in self._blocking if collision.mistake == worst.mistake]
            self.tolerated.update(alike)
            for collision in alike:
                del self._blocking[collision]
            self._refusals, self._patience = 0, _LESS_PATIENCE


def _features(step: Step) -> list[str]:
    return sorted({feature for source in (step, *step.sources) if (feature := feature_of(source))})


def _landing(marker: Marker, askable: Askable) -> Iterator[str]:
    step, judge = askable.step, marker.judges[askable.part]
    assert step
    if step.symbolic or role_of(step).whole or _is_settled_by_zero(step):  # small counts cannot be kept apart
        return
    near = _too_near(step, judge.rules.digits or USUAL_DIGITS)
    for slip, value in judge.alternatives.slipped(step):
        is_elsewhere = slip.name in MISTAKES and step not in slip.changes  # F1 is the same with its two terms swapped
        if value and value.meets(near) and slip.name not in judge.rules.accept and not is_elsewhere:
            yield slip.name


def _is_settled_by_zero(step: Step) -> bool:
    """A product with a factor of 0 hides any mistake in the others, and so does the posterior of 1 that it leaves."""
    if step.role in ("likelihood", "score", "posterior") and sign(step) == 0:
        return True
    posteriors = [source for source in (step, *step.inputs) if source.role == "posterior"]
    evidences = {source for posterior in posteriors for source in posterior.inputs if source.role == "evidence"}
    return any(
        [sign(score) for score in evidence.inputs].count(0) == len(evidence.inputs) - 1 > 0 for evidence in evidences
    )


def _too_near(step: Step, digits: int) -> Interval:
    """Two units in the last place either side, so that no rounding or cutting brings two answers together."""
    units, exponent, _ = significant(step, digits)
    around = Interval.around(Rational(units - 2)).hull(Interval.around(Rational(units + 2)))
    return around.times(power_of_ten(exponent)) if units else Interval.around(Rational(0))
