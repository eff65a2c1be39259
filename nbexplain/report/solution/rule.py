"""The first sections of a solution: Bayes' rule, which a document states once, and the priors."""

from collections.abc import Iterator

from nbexplain.report.solution.shown_steps import ShownSteps
from nbexplain.report.symbols import C, X, probability
from nbexplain.solver.estimates import Frequency
from nbexplain.solver.sheet import Sheet
from nbexplain.typeset.document import Columns, Equation, Section
from nbexplain.typeset.maths.nodes import Fraction, Maths, Symbol, row


def rule(shown: ShownSteps) -> Iterator[Section]:
    context, sheet = shown.context, shown.sheet
    if not shown.shows("rule") or shown.needed.isdisjoint(sheet.scores):
        return
    letter = context.symbols.letter

    def density(*inside: Maths | str) -> Maths:
        """P(…), or f(…) where a feature is Gaussian."""
        return probability(*inside, letter=letter)

    posterior, score = probability(C, "∣", X), context.symbols.score(C)
    bayes = (posterior, row("=", Fraction(density(X, ",", C), density(X))), row("=", Fraction(score, density(X))))
    blocks = context.theory("rule.bayes", Equation(bayes))
    if has_several_observations(sheet):
        product = Equation((density(X, "∣", C), row("=", context.symbols.independence(C))))
        blocks += context.theory("rule.independence", product)
    if len(sheet.classes) > 1:
        blocks += context.theory("rule.score", Equation((posterior, row("∝", score))), evidence=density(X))
    if letter == "f":
        blocks += context.theory("rule.density", tone="aside", f=Symbol("f"))
    if blocks:
        yield Section(context.say("heading.rule"), tuple(blocks))


def has_several_observations(sheet: Sheet) -> bool:
    observations = [observation for factor in sheet.factors for observation in factor.observations]
    return len(observations) > 1 or any(observation.is_repeated for observation in observations)


def priors(shown: ShownSteps) -> Iterator[Section]:
    context, conventions = shown.context, shown.sheet.problem.conventions
    if equations := shown.equations(shown.sheet.priors):
        counted = any(isinstance(step, Frequency) for step in shown.sheet.priors)
        is_smoothed = conventions.smooth_prior and conventions.alpha
        lead = ("priors.smoothed" if is_smoothed else "priors.counted") if counted else "priors.given"
        content = (*context.theory(lead), Columns(tuple((equation,) for equation in equations)))
        yield Section(context.say("heading.priors"), content, rows=context.all_rows if counted else ())
