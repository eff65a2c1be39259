"""The values of the one unknown at which the prediction changes, or with a loss table the decision."""

from functools import cached_property

from nbexplain.errors import InputError, fault, listing, require
from nbexplain.exact.expr import Step, number
from nbexplain.exact.unknown import unknowns_in
from nbexplain.solver.questions.kind import Derived, Kind, Mistakes, Subject
from nbexplain.solver.questions.split import Split, split


class Boundaries(Kind):
    @cached_property
    def split(self) -> Split:
        sheet, place = self.sheet, self.place("boundaries")
        unknowns = unknowns_in(*sheet.scores, *sheet.risks)
        require(unknowns, place, "boundary_needs_unknown")
        require(len(unknowns) == 1, place, "boundary_one_unknown", unknowns=listing(one.letter for one in unknowns))
        require(sheet.outcome != "partial", place, "question_needs_classes")
        require(sheet.posteriors, place, "question_undefined")
        found = split(self, "boundary", unknowns[0], list(sheet.scores), place, by_risk=bool(self.problem.loss))
        compared = sheet.risks or sheet.posteriors
        for step, change in zip(found.steps, found.regions.changes, strict=True):
            assert isinstance(step, Derived)
            step.equation = compared[change.pair[0]] - compared[change.pair[1]]
        return found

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
        found: Mistakes = {}
        for name, other in self._mistaken_splits.items():
            if same := next((own for own in other.steps if own.subject == step.subject), None):
                found[name] = {0: same.formula}
        return found

    @cached_property
    def _mistaken_splits(self) -> dict[str, Split]:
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
