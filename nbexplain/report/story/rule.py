"""The rule, stated once, and the priors."""

from nbexplain.report.story.narrator import Narrator
from nbexplain.report.symbols import C, X, probability
from nbexplain.solver.estimates import Frequency
from nbexplain.typeset.document import Block, Equation, Section
from nbexplain.typeset.maths import Fraction, Maths, Symbol, row


def rule(narrator: Narrator) -> Section:
    letter = narrator.symbols.letter

    def of_x(*inside: Maths | str) -> Maths:
        return probability(*inside, letter=letter)

    posterior, score = probability(C, "∣", X), narrator.symbols.score(C)
    blocks: list[Block] = [
        narrator.paragraph("rule.bayes"),
        Equation((posterior, row("=", Fraction(of_x(X, ",", C), of_x(X))), row("=", Fraction(score, of_x(X))))),
        narrator.paragraph("rule.independence"),
        Equation((of_x(X, "∣", C), row("=", narrator.symbols.independence(C)))),
        narrator.paragraph("rule.score", evidence=of_x(X)),
        Equation((posterior, row("∝", score))),
    ]
    if letter == "f":
        blocks.append(narrator.paragraph("rule.density", "aside", f=Symbol("f")))
    return Section(narrator.say("heading.rule"), tuple(blocks))


def priors(narrator: Narrator) -> Section:
    steps = narrator.sheet.priors
    counted = any(isinstance(step, Frequency) for step in steps)
    smoothed = counted and narrator.problem.conventions.smooth_prior and narrator.problem.conventions.alpha
    lead = narrator.paragraph("priors.smoothed" if smoothed else "priors.counted" if counted else "priors.given")
    rows = tuple(at for label in narrator.sheet.classes for at in narrator.rows_of(label)) if counted else ()
    return Section(narrator.say("heading.priors"), (lead, *map(narrator.equation, steps)), rows=rows)
