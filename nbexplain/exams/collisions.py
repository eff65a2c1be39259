"""Keeping each named mistake from giving the right answer, and learning where that cannot be done."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from sympy import Rational

from nbexplain.exact.decimals import significant
from nbexplain.exact.expr import Step, number
from nbexplain.exact.interval import Interval, power_of_ten
from nbexplain.exact.order import compare, sign
from nbexplain.exams.settings import USUAL_DIGITS
from nbexplain.marking.marker import Marker
from nbexplain.marking.mistaken_values import MistakeInstance
from nbexplain.problem.problem import Model
from nbexplain.solver.question_steps import MISTAKES
from nbexplain.solver.roles import feature_of, role_of
from nbexplain.solver.sheet import Sheet
from nbexplain.solver.workbook import Askable

# A mistake is hopeless on a step if it has landed on the key in this share of at least so many tables.
_HOPELESS, _TRIALS = Rational(9, 10), 24
# Attempts at one variant, after which the commonest collision is put up with; fewer once that has been needed.
_PATIENCE, _LESS_PATIENCE = 150, 25
_SHORT_CHAIN = 3  # parts joined by `after`, in which no mistake is excused for having faded
_NEARLY_CERTAIN = number(Rational(95, 100))


class Collision(NamedTuple):
    """A mistake that gives the key's answer to a step."""

    step: str
    mistake: str
    feature: str | None  # of the step, if it has just one
    has_faded: bool  # it gets a note, and the search does not try to avoid it


class Redraw(NamedTuple):
    """What to draw again."""

    features: list[str]  # none if it is the classes
    is_each: bool  # or else any one of them may be the cause
    newest: Sequence[str] = ()  # those of them that the part observes, if it updates an earlier one


def blame_for(askable: Askable) -> Redraw:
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
    """With the columns of a joint feature in its place."""
    joint: dict[str, Sequence[str] | None] = {name: feature.joint for name, feature in model.features.items()}
    return list(dict.fromkeys(column for name in features for column in joint.get(name) or [name]))


class MistakeSeparation:
    """Steps are looked at from the cheapest up: priors, each feature's own, and then those that combine them."""

    def __init__(self, names: list[str]) -> None:
        self.names = names
        self.tolerated: set[Collision] = set()
        self._trials: Counter[str] = Counter()
        self._hits: Counter[Collision] = Counter()
        self._blocking: Counter[Collision] = Counter()  # since the last variant
        self._refusals = 0
        self._patience = _PATIENCE
        self._known: dict[str, list[Collision]] = {}  # of steps that have not been drawn again
        self._blames: dict[str, Redraw] = {}  # by step, since the classes were drawn
        self._has_succeeded = False
        self.found: set[Collision] = set()  # in the variants that were taken

    def forget(self, features: list[str] | None = None) -> None:
        """Of features that have been drawn again; by default, of everything."""
        if features is None:
            self._known, self._blames = {}, {}
        redrawn = set(features or ())
        self._known = {
            name: known for name, known in self._known.items() if redrawn.isdisjoint(self._blames[name].features)
        }

    def redraw(self, marker: Marker) -> Redraw | None:
        """None if the variant can be taken."""
        asked = [askable for askable in map(marker.askable, self.names) if askable.step]
        self._blames |= {askable.name: blame_for(askable) for askable in asked if askable.name not in self._blames}
        blames = {askable: self._blames[askable.name] for askable in asked}
        priors = [askable for askable, redraw in blames.items() if not redraw.features]
        single = [askable for askable, redraw in blames.items() if redraw.is_each]
        joint = [askable for askable, redraw in blames.items() if redraw.features and not redraw.is_each]
        met: list[Collision] = []
        for stage in (priors, single, joint):
            blamed, blocking = [], []
            for askable in stage:
                collisions = self._collisions(marker, askable, is_joint=stage is joint)
                met += collisions
                if barred := [one for one in collisions if not one.has_faded and one not in self.tolerated]:
                    blamed.append(blames[askable])
                    blocking += barred
                    if stage is joint and self._has_succeeded:  # before that, every step has something to teach
                        break
            if blocking:
                self._refused(blocking)
                features = dict.fromkeys(feature for redraw in blamed for feature in redraw.features)
                return blamed[0] if blamed[0].newest and stage is joint else Redraw(list(features), stage is single)
        self.found.update(met)
        self._has_succeeded, self._refusals = True, 0
        self._blocking.clear()
        return None

    def _collisions(self, marker: Marker, askable: Askable, *, is_joint: bool) -> list[Collision]:
        assert askable.step
        if askable.name in self._known:
            return self._known[askable.name]
        feature = None if is_joint else feature_of(askable.step)
        slips = _landing(marker, askable)
        found = list(
            dict.fromkeys(Collision(askable.name, slip.name, feature, _has_faded(slip, askable)) for slip in slips)
        )
        self._trials[askable.name] += 1
        self._hits.update(found)
        if (trials := self._trials[askable.name]) >= _TRIALS:
            self.tolerated.update(collision for collision in found if self._hits[collision] >= _HOPELESS * trials)
        if not (
            is_joint and role_of(askable.step).kind
        ):  # a further question may rest on features that it does not name
            self._known[askable.name] = found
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


def _landing(marker: Marker, askable: Askable) -> Iterator[MistakeInstance]:
    step, judge = askable.step, marker.judges[askable.part]
    assert step
    if step.symbolic or role_of(step).whole or _is_settled_by_zero(step):  # small counts cannot be kept apart
        return
    near = _too_near(step, judge.rules.digits or USUAL_DIGITS)
    for slip, value in judge.alternatives.slipped(step):
        is_elsewhere = slip.name in MISTAKES and step not in slip.changes  # F1 is the same with its two terms swapped
        if value and value.meets(near) and slip.name not in judge.rules.accept and not is_elsewhere:
            yield slip


def _has_faded(slip: MistakeInstance, askable: Askable) -> bool:
    """Whether a long chain of updates hides a mistake: it was made in an earlier part, or a class is nearly certain.

    The chance that a variant has no such case falls exponentially with the length of the chain.
    """
    sheet = start = askable.part.sheet
    for _ in range(_SHORT_CHAIN):
        start = start and start.after
    if sheet is None or start is None:
        return False
    is_made_here = askable.step in slip.changes or any(step in slip.changes for step in sheet.steps.values())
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


def _too_near(step: Step, digits: int) -> Interval:
    """Two units in the last place either side, so that no rounding or cutting brings two answers together."""
    units, exponent, _ = significant(step, digits)
    around = Interval.around(Rational(units - 2)).hull(Interval.around(Rational(units + 2)))
    return around.times(power_of_ten(exponent)) if units else Interval.around(Rational(0))
