"""Odds, and Bayes' rule as posterior odds = prior odds × Bayes factor."""

from collections.abc import Iterator
from itertools import permutations

from nbexplain.base.errors import require
from nbexplain.exact.expr import ONE, Call, Expr, Step, number, total
from nbexplain.exact.order import is_zero
from nbexplain.solver.question_steps import Mistakes, QuestionSteps, Subject


class Odds(QuestionSteps):
    def subjects(self, role: str) -> Iterator[Subject]:
        if role != "bayes_factor":
            yield from ((label,) for label in self.model.classes)
        yield from permutations(self.model.classes, 2)

    def work(self, role: str, subject: Subject) -> Step:
        sheet = self.sheet
        if role == "prior_odds":
            others = [self._against_rest(sheet.priors, subject)] if len(subject) == 1 else []
            return self.derived(role, subject, self._ratio(sheet.priors, role, subject), others=others)
        if role == "bayes_factor":
            return self.derived(role, subject, self._ratio(sheet.likelihoods, role, subject))
        require(sheet.posteriors, self.place(role, *subject), "question_undefined")
        return self._odds(subject) if role == "odds" else self._log_odds(subject)

    def _rivals(self, subject: Subject) -> list[str]:
        return list(subject[1:]) or [label for label in self.model.classes if label != subject[0]]

    def _ratio(self, steps: list[Step], role: str, subject: Subject) -> Expr:
        own = steps[self.position(subject[0])]
        against = total(steps[self.position(rival)] for rival in self._rivals(subject))
        if self.sheet.outcome == "partial" and len(subject) == 1:  # some of its rivals are not stated
            against = ONE - own
        require(not is_zero(against), self.place(role, *subject), "odds_infinite", label=subject[0])
        return own / against

    def _against_rest(self, probabilities: list[Step], subject: Subject) -> Expr:
        own = probabilities[self.position(subject[0])]
        return own / (ONE - own)

    def _odds(self, subject: Subject) -> Step:
        sheet, rivals = self.sheet, self._rivals(subject)
        ways = [self._ratio(sheet.posteriors, "odds", subject)]
        if len(subject) == 1:
            ways.append(self._against_rest(sheet.posteriors, subject))
        if len(subject) > 1 or sheet.outcome != "partial":
            ways.insert(0, self._ratio(sheet.scores, "odds", subject))
            if len(rivals) == 1:
                ways.insert(0, self.step("prior_odds", *subject) * self.step("bayes_factor", subject[0], rivals[0]))
        return self.derived("odds", subject, ways[0], others=ways[1:])

    def _log_odds(self, subject: Subject) -> Step:
        odds, logs = self.step("odds", *subject), self.sheet.log_scores
        require(not is_zero(odds), self.place("log_odds", *subject), "log_odds_of_zero", label=subject[0])
        rivals = self._rivals(subject)
        others = [logs[subject[0]] - logs[rivals[0]]] if len(rivals) == 1 and self.sheet.outcome != "partial" else []
        return self.derived("log_odds", subject, Call("ln", odds), others=others)

    def mistakes(self, step: Step) -> Mistakes:
        if step.role == "log_odds":
            return {"log-base": {base: step.formula / Call("ln", number(base)) for base in (10, 2)}}
        found: Mistakes = {"odds-reversed": {step.role: ONE / step.formula}}
        if step.role != "bayes_factor":
            found["probability-as-odds"] = {step.role: step.formula / (ONE + step.formula)}
        if factor := next((source for source in step.inputs if source.role == "bayes_factor"), None):
            found["no-prior"] = {0: factor}
        return found


KIND = Odds
