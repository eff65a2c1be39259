"""The values of the one unknown at which the prediction changes, or with a loss table the decision."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import permutations

from nbexplain.base.errors import InputError, fault, listing, require
from nbexplain.exact.expr import ONE, Expr, Step, number
from nbexplain.exact.unknown import substituted, unknowns_in
from nbexplain.solver.question_steps import Derived, Mistakes, QuestionSteps, Subject
from nbexplain.solver.questions.split import WinningRanges, next_whole, split


class Boundaries(QuestionSteps):
    @cached_property
    def split(self) -> WinningRanges:
        sheet, place = self.sheet, self.place("boundaries")
        unknowns = unknowns_in(*sheet.scores, *sheet.risks)
        require(unknowns, place, "boundary_needs_unknown")
        require(len(unknowns) == 1, place, "boundary_one_unknown", unknowns=listing(one.letter for one in unknowns))
        require(sheet.outcome != "partial", place, "question_needs_classes")
        require(sheet.posteriors, place, "question_undefined")
        found = split(self, "boundary", unknowns[0], list(sheet.scores), place, by_risk=bool(self.problem.loss))
        for step, change in zip(found.steps, found.regions.changes, strict=True):
            assert isinstance(step, Derived)
            step.equations = tuple(self._equations(*change.pair))
            if unknowns[0].whole:  # "how many are needed?"
                step.also_right = next_whole(step, 1)
        return found

    def _equations(self, one: int, other: int) -> Iterator[Expr]:
        """By each figure that a student may have solved for it."""
        sheet = self.sheet
        compared = sheet.risks or sheet.posteriors
        yield compared[one] - compared[other]
        if len(sheet.classes) == 2:
            gap = sheet.risks[one].formula - sheet.risks[other].formula if sheet.risks else compared[0] - compared[1]
            for own, rest in permutations(sheet.posteriors):
                yield substituted(gap, {own: own, rest: ONE - own})
        for pair in () if sheet.risks else permutations([sheet.classes[one], sheet.classes[other]]):
            for subject in [pair, pair[:1]] if len(sheet.classes) == 2 else [pair]:
                with suppress(InputError):  # odds that are 0 or infinite
                    yield sheet.kind("odds").step("odds", *subject) - ONE
                    yield sheet.kind("odds").step("log_odds", *subject)

    def shown_first(self, step: Step) -> list[Step]:
        return self.sheet.scores

    def subjects(self, role: str) -> list[Subject]:
        steps = self.split.steps
        return [()] if role == "boundaries" else [step.subject for step in steps]

    def find(self, role: str, name: str) -> Step | None:
        found = super().find(role, name)
        if found is None and role == "boundary" and name.partition(".")[2].strip().isdecimal():
            raise fault((self.problem.source, name), "no_such_boundary", count=len(self.split.steps))
        assert found is None or isinstance(found, Step)
        return found

    def work(self, role: str, subject: Subject) -> Step:
        if role == "boundary":
            return self.split.steps[int(subject[0]) - 1]
        return self.derived(role, subject, number(len(self.split.steps)))

    def mistakes(self, step: Step) -> Mistakes:
        if step.role != "boundary":
            return {}
        found: Mistakes = {"other-boundary": {own.name: own.formula for own in self.split.steps if own is not step}}
        for name, other in self._mistaken_splits.items():
            if same := next((own for own in other.steps if own.subject == step.subject), None):
                found[name] = {0: same.formula}
        return found

    @cached_property
    def _mistaken_splits(self) -> dict[str, WinningRanges]:
        sheet, true = self.sheet, self.split
        ways = {"no-prior": (sheet.likelihoods, true.by_risk)}
        if true.by_risk:
            ways["loss-ignored"] = sheet.scores, False
        found = {}
        for name, (scores, by_risk) in ways.items():
            try:
                found[name] = split(self, "boundary", true.unknown, list(scores), "", by_risk=by_risk)
            except InputError:  # that mistake leads to no figure
                continue
        return found


KIND = Boundaries
