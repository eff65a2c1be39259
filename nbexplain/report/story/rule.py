"""The rule, stated once, and the priors."""

from nbexplain.report.document import Block, Equation, Section
from nbexplain.report.maths import Fraction, Maths, Symbol, row
from nbexplain.report.story.narrator import Narrator
from nbexplain.report.symbols import C, X, probability
from nbexplain.solver.estimates import Frequency


def rule(teller: Narrator) -> Section:
    letter = teller.symbols.letter

    def of_x(*inside: Maths | str) -> Maths:
        return probability(*inside, letter=letter)

    posterior, score = probability(C, "∣", X), teller.symbols.score(C)
    blocks: list[Block] = [
        teller.paragraph("rule.bayes"),
        Equation((posterior, row("=", Fraction(of_x(X, ",", C), of_x(X))), row("=", Fraction(score, of_x(X))))),
        teller.paragraph("rule.independence"),
        Equation((of_x(X, "∣", C), row("=", teller.symbols.independence(C)))),
        teller.paragraph("rule.score", evidence=of_x(X)),
        Equation((posterior, row("∝", score))),
    ]
    if letter == "f":
        blocks.append(teller.paragraph("rule.density", "aside", f=Symbol("f")))
    return Section(teller.say("heading.rule"), tuple(blocks))


def priors(teller: Narrator) -> Section:
    steps = teller.sheet.priors
    counted = any(isinstance(step, Frequency) for step in steps)
    smoothed = counted and teller.problem.conventions.smooth_prior and teller.problem.conventions.alpha
    lead = teller.paragraph("priors.smoothed" if smoothed else "priors.counted" if counted else "priors.given")
    rows = tuple(at for label in teller.sheet.classes for at in teller.rows_of(label)) if counted else ()
    return Section(teller.say("heading.priors"), (lead, *map(teller.equation, steps)), rows=rows)
