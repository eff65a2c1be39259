"""Which steps one part shows: what it asks, and whatever that rests on and no earlier part has shown."""

from collections.abc import Iterable, Iterator

from nbexplain.exact.expr import Step
from nbexplain.problem.problem import Topic
from nbexplain.report.story.narrator import Narrator
from nbexplain.solver.choice import Choice
from nbexplain.solver.factor import Factor
from nbexplain.solver.gaussian import GaussianFactor
from nbexplain.solver.roles import class_of, feature_of, role_of
from nbexplain.typeset.document import Equation

_TOPICS: dict[str, Topic] = {
    "prior": "priors",
    "score": "scores",
    "log_score": "scores",
    "evidence": "posteriors",
    "posterior": "posteriors",
    "risk": "decision",
}


class Scope:
    def __init__(self, narrator: Narrator, asked: Iterable[Step | Choice], *, is_whole: bool) -> None:
        """If it `is_whole`, it goes on to the end of the working, whatever is asked on the way."""
        self.narrator = narrator
        self.sheet = sheet = narrator.sheet
        found = list(asked)
        self.asked = dict.fromkeys(what for what in found if isinstance(what, Step))
        self.choices = [what.name for what in found if isinstance(what, Choice)]
        ends = [*self.asked, *(step for what in found if isinstance(what, Choice) for step in what.grounds)]
        if is_whole:
            ends += [sheet.evidence, *sheet.scores, *sheet.posteriors, *sheet.risks]
            self.choices = ["prediction", "decision"]
        self._ends = ends
        self.needed = set(ends).union(*(step.sources for step in ends))
        self.needed |= {log for log in sheet.log_scores.values() if log.inputs[0] in self.needed}
        for feature, rests in narrator.abridged.rests.items():
            wholes = (sheet.factor(feature) or sheet).likelihoods
            self.needed |= {rest for rest, whole in zip(rests, wholes, strict=True) if whole in self.needed}
        self.earlier = dict(narrator.said.steps)

    def shows(self, topic: Topic) -> bool:
        chosen = self.narrator.wording.show
        return not chosen or topic in chosen

    def wants(self, step: Step) -> bool:
        is_new = step in self.asked or (step in self.needed and step not in self.earlier)
        return is_new and self.shows(_TOPICS.get(step.role) or ("likelihoods" if feature_of(step) else "scores"))

    def take(self, steps: Iterable[Step]) -> list[Step]:
        """Those that it shows, which later parts then need not."""
        found = [step for step in dict.fromkeys(steps) if self.wants(step)]
        for step in found:
            self.narrator.said.steps.setdefault(step, self.narrator.label)
        return found

    def equations(self, steps: Iterable[Step]) -> list[Equation]:
        return [self.narrator.equation(step) for step in self.take(steps)]

    @property
    def features(self) -> list[str]:
        """Those that are queried, and then those whose estimates are asked for."""
        asked = filter(None, map(feature_of, self.asked))
        return list(dict.fromkeys([*(factor.feature for factor in self.sheet.factors), *asked]))

    def estimates(self, feature: str, position: int) -> list[Step]:
        """A class's steps about one feature, each after those that it uses."""
        sheet, label = self.sheet, self.sheet.classes[position]
        asked = [step for step in self.asked if feature_of(step) == feature and class_of(step) == label]
        parameters = [] if feature in sheet.tables else list(self._parameters(feature, position))
        factor = sheet.factor(feature)
        cells = list(self._cells(factor, position)) if factor else []
        order = asked + cells if set(cells) <= set(asked) else cells + asked
        return list(dict.fromkeys([*parameters, *order]))

    def _parameters(self, feature: str, position: int) -> Iterator[Step]:
        abridged, normal = self.narrator.abridged, self.sheet.normals(feature)[position]
        if normal.mean not in abridged.formulas:
            yield from (step for step in normal.mean.inputs if step.role == "exact_mean")
        yield normal.mean
        yield from (normal.sd, normal.variance) if normal.sd in abridged.stated_deviations else normal.steps[1:]

    def _cells(self, factor: Factor, position: int) -> Iterator[Step]:
        abridged = self.narrator.abridged
        yield from (factor.cells[position][at] for at in abridged.shown[factor.feature])
        if factor.feature in abridged.rests:
            yield abridged.rests[factor.feature][position]
        if not factor.is_single and len(self.sheet.factors) > 1:
            yield factor.likelihoods[position]

    def counts_rows(self, features: Iterable[str]) -> bool:
        """Whether their fractions can be pointed at in the table."""
        described = self.narrator.model.features
        return all(not isinstance(self.sheet.factor(f), GaussianFactor) and not described[f].columns for f in features)

    def recalled(self) -> dict[Step, str]:
        """The steps of earlier parts that this one's own steps use, each with the label of the part that showed it."""
        waiting, used = [step for step in self._ends if step not in self.earlier or step in self.asked], set[Step]()
        while waiting:
            found = {source for source in waiting.pop().inputs if not role_of(source).is_given} - used
            used |= found
            waiting += (step for step in found if step not in self.earlier)
        return {step: label for step, label in self.earlier.items() if step in used and step not in self.asked}
