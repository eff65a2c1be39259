"""Bayes' rule with conditionally independent features."""

from collections.abc import Iterable
from dataclasses import replace

from nbexplain.errors import InputError, Note
from nbexplain.exact.closed import fraction, rational
from nbexplain.exact.decimals import significant
from nbexplain.exact.expr import ONE, Call, Step, number, product, total
from nbexplain.exact.order import compare, greatest, least, sign
from nbexplain.problem.problem import Problem
from nbexplain.problem.schema import require
from nbexplain.solver.discrete import DiscreteFactor, categorical_factor, text_factor
from nbexplain.solver.factor import Factor
from nbexplain.solver.gaussian import gaussian_factor
from nbexplain.solver.likelihoods import StatedLikelihoods
from nbexplain.solver.presets import caveats
from nbexplain.solver.priors import TOLERANCE, priors, shortfall
from nbexplain.solver.sheet import Outcome, Sheet

_FACTORS = {
    "categorical": categorical_factor,
    "gaussian": gaussian_factor,
    "multinomial": text_factor,
    "bernoulli": text_factor,
}
_BULKY_BITS = 150_000  # in all the scores; adding up more takes longer than everything else


def solve(problem: Problem) -> Sheet:
    labels, notes = list(problem.model.classes), list(problem.notes)
    prior_steps = priors(problem)
    miss = shortfall(problem, prior_steps)
    factors = _factors(problem, notes)

    likelihoods = [
        Step("likelihood", (label,), product(factor.likelihoods[position] for factor in factors))
        for position, label in enumerate(labels)
    ]
    scores = [
        Step("score", prior.subject, given * prior) for given, prior in zip(likelihoods, prior_steps, strict=True)
    ]
    log_scores = _log_scores(score for score in scores if sign(score) > 0)

    bulky = problem.evidence is None and sum(map(_bits, scores)) > _BULKY_BITS
    evidence = Step("evidence", (), problem.evidence or total(scores), bulky=bulky)
    posteriors = [
        Step("posterior", score.subject, score / evidence, bulky=bulky and sign(score) > 0) for score in scores
    ]

    outcome: Outcome
    winners: list[int] = []
    if problem.evidence is not None and _leaves_classes_out(problem, miss > 0, miss > TOLERANCE, posteriors, notes):
        outcome = "partial"
        require(not problem.loss, problem.source, "a risk needs every class. Add the missing ones, or remove [loss].")
    elif not log_scores:
        outcome, posteriors = "undefined", []
    else:
        winners = greatest(scores)
        outcome = "winner" if len(winners) == 1 else "tie"
    if miss and outcome != "partial":
        notes.append(Note("priors_miss", total=1 - miss))

    risks = _risks(problem, posteriors) if posteriors else []
    decision = [risks[position].subject[0] for position in least(risks)] if risks else []
    prediction = [labels[position] for position in winners]
    notes += [*_idle_settings(problem), *caveats(problem, factors)]
    return Sheet(
        problem,
        prior_steps,
        factors,
        likelihoods,
        scores,
        log_scores,
        evidence,
        posteriors,
        risks,
        outcome,
        prediction,
        decision,
        notes,
    )


def as_posed(sheet: Sheet) -> Sheet:
    """Every step that a student would attempt, also those that turn out to have no value. It is for handouts."""
    posteriors = sheet.posteriors or [Step("posterior", s.subject, s / sheet.evidence) for s in sheet.scores]
    log_scores = _log_scores(sheet.scores) | sheet.log_scores
    return replace(
        sheet, log_scores=log_scores, posteriors=posteriors, risks=sheet.risks or _risks(sheet.problem, posteriors)
    )


def _log_scores(scores: Iterable[Step]) -> dict[str, Step]:
    return {score.subject[0]: Step("log_score", score.subject, Call("ln", score)) for score in scores}


def _factors(problem: Problem, notes: list[Note]) -> list[Factor]:
    features = problem.model.features
    found = (_FACTORS[features[name].kind or ""](problem, name, notes) for name in problem.query)
    factors = [factor for factor in found if factor]
    if not factors:
        notes.append(Note("no_factors"))
    for factor in factors:
        stated = isinstance(factor, DiscreteFactor) and isinstance(factor.table, StatedLikelihoods)
        if stated and problem.conventions.smooths:
            notes.append(Note("stated_unsmoothed", feature=factor.feature))
    return factors


def _idle_settings(problem: Problem) -> list[Note]:
    conventions = problem.conventions
    notes = [Note("priors_replaced")] if conventions.priors == "uniform" and problem.model.priors else []
    return notes + ([Note("prior_unsmoothed")] if conventions.smooth_prior and not conventions.alpha else [])


def _leaves_classes_out(
    problem: Problem, short: bool, far_short: bool, posteriors: list[Step], notes: list[Note]
) -> bool:
    """Whether a given evidence covers classes that the problem does not state."""
    for posterior in posteriors:
        if compare(posterior, ONE) > 0:
            raise InputError(
                f'{problem.source}: the posterior of "{posterior.subject[0]}" would be {significant(posterior, 3)}, '
                "above 1. The evidence cannot be below a score: correct it, the prior or the likelihoods."
            )
    added = total(posteriors)
    if far_short or (short and (len(posteriors) == 1 or compare(added, number(1 - TOLERANCE)) < 0)):
        return True
    if compare(added, ONE):
        notes.append(Note("evidence_disagrees", total=added))
    return False


def _risks(problem: Problem, posteriors: list[Step]) -> list[Step]:
    bulky = any(posterior.bulky for posterior in posteriors)
    return [
        Step("risk", (decision,), total(cost * p for cost, p in zip(costs, posteriors, strict=True)), bulky=bulky)
        for decision, costs in problem.loss.items()
    ]


def _bits(score: Step) -> int:
    return 0 if fraction(score) is None else rational(score).q.bit_length()
