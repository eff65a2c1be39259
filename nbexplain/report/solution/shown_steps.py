"""Which steps one part shows: what it asks, and whatever that rests on and no earlier part has shown."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

from nbexplain.exact.expr import Step
from nbexplain.problem.problem import Topic
from nbexplain.report.solution.part_context import PartContext
from nbexplain.solver.choice import Choice
from nbexplain.solver.factor import Factor
from nbexplain.solver.gaussian import GaussianFactor
from nbexplain.solver.multivariate import MultivariateFactor
from nbexplain.solver.roles import class_of, feature_of, is_stated, role_of, worked_inputs
from nbexplain.typeset.document import Block, Content, Equation, Section

_TOPICS: dict[str, Topic] = {
    "prior": "priors",
    "score": "scores",
    "log_score": "scores",
    "evidence": "posteriors",
    "posterior": "posteriors",
    "risk": "decision",
}


class ShownSteps:
    def __init__(self, context: PartContext, asked: Iterable[Step | Choice], *, is_whole: bool) -> None:
        """If it `is_whole`, it goes on to the end of the working, whatever is asked on the way."""
        self.context = context
        self.sheet = sheet = context.sheet
        found = list(asked)
        self.asked = dict.fromkeys(what for what in found if isinstance(what, Step))
        choices = [what for what in found if isinstance(what, Choice)]
        self.choices = [choice.name for choice in choices if not role_of(choice).kind]
        self.further_choices = [choice for choice in choices if role_of(choice).kind]
        self.is_brief = context.wording.detail == "brief"
        ends = [*self.asked, *(step for what in found if isinstance(what, Choice) for step in what.allowed_numbers)]
        for step in (step for step in self.asked if role_of(step).kind):
            ends += sheet.kind(role_of(step).kind).shown_first(step)
        if is_whole:
            ends += [sheet.evidence, *sheet.scores, *sheet.posteriors, *sheet.risks]
            self.choices = ["prediction", "decision"]
        self._ends = ends
        self.needed = set(ends).union(*(step.sources for step in ends))
        self.needed |= {log for log in sheet.log_scores.values() if log.inputs[0] in self.needed}
        for feature, rests in context.abridged.rests.items():
            wholes = (sheet.factor(feature) or sheet).likelihoods
            self.needed |= {rest for rest, whole in zip(rests, wholes, strict=True) if whole in self.needed}
        others = zip(context.abridged.others, sheet.likelihoods, strict=False)
        self.needed |= {rest for rest, whole in others if whole in self.needed}
        self.earlier = dict(context.said.steps)

    def shows(self, topic: Topic) -> bool:
        chosen = self.context.wording.show
        return not chosen or topic in chosen

    def wants(self, step: Step) -> bool:
        is_new = step in self.asked or (step in self.needed and step not in self.earlier)
        if role_of(step).kind:
            return is_new
        return is_new and self.shows(_TOPICS.get(step.role) or ("likelihoods" if feature_of(step) else "scores"))

    def take(self, steps: Iterable[Step]) -> list[Step]:
        """Those that it shows, which later parts then need not."""
        found = [step for step in dict.fromkeys(steps) if self.wants(step)]
        for step in found:
            self.context.said.steps.setdefault(step, self.context.label)
        return found

    def equations(self, steps: Iterable[Step]) -> list[Equation]:
        return [self.context.equation(step) for step in self.take(steps)]

    def of_roles(self, *roles: str) -> list[Step]:
        """The steps that it needs of some further questions: by role, and then as they are asked or named."""
        needed = sorted((step for step in self.needed if step.role in roles), key=lambda step: step.name)
        found = dict.fromkeys([*(step for step in self.asked if step.role in roles), *needed])
        return sorted(found, key=lambda step: roles.index(step.role))

    def told(self, step: Step) -> Equation:
        return self.context.line(step) if self.is_brief else self.context.equation(step)

    def theory(self, key: str, /, *then: Block, **details: Any) -> list[Block]:
        return [] if self.is_brief else self.context.theory(key, *then, **details)

    def section(self, heading: str, *content: Content, level: int = 1) -> Section:
        """A board has no headings."""
        return Section(() if self.is_brief else self.context.say(heading), content, level)

    @cached_property
    def _unqueried(self) -> list[Step]:
        """The estimates that it asks for, and those that the query does not bring in and something else rests on."""
        named = (step for step in self.needed if not (role_of(step).is_given or role_of(step).kind))
        queried = self.sheet.steps.values() if self.sheet.factors else ()
        estimates = {step for step in named if feature_of(step) and step.role not in ("rest", "exact_mean")}
        beyond = estimates.difference(queried, self.earlier)
        order = {name: at for at, name in enumerate(self.sheet.estimate_names())} if beyond else {}
        worked = (step for step in beyond if role_of(step).is_parameter or not is_stated(step))
        asked = (step for step in self.asked if feature_of(step) and not role_of(step).kind)
        return list(dict.fromkeys([*asked, *sorted(worked, key=lambda step: (order.get(step.name, 0), step.name))]))

    def _feature(self, step: Step) -> str:
        return self.context.model.feature_with(feature_of(step) or "")

    @property
    def features(self) -> list[str]:
        """Those that are queried, and then those whose estimates are wanted."""
        known = self.context.model.features.keys() | self.context.model.joint_columns
        others = (self._feature(step) for step in self._unqueried if feature_of(step) in known)
        return list(dict.fromkeys([*(factor.feature for factor in self.context.abridged.factors), *others]))

    def estimates(self, feature: str, position: int) -> list[Step]:
        """A class's steps about one feature, each after those that it uses."""
        sheet, label = self.sheet, self.sheet.classes[position]
        own = [feature, *(self.context.model.features[feature].joint or ())]
        asked = [step for step in self._unqueried if feature_of(step) in own and class_of(step) == label]
        parameters = [] if feature in sheet.tables else list(self._parameters(feature, position))
        factor = sheet.factor(feature)
        cells = list(self._cells(factor, position)) if factor else []
        is_summed = any(not set(asked).isdisjoint(cell.inputs) for cell in cells)
        order = asked + cells if is_summed or set(cells) <= set(asked) else cells + asked
        return list(dict.fromkeys([*parameters, *order]))

    def _parameters(self, feature: str, position: int) -> Iterator[Step]:
        if self.context.model.features[feature].joint:
            yield from self.sheet.joint_normals(feature)[position].steps
            if isinstance(factor := self.sheet.factor(feature), MultivariateFactor):
                yield from factor.on_the_way[position]
            return
        abridged, normal = self.context.abridged, self.sheet.normals(feature)[position]
        if normal.mean not in abridged.formulas:
            yield from (step for step in normal.mean.inputs if step.role == "exact_mean")
        yield normal.mean
        yield from (normal.sd, normal.variance) if normal.sd in abridged.stated_deviations else normal.steps[1:]

    def _cells(self, factor: Factor, position: int) -> Iterator[Step]:
        abridged = self.context.abridged
        yield from (factor.cells[position][at] for at in abridged.shown[factor.feature])
        if factor.feature in abridged.rests:
            yield abridged.rests[factor.feature][position]
        if not factor.is_single and len(self.sheet.factors) > 1:
            yield factor.likelihoods[position]

    def counts_rows(self, features: Iterable[str]) -> bool:
        """Whether their fractions can be pointed at in the table."""
        described = self.context.model.features
        return all(
            not isinstance(self.sheet.factor(f), GaussianFactor) and not described[f].query_columns for f in features
        )

    def recalled(self) -> dict[Step, str]:
        """The steps of earlier parts that this one's own steps use, each with the label of the part that showed it."""
        waiting, used = [step for step in self._ends if step not in self.earlier or step in self.asked], set[Step]()
        while waiting:
            found = {source for source in worked_inputs(waiting.pop()) if not role_of(source).is_given} - used
            used |= found
            waiting += (step for step in found if step not in self.earlier)
        return {step: label for step, label in self.earlier.items() if step in used and step not in self.asked}
