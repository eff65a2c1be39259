"""Keeping each named mistake from giving the right answer, and learning where that cannot be done."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from sympy import Rational

from nbexplain.exact.decimals import to_significant
from nbexplain.exact.expr import Step, number
from nbexplain.exact.interval import Interval, power_of_ten
from nbexplain.exact.order import compare, sign
from nbexplain.exams.settings import USUAL_DIGITS
from nbexplain.marking.marker import Marker
from nbexplain.marking.mistake_registry import mistake_registry
from nbexplain.marking.mistaken_values import MistakeInstance
from nbexplain.marking.mistakes import GENERAL_MISTAKES
from nbexplain.problem.problem import Model
from nbexplain.solver.roles import feature_of, role_of
from nbexplain.solver.sheet import Sheet
from nbexplain.solver.workbook import Askable

# A collision is tolerated once it has come up in this share of at least so many trials of its step.
_HOPELESS_SHARE, _LEAST_TRIALS = Rational(9, 10), 24
_PATIENCE = 150  # refusals of one variant, after which the commonest collision is tolerated
_LATER_PATIENCE = 25  # the same, once that has been needed
_SHORT_CHAIN = 3  # parts joined by `after`, in which no mistake is excused for having faded
_NEARLY_CERTAIN = number(Rational(95, 100))


class Collision(NamedTuple):
    """A mistake that gives the key's answer to a step."""

    step: str
    mistake: str
    feature: str | None  # of the step, if it has just one
    has_faded: bool  # a long chain of updates hides it, so it gets a note and is not avoided


class Redraw(NamedTuple):
    """The features to draw again."""

    features: list[str]  # if there are none, the classes and all else are drawn again
    needs_all: bool  # or else to draw any one of them may be enough
    newest: Sequence[str] = ()  # the features that the part itself observes, if it updates an earlier one


def redraw_for(askable: Askable) -> Redraw:
    """What to draw again so that an asked figure changes."""
    assert askable.step and askable.part.sheet
    model = askable.part.sheet.problem.model
    features = {feature for source in (askable.step, *askable.step.sources) if (feature := feature_of(source))}
    is_one_feature = features == {feature_of(askable.step)}
    return Redraw(sorted(_columns(model, features)), is_one_feature, newest_features(askable.part.sheet))


def newest_features(sheet: Sheet) -> tuple[str, ...]:
    """The features that an update observes. Empty if the sheet is no update."""
    return tuple(_columns(sheet.problem.model, (factor.feature for factor in sheet.factors))) if sheet.after else ()


def _columns(model: Model, features: Iterable[str]) -> list[str]:
    """The names of the features, with the columns of a joint feature in its place."""
    joint: dict[str, Sequence[str] | None] = {name: feature.joint for name, feature in model.features.items()}
    return list(dict.fromkeys(column for name in features for column in joint.get(name) or [name]))


class MistakeSeparation:
    """Refuses variants in which a mistake gives the key's answer to one of the named steps.

    Steps are checked from the cheapest to draw again: priors, those of one feature, and those that combine features.
    """

    def __init__(self, names: list[str]) -> None:
        self.names = names
        self.accepted: set[Collision] = set()  # in the variants that were taken
        self._tolerated: set[Collision] = set()  # too common to avoid
        self._trials: Counter[str] = Counter()  # by step
        self._hits: Counter[Collision] = Counter()
        self._blocking: Counter[Collision] = Counter()  # since the last variant
        self._refusals = 0
        self._patience = _PATIENCE
        self._cached_collisions: dict[str, list[Collision]] = {}  # by step, until its features are drawn again
        self._redraws: dict[str, Redraw] = {}  # by step, until the classes are drawn again
        self._has_succeeded = False

    def forget_all(self) -> None:
        self._cached_collisions, self._redraws = {}, {}

    def forget(self, features: list[str]) -> None:
        """Drop the cached collisions of the steps that use features which have been drawn again."""
        self._cached_collisions = {
            name: collisions
            for name, collisions in self._cached_collisions.items()
            if set(features).isdisjoint(self._redraws[name].features)
        }

    def check(self, marker: Marker) -> Redraw | None:
        """What to draw again, or None if the variant can be taken."""
        asked = [askable for askable in map(marker.askable, self.names) if askable.step]
        self._redraws |= {askable.name: redraw_for(askable) for askable in asked if askable.name not in self._redraws}
        redraws = {askable: self._redraws[askable.name] for askable in asked}
        priors = [askable for askable, redraw in redraws.items() if not redraw.features]
        single = [askable for askable, redraw in redraws.items() if redraw.needs_all]
        combined = [askable for askable, redraw in redraws.items() if redraw.features and not redraw.needs_all]
        all_collisions: list[Collision] = []
        for stage in (priors, single, combined):
            needed, blocking = [], []
            for askable in stage:
                collisions = self._collisions(marker, askable, is_combined=stage is combined)
                all_collisions += collisions
                if avoidable := list(filter(self._is_avoidable, collisions)):
                    needed.append(redraws[askable])
                    blocking += avoidable
                    if stage is combined and self._has_succeeded:  # until then, all steps count towards tolerating
                        break
            if blocking:
                self._count_refusal(blocking)
                if stage is combined and needed[0].newest:
                    return needed[0]
                features = dict.fromkeys(feature for redraw in needed for feature in redraw.features)
                return Redraw(list(features), needs_all=stage is single)
        self.accepted.update(all_collisions)
        self._has_succeeded, self._refusals = True, 0
        self._blocking.clear()
        return None

    def _is_avoidable(self, collision: Collision) -> bool:
        return not collision.has_faded and collision not in self._tolerated

    def _collisions(self, marker: Marker, askable: Askable, *, is_combined: bool) -> list[Collision]:
        assert askable.step
        name = askable.name
        if name in self._cached_collisions:
            return self._cached_collisions[name]
        feature = None if is_combined else feature_of(askable.step)
        mistakes = _mistakes_near_key(marker, askable)
        repeated = (Collision(name, mistake.name, feature, _has_faded(mistake, askable)) for mistake in mistakes)
        collisions = list(dict.fromkeys(repeated))
        self._trials[name] += 1
        self._hits.update(collisions)
        if self._trials[name] >= _LEAST_TRIALS:
            least_hits = _HOPELESS_SHARE * self._trials[name]
            self._tolerated.update(collision for collision in collisions if self._hits[collision] >= least_hits)
        may_use_other_features = is_combined and role_of(askable.step).is_further
        if not may_use_other_features:
            self._cached_collisions[name] = collisions
        return collisions

    def _count_refusal(self, blocking: list[Collision]) -> None:
        """After many refusals, tolerate the commonest mistake. In a small table, avoiding one may force another."""
        self._blocking.update(blocking)
        self._refusals += 1
        if self._refusals >= self._patience:
            commonest = self._blocking.most_common(1)[0][0]
            alike = [collision for collision in self._blocking if collision.mistake == commonest.mistake]
            self._tolerated.update(alike)
            for collision in alike:
                del self._blocking[collision]
            self._refusals, self._patience = 0, _LATER_PATIENCE


def _mistakes_near_key(marker: Marker, askable: Askable) -> Iterator[MistakeInstance]:
    step, judge = askable.step, marker.judges[askable.part]
    assert step
    if step.symbolic or role_of(step).whole or _is_settled_by_zero(step):  # whole steps are too small to keep apart
        return
    near = _too_near_interval(step, judge.rules.digits or USUAL_DIGITS)
    registry = mistake_registry(marker.workbook.question_types)
    for mistake, value in judge.mistaken_values.instance_values(step):
        # A further question's own mistake counts only at its step: F1 is the same with its two terms swapped.
        is_elsewhere = step not in mistake.changes and registry[mistake.name] not in GENERAL_MISTAKES
        if value and value.meets(near) and mistake.name not in judge.rules.accept and not is_elsewhere:
            yield mistake


def _has_faded(mistake: MistakeInstance, askable: Askable) -> bool:
    """Whether a long chain of updates hides a mistake: it was made in an earlier part, or a class is nearly certain.

    The chance that a variant has no such case falls exponentially with the length of the chain.
    """
    sheet = start = askable.part.sheet
    for _ in range(_SHORT_CHAIN):
        start = start and start.after
    if sheet is None or start is None:
        return False
    is_made_here = askable.step in mistake.changes or any(step in mistake.changes for step in sheet.steps.values())
    probabilities = (step for step in (*sheet.priors, *sheet.posteriors) if not step.symbolic)
    return not is_made_here or any(compare(step, _NEARLY_CERTAIN) > 0 for step in probabilities)


def _is_settled_by_zero(step: Step) -> bool:
    """A product with a factor of 0 hides any mistake in the others, and so does the posterior of 1 that it leaves."""
    if step.role in ("likelihood", "score", "posterior") and sign(step) == 0:
        return True
    posteriors = [source for source in (step, *step.inputs) if source.role == "posterior"]
    evidences = {source for posterior in posteriors for source in posterior.inputs if source.role == "evidence"}
    return any(
        [sign(score) for score in evidence.inputs].count(0) == len(evidence.inputs) - 1 > 0 for evidence in evidences
    )


def _too_near_interval(step: Step, digits: int) -> Interval:
    """The values within two units of the last digit. Rounding or cutting brings no other onto the key."""
    units, exponent, _ = to_significant(step, digits)
    around = Interval.around(Rational(units - 2)).hull(Interval.around(Rational(units + 2)))
    return around.times(power_of_ten(exponent)) if units else Interval.around(Rational(0))
