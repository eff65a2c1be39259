"""The steps boundary.1, boundary.2, ... in rising order, and `boundaries`, which counts them."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import permutations

from nbexplain.base.errors import InputError, input_error, join_names, require
from nbexplain.exact.expr import ONE, Expr, Step, number
from nbexplain.exact.unknown import substitute, unknowns_in
from nbexplain.marking.mistakes import no_prior
from nbexplain.questions import odds
from nbexplain.questions.boundaries import LOSS_IGNORED, OTHER_BOUNDARY
from nbexplain.questions.boundaries.winning_ranges import WinningRanges, next_whole, winning_ranges
from nbexplain.solver.choice import Choice
from nbexplain.solver.question_steps import MistakenFormulas, QuestionSteps
from nbexplain.solver.question_type import Mistake, Subject


class BoundariesSteps(QuestionSteps):
    """Solves for the one unknown of a problem, wherever its winner changes."""

    @cached_property
    def ranges(self) -> WinningRanges:
        sheet, place = self.sheet, self.place("boundaries")
        unknowns = unknowns_in(*sheet.scores, *sheet.risks)
        require(unknowns, place, "boundary_needs_unknown")
        letters = join_names(unknown.letter for unknown in unknowns)
        require(len(unknowns) == 1, place, "boundary_one_unknown", unknowns=letters)
        require(sheet.outcome != "partial", place, "question_needs_classes")
        require(sheet.posteriors, place, "question_undefined")
        by_risk = bool(self.problem.loss)
        ranges = winning_ranges(self, "boundary", unknowns[0], list(sheet.scores), place, by_risk=by_risk)
        for step, change in zip(ranges.steps, ranges.regions.changes, strict=True):
            step.equations = tuple(self._equations(*change.pair))
            if ranges.unknown.whole:  # the question may be "how many are needed?"
                step.also_right = next_whole(step, 1)
        return ranges

    def _equations(self, first: int, second: int) -> Iterator[Expr]:
        """The formulas that are 0 where two rivals meet, in each figure that a student may have solved with."""
        sheet = self.sheet
        compared = sheet.risks or sheet.posteriors
        has_two_classes = len(sheet.classes) == 2
        yield compared[first] - compared[second]
        if has_two_classes:  # with one posterior written as 1 minus the other
            gap = compared[first].formula - compared[second].formula if sheet.risks else compared[0] - compared[1]
            for kept, other in permutations(sheet.posteriors):
                yield substitute(gap, {kept: kept, other: ONE - kept})
        if sheet.risks:
            return
        odds_steps = sheet.question_steps(odds.QUESTION_TYPE)
        for pair in permutations([sheet.classes[first], sheet.classes[second]]):
            for subject in [pair, pair[:1]] if has_two_classes else [pair]:
                with suppress(InputError):  # odds that are 0 or infinite
                    yield odds_steps.step("odds", *subject) - ONE
                    yield odds_steps.step("log_odds", *subject)

    def subjects(self, role: str) -> list[Subject]:
        steps = self.ranges.steps
        return [()] if role == "boundaries" else [step.subject for step in steps]

    def work(self, role: str, subject: Subject) -> Step:
        if role == "boundary":
            return self.ranges.steps[int(subject[0]) - 1]
        return self.derived(role, subject, number(len(self.ranges.steps)))

    def find(self, role: str, typed: str) -> Step | Choice | None:
        """A number that is too high gets an error that says how many boundaries there are."""
        step = super().find(role, typed)
        if step is None and role == "boundary" and typed.partition(".")[2].strip().isdecimal():
            raise input_error((self.problem.source, typed), "no_such_boundary", count=len(self.ranges.steps))
        return step

    def prerequisites(self, step: Step) -> list[Step]:
        return self.sheet.scores

    def shape(self) -> int:
        return len(self.ranges.steps)

    def mistaken_formulas(self, step: Step) -> MistakenFormulas:
        if step.role != "boundary":
            return {}
        others = (other for other in self.ranges.steps if other is not step)
        formulas: MistakenFormulas = {OTHER_BOUNDARY: {other.name: other.formula for other in others}}
        for mistake, ranges in self._mistaken_ranges.items():
            if same := next((other for other in ranges.steps if other.subject == step.subject), None):
                formulas[mistake] = {0: same.formula}
        return formulas

    @cached_property
    def _mistaken_ranges(self) -> dict[Mistake, WinningRanges]:
        def solved(scores: list[Step], *, by_risk: bool) -> WinningRanges:
            return winning_ranges(self, "boundary", self.ranges.unknown, list(scores), "", by_risk=by_risk)

        mistaken = {}
        with suppress(InputError):  # a mistake may lead to an equation that cannot be solved
            mistaken[no_prior] = solved(self.sheet.likelihoods, by_risk=self.ranges.by_risk)
        if self.ranges.by_risk:
            with suppress(InputError):
                mistaken[LOSS_IGNORED] = solved(self.sheet.scores, by_risk=False)
        return mistaken
