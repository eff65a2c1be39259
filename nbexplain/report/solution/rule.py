"""The rule, stated once, and the priors."""

from collections.abc import Iterator

from nbexplain.report.solution.shown_steps import ShownSteps
from nbexplain.report.symbols import C, X, probability
from nbexplain.solver.estimates import Frequency
from nbexplain.solver.sheet import Sheet
from nbexplain.typeset.document import Columns, Equation, Section
from nbexplain.typeset.maths import Fraction, Maths, Symbol, row


def rule(scope: ShownSteps) -> Iterator[Section]:
    context, sheet = scope.context, scope.sheet
    if not scope.shows("rule") or scope.needed.isdisjoint(sheet.scores):
        return
    letter = context.symbols.letter

    def of_x(*inside: Maths | str) -> Maths:
        return probability(*inside, letter=letter)

    posterior, score = probability(C, "∣", X), context.symbols.score(C)
    bayes = (posterior, row("=", Fraction(of_x(X, ",", C), of_x(X))), row("=", Fraction(score, of_x(X))))
    blocks = context.theory("rule.bayes", Equation(bayes))
    if has_several_observations(sheet):
        product = Equation((of_x(X, "∣", C), row("=", context.symbols.independence(C))))
        blocks += context.theory("rule.independence", product)
    if len(sheet.classes) > 1:
        blocks += context.theory("rule.score", Equation((posterior, row("∝", score))), evidence=of_x(X))
    if letter == "f":
        blocks += context.theory("rule.density", tone="aside", f=Symbol("f"))
    if blocks:
        yield Section(context.say("heading.rule"), tuple(blocks))


def has_several_observations(sheet: Sheet) -> bool:
    observations = [seen for factor in sheet.factors for seen in factor.observations]
    return len(observations) > 1 or any(seen.is_repeated for seen in observations)


def priors(scope: ShownSteps) -> Iterator[Section]:
    context, conventions = scope.context, scope.sheet.problem.conventions
    if equations := scope.equations(scope.sheet.priors):
        counted = any(isinstance(step, Frequency) for step in scope.sheet.priors)
        way = "given" if not counted else "smoothed" if conventions.smooth_prior and conventions.alpha else "counted"
        content = (*context.theory(f"priors.{way}"), Columns(tuple((equation,) for equation in equations)))
        yield Section(context.say("heading.priors"), content, rows=context.all_rows if counted else ())
